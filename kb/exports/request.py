"""What every exporter is given."""

import gzip
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple, cast

from sqlalchemy import ColumnElement, Table, Text, select, true

from extractors.base.errors import InputError
from kb.databases.batching import among
from kb.databases.queries.terms import TERM_FIELDS
from kb.inspection.facts import check_sources
from kb.read.corrections import Corrections
from kb.read.knowledge import Knowledge
from kb.read.records import Filter, Term
from kb.schema.lexical import terms
from kb.schema.relations import Relation
from kb.stack.store import Layer, Stack
from kb.write.tables import stream

_BATCH = 5_000


class ExportRequest(NamedTuple):
    layers: Sequence[Layer]  # those to write, from the top
    knowledge: Knowledge  # what they know together
    keep: Filter
    tables: Sequence[str]  # none means all

    @classmethod
    def of(cls, stack: Stack, keep: Filter, tables: Sequence[str] = ()) -> "ExportRequest":
        """The whole stack, or the one layer that the filter names, as it was built."""
        check_sources(stack.knowledge, keep)
        if not keep.layers:
            return cls(stack.layers, stack.knowledge, keep, tables)
        wanted = {name.lower() for name in keep.layers}
        layer, *others = (each for each in stack.layers if each.name.lower() in wanted)
        if others:
            raise InputError("export writes the whole stack, or one layer. Give --layer once.")
        return cls([layer], layer.queries(), keep, tables)

    def denied(self) -> Corrections:
        """Each build left out what its own corrections deny, but not what another layer's do."""
        return Corrections(self.knowledge.corrections() if self.layers[1:] else ())

    def terms(self, condition: ColumnElement[bool]) -> Iterator[list[Term]]:
        """Those that meet the condition in any layer, in batches, the most used first."""
        query = select(*terms.c[TERM_FIELDS]).where(condition)
        found: dict[int, Term] = {}
        for layer in self.layers:
            for spelling, is_name, uses, id in chain.from_iterable(stream(layer.snapshot, query)):
                found[id] = Term(
                    spelling, is_name, uses + (found[id].count if id in found else 0), id
                )
        ranked = sorted(found.values(), key=lambda term: (-term.count, term.id))
        return (ranked[start : start + _BATCH] for start in range(0, len(ranked), _BATCH))


def allowed(table: Table, layer: Layer, corrections: Corrections) -> ColumnElement[bool]:
    """A condition on a layer's `facts` or `evidence`, which leaves out what is denied."""
    stored = layer.queries().fact_scores(corrections.denying(list(Relation)), Relation)
    denied = [f for f in stored if corrections.denies(Relation(f.relation), f.term, f.other)]
    if not denied:
        return true()
    # As text, so that any number of them is one parameter.
    term, relation, other = (table.c[name].cast(Text) for name in ("term", "relation", "other"))
    is_listed = among(
        term + " " + relation + " " + other, [f"{a} {r} {b}" for a, r, b, *_ in denied]
    )
    return ~(among(table.c.term, {fact.term for fact in denied}) & is_listed)


def create(path: Path) -> IO[bytes]:
    """Compressed if the name ends in .gz, as the tools that read these files expect."""
    if path.suffix == ".gz":
        return cast(IO[bytes], gzip.GzipFile(path, "wb", compresslevel=6, mtime=0))
    return path.open("wb")
