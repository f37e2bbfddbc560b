"""Each main verb with its subject and object, pronouns included, read off the stream of units."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from extractors.analyser.analysis import Analysis, Indices, Mask, with_tags
from extractors.english.anaphora import SPEECH_VERBS
from extractors.english.function_words import AUXILIARIES, NEGATIONS, PASSIVE_AUXILIARIES
from extractors.english.pronouns import NOMINATIVES
from extractors.patterns.units import Unit, Units

_LONGEST_INSERT = 12  # units between the commas of "Lee, a baker from Leeds, was"
_LONGEST_LIST = 3  # of verbs after the first: "was arrested, tried, convicted and hanged"


@dataclass(frozen=True)
class Clauses:
    """One entry a main verb, in text order. What a clause lacks is -1."""

    verb: Indices  # a unit
    lemma: Indices  # in the lexicon
    passive: Mask
    subject: Indices  # a unit: the grammatical subject, or the noun that a relative stands for
    object: Indices  # a unit: the direct object
    agent: Indices  # a unit: what follows a passive's "by"
    conjunct: Indices  # the earlier clause whose subject it shares: "rose" in "rose and left"


class _Stream:
    """Questions about some of the units, which cost less than a mask over all of them."""

    def __init__(self, analysis: Analysis, units: Units) -> None:
        self._analysis, self.units, self.kind = analysis, units, units.kind
        self.tag, self.lemma = analysis.tag.take(units.token), analysis.lemma.take(units.token)

    def has_lemma(self, at: Indices, lemmas: Iterable[str]) -> Mask:
        found = self._analysis.lexicon_mask(lemmas).take(self.lemma.take(at))
        return found & (self.kind[at] != Unit.BOUNDARY)

    def is_noun(self, at: Indices) -> Mask:
        kind = self.kind[at]
        return (kind == Unit.PHRASE) | (kind == Unit.OTHER) & with_tags(self.tag[at], "PRP")


def find_clauses(analysis: Analysis, units: Units) -> Clauses:
    stream, kind = _Stream(analysis, units), units.kind
    first, verb, passive = _verb_groups(stream)
    after = verb + 1
    has_object = stream.is_noun(after) & ~stream.has_lemma(after, NOMINATIVES)
    has_object &= kind[after + 1] != Unit.FINITE_VERB  # "said the man left"
    conjunct = _conjuncts(stream, first, verb)
    # '"No," said Lee' has its subject last.
    is_inverted = (kind[first - 1] == Unit.COMMA) & stream.has_lemma(first, SPEECH_VERBS)
    is_inverted &= with_tags(analysis.tag[units.token[first] - 1], "''") & stream.is_noun(after)
    has_object &= ~is_inverted

    # A lone participle is a passive, unless it is a mistagged past or shares an earlier "has".
    is_alone = (first == verb) & ~has_object & ~is_inverted
    is_participle = kind[verb] == Unit.PARTICIPLE
    passive |= is_alone & is_participle & (conjunct < 0)
    is_next = (verb - verb[conjunct] <= 2) & with_tags(stream.tag[verb], "VBD")
    sharing = np.flatnonzero(is_alone & (conjunct >= 0) & (is_participle | is_next))
    for _ in range(_LONGEST_LIST):
        passive[sharing] = passive[conjunct[sharing]]

    has_agent = passive & stream.has_lemma(after, ["by"]) & stream.is_noun(after + 1)
    subject = np.where(is_inverted, after, _subjects(stream, first))
    has_subject = ((kind[first] == Unit.FINITE_VERB) | passive) & (conjunct < 0)
    return Clauses(
        verb=verb,
        lemma=stream.lemma[verb],
        passive=passive,
        subject=np.where(has_subject & stream.is_noun(subject), subject, -1),
        object=np.where(has_object & ~passive, after, -1),
        agent=np.where(has_agent, after + 1, -1),
        conjunct=conjunct,
    )


def _verb_groups(stream: _Stream) -> tuple[Indices, Indices, Mask]:
    """The first and last units of each "has not been seen", and whether it ends in a passive."""
    at = np.flatnonzero(stream.units.is_any(Unit.FINITE_VERB, Unit.PARTICIPLE, Unit.VERB))
    tags, gap = stream.tag[at], np.diff(at, prepend=0)
    is_auxiliary = stream.has_lemma(at, AUXILIARIES) | with_tags(tags, "MD")
    continues = (gap == 1) | (gap == 2) & stream.has_lemma(at - 1, NEGATIONS)
    continues &= np.roll(is_auxiliary, 1) & ~(is_auxiliary & (stream.kind[at] == Unit.FINITE_VERB))
    passive = continues & np.roll(stream.has_lemma(at, PASSIVE_AUXILIARIES), 1)
    passive &= with_tags(tags, "VBN", "VBD")
    is_last = ~np.roll(continues, -1)
    return at[~continues], at[is_last], passive[is_last]


def _conjuncts(stream: _Stream, first: Indices, verb: Indices) -> Indices:
    """After "and", the verb just before if it has the same form, or else the last finite one."""
    kind, number = stream.kind, np.arange(len(verb))
    previous = np.maximum(number - 1, 0)
    is_finite = kind[first] == Unit.FINITE_VERB
    tags, earlier_tags = stream.tag[first], stream.tag[verb[previous]]
    is_listed = first - verb[previous] == 2
    is_alike = (tags == earlier_tags) & (is_listed | ~is_finite)
    is_alike |= is_listed & with_tags(tags, "VBN", "VBD") & with_tags(earlier_tags, "VBN", "VBD")
    last_finite = np.maximum.accumulate(np.where(is_finite, number, -1))[previous]
    partner = np.where(is_alike, previous, np.where(is_finite, last_finite, -1))
    is_joined = kind[first - 1] == Unit.CONJUNCTION
    is_joined |= (kind[first - 1] == Unit.COMMA) & is_listed & is_alike & (first == verb)
    sentence = stream.units.sentence[verb]
    return np.where(is_joined & (number > 0) & (sentence[partner] == sentence), partner, -1)


def _subjects(stream: _Stream, first: Indices) -> Indices:
    """The unit where each verb's subject would be."""
    kind, subject = stream.kind, first - 1
    is_relative = kind[subject] == Unit.RELATIVE
    is_main = (kind[first] == Unit.FINITE_VERB) & ~is_relative
    subject -= is_relative.astype(int) + (is_relative & (kind[first - 2] == Unit.COMMA))

    marks = np.flatnonzero(stream.units.is_any(Unit.COMMA, Unit.BOUNDARY))
    closed = np.flatnonzero(is_main & (kind[subject] == Unit.COMMA))
    opening = marks[marks.searchsorted(subject[closed]) - 1]
    is_insert = (kind[opening] == Unit.COMMA) & (subject[closed] - opening <= _LONGEST_INSERT)
    subject[closed[is_insert]] = opening[is_insert] - 1

    for _ in range(2):  # "the mayor of a town in France spoke"
        in_modifier = (kind[subject - 1] == Unit.PREPOSITION) & (kind[subject - 2] == Unit.PHRASE)
        subject -= 2 * (in_modifier & is_main & (kind[subject] == Unit.PHRASE))
    return subject
