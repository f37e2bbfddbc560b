"""Text as people type and paste it, made into one plain spelling with one paragraph a line."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from extractors.english.abbreviations import CANNOT_END_A_LINE
from extractors.text.hyphens import breaks_word

_PLAIN = {
    **dict.fromkeys(map(chr, [*range(9), *range(14, 32), *range(127, 160)]), ""),
    **dict.fromkeys(map(chr, range(0xD800, 0xE000)), ""),
    **dict.fromkeys("\xad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff", ""),
    **dict.fromkeys("\ufffe\uffff", ""),
    **dict.fromkeys([*"\t\xa0\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    "…": "...",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
}
_NOT_PLAIN = re.compile(f"[{re.escape(''.join(_PLAIN))}]")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]")

_CITATION_MARK = re.compile(
    r"""\[(?:
        \d{1,3} (?:[,;–-]\ ?\d{1,3}){0,20} | (?<![ \[]\[)[a-r](?=\](?!\w))
      | (?:note|nb|n|Note)\ \d{1,3} | edit
      | [a-z]{1,20}\ needed | (?:by\ )?wh(?:om?|en|ich|ere|y)\? | dead\ link | update
    )\]""",
    re.VERBOSE,
)
_SPACES = re.compile("  +")
_BLANK_LINES = re.compile("\n\n+")

# Editors and mail programs wrap at widths in this range.
_WRAP_WIDTHS = range(20, 141)
_SENTENCE_END = re.compile(r"""[.!?:]["')\]]{0,2}$""")
_LIST_ITEM = re.compile(r"(?:[-*•#]+|\d{1,2}[.)]) ")


def plain_characters(text: str) -> str:
    """Straight quotes, ordinary spaces and line ends; no control character or lone surrogate."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    text = _NOT_PLAIN.sub(lambda found: _PLAIN[found[0]], text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    """A title or an id, safe to store."""
    return " ".join(plain_characters(text).split())


def tidy(text: str, *, may_be_wrapped: bool = True) -> str:
    """Plain characters, no citation marks, and one paragraph a line.

    >>> tidy("Bach’s sons[12] were\\r\\ncomposers.\\r\\n\\r\\nSo was he.")
    "Bach's sons were composers.\\nSo was he."
    """
    text = _without_citation_marks(plain_characters(text))
    if "  " in text:
        text = _SPACES.sub(" ", text)
    lines = [line.strip() for line in text.split("\n")]
    if may_be_wrapped and len(lines) > 1:
        blocks = _BLANK_LINES.split("\n".join(lines).strip())
        lines = [line for block in blocks for line in _unwrapped(block.split("\n"))]
    return "\n".join(filter(None, lines))


def looks_wrapped(text: str) -> bool:
    """Whether a text that should have a paragraph a line was hard-wrapped after all."""
    lines = text.split("\n")
    if max(map(len, lines)) not in _WRAP_WIDTHS:
        return False
    return 3 * sum(_runs_on(*pair) for pair in pairwise(filter(None, lines))) >= len(lines)


def _without_citation_marks(text: str) -> str:
    *before, last = _CITATION_MARK.split(text)
    # "cats [3]." loses the space too, but "cats [3]and" must keep one.
    kept = [
        piece if following[:1].isalnum() else piece.rstrip(" ")
        for piece, following in pairwise([*before, last])
    ]
    return "".join(kept) + last


def _runs_on(line: str, following: str) -> bool:
    """Whether the words themselves show that a sentence goes on over this line break."""
    end = line[-12:]
    if following[:1].islower() and not _SENTENCE_END.search(end):
        return True
    return bool(CANNOT_END_A_LINE.search(end))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Join the hard-wrapped lines of one block, and leave headings and lists as they are."""
    width = max(map(len, lines))
    if len(lines) == 1 or width >= 2 * _WRAP_WIDTHS.stop:
        yield from lines
        return
    breaks = list(pairwise(lines))
    runs_on = [_runs_on(line, following) for line, following in breaks]
    # A wrapped line is full: the next word would not have fitted on it.
    full = [
        width in _WRAP_WIDTHS and len(line) + len(following.partition(" ")[0]) >= 0.85 * width
        for line, following in breaks
    ]
    closed = [bool(_SENTENCE_END.search(line[-3:])) for line in lines]
    wrapped = any(runs_on) or (
        closed[-1]
        and any(is_full and not ends for is_full, ends in zip(full, closed, strict=False))
    )
    paragraph = [lines[0]]
    for (line, following), surely, is_full in zip(breaks, runs_on, full, strict=True):
        if _LIST_ITEM.match(following) or not (surely or (wrapped and is_full)):
            yield "".join(paragraph)
            paragraph = []
        elif breaks_word(line, following):
            paragraph[-1] = line[:-1]
        elif not (line.endswith("-") and line[-2:-1].isalnum()):
            paragraph.append(" ")
        paragraph.append(following)
    yield "".join(paragraph)


def cut_point(text: str, limit: int, start: int = 0) -> int:
    """Where to end a part of at most `limit` characters: at the best break in its last half."""
    for separator in ("\n\n", ".\n", "\n", ". ", " "):
        found = text.rfind(separator, start + limit // 2, start + limit)
        if found >= 0:
            return found + len(separator)
    return start + limit
