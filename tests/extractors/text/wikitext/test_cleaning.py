import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.base.documents import Link
from extractors.text.wikitext.cleaning import clean_page
from extractors.text.wikitext.extracts import prose_of_extract
from extractors.text.wikitext.page import CATEGORY_NAMESPACE, WikiPage
from extractors.text.wikitext.templates import TooDeeplyNestedError
from tests.support import shared


def prose(wikitext):
    return clean_page(WikiPage("1", "Page", wikitext)).prose


def links(wikitext, kind, title="Page", **fields):
    found = clean_page(WikiPage("1", title, wikitext, **fields)).links
    return [link[1:] for link in found if link.kind == kind]


def test_the_reference_cases():
    for line in shared("cases/wikitext.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        text = prose(case["wikitext"])
        assert all(wanted in text for wanted in case["has"]), case["why"]
        assert not any(unwanted in text for unwanted in case["lacks"]), case["why"]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("It is {{Convert| 12 |km|mi|abbr=on}} long.", "It is 12 km long."),
        ("It is {{cvt|5|to|9|C|F}}, {{convert|6|ft|2|in|m}}.", "It is 5 to 9 °C, 6 ft 2 in."),
        ("It has {{formatnum:8200}} and {{frac|1|3|4}} parts.", "It has 8200 and 1 3/4 parts."),
        ("Born {{birth date|1950|03|09|df=y}}.", "Born 9 March 1950."),
        ("{{As of|2010|5}}, it ran.", "As of May 2010, it ran."),
        ("{{nowrap|{{lang|de|[[Lied|Lieder]]}}}} are songs.", "Lieder are songs."),
        ("{{nowrap|1=E = mc}} holds.", "E = mc holds."),
        ("A sword ({{lang-es|espada}}) cuts.", "A sword (espada) cuts."),
        ("{{USS|Maine|ACR-1}} sank{{snd}}fast.", "USS Maine sank – fast."),
        ("{{Infobox|a={{b|{{{c|}}}}}\n|d=[[e|f]]}}\nIt is.", "It is."),
        ("{{Infobox town\n| mayor = Ann\n\nIt is a town.", "It is a town."),
        ("[[image:a.png|thumb|A [[b]] [http://c d]]]It is.", "It is."),
        ("[[File:a.png|thumb|Never closed\n\nIt is.", "It is."),
        ("{|\n|\n{|\n| inner\n|}\nouter\n|}\nIt is.", "It is."),
        ("{|\n| cell\nmore\n{{end}}\n== Next ==\nIt is.", "It is."),
        ("<gallery>\nA.jpg|One\n</gallery>\nIt is.", "It is."),
        ('It is.<REF name="a/b">{{cite|x}}</REF > So.<ref name=c/>', "It is. So."),
        ("It is.<ref>Never closed\nSo it is.", "It is. So it is."),
        ("It <!-- <ref> {{ -->is.<!-- never closed", "It is."),
        ("Type <nowiki>[[x]]</nowiki> if <math>n</math> < 3.", "Type [[x]] if n < 3."),
        ("It is<br/>a <span style='x'>km<sup>2</sup></span>.", "It is a km2."),
        ("'''Ann''' ({{IPA|x}}; {{respell|y}}; born 1950) sings.", "Ann (born 1950) sings."),
        ("Ann (<small>French:</small> {{IPA-fr|x}}) sings.", "Ann sings."),
        ("Ann ({{IPAc-en|x}} or {{IPAc-en|y}}), {{x}}, sings.", "Ann, sings."),
        ("The ''Titanic'''s '''''bow''''' sank.", "The Titanic's bow sank."),
        ("See [http://example.org the site][http://example.org].", "See the site."),
        ("A [[wikt:mill|mill]] and [[:fr:Moulin|one]].[[zh-yue:x]]", "A mill and one."),
        ("R&amp;D&nbsp;is R&reg &#0;&#xD800;ok.", "R&D is R&reg \ufffd\ufffdok."),
        ("__NOTOC__One line\ngoes on.\n\nAnother.", "One line goes on.\nAnother."),
        ("Kinds:\n* [[Oak]]\n* Elms are tall trees.", "Kinds:\nElms are tall trees."),
        ("It is.\n==References==\n===Books===\nA book.\n==More==\nSo.", "It is.\nSo."),
    ],
)
def test_prose(wikitext, expected):
    assert prose(wikitext) == expected


