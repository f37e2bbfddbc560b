import pytest

from extractors.base.errors import JobError
from extractors.base.terms import term_id
from kb.read import taxonomy
from kb.read.wikipedia import AliasKind
from kb.schema.isa_rules import Rule
from kb.schema.relations import Relation
from pipelines.config.model import Thresholds
from pipelines.sources.wikipedia import category_names, source
from tests.pipelines.build_support import ON_BEAM

SUBCATEGORIES = {
    ("German composers", "Composers"): Rule.SAME_HEAD,
    ("Composers", "Musicians"): Rule.PLURAL_HEADS,
    ("Composers", "Music"): Rule.TOPIC_PARENT,
    ("Music of Peru", "Music by country"): Rule.SAME_TOPIC,
    ("Peru", "Republics"): Rule.OWN_ARTICLE,
    ("Chile", "Republics"): Rule.NAMED_INSTANCE,
    ("Rivers of Peru", "Peru"): Rule.NAMED_PARENT,
    ("Islam by city", "Religion by city"): Rule.BY_CONTAINER,
    ("Urocyon", "Canidae"): Rule.TAXON,
    ("1980 in Peru", "1980s in Peru"): Rule.TIME,
    ("River ecology", "Rivers"): Rule.HEAD_AS_MODIFIER,
    ("Art in Lima", "Tourist attractions in Lima"): Rule.TOPIC_IN_CLASS,
    ("Streams", "Rivers"): Rule.PLURAL_HEADS,
    ("Rivers", "Streams"): Rule.CYCLE,
}
MEMBERS = {
    ("Johann Sebastian Bach", "German composers"): Rule.CLASS_MEMBER,
    ("Johann Sebastian Bach", "1685 births"): Rule.CLASS_MEMBER,
    ("Johann Sebastian Bach", "German male organists"): Rule.CLASS_MEMBER,
    ("Johann Sebastian Bach", "Music"): Rule.TOPIC_PARENT,
    ("Clara Schumann", "German composers"): Rule.CLASS_MEMBER,
    ("Peru", "Republics"): Rule.CLASS_MEMBER,
    ("Peru", "Peru"): Rule.NAMED_PARENT,
    ("List of rivers of Peru", "Rivers of Peru"): Rule.OVERVIEW,
    ("Gray fox", "Urocyon"): Rule.TAXON,
    ("Oxbow lake", "Landforms"): Rule.CLASS_MEMBER,
}
LINKS = [
    *(("subcategory", *link) for link in SUBCATEGORIES),
    *(("category", *link) for link in MEMBERS),
    ("subcategory", "Music", "Music"),
    ("subcategory", "Composers", "Container categories"),
    ("category", "Peru", "Checked by robots"),
    ("hidden", "Checked by robots", ""),
]


@pytest.fixture
def built(run_sources, knowledge_of):
    return lambda *arguments, **options: knowledge_of(run_sources(*arguments, **options).staging)


def labels(knowledge):
    pages = knowledge.pages(range(1000))
    return {
        (pages[page].title, pages[edge.page].title): edge.rule
        for page, edges in knowledge.parents(pages).items()
        for edge in edges
    }


def meanings(knowledge, name):
    return [meaning.title for meaning in knowledge.meanings([name]).get(name, [])]


def test_every_content_link_is_kept_with_its_rule(built):
    assert labels(built(LINKS)) == SUBCATEGORIES | MEMBERS


def test_no_links_give_empty_tables(built):
    assert labels(built()) == {}


def test_a_wiki_of_maintenance_alone_is_reported(run_sources):
    assert "maintenance" in run_sources([("category", "Peru", "Peru stubs")]).warnings[0]


def test_the_order_of_links_changes_nothing(run_sources):
    links = [*LINKS, ("redirect", "Bach", "Peru"), ("redirect", "Bach", "Johann Sebastian Bach")]
    first, second = run_sources(links), run_sources(links[::-1])
    for table in ("wiki_pages", "wiki_links", "aliases"):
        assert first.staging.read(table) == second.staging.read(table)


def test_mined_hypernyms_confirm_a_link(built):
    text = "Musicians such as composers came. Composers and other musicians left."
    assert labels(built(LINKS, text))["Composers", "Musicians"] is Rule.MINED_HYPERNYM


