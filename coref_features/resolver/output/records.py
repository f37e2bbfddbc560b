"""A resolution as plain data, with offsets that count code points of the original text."""

from typing import Any

from coref_features.resolver.document import Document, Link, ResolvedDocument, Span
from coref_features.resolver.output.entities import entities_of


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
