"""Prose from articles that WikiExtractor or the TextExtracts API has made into plain text.

They leave the title as a first line, headings that look like sentences, and scraps of markup.
"""

import re

from extractors.english.articles import APPENDIX, HEADING_NOUN, SIGN_OF_A_CLAUSE
from extractors.english.function_words import LOWER_CASE_IN_HEADINGS
from extractors.text.prose import plain_characters
from extractors.text.wikitext import blocks, inline
from extractors.text.wikitext.holes import mended_lines

# Headings and table rows, as the many versions of WikiExtractor mark them.
_MARKED = ("Section::::", "## ", "==", "!", "|", "{|", "[[Category:")
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")
_LINK_TAG = re.compile(r"&lt;(?:a href=[^&\n]{0,500}+|/a)&gt;")

_MAX_HEADING_WORDS = 6


def prose_of_extract(title: str, text: str) -> str:
    """`text` is tidy, with one paragraph a line."""
    if "&" in text:
        text = plain_characters(inline.decode_entities(_LINK_TAG.sub("", text)))
    lines = text.split("\n")
    if lines[0] == title:
        del lines[0]
    text = "\n".join(
        line
        for index, line in enumerate(lines)
        if not line.startswith(_MARKED) and not (0 < index < len(lines) - 1 and _is_heading(line))
    )
    if "<" in text:
        text = blocks.without_html_tags(text)
    if "[[" in text:
        text = inline.without_links(text, [])
    if "_" in text:
        text = _PLACEHOLDER.sub("", inline.without_switches(text))
    text = mended_lines(text.replace("BULLET::::-", "").replace("BULLET::::", ""))
    body, _, last = text.rpartition("\n")
    return body if APPENDIX.fullmatch(last.rstrip(".")) else text


def _is_heading(line: str) -> bool:
    """Some versions write a heading as "Early life.". In doubt, the line stays."""
    if len(line) > 60 or line[-1:] in ':,;!?"':
        return False
    words = line.rstrip(".").split()
    if len(words) > _MAX_HEADING_WORDS or (len(words) > 1 and SIGN_OF_A_CLAUSE.search(line)):
        return False
    return (
        len(words) <= 2
        or all(word in LOWER_CASE_IN_HEADINGS or not word[0].islower() for word in words[1:])
        or (len(words) == 3 and words[1] in ("and", "of"))
        or (len(words) <= 4 and bool(HEADING_NOUN.search(line)))
    )
