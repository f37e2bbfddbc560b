"""XML dumps, SQL dumps and category tables."""

import gzip
import re

import pytest

from extractors.base.documents import Document, Link
from extractors.base.errors import InputError
from tests.support import shared
from tests.wikis import read, texts, xml_dump, xml_page, xml_revision


def read_text(tmp_path, content, **options):
    (tmp_path / "input").write_text(content, "utf-8")
    return read(tmp_path / "input", **options)


def test_a_real_dump(gensim_dump):
    items, tally = read(gensim_dump)
    documents = {item.title: item for item in items if isinstance(item, Document)}
    assert documents["Anarchism"].text.startswith("Anarchism is a political philosophy that")
    assert not any(re.search(r"\[\[|\{\{[a-z]{2}|<ref", item.text) for item in documents.values())
    assert Link("redirect", "AccessibleComputing", "Computer accessibility") in items
    assert Link("category", "Aristotle", "Metaphysicians") in items
    assert not tally.malformed


def test_the_newest_revision_wins(tmp_path):
    years = ("2019", "2021", "2020")
    revisions = "".join(xml_revision(f"In {year}.", f"{year}-01-01T00:00:00Z") for year in years)
    items, _ = read_text(tmp_path, xml_dump(f"<page><title>A</title><ns>0</ns>{revisions}</page>"))
    assert [item.text for item in items] == ["In 2021."]


def test_namespaces_come_from_the_file(tmp_path):
    dump = xml_dump(
        xml_page("Kat:Rivers: long", "[[kat:Water]]", 14),
        xml_page("Talk: The Musical", "A show.", 0),
        xml_page("Talk:A", "Chat."),
        xml_page("Talk:Old", "Chat.").replace("<ns>1</ns>", ""),
        xml_page("Rivers", "#redirect [[Kat:Rivers]]"),
        xml_page("Show", "#REDIRECT[[the_show#Plot]]"),
        xml_page("A show", "#REDIRECT[[the_show]]"),
        category="Kat",
    )
    items, tally = read_text(tmp_path, dump)
    assert items == [
        Link("subcategory", "Rivers: long", "Water"),
        Document("Talk: The Musical", "Talk: The Musical", "A show.", True),
        Link("redirect", "A show", "The show"),
    ]
    assert (tally.dropped.total(), tally.malformed) == (4, 0)


def test_tags_may_have_a_prefix(tmp_path):
    dump = re.sub("<(/?)", r"<\1ns0:", xml_dump(xml_page("A", "One.")))
    assert read_text(tmp_path, dump)[0][0].text == "One."


def test_another_language_is_refused_unless_the_user_insists(tmp_path):
    dump = xml_dump(xml_page("Hund", "Ein Tier."), language="de")
    with pytest.raises(InputError, match=r"'de'.*--allow-other-languages"):
        read_text(tmp_path, dump)
    assert read_text(tmp_path, dump, allow_other_languages=True)[0][0].text == "Ein Tier."


@pytest.mark.parametrize("padding", ["", " " * 100_000], ids=["near", "far"])
def test_entities_are_never_expanded(tmp_path, padding):
    page = xml_page("A", "BOMB").replace("BOMB", "&a;")
    with pytest.raises(InputError, match=r"entities|no <mediawiki>"):
        read_text(tmp_path, f'<!DOCTYPE m [{padding}<!ENTITY a "aaaa">]>' + xml_dump(page))


def test_deep_templates_cost_only_their_page(tmp_path):
    dump = xml_dump(xml_page("Deep", "{{a|" * 999 + "}}" * 999), xml_page("B", "Fine."))
    items, tally = read_text(tmp_path, dump)
    assert [item.text for item in items] == ["Fine."]
    assert tally.describe() == ["1 skipped, templates nested more than 40 deep: the page 'Deep'"]


