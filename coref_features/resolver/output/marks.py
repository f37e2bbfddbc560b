"""The text cut into well-nested pieces, for the views that mark mentions in place."""

from collections.abc import Iterator
from typing import NamedTuple

from coref_features.resolver.document import Document, Link, ResolvedDocument, Span, SplitAntecedent


class Mark(NamedTuple):
    """A mention opens or closes. Chains count from 1."""

    opens: bool
    chain: int
    span: Span


def marked_text(resolution: ResolvedDocument) -> Iterator[str | Mark]:
    """A mention that crosses the end of another is closed there and opened again."""
    document = resolution.document
    starting: dict[int, list[Mark]] = {}
    ends = set()
    for number, chain in enumerate(resolution.chains, 1):
        for span in chain:
            start, end = document.characters(span)
            starting.setdefault(start, []).append(Mark(True, number, span))
            ends.add(end)

    stack: list[Mark] = []
    position = 0
    for boundary in sorted(ends | starting.keys()):
        yield document.text[position:boundary]
        position = boundary
        opening = starting.get(boundary, [])
        while any(document.characters(mark.span)[1] == boundary for mark in stack):
            mark = stack.pop()
            yield mark._replace(opens=False)
            if document.characters(mark.span)[1] > boundary:
                opening.append(mark)
        for mark in sorted(opening, key=lambda mark: -mark.span.end):
            stack.append(mark)
            yield mark
    yield document.text[position:]


def phrase(document: Document, span: Span) -> str:
    return " ".join(document.text_of(span).split())


def describe(document: Document, link: Link) -> str:
    """Such as: the kitchen → a flat (part, 0.81)."""
    relation = "" if link.relation == "identity" else f"{link.relation}, "
    ends = f"{phrase(document, link.anaphor)} → {phrase(document, link.antecedent)}"
    return f"{ends} ({relation}{link.score:.2f})"


def describe_split(document: Document, split: SplitAntecedent) -> str:
    """Such as: They → Nora + Peter."""
    antecedents = " + ".join(phrase(document, span) for span in split.antecedents)
    return f"{phrase(document, split.anaphor)} → {antecedents}"
