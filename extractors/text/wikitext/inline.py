"""Markup inside a line: links, bold and italics, and character entities."""

import html
import re
from functools import cache

from extractors.text.prose import one_line
from extractors.text.wikitext.page import MAX_TITLE_LENGTH, canonical_title

WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]*+)(?:\|((?>(?:[^\[\]]++|\[[^\[\]]*+\])*)))?\]\]([a-z]*+)")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:|mailto:|(?=//))[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_OTHER_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):")
_NOT_AN_ARTICLE = re.compile(
    r"(?i:(?:category|file|image|media|special|help|portal|template|user|wikipedia|wp|project|"
    r"draft|module|mediawiki|book)(?:[ _]talk)?|talk|wikt|wiktionary|commons|meta|species|doi|"
    r"wiki(?:source|books|quote|news|species|versity|voyage|data)|[bdmnqsvw]) *:|"
    + _OTHER_LANGUAGE.pattern
)
_EMPHASIS = re.compile("''+")
_ITALIC_POSSESSIVE = re.compile(r"'''(?<=[^\s']''')(?=s\b)")
_BOLD = re.compile(r"'''(?<!'''')'*+(.{1,200}?)'''")
_SWITCH = re.compile("__[A-Z]{3,30}__")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_STRAY_BRACKETS = re.compile(r"\[\[(?:[^\[\]|\n]{0,100}+\|)?|\]\]")


@cache
def category_link(prefix: str) -> re.Pattern[str]:
    names = f"Category|{re.escape(prefix)}"
    return re.compile(rf"\[\[ *+(?:{names}) *+:([^\[\]|\n]*+)(?:\|[^\[\]]*+)?\]\]", re.IGNORECASE)


def article_title(target: str) -> str:
    """The article that a link leads to. Empty if it leads to anything else."""
    if ":" in target:
        target = target.lstrip(": ")
        if _NOT_AN_ARTICLE.match(target):
            return ""
    return canonical_title(target)


def without_links(text: str, anchors: list[tuple[str, str]]) -> str:
    """Put each link's words in its place, and add them to `anchors` with the linked article."""

    def words_of(link: re.Match[str]) -> str:
        target, label, trail = link.groups()
        if not label:
            if ":" in target and _OTHER_LANGUAGE.match(target):
                return trail
            label = target.lstrip(":")
            if link[2] is not None:  # The "pipe trick": [[Mercury (planet)|]]
                label = label.partition(" (")[0]
        words = label + trail
        if title := article_title(target):
            anchor = words if words.isascii() and words.replace(" ", "").isalnum() else name(words)
            if 0 < len(anchor := anchor.strip()) <= MAX_TITLE_LENGTH:
                anchors.append((anchor, title))
        return words

    text = _EXTERNAL_LINK.sub(r"\1", WIKI_LINK.sub(words_of, text))
    return _STRAY_BRACKETS.sub("", text) if "[[" in text or "]]" in text else text


def bold_names(paragraph: str) -> list[str]:
    """The bold phrases, but not the bold initials that spell out an acronym."""
    paragraph = _with_possessives_kept(paragraph)
    names = [
        name(bold[1]).strip(' ,;:"')
        for bold in _BOLD.finditer(paragraph)
        if len(bold[1]) > 3 or not paragraph[bold.end() : bold.end() + 1].isalpha()
    ]
    return list(dict.fromkeys(found for found in names if len(found) > 1))


def name(markup: str) -> str:
    return one_line(decode_entities(without_emphasis(markup)))


def without_emphasis(line: str) -> str:
    if "''" not in line:
        return line
    return _EMPHASIS.sub(lambda run: "'" * (len(run[0]) == 4), _with_possessives_kept(line))


def _with_possessives_kept(line: str) -> str:
    """In `''Titanic'''s`, three apostrophes are the end of italics and a real one."""
    if "'''s" in line and line.count("'''") % 2:
        return _ITALIC_POSSESSIVE.sub("''&#39;", line, count=1)
    return line


def without_switches(text: str) -> str:
    return _SWITCH.sub("", text)


def decode_entities(text: str) -> str:
    # `html.unescape` alone would also turn "R&reg" into "R®".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
