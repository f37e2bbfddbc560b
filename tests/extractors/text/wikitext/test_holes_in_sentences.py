"""Markup that holds some of a sentence's words."""

import json

import pytest

from extractors.base.documents import Document
from extractors.statements import find_statements
from extractors.text.wikitext.cleaning import clean_page
from extractors.text.wikitext.page import WikiPage
from tests.support import shared


def prose(wikitext):
    return clean_page(WikiPage("1", "Page", wikitext)).prose


def test_reported_cases():
    cases = map(json.loads, shared("cases/reported.jsonl").read_text("utf-8").splitlines())
    cases = [case for case in cases if case["task"] == "wikitext"]
    assert cases
    for case in cases:
        text = prose(case["wikitext"])
        assert all(wanted in text for wanted in case["has"]), text
        assert not any(unwanted in text for unwanted in case["lacks"]), text


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("2<sup>32</sup>", "2^32"),
        ("10<sup>&minus;3</sup>", "10^−3"),
        ("10<SUP class='x'> 6 </SUP>", "10^6"),
        ("10<sup><small>4</small></sup>", "10^4"),
        ("2<sup>''n''</sup>", "2^n"),
        ("''x''<sup>2</sup>", "x^2"),
        ("[[10]]<sup>100</sup>", "10^100"),
        ("10{{sup|−7}}", "10^−7"),
        ("10{{su|p=12}}", "10^12"),
        ("{{10^|8}}", "10^8"),
        ("3{{x10^|8}}", "3×10^8"),
        ("<math>10^5</math>", "10^5"),
        ("10⁵", "10⁵"),
        ("101<sub>2</sub>", "101_2"),
        ("the 4<sup>th</sup>", "the 4th"),
        ("5 m<sup>2</sup> of H<sub>2</sub>O", "5 m2 of H2O"),
        ("Ca<sup>2+</sup> and H<sup>+</sup>", "Ca2+ and H+"),
        ("1990<sup>[3]</sup>", "1990"),
        ("{{sort|0042|[[Ann Lee|Lee]]}}", "Lee"),
        ("{{Sort|Lee}}", "Lee"),
        ("{{sortname|Ann|Lee|dab=poet}}", "Ann Lee"),
        ("{{CAD|12}}, {{NZ$|3}} or {{JPY|500|link=yes}}", "CA$12, NZ$3 or ¥500"),
        ("{{EUR|2 million}} or {{CHF|9}}", "€2 million or CHF 9"),
        ("{{currency|45|AUD}} or {{Currency|amount=7|code=sek}}", "45 AUD or 7 SEK"),
        ("{{INRConvert|5|c}}", "₹5"),
        ("{{w|Barack Obama}} and {{w|Joe Biden|his deputy}}", "Barack Obama and his deputy"),
    ],
)
def test_words_inside_a_sentence(markup, expected):
    assert prose(f"It was {markup} then.") == f"It was {expected} then."


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{{Nihongo|'''Mount Fuji'''|富士山|Fujisan}}", "Mount Fuji"),
        ("{{nihongo||餅|'''Mochi'''|extra}}", "Mochi"),
        ("{{nihongo||餅}}", "餅"),
        ("{{nihongo3|rice cake|餅|Mochi}}", "Mochi"),
        ("{{nihongo krt||餅|Mochi}}", "Mochi"),
        ("{{harvtxt|Lee|Roy|2001|p=4}}", "Lee and Roy (2001)"),
        ("{{Harvcoltxt|Lee|Roy|Ng|Li|2001}}", "Lee et al. (2001)"),
        ("{{harvs|txt|last=Lee|first=Ann|year=1950}}", "Lee (1950)"),
        ("{{ill|Ann Lee|de}}", "Ann Lee"),
        ("{{ill|de|Ann Lee}}", "Ann Lee"),
        ("{{HMNZS|Otago|F111}}", "HMNZS Otago"),
        ("'''{{PAGENAME}}'''", "Page"),
    ],
)
def test_a_subject_inside_a_template(markup, expected):
    assert prose(f"{markup} is known.") == f"{expected} is known."


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        (
            "Its crops include:\n\n* [[rice]]\n* [[maize]]\nIt is.",
            "Its crops include: rice and maize.\nIt is.",
        ),
        ("Its crops include\n#rice,\n#rye, or\n#oats.", "Its crops include rice, rye or oats."),
        (
            "Its towns are:\n* Ulm – a port\n** Old Ulm\n* Aue: a mine",
            "Its towns are: Ulm and Aue.",
        ),
        (
            "It has these:\n{{div col}}\n* oak<ref>x</ref>;\n* elm\n{{div col end}}",
            "It has these: oak and elm.",
        ),
        ("It has these:{{bulleted list|oak|elm}}", "It has these: oak and elm."),
        ("It has these:\n{{columns-list|2|\n* oak\n* elm\n}}", "It has these: oak and elm."),
        ("It is whole.\n* oak\n* elm", "It is whole."),
        ("== A ==\nIt has these:\n== Films ==\n* Big", "It has these:"),
        (
            "It has rules:\n* Players take turns.\n* Nobody may pass.",
            "It has rules:\nPlayers take turns.\nNobody may pass.",
        ),
        ("It has these:" + "\n* oak" * 500, "It has these:"),
    ],
)
def test_a_list_that_completes_a_sentence(wikitext, expected):
    assert prose(wikitext) == expected


@pytest.mark.parametrize(
    "lead", ["It shelters birds, such as:", "Its birds include:", "The commonest birds are:"]
)
def test_such_a_list_is_mined(lead):
    found = find_statements([Document("d", "", prose(f"{lead}\n* [[heron]]s\n* the [[stork]]"))])
    assert {(s.term, s.other) for s in found} == {("heron", "bird"), ("stork", "bird")}
