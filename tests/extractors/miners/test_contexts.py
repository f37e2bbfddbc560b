import pytest

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.registry import observe


def seen(text, relation):
    analysis = analyse([Document("d", "", text)])
    spellings = analysis.lexicon.spellings
    return {
        (spellings[term], spellings[other])
        for found in observe(analysis, ("contexts", "association"))
        if found.relation == relation
        for term, other in zip(found.terms, found.others, strict=True)
    }


@pytest.mark.parametrize(
    "text",
    [
        "The government collects taxes.",
        "The government has never collected taxes.",
        "Taxes are collected by the government.",
        "The government of the island will collect taxes.",
        "It is a government that collects taxes.",
    ],
)
def test_subjects_and_objects_in_any_voice(text):
    assert seen(text, "subject") == {("government", "collect")}
    assert seen(text, "object") == {("tax", "collect")}


def test_a_copula_has_no_arguments():
    assert seen("The tax is a burden.", "subject") == set()


def test_a_compound_counts_beside_its_head():
    assert seen("They pay income tax.", "object") == {("tax", "pay"), ("income tax", "pay")}


def test_possessors():
    assert seen("The composer's works survive.", "possessor") == {("composer", "work")}


def test_only_alternatives_are_contrasts():
    assert ("british", "french") in seen("French and British ships met.", "contrast")
    assert seen("It was a long and narrow road.", "contrast") == set()


def test_a_definite_subject_follows_the_nouns_before_it():
    assert seen("She rented a house. The kitchen was small.", "follows") == {("kitchen", "house")}
    assert seen("She rented a flat.\nThe kitchen was small.", "follows") == set()


def test_a_window_stays_inside_its_paragraph():
    assert seen("A doctor saw a patient.\nA dog barked.", "associated") == {("doctor", "patient")}
