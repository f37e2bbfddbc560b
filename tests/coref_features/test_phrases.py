import pytest

from coref_features.lookup.phrases import read_phrases
from coref_features.mentions import Mention


def read(mention):
    mention = Mention(mention) if isinstance(mention, str) else mention
    return read_phrases([mention])[0]


@pytest.mark.parametrize(
    ("text", "kind", "head", "plural", "first_term"),
    [
        ("the Jewish state", "nominal", "state", False, "jewish state"),
        ("The company", "nominal", "company", False, "company"),
        ("the mice in the barn", "nominal", "mouse", True, "mouse"),
        ("the man who sold the world", "nominal", "man", False, "man"),
        ("Bach's organ", "nominal", "organ", False, "organ"),
        ("Bach’s", "name", "bach", False, "bach"),
        ("her two children", "nominal", "child", True, "two child"),
        ("the vice-president", "nominal", "vice-president", False, "vice-president"),
        ("the composer Johann Sebastian Bach", "name", "bach", False, "johann sebastian bach"),
        ("the Bank of England", "name", "bank", False, "bank of england"),
        ("Apple Inc.", "name", "apple", False, "apple inc."),
        ("the U.S.", "name", "u.s.", False, "u.s."),
        ("the U. S.", "name", "u.s.", False, "u.s."),
        ("US", "name", "us", False, "us"),
        ("John and Mary", "name", "john", True, "john and mary"),
        ("the poor", "nominal", "poor", False, "poor"),
        ("run", "nominal", "run", False, "run"),
    ],
)
def test_finds_the_head(text, kind, head, plural, first_term):
    phrase = read(text)
    assert (phrase.kind, phrase.head, phrase.plural) == (kind, head, plural)
    assert phrase.terms[0].lemma == first_term


def test_pronouns():
    assert read("Their")[:2] == ("pronoun", "their")
    assert read("us").plural


def test_a_name_backs_off_to_its_endings():
    terms = [term.lemma for term in read("President Barack Obama").terms]
    assert terms == ["president barack obama", "barack obama", "obama"]


def test_what_the_caller_says_is_kept():
    given = Mention("the saw mills", head="saw", lemma="saw", kind="nominal", plural=True)
    assert (read(given).head, read(given).plural) == ("saw", True)
    assert read(Mention("the mice we saw", head="mice")).head == "mouse"


def test_text_with_spaces_between_its_tokens():
    spaced = Mention("Jean - Paul Sartre 's", head="Sartre", lemma="Sartre", kind="name")
    assert read(spaced).terms == read("Jean-Paul Sartre's").terms
