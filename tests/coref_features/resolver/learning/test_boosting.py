import json

import numpy as np
import pytest

from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Groups, TreeParameters
from coref_features.resolver.learning.counts import Counts
from coref_features.resolver.learning.folds import cross_fit


def test_groups_reduce_within_each_run():
    groups, values = Groups(np.array([7, 7, 7, 9, 9])), np.array([1.0, 3.0, 2.0, np.nan, 5.0])
    assert groups.largest(values).tolist() == [3, 3, 3, 5, 5]
    assert groups.rank(np.nan_to_num(values)).tolist() == [2, 0, 1, 1, 0]
    assert groups.count_before(np.array([1, 0, 1, 1, 1])).tolist() == [0, 1, 1, 0, 1]
    chances = groups.softmax(np.zeros(5), may_abstain=True)
    assert chances == pytest.approx([1 / 4] * 3 + [1 / 3] * 2)


def test_a_ranker_learns_to_choose_and_to_abstain():
    size = np.random.default_rng(0).random(2000)
    groups = Groups(np.arange(2000) // 4)
    right = (size == groups.largest(size)) & (size > 0.7)
    trees = boosting.fit_ranker({"size": size}, right, groups, TreeParameters(40), may_abstain=True)
    scores = trees.score({"size": np.array([0.3, 0.8, 0.99])})
    assert scores[0] < 0 < scores[1] < scores[2]


def test_too_little_to_learn_from_gives_a_model_that_adds_nothing():
    columns, groups = {"size": np.zeros(3)}, Groups(np.zeros(3))
    trees = boosting.fit_ranker(
        columns, np.array([1, 0, 0]), groups, TreeParameters(5), may_abstain=True
    )
    assert trees.score({"size": np.ones(2)}).tolist() == [0, 0]


def test_no_item_is_scored_by_a_model_that_saw_it():
    whole, unseen = cross_fit(range(7), set, folds=3)
    assert whole == set(range(7))
    assert all(item not in seen and len(seen) >= 4 for item, seen in enumerate(unseen))


def test_counts_weigh_many_documents_over_one_and_survive_json():
    def document(key, times, hit):
        return {"head": (np.full(times, key), np.full(times, hit))}

    corpus = [document(1, 9, True), *[document(2, 1, True)] * 9, *[document(3, 1, False)] * 12]
    counts = Counts.from_json(json.loads(json.dumps(Counts.fit(corpus).to_json())))
    in_one, in_nine, never, unseen = counts.rates({"head": np.arange(1, 5)})["taught_head"]
    assert never < 0.5 < in_one < in_nine
    assert np.isnan(unseen)


def test_blocks_cover_the_rows_and_split_no_group():
    groups = Groups(np.repeat([0, 1, 2, 3], [2, 7, 1, 3]))
    assert list(groups.blocks(3)) == [(0, 2), (2, 9), (9, 10), (10, 13)]
    assert list(Groups(np.empty(0)).blocks(3)) == []


def test_counts_within_a_group_do_not_depend_on_how_much_came_before():
    chances = np.full(3_000_000, 0.3, dtype=np.float32)
    before = Groups(np.arange(len(chances)) // 3).count_before(chances)
    assert before[-3:] == pytest.approx([0, 0.3, 0.6], abs=1e-6)


def test_only_hopeless_rows_are_spared_the_later_trees():
    size = np.random.default_rng(0).random(24_000)
    columns, groups = {"size": size}, Groups(np.arange(len(size)) // 6)
    right = size == groups.largest(size)
    trees = boosting.fit_ranker(columns, right, groups, TreeParameters(70), may_abstain=True)
    whole, quick = (
        trees.score(columns) + 1,
        trees.score_with_early_exit(columns, np.ones(24_000), groups),
    )
    spared = ~np.isclose(whole, quick)
    assert 0.2 < spared.mean() < 0.9
    assert groups.softmax(whole, may_abstain=True)[spared].max() < 0.01
