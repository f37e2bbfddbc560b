import json
from dataclasses import replace

import pytest

from coref_features.client import FeatureClient
from coref_features.resolver import formats
from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging import bridge, model
from coref_features.resolver.bridging.model import Bridger, shipped
from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.bridging.training import Case, fit
from coref_features.resolver.document import ResolvedDocument, Span
from coref_features.resolver.formats.records import GoldBridge
from coref_features.service import FeatureService
from extractors.base.errors import InputError
from kb.write.publish import publish
from tests.support import run_cli

FLAT = "We saw a flat yesterday. The kitchen is very spacious but the garden is very small."
CAR = "John bought a car. The wheel was loose."


@pytest.fixture(scope="module")
def starter():
    with FeatureService() as service:
        yield service


@pytest.fixture
def resolution(tree_of):
    def make(text, *chains):
        """A chain is given by its mentions' words."""
        parsed = tree_of(text)
        span = {mention.text: mention.span for mention in noun_phrases(parsed)}
        return ResolvedDocument(
            parsed, tuple(tuple(span[words] for words in chain) for chain in chains)
        )

    return make


def described(found, bridges):
    words = found.document.text_of
    return [(words(link.anaphor), link.relation, words(link.antecedent)) for link in bridges]


def test_the_surveys_example_with_its_evidence(resolution, starter):
    found = resolution(FLAT)
    (kitchen,) = bridge(found, starter)
    assert described(found, [kitchen]) == [("The kitchen", "part", "a flat")]
    assert kitchen.reasons[0].statement.startswith("kitchen is a part of")
    assert "confidence" in kitchen.reasons[0].evidence[0]


def test_the_anchor_is_the_noun_and_not_the_pronoun_that_took_it_up(resolution, starter):
    found = resolution("John bought a car. It was old. The wheel was loose.", ["a car", "It"])
    assert described(found, bridge(found, starter)) == [("The wheel", "part", "a car")]


def test_one_of_several_is_a_member(resolution, starter):
    found = resolution("We saw two houses. We bought the first house.")
    assert described(found, bridge(found, starter)) == [("the first house", "member", "two houses")]


def test_listed_examples_are_members(nlp, starter):
    text = "The council approved several projects, including a library and a school."
    found = Resolver(starter, spacy_model=nlp).resolve(text, bridging=True)
    links = described(found, found.bridges)
    assert [link[:2] for link in links] == [("a library", "member"), ("a school", "member")]
    assert all(anchor.startswith("several projects") for *_, anchor in links)


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        ("John bought a car. The sun rose.", []),
        ("We saw a house. The house was old.", [["a house", "The house"]]),
        ("The wheel was loose.", []),
        ("John arrived.", []),
        ("", []),
    ],
)
def test_nothing_bridges_without_an_anchor_that_knowledge_supports(
    resolution, starter, text, chains
):
    assert bridge(resolution(text, *chains), starter) == ()


def test_one_fact_in_a_small_knowledge_base_is_enough(resolution, stage, tmp_path):
    publish(stage([("kitchen", "part", "flat", 0.6)]), tmp_path / "small.sqlite")
    found = resolution(FLAT)
    with FeatureService(tmp_path / "small.sqlite") as service:
        (link,) = bridge(found, service)
    assert described(found, [link]) == [("The kitchen", "part", "a flat")]
    assert link.reasons[0].evidence[-1] == "“The kitchen is a part of the flat.” (Primer)"


@pytest.mark.parametrize(("confidence", "relation"), [(0.9, "whole"), (0.4, "associated")])
def test_only_a_sure_fact_names_the_relation(resolution, stage, tmp_path, confidence, relation):
    facts = [("car", "part", "wheel", confidence), ("wheel", "associated", "car", 0.5)]
    publish(stage(facts), tmp_path / "small.sqlite")
    with FeatureService(tmp_path / "small.sqlite") as service:
        found = resolution(CAR)
        links = bridge(found, service, replace(shipped(), threshold=0))
    assert ("The wheel", relation, "a car") in described(found, links)


def test_batches_do_not_change_the_links(resolution, starter, monkeypatch):
    found = resolution(f"{FLAT} {CAR}")
    whole = bridge(found, starter)
    monkeypatch.setattr(model, "_BATCH", 1)
    assert len(whole) > 1 and bridge(found, starter) == whole


def test_a_trained_model_is_saved_and_links_what_it_was_taught(resolution, primer, tmp_path):
    taught = GoldBridge(Span(5, 7), (Span(2, 4),))
    cases = [Case.of(resolution(CAR), [taught])] * 40 + [Case.of(resolution("John arrived."), [])]
    for name in ("bridger.json.gz", "again.json.gz"):
        (fitted,) = fit(cases, primer)
        fitted.bridger.save(tmp_path / name)
    assert (tmp_path / "again.json.gz").read_bytes() == (tmp_path / "bridger.json.gz").read_bytes()
    found = resolution(CAR)
    bridges = bridge(found, primer, Bridger.load(tmp_path / "bridger.json.gz"))
    assert described(found, bridges) == [("The wheel", "part", "a car")]


def test_training_needs_links(resolution, primer):
    with pytest.raises(InputError, match="no `Bridge=` link"):
        fit([Case.of(resolution(CAR), [])], primer)


def test_python_callers_ask_for_it_and_need_knowledge(tree_of, starter):
    parsed = tree_of(CAR)
    assert Resolver(starter).resolve(parsed).bridges == ()
    (link,) = Resolver(starter).resolve(parsed, bridging=True).to_dict()["bridges"]
    assert (link["anaphor"]["text"], link["antecedent"]["text"]) == ("The wheel", "a car")
    with pytest.raises(InputError, match="knowledge must be on"):
        Resolver(knowledge=False).resolve(parsed, bridging=True)


def test_a_remote_service_gives_the_same_links(resolution, primer, primer_url):
    found, client = resolution(CAR), FeatureClient(primer_url)
    remote = described(found, bridge(found, client))
    client.close()
    assert remote == described(found, bridge(found, primer)) == [("The wheel", "part", "a car")]


@pytest.mark.usefixtures("nlp")
def test_the_command_gives_each_document_its_bridges():
    lines = "".join(json.dumps({"text": text}) + "\n" for text in (FLAT, "Helen left."))
    result = run_cli("resolve", "-", "--bridging", stdin=lines)
    flat, none = (json.loads(line)["bridges"] for line in result.stdout.splitlines())
    assert [FLAT[link["antecedent"]["start"] :][:6] for link in flat] == ["a flat"]
    assert none == []


@pytest.mark.slow
@pytest.mark.usefixtures("nlp")
def test_corefud_output_is_read_back_with_its_bridges():
    result = run_cli("resolve", "-", "--bridging", "--format", "conllu", stdin=CAR)
    (document,) = formats.parse(result.stdout, "-")
    assert document.bridges == (GoldBridge(Span(5, 7), (Span(2, 4),)),)


@pytest.mark.parametrize(
    "option", [["--format", "conll"], ["--format", "text"], ["--no-knowledge"]]
)
def test_options_that_rule_bridging_out_are_refused(option):
    result = run_cli("resolve", "-", "--bridging", *option, stdin=CAR)
    assert (result.returncode, result.stdout) == (2, "")
    assert "bridging" in result.stderr
