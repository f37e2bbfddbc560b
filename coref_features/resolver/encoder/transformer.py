"""RoBERTa's lower layers on ONNX Runtime, giving hidden states and attention between mentions.

The published ONNX exports give neither, so the graph is written here, over the published weights.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.encoder.files import TOKENIZER, WEIGHTS
from coref_features.resolver.learning.boosting import Indices

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WIDTH, HEADS = 768, 12
LONGEST = 510  # word pieces, between the two that mark the start and the end
_START, _END, _FIRST_POSITION = 0, 2, 2
_EMBEDDINGS = "roberta.embeddings.{}_embeddings.weight"
_PIECES_IN_WORD = 12  # the rest of an address or a formula says nothing more

# In ONNX's text syntax. {n} is the layer, and x{n} its input.
_ATTENTION = """
    q{n} = Gemm <transB = 1, alpha = 0.125, beta = 0.125> (x{n}, query_w{n}, query_b{n})
    k{n} = Gemm <transB = 1> (x{n}, key_w{n}, key_b{n})
    q_split{n} = Reshape (q{n}, by_head)
    k_split{n} = Reshape (k{n}, by_head)
    queries{n} = Transpose <perm = [1, 0, 2]> (q_split{n})
    keys{n} = Transpose <perm = [1, 2, 0]> (k_split{n})
    logits{n} = MatMul (queries{n}, keys{n})
    masked{n} = Add (logits{n}, mask)
    weights{n} = Softmax (masked{n})
    attention{n} = Gather <axis = 1> (weights{n}, rows)
"""
_REST_OF_LAYER = """
    v{n} = Gemm <transB = 1> (x{n}, value_w{n}, value_b{n})
    v_split{n} = Reshape (v{n}, by_head)
    values{n} = Transpose <perm = [1, 0, 2]> (v_split{n})
    mixed{n} = MatMul (weights{n}, values{n})
    mixed_by_piece{n} = Transpose <perm = [1, 0, 2]> (mixed{n})
    joined{n} = Reshape (mixed_by_piece{n}, by_piece)
    attended{n} = Gemm <transB = 1> (joined{n}, merge_w{n}, merge_b{n})
    first_sum{n} = Add (attended{n}, x{n})
    middle{n} = LayerNormalization (first_sum{n}, middle_w{n}, middle_b{n})
    wide{n} = Gemm <transB = 1> (middle{n}, widen_w{n}, widen_b{n})
    active{n} = Gelu (wide{n})
    narrow{n} = Gemm <transB = 1> (active{n}, narrow_w{n}, narrow_b{n})
    second_sum{n} = Add (narrow{n}, middle{n})
    x{next} = LayerNormalization (second_sum{n}, last_w{n}, last_b{n})
