"""Features of a mention's place in its sentence: its verb, its article, and an empty "it"."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import methodcaller
from typing import NamedTuple

import numpy as np

from coref_features.groups.agreement import agreement_rows
from coref_features.groups.base import Group
from coref_features.groups.corrections import is_blocked
from coref_features.groups.lexical import (
    FACT_COLUMNS,
    TermLists,
    Vectors,
    fact_reasons,
    term_bags,
)
from coref_features.limits import MENTION_CHARACTERS
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import (
    Bag,
    Bags,
    Column,
    Indices,
    highest,
    number,
    term_keys,
    where_known,
)
from coref_features.lookup.batch import Batch
from coref_features.mentions import Mention
from coref_features.results import Reason
from extractors.analyser.tokens import plain, split_chunk
from extractors.base.terms import term_id
from extractors.english.mention_words import PERSON_NOUNS
from kb.read import profiles
from kb.read.knowledge import Knowledge
from kb.schema.relations import SMOOTHING_SPACES, Relation, Space

_RELATION_OF = {
    "subject": Relation.SUBJECT,
    "object": Relation.OBJECT,
    "possessor": Relation.POSSESSOR,
}
_PEOPLE = [term_id(noun, False) for noun in PERSON_NOUNS]
_WORDS_AFTER_IT = 12
# A feature's name, its name in a profile, and its meaning.
_USAGE = {
    "definite": ("definite", 'takes "the"'),
    "definite_first": ("first_definite", 'takes "the" at its first mention in a document'),
    "indefinite": ("indefinite", 'takes "a"'),
    "demonstrative": ("demonstrative", 'takes "this" or "that"'),
    "possessed": ("possessed", "has an owner"),
    "bare": ("bare", "has no determiner"),
    "takes_of": ("takes_of", 'is followed by "of"'),
    "recurs": ("recurs", 'is taken up by "the" or "this" soon after its first mention'),
}


class Slot(NamedTuple):
    """The place that a mention fills: the subject of "collect"."""

    verb: int
    relation: Relation


class Noun(NamedTuple):
    """What the group needs of a lookup, wherever it stands."""

    terms: tuple[int, ...]
    usage: tuple[float, ...]  # in the order of _USAGE, or empty
    is_it: bool


def _load_nouns(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, Noun]:
    rows = dict(zip(batch.lookups, agreement_rows(batch), strict=True))
    return {lookup: _noun(lookup, rows[lookup].profile.usage) for lookup in lookups}


def _noun(lookup: Lookup, usage: Mapping[str, float]) -> Noun:
    phrase = lookup.phrase
    return Noun(
        tuple(term.id for term in lookup.attested) if phrase.kind != "verb" else (),
        tuple(usage[name] for name, _ in _USAGE.values()) if usage else (),
        (phrase.kind, phrase.head) == ("pronoun", "it"),
    )


def _role(mention: Mention) -> tuple[str, str] | None:
    return (mention.verb, mention.role) if mention.verb and mention.role else None


def _slot(verb: str, role: str) -> Slot:
    return Slot(term_id(verb[:MENTION_CHARACTERS], False), _RELATION_OF[role])


def _load_preferences(batch: Batch, ids: list[int]) -> dict[int, Bag]:
    return term_bags(batch.knowledge.fact_rows(ids, _RELATION_OF.values()))


def _load_emptiness(batch: Batch, texts: list[str]) -> dict[str, float | None]:
    chunks = [plain(text[:MENTION_CHARACTERS]).split()[:_WORDS_AFTER_IT] for text in texts]
    tokens = [[token for chunk in each for token in split_chunk(chunk)] for each in chunks]
    return dict(zip(texts, profiles.empty_it(batch.knowledge, tokens), strict=True))


class ContextData:
    """A unit is a noun in a slot, with the words that follow it if it is "it"."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.nouns, noun = batch.units(batch.of_lookups(_load_nouns))
        roles, slot = number(map(_role, batch.mentions))
        self.slots = [_slot(verb, role) for verb, role in roles]
        mentions = zip(noun.tolist(), slot.tolist(), batch.mentions, strict=True)
        units, self.unit = number(
            (own, place, mention.after if self.nouns[own].is_it else None)
            for own, place, mention in mentions
        )
        self.noun = np.array([own for own, _, _ in units], dtype=np.intp)
        self.slot = np.array([place for _, place, _ in units], dtype=np.intp)
        self.after_it = [after for _, _, after in units]
        # With no verb in the batch, nothing need be loaded of the nouns.
        self.terms = TermLists([each.terms if self.slots else () for each in self.nouns])
        unknown = (np.nan,) * len(_USAGE)
        self._usage = np.array([each.usage or unknown for each in self.nouns], dtype=np.float32)

    def usage(self, name: str, units: Indices | slice = slice(None)) -> Column:
        return self._usage[self.noun[units], list(_USAGE).index(name)]

    @cached_property
    def preferences(self) -> Bags:
        return self.terms.bags(self.batch.load(_load_preferences, self.terms.ids), FACT_COLUMNS)

    @cached_property
    def _vectors(self) -> dict[int, dict[int, bytes]]:
        verbs = [slot.verb for slot in self.slots]
        ids = [*self.terms.ids, *verbs, *_PEOPLE] if verbs else []
        return self.batch.ask(Knowledge.vectors, ids)

    @cached_property
    def noun_vectors(self) -> Vectors:
        return Vectors.first(self.terms.lists, self._vectors, Space.ARGUMENT)

    @cached_property
    def people(self) -> Vectors:
        return Vectors.first(zip(_PEOPLE), self._vectors, Space.ARGUMENT)

    @cached_property
    def slot_vectors(self) -> Vectors:
        """A row for each slot, and an unknown one last for the units whose slot is -1."""
        spaces = [(self._vectors.get(v, {}), SMOOTHING_SPACES[r][1]) for v, r in self.slots]
        return Vectors([*(found.get(space) for found, space in spaces), None])

    @cached_property
    def slot_table(self) -> tuple[Indices, Indices]:
        verbs, relations = np.array([*self.slots, (0, 0)], dtype=np.int64).T
        return verbs, relations

    def pairs(self, antecedents: Indices, anaphors: Indices) -> "ContextPairs":
        return ContextPairs(
            self, antecedents, anaphors, self.noun[antecedents], self.slot[anaphors]
        )

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        first, second = (self.nouns[self.noun[unit]] for unit in (antecedent, anaphor))
        if self.slot[anaphor] >= 0:
            slot = self.slots[self.slot[anaphor]]
            features = {slot.relation: ["verb_fit", "verb_fit_smoothed", "verb_fit_cosine"]}
            for _, reason in fact_reasons(self.batch, group, first.terms, [slot.verb], features):
                yield reason
        if second.usage:
            definite, at_first = second.usage[:2]
            yield group.reason(
                ["anaphor_definite", "anaphor_definite_first"],
                f"The anaphor's noun takes “the” in {definite:.0%} of its uses, and in "
                f"{at_first:.0%} of first mentions",
            )


