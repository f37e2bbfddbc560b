from itertools import pairwise

import numpy as np
import pytest
from scipy.special import erf, softmax

from coref_features.resolver.document import Document
from coref_features.resolver.encoder import files
from coref_features.resolver.encoder.candidates import rough_mentions
from coref_features.resolver.encoder.encoding import Encoder
from coref_features.resolver.encoder.graph import Layers
from coref_features.resolver.encoder.transformer import LONGEST, EncoderInput, Transformer
from coref_features.resolver.encoder.windows import windows, word_pieces
from coref_features.resolver.mentions.anchors import find_anchors
from coref_features.resolver.parsing import parser


@pytest.fixture(scope="module")
def transformer(encoder_folder):
    return Transformer(encoder_folder, Layers(states=(1,), attention=(1, 2)))


@pytest.fixture(scope="module")
def in_floats(transformer, encoder_folder):
    return Transformer(encoder_folder, transformer.layers, quantised=False)


def passages_of(encoder, parsed):
    return encoder.passages(rough_mentions(parsed, find_anchors(parsed)))


def test_the_graph_computes_a_layer_of_roberta(in_floats, encoder_folder):
    """Against the published definition, written out in NumPy."""
    from safetensors import safe_open

    pieces = [piece for word in (" Helen", " sold", " it") for piece in in_floats.pieces_of(word)]
    with safe_open(encoder_folder / files.WEIGHTS, "np") as file:

        def weight(name, part="weight"):
            return file.get_tensor(f"roberta.{name}.{part}")

        def dense(x, name):
            name = f"encoder.layer.0.{name}"
            return x @ weight(name).T + weight(name, "bias")

        def normal(x, name):
            x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
            return x * weight(f"{name}.LayerNorm") + weight(f"{name}.LayerNorm", "bias")

        x = weight("embeddings.word_embeddings")[[0, *pieces, 2]]
        x += weight("embeddings.position_embeddings")[2 : 2 + len(x)]
        x = normal(x + weight("embeddings.token_type_embeddings"), "embeddings")
        q, k, v = (
            dense(x, f"attention.self.{name}").reshape(len(x), 12, 64)
            for name in ("query", "key", "value")
        )
        attention = softmax(np.einsum("ihd,jhd->hij", q, k) / 8, axis=2)
        mixed = np.einsum("hij,jhd->ihd", attention, v).reshape(len(x), -1)
        x = normal(x + dense(mixed, "attention.output.dense"), "encoder.layer.0.attention.output")
        wide = dense(x, "intermediate.dense")
        x += dense(wide * (1 + erf(wide / 2**0.5)) / 2, "output.dense")
        x = normal(x, "encoder.layer.0.output")
    [found] = in_floats.run([EncoderInput(np.array(pieces), np.array([2]))])
    np.testing.assert_allclose(found.states, x[1:-1], atol=1e-3)
    np.testing.assert_allclose(found.attention[:12, 0], attention[:, 3, 1:-1], atol=1e-4)


def test_integers_stay_close_to_floats(transformer, in_floats):
    text = "Helen sold her boat to a neighbour, and he sailed it to Norway."
    pieces = np.array(
        [piece for word in text.split() for piece in transformer.pieces_of(f" {word}")]
    )
    given = [EncoderInput(pieces, np.arange(len(pieces)))]
    [found], [exact] = transformer.run(given), in_floats.run(given)
    assert 0 < (found.states - exact.states).std() < 0.08 * exact.states.std(axis=0).mean()
    np.testing.assert_allclose(found.attention, exact.attention, atol=0.08)


def test_texts_in_one_batch_do_not_see_each_other(transformer):
    inputs = [
        EncoderInput(np.arange(n, n + size), np.array([0, 1])) for n, size in [(500, 5), (900, 9)]
    ]
    for together, each in zip(transformer.run(inputs), inputs, strict=True):
        [alone] = transformer.run([each])
        assert all(map(np.array_equal, together, alone))


def test_the_encoders_own_marks_in_a_text_are_text(transformer):
    assert not {0, 2} & {*transformer.pieces_of("<s>"), *transformer.pieces_of("</s>")}


def test_tokens_are_encoded_as_the_raw_text_is(transformer, nlp):
    raw = parser.parse_text(nlp, "Helen's friend didn't come, so she left.")
    tokenised = parser.parse_document(nlp, Document.from_sentences("", [list(raw.document.words)]))
    wanted = [p for word in raw.document.text.split() for p in transformer.pieces_of(f" {word}")]
    for parsed in (raw, tokenised):
        assert word_pieces(parsed, transformer.pieces_of).ids.tolist() == wanted


@pytest.mark.parametrize(
    "sentences",
    [[["She", "sold", "it", "."]] * 400, [["dog", "and"] * 700], [["ж" * 200, "😀" * 50]] * 60],
    ids=["short sentences", "one long one", "words of many pieces"],
)
def test_windows_cover_every_word_once_and_fit(transformer, nlp, sentences):
    speakers = ["A" * 300 if number % 2 else "Bo" for number in range(len(sentences))]
    parsed = parser.parse_document(nlp, Document.from_sentences("", sentences, speakers))
    pieces = word_pieces(parsed, transformer.pieces_of)
    found = list(windows(parsed, pieces))
    assert (found[0].start, found[-1].end) == (0, len(parsed.tokens))
    assert len(found) > 2
    assert all(a.end == b.start > b.context for a, b in pairwise(found))
    assert all(pieces.ends[w.end - 1] - pieces.starts[w.context] <= LONGEST for w in found)


def test_a_cache_gives_the_same_values_and_tells_texts_apart(transformer, nlp, tmp_path):
    texts = ["Helen sold her boat.", "Helen sold her bike."]
    passages = [
        p for t in texts for p in passages_of(Encoder(transformer), parser.parse_text(nlp, t))
    ]
    wanted = list(Encoder(transformer).encode(passages))
    for _ in range(2):
        for found, each in zip(
            Encoder(transformer, tmp_path).encode(passages), wanted, strict=True
        ):
            assert all(map(np.array_equal, found, each))
        assert len(list(tmp_path.iterdir())) == 4
