import gzip
from pathlib import Path

import numpy as np
import pytest

from coref_features.lookup.chain_names import name_chains
from corefkb import FeatureService, InputError, Mention
from pipelines.sources.wordnet.install import find_wordnet
from tests.fixtures.entities import ARTICLES

FIRM, PERSON = (Mention("Tesla", entity_type=each) for each in ("ORG", "PERSON"))
HIGH, LOW = True, False


@pytest.fixture(scope="module")
def service(namesakes):
    with FeatureService(namesakes) as opened:
        yield opened


def value(service, antecedent, anaphor, feature):
    return service.features([(antecedent, anaphor)])[feature][0]


@pytest.mark.parametrize(
    ("antecedent", "anaphor", "feature", "is_high"),
    [
        (FIRM, "the carmaker", "mined_instance_of", HIGH),
        (FIRM, "the inventor", "mined_instance_of", LOW),
        (FIRM, "it", "agreement_gender", HIGH),
        (FIRM, "he", "agreement_gender", LOW),
        (PERSON, "the inventor", "mined_instance_of", HIGH),
        (PERSON, "the company", "mined_instance_of", LOW),
        (PERSON, "he", "agreement_gender", HIGH),
        ("Mr. Tesla", "the company", "mined_instance_of", LOW),
        # With no type, the description may be of either.
        ("Tesla", "the inventor", "entity_instance_of", HIGH),
        ("Tesla", "the company", "entity_instance_of", HIGH),
        ("an inventor", PERSON, "entity_has_instance", HIGH),
        (Mention("Tesla", entity="wikipedia:Tesla Motors"), "it", "agreement_gender", HIGH),
        (FIRM, "Tesla Motors", "entity_same", HIGH),
        (FIRM, "Nikola Tesla", "entity_same", LOW),
        ("Toyota", "the Japanese carmaker", "entity_fit", HIGH),
        ("Toyota", "the German carmaker", "entity_fit", LOW),
        ("Toyota", "the Japanese automaker", "entity_country_match", HIGH),
        ("Toyota", "the Japanese automaker", "entity_country_clash", LOW),
        ("Toyota", "the German automaker", "entity_country_clash", HIGH),
        ("Naomi Campbell", "the British actress", "entity_country_match", HIGH),
        ("Naomi Campbell", "the Scottish actress", "entity_country_clash", HIGH),
        ("the French firm", "the Dutch firm", "entity_country_clash", HIGH),
        ("Tesla Motors", "the Palo Alto company", "entity_place_match", HIGH),
        ("Tesla Motors", "the Detroit company", "entity_place_match", LOW),
        ("Toyota", "the car company", "entity_field_match", HIGH),
        ("Toyota", "the oil company", "entity_field_match", LOW),
    ],
)
def test_pair(service, antecedent, anaphor, feature, is_high):
    found = value(service, antecedent, anaphor, feature)
    assert found > 0.6 if is_high else found < 0.2


def test_no_country_is_unknown_and_no_clash(service):
    assert np.isnan(value(service, "Toyota", "the automaker", "entity_country_clash"))


@pytest.mark.parametrize(
    ("known", "stranger", "description"),
    [
        ("Ms. Campbell", "Sol Campbell", "the actress"),
        ("Washington", "Zadie Washington", "the city"),
    ],
)
def test_an_unknown_full_name_inherits_nothing(service, known, stranger, description):
    assert value(service, known, description, "mined_instance_of") > 0.5
    for feature in ("mined_instance_of", "entity_instance_of"):
        assert np.isnan(value(service, stranger, description, feature))
    assert not value(service, stranger, "it", "agreement_gender") > 0.5
    assert not value(service, stranger, "she", "agreement_gender") > 0.7


def test_a_value_does_not_depend_on_its_batch(service):
    alone = service.features([("Tesla", "it")])
    among = service.features([("Tesla", "it"), ("Tesla Motors", "the carmaker")])
    np.testing.assert_array_equal(alone.values[0], among.values[0])


def test_an_explanation_names_the_entity(service):
    reasons = service.explain("Toyota", "the German carmaker", groups=["entity"]).reasons
    assert "Toyota's country is Japan" in [reason.statement for reason in reasons]


