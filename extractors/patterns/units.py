"""Sentences as streams of units: a whole noun phrase, or one other token.

What would only get in a pattern's way is left out: quotation marks, most adverbs, asides in
brackets, possessors, and the "kind of" in "a kind of fish".
"""

from dataclasses import dataclass
from enum import IntEnum
from weakref import WeakKeyDictionary

import numpy as np

from extractors.analyser.analysis import TAGS, Analysis, Determiner, Indices, Mask
from extractors.english.function_words import LIST_OPENERS, MEANINGFUL_ADVERBS
from extractors.english.noun_classes import KIND_NOUNS


class Unit(IntEnum):
    OTHER = 0
    PHRASE = 1
    FINITE_VERB = 2
    PARTICIPLE = 3  # past
    VERB = 4  # any other form
    PREPOSITION = 5
    CONJUNCTION = 6
    COMMA = 7
    RELATIVE = 8
    ADJECTIVE = 9
    STOP = 10  # punctuation that closes a clause
    BOUNDARY = 11  # stands before each sentence, and after the last


class Marker(IntEnum):
    """A word before a phrase's noun that patterns care about."""

    NONE = 0
    OTHER = 1
    SUCH = 2
    KIND = 3  # "a kind of" was looked through
    EXAMPLE = 4  # so was "examples of"


_UNIT_OF_TAG = {
    **dict.fromkeys(("VBD", "VBP", "VBZ", "MD"), Unit.FINITE_VERB),
    **dict.fromkeys(("VB", "VBG"), Unit.VERB),
    **dict.fromkeys(("IN", "TO"), Unit.PREPOSITION),
    **dict.fromkeys(("WDT", "WP"), Unit.RELATIVE),
    **dict.fromkeys((".", ":", "-RRB-"), Unit.STOP),
    **dict.fromkeys((",", "-LRB-"), Unit.COMMA),
    "VBN": Unit.PARTICIPLE,
    "CC": Unit.CONJUNCTION,
    "JJ": Unit.ADJECTIVE,
}
_LONGEST_ASIDE = 60
_PADDING = 4  # boundaries at both ends, so that a unit's neighbours can always be indexed


@dataclass(frozen=True)
class Units:
    # One entry a unit.
    kind: Indices
    token: Indices  # a phrase's head
    phrase: Indices  # -1 for other units
    sentence: Indices
    # One entry a phrase.
    marker: Indices
    owner: Indices  # the phrase before its "'s", or -1

    def is_any(self, *kinds: Unit) -> Mask:
        return np.logical_or.reduce([self.kind == int(kind) for kind in kinds])


_cache: WeakKeyDictionary[Analysis, Units] = WeakKeyDictionary()


def units_of(analysis: Analysis) -> Units:
    """Several extractors share the work."""
    if analysis not in _cache:
        _cache[analysis] = _make_units(analysis)
    return _cache[analysis]


def covered(size: int, starts: Indices, ends: Indices) -> Mask:
    """Which of `size` positions lie in one of the spans. `ends` are exclusive."""
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return np.cumsum(steps[:size]) > 0


