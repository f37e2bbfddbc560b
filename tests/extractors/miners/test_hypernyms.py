import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.base.documents import Document
from extractors.patterns.hypernym_patterns import PATTERNS
from extractors.statements import find_statements
from tests.support import shared


def statements(text, title=""):
    return find_statements([Document("d", title, text, encyclopedic=bool(title))])


def pairs(text, title="", relation="hypernym"):
    return {(s.term, s.other) for s in statements(text, title) if s.relation == relation}


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.name)
def test_each_pattern_finds_its_example(pattern):
    found = statements(pattern.example, title=pattern.finds[0])
    assert (*pattern.finds, pattern.name) in {(s.term, s.other, s.pattern) for s in found}


def test_reference_cases():
    for case in map(json.loads, shared("cases/patterns.jsonl").read_text().splitlines()):
        found = {(a.lower(), b.lower()) for a, b in pairs(case["text"], relation=case["relation"])}
        assert found >= set(map(tuple, case["has"])), case["why"]
        assert found.isdisjoint(map(tuple, case["lacks"])), case["why"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw birds such as gulls, terns and herons.", "gull>bird tern>bird heron>bird"),
        ("They use metals (such as zinc or tin) in it.", "zinc>metal tin>metal"),
        ("They use metals such as zinc (a lot) and tin.", "zinc>metal tin>metal"),
        ("In winter, wolves, foxes and other predators hunt.", "wolf>predator fox>predator"),
        ("Birds such as finches and sparrows eat seeds.", "finch>bird sparrow>bird"),
        ("She bought tools such as hammers and her brother fixed the roof.", "hammer>tool"),
        ("He likes types of cheese such as cheddar.", "cheddar>cheese"),
        ("They visited countries in Asia such as Nepal.", "Nepal>country"),
        ("A beagle is a breed of dog.", "beagle>dog"),
        ("A stool is a piece of furniture.", "stool>furniture"),
        ("They sell items of clothing such as scarves.", "scarf>clothing"),
        ("He met leaders such as President Obama.", "Obama>leader Obama>president"),
        ("Oaks, elms or other trees line the road.", "oak>tree elm>tree"),
        ("Many birds, especially crows and parrots, hunt.", "crow>bird parrot>bird"),
        (
            "It had jobs such as testing and pest control.",
            "testing>job pest_control>job",
        ),
        ("Iron, copper and tin are metals.", "iron>metal copper>metal tin>metal"),
        ("Examples of mammals include dogs and cats.", "dog>mammal cat>mammal"),
        ("It has metals, for instance zinc.", "zinc>metal"),
        ("In some countries, for example, people eat insects.", ""),
        ("The report by Tom Hale, a journalist, was false.", "Tom_Hale>journalist"),
        ("Yesterday, Maria Lopez, a nurse, won.", "Maria_Lopez>nurse"),
        ("Salem, Oregon, a city, grew.", ""),
        ("Neither whales nor dolphins are fish.", ""),
        ("Cats like milk.", ""),
        ("It has weapons such as claws.", "claw>weapon"),
        ("A salmon is also a fish.", "salmon>fish"),
        ("Ravel was a French composer and pianist.", "Ravel>composer Ravel>pianist"),
        ("A spider is never an insect.", ""),
        ("Bats aren't birds.", ""),
        ("A tomato is no vegetable.", ""),
        ("A dolphin is not a kind of fish.", ""),
        ("Is a whale a fish?", ""),
        ("If a whale is a fish, I am a fool.", ""),
        ("The owner of Harrods is a banker.", ""),
        ("A house in Leeds is a bargain.", ""),
        ("He saw a cat, a dog, a hen and a cow.", ""),
        ("Things such as these are examples.", ""),
    ],
)
def test_kinds_of_sentence(text, expected):
    assert pairs(text) == {tuple(pair.replace("_", " ").split(">")) for pair in expected.split()}


def test_compounds_and_names_stay_whole():
    assert pairs("It lists risks such as heart valve failure.") == {("heart valve failure", "risk")}
    assert ("Ludwig van Beethoven", "composer") in pairs(
        "She played composers like Ludwig van Beethoven."
    )


def test_a_definition_is_not_about_the_bare_head():
    assert pairs("A black hole is a region.") == {("black hole", "region")}


def test_a_class_counts_by_its_head_and_in_full():
    assert pairs("Pele was a football player.") == {("Pele", "player"), ("Pele", "football player")}


@pytest.mark.parametrize(
    "text",
    [
        "They live in bodies of water such as ponds.",
        "They live in ponds and other bodies of water.",
        "A pond is a body of water.",
    ],
)
def test_some_classes_need_their_complement(text):
    assert pairs(text) == {("pond", "body of water")}


def test_the_far_end_of_a_list_is_marked():
    found = statements("They eat seeds, eggs, mice, voles and other rodents.")
    assert {s.term for s in found if s.pattern == "and other"} == {"mouse", "vole"}
    assert {s.term for s in found if s.pattern == "and other, far"} == {"seed", "egg"}


def test_a_list_after_two_classes_is_marked():
    found = statements("They sell fruits and vegetables such as apples.")
    assert [(s.other, s.pattern) for s in found] == [("vegetable", "such as, far")]


def test_instances_are_kept_apart_from_kinds():
    found = statements("Bach was a composer. A composer is a musician.")
    assert [(s.term, s.instance) for s in found] == [("Bach", True), ("composer", False)]


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Mercury (planet)", "Mercury, named after a god, is a planet.", {("Mercury", "planet")}),
        ("Oboe", "The oboe is an instrument. Few play the oboe.", {("oboe", "instrument")}),
        ("Cell (novel)", "Cell is a novel. In it a cell phone rings.", {("Cell", "novel")}),
        ("List of rivers", "This is a list of rivers.", set()),
        ("Ulm", "The cathedral is a landmark.", set()),
    ],
)
def test_first_sentences_define_their_titles(title, text, expected):
    found = statements(text, title)
    assert {(s.term, s.other) for s in found if s.pattern == "first sentence"} == expected


_WORDS = [
    "such",
    "as",
    "and",
    "other",
    ",",
    "is",
    "a",
    "the",
    "dogs",
    "cats",
    "Bach",
    "of",
    "kind",
    "(",
    ")",
    "'s",
    ".",
    "not",
    "including",
    "has",
    "its",
]


@given(st.lists(st.lists(st.sampled_from(_WORDS), max_size=12).map(" ".join), max_size=4))
def test_a_document_gives_the_same_facts_alone_as_in_a_batch(texts):
    documents = [Document(str(n), "Bach", text, True) for n, text in enumerate(texts)]
    alone = [statement for document in documents for statement in find_statements([document])]
    assert sorted(find_statements(documents)) == sorted(alone)
