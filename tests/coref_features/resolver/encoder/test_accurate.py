import json
import zipfile

import httpx
import pytest

from coref_features.resolver.model import SHIPPED, load_model
from corefkb import InputError, Resolver
from tests.fixtures.serving import serving
from tests.support import run_cli

STORY = "Helen founded a bakery. She loved it."
CHAINS = [["Helen", "She"], ["a bakery", "it"]]


def test_only_our_own_weights_ship():
    assert SHIPPED["accurate"].stat().st_size < 20e6


@pytest.mark.parametrize("knowledge", [True, False])
def test_it_resolves(accurate, nlp, knowledge):
    with Resolver(model="accurate", knowledge=knowledge, spacy_model=nlp) as resolver:
        assert resolver.resolve(STORY).texts == CHAINS


def test_a_pronoun_points_forwards_without_fixed_odds(accurate):
    assert accurate.resolve("In his youth, Bach sang in a choir.").texts == [["his", "Bach"]]
    assert accurate.resolve('"I am tired," Bach said.').texts == [["I", "Bach"]]
    assert accurate.resolve("When he died, Mary sold the house.").texts == []


def test_an_empty_it_stays_out_of_the_chains(accurate):
    found = accurate.resolve("Helen bought a boat. It was raining, so she left it in the shed.")
    assert ["a boat", "it"] in found.texts


def test_an_explanation_has_the_encoders_view_and_changes_no_link(accurate):
    explained = accurate.resolve(STORY, explain=True)
    assert explained.texts == CHAINS
    for link in explained.links:
        assert any("the encoder gives" in r.statement and r.weight > 0 for r in link.reasons)


def test_given_mentions_are_kept_even_where_no_head_was_proposed(accurate):
    found = accurate.resolve(STORY, mentions=[(0, 5), (14, 15), (22, 23), (24, 27)])
    assert len(found.mentions) == 4
    assert ["Helen", "She"] in found.texts


@pytest.mark.parametrize(
    "text", ["", " ", "...", "Go!", "It.", "\ud800 she", "- " * 700 + "Helen", "dog and " * 300]
)
def test_odd_texts_are_resolved(accurate, text):
    found = accurate.resolve(text, explain=True, bridging=True)
    assert found.document.text == text
    assert all(len(chain) > 1 for chain in found.chains)


@pytest.fixture(scope="module")
def far_apart(accurate):
    filler = "The market opened at nine, and prices rose through the morning. " * 50
    return accurate.resolve(f"Helen Marsh arrived early. {filler}Marsh left, as she was tired.")


def test_a_chain_runs_across_windows(far_apart):
    assert any({"Helen Marsh", "Marsh", "she"} <= set(chain) for chain in far_apart.texts)


def test_a_repeated_sentence_stays_out_of_that_chain(far_apart):
    assert ["Helen Marsh", "Marsh", "she"] in far_apart.texts


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_many_texts_give_what_each_gives_alone(accurate, nlp, model):
    texts = [STORY, "", "...", [["Tomas", "lost", "his", "keys", "."]], nlp(STORY)] * 3
    with Resolver(model=model, spacy_model=nlp) as resolver:
        found = list(resolver.resolve_many(iter(texts), ids=map(str, range(len(texts)))))
        assert [each.chains for each in found] == [resolver.resolve(t).chains for t in texts]
        assert [each.document.id for each in found] == [str(n) for n in range(len(texts))]
        with pytest.raises(InputError, match="list of texts"):
            resolver.resolve_many(STORY)


def test_a_file_of_that_name_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "accurate").write_bytes(SHIPPED["fast"].read_bytes())
    assert load_model("accurate").detector.kind == "trees"
    with pytest.raises(InputError, match="or fast or accurate"):
        load_model("acurate")


def test_a_network_of_another_version_is_refused(tmp_path):
    path = tmp_path / "mine.zip"
    with zipfile.ZipFile(SHIPPED["accurate"]) as shipped, zipfile.ZipFile(path, "w") as archive:
        for name in set(shipped.namelist()) - {"model.json"}:
            archive.writestr(name, shipped.read(name))
        manifest = json.loads(shipped.read("model.json"))
        archive.writestr("model.json", json.dumps(manifest | {"detector": "encoder"}))
    with pytest.raises(InputError, match=r"mine\.zip .* train the model again"):
        load_model(path)


def test_the_spacy_component_takes_it(accurate, nlp):
    component = nlp.create_pipe("corefkb", config={"model": "accurate"})
    for doc in [component(nlp(STORY)), *component.pipe(nlp.pipe([STORY] * 2))]:
        assert [[span.text for span in chain] for chain in doc.spans.values()] == CHAINS


def test_a_server_offers_the_models_that_it_was_started_with(accurate, primer_kb):
    def resolve(**more):
        return httpx.post(f"{url}/v1/resolve", json={"text": STORY, **more}, timeout=120)

    with serving(primer_kb, models=["accurate"]) as url:
        assert httpx.get(f"{url}/v1/catalogue").json()["models"] == ["accurate", "fast"]
        assert "the encoder gives" in resolve().text
        assert "the encoder gives" not in resolve(model="fast").raise_for_status().text
        refused = resolve(model=str(SHIPPED["fast"]))
        assert refused.status_code == 422
        assert "Choose from accurate, fast" in refused.text


@pytest.mark.slow
def test_it_is_trained_on_resolves_own_output(accurate, stories, tmp_path):
    corpus, model, other = (
        tmp_path / "corpus.jsonl",
        tmp_path / "mine.zip",
        tmp_path / "other.jsonl",
    )
    corpus.write_text(run_cli("resolve", stories, "--given-mentions").stdout)
    partial = {"text": "Ann met Eve. She smiled.", "chains": [[[0, 3], [13, 16]], [[8, 11]]]}
    other.write_text(json.dumps(partial | {"partial": True}))
    refused = run_cli("train", corpus, other, "-o", model)
    assert (refused.returncode, "--also" in refused.stderr) == (2, True)

    trained = run_cli("train", corpus, "--kind", "accurate", "--also", other, "-o", model)
    assert trained.returncode == 0, trained.stderr
    with zipfile.ZipFile(model) as archive:
        manifest = json.loads(archive.read("model.json"))
    assert (manifest["detector"], manifest["scorer"]) == ("encoder-2", "encoder")
    text = "Clara bought a bicycle. She sold it at a market."
    with Resolver(model=model) as resolver:
        assert resolver.resolve(text).texts == [["Clara", "She"], ["a bicycle", "it"]]
