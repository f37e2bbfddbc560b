"""A term's facts, its neighbours, and the user's corrections to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from extractors.base.errors import InputError
from kb.read.knowledge import Knowledge
from kb.read.records import Fact, FactSelection, Filter, Term
from kb.schema.relations import Relation


@dataclass(frozen=True)
class Neighbour:
    term: str
    other: str
    similarity: float
    contexts: tuple[str, ...]  # the strongest that they share


@dataclass(frozen=True)
class Correction:
    action: str  # add, block or override
    relation: str
    term: str
    other: str | None
    value: str | None
    note: str
    layer: str = ""


def check_sources(knowledge: Knowledge, keep: Filter) -> None:
    """A mistyped source or layer would pass for one that has no such facts."""
    for wanted in keep.sources:
        names = knowledge.fact_sources()
        bare = [name.rpartition("/")[2] for name in names]
        if wanted.lower() not in map(str.lower, names + bare):
            raise InputError(_no_such("source of facts", wanted, names))
    for wanted in keep.layers:
        names = [layer.name for layer in knowledge.manifest.layers]
        if not names:
            raise InputError(f"{wanted!r} is no layer here: this knowledge base has no base.")
        if wanted.lower() not in map(str.lower, names):
            raise InputError(_no_such("layer", wanted, names))


def relation_named(name: str) -> Relation:
    if name.upper() not in Relation.__members__:
        raise InputError(_no_such("relation", name, [each.name.lower() for each in Relation]))
    return Relation[name.upper()]


def _no_such(kind: str, name: str, known: Sequence[str]) -> str:
    hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
    return f"{name!r} is no {kind} here.{hint} There are: {', '.join(known) or 'none'}."


def strongest(knowledge: Knowledge, selection: FactSelection, limit: int | None) -> list[Fact]:
    return [row.fact for row in knowledge.strongest_facts([selection], limit)[0]]


def neighbours_of(
    knowledge: Knowledge, term: Term, limit: int | None, min_similarity: float = 0.0
) -> list[Neighbour]:
    if limit is not None and limit < 0:
        limit = None  # as SQLite reads a negative limit on facts
    return [
        Neighbour(term.spelling, other, similarity, tuple(shared.split("; ")) if shared else ())
        for *_, other, similarity, shared in knowledge.neighbours([term.id])
        if similarity >= min_similarity - 1e-6  # a stored 0.9 is a little under 0.9
    ][:limit]


def corrections_of(knowledge: Knowledge, term: Term) -> list[Correction]:
    """Those that name the term on either side, in the order in which they were given."""
    rows = knowledge.corrections([term.id])
    ids = {id for row in rows for id in (row.term, row.other) if id is not None}
    names = knowledge.spellings(ids) if ids else {}
    return [
        Correction(action, relation, names[one], names.get(other or 0), value, note, layer)
        for action, relation, one, other, value, note, layer in rows
    ]
