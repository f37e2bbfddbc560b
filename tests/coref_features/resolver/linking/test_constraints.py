"""What keeps chains apart, and who is speaking."""

import pytest

from coref_features.resolver.document import Span
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.model import load_model
from coref_features.resolver.parsing.parser import parse_text


@pytest.fixture
def conflict(nlp):
    def between(text, *phrases):
        """The constraint between the first use of one phrase and the last of the other."""
        parsed = parse_text(nlp, text)
        starts, ends = ({at[i]: n for n, at in enumerate(parsed.document.offsets)} for i in (0, 1))
        places = zip((text.index(phrases[0]), text.rindex(phrases[1])), phrases, strict=True)
        spans = [Span(starts[at], ends[at + len(phrase)] + 1) for at, phrase in places]
        return Constraints(load_model().detector.accept(parsed, spans)).conflict([0], [1])

    return between


@pytest.mark.parametrize(
    ("text", "first", "second", "name"),
    [
        ("Clara Dunn phoned Mark Ellis. They spoke.", "Clara Dunn", "They", "one of two people"),
        ("Farmers shear sheep to keep them cool.", "Farmers", "them", "binding"),
        ("The manager thanked the cashier.", "The manager", "the cashier", "binding"),
        ("I knocked on the door, and she let me in.", "the door", "she", "animacy"),
        ("We waited for the bus until it was dark.", "the bus", "it", "empty it"),
        ('"He lied to us," Mark Ellis said.', "He", "Mark Ellis", "quotation"),
        ("Ann: I sent it.\nBen: My inbox is empty.", "I", "My", "speakers"),
        (
            "The left wing broke. The right wing held.",
            "The left wing",
            "The right wing",
            "modifiers",
        ),
        (
            "The French firm grew. The Italian company shrank.",
            "The French firm",
            "The Italian company",
            "countries",
        ),
        ("Clara Dunn phoned. She was late.", "Clara Dunn", "She", None),
        ("The old bridge broke. The bridge is shut.", "The old bridge", "The bridge", None),
        ("A student phoned. They were late.", "A student", "They", None),
    ],
)
def test_constraints(conflict, text, first, second, name):
    assert conflict(text, first, second) == name


def test_each_speaker_keeps_their_own_i_and_you(resolver):
    found = resolver.resolve("Ann: I sent the file. Did you get it?\nBen: I did. My disk is full.")
    assert {("Ann", "I"), ("you", "Ben", "I", "My")} <= set(map(tuple, found.texts))


def test_they_for_two_people_is_reported_with_both(resolver):
    found = resolver.resolve("Clara Dunn met Mark Ellis in May. They opened their shop in June.")
    (split,) = found.to_dict()["split_antecedents"]
    assert split["anaphor"]["text"] == "They"
    assert [each["text"] for each in split["antecedents"]] == ["Clara Dunn", "Mark Ellis"]
    assert found.texts == [["They", "their"]]


@pytest.mark.parametrize(
    "text",
    ["Clara Dunn and Mark Ellis met. They left.", "Clara Dunn gave Mark Ellis roses. They wilted."],
)
def test_another_they_has_no_split_antecedent(resolver, text):
    assert resolver.resolve(text).split_antecedents == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("We met Greg.he left.", ["We", "met", "Greg", ".", "he", "left", "."]),
        ("Take vitamin D. She does.", ["Take", "vitamin", "D", ".", "She", "does", "."]),
        ("Ask Finn.[4] He knows.", ["Ask", "Finn", ".", "[4]", "He", "knows", "."]),
        ("See example.org now", ["See", "example.org", "now"]),
        ("He left " + "=" * 3000, ["He", "left", "=" * 3000]),
    ],
    ids=range(5),
)
def test_raw_text_is_cut_where_a_reader_would(nlp, text, words):
    assert list(parse_text(nlp, text).document.words) == words


def test_the_tokeniser_is_never_given_a_long_run(nlp):
    text = "He left " + "x(" * 2000
    document = parse_text(nlp, text).document
    assert "".join(document.words) == text.replace(" ", "")
    assert max(map(len, document.words)) <= 100