TABLES = {
    "page": (
        "page_id page_namespace page_title page_is_redirect page_lang",
        r"(1,0,'Ebro',0,NULL),(2,14,'Rivers_of_Spain',0,NULL),(3,14,'Stubs',0,NULL),"
        r"(4,0,'L\'Èbre_(a),(b)',1,NULL),(5,2,'Someone',0,NULL),(6,0,'Far',1,NULL)",
    ),
    "redirect": ("rd_from rd_namespace rd_title rd_interwiki", "(4,0,'Ebro',''),(6,0,'Loin','fr')"),
    "page_props": ("pp_page pp_propname pp_value", "(3,'hiddencat',''),(2,'other','hiddencat')"),
}
OLD = {
    "categorylinks": (
        "cl_from cl_to cl_sortkey",
        "(1,'Rivers_of_Spain','\udcff\\\\'),(2,'Rivers','),(9,\\'x'),(5,'Rivers',''),(4,'Stubs','')",
    )
}
NEW = {
    "categorylinks": (
        "cl_from cl_sortkey cl_target_id",
        "(1,'\udcff',20),(2,'',10),(5,'',10),(1,'',99)",
    ),
    "linktarget": (
        "lt_id lt_namespace lt_title",
        "(20,14,'Rivers_of_Spain'),(10,14,'Rivers'),(99,0,'X')",
    ),
}
LINKS = [
    Link("category", "Ebro", "Rivers of Spain"),
    Link("subcategory", "Rivers of Spain", "Rivers"),
    Link("redirect", "L'Èbre (a),(b)", "Ebro"),
    Link("hidden", "Stubs", ""),
]


def write_sql(folder, tables, wiki="enwiki", edit=str):
    for table, (columns, rows) in tables.items():
        definitions = "".join(
            f"  `{column}` varbinary(255) NOT NULL,\n" for column in columns.split()
        )
        dump = (
            f"-- MySQL dump 10.19\nCREATE TABLE `{table}` (\n{definitions}  KEY `k` (`a`,`b`)\n) "
            f"ENGINE=InnoDB;\n/*!40000 ALTER TABLE `{table}` DISABLE KEYS */;\n"
            f"INSERT INTO `{table}` VALUES {rows};\n"
            f"/*!40000 ALTER TABLE `{table}` ENABLE KEYS */;\n"
        )
        data = gzip.compress(edit(dump).encode("utf-8", "surrogateescape"))
        (folder / f"{wiki}-20260101-{table}.sql.gz").write_bytes(data)
    return folder


@pytest.mark.parametrize("layout", [OLD, NEW], ids=["old", "new"])
@pytest.mark.parametrize(
    "edit",
    [str, lambda dump: re.sub(r"(VALUES|\),) ?(?=\(\d,[\d']|\(\d\d)(?!\(9,\\)", "\\1\r\n", dump)],
    ids=["one line", "a row a line"],
)
def test_sql_dumps(tmp_path, layout, edit):
    items, tally = read(write_sql(tmp_path, TABLES | layout, edit=edit))
    assert items == LINKS
    assert not tally.malformed


def test_two_wikis_page_numbers_do_not_mix(tmp_path):
    write_sql(tmp_path, TABLES | OLD)
    write_sql(tmp_path, TABLES | NEW, "simplewiki", lambda dump: dump.replace("Ebro", "Tajo"))
    members = {link.origin for link in read(tmp_path)[0] if link.kind == "category"}
    assert members == {"Ebro", "Tajo"}


@pytest.mark.parametrize(
    ("tables", "options", "message"),
    [
        (OLD, {}, "needs the same wiki's page dump"),
        (TABLES | {"categorylinks": NEW["categorylinks"]}, {}, "linktarget dump"),
        (TABLES | {"categorylinks": ("cl_from cl_to", "(77,'A')")}, {}, "no category links"),
        ({"page": TABLES["page"]}, {}, "no categorylinks dump"),
        (TABLES | OLD, {"wiki": "dewiki"}, "language 'de'"),
        (TABLES | OLD, {"edit": lambda dump: dump.partition("of_Spain")[0]}, "truncated"),
        (TABLES | OLD, {"edit": lambda dump: dump.rpartition("/*")[0]}, "truncated"),
    ],
)
def test_sql_refusals(tmp_path, tables, options, message):
    with pytest.raises(InputError, match=message):
        read(write_sql(tmp_path, tables, **options))


def test_a_bad_sql_row_is_counted(tmp_path):
    write_sql(
        tmp_path, TABLES | OLD, edit=lambda dump: dump.replace("(5,'Rivers','')", "(5,'Rivers')")
    )
    items, tally = read(tmp_path)
    assert (items, tally.malformed) == (LINKS, 1)


