"""The arrays that the network reads: the encoder's output, with a little of what the parse says."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.encoder.encoding import Encoded, Passage
from coref_features.resolver.learning.boosting import Indices, column_names
from coref_features.resolver.linking import pairs
from coref_features.resolver.mentions.codes import DEP_CODES, ENTITY_CODES, TAG_CODES
from coref_features.resolver.mentions.neural import EDGE_OFFSETS

CODES = 48  # the most values that a category has
WORD_CATEGORIES, EDGE_CATEGORIES = 3, 2
MENTION_CATEGORIES = column_names("kind family determiner role number person")
MENTION_VALUES = column_names(
    "coordination reflexive empty length words_before_head has_preposition has_clause "
    "has_apposition within_name conjunct heading quoted has_speaker lemma_before lemma_after "
    "core_before core_after text_before text_after spelled_out_before new_words sentence_number"
)
PAIR_VALUES = column_names(
    "sentence_distance mention_distance head_distance same_text same_core same_head same_lemma "
    "same_stem described_as head_in_antecedent head_in_anaphor same_given_name same_possessor "
    "shared_words anaphor_extra_words antecedent_extra_words anaphor_modifiers_shared "
    "anaphor_names_shared anaphor_numbers_shared subject_nearness subject_binds is_cataphor "
    "nested same_verb parallel same_speaker is_quoted same_participant same_participant_ahead "
    "agree_gender agree_number is_visible"
)
_PAIR_FEATURES = (pairs.distance, pairs.strings, pairs.modifiers, pairs.grammar, pairs.speech)


class NetworkInput(NamedTuple):
    """A passage's own words and mentions, then the earlier ones that are candidates.

    An index of -1 is padding.
    """

    states: NDArray[np.float16]
    word_codes: NDArray[np.int32]
    # For each mention.
    words: NDArray[np.int32]
    mention_codes: NDArray[np.int32]
    mention_values: NDArray[np.float16]
    # For each anaphor: its mention, its candidates' mentions, and the words that it may reach to.
    anaphors: NDArray[np.int32]
    candidates: NDArray[np.int32]
    attention: NDArray[np.uint8]
    pair_values: NDArray[np.float16]
    edges: NDArray[np.int32]
    edge_codes: NDArray[np.int32]


def batches(passages: Sequence[Passage], encoded: Iterator[Encoded]) -> Iterator[NetworkInput]:
    """For one document's passages, taking no more of `encoded` than is theirs."""
    text = None
    for passage, found in zip(passages, encoded, strict=False):
        if passage.text is not text:
            text = passage.text
            # Only these words can be wanted by a later window.
            heads = np.unique(text.cores[:, 1] - 1)
            kept = np.zeros((len(heads), found.states.shape[1]), dtype=np.float16)
        _, start, end = passage.window
        own = slice(*np.searchsorted(heads, [start, end]))
        kept[own] = found.states[heads[own] - start]
        rows = mention_rows(passage)
        outside = np.setdiff1d(text.cores[rows, 1] - 1, np.arange(start, end))
        states = np.concatenate([found.states, kept[np.searchsorted(heads, outside)]])
        yield _batch(passage, rows, np.append(np.arange(start, end), outside), states, found)


def batch_of(passage: Passage, encoded: Encoded) -> NetworkInput:
    """For a passage whose candidates are all among its own words."""
    words = np.arange(passage.window.start, passage.window.end)
    return _batch(passage, passage.rows, words, encoded.states, encoded)


def mention_rows(passage: Passage) -> Indices:
    return np.append(passage.rows, np.setdiff1d(passage.candidates, [-1, *passage.rows]))


def _batch(
    passage: Passage, rows: Indices, words: Indices, states: NDArray[np.float16], found: Encoded
) -> NetworkInput:
    table = passage.text.table
    tokens = [table.parsed.tokens[word] for word in words]
    word_codes = [(TAG_CODES[t.tag], DEP_CODES[t.dep], ENTITY_CODES[t.entity]) for t in tokens]
    edges, edge_codes = _edges(passage)
    return NetworkInput(
        states,
        _codes(np.array(word_codes)),
        _places(passage.text.cores[rows, 1] - 1, words),
        _codes(np.stack([table.columns[name][rows] for name in MENTION_CATEGORIES], axis=1)),
        _squashed(np.stack([table.columns[name][rows] for name in MENTION_VALUES], axis=1)),
        _places(passage.anaphors, rows),
        _places(passage.candidates, rows),
        np.asarray(found.attention),
        _pair_values(passage),
        edges.astype(np.int32),
        _codes(edge_codes),
    )


def _pair_values(passage: Passage) -> NDArray[np.float16]:
    table, candidates = passage.text.table, passage.candidates
    anaphors = np.broadcast_to(passage.anaphors[:, None], candidates.shape).ravel()
    a, b = pairs.Side(table, candidates.ravel()), pairs.Side(table, anaphors)
    columns = {f"agree_{name}": pairs.agree(a[name], b[name]) for name in ("gender", "number")}
    columns["is_visible"] = np.isin(a.rows, passage.visible) & np.isin(b.rows, passage.visible)
    for feature in _PAIR_FEATURES:
        columns |= feature(a, b)
    # A later candidate is shown as an earlier one would be, which is all that the network knows.
    is_later = a.rows > b.rows
    columns["nested"] &= ~is_later
    for name in ("sentence_distance", "mention_distance", "head_distance"):
        columns[name] = np.where(is_later, -columns[name], columns[name])
    values = np.stack([columns[name] for name in PAIR_VALUES], axis=1, dtype=np.float32)
    return _squashed(values).reshape(*candidates.shape, len(PAIR_VALUES))


def _edges(passage: Passage) -> tuple[Indices, Indices]:
    """Words of the head's sentence, coded by their distance from it and from the first guess."""
    table, (_, start, end) = passage.text.table, passage.window
    keys = {name: table.keys[name][passage.anaphors, None] for name in ("start", "end", "sentence")}
    places = table.keys["head_index"][passage.anaphors, None] + EDGE_OFFSETS.offsets
    sentence_of = np.array([token.sentence for token in table.parsed.tokens[start:end]])
    inside = (start <= places) & (places < end)
    inside &= sentence_of[(places - start).clip(0, end - start - 1)] == keys["sentence"]
    is_right = EDGE_OFFSETS.is_right
    past_guess = np.where(is_right, places - keys["end"] + 1, keys["start"] - places).clip(-4, 4)
    distance = np.broadcast_to(np.abs(EDGE_OFFSETS.offsets).clip(max=20), places.shape)
    codes = np.stack([past_guess + 4, distance], axis=2) + (CODES // 2 * is_right)[:, None]
    return np.where(inside, places - start, -1), codes


def _places(wanted: Indices, among: Indices) -> NDArray[np.int32]:
    order = np.argsort(among)
    found = order[np.searchsorted(among, wanted, sorter=order)]
    return np.where(wanted >= 0, found, -1).astype(np.int32)


def _codes(values: NDArray[Any]) -> NDArray[np.int32]:
    """Each column's values get rows of their own in a shared table of embeddings."""
    return (values.clip(max=CODES - 1) + CODES * np.arange(values.shape[-1])).astype(np.int32)


def _squashed(values: NDArray[Any]) -> NDArray[np.float16]:
    return (np.sign(values) * np.log1p(np.abs(values))).astype(np.float16)
