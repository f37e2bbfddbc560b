"""How things are referred to: in an article on a novel, "the book" is that novel.

Each short description is counted once a document for what it may refer to, and for that thing's
types. Most are parts and attributes ("the plot"), so cues for and against are counted as well,
and `pipelines.scoring.referred` weighs them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Indices, Mask
from extractors.english.descriptions import (
    COMPLEMENT_OPENERS,
    DESCRIPTION_OPENERS,
    OWNING_PRONOUNS,
    PREDICATE_OPENERS,
    SELECTING_MODIFIERS,
)
from extractors.english.function_words import SUBORDINATORS
from extractors.english.noun_classes import TIME_NOUNS
from extractors.miners.evidence import Collector
from extractors.miners.neighbourhood import FINITE_VERBS, VERBS, Neighbourhood
from extractors.miners.referents import Referents, find_referents

RELATION = "referred"
CUES = "referred_cues"  # of a type and a noun
TYPES = "referent_types"  # of a referent and a type that its own document gives it
IN_ARTICLE, IN_STORY = " in its article", " after its name"
THE, POSSESSOR, THIS = "the N", "the N's", "this N"
USED = "used"  # in any of those three ways

_SENTENCES = 80  # a long text drifts from its subject
_OPENING = 4  # sentences
_LONGEST = 4  # tokens


class _Uses(NamedTuple):
    """Phrases, each with a referent that it may stand for or belong to."""

    phrase: Indices
    referent: Indices

    def where(self, chosen: Mask) -> "_Uses":
        return _Uses(self.phrase[chosen], self.referent[chosen])


def extract(analysis: Analysis, evidence: Collector) -> None:
    if not len(analysis.phrases):
        return
    forms = _Forms(analysis)
    referents = find_referents(analysis, forms.is_subject | forms.is_possessor)
    counter = _Counter(analysis, evidence, referents)
    nouns = np.flatnonzero(forms.is_noun)
    uses = _Uses(*referents.near(nouns))
    is_own_type = counter.is_own_type(uses)
    # After "a song", "the song" is that one.
    is_free = is_own_type | ~forms.is_introduced[uses.phrase]
    is_used = is_free & forms.is_description[uses.phrase]

    for setting, is_there in ((IN_ARTICLE, referents.is_topic), (IN_STORY, ~referents.is_topic)):
        for pattern, has_form in forms.patterns.items():
            chosen = uses.where(is_used & has_form[uses.phrase] & is_there[uses.referent])
            counter.add_for_referents(pattern + setting, chosen)
            counter.add_for_types(RELATION, pattern + setting, chosen)
    counter.add_for_types(CUES, USED, uses.where(is_used))
    counter.add_for_types(CUES, "own type", uses.where(is_used & is_own_type))
    for cue, chosen in _cues(forms, referents, uses, is_used, counter.keys(uses)):
        counter.add_for_types(CUES, cue, chosen)
    evidence.add(TYPES, "type", referents.term[referents.typed], referents.types)


class _Forms:
    """What each phrase looks like, and where it stands."""

    def __init__(self, analysis: Analysis) -> None:
        phrases, around = analysis.phrases, Neighbourhood(analysis)
        self.analysis, self.sentence = analysis, analysis.sentence[phrases.head]
        document = analysis.sentence_document[self.sentence]
        self.depth = self.sentence - np.searchsorted(analysis.sentence_document, document)
        self.is_noun = ~phrases.is_name & (self.depth < _SENTENCES) & ~analysis.has_head(TIME_NOUNS)

        before, after = around.previous(phrases.start), around.next(phrases.head)
        is_governed = around.tagged(before, "IN", "TO", "POS", *VERBS)
        is_governed &= ~around.has_lemma(before, SUBORDINATORS)
        self.is_possessor = around.tagged(after, "POS")
        self.is_subject = ~is_governed & around.tagged(around.past(after, "RB"), *FINITE_VERBS)
        self.is_subject |= (before == around.outside) & around.tagged(after, ",", "VBN")
        self.takes_of = around.has_lemma(after, ["of"])
        self.follows_owner = around.tagged(before, "POS")
        self.has_owning_pronoun = around.has_lemma(phrases.start, OWNING_PRONOUNS)

        second = around.next(phrases.start)
        self.is_short = around.has_lemma(phrases.start, DESCRIPTION_OPENERS) & ~phrases.plural
        self.is_short &= phrases.head - phrases.start < _LONGEST
        self.is_short &= ~around.tagged(second, "CD", "JJR", "JJS", "RBS")
        self.is_short &= ~around.has_lemma(second, SELECTING_MODIFIERS)
        self.is_short &= ~around.has_lemma(after, COMPLEMENT_OPENERS)
        self.is_short &= ~around.tagged(after, "NNP", "NNPS", "``", "CD")  # "the singer Ann Lee"
        self.is_short &= ~around.tagged(np.maximum(phrases.core - 1, 0), "NNP", "NNPS")
        is_this = self.is_short & (phrases.determiner == Determiner.DEMONSTRATIVE)
        self.patterns = {
            THE: self.is_short & ~is_this & self.is_subject,
            POSSESSOR: self.is_short & ~is_this & self.is_possessor,
            THIS: is_this,
        }
        self.is_description = np.logical_or.reduce(list(self.patterns.values())) & (self.depth > 0)

        nouns = document.astype(np.int64) << 32 | phrases.head_term
        _, first, which = np.unique(nouns, return_index=True, return_inverse=True)
        self.is_new = first[which] == np.arange(len(phrases))
        is_predicate = around.has_lemma(before, PREDICATE_OPENERS)  # "It is the largest bank"
        self.is_introduced = (~self.is_short & ~phrases.plural & ~is_predicate)[first[which]]


def _cues(
    forms: _Forms, referents: Referents, uses: _Uses, is_used: Mask, keys: Indices
) -> Iterator[tuple[str, _Uses]]:
    phrases, phrase = forms.analysis.phrases, uses.phrase

    def mentions_it(others: Indices) -> Mask:
        return referents.mentioned[others.clip(0, len(phrases) - 1)] == uses.referent

    # "Its plot", "Emma's plot" and "the plot of the novel" are all something other than it.
    is_owned = forms.has_owning_pronoun[phrase] & referents.is_topic[uses.referent]
    is_owned |= forms.follows_owner[phrase] & mentions_it(phrase - 1)
    precedes_name = np.append(phrases.is_name, False)[phrase + 1]  # "the town of Ely" is Ely
    is_owned |= forms.takes_of[phrase] & mentions_it(phrase + 1) & ~precedes_name
    yield "owned", uses.where(is_owned & ~phrases.plural[phrase])
    yield "early", uses.where(is_used & (forms.depth[phrase] < _OPENING))

    is_also_used = np.isin(keys, keys[is_used]) & (forms.depth[phrase] > 0)
    is_another = phrases.plural[phrase] | (phrases.determiner[phrase] == Determiner.INDEFINITE)
    yield "one of several", uses.where(is_also_used & is_another)
    yield "repeated", uses.where(is_also_used & forms.is_short[phrase] & ~forms.is_new[phrase])
    yield "introduced", uses.where(forms.is_description[phrase] & ~is_used)


class _Counter:
    """Counts a noun once for each referent, however often its document repeats it."""

    def __init__(self, analysis: Analysis, evidence: Collector, referents: Referents) -> None:
        self._analysis, self._evidence, self._referents = analysis, evidence, referents

    def keys(self, uses: _Uses) -> Indices:
        return uses.referent << 32 | self._analysis.phrases.head_term[uses.phrase]

    def is_own_type(self, uses: _Uses) -> Mask:
        return np.isin(self.keys(uses), self._referents.typed << 32 | self._referents.types)

    def add_for_referents(self, pattern: str, uses: _Uses) -> None:
        uses = self._firsts(uses)
        self._add(RELATION, pattern, self._referents.term[uses.referent], uses.phrase)

    def add_for_types(self, relation: str, pattern: str, uses: _Uses) -> None:
        uses = self._firsts(uses)
        use, types = self._referents.types_of(uses.referent)
        self._add(relation, pattern, types, uses.phrase[use])

    def _firsts(self, uses: _Uses) -> _Uses:
        """Not "the oboe" in the article Oboe, which says nothing of other instruments."""
        first = np.unique(self.keys(uses), return_index=True)[1]
        nouns = self._analysis.phrases.head_term[uses.phrase[first]]
        first = first[nouns != self._referents.own_noun[uses.referent[first]]]
        return _Uses(uses.phrase[first], uses.referent[first])

    def _add(self, relation: str, pattern: str, terms: Indices, chosen: Indices) -> None:
        phrases = self._analysis.phrases
        sentences = self._analysis.sentence[phrases.head[chosen]] if relation == RELATION else None
        self._evidence.add(relation, pattern, terms, phrases.head_term[chosen], sentences)
