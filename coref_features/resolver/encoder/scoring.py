"""Running trained networks over a document's passages."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import log_softmax, logsumexp

from coref_features.resolver.encoder.candidates import WIDTH
from coref_features.resolver.encoder.counterfactuals import average_over_genders
from coref_features.resolver.encoder.encoding import Encoder, Passage
from coref_features.resolver.encoder.inputs import NetworkInput
from coref_features.resolver.encoder.network import MASKED, Weights, mean_logits
from coref_features.resolver.mentions.anchors import Anchor
from coref_features.resolver.mentions.neural import EDGE_OFFSETS, LEFT_REACH, NeuralScores


def neural_scores(
    networks: Sequence[Weights],
    encoder: Encoder,
    passages: Sequence[Passage],
    batches: Iterable[NetworkInput],
) -> NeuralScores:
    """The mean of the networks' logits."""
    table = passages[0].text.table
    size, schemes = len(table) + 1, len(networks[0]["pair_bias_by_scheme"])
    in_chain, is_anaphor = np.zeros((2, size, schemes), dtype=np.float32)
    edges = np.full((size, len(EDGE_OFFSETS.offsets)), np.nan, dtype=np.float32)
    candidates = np.full((size, WIDTH), -1)
    odds = np.full((size, WIDTH, schemes), MASKED, dtype=np.float32)
    for passage, batch in zip(passages, batches, strict=True):
        if not len(passage.rows):
            continue
        logits, rows, anaphors = mean_logits(networks, batch), passage.rows, passage.anaphors
        in_chain[rows] = logits.in_chain[: len(rows)]
        is_anaphor[rows] = logits.is_anaphor[: len(rows)]
        candidates[anaphors], odds[anaphors] = passage.candidates, logits.antecedents
        for side in (slice(LEFT_REACH), slice(LEFT_REACH, None)) if len(anaphors) else ():
            edges[anaphors, side] = log_softmax(logits.edges[:, side, 0], axis=1)
    average_over_genders(networks, encoder, passages[0].text, odds, in_chain)

    is_later = candidates[:, -1] > np.arange(size)
    postcedents, forward_odds = np.where(is_later, candidates[:, -1], -1), odds[:, -1, 0].copy()
    candidates[is_later, -1], odds[is_later, -1] = -1, MASKED
    linked = logsumexp(odds, axis=1)
    forward_odds -= np.logaddexp(linked[:, 0], 0)
    chances = np.exp(odds[:, :, 0] - np.logaddexp(linked[:, :1], 0))
    claimed = np.bincount(candidates.ravel() % size, chances.ravel(), size).astype(np.float32)
    of_mentions = {"encoder_claimed": claimed}
    of_pairs = {"encoder_chance": chances}
    # The first scheme is the model's own. What the others would say is evidence too.
    for scheme in range(schemes):
        suffix = f"_{scheme}" if scheme else ""
        of_mentions[f"encoder_is_mention{suffix}"] = in_chain[:, scheme]
        of_mentions[f"encoder_is_anaphor{suffix}"] = is_anaphor[:, scheme]
        of_mentions[f"encoder_linked{suffix}"] = linked[:, scheme].clip(min=-20)
        of_pairs[f"encoder_odds{suffix}"] = odds[:, :, scheme]
    anchors = (Anchor(mention.head, mention.is_coordination) for mention in table.mentions)
    rows_of = {anchor: row for row, anchor in enumerate(anchors)}
    return NeuralScores(
        rows_of, of_mentions, edges, candidates, of_pairs, postcedents, forward_odds
    )
