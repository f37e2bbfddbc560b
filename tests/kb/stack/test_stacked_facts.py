"""How the facts of layers add up, and what corrections do to them."""

import csv
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefkb import InputError, KnowledgeBase
from extractors.base.terms import term_id
from kb.manifest import BaseInfo, Manifest
from kb.read.knowledge import Knowledge
from kb.read.records import FactSelection, Filter
from kb.schema.relations import IS_A, Relation
from kb.stack.bulk import owners
from kb.stack.knowledge import StackedKnowledge
from kb.store import open_store
from kb.write.publish import publish
from tests.fixtures.staged import stage_facts

WORLD = [
    ("dog", "hypernym", "animal", 0.6),
    ("dog", "hypernym", "toy", 0.7),
    ("cat", "hypernym", "animal", 0.8),
    ("Heron", "instance", "inventor", 0.9),
    ("Heron", "associated", "formula", 0.9),
    ("formula", "associated", "Heron", 0.9),
    ("Toyota", "instance", "carmaker", 0.9),
]


def listed(facts):
    return [(fact.other, round(fact.confidence, 3), fact.layers) for fact in facts]


@pytest.fixture
def world(layer):
    return layer("world", WORLD, words=1000)


def test_a_stack_has_every_method_of_the_interface():
    assert {name for name in vars(Knowledge) if name[0] != "_"} <= set(dir(StackedKnowledge))


def test_evidence_adds_up(layer, world):
    with KnowledgeBase(
        layer("mine", [("dog", "hypernym", "animal", 0.6, "notes")], on=[world])
    ) as kb:
        animal, toy = kb.hypernyms("dogs")
        assert listed([animal, toy]) == [
            ("animal", 0.84, ["mine", "world"]),
            ("toy", 0.7, ["world"]),
        ]
        assert animal.count == 6
        assert [each.origin for each in animal.evidence] == ["mine/notes", "world/books"]
        assert kb.find("dog").count == 30
        # Neither layer is so sure alone.
        assert kb.hypernyms("dog", min_confidence=0.8) == kb.hypernyms("dog", limit=1) == [animal]
        assert kb.hypernyms("dog", sources=["notes"]) == [animal]
        assert kb.hypernyms("dog", sources=["world/books"]) == [animal, toy]
        assert [fact.term for fact in kb.hyponyms("animal")] == ["dog", "cat"]
        assert kb.score("hypernym", [("dog", "animal")], measure="count") == [6]
        assert kb.entry("dog").sections[0].total == 2


def test_the_upper_sense_of_a_name_displaces_the_lower(layer, world):
    with KnowledgeBase(layer("mine", [("Heron", "instance", "cache", 0.6)], on=[world])) as kb:
        assert listed(kb.hypernyms("Heron")) == [
            ("cache", 0.6, ["mine"]),
            ("inventor", 0.045, ["world"]),
        ]
        assert (
            kb.facts("Heron", "associated") == kb.facts("Heron", "associated", reverse=True) == []
        )
        assert kb.hyponyms("inventor", min_confidence=0.5) == []


@pytest.mark.parametrize(
    "stated",
    [
        [("Toyota", "instance", "customer", 0.8)],
        [("Toyota", "instance", "electric carmaker", 0.8)],
        [("Toyota", "instance", "carmaker", 0.8), ("Toyota", "instance", "cache", 0.8)],
        [("Toyota", "instance", "cache", 0.4)],
    ],
    ids=["a role", "a narrower type", "agreeing in part", "doubtful"],
)
def test_what_displaces_nothing(layer, world, stated):
    with KnowledgeBase(layer("mine", stated, on=[world])) as kb:
        found = {fact.other: fact.confidence for fact in kb.hypernyms("Toyota")}
    assert found["carmaker"] > 0.89 and stated[-1][2] in found


@pytest.mark.parametrize(("uses", "first"), [(500, "cache"), (5000, "city")])
def test_a_famous_name_takes_more_to_displace(layer, uses, first):
    """The layer states it three times in ten uses."""
    base = layer("base", [("Paris", "instance", "city", 0.9)])
    with closing(sqlite3.connect(base)) as database, database:
        database.execute("UPDATE terms SET count = ?", [uses])
    with KnowledgeBase(layer("mine", [("Paris", "instance", "cache", 0.8)], on=[base])) as kb:
        assert kb.hypernyms("Paris")[0].other == first


def test_a_noun_keeps_the_sense_below_after_its_own(layer, world):
    with KnowledgeBase(layer("mine", [("cat", "hypernym", "command", 0.6)], on=[world])) as kb:
        assert listed(kb.hypernyms("cat")) == [
            ("command", 0.6, ["mine"]),
            ("animal", 0.8, ["world"]),
        ]


def test_corrections_hold_for_every_layer_and_the_upper_wins(layer, world):
    denied = [("block", "hypernym", "dog", "toy"), ("override", "hypernym", "cat", "pet")]
    stated = [("cat", "hypernym", "pet", 1.0), ("toy", "part", "dog", 0.1)]
    team = layer("team", stated, on=[world], corrections=denied)
    with KnowledgeBase(team) as kb:
        assert [f.other for f in kb.hypernyms("dog") + kb.hypernyms("cat")] == ["animal", "pet"]
        assert [fact.term for fact in kb.hyponyms("animal")] == ["dog"]
        assert kb.score("hypernym", [("dog", "toy"), ("cat", "animal"), ("cat", "pet")]) == [
            0,
            0,
            1,
        ]
        assert [each.layer for each in kb.entry("cat").corrections] == ["team"]
    again = [("dog", "hypernym", "toy", 1.0), ("cat", "hypernym", "animal", 0.9)]
    mine = layer("mine", again, on=[team], corrections=[("add", "hypernym", "dog", "toy")])
    with KnowledgeBase(mine) as kb:
        assert [f.other for f in kb.hypernyms("dog") + kb.hypernyms("cat")] == [
            "toy",
            "animal",
            "pet",
        ]