def test_the_reference_dumps():
    with pytest.raises(InputError, match="page and linktarget"):
        read(shared("data/dumps/aawiki-20260101-categorylinks.sql.gz"))
    with pytest.raises(InputError, match="is it trimmed"):
        read(shared("data/dumps") / "enwiki-20210701-*.sql.gz")
    with pytest.raises(InputError, match="'ltg'"):
        read(shared("data/dumps/ltgwiki-pages-articles.xml.bz2"))
    assert len(texts(shared("data/dumps") / "*multistream*", allow_other_languages=True)) == 16


@pytest.mark.parametrize(
    ("content", "link"),
    [
        ("article\tcategory\nEbro\tRivers\n", ("category", "Ebro", "Rivers")),
        ('article\tcategory\n"Heroes"\tSongs\n', ("category", '"Heroes"', "Songs")),
        (
            "Export\n\nParent;Category\n\nrivers;Category:Long_rivers\n",
            ("subcategory", "Long rivers", "Rivers"),
        ),
        ('page,category\n"Paris, Texas",Towns', ("category", "Paris, Texas", "Towns")),
        ("id\tarticle\tcategory\n1\tEbro\tRivers\n", ("category", "Ebro", "Rivers")),
        ("Category:Rivers\tCategory:Water\n", ("subcategory", "Rivers", "Water")),
    ],
)
def test_category_tables(tmp_path, content, link):
    assert read_text(tmp_path, content)[0] == [link]


def test_a_category_table_needs_links_and_a_header(tmp_path):
    with pytest.raises(InputError, match="no category links"):
        read_text(tmp_path, "category\tparent\n")
    with pytest.raises(InputError, match="--text-column"):
        read_text(tmp_path, "article,category\nThe home side won the cup again.,sport\n")
    with pytest.raises(InputError, match="Give it the header"):
        read_text(tmp_path, "Ebro\tRivers\n", format="categories")


def test_a_redirect_to_a_section_is_no_alias(tmp_path):
    def redirect(title, target):  # a dump's own element leaves the section out
        page = xml_page(title, f"#REDIRECT [[{target}]]")
        return page.replace("</ns>", '</ns><redirect title="Bach"/>')

    pages = [redirect("Anna", "Bach#Family"), redirect("JSB", "Bach"), redirect("J", "B&#97;ch#")]
    items, tally = read_text(tmp_path, xml_dump(*pages))
    assert items == [Link("redirect", "JSB", "Bach"), Link("redirect", "J", "Bach")]
    assert tally.dropped == {"a redirect to a section": 1}


def test_nor_is_it_in_an_sql_dump(tmp_path):
    columns = "rd_from rd_namespace rd_title rd_interwiki rd_fragment"
    redirects = columns, "(4,0,'Ebro','',NULL),(6,0,'Ebro','','Delta')"
    items, tally = read(write_sql(tmp_path, {"page": TABLES["page"], "redirect": redirects}))
    assert items == [Link("redirect", "L'Èbre (a),(b)", "Ebro")]
    assert tally.dropped == {"a redirect to a section": 1}


@pytest.mark.parametrize(
    "site",
    [
        "<sitename>Wikinews</sitename>",
        "<dbname>enwikinews</dbname>",
        "<base>https://en.wikisource.org/wiki/Main_Page</base>",
    ],
)
def test_a_wiki_that_is_no_encyclopedia_gives_only_prose(tmp_path, site):
    dump = xml_dump(
        xml_page("Dam bursts", "A '''dam''' in [[Peru]] burst. [[Category:Disasters]]"),
        xml_page("Dam breaks", "#REDIRECT [[Dam bursts]]"),
        xml_page("Category:Disasters", "[[Category:News]]"),
    ).replace("<siteinfo>", f"<siteinfo>{site}")
    story = Document("Dam bursts", "Dam bursts", "A dam in Peru burst.", encyclopedic=False)
    assert read_text(tmp_path, dump)[0] == [story]
    assert read_text(tmp_path, dump, encyclopedic=True)[0][0].encyclopedic


def test_its_sql_dumps_give_no_taxonomy(tmp_path):
    items, tally = read(write_sql(tmp_path, TABLES | OLD, wiki="enwikinews"))
    assert (items, tally.dropped.total(), tally.malformed) == ([], 1, 0)
