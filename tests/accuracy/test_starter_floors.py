"""The starter knowledge base, on the lexical development sets.

Each floor is just under what was measured. Raise it with a starter that does better.
"""

import numpy as np
import pytest
from scipy.stats import spearmanr

from benchmarks.lexical import average_precision
from corefkb import FeatureService, KnowledgeBase, Mention
from tests.support import shared

pytestmark = pytest.mark.slow

AVERAGE_PRECISION = {
    "hypernym-bless": 0.805,
    "hypernym-eval": 0.585,
    "hypernym-leds": 0.968,
    "hypernym-shwartz": 0.59,
    "hypernym-wbless": 0.97,
    "part-bless": 0.678,
}
SPEARMAN = {"similar-simlex-nouns": 0.32, "similar-wordsim": 0.59, "object-keller-lapata": 0.603}


@pytest.fixture
def starter(monkeypatch):
    monkeypatch.delenv("COREFKB_KB", raising=False)
    with KnowledgeBase() as kb:
        yield kb


def rows_of(name):
    lines = shared(f"data/lexical/{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


def scores_and_labels(kb, name):
    """Unknown pairs are ranked last."""
    rows = rows_of(name)
    found = kb.score(name.partition("-")[0], [(row[0], row[1]) for row in rows])
    scores = [-1e9 if score is None else score for score in found]
    return np.array(scores), np.array([float(row[2]) for row in rows])


@pytest.mark.parametrize(("name", "floor"), AVERAGE_PRECISION.items())
def test_true_pairs_rank_first(starter, name, floor):
    assert average_precision(*scores_and_labels(starter, name)) >= floor


@pytest.mark.parametrize(("name", "floor"), SPEARMAN.items())
def test_scores_follow_peoples_ratings(starter, name, floor):
    assert spearmanr(*scores_and_labels(starter, name))[0] >= floor


def test_animacy(starter):
    """Balanced accuracy. An unknown noun is wrong."""
    right = {"0": [], "1": []}
    for noun, label in rows_of("animacy-gum"):
        animate = starter.profile(noun).animate
        right[label].append(animate is not None and (animate >= 0.5) == (label == "1"))
    assert (np.mean(right["0"]) + np.mean(right["1"])) / 2 >= 0.938


def test_gender_of_first_names(starter):
    rows = [(starter.profile(name), label) for name, label in rows_of("gender-first-names")]
    right = [
        profile.masculine > profile.feminine
        if label == "masculine"
        else profile.feminine > profile.masculine
        for profile, label in rows
        if profile.masculine is not None
    ]
    assert len(right) / len(rows) >= 0.742
    assert np.mean(right) >= 0.97


@pytest.mark.parametrize(("first", "later"), [("kidnap", "release"), ("arrest", "charge")])
def test_the_object_of_a_verb_is_the_object_of_its_sequel(starter, first, later):
    victim, agent = (Mention("a man", verb=first, role=role) for role in ("object", "subject"))
    anaphor = Mention("he", verb=later, role="object")
    with FeatureService(starter, groups=["roles"]) as service:
        right, wrong = service.features([(victim, anaphor), (agent, anaphor)])["roles_next"]
    assert right > max(wrong, 0.25)
