import pytest

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.english.countries import nationalities
from extractors.english.name_forms import plain_form
from extractors.miners.topics import find_topics


def topics(title, text, encyclopedic=True):
    return list(find_topics(analyse([Document("1", title, text, encyclopedic)])))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Arno (founded 1921) is a Japanese multinational car maker based in Aichi, Japan.",
            {
                "types": ["maker", "car maker"],
                "countries": ["Japan"],
                "places": ["Aichi", "Japan"],
                "fields": ["car"],
            },
        ),
        (
            "Arno is a French singer, songwriter and actor. He lives alone.",
            {"types": ["actor"], "listed": ["singer", "songwriter"], "pronoun": "masculine"},
        ),
        ("Arno is one of the largest banks in Italy.", {"types": ["bank"], "places": ["Italy"]}),
        ("Arno is a Boston-based insurance company.", {"places": ["Boston"]}),
        (
            "Arno is a company. It makes guitars and drums.",
            {"fields": ["guitar", "drum"], "later_types": ["manufacturer"]},
        ),
        ("Arno is a town in the Indian state of Goa.", {"countries": ["India"], "places": ["Goa"]}),
        ("Arno is a critic of France.", {"types": ["critic"], "places": []}),
        ("Arno is a French-language newspaper.", {"types": ["newspaper"], "countries": []}),
        ("Arno is a film directed by the Indian poet Ann Lee.", {"countries": []}),
        ("The five big blue demons are the teams of a college.", {"types": []}),
    ],
)
def test_an_opening_describes_its_title(text, expected):
    [topic] = topics("Arno", text)
    assert {name: getattr(topic, name) for name in expected} == expected


def test_a_kind_is_no_name():
    assert not topics("Oboe", "An oboe is a wooden instrument.")[0].is_name


def test_a_story_and_a_list_of_meanings_have_no_topic():
    assert topics("Arno", "Arno is a town.", encyclopedic=False) == []
    assert topics("Arno", "Arno may refer to:") == []


@pytest.mark.parametrize(
    ("words", "countries"),
    [
        ("South Korean", ["South Korea"]),
        ("Serbian American", ["Serbia", "United States"]),
        ("U.S.", ["United States"]),
        ("American football player", []),
        ("Latin American", []),
        ("New Mexico", []),
        ("polish maker", []),
    ],
)
def test_nationalities(words, countries):
    assert nationalities(words.split()) == countries


@pytest.mark.parametrize(
    ("name", "plain"),
    [("Cancún", "Cancun"), ("St. Ives", "Saint Ives"), ("O.J. Lee", "O. J. Lee"), ("U.S.", "U.S.")],
)
def test_plain_form(name, plain):
    assert plain_form(name) == plain
