"""The unlabelled texts that examples are made from: openings of news stories and articles."""

import bz2
import html
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# The knowledge base that training sees must be built without these.
FILES = {
    "news": "more-text/wikinews/part_00.jsonl.bz2",
    "lead": "more-text/enwiki-leads/part_10.jsonl.bz2",
    "article": "more-text/enwiki-linked/part_04.bz2",
}
_MOST_WORDS = {"news": 230, "lead": 200, "article": 450}
_LEAST_WORDS = 35
_LEAST_DESCRIPTIONS = 2
# Where a dropped template has left a hole in a sentence.
_HOLE = re.compile(r"\w [,.;]|\(\s*[,;)]|\b(the|a|an|of|in) (of|in|and|is|was|has|'s) |\"\"|<")
_DESCRIPTION = re.compile(r"\b[Tt](he|his) [a-z]{3,}\b(?! of)")
_ARTICLE = re.compile(r"<doc [^>]*>\n(.*?)\n\n(.*?)</doc>", re.DOTALL)


class Text(NamedTuple):
    id: str  # its file's key, and its place there
    text: str


def texts(data: Path, source: str) -> list[Text]:
    """In an order that is random and fixed. Every other one has its title, as users' texts may."""
    found = []
    for number, (title, body) in enumerate(_documents(data / FILES[source])):
        text = _opening(body, _MOST_WORDS[source])
        is_whole = len(text.split()) >= _LEAST_WORDS and not _HOLE.search(text)
        if is_whole and len(_DESCRIPTION.findall(text)) >= _LEAST_DESCRIPTIONS:
            found.append(Text(f"{source}{number}", f"{title}\n\n{text}" if number % 2 else text))
    random.Random(0).shuffle(found)
    return found


def _documents(path: Path) -> Iterator[tuple[str, str]]:
    with bz2.open(path, "rt", encoding="utf-8") as file:
        if ".jsonl" in path.suffixes:
            yield from ((each["title"], each["text"]) for each in map(json.loads, file))
        else:
            yield from _ARTICLE.findall(re.sub(r"</?a\b[^>]*>", "", file.read()))


def _opening(body: str, most: int) -> str:
    """Whole paragraphs."""
    kept, words = [], 0
    for paragraph in filter(None, map(str.strip, html.unescape(body).splitlines())):
        words += len(paragraph.split())
        if words > most:
            break
        kept.append(paragraph)
    return "\n\n".join(kept)
