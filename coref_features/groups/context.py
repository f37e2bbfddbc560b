"""Features of a mention's place in its sentence: its verb, its article, and an empty "it"."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import methodcaller
from typing import Any, NamedTuple, cast

import numpy as np

from coref_features.groups.agreement import agreement_rows
from coref_features.groups.base import Group
from coref_features.groups.corrections import denials_of
from coref_features.groups.lexical import (
    Vector,
    Vectors,
    fact_reasons,
    first_vectors,
    load_vectors,
    score_bags,
)
from coref_features.groups.records import Mask, Pairs, Records, Units
from coref_features.limits import MENTION_CHARACTERS
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bag, Column, number, term_key, where_known, zero_where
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
_UNKNOWN_USAGE = (np.nan,) * len(_USAGE)


class Slot(NamedTuple):
    """The place that a mention fills: the subject of "collect"."""

    verb: int
    relation: Relation


class Noun(NamedTuple):
    """What the group needs of a lookup, wherever it stands."""

    terms: tuple[int, ...]
    usage: tuple[float, ...]  # in the order of _USAGE, or empty
    is_it: bool


class ContextRecord(NamedTuple):
    definite: float
    definite_first: float
    # Of its noun.
    preferences: dict[int, Bag]
    noun: Vector | None
    is_corrected: bool
    # Of its slot.
    keys: tuple[int, ...]
    slot: Vector | None


_Terms = tuple[int, ...]
_Role = tuple[str, str]
_OfNoun = tuple[dict[int, Bag], Vector | None, bool]
_OfSlot = tuple[tuple[int, ...], Vector | None]
_NO_NOUN: _OfNoun = {}, None, False
_NO_SLOT: _OfSlot = (), None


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


def _role(mention: Mention) -> _Role | None:
    return (mention.verb, mention.role) if mention.verb and mention.role else None


def _slot(verb: str, role: str) -> Slot:
    return Slot(term_id(verb[:MENTION_CHARACTERS], False), _RELATION_OF[role])


def _load_preferences(batch: Batch, ids: list[int]) -> dict[int, Bag]:
    rows = batch.knowledge.fact_rows(ids, _RELATION_OF.values())
    relation, _, ppmi = rows.values.T
    slots = rows._replace(other=_slot_id(rows.other, relation.astype(np.int64)))
    return score_bags((slots, np.zeros(len(ppmi), dtype=np.intp), ppmi))


def _slot_id(verb: Any, relation: Any) -> Any:
    """The verb's id, with the relation mixed into the top bits, which its key keeps."""
    return verb ^ (relation << 56)


def _load_fillers(batch: Batch, nouns: list[_Terms]) -> dict[_Terms, _OfNoun]:
    ids = [term for terms in nouns for term in terms]
    preferences, vectors = batch.load(_load_preferences, ids), batch.load(load_vectors, ids)
    denials = denials_of(batch)
    return {
        terms: (
            {term: preferences[term] for term in terms if term in preferences},
            first_vectors(terms, vectors).get(Space.ARGUMENT),
            denials.concern(terms),
        )
        for terms in nouns
    }


def _load_slots(batch: Batch, roles: list[_Role]) -> dict[_Role, _OfSlot]:
    slots = {role: _slot(*role) for role in roles}
    vectors = batch.load(load_vectors, (slot.verb for slot in slots.values()))
    return {
        role: (
            (term_key(_slot_id(verb, int(relation))),),
            vectors.get(verb, {}).get(SMOOTHING_SPACES[relation][1]),
        )
        for role, (verb, relation) in slots.items()
    }


def _load_emptiness(batch: Batch, texts: list[str]) -> dict[str, float | None]:
    chunks = [plain(text[:MENTION_CHARACTERS]).split()[:_WORDS_AFTER_IT] for text in texts]
    tokens = [[token for chunk in each for token in split_chunk(chunk)] for each in chunks]
    return dict(zip(texts, profiles.empty_it(batch.knowledge, tokens), strict=True))