def _make_units(analysis: Analysis) -> Units:
    phrases, size = analysis.phrases, len(analysis.tag)
    owner = _follows_phrase_and(analysis, analysis.has_tag("POS"))
    kind_noun = _kind_nouns(analysis)
    absorbed = np.concatenate([owner[owner >= 0], kind_noun[kind_noun >= 0]])

    dropped = analysis.has_tag("``", "''") | _asides(analysis)
    dropped |= analysis.has_tag("RB", "RBR", "RBS") & ~analysis.has_lemma(*MEANINGFUL_ADVERBS)
    dropped |= covered(size, phrases.start, phrases.head)
    dropped[phrases.head[absorbed]] = dropped[phrases.head[absorbed] + 1] = True

    kinds = np.array([_UNIT_OF_TAG.get(tag, Unit.OTHER) for tag in TAGS], np.uint8)[analysis.tag]
    kinds[phrases.head] = Unit.PHRASE
    phrase_at = np.full(size, -1, np.int32)
    phrase_at[phrases.head] = np.arange(len(phrases))

    tokens = np.flatnonzero(~dropped)
    sentences = analysis.sentence[tokens]
    openings = np.flatnonzero(np.diff(sentences, prepend=-1))
    gaps = np.concatenate([np.zeros(_PADDING, int), openings, np.full(_PADDING, len(tokens))])
    opened = np.concatenate([np.zeros(_PADDING, int), sentences[openings], np.zeros(_PADDING, int)])
    return Units(
        kind=np.insert(kinds[tokens], gaps, Unit.BOUNDARY),
        token=np.insert(tokens, gaps, 0),
        phrase=np.insert(phrase_at[tokens], gaps, -1),
        sentence=np.insert(sentences, gaps, opened),
        marker=_markers(analysis, kind_noun),
        owner=owner,
    )


def _follows_phrase_and(analysis: Analysis, joiner: Mask) -> Indices:
    """For each phrase, the one before it if just a `joiner` token parts them, or else -1."""
    phrases = analysis.phrases
    later = np.flatnonzero(phrases.start[1:] == phrases.head[:-1] + 2) + 1
    later = later[joiner[phrases.start[later] - 1]]
    later = later[
        analysis.sentence[phrases.head[later - 1]] == analysis.sentence[phrases.head[later]]
    ]
    earlier = np.full(len(phrases), -1, np.int32)
    earlier[later] = later - 1
    return earlier


def _kind_nouns(analysis: Analysis) -> Indices:
    phrases = analysis.phrases
    earlier = _follows_phrase_and(analysis, analysis.has_lemma("of"))
    is_kind = analysis.has_head(KIND_NOUNS)
    is_example = analysis.has_lemma("example")[phrases.head]
    bare = (phrases.determiner == Determiner.NONE) & ~phrases.is_name
    wanted = is_kind[earlier] & bare
    wanted |= is_example[earlier] & (
        bare & phrases.plural | (phrases.determiner == Determiner.INDEFINITE)
    )
    wanted &= (earlier >= 0) & (phrases.determiner[earlier] != Determiner.NEGATIVE)
    return np.where(wanted, earlier, -1)


def _markers(analysis: Analysis, kind_noun: Indices) -> Indices:
    phrases = analysis.phrases
    marker = np.where(kind_noun >= 0, Marker.KIND, Marker.NONE).astype(np.uint8)
    opening = np.where(kind_noun >= 0, phrases.start[kind_noun], phrases.start)
    for value, word in ((Marker.OTHER, "other"), (Marker.SUCH, "such")):
        seen = np.concatenate([[0], np.cumsum(analysis.has_lemma(word))])
        marker[seen[phrases.core] > seen[opening]] = value
    is_example = analysis.has_lemma("example")[phrases.head[kind_noun]]
    marker[(kind_noun >= 0) & is_example] = Marker.EXAMPLE
    return marker


def _asides(analysis: Analysis) -> Mask:
    """Tokens in brackets, unless these open a list of examples."""
    size = len(analysis.tag)
    opens = np.flatnonzero(analysis.has_tag("-LRB-")[:-1])
    closes = np.flatnonzero(analysis.has_tag("-RRB-"))
    following = np.searchsorted(closes, opens)
    opens, ends = opens[following < len(closes)], closes[following[following < len(closes)]]
    aside = (analysis.sentence[opens] == analysis.sentence[ends]) & (ends - opens < _LONGEST_ASIDE)
    aside &= ~analysis.has_lemma(*LIST_OPENERS)[opens + 1]
    verb = np.minimum(opens[:, None] + (2, 3, 4), ends[:, None])  # "(which may also include"
    includes = analysis.has_lemma("include")[verb].any(axis=1)
    aside &= ~(analysis.has_lemma("which")[opens + 1] & includes)
    return covered(size, opens[aside], ends[aside] + 1)
