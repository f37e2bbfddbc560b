"""A fact that the user took away must not come back as a smoothed score."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from kb.read.corrections import Corrections
from kb.schema.relations import PART_OF, Relation

Ids = NDArray[np.int64]


def _sharing_its_score(relation: Relation) -> Sequence[Relation]:
    return PART_OF if relation in PART_OF else (relation,)


def _load_corrections(
    batch: Batch, relations: list[Relation]
) -> dict[Relation, tuple[Corrections, Ids]]:
    """For each relation in which something is denied, with the terms concerned."""
    corrections = Corrections(batch.knowledge.corrections())
    return {
        relation: (corrections, np.array(list(terms), dtype=np.int64))
        for relation in relations
        if (terms := corrections.denying(_sharing_its_score(relation)))
    }


def is_blocked(batch: Batch, relation: Relation, terms: Ids, others: Ids) -> NDArray[np.bool_]:
    """Which of the pairs of term ids a correction rules out."""
    blocked = np.zeros(len(terms), dtype=bool)
    if loaded := batch.load(_load_corrections, Relation).get(relation):
        corrections, concerned = loaded
        relations = _sharing_its_score(relation)
        for row in np.flatnonzero(np.isin(terms, concerned)):
            verdict = corrections.verdict(relations, int(terms[row]), int(others[row]))
            blocked[row] = verdict is False
    return blocked


def block_reasons(
    batch: Batch,
    group: Group,
    relation: Relation,
    pairs: Iterable[tuple[int, int]],
    features: Sequence[str],
) -> Iterator[Reason]:
    if not (loaded := batch.load(_load_corrections, Relation).get(relation)):
        return
    for pair in pairs:
        row = loaded[0].deciding(_sharing_its_score(relation), *pair)
        if row and row.action == "block":
            names = batch.knowledge.spellings(pair)
            name = row.relation if relation in PART_OF else relation.name.lower()
            fact = f"{name}({names[pair[0]]}, {names[pair[1]]})"
            place = f" in {row.layer}" if row.layer else ""
            yield group.reason(features, f"A correction{place} blocks {fact}", row.note)
