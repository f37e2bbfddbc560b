"""A resolution as plain data, with offsets that count code points of the original text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from coref_features.resolver.document import Document, Link, ResolvedDocument, Span
from coref_features.resolver.output.chunks import check_size, chunks_of
from coref_features.resolver.output.entities import entities_of
from coref_features.resolver.output.rewriting import (
    Replace,
    Replacement,
    Rewriter,
    applied,
    check_options,
)


@dataclass(frozen=True)
class RecordOptions:
    """Any of the first three asks for rewritten text."""

    replace: Replace | None = None
    min_score: float = 0
    chunk_size: int | None = None
    explain: bool = False
    bridging: bool = False

    def __post_init__(self) -> None:
        check_options(self.replace or "pronouns", self.min_score)
        if self.chunk_size is not None:
            check_size(self.chunk_size)


def to_records(found: ResolvedDocument, options: RecordOptions) -> list[dict[str, Any]]:
    """One for the document, or one for each of its chunks."""
    text, replace = found.document.text, options.replace or "pronouns"
    if options.chunk_size:
        return [
            vars(chunk)
            | {"entities": [entity.to_dict() for entity in chunk.entities]}
            | {"replacements": list(_replacements(text, chunk.replacements, chunk.start))}
            for chunk in chunks_of(found, options.chunk_size, replace, options.min_score)
        ]
    record = to_dict(found, explain=options.explain, bridging=options.bridging)
    if options.replace or options.min_score:
        made = Rewriter(found, options.min_score).replacements(replace)
        record["rewritten"] = applied(text, made, 0, len(text))
        record["replacements"] = list(_replacements(text, made, 0))
    return [record]


def to_dict(
    resolution: ResolvedDocument, *, explain: bool = False, bridging: bool = False
) -> dict[str, Any]:
    """`id`, `text`, `chains` and `entities`; the other fields if asked or found."""
    document = resolution.document
    entities = resolution.entities or entities_of(resolution, None)
    record: dict[str, Any] = {
        "id": document.id,
        "text": document.text,
        "chains": [[_mention(document, span) for span in chain] for chain in resolution.chains],
        "entities": [entity.to_dict() for entity in entities],
    }
    if resolution.split_antecedents:
        record["split_antecedents"] = [
            {
                "anaphor": _mention(document, anaphor),
                "antecedents": [_mention(document, span) for span in antecedents],
            }
            for anaphor, antecedents in resolution.split_antecedents
        ]
    if explain:
        record["links"] = [_link(document, link) for link in resolution.links]
    if bridging or resolution.bridges:
        record["bridges"] = [_link(document, link) for link in resolution.bridges]
    return record


def _mention(document: Document, span: Span) -> dict[str, Any]:
    start, end = document.characters(span)
    return {"start": start, "end": end, "text": document.text[start:end]}


def _link(document: Document, link: Link) -> dict[str, Any]:
    return {
        "anaphor": _mention(document, link.anaphor),
        "antecedent": _mention(document, link.antecedent),
        "relation": link.relation,
        "score": round(float(link.score), 4),
        "reasons": [
            {
                "statement": reason.statement,
                "weight": None if reason.weight is None else round(float(reason.weight), 4),
                "evidence": list(reason.evidence),
            }
            for reason in link.reasons
        ],
    }


def _replacements(text: str, made: Sequence[Replacement], start: int) -> Iterator[dict[str, Any]]:
    """With their places in the rewritten text too, which began at `start` of the original."""
    shift = -start
    for each in made:
        yield vars(each) | {
            "original": text[each.start : each.end],
            "score": round(each.score, 4),
            "new_start": each.start + shift,
            "new_end": each.start + shift + len(each.text),
        }
        shift += len(each.text) - (each.end - each.start)
