import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.miners.categories import CategoryKind, is_maintenance, parse, singular_name


@pytest.mark.parametrize(
    ("title", "heads"),
    [
        ("German composers", "composer"),
        ("Rivers of Portugal", "river"),
        ("Cities and towns in Kerala", "city town"),
        ("Anime and manga characters", "character"),
        ("Sports broadcasting companies", "company"),
        ("Films shot in Kerala", "film"),
        ("Battles involving the Goths", "battle"),
        ("Populated places established in 1701", "place"),
        ("University of Oslo alumni", "alumnus"),
        ("Republic of Ireland international footballers", "footballer"),
        ("Labour Party (UK) MPs", "mp"),
        ("Odisha MLAs 1971–1973", "mla"),
        ("Dames Commander of the Order of the Bath", "dame"),
        ("Queens consort of Sweden", "queen"),
        ("Welsh Baptists", "baptist"),
        ("National Historic Landmarks in Ohio", "landmark"),
        ("United States Senate elections, 1980", "election"),
        ("Military bases in Japan", "base"),
        ("Flora of Peru", "plant"),
        ("1790 births", "person"),
        ("Deaths from cholera", "person"),
        ("Sportspeople from Lagos", "sportsperson"),
    ],
)
def test_a_class_is_known_by_its_head(title, heads):
    name = parse(title)
    assert (name.kind, " ".join(name.heads)) == (CategoryKind.CLASS, heads)


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Transport in Umbria", CategoryKind.TOPIC),
        ("History of Indian railways", CategoryKind.TOPIC),
        ("Politics of Ohio", CategoryKind.TOPIC),
        ("Functional programming", CategoryKind.TOPIC),
        ("Brunei–Canada relations", CategoryKind.TOPIC),
        ("Cook County, Illinois", CategoryKind.NAME),
        ("Artemis", CategoryKind.NAME),
        ("Wales at the Commonwealth Games", CategoryKind.NAME),
        ("Kentucky Wildcats", CategoryKind.PLURAL_NAME),
        ("1980s in Peru", CategoryKind.TIME),
        ("19th century in music", CategoryKind.TIME),
        ("Felidae", CategoryKind.TAXON),
    ],
)
def test_other_names_are_no_classes(title, kind):
    assert parse(title).kind is kind


def test_a_rare_word_in_s_is_a_name_if_the_wiki_uses_it_as_one():
    assert parse("Nantes").kind is CategoryKind.CLASS
    assert parse("Nantes", is_named_thing=True).kind is CategoryKind.NAME
    assert parse("Rivers", is_named_thing=True).kind is CategoryKind.CLASS


@pytest.mark.parametrize(
    "title",
    [
        "All articles lacking sources",
        "Use dmy dates from March 2014",
        "Mammal stubs",
        "Wikipedia categories named after rivers",
        "Year of birth missing (living people)",
        "CS1 errors: dates",
        "Container categories",
        "Start-Class physics articles",
        "User de-2",
    ],
)
def test_maintenance_is_recognised(title):
    assert parse(title).kind is CategoryKind.MAINTENANCE


@pytest.mark.parametrize(
    "title",
    [
        "Linux user groups",
        "User interfaces",
        "Jewish pilgrimages",
        "Articles of faith",
        "Missing people",
    ],
)
def test_content_is_not_taken_for_maintenance(title):
    assert not is_maintenance(title)


def test_containers_and_sex():
    assert parse("Rivers by country").is_container
    assert not parse("Novels by Jane Austen").is_container
    assert parse("English women novelists").sex == "woman"
    assert parse("Indian male poets").sex == "man"
    assert parse("Activists for women's rights").sex is None
    assert singular_name("German composers") == "German composer"


@given(st.lists(st.sampled_from(["of", "by", "and", ",", ":", "(a)", "Dogs", "set", "1990", "É"])))
def test_any_name_is_read(parts):
    assert parse(" ".join(parts)).heads
