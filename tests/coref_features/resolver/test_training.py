import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from coref_features.resolver import formats
from coref_features.resolver.api import Resolver
from coref_features.resolver.model import load_model
from coref_features.resolver.parsing import parser
from coref_features.resolver.training import train
from coref_features.service import FeatureService
from extractors.base.errors import InputError
from tests.fixtures.resolver import story

UNSEEN = "Clara bought a bicycle. She sold it at a market."


def corpus(nlp, documents, **options):
    text = "".join(story(number, **options) for number in range(documents))
    return [(parser.parse_document(nlp, d.document), d.chains) for d in formats.parse(text, "-")]


@pytest.fixture(scope="module")
def documents(nlp):
    return corpus(nlp, 12)


@pytest.fixture(scope="module")
def model_file(documents, primer, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.zip"
    train(documents, service=primer).save(path)
    return path


@pytest.mark.parametrize("knowledge", [True, False])
def test_a_saved_model_resolves_unseen_words(nlp, model_file, primer, knowledge):
    resolver = Resolver(primer, knowledge=knowledge, model=model_file, spacy_model=nlp)
    assert resolver.resolve(UNSEEN).texts == [["Clara", "She"], ["a bicycle", "it"]]


def test_the_same_seed_gives_the_same_bytes(documents, primer, model_file, tmp_path):
    train(documents, service=primer).save(tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == model_file.read_bytes()


def test_a_corpus_with_singletons_teaches_them(nlp):
    model = train(corpus(nlp, 12, singletons=True))
    assert ["a market"] in Resolver(knowledge=False, model=model).resolve(UNSEEN).texts


def test_two_documents_are_enough_and_one_is_refused(documents):
    assert train(documents[:2]).about["documents"] == 1
    with pytest.raises(InputError, match="two documents"):
        train(documents[:1])


def test_documents_without_chains_are_refused(documents):
    with pytest.raises(InputError, match="no chain of two mentions"):
        train([(parsed, ()) for parsed, _ in documents], documents)


def test_a_model_says_which_features_the_service_lacks(model_file, primer_kb):
    with (
        FeatureService(primer_kb, groups=["agreement"]) as service,
        pytest.raises(InputError, match=r"needs features that the service lacks: wordnet_"),
    ):
        Resolver(service, model=model_file)


def test_a_model_needs_only_the_groups_that_it_reads(nlp, model_file, primer_kb):
    groups = ["wordnet", "wikipedia", "mined", "agreement", "context"]
    with FeatureService(primer_kb, groups=groups) as service:
        resolver = Resolver(service, model=model_file, spacy_model=nlp)
        assert resolver.resolve(UNSEEN).texts == [["Clara", "She"], ["a bicycle", "it"]]


class LaterService(FeatureService):
    """As a later release would be: a higher version, and one more feature."""

    def mention_features(self, mentions, **options):
        found = super().mention_features(mentions, **options)
        values = np.column_stack([found.values, np.full(len(found.values), 9, np.float32)])
        return replace(found, names=(*found.names, "agreement_class_new"), values=values)

    def document_features(self, *arguments, **options):
        found = super().document_features(*arguments, **options)
        return replace(found, version=found.version + 1)


def test_newer_features_change_nothing_for_a_model(nlp):
    text = "Mozart left Salzburg in 1781. The composer had never liked the city, and he said so."
    with Resolver(spacy_model=nlp) as today, LaterService() as service:
        links = today.resolve(text).links
        assert len(links) == 3
        assert Resolver(service, spacy_model=nlp).resolve(text).links == links


def test_a_model_records_its_kinds_and_an_unknown_one_is_refused(model_file, tmp_path):
    with zipfile.ZipFile(model_file) as archive:
        manifest = json.loads(archive.read("model.json"))
    assert (manifest["detector"], manifest["scorer"]) == ("trees", "trees")
    with zipfile.ZipFile(tmp_path / "future.zip", "w") as archive:
        archive.writestr("model.json", json.dumps(manifest | {"scorer": "oracle"}))
    with pytest.raises(InputError, match="has scorer oracle"):
        load_model(tmp_path / "future.zip")


def test_a_model_of_another_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "future.zip", "w") as archive:
        archive.writestr("model.json", json.dumps({"format": 99}))
    with pytest.raises(InputError, match="has format 99"):
        load_model(tmp_path / "future.zip")


def test_a_damaged_model_is_refused(model_file, tmp_path):
    data = bytearray(model_file.read_bytes())
    data[len(data) // 2] ^= 0xFF
    for damaged in (data, data[:1000], b""):
        (tmp_path / "damaged.zip").write_bytes(damaged)
        with pytest.raises(InputError, match="not a resolver model, or is damaged"):
            load_model(tmp_path / "damaged.zip")