def test_members_tell_people_from_things(built):
    links = [("subcategory", "Alumni by academy", "Schools")]
    for n in range(20):
        person = ["Living people", "1950 births", "Harkness Fellows", "Oslo alumni"]
        school = [f"Schools in {place}" for place in ("Oslo", "Norway", "Europe", "Viken")]
        links += [("category", f"Person {n}", category) for category in person]
        links += [("category", f"School {n}", category) for category in school]
    links += [("category", "Person 0", "Schools"), ("category", "School 0", "People from Oslo")]
    found = labels(built(links))
    assert found["Alumni by academy", "Schools"] is Rule.PEOPLE_AND_THINGS
    assert found["Person 0", "Schools"] is Rule.PEOPLE_AND_THINGS
    assert found["Person 0", "Harkness Fellows"] is Rule.CLASS_MEMBER
    assert found["School 0", "Schools in Oslo"] is Rule.CLASS_MEMBER


def test_heads_are_joined_to_wordnet(run_sources, wordnet_location):
    done = run_sources(
        [*LINKS, ("subcategory", "Association football forwards", "Players")], wordnet=True
    )
    names = done.staging.read("wordnet_synsets")["name"]
    pages = {row["title"]: row for row in done.staging.read("wiki_pages").to_pylist()}
    assert names[pages["German composers"]["synset"]].as_py() == "composer.n.01"
    assert pages["Music"]["synset"] is None
    assert Rule.WORDNET_HYPERNYM in done.staging.read("wiki_links")["rule"].to_pylist()


def test_wordnet_gives_demonyms_to_known_places(run_sources, wordnet_location):
    done = run_sources([("title", "Great Britain", "Great Britain")], wordnet=True)
    aliases = done.staging.read("aliases").to_pydict()
    assert dict(zip(aliases["name"], aliases["kinds"], strict=True)) == {
        "britannic": AliasKind.DEMONYM,
        "british": AliasKind.DEMONYM,
        "great britain": AliasKind.TITLE,
    }


def test_articles_are_typed(run_sources):
    done = run_sources(LINKS)
    claims = done.results.read("claims", ["relation", "term", "other"])
    facts = {tuple(claim.values()) for claim in claims.to_pylist()}
    bach = term_id("Johann Sebastian Bach", True)
    assert {other for _, term, other in facts if term == bach} == {
        term_id(noun, False) for noun in ("composer", "organist", "person", "man")
    }
    assert (Relation.INSTANCE, bach, term_id("composer", False)) in facts
    assert (Relation.HYPERNYM, term_id("oxbow lake", False), term_id("landform", False)) in facts


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_look_ups(run_sources, knowledge_of, database, request):
    done = run_sources(LINKS)
    target = request.getfixturevalue("postgres_url") if database == "postgres" else None
    knowledge = knowledge_of(done.staging, target)
    bach = "Johann Sebastian Bach"
    pairs = [
        ("johann_Sebastian_Bach", "category:German composers"),
        (bach, "Category:Musicians"),
        ("Category:Rivers of Peru", "Category:Rivers"),
        (bach, "Category:Music"),
        (bach, "Category:Rivers"),
        (bach, "Category:Container categories"),
        ("Nobody\0", "Category:Music"),
    ]
    direct, inherited, by_head, topic, unconnected, *unknown = taxonomy.isa_scores(knowledge, pairs)
    assert direct > inherited > 0.5 > topic > unconnected
    assert by_head > 0.9
    assert unknown == [None, None]

    pages = knowledge.find_pages([bach, "Category:German composers", "Category:Music"])
    person, composers, music = pages.values()
    assert (composers.head, composers.depth) == ("composer", 2)
    graph = taxonomy.graph_above(knowledge, [person.id])
    assert taxonomy.distances(graph, person.id)[music.id] == 1
    assert music.id not in taxonomy.distances(graph, person.id, taxonomy=True)
    assert len(knowledge.children([composers.id])[composers.id]) == 2
    assert meanings(knowledge, "the German composer") == ["German composers"]


