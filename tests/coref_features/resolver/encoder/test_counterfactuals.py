import pytest

from extractors.english.gendered_nouns import is_gendered


def antecedent(resolver, text, pronoun):
    return next(chain[0] for chain in resolver.resolve(text).texts if pronoun in chain)


@pytest.mark.parametrize(
    "text",
    [
        "The pilot thanked the dancer because {} had found the lost bag.",
        "The plumber phoned the florist because {} needed roses.",
        "It was late. The surgeon met the babysitter, and {} asked about the wages.",
    ],
)
def test_a_pronouns_gender_does_not_choose_between_occupations(accurate, text):
    he, she = (antecedent(accurate, text.format(each), each) for each in ("he", "she"))
    assert he == she


@pytest.mark.parametrize(
    ("text", "by_pronoun"),
    [
        ("The waitress greeted the boy because {} was new.", ("the boy", "The waitress")),
        ("The king met the queen, and {} smiled.", ("The king", "the queen")),
        ("Mary greeted Tom because {} was new.", ("Tom", "Mary")),
    ],
)
def test_it_still_chooses_where_the_words_have_a_gender(accurate, text, by_pronoun):
    found = tuple(antecedent(accurate, text.format(each), each) for each in ("he", "she"))
    assert found == by_pronoun


def test_a_gender_that_the_text_has_shown_is_kept(accurate):
    text = "The nurse took off his coat. The nurse then greeted the surgeon, and she smiled."
    assert antecedent(accurate, text, "she") == "the surgeon"


def test_nouns_are_gendered_by_definition_and_not_by_spelling():
    assert all(map(is_gendered, ["actress", "policeman", "schoolgirl", "widower", "nun"]))
    assert not any(map(is_gendered, ["witness", "human", "german", "business", "nurse"]))
