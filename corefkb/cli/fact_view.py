"""Facts as rows for programs, and as lines for people."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from corefkb.cli import output
from corefkb.cli.options import Format
from corefkb.cli.output import plain, styled

if TYPE_CHECKING:
    from rich.text import Text

    from kb.read.records import Evidence, Fact

FACT_COLUMNS = (
    *("term", "relation", "other", "confidence", "count", "ppmi"),
    *("sources", "patterns", "sentence", "document"),
)
_WIDEST_NAME = 32
_PATTERNS = 3


def fact_row(fact: "Fact") -> dict[str, Any]:
    example = fact.example
    return asdict(fact) | {
        "sources": fact.sources,
        "layers": fact.layers,
        "patterns": list(dict.fromkeys(each.pattern for each in fact.evidence)),
        "sentence": example and example.sentence,
        "document": example and example.document,
    }


def print_facts(
    facts: Sequence["Fact"], label: Callable[["Fact"], "Text"], chosen: Format, *, in_full: bool
) -> None:
    if chosen is not Format.TABLE:
        layers = ["layers"] if any(fact.layers for fact in facts) else []
        output.print_rows(map(fact_row, facts), (*FACT_COLUMNS, *layers), chosen)
    elif facts:
        labels, width = list(map(label, facts)), output.console().width
        output.print_lines(fact_lines(facts, labels, width, len(facts), in_full=in_full))


def fact_lines(
    facts: Sequence["Fact"], labels: Sequence["Text"], width: int, examples: int, *, in_full: bool
) -> Iterator["Text"]:
    """A line a fact, and a sentence under the first few. `in_full` gives all the evidence."""
    from rich.text import Text

    label_width = min(max(label.cell_len for label in labels), _WIDEST_NAME)
    count_width = max(len(f"{fact.count:,}") for fact in facts) + 1
    for fact, label in zip(facts, labels, strict=True):
        line = Text.assemble("  ", label, " " * max(0, label_width - label.cell_len), "  ")
        line.append(f"{fact.confidence:.2f} ").append(output.bar(fact.confidence, 6), "cyan")
        line.append((f"{fact.count:,}×" if fact.count else "").rjust(count_width + 1) + "  ")
        if fact.layers:
            line.append(styled(f"[{', '.join(fact.layers)}] ", "magenta"))
        if in_full:
            yield line
            for evidence in fact.evidence:
                yield from _in_full(evidence, fact, width)
            continue
        line.append(styled(_found_by(fact), "dim")).truncate(width, overflow="ellipsis")
        yield line
        if examples and (example := fact.example):
            examples -= 1
            quoted = quotation(example.sentence or "", (fact.term, fact.other), width - 6)
            yield Text.assemble("      ", quoted)


def _found_by(fact: "Fact") -> str:
    """Patterns, with the source for one that states its facts outright: `such as, wordnet`."""
    uses: Counter[str] = Counter()
    for each in fact.evidence:
        stated = each.source in ("wordnet", "corrections")
        name = each.source if stated else each.pattern.partition(",")[0].replace("_", " ")
        uses[name] += 10**9 if stated else each.count
    more = f" +{len(uses) - _PATTERNS}" if len(uses) > _PATTERNS else ""
    return ", ".join(name for name, _ in uses.most_common(_PATTERNS)) + more


def _in_full(evidence: "Evidence", fact: "Fact", width: int) -> Iterator["Text"]:
    pattern = evidence.pattern.replace("_", " ")
    place = f", as in {evidence.document}:" if evidence.sentence else ""
    times = f"{evidence.count:,}× " if evidence.sentence or evidence.count > 1 else ""
    yield styled(f"      {times}{pattern} in {evidence.origin}{place}", "dim")
    if evidence.sentence:
        yield from output.hanging(quotation(evidence.sentence, (fact.term, fact.other)), 8, width)


def quotation(sentence: str, terms: Sequence[str], width: int | None = None) -> "Text":
    """The sentence with its terms in bold. With a `width`, the part of it that has them."""
    text = plain(sentence)
    found = [[m.span() for m in _pattern(term).finditer(text)] for term in terms]
    spans = _nearest([each for each in found if each])
    quoted = styled(text, "italic")
    for start, end in spans:
        quoted.stylize("bold", start, end)
    if width is None or len(text) <= width:
        return quoted
    first, last = (spans[0][0], spans[-1][1]) if spans else (0, 0)
    if last - first > width - 4 and len(spans) == 2:  # too far apart: drop the middle
        half = (width - 2) // 2
        before = _excerpt(quoted, first, first + half, half)
        return before + styled(" ") + _excerpt(quoted, last - half + 4, last, half)
    return _excerpt(quoted, first, last, width)


def _pattern(term: str) -> re.Pattern[str]:
    """Loose enough for a plural: `city` finds `cities`."""
    stem = re.sub(r"(?<=\w{3})(?:y|e|um|us|an)$", "", plain(term))
    return re.compile(rf"(?<!\w){re.escape(stem)}\w{{0,4}}\b", re.IGNORECASE)


def _nearest(found: list[list[tuple[int, int]]]) -> list[tuple[int, int]]:
    if len(found) < 2:
        return [spans[0] for spans in found]
    pairs = [sorted((a, b)) for a in found[0][:20] for b in found[1][:20]]
    return min(pairs, key=lambda pair: (pair[0][1] > pair[1][0], pair[1][0] - pair[0][1]))


def _excerpt(text: "Text", first: int, last: int, width: int) -> "Text":
    """Whole words around `first` to `last`, with an ellipsis for what is cut."""
    room = max(width - 2, 1)
    start = max(0, min(first - max(0, room - (last - first)) // 2, len(text) - room))
    end = min(len(text), start + room)
    if start:
        start = text.plain.find(" ", start - 1, first) + 1 or start
    if end < len(text):
        end = max(text.plain.rfind(" ", min(last, end - 15), end + 1), 0) or end
    return styled("…" * bool(start)) + text[start:end] + styled("…" * (end < len(text)))
