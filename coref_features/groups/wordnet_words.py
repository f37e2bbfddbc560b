"""What the WordNet features need of each word, loaded a batch at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import chain, repeat
from operator import add
from typing import NamedTuple

import numpy as np

from coref_features.groups.records import Weights
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bag, Indices, bags_of, make_bags
from coref_features.lookup.batch import Batch
from kb.read.entities import Entity
from kb.read.knowledge import Knowledge
from kb.read.wordnet import NOUN_FILES, Pointer, Synset, WordSense

Senses = tuple[int, ...]  # a word's synsets, the most frequent first

ANCESTOR_COLUMNS = (
    *("sense", "distance", "shortcut", "sense_information"),
    *("merit", "twice_depth", "information"),
)
REACH_COLUMNS = ("steps", "whole")

# Soon, Ng and Lim's classes, each with the one above it and the synset that it stands for.
SOON_CLASSES = {
    "female": ("person", "female.n.02"),
    "male": ("person", "male.n.02"),
    "person": ("person", "person.n.01"),
    "organization": ("object", "organization.n.01"),
    "location": ("object", "location.n.01"),
    "date": ("object", "time_period.n.01"),
    "time": ("object", "clock_time.n.01"),
    "money": ("object", "money.n.01"),
    "percent": ("object", "percentage.n.01"),
    "object": ("object", "entity.n.01"),
}
_SOON_SYNSETS = {synset: place for place, (_, synset) in enumerate(SOON_CLASSES.values())}

# Loose paths from rare senses join almost any two words.
_SENSES_FOR_PATHS = 3


class LinkKind(IntEnum):
    """A kind of link on a weighted path. Paths count each kind in one digit, in base five."""

    ISA = 1
    GLOSS = 5
    PART = 25
    DERIVATION = 125
    IN_GLOSS = 625


KIND_OF = {
    Pointer.GLOSS: LinkKind.GLOSS,
    Pointer.PART_OF: LinkKind.PART,
    Pointer.MEMBER_OF: LinkKind.PART,
    Pointer.SUBSTANCE_OF: LinkKind.PART,
    Pointer.DERIVATION: LinkKind.DERIVATION,
    Pointer.IN_GLOSS: LinkKind.IN_GLOSS,
}
_STEPS = {pointer: int(kind) for pointer, kind in KIND_OF.items()}


class Word(NamedTuple):
    ancestors: Bag  # an entry for each sense and each of its ancestors, itself among them
    reach: Bag  # the synsets within two links, for weighted paths and for part-of
    antonyms: Weights
    synsets: Weights  # its own
    soon_class: int  # its place in `SOON_CLASSES`
    file: int  # and in `NOUN_FILES`
    first: Synset
    senses: int


def senses_of(batch: Batch) -> list[Senses | None]:
    """Each lookup's senses: those of the first of its terms that WordNet has."""
    return batch.of_lookups(_choose_senses)


def _choose_senses(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, Senses]:
    lemmas = {term.lemma for lookup in lookups for term in lookup.terms}
    verbs = {lookup.phrase.head for lookup in lookups if lookup.phrase.kind == "verb"}
    nouns = batch.ask(Knowledge.senses, lemmas)
    events = batch.ask(Knowledge.derived_nouns, verbs)
    shared = (t.lemma for each in lookups if each.sense and each.sense.rivals for t in each.terms)
    synsets = batch.ask(
        Knowledge.synsets, (s.synset for name in shared for s in nouns.get(name, ()))
    )
    chosen = {}
    for lookup in lookups:
        if lookup.phrase.kind == "verb":
            senses = tuple(events.get(lookup.phrase.head, ()))
        else:
            senses = next(filter(None, _readings(lookup, nouns)), ())
        if senses and lookup.sense and lookup.sense.rivals:
            senses = _of_entity(lookup.sense.entity, senses, synsets)
        if senses:
            chosen[lookup] = senses
    return chosen


def _of_entity(entity: Entity, senses: Senses, synsets: Mapping[int, Synset]) -> Senses:
    """Its own synset, or else those that are people if it is one, and no people if it is not."""
    own = tuple(sense for sense in senses if synsets[sense].name == entity.synset)
    is_person = entity.semantic_class == "person"
    return own or tuple(s for s in senses if (synsets[s].lexname == "person") == is_person)


def _readings(lookup: Lookup, nouns: Mapping[str, list[WordSense]]) -> Iterator[Senses]:
    for term in lookup.terms:
        yield tuple(s.synset for s in nouns.get(term.lemma, ()) if s.is_name == term.is_name)
    if lookup.phrase.kind == "nominal":  # "an American" is a common noun with a capital
        yield tuple(sense.synset for sense in nouns.get(lookup.phrase.head, ()))


