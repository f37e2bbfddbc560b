"""A whole knowledge base in one small zip file, with a Parquet file for each table.

Term ids are random bits, so they are replaced by positions in the terms table and computed
again from the spellings. Evidence points at its fact likewise, and so do rows at their entity.
Floats and vectors are rounded; all that the digest covers is exact.
The format is private to a release: it is for the file that ships in the package.
"""

import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from extractors.base.errors import InputError
from extractors.base.terms import fold, term_id
from kb.databases.base import Snapshot
from kb.manifest import Manifest
from kb.schema import metadata
from kb.schema.vectors import decode_vectors, encode_vectors
from kb.starter.entity_packing import pack_entities, restore_entities
from kb.write.staging import Staging, term_columns
from kb.write.tables import read_table

_VECTOR_LEVELS = 31  # on each side of zero, in place of 127
_ZSTD_LEVEL = 17
_FACT_KEY = ("term", "relation", "other")


def pack(snapshot: Snapshot, path: Path, credits: str) -> dict[str, int]:
    """Write the build to `path`. Returns the bytes that each `table/column` takes there."""
    tables = {
        name: pa.concat_tables(read_table(snapshot, name)).combine_chunks()
        for name, rows in snapshot.manifest.tables.items()
        if rows
    }
    if "vectors" in tables:
        tables["vectors"] = _quantise(tables["vectors"])
    if "terms" in tables:
        tables = _number_terms(tables)
    if "entities" in tables:
        tables |= pack_entities(tables)
    if "evidence" in tables:
        tables["evidence"] = _point_at_facts(tables["evidence"], tables["facts"])
    # The floats differ from the original's, so this is a build of its own.
    manifest = replace(snapshot.manifest, build=f"{snapshot.manifest.build}-starter")
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (("manifest.json", manifest.to_json()), ("CREDITS.md", credits)):
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        sizes = {member.filename: member.compress_size for member in archive.infolist()}
        for name, rows in tables.items():
            sizes |= _write_table(archive, name, _round_floats(rows))
    return sizes


def unpack(path: Path, staging: Staging) -> Manifest:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = Manifest.from_json(archive.read("manifest.json").decode())
            tables = {name: _read_table(archive, name) for name, n in manifest.tables.items() if n}
        if "terms" in tables:
            tables["terms"] = _restore_terms(tables["terms"])
        if "entities" in tables:
            restore_entities(tables)
        if "evidence" in tables:
            rows = tables["evidence"]["term"]
            tables["evidence"] |= {c: tables["facts"][c].take(rows) for c in _FACT_KEY}
        ids = tables["terms"]["id"] if "terms" in tables else pa.array([], pa.int64())
        for name, columns in tables.items():
            terms = {c: ids.take(columns[c]) for c in term_columns(name) if c in columns}
            staging.write(name, columns | terms)
    except (zipfile.BadZipFile, KeyError, OSError) as error:
        raise InputError(
            f"cannot unpack the starter knowledge base ({path}): {error}. Check the free "
            "space in the temporary folder, install corefkb again, or use --kb."
        ) from None
    return manifest


def _round_floats(rows: pa.Table) -> pa.Table:
    """A float keeps its upper 16 bits, which rounds it by 0.4% at most."""
    columns = _columns(rows)
    for name, column in columns.items():
        if pa.types.is_floating(column.type):
            bits = (column.to_numpy().view(np.uint32) + 0x8000) & 0xFFFF0000
            columns[name] = pa.array(bits.view(np.float32), mask=column.is_null().to_numpy())
    return pa.table(columns)


def _quantise(vectors: pa.Table) -> pa.Table:
    """Fewer distinct bytes, which is all that a compressor can use in a vector."""
    pieces = []
    for space in pc.unique(vectors["space"]):
        rows = vectors.filter(pc.equal(vectors["space"], space))
        matrix = decode_vectors(rows["vector"].to_pylist())
        step = np.abs(matrix).max(axis=1, keepdims=True, initial=1e-30) / _VECTOR_LEVELS
        rounded = np.rint(matrix / step) * step
        norms = [np.linalg.norm(m, axis=1, keepdims=True) + 1e-30 for m in (matrix, rounded)]
        blobs = pa.array(encode_vectors(rounded * (norms[0] / norms[1])), pa.binary())
        pieces.append(rows.set_column(rows.column_names.index("vector"), "vector", blobs))
    return pa.concat_tables(pieces)


