import numpy as np
import pytest

from coref_features.resolver.linking import tree_scorer
from coref_features.resolver.mentions.provisional import ProvisionalChains
from coref_features.resolver.model import load_model
from coref_features.resolver.parsing import parser


@pytest.fixture
def provisional():
    """Two chains, 0-2-4 and 1-3, and a last mention that joins neither."""
    pairs = np.array([(0, 2), (1, 3), (2, 4), (3, 4), (0, 5)])
    return ProvisionalChains.of(6, pairs, np.array([5.0, 5.0, 5.0, 1.0, -5.0]))


def test_a_draft_follows_each_anaphors_best_link(provisional):
    assert provisional.chain.tolist() == [0, 1, 0, 1, 0, 5]


def test_a_chain_is_seen_as_it_stands_at_the_anaphor(provisional):
    pairs = np.array([(0, 3), (0, 5), (1, 2)])
    assert provisional.latest(pairs).tolist() == [2, 4, 1]
    assert provisional.latest(pairs, np.arange(6) == 2).tolist() == [2, 2, -1]
    assert provisional.so_far(np.ones(6)).tolist() == [1, 1, 2, 2, 3, 1]
    assert provisional.to_come(np.ones(6)).tolist() == [2, 1, 1, 0, 0, 0]


def test_candidates_stay_few_however_long_the_text_and_still_reach_far_back(nlp):
    text = "Helen left. " + "The dog chased a cat, and it ran up the tree. " * 100 + "Helen wept."
    table = load_model().detector.find(parser.parse_text(nlp, text))
    pairs = tree_scorer.TreeScorer.candidates(table)
    first, last = (row for row, mention in enumerate(table.mentions) if mention.text == "Helen")
    assert len(table) > 200
    assert np.bincount(pairs[:, 1]).max() < 70
    assert [first, last] in pairs.tolist()
