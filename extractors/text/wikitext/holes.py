"""Closing the gaps that a dropped pronunciation, formula or reference leaves in a sentence."""

import re

# One quick look spares most lines the slower repairs.
_LOOSE_MARK = re.compile(r"[(),;.:](?:(?<=[ (,;:][),;.:])|(?<=\() )")
_LETTER = re.compile(r"[^\W\d_]")
_PARENTHESIS = re.compile(r" \(([^()\n]{0,300}+)\)")
_HAS_HOLE = re.compile(r"^[ ,;:]|^$|[ ,;:]$| [,;]|[,;:][,;]")
_SEPARATOR = re.compile(r"([,;])(?!\d)")
# What introduced the missing words, and means nothing without them.
_INTRODUCTION = re.compile(
    r"(?>(?:\W|\b(?:or|and|also|from|locally|pronounced|pronunciation|listen|IPA|UK|US)\b)*)|.*:"
)
_SPACE_BEFORE_MARK = re.compile(r" (?=[,;]|[.:](?![\w.]| \.))")
_DOUBLED_MARKS = re.compile(r"[,;:][,;]*+(?:(\.)(?!\.)|(?<=[,;:][,;]))")
_SPACES = re.compile("  +")


def mended_lines(text: str) -> str:
    """The lines that have words in them, with their holes closed.

    >>> mended_lines("Aldwick ( ) and Chen (Chinese: ; born 1942) , too.\\n().")
    'Aldwick and Chen (born 1942), too.'
    """
    lines = (
        _close_holes(line) if _LOOSE_MARK.search(line) or "  " in line else line
        for line in text.split("\n")
    )
    return "\n".join(line.lstrip(",;: ").rstrip() for line in lines if _LETTER.search(line))


def _close_holes(line: str) -> str:
    line = _PARENTHESIS.sub(_mended, line)
    if " ()" in line:  # A pair inside another pair.
        line = _PARENTHESIS.sub(_mended, line)
    line = _SPACE_BEFORE_MARK.sub("", _SPACES.sub(" ", line))
    line = line.replace("( ", "(").replace(" )", ")")
    return _DOUBLED_MARKS.sub(lambda marks: marks[1] or marks[0][0], line)


def _mended(parenthesis: re.Match[str]) -> str:
    if not _HAS_HOLE.search(parenthesis[1]):
        return parenthesis[0]
    pieces = _SEPARATOR.split(parenthesis[1])
    kept = "".join(
        f"{separator} {words.strip(' :')}"
        for separator, words in zip([";", *pieces[1::2]], pieces[::2], strict=True)
        if not _INTRODUCTION.fullmatch(words.strip())
    )
    return f" ({kept[2:]})" if kept else ""
