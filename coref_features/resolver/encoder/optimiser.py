"""Gradient descent on the network, with JAX. Nothing else imports JAX, and only training this."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from coref_features.resolver.encoder.inputs import NetworkInput
from coref_features.resolver.encoder.labels import UNKNOWN, Labels
from coref_features.resolver.encoder.network import DECAYED, MASKED, Array, Weights, forward
from coref_features.resolver.mentions.neural import LEFT_REACH

LabelledBatch = tuple[NetworkInput, Labels]

_DROPOUT = 0.3
# Far above the usual 0.1, at which one network scored two CoNLL points less.
_WEIGHT_DECAY = 3.0
_MENTION_WEIGHT = 0.3
_WARM_UP = 0.08
_NOISE_SLACK = 1 << 16
# The arrays of a batch that index its words, and its mentions.
_INDEXING = {"words": 0, "edges": 0, "anaphors": 1, "candidates": 1}


class Shape(NamedTuple):
    """JAX compiles once for each shape, so passages are packed and padded to a single one."""

    words: int
    mentions: int
    anaphors: int

    @classmethod
    def of(cls, batch: NetworkInput) -> "Shape":
        return cls(len(batch.states), len(batch.words), len(batch.anaphors))


class Optimiser:
    def __init__(self, examples: Sequence[LabelledBatch]) -> None:
        """`examples` are all that it may be given."""
        self._shape = Shape(*np.max([Shape.of(batch) for batch, _ in examples], axis=0).tolist())
        # Drawing a dropout mask costs as much as a step, so masks are cut from one long draw.
        size = self._shape.words * examples[0][0].states.shape[1] + _NOISE_SLACK
        self._noise = jnp.asarray(np.random.default_rng(0).random(size) >= _DROPOUT)

    def fit(
        self, weights: Weights, epochs: Sequence[Sequence[LabelledBatch]], rate: float, seed: int
    ) -> dict[str, NDArray[np.float32]]:
        random = np.random.default_rng(seed)
        steps = [packed for examples in epochs for packed in self._packed(examples, random)]
        fixed = {name: jnp.asarray(w) for name, w in weights.items() if name.startswith("fixed_")}
        free = {name: jnp.array(w) for name, w in weights.items() if name not in fixed}
        state = _ADAM.init(free)
        for number, examples in enumerate(steps):
            done = (number + 0.5) / len(steps)
            now = np.float32(rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
            cuts = random.integers(_NOISE_SLACK, size=3, dtype=np.int32)
            joined = _joined(examples, self._shape)
            free, state = _step(free, state, fixed, *joined, now, self._noise, cuts)
        return {name: np.asarray(values) for name, values in (free | fixed).items()}

    def _packed(
        self, examples: Sequence[LabelledBatch], random: np.random.Generator
    ) -> Iterator[list[LabelledBatch]]:
        """First fit, in a random order, among the last few steps."""
        steps: list[list[LabelledBatch]] = []
        room: list[NDArray[Any]] = []
        for example in map(examples.__getitem__, random.permutation(len(examples))):
            size = np.array(Shape.of(example[0]))
            recent = range(max(len(steps) - 50, 0), len(steps))
            at = next((n for n in recent if (size <= room[n]).all()), len(steps))
            if at == len(steps):
                steps.append([])
                room.append(np.array(self._shape))
            steps[at].append(example)
            room[at] -= size
        yield from map(steps.__getitem__, random.permutation(len(steps)))


def _joined(examples: Sequence[LabelledBatch], shape: Shape) -> LabelledBatch:
    starts = np.cumsum([(0, 0, 0), *(Shape.of(batch) for batch, _ in examples)], axis=0)

    def padded(parts: Sequence[NDArray[Any]], axis: int, filler: int, name: str = "") -> Any:
        whole = np.full((shape[axis], *parts[0].shape[1:]), filler, dtype=parts[0].dtype)
        for part, start in zip(parts, starts, strict=False):
            if name in _INDEXING:
                part = np.where(part >= 0, part + start[_INDEXING[name]], -1)
            whole[start[axis] : start[axis] + len(part)] = part
        return whole

    batches, labels = (zip(*each, strict=True) for each in zip(*examples, strict=True))
    axes = zip(batches, [0] * 2 + [1] * 3 + [2] * 6, NetworkInput._fields, strict=True)
    return (
        NetworkInput(*(padded(parts, axis, 0, name) for parts, axis, name in axes)),
        Labels(*map(padded, labels, [1] * 2 + [2] * 3, [UNKNOWN] * 5)),
    )


_ADAM = optax.chain(
    optax.clip_by_global_norm(1.0),
    optax.scale_by_adam(),
    optax.add_decayed_weights(_WEIGHT_DECAY, lambda w: {name: name in DECAYED for name in w}),
)


@partial(jax.jit, donate_argnums=(0, 1))
def _step(
    free: Weights,
    state: Any,
    fixed: Weights,
    batch: NetworkInput,
    labels: Labels,
    rate: Array,
    noise: Array,
    cuts: Array,
) -> tuple[Weights, Any]:
    starts = iter(cuts)

    def dropout(values: Array) -> Array:
        kept = jax.lax.dynamic_slice(noise, [next(starts)], [values.size])
        return values * kept.reshape(values.shape) / (1 - _DROPOUT)

    def loss(weights: Weights) -> Array:
        logits = forward(jnp, {**weights, **fixed}, batch, dropout)
        antecedents = jnp.pad(logits.antecedents, [(0, 0), (1, 0), (0, 0)])
        total = _choice_loss(antecedents, labels.antecedents)
        total += _choice_loss(antecedents, labels.noun_antecedents)
        for side in (slice(LEFT_REACH), slice(LEFT_REACH, None)):
            total += _choice_loss(logits.edges[:, side], labels.edges[:, side])
        for found, wanted in zip(logits[:2], labels[:2], strict=True):
            losses = optax.sigmoid_binary_cross_entropy(found, wanted == 1)
            total += _MENTION_WEIGHT * (losses * (wanted != UNKNOWN)).sum()
        return total / len(batch.anaphors)

    updates, state = _ADAM.update(jax.grad(loss)(free), state, free)
    return jax.tree.map(lambda w, update: w - rate * update, free, updates), state


def _choice_loss(logits: Array, labels: Array) -> Array:
    """Minus the log chance of all the right choices together, wherever one can be made."""
    is_right = (labels == 1) & (logits > MASKED)
    allowed = jax.nn.logsumexp(jnp.where(labels != UNKNOWN, logits, MASKED), axis=1)
    right = jax.nn.logsumexp(jnp.where(is_right, logits, MASKED), axis=1)
    return ((allowed - right) * is_right.any(axis=1)).sum()