def _number_terms(tables: dict[str, pa.Table]) -> dict[str, pa.Table]:
    """Put the most referenced terms first, for small numbers; then by lemma, to share prefixes."""
    terms = tables["terms"]
    uses = np.zeros(terms.num_rows)
    for name, rows in tables.items():
        for column in term_columns(name)[1:]:
            positions = pc.index_in(rows[column], terms["id"]).drop_null().to_numpy()
            uses += np.bincount(positions, minlength=terms.num_rows)
    rank = np.argsort(np.argsort(-uses, kind="stable"))
    tier = np.where(uses > 0, np.searchsorted([256, 1024, 4096, 16_384], rank, "right"), 5)
    order = [(column, "ascending") for column in ("tier", "is_name", "lemma")]
    terms = terms.append_column("tier", pa.array(tier)).sort_by(order).drop_columns("tier")

    numbered = {"terms": _drop_derived(terms)}
    for name, rows in tables.items():
        for column in term_columns(name):
            positions = pc.index_in(rows[column], terms["id"]).cast(pa.int64())
            if positions.null_count > rows[column].null_count:
                raise InputError(
                    f"{name}.{column} names a term that the knowledge base lacks, "
                    "so it cannot be packed. `corefkb check` says more."
                )
            rows = rows.set_column(rows.column_names.index(column), column, positions)
        if name != "terms":
            key = [(column.name, "ascending") for column in metadata.tables[name].primary_key]
            numbered[name] = rows.sort_by(key) if key else rows
    return numbered


def _point_at_facts(evidence: pa.Table, facts: pa.Table) -> pa.Table:
    """The fact's row number stands in `term`, and the rest of its key is left blank."""
    numbered = facts.select(_FACT_KEY).append_column("row", pa.array(np.arange(facts.num_rows)))
    joined = evidence.join(numbered, list(_FACT_KEY), use_threads=False)
    if joined["row"].null_count:
        raise InputError("some evidence is for no fact, so the knowledge base cannot be packed.")
    blank = pa.array(np.zeros(joined.num_rows, np.int16))
    columns = {name: joined[name] for name in evidence.column_names}
    pointing = pa.table(columns | {"term": joined["row"], "relation": blank, "other": blank})
    return pointing.sort_by([("term", "ascending"), ("origin", "ascending")])


def _drop_derived(terms: pa.Table) -> pa.Table:
    """Null for each id and lemma that follows from the spelling, as nearly all do."""
    columns = _columns(terms)
    for name, derived in _derive(columns).items():
        columns[name] = pc.if_else(pc.equal(columns[name], derived), None, columns[name])
    return pa.table(columns)


def _restore_terms(columns: dict[str, pa.Array]) -> dict[str, pa.Array]:
    return columns | {
        name: pc.coalesce(columns[name], derived) for name, derived in _derive(columns).items()
    }


def _derive(terms: dict[str, pa.Array]) -> dict[str, pa.Array]:
    spellings = terms["spelling"].to_pylist()
    return {
        "id": pa.array(map(term_id, spellings, terms["is_name"].to_pylist()), pa.int64()),
        "lemma": pa.array(map(fold, spellings), pa.string()),
    }


def _columns(rows: pa.Table) -> dict[str, pa.Array]:
    return dict(zip(rows.column_names, rows.columns, strict=True))


def _read_table(archive: zipfile.ZipFile, table: str) -> dict[str, pa.Array]:
    return _columns(pq.ParquetFile(pa.BufferReader(archive.read(f"{table}.parquet"))).read())


def _write_table(archive: zipfile.ZipFile, table: str, rows: pa.Table) -> dict[str, int]:
    """Returns the bytes that each `table/column` takes."""
    encodings = {name: _best_encoding(rows.select([name])) for name in rows.column_names}
    data = _to_parquet(rows, encodings, _ZSTD_LEVEL)
    archive.writestr(zipfile.ZipInfo(f"{table}.parquet"), data.to_pybytes())
    group = pq.read_metadata(pa.BufferReader(data)).row_group(0)
    return {
        f"{table}/{name}": group.column(place).total_compressed_size
        for place, name in enumerate(rows.column_names)
    }


def _best_encoding(column: pa.Table) -> str:
    """The one that a quick compression makes smallest."""
    [field] = column.schema
    encodings = ["PLAIN", "DICTIONARY"]
    if pa.types.is_integer(field.type):
        encodings += ["BYTE_STREAM_SPLIT", "DELTA_BINARY_PACKED"]
    elif pa.types.is_floating(field.type):
        encodings += ["BYTE_STREAM_SPLIT"]
    elif not pa.types.is_boolean(field.type):
        encodings += ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"]
    return min(encodings, key=lambda each: _to_parquet(column, {field.name: each}, 3).size)


def _to_parquet(rows: pa.Table, encodings: dict[str, str], level: int) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    pq.write_table(
        rows,
        sink,
        row_group_size=rows.num_rows,
        use_dictionary=[name for name, each in encodings.items() if each == "DICTIONARY"],
        column_encoding={name: each for name, each in encodings.items() if each != "DICTIONARY"},
        compression="zstd",
        compression_level=level,
        data_page_size=1 << 25,  # each page is compressed by itself
        write_statistics=False,
    )
    return sink.getvalue()
