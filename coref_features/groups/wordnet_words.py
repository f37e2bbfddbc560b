"""What the WordNet features need of each word, loaded a batch at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bag, bags_of
from coref_features.lookup.batch import Batch
from kb.read.entities import Entity
from kb.read.knowledge import Knowledge
from kb.read.wordnet import Pointer, Synset, WordSense

Senses = tuple[int, ...]  # a word's synsets, the most frequent first

ANCESTOR_COLUMNS = (
    *("sense", "distance", "shortcut", "sense_information"),
    *("min_depth", "max_depth", "information", "name_order"),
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


class Word(NamedTuple):
    ancestors: Bag  # an entry for each sense and each of its ancestors, itself among them
    reach: Bag  # the synsets within two links, for weighted paths and for part-of
    antonyms: Bag
    soon_class: str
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
    above = {ancestor for synset in found.values() for ancestor in synset.ancestors}
    return batch.ask(Knowledge.synsets, above)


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
    ancestors = [
        [row for rank, s in enumerate(senses) for row in _ancestor_rows(rank, synsets[s], synsets)]
        for senses in words
    ]
    reach = [set(_reach(senses, synsets, links)) for senses in words]
    antonyms = [
        [(target, 1) for s in senses for to, target in links.get(s, ()) if to is Pointer.ANTONYM]
        for senses in words
    ]
    firsts = [synsets[senses[0]] for senses in words]
    loaded = map(
        Word,
        bags_of(ancestors, len(ANCESTOR_COLUMNS)),
        bags_of(reach, len(REACH_COLUMNS)),
        bags_of(antonyms, 1),
        [_soon_class(first, synsets) for first in firsts],
        firsts,
        map(len, words),
    )
    return dict(zip(words, loaded, strict=True))


def _ancestor_rows(
    rank: int, sense: Synset, synsets: Mapping[int, Synset]
) -> Iterator[tuple[float, ...]]:
    """A sense's ancestors, each with its id first and then ANCESTOR_COLUMNS."""
    up, own = sense.ancestors, sense.information
    is_chain = len(up) == sense.min_depth + 1
    ranked = [] if is_chain else sorted((synsets[n].min_depth, synsets[n].name) for n in up)
    for number, distance in up.items():
        _, name, _, low, high, information, higher = synsets[number]
        shortcut, order = distance, 0
        if not is_chain:
            # NLTK's distance to an ancestor may go higher still by another parent, and come down.
            shortcut = min([up[each] + steps for each, steps in higher.items()])
            # How many equally deep ancestors come before it by name, which is NLTK's tie-break.
            order = bisect_left(ranked, (low, name)) - bisect_left(ranked, (low, ""))
        yield number, rank, distance, shortcut, own, low, high, information, order


def _soon_class(sense: Synset, synsets: Mapping[int, Synset]) -> str:
    names = {synsets[above].name for above in sense.ancestors}
    return next((name for name, (_, synset) in SOON_CLASSES.items() if synset in names), "object")


def _reach(
    senses: Sequence[int],
    synsets: Mapping[int, Synset],
    links: Mapping[int, list[tuple[Pointer, int]]],
) -> Iterator[tuple[int, int, bool]]:
    """(synset, the links that lead to it, whether the word is a part of it)."""
    for rank, sense in enumerate(senses):
        if rank >= _SENSES_FOR_PATHS:
            yield sense, 0, False
            for pointer, target in links.get(sense, ()):
                if KIND_OF.get(pointer) is LinkKind.PART:
                    yield target, LinkKind.PART, True
            continue
        for above, distance in synsets[sense].ancestors.items():
            if distance <= 2:
                yield above, distance, False
            for pointer, target in links.get(above, ()) if distance <= 1 else ():
                if step := KIND_OF.get(pointer):
                    yield target, distance + step, step is LinkKind.PART
