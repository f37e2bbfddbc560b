import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.base.decoding import decode
from extractors.text.prose import one_line, tidy

PARAGRAPH = (
    "The court employed well-known composers such as Johann Sebastian Bach and Georg Philipp "
    "Telemann. Mr. Abel, a viol player, joined them in 1723. Later Leopold Of Anhalt Married "
    "Frederica Henriette, and the orchestra's budget shrank."
)


@pytest.mark.parametrize(
    ("saved", "clean"),
    [
        ("“Bach’s”\xa0sons", '"Bach\'s" sons'),
        ("Otters,[12] seals [3–5][a] and whales.[citation needed]", "Otters, seals and whales."),
        ("[t]he [a]nswer [sic] in [1990].", "[t]he [a]nswer [sic] in [1990]."),
        ("\x1b[32mGreen\x1b[0m", "Green"),
        ("a\x00b\ud800c\x1b", "abc"),
        ("cafe\u0301 of\ufb01ce com\xadposer", "café office composer"),
        ("One.\r\n\r\n\r\nTwo.\rThree.", "One.\nTwo.\nThree."),
        (
            "History\nThe town has a mill, which is old and\nruined.",
            "History\nThe town has a mill, which is old and ruined.",
        ),
        ("Bring these things:\n- apples,\n- pears", "Bring these things:\n- apples,\n- pears"),
        (
            "Otters are small mammals.\nWhales are large mammals.",
            "Otters are small mammals.\nWhales are large mammals.",
        ),
    ],
)
def test_tidy(saved, clean):
    assert tidy(saved) == clean


@pytest.mark.parametrize("width", range(30, 131, 5))
def test_hard_wrapping_is_undone(width):
    wrapped = textwrap.fill(PARAGRAPH, width)
    assert tidy(f"Music\n\n{wrapped}\n\n{wrapped}\n") == f"Music\n{PARAGRAPH}\n{PARAGRAPH}"


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_can_be_stored(text):
    for stored in (tidy(text), one_line(text)):
        assert b"\x00" not in stored.encode("utf-8")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_decode(encoding):
    text = "Fauré’s “Pavane” is a piece for orchestra.\r\n"
    assert decode(text.encode(encoding)) == text


def test_a_named_encoding_is_used():
    assert decode("Dvořák".encode("cp1250"), "cp1250") == "Dvořák"