def test_categories():
    text = (
        "[[category: river_ports |Key]] [[Category:River ports]] [[:Category:Mentioned]] "
        "<!-- [[Category:Old]] --> <nowiki>[[Category:Shown]]</nowiki> [[Kategorie:Hafen]] "
        "<includeonly>[[Category:Others]]</includeonly>{{Lifetime|1685|1750}}"
    )
    found = [target for _, target in links(text, "category", category_prefix="Kategorie")]
    assert found == ["River ports", "Hafen", "1685 births", "1750 deaths"]


@pytest.mark.parametrize(
    ("mark", "hidden"),
    [
        ("__HIDDENCAT__", True),
        ("{{Hidden category}}", True),
        ("{{Wikipedia category|hidden=yes}}", True),
        ("{{Commons category}} <nowiki>__HIDDENCAT__</nowiki>", False),
    ],
)
def test_category_pages(mark, hidden):
    page = clean_page(WikiPage("1", "A", f"Words. {mark} [[Category:B]]", CATEGORY_NAMESPACE))
    assert page.prose == ""
    assert page.links == [Link("subcategory", "A", "B")] + [Link("hidden", "A", "")] * hidden


def test_bold_names_come_from_the_opening_paragraph_only():
    text = (
        "{{Infobox|name='''Box'''}}\nThe '''''[[Revenue]] Service''''' ('''IRS''', "
        "'''I'''nternal) taxes.\n\nIt is '''big'''.\n== A ==\n'''Later''' it grew."
    )
    assert links(text, "bold") == [("Revenue Service", "Page"), ("IRS", "Page")]


def test_anchors():
    text = "[[cat]]s, [[domestic_dog#Diet|''dogs'']], [[#Here|this]], [[Help:X|y]], [[CSI: NY]]."
    assert links(text, "anchor") == [
        ("cats", "Cat"),
        ("dogs", "Domestic dog"),
        ("CSI: NY", "CSI: NY"),
    ]


def test_disambiguation_entries():
    text = (
        "'''Mercury''' may be:\n* [[Mercury (planet)]], near the [[Sun]]\n== Music ==\n"
        "* ''[[Mercury (album)|Mercury]]''\n== See also ==\n* [[Hermes]]\n{{Disambiguation|geo}}"
    )
    page = clean_page(WikiPage("1", "Mercury", text))
    assert page.prose == ""
    assert [link.target for link in page.links] == ["Mercury (planet)", "Mercury (album)"]
    assert prose("It is.{{disambiguation needed}}{{Italic disambiguation}}") == "It is."


def test_deep_nesting_is_refused():
    with pytest.raises(TooDeeplyNestedError):
        prose("{{a|" * 5000 + "}}" * 5000)


@pytest.mark.parametrize(
    "opening", ["[[", "[[File:", "<ref>", "<ref ", "\n{|", "'", "[http://", " ("]
)
def test_a_flood_of_open_markup_spares_the_text_before_it(opening):
    assert prose("It is.\n\n" + opening * 100_000).startswith("It is.")


MARKUP = (
    "{{~}}~{{{~{|~|}~[[~]]~[~]~|~=~==~'''~''~<ref>~</ref>~<ref ~<!--~-->~<nowiki>~(~)~,~;~&~#~*~:~"
    "{{convert|~{{dts|~{{nowrap|~{{bd|~[[File:~[[Category:~[http://~&#0;~"
    "\x00~\ud800~9=~²~%00~a~ ~\n"
)


@given(st.lists(st.sampled_from(MARKUP.split("~")), max_size=39).map("".join))
def test_any_markup_gives_storable_text(wikitext):
    page = clean_page(WikiPage("1", "Page", wikitext))
    stored = page.prose + "".join(link.origin + link.target for link in page.links)
    assert b"\x00" not in stored.encode("utf-8")


def test_extracts_lose_their_title_headings_and_scraps():
    lines = [
        "Chen Li",
        "Chen Li (; born 1942) is a chemist ().",
        "Early life.",
        "Section::::Work.",
        "Birds lay eggs.",
        "Awards and honours.",
        "She won.",
        "!colspan=5|Row",
        "She proved formula_3 it<br>at A&amp;M.",
        "References.",
    ]
    assert prose_of_extract("Chen Li", "\n".join(lines)).split("\n") == [
        "Chen Li (born 1942) is a chemist.",
        "Birds lay eggs.",
        "She won.",
        "She proved it at A&M.",
    ]
