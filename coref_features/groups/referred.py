"""Features from how things are referred to: a novel is "the book", and never "the plot"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product

from coref_features.groups.base import Group
from coref_features.groups.corrections import block_reasons, denials_of
from coref_features.groups.entity_units import EntityUnits, is_anothers
from coref_features.groups.lexical import fact_reasons
from coref_features.groups.records import Mask, Pairs, Units
from coref_features.groups.referred_terms import ReferredTerms, load_nouns, load_profiles
from coref_features.lookup.bags import Column, greater, where_known, zero_where
from coref_features.results import Reason
from kb.schema.relations import Relation

_CORRECTED = 0.9999
_MOST_REASONS = 2


class ReferredData(ReferredTerms):
    def pairs(self, antecedents: Units, anaphors: Units) -> "ReferredPairs":
        return ReferredPairs(self, self.records.between(antecedents, anaphors))

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self, antecedent, anaphor)

    @cached_property
    def _entities(self) -> EntityUnits:
        return EntityUnits(self.batch)

    def is_anothers(self, antecedent: int, anaphor: int) -> Mask:
        return is_anothers(self._entities.records.between(antecedent, anaphor))

    def is_denied(self, antecedent: int, anaphor: int) -> bool:
        terms, noun = self.units[antecedent].own_terms, self.units[anaphor].noun
        return bool(noun) and denials_of(self.batch).block(Relation.REFERRED, terms, [noun])


class ReferredPairs:
    """All is unknown unless the anaphor is a description."""

    def __init__(self, known: ReferredData, pairs: Pairs) -> None:
        self._pairs, self._is_denied = pairs, pairs.test(pairs.a.is_corrected, known.is_denied)
        self._has_types = pairs.have("has_types", "noun")
        sure = pairs.best("by_name", "noun")
        # The planet's "the planet" is not for Mercury the singer.
        sure = zero_where(pairs.test((sure > 0) & (sure < _CORRECTED), known.is_anothers), sure)
        self.name = zero_where(self._is_denied, where_known(pairs.have("by_name", "noun"), sure))
        self.type = self.of_types("own")
        self.similar = greater(self.of_types("own", "like_nouns"), self.of_types("borrowed"))

    def of_types(self, field: str, nouns: str = "noun") -> Column:
        values = where_known(self._has_types, self._pairs.best(field, nouns))
        return zero_where(self._is_denied, values)


group = Group("referred", ReferredData, one_by_one=True)


@group.feature("0 to 1", "Microsoft", "the company")
def name(pairs: ReferredPairs) -> Column:
    """The confidence that the antecedent's name is referred to by the anaphor's noun. 0 if it is
    only known by other nouns."""
    return pairs.name


@group.feature("0 to 1", "a novel", "the book")
def type_(pairs: ReferredPairs) -> Column:
    """The confidence that things of one of the antecedent's types are referred to so. A common
    noun is its own type."""
    return pairs.type


@group.feature("0 to 1", "a novella", "the work")
def similar(pairs: ReferredPairs) -> Column:
    """The same, less surely, for those types' hypernyms and thesaurus neighbours, and for the
    noun's neighbours."""
    return pairs.similar


@group.feature("0 to 1", "Microsoft", "the firm")
def best(pairs: ReferredPairs) -> Column:
    """The highest of those three."""
    return greater(pairs.name, greater(pairs.type, pairs.similar))


@group.feature("0 to 1", "a novel", "the book")
def share(pairs: ReferredPairs) -> Column:
    """Of the descriptions that refer to things of such a type, the share with this noun."""
    return pairs.of_types("share")


@group.feature("0 to 1", "the firm")
def identity(known: ReferredData) -> Column:
    """The share of its noun's uses as a short definite description that stand for what their text
    is about, and not for a part of it, an attribute or something else."""
    return known.identity[: known.unit.max() + 1]


def _reasons(known: ReferredData, antecedent: int, anaphor: int) -> Iterator[Reason]:
    batch, first, noun = known.batch, known.units[antecedent], known.units[anaphor].noun
    if not noun:
        return
    blocked = product((*first.names, *first.types), [noun])
    yield from block_reasons(batch, group, Relation.REFERRED, blocked, ["best"])
    pair = known.pairs(antecedent, anaphor)

    def facts(terms: list[int], *features: str) -> list[Reason]:
        nouns = batch.load(load_nouns, terms)
        terms = [term for term in terms if any(f.other == noun for f in nouns.get(term, ()))]
        found = fact_reasons(batch, group, terms, [noun], {Relation.REFERRED: (*features, "best")})
        return [reason for _, reason in found][:_MOST_REASONS]

    if pair.name > 0:
        yield from facts(list(first.names), "name")
    if pair.type > 0:
        yield from facts(list(first.types), "type", "share")
    elif pair.similar > 0:
        profiles = batch.load(load_profiles, first.types).values()
        related = [term for profile in profiles for term in profile.related]
        yield from (replace(reason, direct=False) for reason in facts(related, "similar"))
