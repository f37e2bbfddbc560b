import numpy as np
import pytest

from coref_features.service import FeatureService
from extractors.base.terms import term_id

FACTS = [
    ("Quill", "instance", "bank", 0.9),
    ("Quill", "referred", "group", 0.8),
    ("Tarvane", "instance", "thrift", 1.0),
    ("thrift", "hypernym", "bank", 1.0),
    ("bank", "referred", "lender", 0.7),
    ("bank", "referred", "branch", 0.1),
    ("creditor", "hypernym", "person", 0.9),
]


def descriptions(*rows):
    return [(term_id(noun, False), *counts) for noun, *counts in rows]


@pytest.fixture
def base(layer):
    rows = descriptions(("lender", 10, 0, 0.6), ("branch", 10, 0, 0.1), ("bank", 9, 6, 0.9))
    near = [(term_id("creditor", False), 1, term_id("lender", False), 0.8, None)]
    return layer("base", FACTS, descriptions=rows, neighbours=near)


def values(kb, antecedent, anaphor):
    with FeatureService(kb, groups=["referred"]) as service:
        matrix = service.features([(antecedent, anaphor)])
    return {name.removeprefix("referred_"): float(matrix[name][0]) for name in matrix.names}


@pytest.mark.parametrize(
    ("antecedent", "anaphor", "feature", "expected"),
    [
        ("Quill", "the group", "name", 0.8),
        ("Quill", "the lender", "name", 0),
        ("Tarvane", "the lender", "name", np.nan),
        ("Quill", "the troubled lender", "type", 0.9 * 0.7),
        ("Quill", "the bank", "type", 0.9),
        ("a bank", "the lender", "type", 0.7),
        ("a bank", "the lender", "share", 3 * 0.7 / (3 * 0.7 + 6 + 1)),
        ("Tarvane", "the lender", "type", 0),
        ("Tarvane", "the lender", "similar", 0.8 * 0.7),
        ("a bank", "the creditor", "similar", 0.6 * 0.7),
        ("Quill", "the branch", "best", 0),
        ("Zorbex", "the lender", "best", np.nan),
        ("Quill", "it", "best", np.nan),
    ],
)
def test_values(base, antecedent, anaphor, feature, expected):
    found = values(base, antecedent, anaphor)[feature]
    assert found == pytest.approx(expected, abs=1e-4, nan_ok=True)


def test_all_is_unknown_in_a_build_without_the_relation(layer):
    old = layer("old", [fact for fact in FACTS if fact[1] != "referred"])
    assert np.isnan(list(values(old, "Quill", "the bank").values())).all()


def test_identity_is_pooled_over_the_layers(base, layer, target):
    upper = layer(
        str(target).removesuffix(".sqlite"),
        [("Heron", "referred", "lender", 0.9)],
        on=[base],
        descriptions=descriptions(("lender", 30, 0, 1.0)),
    )
    with FeatureService(upper, groups=["referred"]) as service:
        found = service.mention_features(["the lender", "the branch", "the group", "Quill"])
    assert found["referred_identity"] == pytest.approx([0.9, 0.1, np.nan, np.nan], nan_ok=True)
    assert values(upper, "Heron", "the lender")["name"] == pytest.approx(0.9)
    assert values(upper, "Quill", "the group")["name"] == pytest.approx(0.8)


@pytest.mark.parametrize("term", ["Quill", "bank"])
def test_a_blocked_noun_does_not_come_back_by_another_way(base, layer, term):
    facts = [(term, "subject", "lender", 0.9)]
    upper = layer("upper", facts, on=[base], corrections=[("block", "referred", term, "lender")])
    assert values(upper, "Quill", "the lender")["best"] == 0
    with FeatureService(upper, groups=["referred"]) as service:
        (reason,) = service.explain("Quill", "the lender").reasons
    assert f"blocks referred({term}, lender)" in reason.statement


@pytest.mark.parametrize(("name", "is_direct"), [("Quill", True), ("Tarvane", False)])
def test_the_fact_behind_a_value_is_given(base, name, is_direct):
    with FeatureService(base, groups=["referred"]) as service:
        (reason,) = service.explain(name, "the lender").reasons
    assert reason.statement == "bank is referred to as “the lender”"
    assert reason.direct == is_direct
    assert reason.examples
