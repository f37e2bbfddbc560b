"""Features from what was mined: is-a and part-of facts, association, and the thesaurus."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from coref_features.groups.base import Group
from coref_features.groups.corrections import block_reasons, is_blocked
from coref_features.groups.entity_units import EntityUnits
from coref_features.groups.lexical import fact_reasons
from coref_features.groups.mined_terms import FAMILIES, NEIGHBOURS, MinedTerms, shared_name_facts
from coref_features.lookup.bags import Column, Indices, highest, where_known
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from extractors.english.mention_words import ANCHOR_NOUNS
from kb.schema.relations import IS_A, PART_OF, SMOOTHING_SPACES, Relation, Space

_CORRECTED = 0.9999


class MinedData(MinedTerms):
    def pairs(self, antecedents: Indices, anaphors: Indices) -> "MinedPairs":
        return MinedPairs(self, antecedents, anaphors)

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self, antecedent, anaphor)


class Direction:
    """What the terms of some units say of the terms of their partners."""

    def __init__(self, mined: MinedData, units: Indices, others: Indices) -> None:
        self.mined, self.units, self.others = mined, units, others
        self.pair, self.term, self.other = mined.terms.cross(units, mined.terms, others)
        found, self._fact = mined.facts.find(self.term, mined.terms.keys[self.other])
        self._fact_pair = self.pair[found]
        self._relation = mined.facts["relation"][self._fact]

    def score(self, column: str, *relations: Relation) -> Column:
        chosen = (self._relation[:, None] == relations).any(axis=1)
        values = self.mined.facts[column][self._fact[chosen]]
        return highest(len(self.units), self._fact_pair[chosen], values)

    def is_a(self, relation: Relation) -> Column:
        return where_known(self.mined.has_types[self.units], self.score("confidence", relation))

    @cached_property
    def families(self) -> Column:
        """A column for each family of patterns: whether it found the is-a fact."""
        bags = self.mined.families
        found, position = bags.find(self.term, self.mined.terms.keys[self.other])
        table = np.zeros((len(self.units), len(FAMILIES) + 1), dtype=np.float32)
        table[self.pair[found], bags["family"][position].astype(np.intp)] = 1
        return where_known(self.mined.has_types[self.units, None], table)

    def part_of(self) -> Column:
        return where_known(self.mined.has_wholes[self.units], self.score("confidence", *PART_OF))

    def smoothed(self, relation: Relation) -> Column:
        mine, theirs = map(self.mined.vectors, SMOOTHING_SPACES[relation])
        scores, ids = mine.dot(self.units, theirs, self.others), self.mined.terms.id_array
        scores[
            self.pair[is_blocked(self.mined.batch, relation, ids[self.term], ids[self.other])]
        ] = 0
        return scores

    def reciprocal_rank(self) -> Column:
        lists = self.mined.neighbours
        found, position = lists.find(self.term, self.mined.terms.keys[self.other])
        ranks = highest(len(self.units), self.pair[found], 1 / lists["rank"][position])
        return where_known(self.mined.has_neighbours[self.units], ranks)

    def type_cosine(self) -> Column:
        pair, kind = self.mined.types.members(self.units)
        cosines = self.mined.type_vectors.dot(kind, self.mined.head_vectors, self.others[pair])
        return _best_known(len(self.units), pair, cosines)


class MinedPairs:
    def __init__(self, mined: MinedData, antecedents: Indices, anaphors: Indices) -> None:
        self.mined, self.a, self.b = mined, antecedents, anaphors
        self.forward = Direction(mined, antecedents, anaphors)
        self.backward = Direction(mined, anaphors, antecedents)

    @cached_property
    def modifiers(self) -> tuple[Indices, Indices, Indices]:
        return self.mined.modifiers.cross(self.a, self.mined.modifiers, self.b)


def _best_known(size: int, pair: Indices, cosines: Column) -> Column:
    known = ~np.isnan(cosines)
    return highest(size, pair[known], cosines[known].clip(-1, 1), np.nan)


def _by_entity(batch: Batch, pairs: Indices, columns: dict[str, Column]) -> None:
    """A name is an instance of what its entity is, and not of what only its namesakes are."""
    if not any(lookup.sense for lookup in batch.lookups):
        return
    known, units = EntityUnits(batch), batch.lookup_index[pairs]
    for name, (names, others) in (("instance_of", units.T), ("has_instance", units.T[::-1])):
        rows = np.flatnonzero(known.is_named[names] & known.is_described[others])
        names, others, stated = names[rows], others[rows], columns[f"mined_{name}"][rows]
        stated = np.fmax(stated, shared_name_facts(batch, names, others))
        stated[known.is_anothers(names, others) & (stated < _CORRECTED)] = 0
        columns[f"mined_{name}"][rows] = np.fmax(stated, known.is_a(names, others))


group = Group("mined", MinedData, _by_entity)


@group.feature("0 to 1", "a violin", "the instrument")
def hypernym(pairs: MinedPairs) -> Column:
    """The confidence that the antecedent is a kind of the anaphor. 0 if it is only known to be
    other things."""
    return pairs.forward.is_a(Relation.HYPERNYM)


@group.feature("0 to 1", "an instrument", "the violin")
def hyponym(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.is_a(Relation.HYPERNYM)


@group.feature("0 to 1", "Bach", "the composer")
def instance_of(pairs: MinedPairs) -> Column:
    """The confidence that the antecedent is an instance of the anaphor."""
    return pairs.forward.is_a(Relation.INSTANCE)


@group.feature("0 to 1", "a composer", "Bach")
def has_instance(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.is_a(Relation.INSTANCE)


def _found_by(column: int) -> Callable[[MinedPairs], Column]:
    return lambda p: np.fmax(p.forward.families[:, column], p.backward.families[:, column])


for _column, (_family, _patterns) in enumerate(FAMILIES.items()):
    _names = ", ".join(f'"{pattern}"' for pattern in _patterns[:3])
    _meaning = f"An is-a fact joins them, either way, by a pattern like {_names}."
    group.add(f"pattern_{_family}", "0 or 1", _meaning, ("Paris", "the city"), _found_by(_column))


@group.feature("any", "Bach", "the musician")
def hypernym_smoothed(pairs: MinedPairs) -> Column:
    """The smoothed is-a score, which pairs that no sentence joined have too."""
    return pairs.forward.smoothed(Relation.HYPERNYM)


@group.feature("any", "a musician", "Bach")
def hyponym_smoothed(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.smoothed(Relation.HYPERNYM)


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
    types = pairs.mined.types
    pair, mine, theirs = types.cross(pairs.a, types, pairs.b)
    known = np.bincount(pair, minlength=len(pairs.a)) > 0
    return where_known(known, np.bincount(pair[mine == theirs], minlength=len(pairs.a)).clip(0, 3))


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
    mined = pairs.mined
    pair, part, whole = mined.terms.cross(pairs.b, mined.synonyms, pairs.a)
    found, fact = mined.facts.find(part, mined.synonyms.keys[whole])
    is_part = np.isin(mined.facts["relation"][fact], PART_OF)
    best = highest(len(pairs.a), pair[found[is_part]], mined.facts["confidence"][fact[is_part]])
    return where_known(mined.has_wholes[pairs.b] & (mined.synonyms.sizes[pairs.a] > 0), best)


@group.feature("any", "a wheel", "the car")
def part_of_smoothed(pairs: MinedPairs) -> Column:
    """The smoothed part-of score."""
    return pairs.forward.smoothed(Relation.PART)


@group.feature("any", "a car", "the wheel")
def has_part_smoothed(pairs: MinedPairs) -> Column:
    """The same, the other way round."""
    return pairs.backward.smoothed(Relation.PART)


@group.feature("0 or more", "a doctor", "the patient")
def association(pairs: MinedPairs) -> Column:
    """Their PPMI within a window of text, if either is among the other's strongest associates."""
    sides = (pairs.forward, pairs.backward)
    strength = np.maximum(*(side.score("ppmi", Relation.ASSOCIATED) for side in sides))
    known = pairs.mined.has_associates
    return where_known(known[pairs.a] | known[pairs.b], strength)


