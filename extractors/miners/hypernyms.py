"""Is-a facts: `hypernym` for kinds (composer, musician), `instance` for names (Bach, composer)."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Indices, Mask
from extractors.english import noun_classes
from extractors.miners.evidence import Collector
from extractors.miners.hypernym_doubts import HypernymDoubts
from extractors.miners.titles import topic_of
from extractors.patterns.hypernym_patterns import CLASSES, PATTERNS
from extractors.patterns.kinds import phrase_kinds
from extractors.patterns.marks import BY_HEAD, FAR, REJECTED, base_pattern, by_doubt
from extractors.patterns.matching import Captures, Matcher, Pattern, captured
from extractors.patterns.units import Marker, Unit, units_of

_NEAR_ITEMS = 2

_NEEDS_WHOLE_TERM = (
    *("is a", "both are", "the X is a", "kind of", "example of", "one of", "called", "apposition"),
)


@cache
def _matcher() -> Matcher:
    return Matcher(PATTERNS, CLASSES)


def extract(analysis: Analysis, evidence: Collector) -> None:
    if len(analysis.phrases):
        builder = _FactBuilder(analysis, evidence)
        for pattern, matches in _matcher().matches(analysis):
            if pattern.name == "first sentence":
                builder.add_definitions(pattern, matches)
            else:
                builder.add_matches(pattern, matches)


class _FactBuilder:
    """Turns one batch's matches into facts."""

    def __init__(self, analysis: Analysis, evidence: Collector) -> None:
        self._analysis, self._evidence = analysis, evidence
        self._units = units = units_of(analysis)
        self._phrases = phrases = analysis.phrases
        self._empty = analysis.has_head(noun_classes.EMPTY_NOUNS)
        self._empty |= phrase_kinds(analysis).is_scrap & (phrases.core == phrases.head)
        self._is_name = np.append(phrases.is_name, False)[units.phrase]
        self._is_of = analysis.has_lemma("of")[units.token] & units.is_any(Unit.PREPOSITION)
        self._has_adjective = (phrases.start < phrases.core) & ~phrases.is_name
        self._has_adjective &= analysis.has_tag("JJ", "VBG", "VBN", "NNP")[phrases.core - 1]
        counts = analysis.has_lemma(*noun_classes.COUNTING_ADJECTIVES)
        self._has_adjective &= ~counts[phrases.core - 1]
        self._incomplete = analysis.has_head(noun_classes.INCOMPLETE_NOUNS)
        takes = analysis.has_head(noun_classes.COMPLETED_NOUNS)
        bare = (phrases.start == phrases.core) & ~phrases.is_name & ~phrases.plural
        takes, self._is_bare = (np.append(mask, False)[units.phrase] for mask in (takes, bare))
        self._has_complement = takes & np.roll(self._is_of, -1) & np.roll(self._is_bare, -2)
        positions = np.arange(len(units.kind))
        opened = np.maximum.accumulate(positions * units.is_any(Unit.BOUNDARY, Unit.STOP))
        finite = units.is_any(Unit.FINITE_VERB)
        self._after_verb = np.maximum.accumulate(positions * finite) > opened
        self._has_verb = np.bincount(units.sentence, finite)[units.sentence] > 0
        self._doubts = HypernymDoubts(analysis, self._after_verb)

    def add_matches(self, pattern: Pattern, matches: Sequence[re.Match[str]]) -> None:
        units = self._units
        members, classes = captured(units, matches, "X"), captured(units, matches, "Y")
        members = members.where(self._is_member(pattern, members))
        x, y = members.pair_with(classes.where(self._is_class(pattern, classes)))
        keep = ~self._starts_next_clause(x, y) if "X=<list>" in pattern.shape else x != y
        x, y = x[keep], y[keep]
        if pattern.name == "and other":
            far = np.searchsorted(y, y, side="right") - np.arange(len(y)) > _NEAR_ITEMS
        else:
            far = (x > y) & self._is_second_class(y) & ("X=<list>" in pattern.shape)
        doubts = self._doubts.count(pattern, x, y)
        near = [(name, chosen & ~far) for name, chosen in by_doubt(pattern.name, doubts)]
        for name, chosen in [(pattern.name + FAR, far & (doubts < REJECTED)), *near]:
            if chosen.any():
                self._add_pairs(name, x[chosen], y[chosen])

    def _is_second_class(self, at: Indices) -> Mask:
        units, phrases = self._units, self._phrases
        is_kinds = np.append(phrases.plural & ~phrases.is_name, False)
        joined = (units.kind[at - 1] == Unit.CONJUNCTION) & is_kinds[units.phrase[at - 2]]
        return joined & (units.marker[units.phrase[at]] == Marker.NONE)

    def _add_pairs(self, pattern: str, x: Indices, y: Indices) -> None:
        units = self._units
        phrase, sentence = units.phrase[x], units.sentence[x]
        modified = self._has_adjective[phrase]
        terms = self._phrases.term[phrase].copy()
        if base_pattern(pattern) not in _NEEDS_WHOLE_TERM:
            self._add(pattern + BY_HEAD, terms[modified], y[modified], sentence[modified])
        terms[modified] = self._with_adjective(phrase[modified])
        self._add(pattern, terms, y, sentence)

    def add_definitions(self, pattern: Pattern, matches: Sequence[re.Match[str]]) -> None:
        """An article's first "is a" says what its title is, however the subject is put."""
        analysis, units = self._analysis, self._units
        starts = np.array([match.start() for match in matches], dtype=np.int64)
        opens_document = np.diff(analysis.sentence_document, prepend=-1) > 0
        chosen = np.flatnonzero(
            opens_document[units.sentence[starts]] & ~self._after_verb[starts - 1]
        )
        defined, topics = [], []
        for number, verb in zip(chosen.tolist(), units.token[starts[chosen]].tolist(), strict=True):
            sentence = analysis.sentence[verb]
            document = analysis.documents[analysis.sentence_document[sentence]]
            topic = topic_of(document, analysis)
            subject = analysis.word[analysis.sentence_start[sentence] : verb].tolist()
            if topic is not None and _names_topic(
                [analysis.words[w] for w in subject], document.title
            ):
                defined.append(matches[number])
                topics.append(topic)
        classes = captured(units, defined, "Y")
        classes = classes.where(self._is_class(pattern, classes))
        terms = np.array(topics, dtype=np.int64)[classes.match]
        self._add(pattern.name, terms, classes.unit, units.sentence[classes.unit])

    def _is_member(self, pattern: Pattern, members: Captures) -> Mask:
        units, phrases, at = self._units, self._phrases, members.unit
        phrase = units.phrase[at]
        # In "the loss of appetite", the head alone is not what is meant.
        keep = ~self._empty[phrase] & ~(self._is_of[at + 1] & ~phrases.is_name[phrase])
        keep &= phrases.determiner[phrase] != Determiner.DEMONSTRATIVE
        # "bands such as King Crimson" names no king.
        keep &= phrases.is_name[phrase] | ~self._is_name[at + 1]
        opens_list = np.diff(members.match, prepend=-1) > 0
        in_adverbial = opens_list & (units.kind[at - 1] == Unit.PREPOSITION)
        if "apposition" in pattern.name or pattern.name == "which is a":
            # "the mayor of Lyon, a doctor" is not about Lyon, and "a cat, a dog, a hen" is a list.
            is_author = self._analysis.has_lemma("by")[units.token[at - 1]]
            is_author &= phrases.is_name[phrase]
            keep &= ~in_adverbial | ~units.is_any(Unit.PHRASE, Unit.BOUNDARY)[at - 2] | is_author
            keep &= phrases.determiner[phrase] != Determiner.INDEFINITE
            if pattern.name != "name in apposition":
                # After a comma, a name may close an address: "Salem, Oregon, a city".
                is_new_name = phrases.is_name[phrase] & ~self._is_name[at - 2]
                keep &= (units.kind[at - 1] != Unit.COMMA) | is_new_name & ~self._after_verb[at]
        if pattern.name == "and other":
            last = np.searchsorted(members.match, members.match, side="right") - 1
            keep &= phrases.is_name[phrase] == phrases.is_name[phrase[last]]
            keep &= ~(in_adverbial & ~self._after_verb[at] & (units.kind[at + 1] == Unit.COMMA))
        return keep

    def _is_class(self, pattern: Pattern, classes: Captures) -> Mask:
        analysis, units, at = self._analysis, self._units, classes.unit
        phrase = units.phrase[at]
        keep = ~self._empty[phrase]
        if "<where>" in pattern.shape:
            # In "symbols of power such as crowns", the list could follow either noun.
            keep &= self._has_complement[at] | ~self._is_of[at + 1] | ~self._is_bare[at + 2]
        if pattern.name == "singular such as":
            keep &= ~self._has_complement[at - 2]  # "bodies of water such as lakes"
        if pattern.name == "like":
            keep &= self._has_verb[at]  # "Cats like milk."
        if pattern.name == "place of":
            keep &= analysis.has_head(noun_classes.PLACE_NOUNS)[phrase] & (units.owner[phrase] < 0)
            keep &= self._phrases.determiner[phrase] == Determiner.DEFINITE
        if pattern.name == "name in apposition":  # "In the end, Bach, who was ill, left"
            keep &= (units.kind[at - 1] != Unit.PREPOSITION) | self._after_verb[at]
        if pattern.name in ("title and name", "name in apposition"):  # "the day Bach left"
            keep &= ~analysis.has_head(noun_classes.TIME_NOUNS)[phrase]
        if pattern.name in ("is a", "both are", "the X is a"):
            keep &= units.marker[phrase] != Marker.KIND
        return keep

    def _starts_next_clause(self, x: Indices, y: Indices) -> Mask:
        """In "he kept birds such as finches, and his sister sold eggs", the sister is no bird."""
        kind = self._units.kind
        after_joiner = (kind[x - 1] == Unit.CONJUNCTION) | (kind[x - 1] == Unit.COMMA)
        is_subject = after_joiner & (kind[x + 1] == Unit.FINITE_VERB) & (x > y + 2)
        return is_subject & (self._after_verb[y] | (kind[x - 1] == Unit.COMMA))

    def _with_adjective(self, phrases: Indices) -> Indices:
        """Terms such as "black hole"."""
        analysis, lexicon = self._analysis, self._analysis.lexicon
        adjectives = analysis.word[self._phrases.core[phrases] - 1].tolist()
        nouns = self._phrases.term[phrases].tolist()
        terms = [
            lexicon.add(f"{analysis.words[adjective].lower()} {lexicon.spellings[noun]}")
            for adjective, noun in zip(adjectives, nouns, strict=True)
        ]
        return np.array(terms, dtype=np.int64)

    def _with_complement(self, at: Indices) -> Indices:
        lexicon, phrase = self._analysis.lexicon, self._units.phrase
        heads, complements = self._phrases.head_term[phrase[at]], self._phrases.term[phrase[at + 2]]
        terms = [
            lexicon.add(f"{lexicon.spellings[head]} of {lexicon.spellings[complement]}")
            for head, complement in zip(heads.tolist(), complements.tolist(), strict=True)
        ]
        return np.array(terms, dtype=np.int64)

    def _add(self, pattern: str, terms: Indices, class_units: Indices, sentences: Indices) -> None:
        """A class such as "musical keyboard instrument" counts by head, compound and in full."""
        analysis, phrases = self._analysis, self._phrases
        phrase = self._units.phrase[class_units]
        compound = np.flatnonzero(phrases.term[phrase] != phrases.head_term[phrase])
        modified = np.flatnonzero(self._has_adjective[phrase])
        adjectives = analysis.word[phrases.core[phrase[modified]] - 1].tolist()
        classified = modified[np.array([_classifies(analysis.words[a]) for a in adjectives], bool)]
        has_complement = self._has_complement[class_units]
        complete = np.flatnonzero(~(has_complement & self._incomplete[phrase]))
        completed = np.flatnonzero(has_complement)
        rows = np.concatenate([complete, completed, compound, classified])
        classes = np.concatenate(
            [
                phrases.head_term[phrase[complete]],
                self._with_complement(class_units[completed]),
                phrases.term[phrase[compound]],
                self._with_adjective(phrase[classified]),
            ]
        )
        names = analysis.lexicon.is_name
        is_name = np.array([names[term] for term in terms.tolist()], dtype=bool)[rows]
        for relation, wanted in (("hypernym", ~is_name), ("instance", is_name)):
            keep = wanted & (terms[rows] != classes)
            self._evidence.add(
                relation, pattern, terms[rows[keep]], classes[keep], sentences[rows[keep]]
            )


@cache
def _classifies(adjective: str) -> bool:
    evaluates = adjective in noun_classes.EVALUATIVE_ADJECTIVES
    return not evaluates and bool(noun_classes.CLASSIFYING_ADJECTIVE.match(adjective))


def _names_topic(subject: list[str], title: str) -> bool:
    stems = {word[:4] for word in title.lower().split() if word not in ("the", "of", "in", "and")}
    return any(word[:4].lower() in stems or word[:-1].lower() in stems for word in subject)
