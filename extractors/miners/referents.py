"""What a document's descriptions may refer to: an article's topic, or a story's main names."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Indices, Mask
from extractors.english.noun_classes import EMPTY_NOUNS
from extractors.english.noun_kinds import Kind, kinds_of
from extractors.english.wordlists import DESIGNATORS, MONTHS, TITLES
from extractors.miners.neighbourhood import Neighbourhood
from extractors.miners.titles import topic_of
from extractors.miners.topics import Topic, topics_by_document

# Not the noun of "the day Quill closed".
_NAMEABLE = Kind.PERSON | Kind.GROUP | Kind.PLACE | Kind.NATURE | Kind.ARTIFACT | Kind.MESSAGE
_MOST_TYPES = 4
_MAIN_NAMES = 2  # of a story
_REACH = 2  # sentences, for which a name that is no topic stays in mind


@dataclass(frozen=True)
class Referents:
    """They are numbered in the order of their documents."""

    term: Indices  # in the lexicon
    own_noun: Indices  # the head of a topic that is a common noun, or -1
    is_topic: Mask
    typed: Indices  # a referent for each of `types`, in order
    types: Indices  # in the lexicon
    mentioned: Indices  # for each phrase, the referent that it names, or -1
    _document: Indices
    _analysis: Analysis

    def near(self, phrases: Indices) -> tuple[Indices, Indices]:
        """Each phrase with its article's topic, or with each main name that came just before."""
        analysis = self._analysis
        sentences = analysis.sentence[analysis.phrases.head]
        place, referent = _matches(self._document, analysis.sentence_document[sentences[phrases]])
        phrase, mentions = phrases[place], np.flatnonzero(self.mentioned >= 0)
        named = np.sort(np.append(self.mentioned[mentions] << 32 | sentences[mentions], -1 << 32))
        here = referent << 32 | sentences[phrase]
        is_recent = here - named[np.searchsorted(named, here) - 1] <= _REACH
        keep = self.is_topic[referent] | is_recent
        return phrase[keep], referent[keep]

    def types_of(self, referents: Indices) -> tuple[Indices, Indices]:
        """Every type of the given referents: which of them has it, and the type."""
        place, entry = _matches(self.typed, referents)
        return place, self.types[entry]


class _Referent(NamedTuple):
    term: int
    types: list[str]
    names: set[int]  # the terms by which its document mentions it
    is_topic: bool


def find_referents(analysis: Analysis, is_salient: Mask) -> Referents:
    """`is_salient` marks the phrases that are subjects or possessors."""
    phrases, lexicon = analysis.phrases, analysis.lexicon
    document_of = analysis.sentence_document[analysis.sentence[phrases.head]].astype(np.int64)
    names = np.flatnonzero(phrases.is_name)
    bounds = np.searchsorted(document_of[names], np.arange(len(analysis.documents) + 1)).tolist()
    topics, stories = topics_by_document(analysis), _Stories(analysis, is_salient)
    found: list[_Referent] = []
    documents: list[int] = []
    for number, (start, end) in enumerate(pairwise(bounds)):
        if number in topics:
            found += _topic(analysis, number, topics[number])
        elif not analysis.documents[number].encyclopedic:
            found += stories.main_names(names[start:end])
        documents += [number] * (len(found) - len(documents))

    typed = [(n, lexicon.add(noun)) for n, each in enumerate(found) for noun in each.types]
    called = {documents[n] << 32 | term: n for n, each in enumerate(found) for term in each.names}
    # "The novel" mentions an article's topic as surely as its title does.
    called |= {documents[n] << 32 | noun: n for n, noun in typed if found[n].is_topic}
    keys = np.array(sorted(called), np.int64)
    may_mention = phrases.is_name | (phrases.determiner == Determiner.DEFINITE) & ~phrases.plural
    phrase, key = _matches(keys, np.where(may_mention, document_of << 32 | phrases.head_term, -1))
    mentioned = np.full(len(phrases), -1)
    mentioned[phrase] = np.array([called[each] for each in keys.tolist()], np.int64)[key]
    own_nouns = [
        -1 if lexicon.is_name[t] else lexicon.add(lexicon.spellings[t].rpartition(" ")[2])
        for t, *_ in found
    ]
    owners, types = np.array(typed, np.int64).reshape(-1, 2).T
    return Referents(
        term=np.array([each.term for each in found], np.int64),
        own_noun=np.array(own_nouns, np.int64),
        is_topic=np.array([each.is_topic for each in found], bool),
        typed=owners,
        types=types,
        mentioned=mentioned,
        _document=np.array(documents, np.int64),
        _analysis=analysis,
    )


