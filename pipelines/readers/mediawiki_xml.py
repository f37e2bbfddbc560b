"""MediaWiki's XML dumps and exports, of any schema version.

The stream is cut at the end of each revision, and each piece is parsed by itself. So one broken
page costs only that page, a page with a long history is never in memory whole, and the parser
never sees a document type, which is where entity bombs live.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError, fromstring

from extractors.base.documents import Link
from extractors.base.errors import InputError
from extractors.text.prose import one_line, plain_characters
from extractors.text.wikitext.cleaning import redirect_target
from extractors.text.wikitext.inline import article_title, decode_entities
from extractors.text.wikitext.page import (
    ARTICLE_NAMESPACE,
    CATEGORY_NAMESPACE,
    FILE_NAMESPACE,
    WikiPage,
    canonical_title,
)
from pipelines.readers.input_file import TOO_LARGE, InputFile, NotTextError
from pipelines.readers.languages import require_english
from pipelines.readers.options import MAX_RECORD_CHARACTERS, ReadOptions
from pipelines.readers.records import NO_ENCYCLOPEDIA, NO_TEXT, SECTION_REDIRECT, Record
from pipelines.readers.tally import Tally
from pipelines.readers.wiki_projects import is_encyclopedia

_MARKUP = re.compile(
    r"\s*<(?:\?xml|!DOCTYPE|svg\b|[\w:]+\s[^<>]*xmlns|(?:\w+:)?mediawiki\b|page>)", re.IGNORECASE
)
_ROOT = re.compile(r"<(\w{1,30}:)?mediawiki\b[^<>]*+>")
_LANGUAGE = re.compile(r"""xml:lang=["']([^"']*)""")
_PAGE_START = re.compile(r"<page[\s>]")
_REVISION_START = re.compile(r"<revision[\s>]")
_CHUNK_CHARACTERS = 1 << 18
_LONGEST_END_TAG = 64
_NOT_WELL_FORMED = "not well-formed XML"


def recognises(file: InputFile, options: ReadOptions) -> bool:
    # Any XML is claimed, so that it is refused rather than mined as prose.
    is_marked = _MARKUP.match(file.head) or _ROOT.search(file.head, 0, 1024)
    return bool(is_marked) or (file.suffix in ("xml", "svg") and file.head.lstrip()[:1] == "<")


@dataclass
class _DumpPage:
    line: int
    header: Element | None = None
    newest: Element | None = None
    fault: str | None = None


@dataclass
class _Site:
    namespaces: dict[int, str] = field(
        default_factory=lambda: {FILE_NAMESPACE: "File", CATEGORY_NAMESPACE: "Category"}
    )
    encyclopedic: bool = True

    def learn(self, siteinfo: Element | None) -> None:
        if siteinfo is None:
            return
        signs = (siteinfo.findtext(tag, "").strip() for tag in ("sitename", "dbname", "base"))
        self.encyclopedic &= is_encyclopedia(*signs)
        for namespace in siteinfo.iter("namespace"):
            if (key := _integer(namespace.get("key"))) and namespace.text:
                self.namespaces[key] = one_line(namespace.text)

    def namespace_of(self, title: str) -> int:
        """For dumps from before 2012, which have no `<ns>`."""
        names = self.namespaces.items()
        return next((key for key, name in names if title.startswith(f"{name}:")), 0)


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    prefix = _check_root(file, options)
    site, page, end = _Site(encyclopedic=is_encyclopedia(file.file_name)), None, None
    for line, piece, end in _pieces(file, prefix):
        if piece is None:
            page = page or _DumpPage(line)
            page.fault = TOO_LARGE
        elif end == "siteinfo":
            site.learn(_parse("<siteinfo" + piece.partition("<siteinfo")[2]))
            site.encyclopedic |= options.encyclopedic
        else:
            before, *opened = _PAGE_START.split(piece)
            line += before.count("\n")
            for rest in opened:
                if page is not None:
                    tally.reject("<page> without </page>", file.place(page.line))
                header = _REVISION_START.split(rest, maxsplit=1)[0].removesuffix("</page>")
                page = _DumpPage(line, _parse(f"<page>{header}</page>"))
                line += rest.count("\n") if len(opened) > 1 else 0
            if end == "revision":
                page = page or _DumpPage(line)
                _add_revision(page, opened[-1] if opened else before)
        if page is not None and end in ("page", "mediawiki"):
            yield from _records(page, site, tally, file.place(page.line))
            page = None
    if end != "mediawiki":
        raise InputError(
            f"{file.name} is truncated: it ends without </mediawiki>. Download it again."
        )


def _check_root(file: InputFile, options: ReadOptions) -> str:
    """The prefix that the file puts before its tags, which is nearly always none."""
    root = _ROOT.search(file.head)
    if "<!ENTITY" in file.head[: root.start() if root else None]:
        raise InputError(
            f"{file.name} declares XML entities, which can expand without bound and which no "
            "MediaWiki dump has. Remove its <!DOCTYPE>."
        )
    if root is None:
        raise NotTextError(
            f"{file.name} is XML, but has no <mediawiki> element. Extract its text "
            "first, or give --input-format text to read it with its tags."
        )
    language = _LANGUAGE.search(root[0])
    require_english(file.name, language[1] if language else None, options.allow_other_languages)
    return root[1] or ""


def _pieces(file: InputFile, prefix: str) -> Iterator[tuple[int, str | None, str | None]]:
    """Each piece's first line, its text unless too large, and the element that it ends."""
    end_tag = re.compile(rf"</{prefix}(revision|page|siteinfo|mediawiki)>")
    stream = file.text()
    line, buffer, too_large = 1, "", False
    while more := stream.read(_CHUNK_CHARACTERS):
        searched, start = max(len(buffer) - _LONGEST_END_TAG, 0), 0
        buffer += more
        for end in end_tag.finditer(buffer, searched):
            piece, start = buffer[start : end.end()], end.end()
            if prefix:
                piece = piece.replace(f"<{prefix}", "<").replace(f"</{prefix}", "</")
            yield line, None if too_large else piece, end[1]
            line, too_large = line + piece.count("\n"), False
        buffer = buffer[start:]
        if len(buffer) > MAX_RECORD_CHARACTERS:
            line += buffer.count("\n", 0, -_LONGEST_END_TAG)
            buffer, too_large = buffer[-_LONGEST_END_TAG:], True
    if "<" in buffer and not buffer.lstrip().startswith("<!--"):
        yield line, buffer, None


def _parse(xml: str) -> Element | None:
    try:
        return fromstring(xml)
    except ParseError:
        try:  # XML forbids control characters, but hand-made exports have them.
            return fromstring(plain_characters(xml))
        except ParseError:
            return None


def _add_revision(page: _DumpPage, piece: str) -> None:
    start = _REVISION_START.search(piece)
    revision = _parse(piece[start.start() :]) if start else None
    if revision is None:
        page.fault = _NOT_WELL_FORMED
    elif page.newest is None or _age(revision) >= _age(page.newest):
        page.newest = revision


def _age(revision: Element) -> tuple[str, int]:
    return revision.findtext("timestamp", ""), _integer(revision.findtext("id")) or 0


def _integer(text: str | None) -> int | None:
    try:
        return int(text or "")
    except ValueError:
        return None


def _records(page: _DumpPage, site: _Site, tally: Tally, place: str) -> Iterator[Record]:
    if page.fault or page.header is None:
        tally.reject(page.fault or _NOT_WELL_FORMED, place)
        return
    title = page.header.findtext("title", "")
    namespace = _integer(page.header.findtext("ns"))
    if namespace is None:
        namespace = site.namespace_of(title)
    if namespace not in (ARTICLE_NAMESPACE, CATEGORY_NAMESPACE):
        tally.skip("neither an article nor a category", place)
        return
    title = canonical_title(title.split(":", 1)[-1] if namespace else title)
    revision = page.newest if page.newest is not None else Element("revision")
    wikitext = revision.findtext("text", "")
    redirect = page.header.find("redirect")
    target = (redirect.get("title") if redirect is not None else None) or redirect_target(wikitext)
    if not title:
        tally.reject("a page without a valid title", place)
    elif not site.encyclopedic and (namespace or target is not None or redirect is not None):
        tally.skip(NO_ENCYCLOPEDIA, place)
    elif "#" in decode_entities(redirect_target(wikitext) or target or "").rstrip("# "):
        tally.skip(SECTION_REDIRECT, place)  # only the wikitext has the section
    elif target is not None or redirect is not None:
        other_namespace = namespace or site.namespace_of(target or "")
        if not other_namespace and (article := article_title(target or "")):
            yield Link("redirect", title, article)
        else:
            tally.skip("a redirect that is not between articles", place)
    elif revision.findtext("model", "wikitext") != "wikitext":
        tally.skip("not wikitext", place)
    elif not wikitext.strip():
        tally.skip(NO_TEXT, place)
    else:
        yield WikiPage(
            id=one_line(page.header.findtext("id", "")[:100]) or title,
            title=title,
            wikitext=wikitext,
            namespace=namespace,
            category_prefix=site.namespaces[CATEGORY_NAMESPACE],
            file_prefix=site.namespaces[FILE_NAMESPACE],
            encyclopedic=site.encyclopedic,
        )
