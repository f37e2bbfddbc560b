"""From a wiki page to its prose and its links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from extractors.base.documents import Link, LinkKind
from extractors.english.articles import APPENDIX, LIST_TITLE
from extractors.text.prose import tidy
from extractors.text.wikitext import blocks, inline
from extractors.text.wikitext.holes import mended_lines
from extractors.text.wikitext.lists import completed
from extractors.text.wikitext.page import CATEGORY_NAMESPACE, WikiPage, canonical_title
from extractors.text.wikitext.templates import expand_templates

_REDIRECT = re.compile(r"\s*+#redirect\s*+:?\s*+\[\[([^\[\]|]*+)", re.IGNORECASE)
_HEADING = re.compile(r"\n(=[^\n]*=)[ \t]*+(?=\n)")
_HIDING_TEMPLATES = frozenset(
    {"hiddencat", "hidden category", "hidden cat", "tracking category", "maintenance category"}
    | {"monthly clean-up category", "monthly clean up category", "monthly maintenance category"}
)
_HIDDEN_BY_ARGUMENT = re.compile(r"\|\s*+hidden\s*+=\s*+(?:y|true|1)", re.IGNORECASE)
_DISAMBIGUATING_TEMPLATE = re.compile(
    r"(?:(?!italic|r |redirect)[a-z -]+ )?disambiguation(?: cleanup)?|"
    r"disambig(?:-cleanup)?|disamb|dab|hndis|geodis|numberdis|mathdab"
)
_LIST_MARKS = "*#:;"
# Rows of a table that a template opened start with a bar or an exclamation mark.
_MARKS = {"": "", "*": "*", "#": "*", ":": ":", ";": ":", **dict.fromkeys("|!{}=", "|")}
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*$""")
_CODE = re.compile(r"[=;{}]|\w\(|^    ")


@dataclass(frozen=True, slots=True)
class CleanPage:
    """`prose` is empty for a category and for a disambiguation page."""

    prose: str
    links: list[Link]
    disambiguates: bool = False


def is_about_its_title(title: str) -> bool:
    return not LIST_TITLE.match(title)


def redirect_target(wikitext: str) -> str | None:
    found = _REDIRECT.match(wikitext)
    return found[1] if found else None


def clean_page(page: WikiPage) -> CleanPage:
    """Raises `TooDeeplyNestedError` for templates nested deeper than MediaWiki allows."""
    source = blocks.without_hidden_parts(page.wikitext.replace("\r\n", "\n"))
    text, templates = expand_templates(source.replace("{{PAGENAME}}", page.title))
    pieces = inline.category_link(page.category_prefix).split(text)
    text = "".join(pieces[::2])
    categories = dict.fromkeys(filter(None, map(canonical_title, pieces[1::2])))
    is_category = page.namespace == CATEGORY_NAMESPACE
    kind: LinkKind = "subcategory" if is_category else "category"
    links = [Link(kind, page.title, category) for category in categories]

    if is_category:
        hidden = "__HIDDENCAT__" in text or _HIDDEN_BY_ARGUMENT.search(source)
        if hidden or templates & _HIDING_TEMPLATES:
            links.append(Link("hidden", page.title, ""))
        return CleanPage("", links)

    disambiguates = (
        page.title.endswith("(disambiguation)")
        or "__DISAMBIG__" in text
        or any(map(_DISAMBIGUATING_TEMPLATE.fullmatch, templates))
    )
    text = blocks.without_pictures(blocks.without_tables(text), page.file_prefix)
    lead, *sections = _sections(inline.without_switches(blocks.without_html_tags(text)))
    if disambiguates:
        entries = dict.fromkeys(_entries("\n".join([lead, *sections])))
        links += [Link("disambiguation", page.title, entry) for entry in entries]
        return CleanPage("", links, disambiguates=True)

    anchors: list[tuple[str, str]] = []
    paragraphs = list(_paragraphs(inline.without_links(lead, anchors)))
    opening = next((paragraph for paragraph in paragraphs[:2] if "'''" in paragraph), "")
    links += [Link("bold", name, page.title) for name in inline.bold_names(opening)]
    paragraphs += _paragraphs(inline.without_links("\n----\n".join(sections), anchors))
    links += [Link("anchor", words, target) for words, target in anchors]

    prose = inline.decode_entities("\n".join(map(inline.without_emphasis, paragraphs)))
    return CleanPage(mended_lines(tidy(prose, may_be_wrapped=False)), links)


def _sections(text: str) -> list[str]:
    """The lead and each section's body, without the appendices and their subsections."""
    lead, *rest = _HEADING.split(f"\n{text}\n")
    kept = [lead]
    appendix_level = None
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        level = len(heading) - len(heading.lstrip("="))
        if appendix_level is None or level <= appendix_level:
            appendix_level = level if APPENDIX.fullmatch(heading.strip("= ")) else None
        if appendix_level is None:
            kept.append(body)
    return kept


def _paragraphs(text: str) -> Iterator[str]:
    """Running text, the lists that complete it, and those list items that are sentences."""
    lead = ""  # held back until it is known whether a list follows
    for mark, group in groupby(map(_without_code, text.split("\n")), _mark):
        if mark == "":
            continue
        lines = list(group)
        if mark == "*" and (whole := completed(lead, lines)):
            lead, lines = whole, []
        if lead:
            yield lead
        lead = " ".join(lines) if mark == "text" else ""
        if mark in "*:":
            items = (line.lstrip(_LIST_MARKS + " ") for line in lines)
            yield from (i for i in items if i.count(" ") >= 2 and _SENTENCE_END.search(i[-6:]))
    if lead:
        yield lead


def _without_code(line: str) -> str:
    is_code = line[:1] == " " and _CODE.search(line) and not _SENTENCE_END.search(line[-6:])
    return "" if is_code else line.strip()


def _mark(line: str) -> str:
    """What sort of line it is: "text", or the mark that stands for its sort."""
    return "|" if line.startswith("----") else _MARKS.get(line[:1], "text")


def _entries(text: str) -> Iterator[str]:
    """The first link of each list item, and the main meaning that the page may open with."""
    for line in text.split("\n"):
        link = inline.WIKI_LINK.search(line)
        if link and (line[0] in "*#" or "'''" in line[: link.start()][-5:]):
            title = inline.article_title(link[1])
            if title and not title.endswith("(disambiguation)"):
                yield title
