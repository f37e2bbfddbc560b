"""The interface that features and inspection read through."""

from contextlib import contextmanager
from copy import deepcopy
from dataclasses import is_dataclass

import numpy as np

from corefkb import FeatureService, KnowledgeBase, Mention
from kb.databases.sqlite import SqliteStore
from kb.read.knowledge import Knowledge
from kb.store import open_store
from kb.write.publish import publish

METHODS = {name for name in vars(Knowledge) if not name.startswith("_")}


def assert_plain(value):
    if isinstance(value, dict):
        value = list(value.items())
    elif is_dataclass(value):
        value = list(vars(value).values())
    if isinstance(value, list | tuple):
        for item in value:
            assert_plain(item)
    else:
        assert isinstance(value, None | int | float | str | bytes | np.ndarray), type(value)


class Relay:
    """A second implementation: it has the interface's methods alone, and passes on copies."""

    def __init__(self, base):
        self.manifest, self.build = base.manifest, base.build
        for name in METHODS:
            setattr(self, name, self._relayed(getattr(base, name)))

    def _relayed(self, method):
        def call(*arguments, **options):
            records = method(*arguments, **options)
            assert_plain(records)
            return deepcopy(records)

        return call


class RelayedStore(SqliteStore):
    @contextmanager
    def read(self):
        with super().read() as knowledge:
            yield Relay(knowledge)


def test_features_need_only_the_interface(primer, primer_kb):
    mentions = ["Bach", "the composer", "Mumbai", "the city", "the company", "the firm", "money"]
    mentions.append(Mention("it", verb="collect", role="object", after="is hard to say"))
    with RelayedStore(primer_kb, "relayed") as store, FeatureService(store) as service:
        for method in ("document_features", "mention_features"):
            found, expected = (getattr(each, method)(mentions) for each in (service, primer))
            np.testing.assert_array_equal(found.values, expected.values)
        for pair in zip(mentions[::2], mentions[1::2], strict=True):
            assert service.explain(*pair) == primer.explain(*pair)


def test_inspection_needs_only_the_interface(atlas_file, monkeypatch):
    def answers():
        with KnowledgeBase(atlas_file) as kb:
            found = [kb.entry(term) for term in ("dog", "Turkey", "Category:Countries", "it")]
            found += kb.hypernyms("dogs", sources=["news"]) + kb.search("dgo")
            return found + kb.score("hypernym", [("dog", "animal")])

    expected = answers()
    assert expected[0].sections
    monkeypatch.setattr("kb.databases.targets.SqliteStore", RelayedStore)
    assert answers() == expected


def test_an_open_store_learns_the_sources_of_a_new_build(stage, target):
    publish(stage([("dog", "hypernym", "animal", 0.9, "books")]), target)
    with open_store(target) as store:
        with store.read() as knowledge:
            assert knowledge.fact_sources() == ["books"]
        publish(stage([("dog", "hypernym", "pet", 0.9, "news")]), target)
        with store.read() as knowledge:
            assert knowledge.fact_sources() == ["news"]
