import json
import tracemalloc
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_features.resolver import formats, metrics
from coref_features.resolver.metrics import METRICS, bootstrap, count, count_documents, score
from tests.support import shared

# Each of up to eight mentions is left out, or put in one of four entities.
partitions = st.dictionaries(st.integers(0, 7), st.integers(0, 3)).map(
    lambda homes: [{m for m in homes if homes[m] == entity} for entity in set(homes.values())]
)


def test_every_value_of_the_official_scorers_cases():
    folder = shared("data/coref/scorer-cases")
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 36
    for case in cases:
        key = formats.read(folder / case["key_file"])
        response = formats.align(key, formats.read(folder / case["response_file"]))
        scores = score(count_documents([d.chains for d in key], [d.chains for d in response]))
        for metric, expected in case["expected_metrics"].items():
            assert scores[metric] == pytest.approx(expected, abs=1e-5), (case["id"], metric)


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("mentions", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("bcub", (4 / 3 + 1 / 3 + 1 / 4 + 1) / 7, (2 + 1 / 2 + 1 / 2 + 1) / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
    ],
)
def test_a_worked_example(metric, recall, precision):
    scores = score(count(["abc", "defg"], ["ab", "cd", "fghi"]))
    assert scores[metric][:2] == pytest.approx((recall, precision))


def test_conll_is_the_mean_of_three_f1_scores():
    scores = score(count(["abc", "defg"], ["ab", "cd", "fghi"]))
    assert scores["conll"].f1 == pytest.approx(
        np.mean([scores[m].f1 for m in ("muc", "bcub", "ceafe")])
    )


def test_a_singletons_lea_link_is_found_only_by_a_singleton():
    assert score(count(["a", "bc"], ["a", "bc"]))["lea"].f1 == 1
    assert score(count(["a", "bc"], ["abc"]))["lea"].recall == pytest.approx(2 / 3)


def test_singletons_are_left_out_of_both_sides_on_request():
    key, response = ["ab", "c"], ["ab", "d"]
    assert score(count(key, response))["bcub"].f1 == pytest.approx(2 / 3)
    assert score(count(key, response, singletons=False))["bcub"].f1 == 1


def test_a_repeated_mention_counts_once():
    assert (count(["ab", "cd"], ["aab", "bcd"]) == count(["ab", "cd"], ["ab", "cd"])).all()


@pytest.mark.parametrize(("key", "response"), [([], []), (["ab"], []), ([], ["ab"])])
def test_nothing_on_a_side_scores_zero(key, response):
    assert score(count(key, response)) == dict.fromkeys(METRICS, (0, 0, 0))


@given(partitions, partitions)
def test_ceaf_finds_the_best_alignment(key, response):
    padded = response + [set()] * len(key)
    best = max(
        sum(len(k & r) for k, r in zip(key, chosen, strict=True))
        for chosen in permutations(padded, len(key))
    )
    recall = score(count(key, response))["ceafm"].recall
    assert recall * sum(map(len, key)) == pytest.approx(best)


@given(partitions, partitions)
def test_blanc_counts_equal_the_listed_pairs(key, response):
    def pairs(entities):
        together = {pair for entity in entities for pair in combinations(sorted(entity), 2)}
        return together, set(combinations(sorted(set().union(*entities)), 2)) - together

    for row, k, r in zip(count(key, response)[-2:], pairs(key), pairs(response), strict=True):
        assert row.tolist() == [len(k & r), len(k), len(k & r), len(r)]


def test_the_bootstrap_tells_a_steady_gain_from_a_mixed_one():
    keys = [["abc", "de"]] * 20
    good, poor = ["abc", "de"], ["ab", "cde"]
    perfect, flawed = count_documents(keys, keys), count_documents(keys, [poor] * 20)
    steady = bootstrap(perfect, flawed, samples=999)
    assert steady.gain == pytest.approx(1 - score(flawed)["conll"].f1)
    assert steady.low > 0 and steady.p_value == pytest.approx(0.002)

    first, second = (count_documents(keys, pair * 10) for pair in ([good, poor], [poor, good]))
    mixed = bootstrap(first, second, samples=999)
    assert mixed.low < 0 < mixed.high and mixed.p_value > 0.5
    assert mixed == bootstrap(first, second, samples=999)


def test_the_bootstrap_resamples_both_sides_alike():
    counts = count_documents([["abc"]] * 3, [["abc"], ["ab"], []])
    same = bootstrap(counts, counts, samples=200)
    assert (same.gain, same.low, same.high, same.p_value) == (0, 0, 0, 1)


def test_many_entities_that_all_overlap_need_little_memory():
    key, response = (
        [(2 * n + shift, 2 * n + shift + 1) for n in range(20_000)] for shift in (0, 1)
    )
    tracemalloc.start()
    scores = metrics.score(metrics.count_documents([key], [response]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scores["ceafe"].f1 == pytest.approx(0.5)
    assert peak < 100e6