def _matches(keys: Indices, wanted: Indices) -> tuple[Indices, Indices]:
    """Every place in `wanted` with every place in the sorted `keys` that has the same value."""
    starts, ends = (np.searchsorted(keys, wanted, side) for side in ("left", "right"))
    sizes = ends - starts
    place = np.repeat(np.arange(len(wanted)), sizes)
    return place, np.arange(len(place)) + (starts - sizes.cumsum() + sizes)[place]


def _topic(analysis: Analysis, document: int, topic: Topic) -> list[_Referent]:
    term = topic_of(analysis.documents[document], analysis)
    if term is None:
        return []
    lexicon = analysis.lexicon
    last_word = lexicon.find(lexicon.spellings[term].rpartition(" ")[2], is_name=True)
    is_person = topic.pronoun in ("masculine", "feminine")
    names = {term, last_word} if is_person and last_word is not None else {term}
    types = list(dict.fromkeys([*topic.types, *topic.listed, *topic.later_types]))[:_MOST_TYPES]
    return [_Referent(term, types, names, is_topic=True)]


class _Stories:
    """Reads documents that are not about their titles."""

    def __init__(self, analysis: Analysis, is_salient: Mask) -> None:
        self._analysis, self._is_salient = analysis, is_salient
        phrases, around = analysis.phrases, Neighbourhood(analysis)
        is_type = ~phrases.is_name & ~phrases.plural & ~analysis.has_head(EMPTY_NOUNS)
        gap = phrases.start[1:] - phrases.head[:-1]
        after = around.next(phrases.head[:-1])
        is_defined = (gap == 2) & around.has_lemma(after, (",", "be"))
        is_defined &= phrases.determiner[1:] == Determiner.INDEFINITE
        # The noun in "Quill, a bank", in "Quill is a bank" or in "the bank Quill".
        self._type = np.full(len(phrases), -1)
        later = np.flatnonzero(is_defined & is_type[1:])
        self._type[later] = phrases.head_term[later + 1]
        is_title = (gap == 1) & (after != around.outside) & is_type[:-1]
        earlier = np.flatnonzero(is_title & (phrases.determiner[1:] == Determiner.NONE))
        self._type[earlier + 1] = phrases.head_term[earlier]

    def main_names(self, chosen: Indices) -> list[_Referent]:
        """Among the phrases of one document's names, those that most often act or own."""
        spellings = self._analysis.lexicon.spellings
        columns = (self._analysis.phrases.term, self._is_salient, self._type)
        fuller: dict[str, int] = {}  # Ann Lee, for "Lee"
        salience: Counter[int] = Counter()
        names: defaultdict[int, set[int]] = defaultdict(set)
        types: defaultdict[int, list[str]] = defaultdict(list)
        for term, is_salient, noun in zip(*(c[chosen].tolist() for c in columns), strict=True):
            words = spellings[term].split()
            full = fuller.setdefault(spellings[term], term)
            for word in (words[0], words[-1]):
                fuller.setdefault(word, full)
            names[full].add(term)
            salience[full] += is_salient and words[0].lower() not in MONTHS
            if noun >= 0 and kinds_of(spellings[noun])[0] & _NAMEABLE:
                types[full].append(spellings[noun])
        main = [term for term, times in salience.most_common(_MAIN_NAMES) if times]
        return [
            _Referent(term, _types(spellings[term], types[term]), names[term], is_topic=False)
            for term in main
        ]


def _types(name: str, stated: list[str]) -> list[str]:
    """Quill Bank is a bank, whatever else the story calls it."""
    first, *others = name.lower().split()
    own = [word for word in others[-1:] if word in DESIGNATORS and kinds_of(word)[0]]
    own += [first] if others and first in TITLES else []
    return list(dict.fromkeys([*stated, *own]))[:_MOST_TYPES]