class ContextPairs(NamedTuple):
    contexts: ContextData
    a: Indices
    b: Indices
    noun: Indices  # the antecedent's
    slot: Indices  # the anaphor's

    def unless_blocked(self, scores: Column) -> Column:
        terms, (verbs, relations) = self.contexts.terms, self.contexts.slot_table
        pair, term = terms.members(self.noun)
        for relation in _RELATION_OF.values():
            chosen = np.flatnonzero(relations[self.slot[pair]] == relation)
            ids = terms.id_array[term[chosen]], verbs[self.slot[pair[chosen]]]
            scores[pair[chosen[is_blocked(self.contexts.batch, relation, *ids)]]] = 0
        return scores


group = Group("context", ContextData)
_COLLECTS = Mention("it", verb="collect", role="subject")


@group.feature("0 or more", "the government", _COLLECTS)
def verb_fit(pairs: ContextPairs) -> Column:
    """The PPMI of the antecedent in the anaphor's place: as its verb's subject or object, or as
    the owner of its noun. 0 if it was only seen elsewhere."""
    contexts, facts = pairs.contexts, pairs.contexts.preferences
    verbs, relations = contexts.slot_table
    pair, term = contexts.terms.members(pairs.noun)
    found, fact = facts.find(term, term_keys(verbs[pairs.slot[pair]]))
    pair = pair[found]
    in_role = facts["relation"][fact] == relations[pairs.slot[pair]]
    strength = highest(len(pairs.a), pair[in_role], facts["ppmi"][fact[in_role]])
    return where_known(
        (pairs.slot >= 0) & contexts.terms.any_of(facts.sizes > 0)[pairs.noun], strength
    )


@group.feature("any", "the government", _COLLECTS)
def verb_fit_smoothed(pairs: ContextPairs) -> Column:
    """The same, smoothed so that unseen pairs have a score."""
    contexts = pairs.contexts
    return pairs.unless_blocked(
        contexts.noun_vectors.dot(pairs.noun, contexts.slot_vectors, pairs.slot)
    )


@group.feature("-1 to 1", "the government", _COLLECTS)
def verb_fit_cosine(pairs: ContextPairs) -> Column:
    """The smoothed score as a cosine, which does not favour frequent words."""
    contexts = pairs.contexts
    return pairs.unless_blocked(
        contexts.noun_vectors.cosine(pairs.noun, contexts.slot_vectors, pairs.slot)
    )


@group.feature("-1 to 1", Mention("it", verb="impose", role="subject"), _COLLECTS)
def same_fillers(pairs: ContextPairs) -> Column:
    """How alike the nouns are that fill the antecedent's place and the anaphor's."""
    slots = pairs.contexts.slot_vectors
    return slots.cosine(pairs.contexts.slot[pairs.a], slots, pairs.slot)


@group.feature("0 to 1", "a star", "the sun")
def anaphor_definite(pairs: ContextPairs) -> Column:
    """How often the anaphor's noun takes "the"."""
    return pairs.contexts.usage("definite", pairs.b)


@group.feature("0 to 1", "a star", "the sun")
def anaphor_definite_first(pairs: ContextPairs) -> Column:
    """How often it does so at its first mention in a document, and so needs no antecedent."""
    return pairs.contexts.usage("definite_first", pairs.b)


for _name, (_, _meaning) in _USAGE.items():
    _compute = methodcaller("usage", _name)
    group.add(_name, "0 to 1", f"How often its noun {_meaning}.", ("the sun",), _compute)


@group.feature("0 to 1", Mention("it", after="is possible that they left"))
def empty_it(contexts: ContextData) -> Column:
    """The chance that an "it" refers to nothing, from the words in `after`."""
    texts = contexts.after_it
    found = contexts.batch.load(_load_emptiness, filter(None, texts))
    return np.array([found.get(text or "") for text in texts], dtype=np.float32)


@group.feature("-1 to 1", Mention("they", verb="marry", role="subject"))
def place_for_person(contexts: ContextData) -> Column:
    """How well a man, a woman or a person fits its place, as the best of the three cosines."""
    slots, people = contexts.slot_vectors, contexts.people
    rows = [np.full(len(contexts.slot), row) for row in range(len(_PEOPLE))]
    return np.fmax.reduce([people.cosine(row, slots, contexts.slot) for row in rows])
