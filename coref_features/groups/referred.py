"""Features from how things are referred to: a novel is "the book", and never "the plot"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.groups.corrections import block_reasons, is_blocked
from coref_features.groups.entity_units import EntityUnits
from coref_features.groups.lexical import fact_reasons
from coref_features.groups.referred_terms import ReferredTerms, load_nouns, load_profiles
from coref_features.lookup.bags import Column, Indices, highest, spread, term_keys, where_known
from coref_features.results import Reason
from kb.schema.relations import Relation

_CORRECTED = 0.9999
_MOST_REASONS = 2


class ReferredData(ReferredTerms):
    def pairs(self, antecedents: Indices, anaphors: Indices) -> "ReferredPairs":
        return ReferredPairs(self, antecedents, anaphors)

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self, antecedent, anaphor)

    @cached_property
    def entities(self) -> EntityUnits:
        return EntityUnits(self.batch)

    @cached_property
    def _own_terms(self) -> tuple[Indices, NDArray[np.int64]]:
        """A name's terms, or a description's nouns: how many each unit has, and all in turn."""
        own = [unit.names or (tuple(unit.types) if unit.noun else ()) for unit in self.units]
        ids = np.array([term for terms in own for term in terms], np.int64)
        return np.array(list(map(len, own)), np.intp), ids

    def is_denied(self, antecedents: Indices, anaphors: Indices) -> NDArray[np.bool_]:
        sizes, ids = self._own_terms
        pair, place = spread((sizes.cumsum() - sizes)[antecedents], sizes[antecedents])
        denied = is_blocked(self.batch, Relation.REFERRED, ids[place], self.nouns[anaphors[pair]])
        return np.bincount(pair[denied], minlength=len(antecedents)) > 0


class ReferredPairs:
    """Only the pairs whose anaphor is a description are worked out."""

    def __init__(self, known: ReferredData, antecedents: Indices, anaphors: Indices) -> None:
        self.known, self._size = known, len(antecedents)
        self._rows = np.flatnonzero(known.nouns[anaphors])
        self._a, self._b = antecedents[self._rows], anaphors[self._rows]
        self._keys = term_keys(known.nouns[self._b])
        self._is_denied = known.is_denied(self._a, self._b)
        self._pair, self._type = known.types.entries(self._a)

    def _column(self, values: Column, is_known: NDArray[np.bool_]) -> Column:
        column = np.full(self._size, np.nan, np.float32)
        column[self._rows] = np.where(self._is_denied, 0, where_known(is_known, values))
        return column

    @cached_property
    def name(self) -> Column:
        facts = self.known.by_name
        pair, entry = facts.find(self._a, self._keys)
        sure = facts["weight"][entry].copy()
        if len(pair):  # the planet's "the planet" is not for Mercury the singer
            is_anothers = self.known.entities.is_anothers(self._a[pair], self._b[pair])
            sure[is_anothers & (sure < _CORRECTED)] = 0
        return self._column(highest(len(self._a), pair, sure), facts.sizes[self._a] > 0)

    def _by_types(self, column: str, entries: Indices, keys: NDArray[np.int64]) -> Column:
        """For some of the pairs' types, each with a noun: its value, as sure as the type is."""
        types, profiles = self.known.types, self.known.profiles
        found, position = profiles.find(types.keys[self._type[entries]], keys)
        values = types["weight"][self._type[entries[found]]] * profiles[column][position]
        return highest(len(entries), found, values)

    def _best(self, pair: Indices, values: Column) -> Column:
        has_types = self.known.types.sizes[self._a] > 0
        return self._column(highest(len(self._a), pair, values), has_types)

    def of_types(self, column: str) -> Column:
        values = self._by_types(column, np.arange(len(self._pair)), self._keys[self._pair])
        return self._best(self._pair, values)

    @cached_property
    def type(self) -> Column:
        return self.of_types("own")

    @cached_property
    def similar(self) -> Column:
        alike = self.known.like_nouns
        entries, noun = alike.entries(self._b[self._pair])
        values = self._by_types("own", entries, alike.keys[noun]) * alike["weight"][noun]
        return np.fmax(self._best(self._pair[entries], values), self.of_types("borrowed"))


group = Group("referred", ReferredData)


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
    return np.fmax(pairs.name, np.fmax(pairs.type, pairs.similar))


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
    pair = known.pairs(np.array([antecedent]), np.array([anaphor]))

    def facts(terms: list[int], *features: str) -> list[Reason]:
        nouns = batch.load(load_nouns, terms)
        terms = [term for term in terms if any(f.other == noun for f in nouns.get(term, ()))]
        found = fact_reasons(batch, group, terms, [noun], {Relation.REFERRED: (*features, "best")})
        return [reason for _, reason in found][:_MOST_REASONS]

    if pair.name[0] > 0:
        yield from facts(list(first.names), "name")
    if pair.type[0] > 0:
        yield from facts(list(first.types), "type", "share")
    elif pair.similar[0] > 0:
        profiles = batch.load(load_profiles, first.types).values()
        related = [term for profile in profiles for term in profile.related]
        yield from (replace(reason, direct=False) for reason in facts(related, "similar"))
