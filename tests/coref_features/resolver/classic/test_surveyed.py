"""Kameyama, Nasukawa, Ge et al. and Kehler, on the surveys' examples where those give one."""

import json
import math

import numpy as np
import pytest

from coref_features.resolver import classic
from coref_features.resolver.algorithm import AlgorithmInput
from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.classic import ge, kameyama, kehler
from coref_features.resolver.classic.discourse import Discourse
from coref_features.resolver.mentions.detection import LabelledMentions
from coref_features.resolver.mentions.features import tabulate
from coref_features.resolver.model import load_model
from coref_features.service import FeatureService
from kb.write.publish import publish
from tests.fixtures.staged import stage_facts


@pytest.fixture(scope="module")
def starter():
    with FeatureService() as service:
        yield service


@pytest.fixture
def table_of(tree_of):
    def make(text):
        parsed = tree_of(text)
        return tabulate(parsed, noun_phrases(parsed))

    return make


@pytest.fixture
def antecedents(table_of):
    def run(resolve, text, service=None):
        """`resolve` takes a discourse, or is the name of an algorithm."""
        table = table_of(text)
        if isinstance(resolve, str):
            links = classic.ALGORITHMS[resolve](AlgorithmInput(table, load_model(), service))
        else:
            links = resolve(Discourse(table.parsed, table.mentions, service))
        return [table.parsed.document.text_of(link.antecedent) for link in links]

    return run


def test_kameyamas_anaphor_must_subsume_its_antecedents_sort(antecedents, tmp_path):
    facts = [("automaker", "hypernym", "company", 0.9)]
    publish(stage_facts(tmp_path / "staged", facts), tmp_path / "kb.sqlite")
    text, reverse = (
        "A Chicago automaker grew. The company grew.",
        "The company grew. The automaker grew.",
    )
    with FeatureService(tmp_path / "kb.sqlite") as sorts:
        assert antecedents(kameyama.resolve, text, sorts) == ["A Chicago automaker"]
        assert antecedents(kameyama.resolve, reverse, sorts) == []
    assert antecedents(kameyama.resolve, text) == []


@pytest.mark.parametrize(("modifier", "links"), [("British", 0), ("multinational", 1)])
def test_kameyamas_modifiers_must_be_consistent(antecedents, modifier, links):
    text = f"The French company grew. The {modifier} company grew."
    assert antecedents(kameyama.resolve, text) == ["The French company"] * links


@pytest.mark.parametrize(("anaphor", "region"), [("It was old.", 3), ("The house was old.", 10)])
def test_kameyamas_regions(antecedents, anaphor, region):
    near, far = (
        f"We saw a house.{' Students left early.' * between} {anaphor}"
        for between in (region - 1, region)
    )
    assert antecedents(kameyama.resolve, near) == ["a house"]
    assert antecedents(kameyama.resolve, far) == []


def test_kameyamas_preference_for_the_left_fades(antecedents):
    assert antecedents(kameyama.resolve, "John met Bill. He smiled.") == ["John"]
    text = "John met Bill. Students left early. He smiled."
    assert antecedents(kameyama.resolve, text) == ["Bill"]


def test_nasukawa_takes_a_synonym_for_a_collocation(antecedents, starter):
    text = "The lamp is near the car. Jane drove it."
    assert antecedents("nasukawa", text, starter) == ["The lamp"]
    text += " Tom drove an automobile."
    assert antecedents("nasukawa", text, starter) == ["the car"]
    assert antecedents("nasukawa", text) == ["The lamp"]


def test_ge_counts_the_training_data_and_so_learns_a_names_gender(table_of, antecedents):
    example = LabelledMentions(table_of("Marie Giraud arrived. She smiled."), np.array([0, 0]))
    counts = json.loads(ge.fit([example] * 3, None))
    assert (counts["distances"][:2], counts["pronouns"]) == ([3, 0], {"giraud": [0, 3, 0, 0]})
    counts["distances"][1] = 3
    for pronoun, expected in [("She", "Marie Giraud"), ("He", "John")]:
        for both in ("Marie Giraud arrived. John arrived.", "John arrived. Marie Giraud arrived."):
            found = antecedents(lambda d: ge.resolve(d, counts), f"{both} {pronoun} smiled.")
            assert found == [expected]


def test_ge_lets_an_often_mentioned_entity_beat_a_nearer_one(antecedents):
    text = "John met Bill. He smiled."
    assert antecedents("ge", text) == ["John"]
    assert antecedents("ge", "Bill slept. " * 4 + text) == ["Bill"]


def test_kehlers_template_and_its_comparisons(table_of):
    table = table_of("The ammunition depot in Fairview burned. The depot burned.")
    full, short = (kehler.template(m) for m in table.mentions if m.head.text == "depot")
    assert full == {"depot", "ammunition", "fairview"}
    assert kehler.compatibility(full, short) == "the anaphor is less specific"
    assert kehler.compatibility(short, full) == "the anaphor is more specific"
    assert kehler.compatibility(full, short | {"rail"}) == "otherwise consistent"


def test_kehlers_merging_decision_between_two_sets():
    b, d = 0.8, 0.3  # that E corefers with the last of {A, B}, and with the last of {C, D}
    products = np.array([(1 - b) * (1 - d), b * (1 - d), (1 - b) * d])
    chances = kehler.decisions([[math.log(p / (1 - p))] for p in (b, d)])
    assert chances == pytest.approx(products / products.sum())


def test_only_evidential_reasoning_hears_a_sets_earlier_mentions(antecedents):
    text = "The ammunition depot in Fairview burned. The depot burned. The depot burned."
    weights = {"the anaphor is less specific": 2, "identical slot values": -1}
    for merging, links in [(False, 2), (True, 1)]:
        found = antecedents(lambda d, m=merging: kehler.resolve(d, weights, merging=m), text)
        assert len(found) == links


@pytest.mark.parametrize("name", ["kehler", "kehler-merging"])
def test_kehlers_shipped_weights_link_a_repeated_name_and_no_indefinite(antecedents, name):
    assert antecedents(name, "John arrived. John met Bill.") == ["John"]
    assert antecedents(name, "The house was old. We saw a house.") == []
