import pytest

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.miners.acronyms import defined_acronyms
from extractors.miners.aliases import links


def found(text, title=""):
    document = Document("1", title, text, encyclopedic=bool(title))
    return {tuple(link) for link in links(analyse([document]))}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She wrote to the Internal Revenue Service (IRS).", [("IRS", "Internal Revenue Service")]),
        ("The Bank of Japan (BoJ) met.", [("BoJ", "Bank of Japan")]),
        ("The Department of Defense (DOD) met.", [("DOD", "Department of Defense")]),
        ("Its gross domestic product (GDP, 2010) fell.", [("GDP", "gross domestic product")]),
        ("The United Nations (U.N.) met.", [("U.N.", "United Nations")]),
        ("He played for Ajax Amsterdam (NED).", []),
        ("He went up. Nations (UN) met.", []),
        ("United\nNations (UN)", []),
        ("(UN)", []),
    ],
)
def test_acronyms_are_spelt_by_the_words_before_them(text, expected):
    assert list(defined_acronyms(text)) == expected


def test_a_lead_gives_other_names():
    lead = (
        "The United States of America (USA), commonly known as the United States (U.S. or US) or "
        "America, is a country in North America. The U.S. has fifty states."
    )
    assert found(lead, "United States") >= {
        ("title", "United States", "United States"),
        ("also_known_as", "United States of America", "United States"),
        ("also_known_as", "America", "United States"),
        ("acronym", "US", "United States"),
        ("acronym", "USA", "United States of America"),
    }


def test_a_biography_gives_its_surname_and_no_birthday():
    text = "Clara Josephine Schumann (born September, 1819) was a pianist. Schumann loved her work."
    assert found(text, "Clara Schumann") == {
        ("title", "Clara Schumann", "Clara Schumann"),
        ("also_known_as", "Clara Josephine Schumann", "Clara Schumann"),
        ("short_name", "Schumann", "Clara Schumann"),
    }


def test_a_place_has_no_surname_but_a_demonym():
    text = (
        "South Africa is a country in Africa. Its people love South African wine, "
        "South African music and English tea."
    )
    assert found(text, "South Africa") == {
        ("title", "South Africa", "South Africa"),
        ("demonym", "South African", "South Africa"),
    }


def test_a_country_may_have_an_unrelated_demonym_but_a_city_may_not():
    rest = " It has many Dutch painters." * 12
    assert ("demonym", "Dutch", "Netherlands") in found(
        "The Netherlands is a country." + rest, "Netherlands"
    )
    assert found("Leiden is a city." + rest, "Leiden") == {("title", "Leiden", "Leiden")}


def test_any_text_may_gloss_a_name():
    assert found("We flew to Mumbai, formerly known as Bombay.") == {
        ("also_known_as", "Bombay", "Mumbai")
    }
    assert not found("They met the mayor of York, also known as Smith.")


@pytest.mark.parametrize(
    "text", ["Mercury may refer to:", "Mercury is a surname.", "Mercury has two senses:", ""]
)
def test_pages_about_a_name_are_no_articles(text):
    assert not found(text, "Mercury")


def test_rulers_do_not_make_a_place_a_person():
    text = "Roman Britain was a part of the empire. Caesar took his army to Britain, and he left."
    assert found(text, "Roman Britain") == {("title", "Roman Britain", "Roman Britain")}
