"""Base noun phrases: each token gets a role, and a table says which roles go on to which."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from extractors.analyser.analysis import Determiner, Indices, Mask, Phrases
from extractors.analyser.names import NameTokens
from extractors.analyser.stream import Is, Stream
from extractors.base.terms import Lexicon
from extractors.english.function_words import DETERMINERS

LONGEST_COMPOUND = 4  # nouns; a longer one keeps its end


class _Role(IntEnum):
    OUTSIDE = 0
    PREDETERMINER = 1
    DETERMINER = 2
    NUMBER = 3
    MODIFIER = 4
    NOUN = 5
    HONORIFIC = 6
    NAME = 7


_FOLLOWERS = {
    _Role.PREDETERMINER: [_Role.DETERMINER],
    _Role.DETERMINER: [_Role.NUMBER, _Role.MODIFIER, _Role.NOUN, _Role.HONORIFIC, _Role.NAME],
    _Role.NUMBER: [_Role.NUMBER, _Role.MODIFIER, _Role.NOUN, _Role.NAME],
    _Role.MODIFIER: [_Role.NUMBER, _Role.MODIFIER, _Role.NOUN, _Role.HONORIFIC, _Role.NAME],
    _Role.NOUN: [_Role.NOUN],
    _Role.HONORIFIC: [_Role.HONORIFIC, _Role.NAME],
    _Role.NAME: [_Role.NAME, _Role.NOUN],  # the Apollo program
}
_GOES_ON = np.array([b in _FOLLOWERS.get(a, ()) for a in _Role for b in _Role])
_DETERMINERS = {word: Determiner[kind] for kind, words in DETERMINERS.items() for word in words}


def find_phrases(stream: Stream, names: NameTokens, lemma: Indices, lexicon: Lexicon) -> Phrases:
    role = _roles(stream, names)
    goes_on = np.zeros(len(role), dtype=bool)
    goes_on[:-1] = _GOES_ON.take(role[:-1] * len(_Role) + role[1:])
    goes_on[stream.last] = False
    goes_on &= ~(names.inside & stream.where(Is.DATE) & ~stream.before(names.inside))
    head = np.flatnonzero(~goes_on & ((role == _Role.NOUN) | (role == _Role.NAME)))
    start = _run_starts(stream.after(goes_on), head)
    core = _run_starts(stream.after(goes_on) & (role == np.roll(role, 1)), head)
    is_name = role[head] == _Role.NAME
    core = np.where(is_name, core, np.maximum(core, head - LONGEST_COMPOUND + 1))

    term, head_term = lemma[head], lemma[head]
    term[is_name] = head_term[is_name] = _name_terms(stream, core[is_name], head[is_name], lexicon)
    compound = ~is_name & (core < head)
    term[compound] = _compound_terms(stream, core[compound], head[compound], lemma, lexicon)
    # The Bank of the Netherlands is one bank.
    plural = stream.tagged("NNS", "NNPS")[head]
    plural &= _run_starts(~(stream.where(Is.OF) & names.inside), head) <= core
    determiner = _determiners(stream, role, start)
    return Phrases(start, core, head, term, head_term, is_name, plural, determiner)


def _run_starts(continues: Mask, tokens: Indices) -> Indices:
    """For each token, the nearest one at or before it that does not continue a run."""
    places = np.arange(len(continues), dtype=np.int32)
    return np.maximum.accumulate(places * ~continues)[tokens].astype(np.int64)


def _roles(stream: Stream, names: NameTokens) -> Indices:
    noun = stream.tagged("NN", "NNS") & ~stream.where(Is.NOT_A_NOUN) | names.title
    noun &= ~(stream.where(Is.EXAMPLE) & stream.after(stream.where(Is.FOR)))
    determiner, number = stream.tagged("DT", "PRP$", "WP$"), stream.tagged("CD")
    adjective = stream.tagged("JJ", "JJR", "JJS") & ~names.inside
    opener = determiner | stream.tagged("POS")
    nominal = noun | names.inside | adjective

    # "a newly built house", "of dried fruit"; but "by eating fruit" has a verb.
    adverb = stream.tagged("RB", "RBR", "RBS")
    adverb &= stream.after(opener | adverb & stream.after(opener))
    attributive = stream.after(opener | adjective | number | adverb)
    preposition = stream.tagged("IN") & ~stream.where(Is.CLAUSE_OPENER)
    participle = stream.tagged("VBN", "VBG") & attributive
    participle |= stream.tagged("VBN") & stream.after(preposition)
    modifier = adjective | participle & stream.before(nominal)
    modifier |= adverb & stream.before(modifier | adverb)
    # "a small, green and bitter fruit"; but "is small and green fruit is" has two clauses.
    predicative = stream.after(stream.tagged("VBZ", "VBP", "VBD", "VB", "RB") & ~adverb)
    listed = stream.after(modifier & ~predicative) & stream.before(adjective)
    modifier |= stream.tagged(",", "CC") & listed
    # "an orally active, highly selective drug", "a new widely used tool"
    quality = adjective | stream.tagged("VBN")
    first = quality & stream.after(opener | adverb)
    joiner = stream.tagged(",", "CC") & stream.after(first)
    degree = stream.tagged("RB") & stream.after(first | joiner)
    second = quality & stream.after(degree | joiner) & stream.before(nominal)
    degree &= stream.before(second)
    joiner &= stream.before(second | degree)
    first &= stream.before(degree | joiner)
    modifier |= first | joiner | degree | second | adverb & stream.before(first)
    modifier |= stream.tagged("``") & stream.after(opener | modifier) & stream.before(nominal)

    role = np.zeros(len(noun), np.int8)
    for mask, value in (
        (stream.tagged("PDT"), _Role.PREDETERMINER),
        (determiner, _Role.DETERMINER),
        (number, _Role.NUMBER),
        (modifier, _Role.MODIFIER),
        (noun, _Role.NOUN),
        (names.honorific, _Role.HONORIFIC),
        (names.inside, _Role.NAME),
    ):
        np.maximum(role, mask * np.int8(value), out=role)
    return role


def _joined(words: Sequence[str], word: Indices, first: Indices, last: Indices) -> list[str]:
    """The words from `first` to `last`, a length at a time."""
    texts = np.empty(len(first), dtype=object)
    lengths = last - first + 1
    for length in np.unique(lengths).tolist():
        chosen = np.flatnonzero(lengths == length)
        numbers = word[first[chosen, None] + np.arange(length)].ravel().tolist()
        parts = map(words.__getitem__, numbers)
        texts[chosen] = list(map(" ".join, zip(*[parts] * length, strict=True)))
    return texts.tolist()


def _name_terms(stream: Stream, core: Indices, head: Indices, lexicon: Lexicon) -> list[int]:
    spellings = _joined(stream.words, stream.word, core, head)
    numbers = {
        text: lexicon.add(text.replace(" 's ", "'s "), True) for text in dict.fromkeys(spellings)
    }
    return list(map(numbers.__getitem__, spellings))


def _compound_terms(
    stream: Stream, core: Indices, head: Indices, lemma: Indices, lexicon: Lexicon
) -> list[int]:
    """Only the head loses its plural: "sports cars" gives "sports car"."""
    spellings = [
        lower if text[1:] == lower[1:] else text
        for text, lower in zip(stream.words, stream.lower, strict=True)
    ]
    modifiers = _joined(spellings, stream.word, core, head - 1)
    heads = map(lexicon.spellings.__getitem__, lemma[head].tolist())
    return [lexicon.add(f"{first} {last}") for first, last in zip(modifiers, heads, strict=True)]


def _determiners(stream: Stream, role: Indices, start: Indices) -> Indices:
    kinds = np.array([_DETERMINERS.get(text, 0) for text in stream.lower], np.int8)
    determiner = kinds[stream.word[start + (role[start] == _Role.PREDETERMINER)]]
    determiner[role[start] == _Role.NUMBER] = Determiner.QUANTIFIER
    determiner[stream.after(stream.tagged("POS"))[start]] = Determiner.POSSESSIVE
    return determiner