def synsets_and_ancestors(batch: Batch, ids: Iterable[int]) -> dict[int, Synset]:
    found = batch.ask(Knowledge.synsets, ids)
    above = set().union(*(synset.ancestors for synset in found.values()))
    return found | batch.ask(Knowledge.synsets, above - found.keys())


def load_words(batch: Batch, words: list[Senses]) -> dict[Senses, Word]:
    ids = {sense for senses in words for sense in senses}
    synsets = synsets_and_ancestors(batch, ids)
    near = {
        above
        for senses in words
        for sense in senses[:_SENSES_FOR_PATHS]
        for above, distance in synsets[sense].ancestors.items()
        if distance == 1
    }
    links = batch.knowledge.synset_links(ids | near, [*KIND_OF, Pointer.ANTONYM])
    classes = {
        synset.id: _SOON_SYNSETS[synset.name]
        for synset in synsets.values()
        if synset.name in _SOON_SYNSETS
    }
    loaded, antonym = {}, Pointer.ANTONYM
    reach = bags_of([_reach(senses, synsets, links) for senses in words], len(REACH_COLUMNS))
    for senses, ancestors, near_by in zip(words, _ancestors(words, synsets), reach, strict=True):
        first = synsets[senses[0]]
        loaded[senses] = Word(
            ancestors,
            near_by,
            {target: 1 for s in senses for to, target in links.get(s, ()) if to is antonym},
            dict.fromkeys(senses, 1),
            min(map(classes.get, first.ancestors, repeat(len(SOON_CLASSES) - 1))),
            NOUN_FILES.index(first.lexname),
            first,
            len(senses),
        )
    return loaded


def _ancestors(words: list[Senses], synsets: Mapping[int, Synset]) -> list[Bag]:
    """For each word, a row of `ANCESTOR_COLUMNS` for each ancestor of each sense."""
    senses = [synsets[sense] for word in words for sense in word]
    sizes = [len(sense.ancestors) for sense in senses]
    routes = [_routes(sense, synsets) for sense in senses]

    def joined(parts: Iterable[Iterable[int]]) -> Indices:
        return np.fromiter(chain.from_iterable(parts), np.int64)

    ids = joined(sense.ancestors for sense in senses)
    distance = joined(sense.ancestors.values() for sense in senses)
    distinct, place = np.unique(ids, return_inverse=True)
    facts = [
        (s.min_depth, s.max_depth, s.information)
        for s in map(synsets.__getitem__, distinct.tolist())
    ]
    low, high, information = np.array(facts).reshape(-1, 3)[place].T
    columns = (
        joined(range(len(word)) for word in words).repeat(sizes),
        distance,
        joined(shortcuts for shortcuts, _ in routes),
        np.repeat([sense.information for sense in senses], sizes),
        # NLTK picks by the greatest least depth, then the first sense itself, then the first name.
        low * 64 + (distance == 0) * 32 - joined(orders for _, orders in routes),
        2 * (high + 1),
        information,
    )
    rows = [sum(len(synsets[sense].ancestors) for sense in word) for word in words]
    return make_bags(rows, ids, np.column_stack(columns), len(columns))


def _routes(sense: Synset, synsets: Mapping[int, Synset]) -> tuple[Iterable[int], Iterable[int]]:
    """For each ancestor, NLTK's distance to it, and its place by name among the equally deep."""
    up = sense.ancestors
    if len(up) == sense.min_depth + 1:  # a single chain
        return up.values(), bytes(len(up))
    above = [synsets[number] for number in up]
    ranked = sorted([(each.min_depth, each.name) for each in above])
    # That distance may go higher still by another parent, and come down.
    shortcuts = [
        min(map(add, map(up.__getitem__, each.ancestors), each.ancestors.values()))
        for each in above
    ]
    orders = [
        bisect_left(ranked, (each.min_depth, each.name)) - bisect_left(ranked, (each.min_depth, ""))
        for each in above
    ]
    return shortcuts, orders


def _reach(
    senses: Sequence[int],
    synsets: Mapping[int, Synset],
    links: Mapping[int, list[tuple[Pointer, int]]],
) -> set[tuple[int, int, bool]]:
    """(synset, the links that lead to it, whether the word is a part of it)."""
    found, part = set(), int(LinkKind.PART)
    for sense in senses[:_SENSES_FOR_PATHS]:
        for above, distance in synsets[sense].ancestors.items():
            if distance <= 2:
                found.add((above, distance, False))
                for pointer, target in links.get(above, ()) if distance <= 1 else ():
                    if step := _STEPS.get(pointer):
                        found.add((target, distance + step, step == part))
    for sense in senses[_SENSES_FOR_PATHS:]:
        found.add((sense, 0, False))
        for pointer, target in links.get(sense, ()):
            if _STEPS.get(pointer) == part:
                found.add((target, part, True))
    return found
