"""Features from what was mined: is-a and part-of facts, association, and the thesaurus."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from coref_features.groups.base import Group
from coref_features.groups.corrections import block_reasons, denials_of
from coref_features.groups.entity_units import EntityUnits, is_anothers
from coref_features.groups.lexical import fact_reasons
from coref_features.groups.mined_terms import (
    ASSOCIATED,
    FAMILIES,
    FIRST_FAMILY,
    FOLLOWS,
    HYPERNYM,
    INSTANCE,
    NEIGHBOURS,
    PART,
    RANK,
    SCORES,
    MinedTerms,
    shared_name_facts,
)
from coref_features.groups.records import Pairs, Units
from coref_features.lookup.bags import Column, Indices, clip, greater, where_known, zero_where
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from extractors.english.mention_words import ANCHOR_NOUNS
from kb.schema.relations import IS_A, PART_OF, Relation

_CORRECTED = 0.9999


class MinedData(MinedTerms):
    def pairs(self, antecedents: Units, anaphors: Units) -> "MinedPairs":
        return MinedPairs(self, self.records.between(antecedents, anaphors))

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self, antecedent, anaphor)


class Direction:
    """What the terms of some units say of the terms of their partners."""

    def __init__(self, mined: MinedData, pairs: Pairs) -> None:
        self.mined, self.pairs = mined, pairs
        self.scores, self._has_types = pairs.scores("scores", "keys", SCORES), pairs.a.has_types

    def is_a(self, column: int) -> Column:
        return where_known(self._has_types, self.scores[column])

    def part_of(self) -> Column:
        return where_known(self.pairs.a.has_wholes, self.scores[PART])

    def smoothed(self, relation: Relation, mine: str, theirs: str) -> Column:
        def is_blocked(first: int, second: int) -> bool:
            units = self.mined.units
            denials = denials_of(self.mined.batch)
            return denials.block(relation, units[first].terms, units[second].terms)

        blocked = self.pairs.test(self.pairs.a.is_corrected, is_blocked)
        return zero_where(blocked, self.pairs.dot(mine, theirs))

    def reciprocal_rank(self) -> Column:
        return where_known(self.pairs.have("neighbours"), self.scores[RANK])

    def type_cosine(self) -> Column:
        return clip(self.pairs.best_dot("type_vectors", "head_vector"), -1, 1)


class MinedPairs:
    def __init__(self, mined: MinedData, pairs: Pairs) -> None:
        self.units, self.a, self.b = pairs, pairs.a, pairs.b
        self.forward, self.backward = Direction(mined, pairs), Direction(mined, pairs.back())


def _by_entity(batch: Batch, pairs: Indices, columns: dict[str, Column]) -> None:
    """A name is an instance of what its entity is, and not of what only its namesakes are."""
    if not any(lookup.sense for lookup in batch.lookups):
        return
    known, units = EntityUnits(batch), batch.lookup_index[pairs]
    is_named, is_described = known.is_named[units], known.is_described[units]
    for feature, side in (("mined_instance_of", 0), ("mined_has_instance", 1)):
        (found,) = (is_named[:, side] & is_described[:, 1 - side]).nonzero()
        if not len(found):
            continue
        rows = found.item() if len(found) == 1 else found
        names, others = units[rows, side], units[rows, 1 - side]
        named = known.records.between(names, others)
        stated = greater(columns[feature][rows], shared_name_facts(batch, names, others))
        stated = zero_where(is_anothers(named) & (stated < _CORRECTED), stated)
        columns[feature][rows] = greater(stated, known.is_a(named))


group = Group("mined", MinedData, _by_entity, one_by_one=True)


@group.feature("0 to 1", "a violin", "the instrument")
def hypernym(pairs: MinedPairs) -> Column:
    """The confidence that the antecedent is a kind of the anaphor. 0 if it is only known to be
    other things."""
    return pairs.forward.is_a(HYPERNYM)


@group.feature("0 to 1", "an instrument", "the violin")
def hyponym(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.is_a(HYPERNYM)


@group.feature("0 to 1", "Bach", "the composer")
def instance_of(pairs: MinedPairs) -> Column:
    """The confidence that the antecedent is an instance of the anaphor."""
    return pairs.forward.is_a(INSTANCE)


@group.feature("0 to 1", "a composer", "Bach")
def has_instance(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.is_a(INSTANCE)


def _found_by(column: int) -> Callable[[MinedPairs], Column]:
    return lambda p: greater(p.forward.is_a(column), p.backward.is_a(column))


for _column, (_family, _patterns) in enumerate(FAMILIES.items(), FIRST_FAMILY):
    _names = ", ".join(f'"{pattern}"' for pattern in _patterns[:3])
    _meaning = f"An is-a fact joins them, either way, by a pattern like {_names}."
    group.add(f"pattern_{_family}", "0 or 1", _meaning, ("Paris", "the city"), _found_by(_column))


@group.feature("any", "Bach", "the musician")
def hypernym_smoothed(pairs: MinedPairs) -> Column:
    """The smoothed is-a score, which pairs that no sentence joined have too."""
    return pairs.forward.smoothed(Relation.HYPERNYM, "hyponym", "hypernym")


@group.feature("any", "a musician", "Bach")
def hyponym_smoothed(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.smoothed(Relation.HYPERNYM, "hyponym", "hypernym")


@group.feature("-1 to 1", "Israel", "the nation")
def type_cosine(pairs: MinedPairs) -> Column:
    """The best cosine between the anaphor's head and the three things that the antecedent most
    surely is."""
    return pairs.forward.type_cosine()


@group.feature("-1 to 1", "a nation", "Israel")
def type_cosine_back(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.type_cosine()


@group.feature("0 to 3", "France", "Germany")
def shared_types(pairs: MinedPairs) -> Column:
    """How many of those three the two have in common."""
    shared = clip(pairs.units.total("types", "types"), 0, 3)
    return where_known(pairs.units.have("types", "types"), shared)


@group.feature("0 to 1", "a wheel", "the car")
def part_of(pairs: MinedPairs) -> Column:
    """The confidence that the antecedent is a part, member or material of the anaphor."""
    return pairs.forward.part_of()


@group.feature("0 to 1", "a car", "the wheel")
def has_part(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.part_of()


@group.feature("0 to 1", "a flat", "the kitchen")
def has_part_synonym(pairs: MinedPairs) -> Column:
    """The confidence that the anaphor is a part of any WordNet synonym of the antecedent."""
    best = pairs.backward.pairs.scores("wholes", "synonyms", SCORES)[PART]
    return where_known(pairs.b.has_wholes & pairs.units.have("synonyms"), best)


@group.feature("any", "a wheel", "the car")
def part_of_smoothed(pairs: MinedPairs) -> Column:
    """The smoothed part-of score."""
    return pairs.forward.smoothed(Relation.PART, "part", "whole")


@group.feature("any", "a car", "the wheel")
def has_part_smoothed(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.smoothed(Relation.PART, "part", "whole")


@group.feature("0 or more", "a doctor", "the patient")
def association(pairs: MinedPairs) -> Column:
    """Their PPMI within a window of text, if either is among the other's strongest associates."""
    strength = greater(pairs.forward.scores[ASSOCIATED], pairs.backward.scores[ASSOCIATED])
    return where_known(pairs.a.has_associates | pairs.b.has_associates, strength)