NOUNS = ["ant", "bee", "Cod", "Doe"]
FACTS = st.dictionaries(
    st.tuples(
        st.sampled_from(NOUNS),
        st.sampled_from(["part", "hypernym"]),
        st.sampled_from(["elk", "fox"]),
    ),
    st.sampled_from([0.25, 0.5, 0.75]),
    min_size=1,
).map(lambda facts: [(*key, confidence) for key, confidence in facts.items()])


@settings(max_examples=5)
@given(st.lists(FACTS, min_size=2, max_size=3))
def test_features_scores_and_listings_read_the_same_facts(layers):
    ids = [term_id(noun, noun != noun.lower()) for noun in NOUNS]
    relations = [*IS_A, Relation.PART]
    with tempfile.TemporaryDirectory() as folder:
        bases = []
        for number, facts in enumerate(layers):
            path = Path(folder, f"{number}.sqlite")
            made = publish(
                stage_facts(Path(folder, str(number)), facts), path, Manifest(bases=bases)
            )
            bases = [BaseInfo(location=str(path), build=made.build, digest=made.digest)]
        with open_store(path) as store, store.read() as knowledge:
            rows = knowledge.fact_rows(ids, relations)
            scores = knowledge.fact_scores(ids, relations)
            sure = knowledge.fact_scores(ids, relations, 0.6)
            selections = [FactSelection(id, relations, False, Filter()) for id in ids]
            strongest = [
                row for each in knowledge.strongest_facts(selections, None) for row in each
            ]
    assert sure == [fact for fact in scores if fact.confidence >= 0.6]
    assert len(set(rows.terms)) == len(rows.terms)
    keys = zip(owners(rows), rows.values[:, 0], rows.other, strict=True)
    in_bulk = dict(zip(keys, rows.values[:, 1], strict=True))
    assert len(in_bulk) == len(rows.other) == len({f[:3] for facts in layers for f in facts})
    assert {f[:3]: f.confidence for f in scores} == pytest.approx(in_bulk, abs=2e-4)
    assert {r[:3]: r.fact.confidence for r in strongest} == pytest.approx(in_bulk, abs=2e-4)


def test_a_small_layers_chance_meetings_are_no_feature(layer, world):
    met = [("dog", "associated", "cloud", 0.2), ("dog", "associated", "kennel", 0.5)]
    with open_store(layer("mine", met, on=[world])) as store, store.read() as knowledge:
        rows = knowledge.fact_rows([term_id("dog", False)], [Relation.ASSOCIATED])
    assert rows.other.tolist() == [term_id("kennel", False)]


@pytest.fixture
def mine(layer, world):
    facts = [("dog", "hypernym", "animal", 0.6), ("toy", "part", "dog", 0.5)]
    return layer("mine", facts, on=[world], corrections=[("block", "hypernym", "dog", "toy")])


def test_sample_audits_the_top_layer_first(cli, mine):
    def drawn(*options):
        lines = cli("sample", "--json", "--kb", mine, *options).stdout.splitlines()
        return [json.loads(line)["layers"] for line in lines]

    assert drawn("-n", 2) == [["mine"]] * 2
    assert drawn("-n", 50) == [["mine"]] * 2 + [["world"]] * 3
    assert drawn("-n", 2, "--layer", "world") == [["world"]] * 2


def test_commands_name_the_layer(cli, mine):
    assert "[mine, world]" in cli("hypernyms", "dog", "--kb", mine).stdout
    assert "animal  0.84  [mine, world]" in cli("tree", "dog", "--kb", mine).stdout
    assert "world: digest" in cli("check", "--kb", mine).stdout
    stats = json.loads(cli("stats", "--json", "--kb", mine).stdout)
    assert [(each["name"], each["facts"]) for each in stats["layers"]] == [
        ("mine", 2),
        ("world", 7),
    ]
    refused = cli("hypernyms", "dog", "--layer", "wrold", "--kb", mine)
    assert refused.returncode == 2 and "Did you mean world?" in refused.stderr


def test_exports_hold_the_whole_stack(cli, mine):
    def exported(format, *options):
        done = cli("export", "-", "--format", format, "--kb", mine, *options)
        assert done.returncode == 0, done.stderr
        return done

    def of_dog(*options):
        lines = exported("csv", "--table", "facts", *options).stdout.splitlines()
        return [(r["other"], r["layer"]) for r in csv.DictReader(lines) if r["term"] == "dog"]

    assert of_dog() == [("animal", "mine"), ("animal", "world")]
    assert of_dog("--layer", "mine") == [("animal", "mine")]
    counts = exported("hypernymysuite")
    assert counts.stdout.startswith("dog\tanimal\t6\n") and "dog\ttoy" not in counts.stdout
    assert "world/books" in counts.stderr
    assert "must stand alone" in cli("export", "-", "--format", "starter", "--kb", mine).stderr


def test_a_source_that_no_layer_has_is_refused(mine):
    with KnowledgeBase(mine) as kb, pytest.raises(InputError, match="mine/books, world/books"):
        kb.hypernyms("dog", sources=["news"])
