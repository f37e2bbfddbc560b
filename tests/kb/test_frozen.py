"""A knowledge base of format 1, as first published, can still be used in every way."""

import gzip
from pathlib import Path

import pytest

from corefkb import FeatureService, KnowledgeBase
from kb.inspection.check import check
from kb.store import open_store
from kb.write.versions import copy


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    path = tmp_path_factory.mktemp("frozen") / "format-1.sqlite"
    packed = Path(__file__).with_name("frozen") / "format-1.sqlite.gz"
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def test_its_tables_and_digest_mean_what_they_meant(frozen):
    with open_store(frozen) as store, store.snapshot() as snapshot:
        assert snapshot.manifest.format == 1
        assert [each for each in check(snapshot) if each.status == "failed"] == []


def test_it_answers_look_ups_on_either_database(frozen, target):
    with open_store(frozen) as store:
        copy(store, target)
    with KnowledgeBase(target) as kb:
        assert "bird" in [fact.other for fact in kb.hypernyms("gulls")]
        assert kb.parts("boat")[0].sources == ["corrections"]
        assert kb.profile("Mara Quill").feminine > 0.5
        assert kb.entry("Ellory Harbour").pages[0].title == "Port Ellory"
        assert kb.score("isa", [("Mara Quill", "Category:Sailors")])[0] > 0.5


def test_it_serves_features(frozen):
    pairs = [("Mara Quill", "the sailor"), ("Port Ellory", "the sailor")]
    sailor, town = FeatureService(frozen).features(pairs)["mined_instance_of"]
    assert sailor > 0.5 and not town > 0.5
