"""What WikiExtractor writes: its links, and wikis that are no encyclopedia."""

import html
import json

import pytest

from extractors.base.documents import Link
from tests.wikis import read

ARTICLE = "https://en.wikipedia.org/wiki?curid=7"
LINKED = (
    'It eats <a href="heron">heron</a>s by the <a href="Order%20%28biology%29">"order"</a>, says '
    '<a href="AT%26amp%3BT">the firm</a> in <a href="Bach%23Family">a section</a>, '
    '<a href="wikt%3Asop">a word</a> and <a href="http%3A//example.org/">a site</a>.'
)


def as_doc(url, text):
    return f'<doc id="7" url="{url}" title="Otter">\nOtter\n\n{text}\n</doc>\n'


def as_json(url, text, **fields):
    return json.dumps({"id": "7", "url": url, "title": "Otter", "text": text, **fields})


@pytest.fixture
def items_of(tmp_path):
    def items_of(content, **options):
        (tmp_path / "wiki_00").write_text(content)
        return read(tmp_path, **options)[0]

    return items_of


@pytest.mark.parametrize("layout", [as_doc, as_json])
@pytest.mark.parametrize("text", [LINKED, html.escape(LINKED, quote=False), html.escape(LINKED)])
def test_links_to_whole_articles_are_anchors(items_of, layout, text):
    document, *links = items_of(layout(ARTICLE, text))
    prose = 'It eats herons by the "order", says the firm in a section, a word and a site.'
    assert document.text == prose
    assert links == [
        Link("anchor", "herons", "Heron"),
        Link("anchor", "order", "Order (biology)"),
        Link("anchor", "the firm", "AT&T"),
    ]


@pytest.mark.parametrize("layout", [as_doc, as_json])
@pytest.mark.parametrize(
    ("url", "encyclopedic"),
    [
        (ARTICLE, True),
        ("https://en.wikipedia.org/wiki/Wikinews.org", True),
        ("https://wiki.example.org/index.php?curid=7", True),
        ("https://en.wikinews.org/wiki?curid=7", False),
        ("http://en.m.wikinews.org/wiki/Otter", False),
        ("https://en.wikiquote.org/wiki?curid=7", False),
    ],
)
def test_only_an_encyclopedias_page_is_about_its_title(items_of, layout, url, encyclopedic):
    document, *links = items_of(layout(url, LINKED))
    assert (document.encyclopedic, bool(links)) == (encyclopedic, encyclopedic)
    assert "href" not in document.text


def test_a_row_and_the_option_outrank_the_address(items_of):
    news = "https://en.wikinews.org/wiki?curid=7"
    assert not items_of(as_json(ARTICLE, "It swims.", encyclopedic=False))[0].encyclopedic
    assert items_of(as_json(news, "It swims.", encyclopedic=True))[0].encyclopedic
    assert items_of(as_doc(news, "It swims."), encyclopedic=True)[0].encyclopedic


def test_entities_in_the_title_and_text_are_decoded(items_of):
    [document] = items_of(as_json(ARTICLE, "AT&amp;T\n\nAT&amp;T is a firm.", title="AT&amp;T"))
    assert (document.title, document.text) == ("AT&T", "AT&T is a firm.")