@group.feature("-1 to 1", "a doctor", "the hospital")
def association_cosine(pairs: MinedPairs) -> Column:
    """The cosine between the words that surround each."""
    return pairs.mined.cosine(Space.ASSOCIATION, pairs.a, pairs.b)


@group.feature("0 or more", "an album", "the song")
def follows(pairs: MinedPairs) -> Column:
    """The PPMI of Bunescu's pattern "... ANTECEDENT. The ANAPHOR ..."."""
    strength = pairs.backward.score("ppmi", Relation.FOLLOWS)
    return where_known(pairs.mined.has_associates[pairs.b], strength)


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
    lists, terms = pairs.mined.neighbours, pairs.forward
    shared = np.bincount(lists.meet(terms.term, lists, terms.other).pair, None, len(terms.pair))
    known = pairs.mined.has_neighbours
    overlap = highest(len(pairs.a), terms.pair, shared / NEIGHBOURS)
    return where_known(known[pairs.a] & known[pairs.b], overlap)


@group.feature("-1 to 1", "a company", "the firm")
def cosine(pairs: MinedPairs) -> Column:
    """The cosine between their grammatical contexts."""
    return pairs.mined.cosine(Space.THESAURUS, pairs.a, pairs.b)


@group.feature("0 to 1", "the French fleet", "the British fleet")
def modifier_clash(pairs: MinedPairs) -> Column:
    """The confidence that a modifier of one is an alternative to a modifier of the other.
    Unknown unless both have modifiers."""
    pair, mine, theirs = pairs.modifiers
    contrasts = pairs.mined.contrasts
    found, position = contrasts.find(mine, pairs.mined.modifiers.keys[theirs])
    clash = highest(len(pairs.a), pair[found], contrasts["confidence"][position])
    return where_known(np.bincount(pair, contrasts.sizes[mine], len(pairs.a)) > 0, clash)


@group.feature("-1 to 1", "the northern side", "the southern side")
def modifier_cosine(pairs: MinedPairs) -> Column:
    """The best cosine between two different modifiers, one of each. Alternatives score high."""
    pair, mine, theirs = (
        part[pairs.modifiers[1] != pairs.modifiers[2]] for part in pairs.modifiers
    )
    vectors = pairs.mined.modifier_vectors
    return _best_known(len(pairs.a), pair, vectors.dot(mine, vectors, theirs))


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
    return mined.type_confidence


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
    synonyms = set(mined.synonyms.lists[antecedent]) - set(first.terms)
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
    _, kinds = mined.types.members(np.array([antecedent]))
    cosines = mined.type_vectors.dot(kinds, mined.head_vectors, np.full(len(kinds), anaphor))
    if (cosines > 0.4).any():
        kind = mined.types.ids[kinds[np.nanargmax(cosines)]]
        features = dict.fromkeys(IS_A, ("type_cosine", "hypernym_smoothed"))
        found = fact_reasons(mined.batch, group, mined.units[antecedent].terms, [kind], features)
        yield from [reason for _, reason in found][:1]
