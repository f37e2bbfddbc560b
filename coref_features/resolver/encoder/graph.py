"""RoBERTa's lower layers as an ONNX graph over the published weights, with int8 matrix products.

The published ONNX exports give neither hidden states nor attention, so the graph is written here.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WIDTH, HEADS = 768, 12
# After a LayerNorm these units are up to fifty times the rest, and would set each row's scale.
# They are multiplied as floats (Dettmers et al. 2022), which more than halves the error.
_OUTLIERS = np.array([77, 217, 453, 496, 551, 588, 731, 749])
# Seven bits, as a processor without VNNI overflows on two products of eight.
_LARGEST_WEIGHT = 63

_CONSTANTS = f"""
    int64[3] by_head = {{0, {HEADS}, -1}}, int64[2] by_piece = {{0, -1}}, int64[1] last = {{-1}},
    float one = {{1}}, float levels = {{127}}, float tiny = {{1e-9}}, uint8 zero = {{128}}
"""
# Each row has its own scale, so a text's values do not depend on the others in its batch.
_QUANTISED_PRODUCT = """
    {y}_sizes = Abs ({x})
    {y}_largest = ReduceMax ({y}_sizes, last)
    {y}_nonzero = Max ({y}_largest, tiny)
    {y}_step = Div ({y}_nonzero, levels)
    {y}_steps = Div ({x}, {y}_step)
    {y}_bytes = QuantizeLinear ({y}_steps, one, zero)
    {y}_sums = com.microsoft.MatMulIntegerToFloat ({y}_bytes, {y}_w, one, {y}_scale, zero)
    {y}_product = Mul ({y}_sums, {y}_step)
"""
_OUTLIER_PRODUCT = """
    {y}_outliers = Gather <axis = 1> ({x}, outliers)
    {y}_augmented = Concat <axis = 1> ({y}_outliers, ones)
    {y} = Gemm ({y}_augmented, {y}_outlier_w, {y}_product)
"""
# One text at a time. The top layer may be there for its attention alone, and then has no values.
_ATTENTION = """
    texts{n} = SplitToSequence (projected{n}, sizes)
    {outputs} = SequenceMap (texts{n}, rows_by_text) <body = attend (
        float[?, ?] text, int64[?] own_rows) => ({results}) {{
        {parts} = Split <axis = 1, num_outputs = {count}> (text)
        q_split = Reshape (q, by_head)
        k_split = Reshape (k, by_head)
        queries = Transpose <perm = [1, 0, 2]> (q_split)
        keys = Transpose <perm = [1, 2, 0]> (k_split)
        logits = MatMul (queries, keys)
        weights = Softmax (logits)
        wanted = Gather <axis = 1> (weights, own_rows)
        {mixing}
    }}>
"""
_MIXING = """
        v_split = Reshape (v, by_head)
        values = Transpose <perm = [1, 0, 2]> (v_split)
        mixed = MatMul (weights, values)
        mixed_by_piece = Transpose <perm = [1, 0, 2]> (mixed)
        joined = Reshape (mixed_by_piece, by_piece)