def test_anchors_weigh_a_name_through_redirects(built):
    knowledge = built(
        [
            ("redirect", "JS Bach", "J. S. Bach"),
            ("redirect", "J. S. Bach", "Johann Sebastian Bach"),
            ("anchor", "Bach", "JS Bach", 30),
            ("anchor", "Bach", "Richard Bach", 10),
            ("anchor", "Bach", "Bach (disambiguation)", 500),
            ("disambiguation", "Bach (disambiguation)", "Bach (crater)"),
            ("redirect", "Here", "There"),
            ("redirect", "There", "Here"),
        ]
    )
    found = knowledge.meanings(["BACH"])["BACH"]
    assert [m.title for m in found] == ["Johann Sebastian Bach", "Richard Bach", "Bach (crater)"]
    assert found[0].prior == pytest.approx(3 * found[1].prior, rel=0.01)
    assert 0.95 < sum(meaning.prior for meaning in found) <= 1
    assert found[2].kinds == AliasKind.TITLE | AliasKind.DISAMBIGUATION
    assert knowledge.page_names([found[0].page])[found[0].page][0].name == "bach"
    assert not meanings(knowledge, "Here")


def test_names_from_plain_text_find_their_likeliest_article(built):
    titles = ["Paris", "Paris Hilton", "Otto Bach", "Johann Bach", "United States", "Us", "France"]
    knowledge = built(
        [
            *(("title", title, title) for title in titles),
            ("short_name", "Paris", "Paris Hilton", 30),
            ("short_name", "Bach", "Otto Bach", 10),
            ("short_name", "Bach", "Johann Bach", 8),
            ("also_known_as", "United States of America", "United States"),
            ("acronym", "USA", "United States of America"),
            ("acronym", "US", "United States", 20),
            ("acronym", "IT", "Information Technology"),
            ("acronym", "IT", "Information technology"),
            ("demonym", "French", "France", 200),
            ("demonym", "French", "Monaco", 20),
        ],
        "We heard Johann Bach. " * 9,
    )
    assert meanings(knowledge, "Paris") == ["Paris", "Paris Hilton"]
    assert meanings(knowledge, "Bach") == ["Johann Bach", "Otto Bach"]
    assert meanings(knowledge, "the U.S.") == ["United States", "Us"]
    assert meanings(knowledge, "U.S.A.") == ["United States"]
    assert meanings(knowledge, "IT") == ["Information technology"]
    assert meanings(knowledge, "French") == ["France"]


def test_thin_evidence_gives_a_low_prior(built):
    knowledge = built([("anchor", "the U.S.", "Trade"), ("title", *["The Poet (essay)"] * 2)])
    found = knowledge.meanings(["US", "poet", "trade"])
    assert max(found["US"][0].prior, found["poet"][0].prior) < 0.5 < found["trade"][0].prior


def test_a_small_knowledge_base_keeps_what_its_corpus_names(built):
    text = "We heard Johann Sebastian Bach. We heard Clara Schumann. " * 2
    knowledge = built(LINKS, text, thresholds=Thresholds(min_name_count=2))
    kept = {title for link in labels(knowledge) for title in link}
    assert kept == {
        *("Johann Sebastian Bach", "Clara Schumann"),
        *("German composers", "Composers", "Musicians", "Music"),
    }
    assert not meanings(knowledge, "Gray fox")


@pytest.mark.parametrize("options", [[], pytest.param([ON_BEAM], marks=pytest.mark.slow)])
def test_several_tasks_give_the_same_labels(built, monkeypatch, tmp_path, options):
    monkeypatch.setattr(category_names, "_CATEGORIES_A_FILE", 8)
    monkeypatch.setattr(source, "_LINKS_A_TASK", 10)
    assert labels(built(LINKS, options=options)) == SUBCATEGORIES | MEMBERS
    assert len({path.name[:2] for path in tmp_path.rglob("*-labelled.parquet")}) == 3


def test_a_runner_that_does_nothing_is_found_out(built, monkeypatch):
    monkeypatch.setattr("pipelines.execution.beam_runs.run_tasks", lambda *_: None)
    with pytest.raises(JobError, match="only 0 of 1 tasks"):
        built(LINKS, options=[ON_BEAM])
