import pytest

from extractors.base.documents import Document
from extractors.miners.parts import PATTERNS
from extractors.statements import find_statements


def parts(text, title=""):
    found = find_statements([Document("d", title, text, encyclopedic=bool(title))])
    return {(s.term, s.other, s.subtype) for s in found if s.relation == "part"}


@pytest.mark.parametrize(
    ("relation", "pattern"),
    [pytest.param(name, p, id=p.name) for name, group in PATTERNS.items() for p in group],
)
def test_each_pattern_finds_its_example(relation, pattern):
    assert (*pattern.finds, relation) in parts(pattern.example)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ship's hull cracked.", {("hull", "ship", "part")}),
        ("The retina is a part of the eye.", {("retina", "eye", "part")}),
        ("The retina is not a part of the ear.", set()),
        ("Norway is a member of NATO.", {("Norway", "NATO", "member")}),
        ("The choir consists of students.", {("student", "choir", "member")}),
        ("The roof is made of slate.", {("slate", "roof", "material")}),
        ("A worm has no legs.", set()),
        ("The building of the dam took years, with the help of a crane.", set()),
        ("The ceiling of the hall fell.", {("ceiling", "hall", "part")}),
        ("The farmer's son liked the soup's taste.", set()),
        ("The majority of the voters left at the end of the day.", set()),
        ("The thickness of the wall matters, as does the tower's height.", set()),
    ],
)
def test_kinds_of_sentence(text, expected):
    assert parts(text) == expected


def test_its_speaks_of_the_title_only_in_an_encyclopedia():
    text = "The otter swims. Its tail is long."
    assert parts(text, title="Otter") == {("tail", "otter", "part")}
    assert parts(text) == set()
