"""Every table as Parquet, JSON lines or CSV, with words in place of ids and codes."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from sqlalchemy import ColumnElement, FromClause, Select, Table, exists, literal, select

from extractors.base.errors import InputError
from kb.databases.queries.facts import same_fact
from kb.exports.request import ExportRequest, allowed
from kb.read.entities import Attribute, EntitySource
from kb.read.records import Filter
from kb.read.wikipedia import AliasKind
from kb.read.wordnet import Pointer
from kb.safe_text import inert, safe_json
from kb.schema import metadata, tables_of
from kb.schema.base import referenced_table
from kb.schema.isa_rules import Rule
from kb.schema.profiles import CLASSES, GENDERS, PER_MILLE, REASONS, Role
from kb.schema.relations import Relation, Space
from kb.schema.vectors import decode_vectors
from kb.stack.store import Layer
from kb.write.staging import arrow_schema
from kb.write.tables import stream, to_arrow

# These are folded into the tables that point at them.
_FOLDED = ("origins", "sentences", "profile_cues")
_DROPPED = {"terms.id", "corrections.id", "wiki_pages.id", "wordnet_synsets.id"}
_DROPPED |= {"wordnet_synsets.ancestors", "entities.id"}


class _Field(NamedTuple):
    name: str
    column: ColumnElement[Any]
    kind: pa.DataType
    convert: Callable[[Any], Any] | None = None


def _named(codes: type[IntEnum]) -> tuple[pa.DataType, Callable[[int], str]]:
    return pa.string(), {code.value: code.name.lower() for code in codes}.__getitem__


def _flags(names: Sequence[str]) -> tuple[pa.DataType, Callable[[int], str]]:
    return pa.string(), lambda bits: ", ".join(n for b, n in enumerate(names) if bits >> b & 1)


_CONVERSIONS: dict[str, tuple[pa.DataType, Callable[[Any], Any]]] = {
    "facts.relation": _named(Relation),
    "evidence.relation": _named(Relation),
    "vectors.space": _named(Space),
    "vectors.vector": (pa.list_(pa.float32()), lambda blob: decode_vectors([blob])[0]),
    "wiki_links.rule": _named(Rule),
    "wordnet_links.pointer": _named(Pointer),
    "aliases.kinds": _flags([str(kind.name).lower() for kind in AliasKind]),
    "entity_names.kinds": _flags([str(kind.name).lower() for kind in AliasKind]),
    "entity_facts.attribute": _named(Attribute),
    "entity_facts.sources": _flags([str(source.name).lower() for source in EntitySource]),
    "profiles.role": _named(Role),
    "profiles.reasons": _flags(REASONS),
    **{
        f"profiles.{name}": (pa.float32(), lambda thousandths: thousandths / PER_MILLE)
        for name in (*GENDERS, "animate", *CLASSES)
    },
}
# What stands for an id of each table: its columns, by their new names. {} is the id's own name.
_STAND_INS = {
    "terms": {"{}": "spelling", "{}_is_name": "is_name"},
    "origins": {"source": "source", "pattern": "pattern"},
    "profile_cues": {"source": "source", "pattern": "pattern", "value": "value"},
    "sentences": {"sentence": "text", "document": "document"},
    "wiki_pages": {"{}": "title", "{}_is_category": "is_category"},
    "wordnet_synsets": {"{}": "name"},
    "entities": {"{}": "key"},
}


def write_tables(format: str, request: ExportRequest, folder: Path) -> dict[str, int]:
    newest = max(layer.snapshot.manifest.format for layer in request.layers)
    offered = [name for name in tables_of(newest) if name not in _FOLDED]
    if unknown := [name for name in request.tables if name not in offered]:
        raise InputError(f"there is no table {unknown[0]!r}. There are: {', '.join(offered)}.")
    sizes = {}
    for name in request.tables or [n for n in offered if request.knowledge.manifest.tables.get(n)]:
        query, fields = _readable(metadata.tables[name])
        if request.layers[0].name:
            fields.append(_Field("layer", literal(""), pa.string()))
        schema = pa.schema((field.name, field.kind) for field in fields)
        parts = (
            to_arrow(_converted(rows, fields), schema)
            for layer in request.layers
            if layer.snapshot.manifest.tables.get(name)
            for rows in stream(layer.snapshot, _of_layer(query, name, layer, request))
        )
        sizes[f"{name}.{format}"] = WRITERS[format](folder / f"{name}.{format}", schema, parts)
    return sizes


def _readable(table: Table) -> tuple[Select[Any], list[_Field]]:
    rows: FromClause = table
    fields = []
    for column in table.columns:
        name = f"{table.name}.{column.name}"
        if target := referenced_table(column):
            far = metadata.tables[target].alias()
            rows = rows.outerjoin(far, far.c.id == column)
            fields += [
                _Field(label.format(column.name), far.c[old], arrow_schema(target).field(old).type)
                for label, old in _STAND_INS[target].items()
            ]
        elif name in _CONVERSIONS:
            fields.append(_Field(column.name, column, *_CONVERSIONS[name]))
        elif name not in _DROPPED:
            kind = arrow_schema(table.name).field(column.name).type
            fields.append(_Field(column.name, column, kind))
    query = select(*(field.column.label(field.name) for field in fields)).select_from(rows)
    return query.order_by(*table.primary_key), fields


def _of_layer(query: Select[Any], table: str, layer: Layer, request: ExportRequest) -> Select[Any]:
    keep, queries = request.keep, layer.queries()
    if layer.name:
        query = query.add_columns(literal(layer.name).label("layer"))
    if table in ("facts", "evidence"):
        query = query.where(allowed(metadata.tables[table], layer, request.denied()))
    if table == "facts":
        return query.where(queries.kept(keep))
    if table == "evidence":
        found, fact = metadata.tables[table].c, metadata.tables["facts"].c
        if keep.sources:
            query = query.where(found.origin.in_(queries.origin_ids(keep)))
        if keep.min_confidence:
            sure = queries.kept(Filter(keep.min_confidence))
            query = query.where(exists().where(sure, same_fact(fact, found)))
    return query


def _converted(rows: Sequence[Sequence[Any]], fields: list[_Field]) -> Sequence[Sequence[Any]]:
    columns = zip(fields, zip(*rows, strict=True), strict=True)
    converted = (map(f.convert, values) if f.convert else values for f, values in columns)
    return list(zip(*converted, strict=True))


def _write_parquet(path: Path, schema: pa.Schema, parts: Iterator[pa.Table]) -> int:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for part in parts:
            writer.write_table(part)
    return pq.read_metadata(path).num_rows


def _write_json_lines(path: Path, schema: pa.Schema, parts: Iterator[pa.Table]) -> int:
    written, encode = 0, json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        for part in parts:
            rows = zip(*map(_values, part.columns), strict=True)
            lines = (encode(dict(zip(schema.names, row, strict=True))) for row in rows)
            file.writelines(f"{safe_json(line)}\n" for line in lines)
            written += part.num_rows
    return written


def _write_csv(path: Path, schema: pa.Schema, parts: Iterator[pa.Table]) -> int:
    written = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(schema.names)
        for part in parts:
            writer.writerows(zip(*map(_cells, part.columns), strict=True))
            written += part.num_rows
    return written


def _values(column: pa.ChunkedArray) -> list[Any]:
    """Floats as they were meant: 0.9, and not the 0.8999999761581421 that 32 bits hold."""
    if pa.types.is_floating(column.type):
        column = column.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_list(column.type):
        return [np.round(row.astype(float), 5).tolist() for row in column.to_numpy()]
    return column.to_pylist()


def _cells(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_string(column.type):
        return [text and inert(text) for text in column.to_pylist()]
    return _values(column.cast(pa.string()) if pa.types.is_boolean(column.type) else column)


WRITERS = {"parquet": _write_parquet, "jsonl": _write_json_lines, "csv": _write_csv}
