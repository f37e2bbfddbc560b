"""The shipped resolvers and the bridging model, on development data with the starter.

Each floor is just under what was measured. Raise it with a model that does better. Another
shipped model needs only its rows in `ONTOGUM` and `GAP`, under the name that `--model` takes.
"""

import json

import pytest

from benchmarks import bridging, gap
from coref_features.resolver import formats
from coref_features.resolver.bridging.model import shipped
from coref_features.resolver.bridging.training import Case
from corefkb import FeatureService, Resolver
from tests.support import run_cli, shared

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

DEFAULT = None
# The model, whether it has knowledge, and the floor of its F1.
ONTOGUM = [(DEFAULT, False, 63.0), (DEFAULT, True, 64.0), ("accurate", True, 68.7)]
GAP = [(DEFAULT, True, 75.4), ("accurate", True, 85.2)]
GAP_PASSAGES = 400


@pytest.fixture(autouse=True)
def the_starter(monkeypatch):
    monkeypatch.delenv("COREFKB_KB", raising=False)


@pytest.fixture
def model(request):
    if request.param == "accurate":
        request.getfixturevalue("encoder_folder")
    return request.param


@pytest.mark.usefixtures("nlp")
@pytest.mark.parametrize(("model", "knowledge", "floor"), ONTOGUM, indirect=["model"])
def test_conll_f1_on_ontogum(model, knowledge, floor):
    key = shared("data/coref/ontogum-dev.conllu.gz")
    options = ["--knowledge" if knowledge else "--no-knowledge"]
    options += ["--model", model] if model else []
    resolved = run_cli("resolve", key, "--format", "conll", *options)
    assert resolved.returncode == 0, resolved.stderr
    scored = run_cli("evaluate", key, "-", "--json", stdin=resolved.stdout)
    assert scored.returncode == 0, scored.stderr
    assert 100 * json.loads(scored.stdout)["conll"]["f1"] >= floor


@pytest.mark.parametrize(("model", "knowledge", "floor"), GAP, indirect=["model"])
def test_f1_on_gap(model, knowledge, floor, nlp):
    rows = gap.read_gap(shared("data/coref/gap-development.tsv.gz"))[:GAP_PASSAGES]
    with Resolver(model=model, knowledge=knowledge, spacy_model=nlp) as resolver:
        chosen = [gap.answers(resolver.resolve(row["Text"]), row) for row in rows]
    masculine, feminine = gap.by_gender(rows, chosen)
    assert gap.f1(masculine + feminine) >= floor


def test_bridging_on_gum(nlp):
    """Accuracy with the anaphors given. From the words alone, it finds too few for a floor."""
    with FeatureService() as service, Resolver(service, spacy_model=nlp) as resolver:
        corpus = formats.read(shared("data/coref/gum-dev.conllu.gz"))
        found = [resolver.resolve(each.document, bridging=True) for each in corpus]
        cases = [Case.of(one, each.bridges) for one, each in zip(found, corpus, strict=True)]
        labelled = [case.given(service) for case in cases]
    right = bridging.right_anchors(cases, labelled, shipped()).sum()
    assert 100 * right / sum(case.anaphors for case in cases) >= 29.0
    assert any(resolution.bridges for resolution in found)


def test_bridging_with_the_encoder_on_gum(accurate):
    """Precision and recall from the words alone."""
    links = right = gold = 0
    for each in formats.read(shared("data/coref/gum-dev.conllu.gz")):
        found = accurate.resolve(each.document, bridging=True)
        case = Case.of(found, each.bridges)
        linked, _, correct = bridging.link_counts(case, found.bridges)
        links, right, gold = links + linked, right + correct, gold + case.anaphors
    assert 100 * right / links >= 21.0
    assert 100 * right / gold >= 4.7
