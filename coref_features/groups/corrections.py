"""A fact that the user took away must not come back as a smoothed score."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from kb.schema.relations import Relation

Ids = NDArray[np.int64]


class _Corrections(NamedTuple):
    blocked: dict[tuple[int, int | None], str]  # with the user's note
    added: set[tuple[int, int | None]]
    overridden: set[int]  # these terms have the added facts and no others
    terms: Ids


def _load_corrections(batch: Batch, relations: list[Relation]) -> dict[Relation, _Corrections]:
    everything = batch.knowledge.corrections()
    found = {}
    for relation in relations:
        # Kinds and instances share their smoothed score.
        names = (
            ("hypernym", "instance") if relation <= Relation.INSTANCE else (relation.name.lower(),)
        )
        if own := [row for row in everything if row.relation in names]:
            found[relation] = _Corrections(
                {(r.term, r.other): r.note for r in own if r.action == "block"},
                {(r.term, r.other) for r in own if r.action != "block"},
                {r.term for r in own if r.action == "override"},
                np.array([r.term for r in own if r.action != "add"], dtype=np.int64),
            )
    return found


def _corrections(batch: Batch, relation: Relation) -> _Corrections | None:
    return batch.load(_load_corrections, Relation).get(relation)


def is_blocked(batch: Batch, relation: Relation, terms: Ids, others: Ids) -> NDArray[np.bool_]:
    """Which of the pairs of term ids a correction rules out."""
    blocked = np.zeros(len(terms), dtype=bool)
    if corrections := _corrections(batch, relation):
        for row in np.flatnonzero(np.isin(terms, corrections.terms)):
            pair = int(terms[row]), int(others[row])
            is_replaced = pair[0] in corrections.overridden and pair not in corrections.added
            blocked[row] = pair in corrections.blocked or is_replaced
    return blocked


def block_reasons(
    batch: Batch,
    group: Group,
    relation: Relation,
    pairs: Iterable[tuple[int, int]],
    features: Sequence[str],
) -> Iterator[Reason]:
    corrections = _corrections(batch, relation)
    for pair in pairs:
        if corrections and pair in corrections.blocked:
            names = batch.knowledge.spellings(pair)
            fact = f"{relation.name.lower()}({names[pair[0]]}, {names[pair[1]]})"
            yield group.reason(features, f"A correction blocks {fact}", corrections.blocked[pair])
