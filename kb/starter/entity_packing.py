"""The tables of entities without what can be computed again: ids, and names that repeat a key."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.errors import InputError
from kb.read.entities import entity_id, name_in_title
from kb.read.wikipedia import name_key

_REFERRING = ("entity_facts", "entity_names")

Columns = dict[str, pa.Array]


def pack_entities(tables: dict[str, pa.Table]) -> dict[str, pa.Table]:
    """Entities go in the order of their keys, and other tables refer to them by position."""
    entities = tables["entities"].sort_by("key")
    packed = {"entities": _without(entities, "name", _names_in_keys(entities["key"]))}
    packed["entities"] = packed["entities"].drop_columns("id")
    for name in filter(tables.__contains__, _REFERRING):
        rows = tables[name]
        positions = pc.index_in(rows["entity"], entities["id"]).cast(pa.int64())
        if positions.null_count:
            raise InputError(
                f"{name} names an entity that the knowledge base lacks, so it cannot be packed. "
                "`corefkb check` says more."
            )
        rows = rows.set_column(rows.column_names.index("entity"), "entity", positions)
        if name == "entity_names":
            rows = rows.sort_by([("entity", "ascending"), ("kinds", "ascending")])
            rows = _without(rows, "name", _each(name_key, rows["spelling"]))
            own = entities["name"].take(rows["entity"])
            rows = _without(rows, "spelling", own)
            # A surname is marked by an empty spelling.
            is_last = pc.equal(rows["spelling"], _last_words(own))
            spellings = pc.if_else(is_last, "", rows["spelling"])
            packed[name] = rows.set_column(
                rows.column_names.index("spelling"), "spelling", spellings
            )
        else:
            packed[name] = rows.sort_by(
                [(c, "ascending") for c in ("entity", "attribute", "value")]
            )
    return packed


def restore_entities(tables: dict[str, Columns]) -> None:
    entities = tables["entities"]
    entities["id"] = pa.array(map(entity_id, entities["key"].to_pylist()), pa.int64())
    entities["name"] = pc.coalesce(entities["name"], _names_in_keys(entities["key"]))
    if names := tables.get("entity_names"):
        own = entities["name"].take(names["entity"])
        spellings = pc.if_else(pc.equal(names["spelling"], ""), _last_words(own), names["spelling"])
        names["spelling"] = pc.coalesce(spellings, own)
        names["name"] = pc.coalesce(names["name"], _each(name_key, names["spelling"]))
    for name in filter(tables.__contains__, _REFERRING):
        tables[name]["entity"] = entities["id"].take(tables[name]["entity"])


def _without(rows: pa.Table, column: str, derived: pa.Array) -> pa.Table:
    """Null wherever the column is as derived."""
    values = pc.if_else(pc.equal(rows[column], derived), None, rows[column])
    return rows.set_column(rows.column_names.index(column), column, values)


def _names_in_keys(keys: pa.Array) -> pa.Array:
    return _each(lambda key: name_in_title(key.partition(":")[2]), keys)


def _last_words(names: pa.Array) -> pa.Array:
    return _each(lambda name: name.rpartition(" ")[2], names)


def _each(function: Callable[[str], str], texts: pa.Array) -> pa.Array:
    return pa.array(map(function, texts.to_pylist()), pa.string())
