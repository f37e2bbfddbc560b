"""A whole knowledge base in one small zip file, a member for each stream of each column.

Term ids are random bits, so they are replaced by positions in the terms table and computed
again from the spellings. Evidence points at its fact likewise, and titles and aliases at terms.
Floats and vectors are rounded; all that the digest covers is exact.
The format is private to a release: it is for the file that ships in the package.
"""

import bz2
import lzma
import zipfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from extractors.base.errors import InputError
from extractors.base.terms import fold, term_id
from kb.databases.base import Snapshot
from kb.databases.tables import read_table
from kb.manifest import Manifest
from kb.schema import metadata
from kb.schema.vectors import decode_vectors, encode_vectors
from kb.staging import Staging, arrow_schema, term_columns
from kb.starter.columns import Streams, codings, decode

_VECTOR_LEVELS = 31  # on each side of zero, in place of 127
_SAMPLE_BYTES = 128_000
_FACT_KEY = ("term", "relation", "other")
_NO_WORDS = pa.array([], pa.string())


def pack(snapshot: Snapshot, path: Path, credits: str) -> dict[str, int]:
    """Write the build to `path`. Returns the bytes that each `table/column` takes there."""
    tables = {
        name: pa.concat_tables(read_table(snapshot, name)).combine_chunks()
        for name, rows in snapshot.manifest.tables.items()
        if rows
    }
    if "vectors" in tables:
        tables["vectors"] = _coarsen(tables["vectors"])
    words = _NO_WORDS
    if "terms" in tables:
        words = _words(tables["terms"]["lemma"], tables["terms"]["spelling"])
        tables = _number_terms(tables)
    if "evidence" in tables:
        tables["evidence"] = _point_at_facts(tables["evidence"], tables["facts"])
    # The floats differ from the original's, so this is a build of its own.
    manifest = replace(snapshot.manifest, build=f"{snapshot.build_id}-starter")
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (("manifest.json", manifest.to_json()), ("CREDITS.md", credits)):
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        for name, rows in tables.items():
            _write_table(archive, name, rows, _NO_WORDS if name == "terms" else words)
        sizes: Counter[str] = Counter()
        for member in archive.infolist():
            sizes["/".join(member.filename.split("/")[:2])] += member.compress_size
    return dict(sizes)


def unpack(path: Path, staging: Staging) -> Manifest:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = Manifest.from_json(archive.read("manifest.json").decode())
            sizes = {name: rows for name, rows in manifest.tables.items() if rows}
            ids, words = pa.array([], pa.int64()), _NO_WORDS
            if "terms" in sizes:
                terms = _restore_terms(_read_table(archive, "terms", sizes.pop("terms"), words))
                staging.write("terms", terms)
                ids, words = terms["id"], _words(terms["lemma"], terms["spelling"])
            tables = {name: _read_table(archive, name, n, words) for name, n in sizes.items()}
            if "evidence" in tables:
                rows = tables["evidence"]["term"]
                tables["evidence"] |= {c: tables["facts"][c].take(rows) for c in _FACT_KEY}
            for name, columns in tables.items():
                columns |= {c: ids.take(columns[c]) for c in term_columns(name) if c in columns}
                staging.write(name, columns)
    except (zipfile.BadZipFile, lzma.LZMAError, OSError) as error:
        raise InputError(
            f"cannot unpack the starter knowledge base ({path}): {error}. Check the free "
            "space in the temporary folder, install corefkb again, or use --kb."
        ) from None
    return manifest


def _coarsen(vectors: pa.Table) -> pa.Table:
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
    """Put the terms most pointed at first, for small numbers; then by lemma, for shared starts."""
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
            key = [(column, "ascending") for column in _key(name)]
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


def _words(lemmas: pa.Array, spellings: pa.Array) -> pa.Array:
    both = pa.concat_tables(pa.table({"word": column}) for column in (lemmas, spellings))
    return pc.unique(both["word"]).sort()


def _drop_derived(terms: pa.Table) -> pa.Table:
    """Null for each id and lemma that follows from the spelling, as nearly all do."""
    columns = dict(zip(terms.column_names, terms.columns, strict=True))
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


def _key(table: str) -> list[str]:
    return [] if table == "terms" else [c.name for c in metadata.tables[table].primary_key]


def _with_runs(table: str) -> list[tuple[str, list[str]]]:
    """The columns, the key first, each with those within whose runs it is sorted."""
    key = _key(table)
    rest = [(name, key[:1]) for name in arrow_schema(table).names if name not in key]
    return [(name, key[:place]) for place, name in enumerate(key)] + rest


def _run_starts(columns: list[pa.Array], rows: int) -> NDArray[np.bool_]:
    starts = np.arange(rows) == 0
    for column in columns:
        starts[1:] |= pc.not_equal(column[1:], column[:-1]).to_numpy(zero_copy_only=False)
    return starts


def _write_table(archive: zipfile.ZipFile, table: str, rows: pa.Table, words: pa.Array) -> None:
    columns = {name: rows[name].combine_chunks() for name in rows.column_names}
    for name, within in _with_runs(table):
        starts = _run_starts([columns[earlier] for earlier in within], rows.num_rows)
        best = min(codings(columns[name], starts, words), key=_estimate)
        for stream, data in best.items():
            member = zipfile.ZipInfo(f"{table}/{name}/{stream}")
            archive.writestr(member, data, _better_compressor(data))


def _estimate(streams: Streams) -> float:
    samples = [(_sample(data), len(data)) for data in streams.values() if data]
    return sum(len(bz2.compress(sample)) * size / len(sample) for sample, size in samples)


def _better_compressor(data: bytes) -> int:
    """LZMA, which is read faster, unless bzip2 is clearly smaller."""
    sample = _sample(data)
    is_better = len(bz2.compress(sample)) < 0.98 * len(lzma.compress(sample, preset=4))
    return zipfile.ZIP_BZIP2 if is_better else zipfile.ZIP_LZMA


def _sample(data: bytes) -> bytes:
    piece = _SAMPLE_BYTES // 8
    return b"".join(data[at : at + piece] for at in range(0, len(data), max(len(data) // 8, piece)))


def _read_table(
    archive: zipfile.ZipFile, table: str, rows: int, words: pa.Array
) -> dict[str, pa.Array]:
    streams: dict[str, Streams] = defaultdict(dict)
    for member in archive.namelist():
        if member.startswith(f"{table}/"):
            _, column, stream = member.split("/")
            streams[column][stream] = archive.read(member)
    schema = arrow_schema(table)
    columns: dict[str, pa.Array] = {}
    for name, within in _with_runs(table):
        if name in streams:
            starts = _run_starts([columns[earlier] for earlier in within], rows)
            columns[name] = decode(streams[name], schema.field(name).type, starts, words)
    return columns
