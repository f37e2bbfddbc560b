"""The network over the encoder: which heads are mentions, where they end, and which corefer.

`forward` is written once, against the array functions that NumPy and JAX share, so resolving runs
the very code that was trained. Each output has a last axis of annotation schemes: the corpora
share all weights but those of that axis, and so need not agree on what a mention is.
"""

from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.encoder import inputs
from coref_features.resolver.encoder.graph import WIDTH
from coref_features.resolver.encoder.inputs import CODES, NetworkInput
from coref_features.resolver.mentions.neural import LEFT_REACH

Array = Any  # NumPy's or JAX's
Weights = Mapping[str, Array]

WORD_UNITS, PAIR_UNITS, PRODUCT_UNITS, EDGE_UNITS = 256, 64, 64, 48
MASKED = -1e4
_COSINE_GAIN = 4
# These can learn the training corpus's words by heart, and only these are decayed.
DECAYED = frozenset(
    ["word", "mention", "gate", "query", "key", "anaphor", "antecedent"]
    + [f"{side}_{part}" for side in ("left", "right") for part in ("edge", "beyond", "head")]
)


class Logits(NamedTuple):
    in_chain: Array  # mention, scheme
    is_anaphor: Array
    antecedents: Array  # anaphor, candidate, scheme; against 0 for having none
    edges: Array  # anaphor, edge, scheme


def forward(
    xp: ModuleType, w: Weights, batch: NetworkInput, dropout: Callable[[Array], Array] = lambda x: x
) -> Logits:
    def relu(values: Array) -> Array:
        return xp.maximum(values, 0)

    def by_scheme(values: Array, name: str) -> Array:
        return values @ (w[name] + w[f"{name}_by_scheme"]) + w[f"{name}_bias_by_scheme"]

    def of_candidates(values: Array) -> Array:
        return xp.take_along_axis(values, xp.maximum(batch.candidates, 0), axis=1)

    states = (batch.states.astype("float32") - w["fixed_state_mean"]) * w["fixed_state_scale"]
    words = dropout(relu(dropout(states) @ w["word"] + w["word_codes"][batch.word_codes].sum(1)))
    heads = words[batch.words]
    form = w["mention_codes"][batch.mention_codes].sum(1)
    form += batch.mention_values.astype("float32") @ w["mention_values"]
    mentions = heads + dropout(relu(heads @ w["mention"] + form))
    anaphors = mentions[batch.anaphors]

    values = batch.pair_values.astype("float32")
    attention = batch.attention.astype("float32") - w["fixed_attention_mean"]
    attention = attention * w["fixed_attention_scale"] * (values[:, :, -1:] > 0)
    # Which heads of the encoder to believe depends on the anaphor: "I" is found unlike "the city".
    gated = (attention @ (anaphors @ w["gate"] + w["gate_bias"])[:, :, None])[:, :, 0]
    likeness = of_candidates((anaphors @ w["query"]) @ (mentions @ w["key"]).T)
    pairs = attention @ w["attention"] + values @ w["pair_values"]
    pairs += (anaphors @ w["anaphor"])[:, None] + (mentions @ w["antecedent"])[batch.candidates]
    # Each layer's own cosine, which holds for words that training never saw.
    for n, layer in enumerate(xp.split(states[batch.words], len(w["cosine"]), axis=1)):
        unit = layer / xp.sqrt((layer * layer).sum(1, keepdims=True) + 1e-6)
        pairs += (
            _COSINE_GAIN * of_candidates(unit[batch.anaphors] @ unit.T)[:, :, None] * w["cosine"][n]
        )
    pairs = relu(pairs)
    rivals = (pairs * (batch.candidates[:, :, None] >= 0)).max(1) @ w["rivals"]
    pairs += relu(pairs @ w["pair_inner"] + rivals[:, None]) @ w["pair_outer"]
    antecedents = by_scheme(pairs, "pair") - by_scheme(anaphors, "new")[:, None]
    antecedents += (gated + likeness)[:, :, None]

    sides = []
    for side, step, part in [
        ("left", 1, slice(LEFT_REACH)),
        ("right", -1, slice(LEFT_REACH, None)),
    ]:
        beyond = xp.roll(words @ w[f"{side}_beyond"], step, axis=0)
        edges, places = relu(words @ w[f"{side}_edge"] + beyond), batch.edges[:, part]
        fit = (anaphors @ w[f"{side}_head"]) @ edges.T
        fit = xp.take_along_axis(fit, xp.maximum(places, 0), axis=1)
        sides.append(fit[:, :, None] + by_scheme(edges, side)[places])
    codes = (w["edge_codes"] + w["edge_codes_by_scheme"])[batch.edge_codes].sum(2)
    return Logits(
        by_scheme(mentions, "in_chain"),
        by_scheme(mentions, "is_anaphor"),
        xp.where(batch.candidates[:, :, None] >= 0, antecedents, MASKED),
        xp.where(batch.edges[:, :, None] >= 0, xp.concatenate(sides, axis=1) + codes, MASKED),
    )


