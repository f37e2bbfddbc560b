"""From news to role pairs, features and commands, through the real build."""

import sqlite3
from contextlib import closing

import pytest

from coref_features.mentions import Mention
from coref_features.service import FeatureService
from extractors.registry import EXTRACTORS
from kb.knowledge_base import KnowledgeBase
from kb.schema.relations import ROLE_PAIRS
from kb.starter import unpacked_starter
from kb.starter.packing import pack
from kb.store import open_store
from tests.released.answers import cli

NAMES = ["Quill", "Tarvane", "Orsk", "Pellam", "Vantry", "Koslin", "Dunn", "Halvik", "Bray", "Wyn"]
STORIES = [
    *(f"Rebels kidnapped Ann {name}. {name} was released in June." for name in NAMES),
    *(f"Tom {name} was arrested and charged with fraud." for name in NAMES),
    *(f"Bob {name} was arrested. He was questioned." for name in NAMES[:5]),
    *(f"Sam {name} was charged. He was questioned." for name in NAMES[:5]),
    *(f"Joe {name} was {verb}. He was seen." for name in NAMES[:2] for verb in ("paid", "hired")),
]


@pytest.fixture(scope="module")
def kb(build_kb):
    return build_kb(STORIES)


def later_verbs(kb, verb):
    with KnowledgeBase(kb) as knowledge:
        sections = knowledge.entry(verb).sections
    found = (each for each in sections if each.relation == "object_object" and not each.reverse)
    return {fact.other: fact for section in found for fact in section.facts}


def confidences(kb):
    pairs = [("kidnap", "release"), ("arrest", "charge"), ("kidnap", "charge")]
    with FeatureService(kb, groups=["roles"]) as service:
        mentions = [[Mention("he", verb=verb, role="object") for verb in pair] for pair in pairs]
        return service.features(mentions)["roles_next"].tolist()


def test_a_fact_discounts_chance_and_has_its_evidence(kb):
    (fact,) = later_verbs(kb, "kidnap").values()
    assert (fact.other, fact.count) == ("release", 10)
    assert fact.confidence == pytest.approx((10 - 10 * 10 / len(STORIES)) / 14, abs=1e-4)
    (evidence,) = fact.evidence
    assert evidence.pattern == "repeated noun"
    assert evidence.sentence.endswith("was released in June.")


def test_features_from_the_build_and_from_its_packing(kb, tmp_path, monkeypatch):
    released, charged, unseen = found = confidences(kb)
    assert min(released, charged) > 0.3 and unseen == 0
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with open_store(kb).snapshot() as snapshot:
        pack(snapshot, tmp_path / "starter.zip", "credits")
    assert confidences(unpacked_starter(tmp_path / "starter.zip")) == pytest.approx(found, rel=0.01)


def test_show_and_why(kb):
    assert "obj → obj release" in " ".join(cli("show", "kidnap", "--kb", kb).split())
    assert "obj ← obj kidnap" in " ".join(cli("show", "release", "--kb", kb).split())
    verbs = ["--first-verb", "kidnap", "--first-object", "--verb", "release", "--object"]
    told = cli("why", "Lee", "she", *verbs, "--json", "--kb", kb)
    assert "was released in June." in told


@pytest.mark.slow
def test_a_limit_keeps_the_pairs_that_most_exceed_chance(build_kb):
    """ "Pardon" follows nothing else and so is the surer, but it is seldom met."""
    counts = {("arrest", "charge"): 40, ("arrest", "pardon"): 12, ("indict", "charge"): 40}
    counts["kidnap", "release"] = 200
    past = {verb: verb.removesuffix("e") + "ed" for pair in counts for verb in pair}
    past["kidnap"] = "kidnapped"
    stories = [
        f"He was {past[first]} and {past[second]} in {1700 + n}."
        for (first, second), count in counts.items()
        for n in range(count)
    ]
    every = later_verbs(build_kb(stories), "arrest")
    assert every["pardon"].confidence > every["charge"].confidence
    limited = build_kb(stories, thresholds={"facts_per_term": 1})
    assert list(later_verbs(limited, "arrest")) == ["charge"]


@pytest.mark.slow
def test_the_extractor_changes_no_other_fact_or_evidence(build_kb, articles):
    def rows(kb):
        with closing(sqlite3.connect(kb)) as database:
            query = f"SELECT * FROM {{}} WHERE relation < {ROLE_PAIRS[0]:d}"
            return [database.execute(query.format(t)).fetchall() for t in ("facts", "evidence")]

    texts = {article["title"]: article["text"] for article in articles}
    others = [name for name in EXTRACTORS if name != "roles"]
    assert rows(build_kb(texts)) == rows(build_kb(texts, extractors=others))
