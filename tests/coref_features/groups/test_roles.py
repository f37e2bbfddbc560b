import numpy as np
import pytest

from coref_features.groups import roles
from coref_features.mentions import Mention
from coref_features.resolver.api import Resolver
from coref_features.service import FeatureService

FACTS = [
    ("kidnap", "object_object", "release", 0.8),
    ("kidnap", "subject_subject", "demand", 0.5),
    ("abduct", "object_object", "release", 0.6),
    ("release", "object_subject", "return", 0.5),
    ("give", "subject_subject", "receive", 0.5),
    ("dog", "subject", "bark", 0.6),
]
NAN = np.nan


def slot(text):
    role, verb = text.split()
    return Mention("he", verb=verb, role=role)


def values(kb, antecedent, anaphor):
    with FeatureService(kb, groups=["roles"]) as service:
        return service.features([(slot(antecedent), slot(anaphor))]).values[0].tolist()


def statements(kb, antecedent, anaphor):
    with FeatureService(kb, groups=["roles"]) as service:
        return [each.statement for each in service.explain(slot(antecedent), slot(anaphor)).reasons]


@pytest.fixture
def base(layer):
    return layer("base", FACTS, words=10**7)


def test_values_alone_and_in_one_batch(base):
    kidnap, abduct, release = np.hypot(1, [0.8, 0.6, 0.5])
    expected = {
        ("object kidnap", "object release"): [0.8, 0.8, 0.8 / kidnap / release],
        ("nsubjpass kidnap", "dobj release"): [0.8, 0.8, 0.8 / kidnap / release],
        ("object release", "object kidnap"): [0, 0.8, 0.8 / kidnap / release],
        ("subject kidnap", "object release"): [0, 0, 0],
        ("object kidnap", "subject release"): [0, 0, 0],
        ("object release", "subject return"): [0.5, 0.5, 0.5 / release],
        ("subject return", "object release"): [NAN, 0.5, 0.5 / release],
        ("object abduct", "object kidnap"): [0, 0, 0.6 * 0.8 / abduct / kidnap],
        ("object kidnap", "subject bark"): [0, 0, 0],
        ("object kidnap", "object zorb"): [NAN] * 3,
        ("possessor kidnap", "object release"): [NAN] * 3,
    }
    with FeatureService(base, groups=["roles"]) as service:
        together = service.features([tuple(map(slot, pair)) for pair in expected]).values
        assert np.isnan(service.features([("a man", "he")]).values).all()
    for row, (pair, wanted) in zip(together.tolist(), expected.items(), strict=True):
        assert row == pytest.approx(wanted, abs=1e-4, nan_ok=True), pair
        assert values(base, *pair) == pytest.approx(row, nan_ok=True), pair


def test_arrays_and_plain_numbers_give_the_same_bits(base):
    verbs = ("kidnap", "abduct", "release", "return", "zorb")
    slots = [slot(f"{role} {verb}") for role in ("subject", "object") for verb in verbs]
    pairs = [(first, second) for first in slots for second in slots]
    with FeatureService(base, groups=["roles"]) as service:
        together = service.features(pairs).values
        alone = np.vstack([service.features([pair]).values for pair in pairs])
    assert (together > 0).any(axis=0).all()
    np.testing.assert_array_equal(alone, together)


def test_mitkovs_semantic_parallelism(base):
    """ "Vincent gave the diskette to Sody. He also gave Kim a letter." """
    mentions = [
        Mention("Vincent", verb="give", role="nsubj"),
        Mention("the diskette", verb="give", role="dobj"),
        Mention("Sody", verb="give", role="pobj"),
        Mention("He", verb="give", role="nsubj"),
    ]
    with FeatureService(base, groups=["roles"]) as service:
        found = service.document_features(mentions, [(0, 3), (1, 3), (2, 3)])
    assert found["roles_similar"] == pytest.approx([1, 0, NAN], nan_ok=True)
    assert np.isnan(found["roles_next"]).all()


@pytest.mark.parametrize("anaphor", ["object release", "object kidnap"])
def test_all_is_unknown_in_a_build_without_the_relations(layer, anaphor):
    old = layer("old", [("man", "object", "kidnap", 0.5), ("man", "object", "release", 0.5)])
    assert np.isnan(values(old, "object kidnap", anaphor)).all()
    assert statements(old, "object kidnap", anaphor) == []


def test_layers_are_joined(base, layer, target):
    facts = [("kidnap", "object_object", "release", 0.5), ("page", "object_subject", "ack", 0.7)]
    upper = layer(str(target).removesuffix(".sqlite"), facts, on=[base])
    assert values(upper, "object kidnap", "object release")[0] == pytest.approx(0.9)
    assert values(upper, "object page", "subject ack")[0] == pytest.approx(0.7)
    assert values(upper, "object abduct", "object release")[0] == pytest.approx(0.6)


@pytest.mark.parametrize("verb", ["release", "abduct"])
def test_a_blocked_pair_does_not_come_back_by_similarity(base, layer, verb):
    blocked = [("block", "object_object", "kidnap", verb)]
    upper = layer("upper", [("kidnap", "associated", verb, 0.5)], on=[base], corrections=blocked)
    assert values(upper, "object kidnap", f"object {verb}") == [0, 0, 0]
    (statement,) = statements(upper, "object kidnap", f"object {verb}")
    assert f"blocks object_object(kidnap, {verb})" in statement


def test_the_facts_behind_a_value_are_given(base):
    kidnap, abduct = (
        f"An object of “{verb}” is later an object of “release”" for verb in ("kidnap", "abduct")
    )
    assert statements(base, "object kidnap", "object release") == [kidnap]
    assert statements(base, "object release", "object kidnap") == [kidnap]
    assert statements(base, "object abduct", "object kidnap") == [abduct, kidnap]
    assert statements(base, "subject kidnap", "object release") == []


def test_the_resolver_never_computes_the_group(base, nlp, monkeypatch):
    loaded, load = [], roles.group.load

    def recorded(batch):
        loaded.extend(batch.mentions)
        return load(batch)

    monkeypatch.setattr(roles.group, "load", recorded)
    text = "Rebels kidnapped a reporter. She was released. She rents a flat. The kitchen is dark."
    with Resolver(kb=base, spacy_model=nlp) as resolver:
        assert any(
            link.reasons for link in resolver.resolve(text, explain=True, bridging=True).links
        )
    assert loaded == []
    values(base, "object kidnap", "object release")
    assert loaded
