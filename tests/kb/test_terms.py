import pytest

from extractors.base.terms import fold, term_id
from extractors.english.inflection import plural_of, possible_singulars
from kb.read.terms import readings, suggestions
from kb.store import open_store
from kb.write.publish import publish
from kb.write.staging import Staging

COUNTS = {
    "turkey": 400,
    "Turkey": 8000,
    "paris": 5,
    "Paris": 12_000,
    "job": 9000,
    "Jobs": 400,
    "dog": 5000,
    "dogs": 3,
    "glass": 5000,
    "glasses": 300,
    "mouse": 50,
    "Mice": 20,
    "Job": 200,
    "head of state": 70,
    "The Hague": 90,
    "DNA": 900,
    "O'Neill": 20,
    "ballad maker": 0,
}


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    staging, is_name = Staging(folder), [word != word.lower() and word != "DNA" for word in COUNTS]
    columns = {"id": list(map(term_id, COUNTS, is_name)), "lemma": list(map(fold, COUNTS))}
    columns |= {"is_name": is_name, "spelling": list(COUNTS), "count": list(COUNTS.values())}
    staging.write("terms", columns)
    publish(staging, folder / "kb")
    with open_store(folder / "kb").read() as knowledge:
        yield knowledge


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(word, word) for word in ("turkey", "Turkey", "glasses", "Jobs", "The Hague", "DNA")],
        *[("TURKEY", "Turkey"), ("turkeys", "turkey"), ("Turkeys", "turkey"), ("jobs", "job")],
        *[("paris", "Paris"), ("dogs", "dog"), ("DOGS", "dog"), (" the  Dog ", "dog")],
        *[("mice", "mouse"), ("heads of state", "head of state"), ("dna", "DNA")],
        *[("o’neill", "O'Neill"), ("ballad_makers", "ballad maker")],
        *[("MICE", "mouse"), ("Mice", "Mice"), ("GLASSES", "glasses"), ("JOBS", "job")],
    ],
)
def test_what_a_typed_term_means(knowledge, typed, meant):
    assert readings(knowledge, typed)[0].spelling == meant


def test_a_suggestion_comes_once_whatever_its_capitals(knowledge):
    assert [term.spelling for term in suggestions(knowledge, "parris")] == ["Paris"]


def test_exact_reaches_a_rare_reading(knowledge):
    assert [term.spelling for term in readings(knowledge, "paris", exact=True)] == ["paris"]
    assert [term.spelling for term in readings(knowledge, "DNA", exact=True)] == ["DNA"]
    assert readings(knowledge, "turkeys", exact=True) == []


@pytest.mark.parametrize(
    "pair",
    [
        "dog/dogs",
        "city/cities",
        "day/days",
        "box/boxes",
        "church/churches",
        "monarch/monarchs",
        "wife/wives",
        "wolf/wolves",
        "woman/women",
        "human/humans",
        "child/children",
        "crisis/crises",
        "hero/heroes",
    ],
)
def test_plurals_both_ways(pair):
    singular, plural = pair.split("/")
    assert plural_of(singular) == plural
    assert singular in possible_singulars(plural)
