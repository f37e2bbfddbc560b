"""Publishing is a swap: readers see the old build or the new one, and the old one is kept."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kb.databases.sqlite import SqliteStore
from kb.databases.targets import Target, locate
from kb.manifest import Manifest
from kb.schema import FORMAT_VERSION
from kb.schema.relations import Relation
from kb.write.digest import digest
from kb.write.gates import Gates
from kb.write.publisher import Progress, Publisher
from kb.write.sqlite_publisher import lock_file
from kb.write.staging import Staging


@contextmanager
def build_lock(target: Target) -> Iterator[Publisher]:
    """Take this before mining, and pass what it gives to `publish`.

    It fails at once if another build holds it, if the target cannot be written,
    or if something other than a knowledge base is there.
    """
    with locate(target) as store:
        lock: Any = lock_file
        if not isinstance(store, SqliteStore):  # PostgreSQL's driver may not be installed
            from kb.write.postgres_publisher import lock_schema as lock
        with lock(store) as publisher:
            yield publisher


def publish(
    staging: Staging,
    target: Target | Publisher,
    manifest: Manifest | None = None,
    *,
    gates: Gates | None = None,
    progress: Progress = lambda table, rows: None,
) -> Manifest:
    """Publish the staged tables as a new build, and return its completed manifest."""
    with nullcontext(target) if isinstance(target, Publisher) else build_lock(target) as publisher:
        now = datetime.now(UTC)
        manifest = replace(
            describe(staging, manifest or Manifest()),
            format=FORMAT_VERSION,
            build=f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}",
            created=now.isoformat(timespec="seconds"),
            version=version("corefkb"),
        )
        if gates:
            gates.enforce(staging, manifest, publisher.current)
        publisher.install(staging, manifest, progress)
    return manifest


def describe(staging: Staging, manifest: Manifest) -> Manifest:
    """The manifest with the digest and sizes of the staged tables."""
    relations: Counter[int] = Counter()
    for part in staging.parts("facts", ["relation"]):
        relations.update(_count_relations(part["relation"]))
    return replace(
        manifest,
        digest=digest(staging, manifest.settings),
        tables={table: staging.count(table) for table in staging.tables},
        facts=_by_name(relations),
        facts_by_source=_facts_by_source(staging),
    )


def _facts_by_source(staging: Staging) -> dict[str, dict[str, int]]:
    """How many facts each source supports. One fact may have several sources."""
    origins: dict[str, list[int]] = defaultdict(list)
    for origin in staging.read("origins").to_pylist():
        origins[origin["source"]].append(origin["id"])
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for part in staging.in_key_order("evidence", ["term", "relation", "other", "origin"]):
        for source, ids in origins.items():
            rows = part.filter(pc.is_in(part["origin"], pa.array(ids, pa.int32())))
            if not rows.num_rows:
                continue
            term, relation, other = (column.to_numpy() for column in rows.columns[:3])
            is_new = (term[1:] != term[:-1]) | (other[1:] != other[:-1])
            is_new |= relation[1:] != relation[:-1]
            counts[source].update(_count_relations(relation[1:][is_new]))
            counts[source][int(relation[0])] += 1
    return {source: _by_name(counts[source]) for source in sorted(counts)}


def _count_relations(relations: pa.ChunkedArray) -> dict[int, int]:
    return {row["values"]: row["counts"] for row in pc.value_counts(relations).to_pylist()}


def _by_name(counts: Counter[int]) -> dict[str, int]:
    return {Relation(number).name.lower(): counts[number] for number in sorted(counts)}
