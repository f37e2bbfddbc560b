"""Keeping the encoder's stereotypes out of a choice between people of unknown gender.

The encoder learnt that a nurse is "she". So where "he" or "she" may mean a common noun whose
gender the text has not shown, the sentences are read again with the pronoun's gender swapped. The
two readings together decide among those nouns, and between them and no antecedent.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from coref_features.resolver.document import Gender, Kind, Mention, Number, Token
from coref_features.resolver.encoder.encoding import Encoder, Passage, PreparedText
from coref_features.resolver.encoder.inputs import batch_of
from coref_features.resolver.encoder.network import Weights, mean_logits
from coref_features.resolver.encoder.transformer import EncoderInput
from coref_features.resolver.encoder.windows import Window
from coref_features.resolver.learning.boosting import Indices
from extractors.english.gendered_nouns import OTHER_GENDER, is_gendered
from extractors.english.pronouns import PRONOUNS

# A second reading costs time, so the choices must be likely together, and two of them possible.
_LEAST_TOGETHER, _LEAST_FOR_NOUN, _LEAST_FOR_NONE = 0.2, 1e-3, 0.05
_LINKED, _RULED_OUT = -1.0, -12.0  # log odds. The linker too accepts less than even odds
_REACH = 120  # word pieces, on either side of the pronoun


@dataclass(frozen=True, eq=False)
class SwappedPassage(Passage):
    """Its last row is the pronoun, and the others are its earlier candidates in the window."""

    pieces: Indices

    @cached_property
    def anaphors(self) -> Indices:
        return self.rows[-1:]

    @property
    def candidates(self) -> Indices:
        rows = self.text.candidates[self.anaphors]
        return np.where(np.isin(rows, self.rows), rows, -1)

    @cached_property
    def input(self) -> EncoderInput:
        starts = self.text.pieces.starts
        heads = self.text.cores[self.visible, 1] - 1
        return EncoderInput(self.pieces, starts[heads] - starts[self.window.start])


def average_over_genders(
    networks: Sequence[Weights],
    encoder: Encoder,
    text: PreparedText,
    odds: NDArray[np.float32],
    in_chain: NDArray[np.float32],
) -> None:
    """In place. Names and pronouns keep the chances that they had."""
    choices = list(_open_choices(text, odds[:, :, 0]))
    passages = [_swapped(text, *choice, encoder) for choice in choices]
    readings = zip(choices, passages, encoder.encode(passages), strict=True)
    for (pronoun, nouns), passage, encoded in readings:
        swapped = mean_logits(networks, batch_of(passage, encoded))
        places = np.isin(passage.candidates[0], nouns)
        before = odds[pronoun, places]
        mean = (before + swapped.antecedents[0, places]) / 2
        odds[pronoun] += _with_none(mean) - _with_none(before)
        odds[pronoun, places] = mean
        # Whether anything refers back to a noun is the same question again.
        in_chain[nouns] = (in_chain[nouns] + swapped.in_chain[np.isin(passage.rows, nouns)]) / 2
    _keep_shown_genders(text, odds)


def _keep_shown_genders(text: PreparedText, odds: NDArray[np.float32]) -> None:
    """After "the nurse … his", the network may still give "she" to the nurse.

    That link will be refused, so its odds go to the other nouns, and not to having no antecedent.
    """
    mentions, best = text.table.mentions, odds[:, :, 0].argmax(axis=1)
    is_open = np.array([_is_of_either_gender(mention) for mention in mentions])
    chain, shown = np.arange(len(mentions)), np.zeros(len(mentions), dtype=int)
    for row, (mention, candidates) in enumerate(zip(mentions, text.candidates, strict=True)):
        own, gender = odds[row], mention.gender if mention.head.lower in OTHER_GENDER else 0
        is_other = is_open[candidates] & ~np.isin(shown[chain[candidates]], (0, gender))
        if gender and is_other[best[row]]:
            rivals = is_open[candidates] & ~is_other & (candidates < row)
            rivals &= own[:, 0] - _with_none(own[:, 0]) > np.log(_LEAST_FOR_NOUN)
            if rivals.any():
                own[rivals] += logsumexp(own[rivals | is_other], 0) - logsumexp(own[rivals], 0)
                own[is_other] = _RULED_OUT
                best[row] = own[:, 0].argmax()
        # A noun's link to an earlier pronoun is too doubtful to give it that gender.
        is_sure = gender or mentions[candidates[best[row]]].kind is not Kind.PRONOUN
        if is_sure and own[best[row], 0] > _LINKED:
            chain[row] = chain[candidates[best[row]]]
        shown[chain[row]] = shown[chain[row]] or gender


def _with_none(odds: NDArray[np.float32]) -> NDArray[np.float32]:
    """The log of the summed odds of some candidates, and of having no antecedent."""
    return np.logaddexp(logsumexp(odds, axis=0), 0)


def _open_choices(text: PreparedText, odds: NDArray[np.float32]) -> Iterator[tuple[int, Indices]]:
    """A pronoun's row, and those of the nouns that it may mean."""
    mentions, places = text.table.mentions, text.pieces.starts[text.cores[:, 0]]
    chances = np.exp(odds - _with_none(odds.T)[:, None])
    best, none = odds.argmax(axis=1), 1 - chances.sum(axis=1)
    is_open = np.array([_is_of_either_gender(mention) for mention in mentions])
    # Of each rough chain, by its first row: whether it has a name or a gender so far.
    chain, is_shown = np.arange(len(mentions)), np.zeros(len(mentions), dtype=bool)
    for row, (mention, candidates) in enumerate(zip(mentions, text.candidates, strict=True)):
        if mention.kind is Kind.PRONOUN and mention.head.lower in OTHER_GENDER:
            rivals = is_open[candidates] & ~is_shown[chain[candidates]] & (candidates < row)
            rivals &= (chances[row] > _LEAST_FOR_NOUN) & (
                abs(places[row] - places[candidates]) < _REACH
            )
            choices = rivals.sum() + (none[row] > _LEAST_FOR_NONE)
            if choices > 1 and chances[row, rivals].sum() + none[row] > _LEAST_TOGETHER:
                yield row, np.sort(candidates[rivals])
        if none[row] < 0.5:
            chain[row] = chain[candidates[best[row]]]
        has_gender = mention.gender in (Gender.MASCULINE, Gender.FEMININE)
        is_shown[chain[row]] |= has_gender or (mention.kind is Kind.NAME and not is_open[row])