"""
_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "middle": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "last": "output.LayerNorm",
}


class Layers(NamedTuple):
    """The layers, counted from 1, whose output and whose attention are used."""

    states: tuple[int, ...]
    attention: tuple[int, ...]


@dataclass(frozen=True)
class EncoderInput:
    """Word pieces to encode, and those among them whose attention is wanted."""

    pieces: Indices
    queries: Indices


class EncoderOutput(NamedTuple):
    states: NDArray[np.float32]  # piece, then each layer's units
    attention: NDArray[np.float32]  # each layer's heads, query, piece


class Transformer:
    def __init__(self, folder: Path, layers: Layers, threads: int = 0) -> None:
        """With no number of `threads`, OMP_NUM_THREADS or else every core is used."""
        from safetensors import safe_open
        from tokenizers import Tokenizer

        self.layers = layers
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self.pieces_of = lru_cache(maxsize=1 << 16)(self._pieces_of)
        # Left on disk, as a text uses few of its 150 MB.
        self._words = safe_open(folder / WEIGHTS, "np").get_slice(_EMBEDDINGS.format("word"))
        with safe_open(folder / WEIGHTS, "np") as file:
            positions, segments = (
                file.get_tensor(_EMBEDDINGS.format(name)) for name in ("position", "token_type")
            )
            self._positions = positions[_FIRST_POSITION:] + segments[0]
            self._session = _session(file, layers, threads or _threads())

    def run(self, batch: Sequence[EncoderInput]) -> list[EncoderOutput]:
        """The sequences go through as one, in which none attends to another."""
        marked = [np.array([_START, *each.pieces, _END]) for each in batch]
        sizes = [len(pieces) for pieces in marked]
        starts = np.cumsum([1, *sizes[:-1]])
        owner = np.repeat(np.arange(len(batch)), sizes)
        inputs = {
            "embedded": np.concatenate([self._embedded(pieces) for pieces in marked]),
            "mask": np.where(owner[:, None] == owner, np.float32(0), np.float32(-1e4)),
            "rows": np.concatenate([s.queries + at for s, at in zip(batch, starts, strict=True)]),
        }
        found = self._session.run(None, inputs)
        states = np.concatenate(found[: len(self.layers.states)], axis=1)
        attention = np.concatenate(found[len(self.layers.states) :])
        outputs, row = [], 0
        for each, start in zip(batch, starts, strict=True):
            own = slice(start, start + len(each.pieces))
            outputs.append(
                EncoderOutput(states[own], attention[:, row : row + len(each.queries), own])
            )
            row += len(each.queries)
        return outputs

    def _embedded(self, pieces: Indices) -> NDArray[np.float32]:
        words = np.concatenate([self._words[piece : piece + 1] for piece in pieces.tolist()])
        return words + self._positions[: len(pieces)]

    def _pieces_of(self, word: str) -> list[int]:
        readable = word[:100].encode("utf-8", "replace").decode()
        # "<s>" in a text is text, and no mark.
        found = self._tokenizer.encode(
            readable, add_special_tokens=False, encode_special_tokens=True
        )
        return list(found.ids[:_PIECES_IN_WORD])


def _threads() -> int:
    value = os.environ.get("OMP_NUM_THREADS", "")
    return int(value) if value.isdecimal() else 0


def _session(file: Any, layers: Layers, threads: int) -> "InferenceSession":
    import onnx
    import onnxruntime

    # Of a top layer that is there for its attention, the other five sixths are left out.
    whole = max(*layers.states, max(layers.attention) - 1)
    nodes = ["x0 = LayerNormalization (embedded, first_w, first_b)"]
    names = {"first_w": "embeddings.LayerNorm.weight", "first_b": "embeddings.LayerNorm.bias"}
    for n in range(max(whole, *layers.attention)):
        nodes.append((_ATTENTION + _REST_OF_LAYER * (n < whole)).format(n=n, next=n + 1))
        for part in _PARTS if n < whole else ("query", "key"):
            names[f"{part}_w{n}"] = f"encoder.layer.{n}.{_PARTS[part]}.weight"
            names[f"{part}_b{n}"] = f"encoder.layer.{n}.{_PARTS[part]}.bias"
    outputs = [f"float[T, {WIDTH}] x{n}" for n in layers.states]
    outputs += [f"float[{HEADS}, N, T] attention{n - 1}" for n in layers.attention]
    model = onnx.parser.parse_model(
        f"""<ir_version: 9, opset_import: ["" : 20]>
        roberta (float[T, {WIDTH}] embedded, float[T, T] mask, int64[N] rows)
            => ({", ".join(outputs)})
        <int64[3] by_head = {{0, {HEADS}, -1}}, int64[2] by_piece = {{0, -1}}>
        {{ {" ".join(nodes)} }}"""
    )
    # Handed over apart from the graph, the weights are copied once and not three times.
    weights = {name: file.get_tensor(f"roberta.{stored}") for name, stored in names.items()}
    for name, values in weights.items():
        model.graph.initializer.add(
            name=name,
            dims=values.shape,
            data_type=onnx.TensorProto.FLOAT,
            data_location=onnx.TensorProto.EXTERNAL,
        ).external_data.add(key="location", value=WEIGHTS)
    options = onnxruntime.SessionOptions()
    held = [onnxruntime.OrtValue.ortvalue_from_numpy(values) for values in weights.values()]
    options.add_external_initializers(list(weights), held)
    options.intra_op_num_threads = threads
    # An arena would keep 300 MB for good, which the trees need after it on a long text.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