"""


class Layers(NamedTuple):
    """The layers, counted from 1, whose output and whose attention are used."""

    states: tuple[int, ...]
    attention: tuple[int, ...]


class _Graph:
    """Nodes in ONNX's text syntax, and the weights that they name."""

    def __init__(self, read: Callable[[str], NDArray[np.float32]], quantised: bool) -> None:
        self._read, self._quantised = read, quantised
        self.nodes: list[str] = []
        self.weights: dict[str, NDArray[Any]] = {}
        if quantised:
            self.weights["outliers"] = _OUTLIERS
            self.weights["inliers"] = np.isin(range(WIDTH), _OUTLIERS, invert=True).astype("f4")

    def normalise(self, y: str, x: str, stored: str) -> None:
        self.weights[f"{y}_w"], self.weights[f"{y}_b"] = self._part(f"{stored}.LayerNorm")
        self.nodes.append(f"{y} = LayerNormalization ({x}, {y}_w, {y}_b)")

    def layer(self, n: int, whole: bool) -> None:
        """From x{n} to attention{n} and, if `whole`, to the next layer's x."""
        stored, parts = f"encoder.layer.{n}", ("query", "key", "value")[: 2 + whole]
        weights, biases = zip(
            *(self._part(f"{stored}.attention.self.{p}") for p in parts), strict=True
        )
        weight, bias = np.hstack(weights), np.hstack(biases)
        weight[:, :WIDTH] /= np.sqrt(WIDTH // HEADS)
        bias[:WIDTH] /= np.sqrt(WIDTH // HEADS)
        self._dense(f"projected{n}", f"x{n}", weight, bias, has_outliers=True)
        self.nodes.append(
            _ATTENTION.format(
                n=n,
                outputs=f"attention{n}" + f", mixed{n}" * whole,
                results="float[?, ?, ?] wanted" + ", float[?, ?] joined" * whole,
                parts=", ".join(part[0] for part in parts),
                count=len(parts),
                mixing=_MIXING * whole,
            )
        )
        if not whole:
            return
        self.nodes.append(f"joined{n} = ConcatFromSequence <axis = 0> (mixed{n})")
        self._dense(f"attended{n}", f"joined{n}", *self._part(f"{stored}.attention.output.dense"))
        self.nodes.append(f"first_sum{n} = Add (attended{n}, x{n})")
        self.normalise(f"middle{n}", f"first_sum{n}", f"{stored}.attention.output")
        widening = self._part(f"{stored}.intermediate.dense")
        self._dense(f"wide{n}", f"middle{n}", *widening, has_outliers=True)
        self.nodes.append(f"active{n} = Gelu (wide{n})")
        self._dense(f"narrow{n}", f"active{n}", *self._part(f"{stored}.output.dense"))
        self.nodes.append(f"second_sum{n} = Add (narrow{n}, middle{n})")
        self.normalise(f"x{n + 1}", f"second_sum{n}", f"{stored}.output")

    def _part(self, stored: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self._read(f"{stored}.weight").T, self._read(f"{stored}.bias")

    def _dense(
        self, y: str, x: str, weight: NDArray[Any], bias: NDArray[Any], has_outliers: bool = False
    ) -> None:
        if not self._quantised:
            self.weights |= {f"{y}_w": weight, f"{y}_b": bias}
            self.nodes.append(f"{y} = Gemm ({x}, {y}_w, {y}_b)")
            return
        scale = np.abs(weight).max(axis=0) / _LARGEST_WEIGHT
        self.weights |= {f"{y}_w": np.rint(weight / scale).astype(np.int8), f"{y}_scale": scale}
        if has_outliers:
            self.weights[f"{y}_outlier_w"] = np.vstack([weight[_OUTLIERS], bias])
            self.nodes.append(f"{y}_inliers = Mul ({x}, inliers)")
            self.nodes.append(_QUANTISED_PRODUCT.format(y=y, x=f"{y}_inliers"))
            self.nodes.append(_OUTLIER_PRODUCT.format(y=y, x=x))
        else:
            self.weights[f"{y}_b"] = bias
            self.nodes.append(_QUANTISED_PRODUCT.format(y=y, x=x))
            self.nodes.append(f"{y} = Add ({y}_product, {y}_b)")


def open_session(
    read: Callable[[str], NDArray[np.float32]], layers: Layers, threads: int, quantised: bool
) -> "InferenceSession":
    """Its outputs are each layer's states, and then each layer's attention as a list by text."""
    import onnx
    import onnxruntime

    graph = _Graph(read, quantised)
    graph.normalise("x0", "embedded", "embeddings")
    whole = max(*layers.states, max(layers.attention) - 1)
    for n in range(max(whole, *layers.attention)):
        graph.layer(n, n < whole)
    outputs = [f"float[T, {WIDTH}] x{n}" for n in layers.states]
    outputs += [f"seq(float[{HEADS}, ?, ?]) attention{n - 1}" for n in layers.attention]
    model = onnx.parser.parse_model(
        f"""<ir_version: 9, opset_import: ["" : 20, "com.microsoft" : 1]>
        roberta (
            float[T, {WIDTH}] embedded, float[T, 1] ones, int64[B] sizes,
            seq(int64[?]) rows_by_text
        ) => ({", ".join(outputs)}) <{_CONSTANTS}> {{ {" ".join(graph.nodes)} }}"""
    )
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(graph.weights.pop(name), name) for name in [*graph.weights]
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3  # it warns of each constant that no node uses
    options.enable_mem_pattern = False  # it plans for one shape, and every window has another
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