def _is_of_either_gender(mention: Mention) -> bool:
    head = mention.head
    # The tagger takes "the CEO" for a name.
    is_title = mention.kind is Kind.NAME and mention.determiner and not head.entity
    words = (head, *(child for child in head.children if child.dep in ("amod", "compound")))
    return (
        bool(mention.kind is Kind.NOMINAL or is_title)
        and mention.number is not Number.PLURAL
        and head.child("appos") is None
        and not any(is_gendered(word.lemma.lower()) for word in words)
    )


def _swapped(text: PreparedText, row: int, nouns: Indices, encoder: Encoder) -> SwappedPassage:
    """The sentences from the first noun's to the pronoun's, with its gender swapped from it on."""
    parsed, (ids, starts, ends) = text.table.parsed, text.pieces
    sentences, pronoun = parsed.document.sentences, text.table.mentions[row].head
    first, last = text.cores[nouns, 0].min(), text.cores[[*nouns, row], 1].max()
    near = np.searchsorted(starts, starts[pronoun.index] + np.array([-_REACH, _REACH]))
    start = max(sentences[parsed.tokens[first].sentence].start, int(near[0]))
    end = max(min(sentences[pronoun.sentence].end, int(near[1])), int(last))
    pieces = ids[starts[start] : ends[end - 1]].copy()
    gender = PRONOUNS[pronoun.lower].gender
    for token in parsed.tokens[pronoun.index : end]:
        if token.lower in OTHER_GENDER and PRONOUNS[token.lower].gender == gender:
            # With a space before it, each of these is one piece.
            place = slice(starts[token.index] - starts[start], ends[token.index] - starts[start])
            pieces[place] = encoder.transformer.pieces_of(f" {_other(token)}")[0]
    rows = np.sort(text.candidates[row])
    inside = (
        (rows >= 0) & (rows < row) & (text.cores[rows, 0] >= start) & (text.cores[rows, 1] <= end)
    )
    return SwappedPassage(text, Window(start, start, end), np.append(rows[inside], row), pieces)


def _other(pronoun: Token) -> str:
    is_possessive = pronoun.lower == "her" and pronoun.dep == "poss"
    word = "his" if is_possessive else OTHER_GENDER[pronoun.lower]
    return word.capitalize() if pronoun.text[0].isupper() else word
