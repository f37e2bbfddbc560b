"""HTML: a page's main text, without its navigation, or all the paragraphs of some markup."""

import copy
import re
from collections.abc import Iterator
from typing import Any

from pipelines.readers.input_file import InputFile
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Record, file_documents
from pipelines.readers.tally import Tally

_START = re.compile(
    r"(?:\s|<!--.*?-->|<\?xml[^>]*>)*+<(?:!doctype\s+html|(?:html|head|body|meta|title|link|style"
    r"|script|div|p|h[1-6]|article|section|main|header|nav|table|ul|ol|span|a|b|br)[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
_UNSEEN = ("script", "style", "template", "title", "nav", "svg")
# HTML's, and then those of trafilatura's own tree.
_BLOCKS = frozenset(
    """p div h1 h2 h3 h4 h5 h6 li dt dd td th caption figcaption blockquote pre hr section article
    head item cell quote list""".split()  # noqa: SIM905
)
_AROUND_THE_TEXT = ("header", "footer", "aside", "h1")
_SHORT_PAGE = 300  # characters
_BREAKS = ("br", "lb")
_PARAGRAPH_END = "\u2029"


def recognises(file: InputFile, options: ReadOptions) -> bool:
    return file.suffix in ("html", "htm", "xhtml") or bool(_START.match(file.head))


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    import trafilatura

    page = parse(file.text().read())
    title = page.findtext(".//title") or page.findtext(".//h1") or ""
    paragraphs = paragraphs_of(copy.deepcopy(page), _AROUND_THE_TEXT)
    # Of a short page, trafilatura would run all the paragraphs together.
    is_long = sum(map(len, paragraphs)) > _SHORT_PAGE or not paragraphs
    if is_long and (main := trafilatura.bare_extraction(page, include_comments=False)):
        paragraphs = paragraphs_of(main.body)
    return file_documents(file, title, paragraphs, options, tally)


def parse(markup: str) -> Any:
    from lxml import html

    # As bytes, since lxml refuses a string that declares its encoding.
    data = markup.encode("utf-8", "replace") + b"<p>"  # and an empty document
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    return html.document_fromstring(data, parser)


def paragraphs_of(tree: Any, without: tuple[str, ...] = ()) -> list[str]:
    """The tree is changed. Two line breaks in a row end a paragraph too."""
    from lxml import etree

    etree.strip_elements(tree, *_UNSEEN, *without, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        if element.tag in _BLOCKS:
            pieces.append(_PARAGRAPH_END)
        elif element.tag in _BREAKS and event == "start":
            pieces.append("\u2028")
        pieces.append((element.text if event == "start" else element.tail) or "")
    text = re.sub("\u2028[ \t\r\n]*\u2028", _PARAGRAPH_END, "".join(pieces))
    return [" ".join(words) for each in text.split(_PARAGRAPH_END) if (words := each.split())]
