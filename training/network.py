"""The tagger's network in floating point: its gradients, and its rounding to whole numbers."""

import numpy as np
from scipy.sparse import csr_array

from extractors.analyser.analysis import TAGS, Indices
from extractors.analyser.features import SLOTS
from extractors.analyser.model import TaggerModel, TaggerVocabulary
from extractors.analyser.tagger import HIDDEN_DIVISOR, HIDDEN_LIMIT, VECTOR_LIMIT

WIDTH, HIDDEN = 48, 128
_EMBEDDING_SCALE = 64  # whole-number steps in one unit
_DROPOUT = 0.15
_WORD_DROPOUT = 0.08  # hides the word itself, so that unknown words are learnt too
_EMBEDDING_RATE = 40  # times that of the other weights


class Network:
    """spaCy and the treebank differ in their conventions, so each has its own biases."""

    def __init__(
        self, vocabulary: TaggerVocabulary, word_rows: Indices, random: np.random.Generator
    ):
        self._vocabulary, self._word_rows, self._random = vocabulary, word_rows, random
        self._embeddings = self._normal(0.03, 2 + sum(map(len, vocabulary.features)), WIDTH)
        self._embeddings[0] = 0
        self._squares = np.full(len(self._embeddings), 1e-10, np.float32)
        self._weights = [
            self._normal((2 / (SLOTS * WIDTH)) ** 0.5, SLOTS * WIDTH, HIDDEN),
            np.zeros((2, HIDDEN), np.float32),
            self._normal(HIDDEN**-0.5, HIDDEN, len(TAGS)),
            np.zeros((2, len(TAGS)), np.float32),
        ]
        self._moments = [(np.zeros_like(w), np.zeros_like(w)) for w in self._weights]
        self._steps = 0

    def _normal(self, deviation: float, *shape: int) -> np.ndarray:
        return self._random.normal(0, deviation, shape).astype(np.float32)

    def learn(self, contexts: Indices, tags: Indices, is_gold: np.ndarray, rate: float) -> None:
        hidden_weights, hidden_bias, output_weights, output_bias = self._weights
        words, slot_word = np.unique(contexts, return_inverse=True)
        rows = self._word_rows[words]
        rows[self._random.random(len(words)) < _WORD_DROPOUT, :2] = 0
        rows[words == len(self._word_rows) - 1, 0] = 1
        used, word_feature = np.unique(rows, return_inverse=True)
        features = _incidence(word_feature.reshape(rows.shape), len(used))
        slots = _incidence(slot_word.reshape(-1, 1), len(words))
        source = np.eye(2, dtype=np.float32)[is_gold.astype(int)]

        inputs = (features @ self._embeddings[used])[slot_word.ravel()].reshape(len(tags), -1)
        kept = self._random.integers(0, 256, inputs.shape, np.uint8) >= 256 * _DROPOUT
        kept = kept * np.float32(1 / (1 - _DROPOUT))
        inputs *= kept
        hidden = np.maximum(inputs @ hidden_weights + source @ hidden_bias, 0)
        scores = hidden @ output_weights + source @ output_bias

        d_scores = np.exp(scores - scores.max(axis=1, keepdims=True))
        d_scores /= d_scores.sum(axis=1, keepdims=True)
        d_scores += np.float32(1e-9)  # keeps denormal numbers, which are slow, out of the products
        d_scores[np.arange(len(tags)), tags] -= 1
        d_scores /= len(tags)
        d_hidden = (d_scores @ output_weights.T) * (hidden > 0)
        d_inputs = ((d_hidden @ hidden_weights.T) * kept).reshape(-1, WIDTH)
        self._adam(
            [inputs.T @ d_hidden, source.T @ d_hidden, hidden.T @ d_scores, source.T @ d_scores],
            rate,
        )
        self._adagrad(used, features.T @ (slots.T @ d_inputs), rate * _EMBEDDING_RATE)

    def _adam(self, gradients: list[np.ndarray], rate: float) -> None:
        self._steps += 1
        step = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for weights, gradient, (mean, square) in zip(
            self._weights, gradients, self._moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 + 1e-20 - square)
            weights *= 1 - 0.05 * rate
            weights -= step * mean / (np.sqrt(square) + 1e-8)

    def _adagrad(self, rows: Indices, gradient: np.ndarray, rate: float) -> None:
        self._squares[rows] += np.einsum("ij,ij->i", gradient, gradient) / WIDTH
        gradient *= (rate / np.sqrt(self._squares[rows] + 1e-7))[:, None]
        self._embeddings[rows] -= gradient
        self._embeddings[0] = 0

    def quantise(self) -> TaggerModel:
        """The model with the treebank's conventions."""
        hidden, hidden_bias, output, output_bias = self._weights
        hidden_scale = 127 / np.abs(hidden).max()
        output_scale = 120 / np.abs(output).max()
        sum_scale = _EMBEDDING_SCALE * hidden_scale
        model = TaggerModel(
            self._vocabulary,
            np.rint(self._embeddings * _EMBEDDING_SCALE).clip(-127, 127).astype(np.int8),
            np.rint(hidden * hidden_scale),
            np.rint(hidden_bias[1] * sum_scale + HIDDEN_DIVISOR / 2),
            np.rint(output * output_scale),
            np.rint(output_bias[1] * sum_scale / HIDDEN_DIVISOR * output_scale),
        )
        largest = max(
            (np.abs(model.hidden).sum(axis=0) * VECTOR_LIMIT + np.abs(model.hidden_bias)).max(),
            (np.abs(model.output).sum(axis=0) * HIDDEN_LIMIT + np.abs(model.output_bias)).max(),
        )
        if largest >= 2**24:
            raise OverflowError("The network is too large for its sums to be exact in float32.")
        return model


def _incidence(columns: Indices, width: int) -> csr_array:
    """A matrix with ones in the given columns of each row."""
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    ones = np.ones(columns.size, np.float32)
    return csr_array((ones, columns.ravel(), starts), shape=(len(columns), width))
