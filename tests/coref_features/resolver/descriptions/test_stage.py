"""Descriptions find their names, with the shipped fast model."""

import pytest

from corefkb import Resolver

NOTES = ["Vantrel is a database that we run.", "Our scheduler, Korrin, was upgraded in March."]


def referent(resolver, text, description):
    chain = next((each for each in resolver.resolve(text).texts if description in each), [None])
    return chain[0]


@pytest.fixture(scope="module")
def informed(nlp):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COREFKB_KB", raising=False)
        with Resolver(spacy_model=nlp) as resolver:
            yield resolver


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("names", "description"),
    [
        (["Lufthansa", "Nokia"], "The airline"),
        (["Honda", "Peugeot"], "The Japanese company"),
    ],
)
def test_a_known_fact_chooses_the_name(informed, names, description, order):
    text = "{} made a deal with {} in May. ".format(*names[::order]) + f"{description} was pleased."
    assert referent(informed, text, description) == names[0]


def test_the_text_outranks_the_knowledge_base(informed):
    text = "Nokia, a small bakery, hired Lufthansa last week. The bakery has ten staff."
    assert referent(informed, text, "The bakery").startswith("Nokia")


@pytest.mark.parametrize("order", [1, -1])
def test_a_users_own_notes_decide(build_kb, nlp, order):
    text = "{} sent a request to {} at noon. ".format(*["Vantrel", "Korrin"][::order])
    with Resolver(build_kb(NOTES, base=["starter"]), spacy_model=nlp) as resolver:
        for name, description in [("Vantrel", "The database"), ("Korrin", "The scheduler")]:
            assert referent(resolver, f"{text}{description} was restarted.", description) == name


def test_a_correction_all_but_decides_and_is_given_as_the_reason(build_kb, nlp, tmp_path):
    (path := tmp_path / "corrections.tsv").write_text("add\tinstance\tKorrin\tgateway\n")
    kb = build_kb(NOTES, base=["starter"], resources={"corrections": [str(path)]})
    text = "Vantrel sent a request to Korrin at noon. The gateway was restarted."
    with Resolver(kb, spacy_model=nlp) as resolver:
        found = resolver.resolve(text, explain=True)
    assert found.texts == [["Korrin", "The gateway"]]
    assert "A correction" in found.links[0].reasons[0].statement


def test_given_mentions_gain_no_others(informed):
    text = "Lufthansa made a deal with Nokia in May. The airline was pleased."
    assert "Lufthansa" not in str(informed.resolve(text, mentions=[(27, 32), (41, 52)]).texts)
