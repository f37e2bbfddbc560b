import inspect
from dataclasses import replace

import numpy as np
import pytest

from coref_features import limits
from coref_features.client import FeatureClient
from coref_features.groups import GROUPS
from coref_features.http.server import listen, url_of
from coref_features.mentions import Mention
from coref_features.service import FeatureService
from extractors.base.errors import InputError, UnavailableError
from tests.fixtures.serving import serving

MENTIONS = ["Bach", "the composer", "", "\ud800 car", "the firm " * 200, "the government"]
MENTIONS.append(Mention("it", kind="pronoun", plural=False, verb="collect", role="subject"))


@pytest.fixture(scope="module")
def client(primer_url):
    with FeatureClient(primer_url) as client:
        yield client


def assert_same(remote, local):
    assert (remote.names, remote.build, remote.version) == (local.names, local.build, local.version)
    np.testing.assert_array_equal(remote.values, local.values)
    np.testing.assert_array_equal(remote.pairs, local.pairs)


def test_it_has_the_methods_of_the_service():
    for name, method in inspect.getmembers(FeatureService, inspect.isfunction):
        if not name.startswith("_"):
            assert inspect.signature(getattr(FeatureClient, name)) == inspect.signature(method)


def test_it_gives_the_same_values(client, primer):
    pairs = list(zip(MENTIONS, MENTIONS[::-1], strict=True))
    assert_same(client.features(pairs), primer.features(pairs))
    assert_same(client.features([]), primer.features([]))
    assert_same(client.features(pairs, groups=["mined"]), primer.features(pairs, groups=["mined"]))
    assert_same(client.document_features(MENTIONS), primer.document_features(MENTIONS))
    assert_same(client.mention_features(MENTIONS), primer.mention_features(MENTIONS))
    assert client.explain("Bach", "the composer") == primer.explain("Bach", "the composer")
    assert client.feature_groups() == primer.feature_groups()


def test_a_batch_over_the_limits_goes_in_parts(client, primer):
    pairs = np.random.default_rng(0).integers(len(MENTIONS), size=(limits.INDEX_PAIRS + 1, 2))
    only = {"groups": ["context"]}
    assert_same(*(each.document_features(MENTIONS, pairs, **only) for each in (client, primer)))
    many = ["Bach", "he"] * limits.MENTIONS
    assert_same(*(each.mention_features(many, **only) for each in (client, primer)))


def test_one_build_holds_the_service_and_warns_the_client(tmp_path):
    from kb.write.publish import publish
    from tests.fixtures.features import stage_primer

    path, staging = tmp_path / "kb.sqlite", stage_primer(tmp_path / "staged")
    publish(staging, path)
    with serving(path) as url, FeatureClient(url) as client, FeatureService(path) as service:
        with service.one_build() as held, client.one_build():
            newer = publish(staging, path).build
            assert service.features([("Bach", "he")]).build == held != newer
            with pytest.raises(UnavailableError, match="new build"):
                client.features([("Bach", "he")])
        assert service.features([]).build == client.features([]).build == newer


def test_errors(primer_kb, primer_url):
    with pytest.raises(InputError, match="must look like http"):
        FeatureClient("localhost:8000")
    with (
        FeatureClient(primer_url, groups=["no"]) as client,
        pytest.raises(InputError, match="'no'"),
    ):
        client.features([])
    with serving(primer_kb, token="sesame") as url:
        with FeatureClient(url) as client, pytest.raises(InputError, match="needs its token"):
            client.features([])
        with FeatureClient(url, token="sesame") as client:
            assert len(client.features([("a", "b")])) == 1
    with (
        listen("127.0.0.1", 0) as silent,
        FeatureClient(url_of(silent), timeout=0.1) as client,
        pytest.raises(UnavailableError, match="cannot reach"),
    ):
        client.features([])


def test_it_reads_a_later_release_by_name(client, primer, monkeypatch):
    pairs = [("Bach", "the composer"), ("Handel", "the composer")]
    before = primer.features(pairs)
    first = GROUPS["wordnet"]
    added = replace(first.pair_features[0], name="wordnet_added")
    monkeypatch.setattr(first, "pair_features", [added, *first.pair_features])
    monkeypatch.setattr("coref_features.service.FEATURE_VERSION", before.version + 1)
    after = client.features(pairs)
    assert (after.version, after.names) == (before.version + 1, (added.name, *before.names))
    for name in before.names:
        np.testing.assert_array_equal(after[name], before[name])
    assert added.name in client.explain(*pairs[0]).features
