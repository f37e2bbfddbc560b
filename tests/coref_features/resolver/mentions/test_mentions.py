import pytest

from coref_features.resolver.document import Gender, Kind, Number, Role
from coref_features.resolver.model import load_model
from coref_features.resolver.parsing import parser, syntax


@pytest.fixture
def mentions_in(nlp):
    def find(text):
        table = load_model().detector.find(parser.parse_text(nlp, text))
        return {mention.text: mention for mention in table.mentions}

    return find


def test_a_coordination_and_each_of_its_members_are_mentions(mentions_in):
    found = mentions_in("Helen and Tomas left early. They missed her speech.")
    assert found["Helen and Tomas"].is_coordination
    assert found["Helen and Tomas"].number is Number.PLURAL
    assert found["Helen"].number is Number.SINGULAR
    assert (found["Tomas"].role, found["Tomas"].verb.text) == (Role.SUBJECT, "left")


def test_a_possessor_is_a_mention_inside_another(mentions_in):
    found = mentions_in("Helen's shop closed. Her staff had loved the shop.")
    assert found["Helen's"].is_possessive
    assert found["Helen's shop"].determiner == "'s"
    assert (found["Her"].kind, found["Her"].gender) == (Kind.PRONOUN, Gender.FEMININE)


def test_a_title_gives_a_name_its_gender(mentions_in):
    found = mentions_in("Mr. Clinton met Mrs. Brown. He thanked her.")
    assert found["Mr. Clinton"].gender is Gender.MASCULINE
    assert found["Mrs. Brown"].gender is Gender.FEMININE


@pytest.mark.parametrize(
    ("text", "empty"),
    [
        ("It is raining.", True),
        ("It seems that she left.", True),
        ("It is hard to say.", True),
        ("It is believed that she left.", True),
        ("It is tiny.", False),
        ("She sold it.", False),
    ],
)
def test_empty_it(nlp, text, empty):
    (it,) = (token for token in parser.parse_text(nlp, text).tokens if token.lower == "it")
    assert syntax.is_empty_it(it) is empty


@pytest.mark.parametrize(
    "text", ['"I am tired," Helen said.', 'Helen said, "I am tired."', "“I am tired,” said Helen."]
)
def test_a_quotation_knows_its_speaker(mentions_in, text):
    assert mentions_in(text)["I"].quoted.text == "Helen"
