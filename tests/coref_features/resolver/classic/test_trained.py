import json

import numpy as np
import pytest

from coref_features.resolver import classic, formats
from coref_features.resolver.algorithm import CLUSTERINGS
from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.classic import soon
from coref_features.resolver.mentions.features import tabulate
from coref_features.resolver.model import load_model
from coref_features.resolver.parsing import parser
from coref_features.resolver.training import train
from coref_features.service import FeatureService
from extractors.base.errors import InputError
from tests.fixtures.resolver import story

UNSEEN = "Clara bought a bicycle. She sold it at a market."


@pytest.fixture(scope="module")
def documents(nlp):
    corpus = formats.parse("".join(map(story, range(24))), "-")
    return [(parser.parse_document(nlp, each.document), each.chains) for each in corpus]


@pytest.fixture(scope="module")
def model(documents, primer, tmp_path_factory):
    path = tmp_path_factory.mktemp("classic") / "model.zip"
    train(documents, service=primer, algorithms=classic.TRAINED).save(path)
    return load_model(path)


@pytest.mark.parametrize("knowledge", [True, False])
@pytest.mark.parametrize("algorithm", ["tournament", "cluster-ranking", "ge"])
def test_each_learns_to_resolve_unseen_words(nlp, model, primer, algorithm, knowledge):
    options = {"knowledge": knowledge, "model": model, "algorithm": algorithm, "spacy_model": nlp}
    resolver = Resolver(primer, **options)
    assert resolver.resolve(UNSEEN).texts == [["Clara", "She"], ["a bicycle", "it"]]
    assert resolver.resolve("Clara left.").chains == ()


def test_soon_tells_she_from_it_by_the_semantic_classes_of_knowledge(nlp, documents):
    with FeatureService() as starter:
        model = train(documents[:12], service=starter, algorithms=["soon"])
        options = {"model": model, "algorithm": "soon", "spacy_model": nlp}
        found = Resolver(starter, **options).resolve(UNSEEN)
    assert found.texts == [["Clara", "She"], ["a bicycle", "it"]]
    assert "SEMCLASS" in found.links[0].reasons[0].statement
    assert Resolver(knowledge=False, **options).resolve(UNSEEN).texts != found.texts


@pytest.mark.parametrize("algorithm", ["kehler", "kehler-merging"])
def test_a_models_own_weights_replace_the_shipped_ones(documents, model, algorithm):
    own = json.loads(model.classic[f"{algorithm}-plain"])
    assert own["preferred by the rules"] > own["possible by the rules"]
    for given, is_own in [(model, True), (None, False)]:
        resolver = Resolver(knowledge=False, model=given, algorithm=algorithm)
        reasons = resolver.resolve(documents[0][0]).links[0].reasons
        assert all(own.get(each.statement) == each.weight for each in reasons) == is_own


def test_a_model_without_the_algorithm_says_how_to_get_it(nlp, documents):
    resolver = Resolver(knowledge=False, model=train(documents[:3]), algorithm="soon")
    with pytest.raises(InputError, match="--algorithm soon"):
        resolver.resolve(documents[0][0])


@pytest.mark.parametrize("algorithm", [*classic.ALGORITHMS, *CLUSTERINGS])
def test_every_algorithm_takes_texts_with_nothing_to_link(nlp, model, primer, algorithm):
    resolver = Resolver(primer, model=model, algorithm=algorithm, spacy_model=nlp)
    assert [resolver.resolve(text).chains for text in ("", "...", "She", "the end")] == [()] * 4


def test_soons_twelve_features_on_the_surveys_alias(tree_of):
    parsed = tree_of("Mr Simpson met Bent Simpson.")
    marked = soon.markables(tabulate(parsed, noun_phrases(parsed)), None)
    features = soon.features(marked, np.array([[0, 1]]))
    assert len(features) == 12
    true = {name for name, values in features.items() if values[0] == 1}
    assert true == {"ALIAS", "PROPER_NAME", "NUMBER", "SEMCLASS"}
