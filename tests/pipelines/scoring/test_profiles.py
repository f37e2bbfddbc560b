import json
import re

import numpy as np
import pytest

from kb.read.profiles import Query, cues, empty_it, look_up
from kb.schema.profiles import CLASSES, GENDERS
from kb.store import open_store
from pipelines.scoring.profiles.names import SpellingModel
from tests.support import run_cli

TEXTS = [
    "Marta Keller lost her way. Marta Novak hurt herself. Oskar Keller sold his house.",
    "The nurse who came early left. The nurse took her seat. A nurse lost her keys. The nurse"
    " hurt himself.",
    "The band released their album. The band said that they would tour. The band sold its van.",
    "The engine, which was old, lost its power. The engine stopped. It was cold.",
    "They keep animals such as ferrets. A ferret is an animal. Ferrets and other animals ran.",
    "They saw Ghent, a city. They saw cities such as Ghent. They met in Leeds Station, where "
    "we sat.",
    "The sun rose over a field. We saw the sun.",
    "The sun set over a field. We left the field.",
    "It is possible to go. It was possible to stay. It is not possible to win. It is possible"
    " to ask.",
    "It is located here. They are located there. A farm is located in it. We are located in a"
    " town.",
    "Zorblax lost his way. The widget, which was new, lost its shine.",
]
CORRECTIONS = """\
override\tgender\tZorblax\tfeminine\tshe told us
override\tclass\twidget\tanimal\tour mascot
add\tanimate\tgrue\tyes
"""


@pytest.fixture(scope="module")
def kb(build_kb, tmp_path_factory):
    corrections = tmp_path_factory.mktemp("corrections") / "corrections.tsv"
    corrections.write_text(CORRECTIONS)
    return build_kb(TEXTS, resources={"corrections": [str(corrections)]})


@pytest.fixture(scope="module")
def knowledge(kb):
    with open_store(kb) as store, store.read() as knowledge:
        yield knowledge


@pytest.fixture
def profile(knowledge):
    return lambda query: look_up(knowledge, [query])[0]


def likeliest(profile):
    return max(GENDERS, key=lambda gender: getattr(profile, gender))


def test_gender_is_a_soft_distribution_with_its_counts(profile):
    nurse = profile("nurse")
    assert nurse.counts == {"masculine": 1, "feminine": 2, "neuter": 0, "plural": 0}
    assert nurse.feminine > nurse.masculine > nurse.neuter > 0
    assert sum(getattr(nurse, gender) for gender in GENDERS) == pytest.approx(1)
    assert sum(nurse.classes[name] for name in CLASSES) == pytest.approx(1)
    assert nurse.animate > 0.9 > 0.1 > profile("engine").animate


def test_a_group_noun_takes_they(profile):
    assert profile("band").plural > 0.3 > 0.1 > profile("engine").plural


def test_classes_come_down_from_hypernyms(profile):
    assert profile("ferret").semantic_class == "animal"
    assert profile("Ghent").semantic_class == "place"
    assert "hypernyms" in profile("Ghent").reasons


@pytest.mark.parametrize(
    ("query", "basis", "matched", "gender"),
    [
        ("Marta Keller", "phrase", "Marta Keller", "feminine"),
        ("Marta Unheardof", "first name", "Marta", "feminine"),
        ("Oskar", "first name", "Oskar", "masculine"),
        ("oskar", "first name", "oskar", "masculine"),
        ("Mrs. Oskar Keller", "honorific", "mrs.", "feminine"),
        ("the tired night nurse", "head", "nurse", "feminine"),
        ("the engine of the car", "phrase", "engine", "neuter"),
        ("nurses", "phrase", "nurse", "plural"),
        (Query("diesel engine", "engine"), "head", "engine", "neuter"),
    ],
)
def test_look_up_backs_off_in_the_open(profile, query, basis, matched, gender):
    found = profile(query)
    assert (found.basis, found.matched, likeliest(found)) == (basis, matched, gender)


@pytest.mark.parametrize("name", ["Dr. Unheardof", "Senator Ghent", "Home Secretary Marta Plugh"])
def test_a_title_makes_a_person(profile, name):
    assert profile(name).semantic_class == "person"


def test_spelling_is_learnt_from_the_names_given():
    names = ["Marta", "Ilona", "Petra", "Oskar", "Viktor", "Gregor"] * 5
    model = SpellingModel.fit(names, np.array([name.endswith("a") for name in names]), np.ones(30))
    assert model.share("Lena") > 0.6 > 0.4 > model.share("Igor")
    assert SpellingModel.fit([], np.zeros(0), np.zeros(0)).share("Lena") == 0.5


@pytest.mark.parametrize("query", ["xyzzy", "Xyzzy Plugh", "", " ", "of", "'; --", "a\0b"])
def test_unknown_is_none(profile, query):
    found = profile(query)
    assert (found.masculine, found.animate, found.semantic_class, found.count) == (
        None,
        None,
        None,
        0,
    )


def test_cues_come_with_their_sentences(knowledge, profile):
    found = {(c.pattern, c.value): c for c in cues(knowledge, profile("nurse").term_id)}
    assert found["possessive", "feminine"].times == 2
    assert found["reflexive", "masculine"].sentence == "The nurse hurt himself."


def test_corrections_win_and_are_the_reason(knowledge, profile):
    assert profile("Zorblax").feminine > 0.99
    assert profile("Zorblax").reasons == ("correction",)
    assert cues(knowledge, profile("Zorblax").term_id)[0].sentence == "she told us"
    assert profile("widget").semantic_class == "animal"
    assert profile("widget").animate > 0.9
    assert profile("grue").animate > 0.99


def test_definite_at_first_mention(profile):
    assert profile("sun").definite_first > 0.7 > 0.3 > profile("field").definite_first
    assert profile("field").usage["recurs"] > 0.3 > profile("engines").usage["takes_of"]


def test_empty_it(knowledge):
    contexts = ["was really possible to see", "is located in Leeds", "frobnicates", ""]
    empty, referring, *unknown = empty_it(knowledge, [text.split() for text in contexts])
    assert empty > 0.5 > referring
    assert unknown == [None, None]


def test_show_lists_the_contexts_of_an_empty_it(kb):
    assert re.search(r"it be possible to +4×", run_cli("show", "it", "--kb", kb).stdout)


def test_the_command_prints_a_line_a_term(kb):
    result = run_cli("profile", "nurse", "--file", "-", "--json", "--kb", kb, stdin="xyzzy\r\n")
    nurse, unknown = map(json.loads, result.stdout.splitlines())
    assert (nurse["term"], nurse["class"], nurse["counts"]["feminine"]) == ("nurse", "person", 2)
    assert [unknown[name] for name in ("term", *GENDERS, "animate")] == ["xyzzy", *[None] * 5]


def test_the_command_wants_terms(kb):
    result = run_cli("profile", "--kb", kb)
    assert (result.returncode, result.stdout) == (2, "")
    assert "--file" in result.stderr