class ContextData:
    """A unit is a noun in a slot, with the words that follow it if it is "it"."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        nouns = cast(list[Noun], batch.of_lookups(_load_nouns))
        mentions = zip(batch.lookup_index.tolist(), batch.mentions, strict=True)
        self.units, self.unit = number(
            [
                (nouns[n], _role(each), each.after if nouns[n].is_it else None)
                for n, each in mentions
            ]
        )

    @cached_property
    def records(self) -> Records[ContextRecord]:
        slots = self.batch.load(_load_slots, [role for _, role, _ in self.units if role])
        # With no verb in the batch, nothing need be loaded of the nouns.
        nouns = self.batch.load(_load_fillers, [n.terms for n, _, _ in self.units]) if slots else {}
        return Records(
            [
                ContextRecord(
                    noun.usage[0] if noun.usage else np.nan,
                    noun.usage[1] if noun.usage else np.nan,
                    *nouns.get(noun.terms, _NO_NOUN),
                    *(slots[role] if role else _NO_SLOT),
                )
                for noun, role, _ in self.units
            ]
        )

    @cached_property
    def _usage(self) -> Column:
        return np.array([noun.usage or _UNKNOWN_USAGE for noun, _, _ in self.units], np.float32)

    def usage(self, name: str) -> Column:
        return self._usage[:, list(_USAGE).index(name)]

    def slot(self, unit: int) -> Slot | None:
        role = self.units[unit][1]
        return _slot(*role) if role else None

    def is_blocked(self, antecedent: int, anaphor: int) -> bool:
        terms, slot = self.units[antecedent][0].terms, self.slot(anaphor)
        return bool(slot and denials_of(self.batch).block(slot.relation, terms, [slot.verb]))

    def pairs(self, antecedents: Units, anaphors: Units) -> "ContextPairs":
        units = self.records.between(antecedents, anaphors)
        return ContextPairs(units, units.test(units.a.is_corrected, self.is_blocked))

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        first, second = self.units[antecedent][0], self.units[anaphor][0]
        if slot := self.slot(anaphor):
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
    units: Pairs  # of the antecedent's noun and the anaphor's slot
    is_blocked: Mask


group = Group("context", ContextData, one_by_one=True)
_COLLECTS = Mention("it", verb="collect", role="subject")


@group.feature("0 or more", "the government", _COLLECTS)
def verb_fit(pairs: ContextPairs) -> Column:
    """The PPMI of the antecedent in the anaphor's place: as its verb's subject or object, or as
    the owner of its noun. 0 if it was only seen elsewhere."""
    (strength,) = pairs.units.scores("preferences", "keys", 1)
    return where_known(pairs.units.have("preferences", "keys"), strength)


@group.feature("any", "the government", _COLLECTS)
def verb_fit_smoothed(pairs: ContextPairs) -> Column:
    """The same, smoothed so that unseen pairs have a score."""
    return zero_where(pairs.is_blocked, pairs.units.dot("noun", "slot"))


@group.feature("-1 to 1", "the government", _COLLECTS)
def verb_fit_cosine(pairs: ContextPairs) -> Column:
    """The smoothed score as a cosine, which does not favour frequent words."""
    return zero_where(pairs.is_blocked, pairs.units.cosine("noun", "slot"))


@group.feature("-1 to 1", Mention("it", verb="impose", role="subject"), _COLLECTS)
def same_fillers(pairs: ContextPairs) -> Column:
    """How alike the nouns are that fill the antecedent's place and the anaphor's."""
    return pairs.units.cosine("slot", "slot")


@group.feature("0 to 1", "a star", "the sun")
def anaphor_definite(pairs: ContextPairs) -> Column:
    """How often the anaphor's noun takes "the"."""
    return pairs.units.b.definite


@group.feature("0 to 1", "a star", "the sun")
def anaphor_definite_first(pairs: ContextPairs) -> Column:
    """How often it does so at its first mention in a document, and so needs no antecedent."""
    return pairs.units.b.definite_first


for _name, (_, _meaning) in _USAGE.items():
    _compute = methodcaller("usage", _name)
    group.add(_name, "0 to 1", f"How often its noun {_meaning}.", ("the sun",), _compute)


@group.feature("0 to 1", Mention("it", after="is possible that they left"))
def empty_it(contexts: ContextData) -> Column:
    """The chance that an "it" refers to nothing, from the words in `after`."""
    texts = [after for _, _, after in contexts.units]
    found = contexts.batch.load(_load_emptiness, filter(None, texts))
    return np.array([found.get(text or "") for text in texts], dtype=np.float32)


@group.feature("-1 to 1", Mention("they", verb="marry", role="subject"))
def place_for_person(contexts: ContextData) -> Column:
    """How well a man, a woman or a person fits its place, as the best of the three cosines."""
    slots = list(map(contexts.slot, range(len(contexts.units))))
    verbs = [slot.verb for slot in slots if slot]
    found = contexts.batch.ask(Knowledge.vectors, [*verbs, *_PEOPLE] if verbs else [])
    places = Vectors(
        [s and found.get(s.verb, {}).get(SMOOTHING_SPACES[s.relation][1]) for s in slots]
    )
    people, every = Vectors.first(zip(_PEOPLE), found, Space.ARGUMENT), np.arange(len(slots))
    rows = [np.full(len(slots), row) for row in range(len(_PEOPLE))]
    return np.fmax.reduce([people.cosine(row, places, every) for row in rows])