def mean_logits(networks: Sequence[Weights], batch: NetworkInput) -> Logits:
    # Converted here, these are converted once for all the networks.
    floats = {n: getattr(batch, n).astype(np.float32) for n in ("states", "pair_values")}
    found = [forward(np, weights, batch._replace(**floats)) for weights in networks]
    return Logits(*(np.mean(each, axis=0) for each in zip(*found, strict=True)))


def initial_weights(
    states: NDArray[Any], attention: NDArray[Any], schemes: int, seed: int
) -> dict[str, NDArray[np.float32]]:
    """From samples of the encoder's output, which set the scale of each input."""
    random = np.random.default_rng(seed)

    def drawn(rows: int, columns: int, gain: float = 1.0) -> NDArray[Any]:
        return random.normal(0, gain / np.sqrt(rows), (rows, columns))

    heads = attention.shape[1]
    w = {
        "word": drawn(states.shape[1], WORD_UNITS, 0.5),
        "word_codes": drawn(CODES * inputs.WORD_CATEGORIES, WORD_UNITS),
        "mention": drawn(WORD_UNITS, WORD_UNITS),
        "mention_codes": drawn(CODES * len(inputs.MENTION_CATEGORIES), WORD_UNITS),
        "mention_values": drawn(len(inputs.MENTION_VALUES), WORD_UNITS, 0.5),
        "gate": np.zeros((WORD_UNITS, heads)),
        "gate_bias": np.zeros(heads),
        "query": drawn(WORD_UNITS, PRODUCT_UNITS, 0.2),
        "key": drawn(WORD_UNITS, PRODUCT_UNITS, 0.2),
        "attention": drawn(heads, PAIR_UNITS, 0.5),
        "pair_values": drawn(len(inputs.PAIR_VALUES), PAIR_UNITS),
        "anaphor": drawn(WORD_UNITS, PAIR_UNITS, 0.5),
        "antecedent": drawn(WORD_UNITS, PAIR_UNITS, 0.5),
        "cosine": drawn(states.shape[1] // WIDTH, PAIR_UNITS, 0.3),
        "rivals": drawn(PAIR_UNITS, PAIR_UNITS, 0.5),
        "pair_inner": drawn(PAIR_UNITS, PAIR_UNITS),
        "pair_outer": drawn(PAIR_UNITS, PAIR_UNITS, 0.2),
        "edge_codes": np.zeros((CODES * inputs.EDGE_CATEGORIES, 1)),
        "edge_codes_by_scheme": np.zeros((CODES * inputs.EDGE_CATEGORIES, schemes)),
    }
    for side in ("left", "right"):
        w |= {f"{side}_{part}": drawn(WORD_UNITS, EDGE_UNITS, 0.5) for part in ("edge", "beyond")}
        w[f"{side}_head"] = drawn(WORD_UNITS, EDGE_UNITS, 0.2)
    outputs = {"pair": PAIR_UNITS, "left": EDGE_UNITS, "right": EDGE_UNITS}
    for name, units in (
        outputs | dict.fromkeys(["new", "in_chain", "is_anaphor"], WORD_UNITS)
    ).items():
        w[name] = drawn(units, 1)
        w[f"{name}_by_scheme"] = np.zeros((units, schemes))
        w[f"{name}_bias_by_scheme"] = np.zeros(schemes)
    # An input that hardly varies in a small corpus may still vary in use, and must not be blown up.
    for name, sample, least in [("state", states, 0.1), ("attention", attention, 10)]:
        w[f"fixed_{name}_mean"] = sample.mean(0, dtype=np.float64)
        w[f"fixed_{name}_scale"] = 1 / sample.std(0, dtype=np.float64).clip(min=least)
    # Adam's steps have a fixed size, and would swing a sum over this many inputs too far.
    w["fixed_attention_scale"] /= 3
    return {name: values.astype(np.float32) for name, values in w.items()}
