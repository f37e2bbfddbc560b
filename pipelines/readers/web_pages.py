"""HTML: a page's main text, without its navigation, or all the paragraphs of some markup."""

import codecs
import copy
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from extractors.base.decoding import decode
from extractors.base.errors import InputError
from extractors.text.prose import SUPERSCRIPTS
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Record, file_documents
from pipelines.readers.tally import Tally

_START = re.compile(
    r"(?>(?:\s|<!--.*?-->|<\?xml[^>]*>)*)"
    r"<(?:!doctype\s+html|html[\s>]|(?P<tag>head|body|meta|title|link"
    r"|style|script|div|p|h[1-6]|article|section|main|header|nav|table|ul|ol|span|a|b|br)[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
_CHARSET = re.compile(r"""<(?:meta|\?xml)\b[^>]*(?:charset|encoding)=["']?([\w-]+)""", re.I)
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_UNSEEN = ("script", "style", "template", "title", "nav", "svg")
# HTML's, and then those of trafilatura's own tree.
_BLOCKS = frozenset(
    """p div h1 h2 h3 h4 h5 h6 li dt dd td th caption figcaption blockquote pre hr section article
    head item cell quote list""".split()  # noqa: SIM905
)
_AROUND_THE_TEXT = "//footer | //aside | //header[.//a] | //h1"
_SHORT_PAGE = 300  # characters
_BREAKS = ("br", "lb")
_PARAGRAPH_END = "\u2029"


def recognises(file: InputFile, options: ReadOptions) -> bool:
    if file.suffix in ("html", "htm", "xhtml"):
        return True
    # A chat line may open with "<a>" too, so a fragment must close some tag.
    start = _START.match(file.head)
    return bool(start and (not start["tag"] or re.search(r"</\w+>", file.head)))


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    with warnings.catch_warnings():
        # The warning is about proxies, and trafilatura fetches nothing here.
        warnings.filterwarnings("ignore", "SOCKS support in urllib3")
        import trafilatura

    page = parse(_decoded(file), file.name)
    heading = " ".join("".join(page.xpath("(//h1)[1]//text()")).split())
    title = page.findtext(".//title") or heading
    bare = copy.deepcopy(page)
    for element in bare.xpath(_AROUND_THE_TEXT):
        element.drop_tree()
    paragraphs = paragraphs_of(bare)
    # Of a short page, trafilatura would run all the paragraphs together.
    is_long = sum(map(len, paragraphs)) > _SHORT_PAGE or not paragraphs
    if is_long and (main := trafilatura.bare_extraction(page, include_comments=False)):
        paragraphs = paragraphs_of(main.body)
    if options.verbatim and heading not in paragraphs:  # it may hold the page's only name
        paragraphs.insert(0, heading)
    return file_documents(file, title, paragraphs, options, tally)


def _decoded(file: InputFile) -> str:
    """Only the page can say which 8-bit encoding it has. Browsers take Latin-1 for Windows's."""
    declared = _CHARSET.search(file.head)
    name = declared[1].lower() if declared and file.codec == "windows-1252" else ""
    if name and not file.encoding and name not in ("utf-8", "iso-8859-1", "us-ascii"):
        with suppress(LookupError):
            codecs.lookup(name)
            return decode(file.binary.read(), name)
    return file.text().read()


def parse(markup: str, name: str) -> Any:
    from lxml import html

    # As bytes, since lxml refuses a string that declares its encoding, and an empty document.
    data = _EARLY_END.sub("", markup).encode("utf-8", "replace") + b"<p>"
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = html.document_fromstring(data, parser)
    if any("depth" in error.message for error in parser.error_log):
        raise InputError(f"{name} has elements nested too deeply to read. Close its open tags.")
    for raised in page.xpath("//sup"):  # or 10³ would be 103
        if raised.xpath(".//a | parent::a"):  # a note's mark
            raised.drop_tree()
        elif raised.text:
            raised.text = raised.text.translate(SUPERSCRIPTS)
    return page


def paragraphs_of(tree: Any) -> list[str]:
    """The tree is changed. Two line breaks in a row end a paragraph too."""
    from lxml import etree

    etree.strip_elements(tree, *_UNSEEN, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        if element.tag in _BLOCKS:
            pieces.append(_PARAGRAPH_END)
        elif element.tag in _BREAKS and event == "start":
            pieces.append("\u2028")
        pieces.append((element.text if event == "start" else element.tail) or "")
    text = re.sub("\u2028[ \t\r\n]*\u2028", _PARAGRAPH_END, "".join(pieces))
    return [" ".join(words) for each in text.split(_PARAGRAPH_END) if (words := each.split())]
