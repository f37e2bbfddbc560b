"""Bridging with the encoder."""

from dataclasses import replace

import numpy as np
import pytest

from coref_features.resolver.bridging import bridge
from coref_features.resolver.bridging.model import SHIPPED, Bridger, shipped
from coref_features.resolver.bridging.probes import apply_probe, fit_probe
from coref_features.resolver.bridging.training import Case, fit
from coref_features.resolver.document import Span
from coref_features.resolver.encoder.recording import encodings_of
from coref_features.resolver.formats.records import GoldBridge
from coref_features.resolver.learning.boosting import Groups, sigmoid
from coref_features.resolver.model import load_model
from corefkb import FeatureService, InputError

CAR = "John bought a car. The wheel was loose."


@pytest.fixture(scope="module")
def detector(accurate):
    return load_model("accurate").detector


def test_a_probe_recovers_the_chances_that_made_its_labels():
    random = np.random.default_rng(0)
    inputs = random.normal(5, 1, (4000, 3)).astype(np.float32)
    chances = sigmoid(2 * inputs[:, 0] - 12)
    weights = fit_probe(inputs, random.random(4000) < chances, None, penalty=0.01)
    assert np.abs(sigmoid(apply_probe(weights, inputs)) - chances).mean() < 0.02


def test_a_probe_learns_to_rank_within_groups():
    inputs = np.random.default_rng(0).normal(size=(1000, 3)).astype(np.float32)
    groups = Groups(np.arange(1000) // 5)
    right = groups.rank(-inputs[:, 1]) == 0
    scores = apply_probe(fit_probe(inputs, right, groups, penalty=1), inputs)
    assert right[groups.rank(scores) == 0].mean() > 0.95


def test_the_shipped_models_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.values()) < 500_000


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (
            "We saw a flat yesterday. The kitchen is very spacious but the garden is very small.",
            [("The kitchen", "a flat"), ("the garden", "a flat")],
        ),
        (
            "I ordered three shirts online. One was too small, and the other two had stains.",
            [("One", "three shirts"), ("the other two", "three shirts")],
        ),
        ("John bought a car. The sun rose.", []),
    ],
)
def test_the_accurate_model_links_what_no_fact_joins(accurate, text, links):
    found = accurate.resolve(text, bridging=True)
    words = found.document.text_of
    assert [(words(link.anaphor), words(link.antecedent)) for link in found.bridges] == links
    assert all(link.reasons for link in found.bridges)


def test_the_detector_keeps_encodings_only_on_request(detector, tree_of):
    texts = [tree_of(CAR), tree_of(""), tree_of("John arrived.")]
    assert next(detector.find_all(texts)).neural.encodings is None
    first, _, last = replace(detector, keeps_encodings=True).find_all(texts)
    for table in (first, last):
        kept, alone = table.neural.encodings, encodings_of(detector.encoder, table.parsed)
        assert kept.states.any(axis=1).all()
        assert np.array_equal(kept.states, alone.states)
        assert np.array_equal(kept.attention, alone.attention)


def test_bridging_encodes_nothing_again_and_changes_no_chain(accurate, detector, monkeypatch):
    transformer, sizes = detector.encoder.transformer, []
    run = transformer.run
    monkeypatch.setattr(transformer, "run", lambda batch: sizes.append(len(batch)) or run(batch))
    plain = accurate.resolve(CAR)
    once = list(sizes)
    [found] = accurate.resolve_many([CAR], bridging=True)
    assert once and sizes == once * 2
    assert found.chains == plain.chains and found.bridges


def test_the_model_follows_from_the_encoders_layers(accurate, detector):
    found = accurate.resolve(CAR, bridging=True)
    encodings = encodings_of(detector.encoder, found.parsed)
    assert shipped(encodings).inputs and not shipped().inputs
    assert shipped(replace(encodings, layers=((1,), (1,)))) is shipped()
    with FeatureService() as service:
        assert (
            found.bridges == bridge(found, service, encodings=encodings) != bridge(found, service)
        )
        with pytest.raises(InputError, match="needs the accurate model"):
            bridge(found, service, shipped(encodings))


def test_a_model_over_the_encoder_is_trained_and_saved(accurate, detector, primer, tmp_path):
    def case(text, *links):
        found = accurate.resolve(text)
        return found, Case.of(found, links, encodings_of(detector.encoder, found.parsed))

    found, taught = case(CAR, GoldBridge(Span(5, 7), (Span(2, 4),)))
    _, fitted = fit([taught] * 12 + [case("John arrived.")[1]], primer)
    fitted.bridger.save(tmp_path / "bridger.json.gz")
    (link,) = bridge(found, primer, Bridger.load(tmp_path / "bridger.json.gz"), taught.encodings)
    assert (link.anaphor, link.antecedent) == (Span(5, 7), Span(2, 4))
