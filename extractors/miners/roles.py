"""Pairs of verbs that share an argument: one who is kidnapped is later released.

This is contextual role knowledge, which Bean and Riloff (2004) learn from anaphors that are easy
to resolve. A fact's `term` is the earlier verb, and its relation names the argument's two roles.
A passive's subject counts as an object, and its "by" phrase as a subject.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Indices, Mask, with_tags
from extractors.english.function_words import COPULAS
from extractors.english.noun_kinds import Kind
from extractors.english.pronouns import PRONOUNS
from extractors.miners.evidence import Collector
from extractors.patterns.clauses import Clauses, find_clauses
from extractors.patterns.kinds import phrase_kinds
from extractors.patterns.units import Units, units_of

# By whether the argument is an object of the earlier verb, and then of the later one.
RELATIONS = ("subject_subject", "subject_object", "object_subject", "object_object")
COORDINATED, REPEATED, PRONOUN = PATTERNS = ("coordinated verbs", "repeated noun", "clear pronoun")

_EXAMPLE_ONE_IN = 4
_NOUN_REACH, _PRONOUN_REACH = 3, 1  # sentences
# "It" and "you" too often stand for nothing in particular.
_FAMILIES = ("he", "she", "they", "i", "we")
_HE, _SHE, _THEY = range(3)


class _Links(NamedTuple):
    """Pairs of clauses with one argument, and whether it is the object of each."""

    earlier: Indices
    earlier_is_object: Mask
    later: Indices
    later_is_object: Mask


def extract(analysis: Analysis, evidence: Collector) -> None:
    if not len(analysis.tag):
        return
    units = units_of(analysis)
    clauses = find_clauses(analysis, units)
    gives_roles = ~analysis.lexicon_mask(COPULAS)[clauses.lemma]
    gives_roles &= ~with_tags(analysis.tag[units.token[clauses.verb]], "MD")
    for pattern, links in _links(analysis, units, clauses):
        terms, others = clauses.lemma[links.earlier], clauses.lemma[links.later]
        sentences = units.sentence[clauses.verb[links.later]]
        wanted = (terms != others) & gives_roles[links.earlier] & gives_roles[links.later]
        roles = 2 * links.earlier_is_object + links.later_is_object
        for number, relation in enumerate(RELATIONS):
            at = np.flatnonzero(wanted & (roles == number))
            evidence.add(relation, pattern, terms[at], others[at], sentences[at], _EXAMPLE_ONE_IN)


def _links(analysis: Analysis, units: Units, clauses: Clauses) -> Iterator[tuple[str, _Links]]:
    later = np.flatnonzero(clauses.conjunct >= 0)
    earlier = clauses.conjunct[later]
    yield COORDINATED, _Links(earlier, clauses.passive[earlier], later, clauses.passive[later])

    arguments = _Arguments(analysis, units, clauses)
    for pattern, antecedent in ((REPEATED, arguments.repeats()), (PRONOUN, arguments.pronouns())):
        later = np.flatnonzero(antecedent >= 0)
        earlier = antecedent[later]
        clause, is_object = arguments.clause, arguments.is_object
        yield pattern, _Links(clause[earlier], is_object[earlier], clause[later], is_object[later])


class _Arguments:
    """Every subject and object, in the order of their verbs. A method gives each one's antecedent
    among them, or -1."""

    def __init__(self, analysis: Analysis, units: Units, clauses: Clauses) -> None:
        self._analysis = analysis
        places = np.column_stack([clauses.subject, np.maximum(clauses.object, clauses.agent)])
        self.clause, is_second = np.nonzero(places >= 0)
        self.is_object = clauses.passive[self.clause] != is_second
        self._unit = places[self.clause, is_second]
        self._phrase = units.phrase[self._unit]
        self._lemma = analysis.lemma[units.token[self._unit]]
        self._sentence = units.sentence[self._unit]
        self._document = analysis.sentence_document[self._sentence]

    def repeats(self) -> Indices:
        """A name again or its last word, or a noun again with "the"."""
        phrases, nouns = self._analysis.phrases, np.flatnonzero(self._phrase >= 0)
        antecedent = self._within(self._last_alike(nouns, self._lemma[nouns]), _NOUN_REACH)
        at = np.flatnonzero(antecedent >= 0)
        mine, theirs = self._phrase[at], self._phrase[antecedent[at]]
        is_name, is_one_word = phrases.is_name[mine], phrases.core[mine] == phrases.head[mine]
        is_same = is_one_word | (phrases.term[mine] == phrases.term[theirs])
        is_same &= is_name | (phrases.determiner[mine] == Determiner.DEFINITE)
        is_same &= is_name == phrases.is_name[theirs]
        is_same &= phrases.plural[mine] == phrases.plural[theirs]
        is_same &= mine != theirs  # one phrase with two verbs is too often a misread participle
        antecedent[at[~is_same]] = -1
        return antecedent

    def pronouns(self) -> Indices:
        """The same pronoun with no candidate since, or else the only candidate within reach."""
        analysis, phrases = self._analysis, self._analysis.phrases
        families = np.full(len(analysis.lexicon), -1, np.int8)
        for form, pronoun in PRONOUNS.items():
            if pronoun.family in _FAMILIES and (number := analysis.lexicon.find(form)) is not None:
                families[number] = _FAMILIES.index(pronoun.family)
        family = np.where(self._phrase >= 0, -1, families[self._lemma])
        at = np.flatnonzero(family >= 0)
        antecedent = self._within(self._last_alike(at, family[at]), _PRONOUN_REACH)

        is_person = phrases.is_name & (phrases.determiner == int(Determiner.NONE))
        is_person |= phrase_kinds(analysis).usual == int(Kind.PERSON)
        for could_be, asks in (
            (is_person & ~phrases.plural, (family == _HE) | (family == _SHE)),
            (phrases.plural, family == _THEY),
        ):
            nearest, rival = self._last_two(
                np.flatnonzero(np.append(could_be, False)[self._phrase])
            )
            changed = asks & (nearest > antecedent)
            antecedent[changed] = np.where((antecedent < 0) & (rival < 0), nearest, -1)[changed]
        return antecedent

    def _last_alike(self, at: Indices, keys: Indices) -> Indices:
        """For the arguments `at`, the last one before each that has its key."""
        order = np.argsort(keys.astype(np.int64) << 32 | at)
        at, is_alike = at[order], np.diff(keys[order]) == 0
        antecedent = np.full(len(self.clause), -1)
        antecedent[at[1:][is_alike]] = at[:-1][is_alike]
        return antecedent

    def _last_two(self, candidates: Indices) -> tuple[Indices, Indices]:
        """The last candidate within reach, and the last with another head.

        Both are of earlier clauses: in "Lee saw him", he is not Lee.
        """
        last = np.full((2, len(self.clause) + 1), -1)
        last[0, candidates + 1] = candidates
        changes = np.flatnonzero(np.diff(self._lemma[candidates]))
        last[1, candidates[changes + 1] + 1] = candidates[changes]
        opening = np.arange(len(self.clause)) - (np.diff(self.clause, prepend=-1) == 0)
        nearest, rival = np.maximum.accumulate(last, axis=1)[:, opening]
        return self._within(nearest, _PRONOUN_REACH), self._within(rival, _PRONOUN_REACH)

    def _within(self, antecedent: Indices, sentences: int) -> Indices:
        """Without those that are farther back, or in another document."""
        is_near = self._sentence - self._sentence[antecedent] <= sentences
        return np.where(is_near & (self._document == self._document[antecedent]), antecedent, -1)
