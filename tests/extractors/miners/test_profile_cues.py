"""The extractors behind profiles: gender, animacy and definiteness."""

from collections import Counter

import pytest

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.english.it_contexts import it_context
from extractors.registry import observe


def seen(extractor, *documents):
    analysis = analyse([Document("", "", d) if isinstance(d, str) else d for d in documents])
    return Counter(
        (found.pattern, analysis.lexicon.spellings[term])
        for found in observe(analysis, [extractor])
        for term in found.terms
    )


@pytest.mark.parametrize(
    ("text", "pattern", "term"),
    [
        ("The pilot has never blamed herself.", "reflexive:feminine", "pilot"),
        ("The king himself came.", "reflexive:masculine", "king"),
        ("The steam engine lost its power.", "possessive:neuter", "steam engine"),
        ("The steam engine lost its power.", "possessive:neuter", "engine"),
        ("The police returned to their cars.", "possessive:plural", "police"),
        ("We met Ann and her son.", "conjunction:feminine", "Ann"),
        ("The band said that they would tour.", "nominative:plural", "band"),
        ("Keller plays chess. She wins.", "next sentence:feminine", "Keller"),
        ("We met Mrs. Keller.", "honorific:feminine", "Keller"),
        ("We met King Olaf.", "honorific:masculine", "Olaf"),
        ("He came with his wife, Ilse.", "kinship:feminine", "Ilse"),
        ("We met Ilse, the eldest daughter of a smith.", "kinship:feminine", "Ilse"),
        ("Critics thanked Ann Keller for all of her work.", "nearby:feminine", "Ann Keller"),
    ],
)
def test_gender_patterns(text, pattern, term):
    assert seen("gender", text)[pattern, term] == 1


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("The mayor of Lyon lost his seat.", "Lyon"),
        ("Ann is his sister.", "Ann"),
        ("Ann and Bob lost their way.", "Bob"),
        ("When his mother died he left.", "mother"),
        ("We met his wife and their son.", "wife"),
        ("During World War II he flew.", "World War II"),
        ("Dogs wag their tails.", "dog"),
        ("His mother sang. He played.", "mother"),
        ("The farm grew.\nHe left.", "farm"),
        ("We saw his wife, Bob said.", "Bob"),
        ("Ann said that it was raining.", "Ann"),
    ],
)
def test_what_says_nothing_of_gender(text, term):
    assert term not in {found for _, found in seen("gender", text)}


def test_a_biography_speaks_of_its_title_and_full_name():
    text = "Ann Marie Keller is a poet.\nCritics like her work.\nShe lives alone."
    found = seen("gender", Document("", "Ann Keller (poet)", text, encyclopedic=True))
    assert found["own article:feminine", "Ann Keller"] == 1
    assert found["own article:feminine", "Ann Marie Keller"] == 1
    assert not seen("gender", Document("", "Ann Keller", text))


def test_animacy_patterns():
    text = (
        "A man from Leeds who sang said so. The car, which is red, stopped in Ghent during the war."
        " Cats eat in the barn where the Beatles played."
    )
    assert set(seen("animacy", text)) == {
        ("which:inanimate", "car"),
        ("in:place", "Ghent"),
        ("during:event", "war"),
        ("lives:animate", "cat"),
        ("where:place", "barn"),
        ("the:inanimate", "Beatles"),
    }


def test_first_mentions_are_counted_for_each_document():
    found = seen("definiteness", "A dog saw the sun. The dog slept.", "Those dogs of mine woke.")
    assert {key: count for key, count in found.items() if key[1] in ("dog", "sun")} == {
        ("singular first indefinite", "dog"): 1,
        ("singular recurs", "dog"): 1,
        ("singular later definite", "dog"): 1,
        ("plural first demonstrative", "dog"): 1,
        ("plural takes_of", "dog"): 1,
        ("singular first definite", "sun"): 1,
    }


@pytest.mark.parametrize(
    ("following", "key"),
    [
        ("is not very hard to see", "be hard to"),
        ("would seem to me", "seem to"),
        ("seems that", "seem that"),
        ("'s hardly likely that", "be likely that"),
        ("rains . That is all", "rain"),
        (", too", None),
    ],
)
def test_it_contexts(following, key):
    assert it_context(following.split()) == key
