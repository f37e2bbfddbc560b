"""Whether a published build is whole: its file, sizes, digest, references and taxonomies."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sqlalchemy import Column, Select, exists, func, inspect, select

from kb.databases.base import Snapshot
from kb.databases.batching import among
from kb.databases.queries.base import grouped
from kb.read.wordnet import Pointer
from kb.schema import metadata, tables_of
from kb.schema.base import referenced_table
from kb.schema.lexical import facts, terms
from kb.schema.relations import Relation
from kb.schema.wikipedia import wiki_links, wiki_pages
from kb.schema.wordnet import wordnet_links, wordnet_synsets
from kb.stack.store import Stack
from kb.write.digest import digest_of_tables
from kb.write.tables import read_table, stream

_LIKELY = 0.5
_SHOWN = 3


class CheckResult(NamedTuple):
    check: str
    status: Literal["ok", "note", "failed"]
    detail: str


def check_stack(stack: Stack, starting: Callable[[str], None]) -> list[CheckResult]:
    """Each layer's checks, named for it."""
    results = []
    changed = {layer.name for layer in stack.knowledge.manifest.layers if layer.changed}
    for name, _, snapshot, _ in stack.layers:
        prefix = f"{name}: " if name else ""
        found = check(snapshot, starting, prefix)
        if name in changed:
            found.append(CheckResult("build", "note", "it is not the one that was built on"))
        results += [each._replace(check=prefix + each.check) for each in found]
    return results


def check(
    snapshot: Snapshot, starting: Callable[[str], None] = lambda name: None, prefix: str = ""
) -> list[CheckResult]:
    """Stops after a fault that would make the later checks unreadable."""
    results = []
    for name, find_faults, sound in _CHECKS:
        if name == "storage" and snapshot.connection.dialect.name != "sqlite":
            continue  # a server looks after its own files
        starting(prefix + name)
        faults = list(find_faults(snapshot))
        # Text says both "a tool is an instrument" and the reverse. That is no damage.
        status: Literal["note", "failed"] = "note" if name == "hypernym cycles" else "failed"
        found = [CheckResult(name, status, fault) for fault in faults]
        results += found or [CheckResult(name, "ok", sound)]
        if faults and name in ("storage", "tables"):
            break
    return results


def _storage(snapshot: Snapshot) -> Iterator[str]:
    rows = snapshot.connection.exec_driver_sql(f"PRAGMA integrity_check({_SHOWN})")
    yield from (message for (message,) in rows if message != "ok")


def _tables(snapshot: Snapshot) -> Iterator[str]:
    is_there = inspect(snapshot.connection).has_table
    wanted = tables_of(snapshot.manifest.format)
    yield from (f"the table {name} is missing" for name in wanted if not is_there(name))


def _sizes(snapshot: Snapshot) -> Iterator[str]:
    for name, table in tables_of(snapshot.manifest.format).items():
        found, expected = _count(snapshot, select(table)), snapshot.manifest.tables.get(name, 0)
        if found != expected:
            yield f"{name} has {found:,} rows, but was published with {expected:,}"


def _digest(snapshot: Snapshot) -> Iterator[str]:
    found = digest_of_tables(partial(read_table, snapshot), snapshot.manifest.settings)
    if found != snapshot.manifest.digest:
        yield f"the knowledge has changed since it was published: its digest is now {found}"


def _references(snapshot: Snapshot) -> Iterator[str]:
    for table in tables_of(snapshot.manifest.format).values():
        for column in table.columns:
            name = f"{table.name}.{column.name}"
            if target := referenced_table(column):
                used = select(column).where(column.is_not(None)).distinct().subquery()
                is_there = exists().where(metadata.tables[target].c.id == used.c[0])
                if lost := _count(snapshot, select(used).where(~is_there)):
                    yield f"{lost:,} values of {name} are not in {target}"


def _scores(snapshot: Snapshot) -> Iterator[str]:
    if wrong := _count(snapshot, select(facts).where(~facts.c.confidence.between(0, 1))):
        yield f"{wrong:,} facts have a confidence outside 0 to 1"


def _taxonomy_cycles(snapshot: Snapshot) -> Iterator[str]:
    page, synset = wiki_links.c, wordnet_links.c
    is_a = synset.pointer.in_([int(Pointer.HYPERNYM), int(Pointer.INSTANCE_OF)])
    for what, links, name in (
        ("categories", select(page.page, page.parent).where(page.is_a), wiki_pages.c.title),
        ("synsets", select(synset.synset, synset.target).where(is_a), wordnet_synsets.c.name),
    ):
        yield from _cycles(snapshot, what, links, name)


def _hypernym_cycles(snapshot: Snapshot) -> Iterator[str]:
    likely = (facts.c.relation == int(Relation.HYPERNYM)) & (facts.c.confidence >= _LIKELY)
    links = select(facts.c.term, facts.c.other).where(likely)
    return _cycles(snapshot, "terms", links, terms.c.spelling)


def _cycles(snapshot: Snapshot, what: str, links: Select[Any], name: Column[str]) -> Iterator[str]:
    batches = [np.array(list(map(tuple, rows)), np.int64) for rows in stream(snapshot, links)]
    groups = sorted(_strongly_connected(np.concatenate(batches)), key=len) if batches else []
    if groups:
        examples = []
        for group in groups[:_SHOWN]:
            query = select(name).where(among(name.table.c.id, group[:5])).order_by(name)
            examples.append(", ".join(snapshot.connection.scalars(query)))
        members = sum(map(len, groups))
        yield f"{members:,} {what} are kinds of themselves, such as {'; '.join(examples)}"


def _strongly_connected(links: np.ndarray) -> list[Sequence[int]]:
    """The sets of nodes that lie on cycles."""
    nodes, ends = np.unique(links, return_inverse=True)
    sources, targets = ends.reshape(-1, 2).T
    graph = coo_array((np.ones(len(links), bool), (sources, targets)), shape=(len(nodes),) * 2)
    _, component = connected_components(graph, connection="strong")
    on_cycles = np.unique(sources[component[sources] == component[targets]])
    return list(grouped((component[node], int(nodes[node])) for node in on_cycles).values())


def _count(snapshot: Snapshot, rows: Select[Any]) -> int:
    return snapshot.connection.scalar(select(func.count()).select_from(rows.subquery())) or 0


_CHECKS: list[tuple[str, Callable[[Snapshot], Iterator[str]], str]] = [
    ("storage", _storage, "SQLite finds no damage in the file"),
    ("tables", _tables, "all are there"),
    ("sizes", _sizes, "every table has the rows that were published"),
    ("digest", _digest, "the knowledge is what was published"),
    ("references", _references, "every term, sentence, page and synset named is there"),
    ("scores", _scores, "every confidence is between 0 and 1"),
    ("taxonomy cycles", _taxonomy_cycles, "none among categories or in WordNet"),
    ("hypernym cycles", _hypernym_cycles, f"none at a confidence of {_LIKELY} or more"),
]
