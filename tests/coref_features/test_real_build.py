"""The service on what the real build makes of real Wikipedia."""

import numpy as np
import pytest

from coref_features.groups import GROUPS
from coref_features.groups.stated import EXAMPLE_TEXT
from coref_features.service import FeatureService

pytestmark = pytest.mark.slow

FEATURES = [f for group in GROUPS.values() for f in (*group.pair_features, *group.mention_features)]


@pytest.fixture(scope="module")
def service(wordnet_location, small_kb):
    with FeatureService(small_kb) as service:
        yield service


def test_values_lie_in_their_documented_ranges(service, build_kb, tmp_path):
    mentions = list(dict.fromkeys(mention for f in FEATURES for mention in f.example))
    mentions += ["Aristotle", "Alabama", "Alaska", "Angola", "the philosopher", "the state"]
    # The example for demonyms is France, whose article is not in the dump.
    mentions += ["Algeria", "the Algerian state", "Albania", "the Albanian state"]
    matrices = service.document_features(mentions), service.mention_features(mentions)
    columns = {name: matrix[name] for matrix in matrices for name in matrix.names}
    for ask in (service.document_features, service.mention_features):
        matrix = ask(mentions, groups="stated", text=EXAMPLE_TEXT)
        columns |= {name: matrix[name] for name in matrix.names}
    corrections = tmp_path / "own.tsv"
    corrections.write_text("add\thypernym\tHeron\tcache\n")
    corrected = build_kb("Heron is fast.", resources={"corrections": [str(corrections)]})
    with FeatureService(corrected) as other:
        matrix = other.document_features(mentions, groups="corrected")
        columns |= {name: matrix[name] for name in matrix.names}
    for feature in FEATURES:
        values = columns[feature.name][~np.isnan(columns[feature.name])]
        assert len(values), f"{feature.name} is never known"
        assert np.isfinite(values).all()
        if feature.range != "any":
            low, _, high = feature.range.split()
            assert values.min() >= float(low) - 1e-5, feature.name
            assert high == "more" or values.max() <= float(high) + 1e-5, feature.name


def test_it_finds_what_the_articles_say(service):
    matrix = service.features([("Aristotle", "the philosopher"), ("Aristotle", "the state")])
    assert matrix["mined_instance_of"][0] > matrix["mined_instance_of"][1]
    assert matrix["mined_pattern_definition"].tolist() == [1, 0]
    assert matrix["wikipedia_instance_of"][0] > matrix["wikipedia_instance_of"][1]
    he, it = service.features([("Aristotle", "he"), ("Aristotle", "it")])["agreement_gender"]
    assert he > it
    reasons = service.explain("Aristotle", "the philosopher").reasons
    assert any("philosopher" in example.text for reason in reasons for example in reason.examples)


def test_a_demonym_is_known_where_the_places_article_was_read(service):
    pairs = [("Algeria", "the Algerian state"), ("Albania", "the Algerian state")]
    own, other, unread = service.features([*pairs, ("France", "the French republic")])[
        "wikipedia_demonym"
    ]
    assert own > 0.5
    assert other == 0
    assert np.isnan(unread)


def test_a_part_of_a_synonym(build_kb, wordnet_location):
    text = "The kitchen of the apartment is small. The apartment has a kitchen. They rent a flat."
    with FeatureService(build_kb(text, wordnet=True)) as service:
        explanation = service.explain("a flat", "the kitchen")
    assert explanation.features["mined_has_part"] == 0
    assert explanation.features["mined_has_part_synonym"] > 0
    assert "kitchen is a part of apartment" in [reason.statement for reason in explanation.reasons]
