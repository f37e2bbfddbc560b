"""Linear models over the frozen encoder's output, and the inputs that they read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.document import Mention
from coref_features.resolver.encoder.candidates import core
from coref_features.resolver.encoder.graph import WIDTH, Layers
from coref_features.resolver.learning.boosting import Floats, Groups, Indices
from coref_features.resolver.mentions.anchors import Anchor
from coref_features.resolver.mentions.neural import Encodings

Matrix = NDArray[np.float32]

# Inputs are scaled so that one penalty suits them all.
_FIRST_WORD = 0.6  # beside the head: it is "the", "another" or "some"
_PHRASE_ATTENTION, _PAIR_ATTENTION, _COSINE, _UNSEEN = 1 / 8, 1 / 30, 8, 3
_CONSTANT = 10  # so large that the penalty hardly holds the intercept back
_STEPS = 40


@dataclass(frozen=True, eq=False)
class ProbeInputs:
    """Makes rows of numbers from encodings, with the training set's mean and scale of each unit."""

    layers: Layers
    mean: Matrix
    scale: Matrix

    @classmethod
    def fit(cls, documents: Sequence[tuple[Setting, Encodings]]) -> "ProbeInputs":
        states = np.concatenate([e.states[_heads(setting.phrases)] for setting, e in documents])
        mean, deviation = states.mean(0, dtype=np.float32), states.std(0, dtype=np.float32)
        return cls(Layers(*documents[0][1].layers), mean, 1 / deviation.clip(min=0.05))

    def of_phrases(self, setting: Setting, encodings: Encodings, rows: Indices) -> Matrix:
        """The states of each head and first word, and each head's most attention to a candidate."""
        phrases = [setting.phrases[row] for row in rows]
        firsts = [mention.span.start for mention in phrases]
        states = self._states(encodings, _heads(phrases))
        states += _FIRST_WORD * self._states(encodings, firsts)
        attention = encodings.attention[_rows(encodings, phrases)].max(axis=1)
        return np.hstack([states * 0.75, attention * _PHRASE_ATTENTION], dtype=np.float32)

    def of_pairs(self, setting: Setting, encodings: Encodings, pairs: Indices) -> Matrix:
        """Each head's attention both ways, whether there was any, and each layer's cosine."""
        nouns = setting.description[pairs[:, 0]]
        needed, places = np.unique(np.column_stack([pairs, nouns]), return_inverse=True)
        anchors, anaphors, nouns = places.reshape(-1, 3).T
        phrases = [setting.phrases[row] for row in needed]
        rows = _rows(encodings, phrases)
        is_it = encodings.candidates[rows[anaphors]] == rows[anchors, None]
        attention = encodings.attention[rows[anaphors], is_it.argmax(axis=1)]
        seen = (is_it.any(axis=1) & (rows[anchors] >= 0) & attention.any(axis=1))[:, None]
        states = self._states(encodings, _heads(phrases))
        layers = np.split(states, len(self.layers.states), axis=1)
        cosines = [np.einsum("ij,ij->i", each[nouns], each[anaphors]) / WIDTH for each in layers]
        centred = (attention - np.float32(128)) * _PAIR_ATTENTION
        parts = [centred * seen, ~seen * _UNSEEN, np.column_stack(cosines) * _COSINE]
        return np.hstack(parts, dtype=np.float32)

    def _states(self, encodings: Encodings, words: Sequence[int]) -> Matrix:
        return (encodings.states[np.array(words, dtype=np.intp)] - self.mean) * self.scale


def apply_probe(weights: Matrix, inputs: Matrix) -> Floats:
    """Log odds. The last weight is the intercept."""
    return inputs @ weights[:-1] + weights[-1]


def fit_probe(
    inputs: Matrix, right: NDArray[np.bool_], groups: Groups | None, penalty: float
) -> Matrix:
    """Logistic regression, or with `groups` a softmax over each, which must have a right row."""
    from scipy.optimize import minimize

    mean = inputs.mean(axis=0)
    centred = inputs - mean
    rivals, binary = groups or Groups(np.arange(len(right))), groups is None

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = centred @ weights[:-1].astype(np.float32) + _CONSTANT * weights[-1]
        chances = rivals.softmax(scores.astype(np.float64), may_abstain=binary)
        won = np.where(right, chances, 1 - chances) if binary else rivals.total(chances * right)
        won = won.clip(min=1e-30)
        errors = (chances - right * chances / won).astype(np.float32)
        gradient = np.append(errors @ centred, _CONSTANT * errors.sum()) + penalty * weights
        return penalty / 2 * weights @ weights - np.log(won[rivals.starts]).sum(), gradient

    start = np.zeros(inputs.shape[1] + 1)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    return np.append(found[:-1], _CONSTANT * found[-1] - mean @ found[:-1]).astype(np.float32)


def _heads(phrases: Sequence[Mention]) -> list[int]:
    return [core(mention).end - 1 for mention in phrases]


def _rows(encodings: Encodings, phrases: Sequence[Mention]) -> Indices:
    anchors = (Anchor(mention.head, mention.is_coordination) for mention in phrases)
    return np.array([encodings.rows.get(anchor, -1) for anchor in anchors], dtype=np.intp)
