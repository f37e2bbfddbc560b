"""A fact that the user took away must not come back as a smoothed score."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from coref_features.groups.base import Group
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from kb.read.corrections import Corrections
from kb.schema.relations import PART_OF, Relation


def _sharing_its_score(relation: Relation) -> Sequence[Relation]:
    return PART_OF if relation in PART_OF else (relation,)


class Denials:
    """What a build's corrections rule out."""

    def __init__(self, corrections: Corrections) -> None:
        self.corrections = corrections
        self.terms = corrections.denying(list(Relation))  # of any other, nothing is denied

    def concern(self, terms: Iterable[int]) -> bool:
        return not self.terms.isdisjoint(terms)

    def block(self, relation: Relation, terms: Iterable[int], others: Iterable[int]) -> bool:
        """Whether the relation is denied between any of the terms and any of the others."""
        relations = _sharing_its_score(relation)
        pairs = product(self.terms.intersection(terms), others)
        return any(self.corrections.verdict(relations, *pair) is False for pair in pairs)


def denials_of(batch: Batch) -> Denials:
    return batch.load(_load_denials, [None])[None]


def _load_denials(batch: Batch, _: list[None]) -> dict[None, Denials]:
    return {None: Denials(Corrections(batch.knowledge.corrections()))}


def block_reasons(
    batch: Batch,
    group: Group,
    relation: Relation,
    pairs: Iterable[tuple[int, int]],
    features: Sequence[str],
) -> Iterator[Reason]:
    corrections = denials_of(batch).corrections
    for pair in pairs:
        row = corrections.deciding(_sharing_its_score(relation), *pair)
        if row and row.action == "block":
            names = batch.knowledge.spellings(pair)
            name = row.relation if relation in PART_OF else relation.name.lower()
            fact = f"{name}({names[pair[0]]}, {names[pair[1]]})"
            place = f" in {row.layer}" if row.layer else ""
            yield group.reason(features, f"A correction{place} blocks {fact}", row.note)
