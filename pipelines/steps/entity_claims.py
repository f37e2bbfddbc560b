"""What a source says of entities. Scoring joins the claims of all sources by each entity's key."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa

from kb.read.entities import Attribute, EntitySource, entity_id
from kb.read.wikipedia import AliasKind
from pipelines.steps.task import Task

# Each is distributed by its `entity`, under its name here.
ENTITY_ROWS, FACT_ROWS, NAME_ROWS = "entity rows", "entity fact rows", "entity name rows"
SCHEMAS = {
    ENTITY_ROWS: pa.schema(
        {
            "entity": pa.int64(),
            "source": pa.int16(),
            "key": pa.string(),
            "name": pa.string(),
            "is_name": pa.bool_(),
            "item": pa.string(),
            "synset": pa.string(),
            "semantic_class": pa.string(),
            "gender": pa.string(),
            "prominence": pa.float32(),
        }
    ),
    FACT_ROWS: pa.schema(
        {
            "entity": pa.int64(),
            "source": pa.int16(),
            "attribute": pa.int16(),
            "value": pa.string(),
            "confidence": pa.float32(),
        }
    ),
    NAME_ROWS: pa.schema(
        {"entity": pa.int64(), "spelling": pa.string(), "kind": pa.int16(), "count": pa.int64()}
    ),
}
_BATCH = 200_000


class ClaimedFact(NamedTuple):
    attribute: Attribute
    value: str  # a type or field as a singular common noun; a country or place by its name
    confidence: float


class ClaimedName(NamedTuple):
    spelling: str
    kind: AliasKind
    times: int = 1


@dataclass(frozen=True, slots=True)
class EntityClaim:
    """None is unknown, and leaves the matter to other sources."""

    key: str  # see `kb.read.entities`
    name: str  # to show it by. To be found by it, list it in `names` too
    is_name: bool | None = None
    item: str | None = None
    synset: str | None = None
    semantic_class: str | None = None  # by default its types decide
    gender: str | None = None
    prominence: float = 0  # a guess at its mentions in the corpus, apart from any count of them
    facts: Sequence[ClaimedFact] = ()
    names: Sequence[ClaimedName] = ()


def claim_entities(task: Task, source: EntitySource, claims: Iterable[EntityClaim]) -> None:
    """Holds a bounded batch at a time, so `claims` may be a stream."""
    stream, flag = iter(claims), int(source)
    while batch := list(islice(stream, _BATCH)):
        rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in SCHEMAS}
        for claim in batch:
            number = entity_id(claim.key)
            own = (getattr(claim, name) for name in SCHEMAS[ENTITY_ROWS].names[2:])
            rows[ENTITY_ROWS].append((number, flag, *own))
            rows[FACT_ROWS] += [(number, flag, *fact) for fact in claim.facts]
            rows[NAME_ROWS] += [(number, *name) for name in claim.names]
        for name, schema in SCHEMAS.items():
            task.distribute(name, as_table(rows[name], schema), "entity")


def as_table(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    if not rows:
        return schema.empty_table()
    columns = zip(zip(*rows, strict=True), schema.types, strict=True)
    return pa.table([pa.array(values, kind) for values, kind in columns], schema=schema)