@pytest.mark.parametrize(
    ("chains", "first"),
    [
        ([["Tesla", "the carmaker"]], "wikipedia:Tesla Motors"),
        ([["Tesla", "it"]], "wikipedia:Tesla Motors"),
        ([["Tesla", "he"]], "wikipedia:Nikola Tesla"),
        ([["Tesla"], ["Tesla Motors"]], "wikipedia:Tesla Motors"),
        ([["Salem"], ["Oregon"]], "wikipedia:Salem, Oregon"),
        ([["Salem"], ["Tamil Nadu"]], "wikipedia:Salem, Tamil Nadu"),
        ([["the City of Washington"]], "wikipedia:Washington"),
        ([["Campbell"]], "wikipedia:Naomi Campbell"),
        ([["Campbell", "Sol Campbell"]], None),
        ([["Campbell"], ["Sol Campbell"]], None),
        ([[Mention("Tesla", entity="wikipedia:Nikola Tesla"), "it"]], "wikipedia:Nikola Tesla"),
    ],
)
def test_a_chains_entity(service, chains, first):
    assert service.entities(chains)[0].id == first


def test_a_chain_has_a_name_with_or_without_knowledge(service):
    chains = [["he", "Mr. Quill", "Ivo Quill"], ["it", "a dog"], ["they"]]
    expected = [{"name": name} for name in ("Ivo Quill", "a dog", "they")]
    assert [each.to_dict() for each in service.entities(chains)] == expected
    assert [each.to_dict() for each in name_chains(chains)] == expected
    assert service.entities([]) == []


@pytest.mark.parametrize("chains", ["Tesla", ["Tesla"], [[]], [[3]]])
def test_chains_are_lists_of_mentions(service, chains):
    with pytest.raises(InputError):
        service.entities(chains)


def test_a_correction_takes_a_type_from_the_entity(build_kb, tmp_path):
    table = tmp_path / "corrections.tsv"
    table.write_text("action\trelation\tterm\tother\nblock\tinstance\tToyota\tmanufacturer\n")
    with FeatureService(build_kb(ARTICLES, resources={"corrections": [str(table)]})) as corrected:
        assert not value(corrected, "Toyota", "the manufacturer", "mined_instance_of") > 0
        assert corrected.entities([["Toyota"]])[0].types == ()


def test_a_layers_fact_about_a_name_holds_for_the_sense_that_it_suits(namesakes, build_kb):
    notes = "We thank customers such as Tesla. Tesla and other customers pay early."
    with FeatureService(build_kb(notes, base=[str(namesakes)])) as stacked:
        for mention in (FIRM, PERSON):
            assert value(stacked, mention, "the customer", "mined_instance_of") > 0.5
        assert value(stacked, FIRM, "the inventor", "mined_instance_of") < 0.2


def test_a_layers_own_name_is_its_own_entity_whatever_the_tag(namesakes, build_kb):
    notes = "Salem is a cache. We run caches such as Salem."
    with FeatureService(build_kb(notes, base=[str(namesakes)])) as stacked:
        salem = Mention("Salem", entity_type="GPE")
        assert stacked.entities([[salem]])[0].id == "name:salem"
        assert value(stacked, salem, "the cache", "mined_instance_of") > 0.5
        assert value(stacked, salem, "the city", "mined_instance_of") < 0.2


def test_format_1_answers_from_its_articles(tmp_path):
    packed = Path(__file__).parents[2] / "kb" / "frozen" / "format-1.sqlite.gz"
    (path := tmp_path / "old.sqlite").write_bytes(gzip.decompress(packed.read_bytes()))
    with FeatureService(path) as old:
        assert old.entities([["Ellory Harbour"]])[0].id == "wikipedia:Port Ellory"
        assert value(old, "Mara Quill", "the sailor", "entity_instance_of") > 0.5


@pytest.mark.slow
@pytest.mark.skipif(find_wordnet() is None, reason="WordNet is not installed")
def test_wordnet_joins_other_words_for_a_type(build_kb):
    pairs = {
        ("Toyota", "the automaker"): HIGH,
        ("Toyota", "the drugmaker"): LOW,
        ("Brandt Pharma", "the drugmaker"): HIGH,
        ("Brandt Pharma", "the automaker"): LOW,
        ("Brandt Pharma", "the drug company"): HIGH,
        ("Brandt Pharma", "the oil company"): LOW,
        ("Naomi Campbell", "the performer"): HIGH,
    }
    with FeatureService(build_kb(ARTICLES, wordnet=True)) as informed:
        assert list(informed.features(pairs)["entity_instance_of"] > 0.5) == list(pairs.values())
