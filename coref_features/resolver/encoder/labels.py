"""A corpus's chains as the network's targets, under each scheme that annotates a document."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Chain, Kind
from coref_features.resolver.encoder.candidates import WIDTH
from coref_features.resolver.encoder.encoding import Passage
from coref_features.resolver.encoder.inputs import mention_rows
from coref_features.resolver.learning.boosting import Indices
from coref_features.resolver.mentions.anchors import Anchor, anchor_of
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.neural import EDGE_OFFSETS

UNKNOWN = -1


class Annotation(NamedTuple):
    chains: Sequence[Chain]
    # Whether only some mentions are marked, so that nothing is known of the rest.
    partial: bool = False


class Labels(NamedTuple):
    """1, 0 or UNKNOWN, with a last axis of schemes. A first candidate stands for having none."""

    in_chain: NDArray[np.int8]
    is_anaphor: NDArray[np.int8]
    antecedents: NDArray[np.int8]
    noun_antecedents: NDArray[np.int8]
    edges: NDArray[np.int8]


def labels_of(
    passages: Sequence[Passage], annotations: Mapping[int, Annotation], schemes: int
) -> Iterator[Labels]:
    """For the passages of one document."""
    gold = {s: _gold(passages[0].text.table, each.chains) for s, each in annotations.items()}
    for passage in passages:
        mentions, anaphors = len(mention_rows(passage)), len(passage.anaphors)
        shapes = [(mentions,)] * 2 + [(anaphors, 1 + WIDTH)] * 2
        shapes.append((anaphors, len(EDGE_OFFSETS.offsets)))
        labels = Labels(*(np.full((*shape, schemes), UNKNOWN, dtype=np.int8) for shape in shapes))
        for scheme, annotation in annotations.items():
            of_scheme = Labels(*(values[..., scheme] for values in labels))
            _fill(of_scheme, passage, *gold[scheme], annotation.partial)
        yield labels


def _gold(table: MentionTable, chains: Sequence[Chain]) -> tuple[Indices, Indices]:
    """Each rough mention's chain or -1, and its right span: the longest that it heads."""
    rows = {Anchor(m.head, m.is_coordination): row for row, m in enumerate(table.mentions)}
    chain_of, spans = np.full(len(table), -1), np.zeros((len(table), 2), dtype=np.intp)
    marked = [(span, number) for number, chain in enumerate(chains) for span in chain]
    for span, number in sorted(marked, key=lambda each: each[0].end - each[0].start):
        if (row := rows.get(anchor_of(table.parsed, span))) is not None:
            chain_of[row], spans[row] = number, span
    return chain_of, spans


def _fill(labels: Labels, passage: Passage, chain: Indices, spans: Indices, partial: bool) -> None:
    table, anaphors, candidates = passage.text.table, passage.anaphors, passage.candidates
    is_marked = chain[anaphors, None] >= 0
    corefer = (chain[candidates] == chain[anaphors, None]) & is_marked
    right = np.where(candidates >= 0, corefer, UNKNOWN)
    if partial:
        labels.antecedents[:, 1:] = np.where(is_marked & (chain[candidates] >= 0), right, UNKNOWN)
        return
    labels.antecedents[:] = np.column_stack([~(right == 1).any(axis=1), right])
    # Most pronouns could simply follow another, and so would teach nothing about finding a noun.
    is_pronoun = table.columns["kind"] == Kind.PRONOUN
    again = is_pronoun[anaphors] & (table.columns["person"][anaphors] == 3)
    again &= ((right == 1) & is_pronoun[candidates]).any(axis=1)
    labels.noun_antecedents[again, 0] = 0
    labels.noun_antecedents[again, 1:] = np.where(is_pronoun[candidates], UNKNOWN, right)[again]

    is_anaphor = chain >= 0
    is_anaphor[np.unique(chain, return_index=True)[1]] = False
    labels.in_chain[: len(passage.rows)] = chain[passage.rows] >= 0
    labels.is_anaphor[: len(passage.rows)] = is_anaphor[passage.rows]
    places = table.keys["head_index"][anaphors, None] + EDGE_OFFSETS.offsets
    wanted = np.where(EDGE_OFFSETS.is_right, spans[anaphors, 1:] - 1, spans[anaphors, :1])
    reached = is_marked & (passage.window.start <= wanted) & (wanted < passage.window.end)
    labels.edges[:] = np.where(reached, places == wanted, UNKNOWN)