@group.feature("-1 to 1", "a doctor", "the hospital")
def association_cosine(pairs: MinedPairs) -> Column:
    """The cosine between the words that surround each."""
    return pairs.units.cosine("association", "association")


@group.feature("0 or more", "an album", "the song")
def follows(pairs: MinedPairs) -> Column:
    """The PPMI of Bunescu's pattern "... ANTECEDENT. The ANAPHOR ..."."""
    return where_known(pairs.b.has_associates, pairs.backward.scores[FOLLOWS])


@group.feature("0 to 1", "a town", "the city")
def thesaurus_rank(pairs: MinedPairs) -> Column:
    """1 over the anaphor's rank among the antecedent's ten nearest neighbours, or 0."""
    return pairs.forward.reciprocal_rank()


@group.feature("0 to 1", "a town", "the city")
def thesaurus_rank_back(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.reciprocal_rank()


@group.feature("0 to 1", "a town", "the city")
def thesaurus_overlap(pairs: MinedPairs) -> Column:
    """The share of those ten that the two have in common."""
    overlap = pairs.units.most_shared("neighbours", "neighbours") / NEIGHBOURS
    return where_known(pairs.units.have("neighbours", "neighbours"), overlap)


@group.feature("-1 to 1", "a company", "the firm")
def cosine(pairs: MinedPairs) -> Column:
    """The cosine between their grammatical contexts."""
    return pairs.units.cosine("thesaurus", "thesaurus")


@group.feature("0 to 1", "the French fleet", "the British fleet")
def modifier_clash(pairs: MinedPairs) -> Column:
    """The confidence that a modifier of one is an alternative to a modifier of the other.
    Unknown unless both have modifiers."""
    (clash,) = pairs.units.scores("contrasts", "modifiers", 1)
    return where_known(pairs.units.have("contrasts", "modifiers"), clash)


@group.feature("-1 to 1", "the northern side", "the southern side")
def modifier_cosine(pairs: MinedPairs) -> Column:
    """The best cosine between two different modifiers, one of each. Alternatives score high."""
    return clip(pairs.units.best_dot("modifier_vectors", "modifier_vectors"), -1, 1)


@group.feature("0 to 1", "Johann Sebastian Bach")
def coverage(mined: MinedData) -> Column:
    """The share of the mention's words in the longest of its terms that the knowledge base has."""
    return np.array([unit.coverage for unit in mined.units])


@group.feature("-2 to 6", "the composer")
def frequency(mined: MinedData) -> Column:
    """The base-10 logarithm of its head's uses in a million words, and -2 for anything rarer."""
    uses = np.array([unit.uses for unit in mined.units]) * 1e6
    return np.log10((uses / (mined.batch.corpus_words or np.nan)).clip(0.01, 1e6))


@group.feature("0 to 1", "Bach")
def type_confidence(mined: MinedData) -> Column:
    """The confidence of its surest is-a fact."""
    return np.array([types[0][1] if types else np.nan for types in mined.types])


def _likeness(column: int) -> Callable[[MinedData], Column]:
    return lambda mined: mined.likeness[:, column]


for _column, _anchor in enumerate(ANCHOR_NOUNS):
    _meaning = f'Its cosine with "{_anchor}".'
    group.add(f"like_{_anchor}", "-1 to 1", _meaning, ("the composer",), _likeness(_column))


def _reasons(mined: MinedData, antecedent: int, anaphor: int) -> Iterator[Reason]:
    first, second = mined.units[antecedent], mined.units[anaphor]
    batch = mined.batch
    forward: dict[Relation, Sequence[str]] = {
        Relation.INSTANCE: ["instance_of", "hypernym_smoothed", "type_cosine"],
        Relation.HYPERNYM: ["hypernym", "hypernym_smoothed", "type_cosine"],
        **dict.fromkeys(PART_OF, ("part_of", "part_of_smoothed")),
        Relation.ASSOCIATED: ["association", "association_cosine"],
    }
    backward: dict[Relation, Sequence[str]] = {
        Relation.INSTANCE: ["has_instance", "hyponym_smoothed", "type_cosine_back"],
        Relation.HYPERNYM: ["hyponym", "hyponym_smoothed", "type_cosine_back"],
        **dict.fromkeys(PART_OF, ("has_part", "has_part_smoothed", "has_part_synonym")),
        Relation.FOLLOWS: ["follows"],
    }
    for one, other, features in ((first, second, forward), (second, first, backward)):
        for relation in (Relation.HYPERNYM, Relation.PART):
            pairs = product(one.terms, other.terms)
            yield from block_reasons(batch, group, relation, pairs, features[relation][:2])
    found = list(fact_reasons(batch, group, first.terms, second.terms, forward))
    is_typed = any(relation in IS_A for relation, _ in found)
    if not any(relation is Relation.ASSOCIATED for relation, _ in found):
        backward[Relation.ASSOCIATED] = forward[Relation.ASSOCIATED]
    found += fact_reasons(batch, group, second.terms, first.terms, backward)
    synonyms = mined.synonyms(antecedent) - set(first.terms)
    by_synonym = dict.fromkeys(PART_OF, ("has_part_synonym",))
    found += list(fact_reasons(batch, group, second.terms, synonyms, by_synonym))[:1]
    clash = {Relation.CONTRAST: ["modifier_clash"]}
    found += fact_reasons(batch, group, first.modifiers, second.modifiers, clash)
    found.sort(key=lambda entry: entry[0] in (Relation.ASSOCIATED, Relation.FOLLOWS))
    yield from (reason for _, reason in found)

    sides = {"thesaurus_rank": (first, second), "thesaurus_rank_back": (second, first)}
    for feature, (one, other) in sides.items():
        near = (row for row in batch.knowledge.neighbours(one.terms) if row.other in other.terms)
        if row := next(near, None):
            name = batch.knowledge.spellings([row.term])[row.term]
            yield group.reason(
                [feature, "thesaurus_overlap", "cosine"],
                f"{row.spelling} is number {row.rank} among the words used most like {name}",
                f"shared contexts: {row.contexts}" if row.contexts else "",
            )
    if not is_typed:
        yield from _nearest_type(mined, antecedent, anaphor)


def _nearest_type(mined: MinedData, antecedent: int, anaphor: int) -> Iterator[Reason]:
    """The is-a fact behind `type_cosine`, when it is about a word much like the anaphor."""
    first, second = (mined.records.records[unit] for unit in (antecedent, anaphor))
    cosines = {
        kind: np.vecdot(vector, head)
        for kind, (vector, _) in first.type_vectors.items()
        for head, _ in second.head_vector.values()
    }
    if cosines and cosines[kind := max(cosines, key=cosines.__getitem__)] > 0.4:
        features = dict.fromkeys(IS_A, ("type_cosine", "hypernym_smoothed"))
        found = fact_reasons(mined.batch, group, mined.units[antecedent].terms, [kind], features)
        yield from [reason for _, reason in found][:1]
