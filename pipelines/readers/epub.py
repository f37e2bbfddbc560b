"""EPUB: a book's chapters, in the order of its spine."""

import posixpath
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from extractors.base.decoding import decode
from extractors.base.errors import InputError
from pipelines.readers import web_pages
from pipelines.readers.input_file import InputFile, NotTextError
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Record, file_documents
from pipelines.readers.tally import Tally

BINARY = True
_ENCRYPTION = "META-INF/encryption.xml"


def recognises(file: InputFile, options: ReadOptions) -> bool:
    is_zip = file.head_bytes.startswith(b"PK\x03\x04")
    return is_zip and (file.suffix == "epub" or b"application/epub+zip" in file.head_bytes[:100])


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    from lxml.etree import XMLSyntaxError

    try:
        with file.random_access() as stream, ZipFile(stream) as book:
            title, chapters = _contents(book)
            if _encrypted(book).intersection(chapters):
                raise NotTextError(f"{file.name} is locked with DRM. Get a copy without it.")
            pages = [web_pages.parse(decode(book.read(chapter)), file.name) for chapter in chapters]
    except (BadZipFile, KeyError, IndexError, XMLSyntaxError):
        raise InputError(f"{file.name} is damaged, or no EPUB book. Copy it again.") from None
    paragraphs = (paragraph for page in pages for paragraph in web_pages.paragraphs_of(page))
    return file_documents(file, title, paragraphs, options, tally)


def _contents(book: ZipFile) -> tuple[str, list[str]]:
    """The title, and the chapters' paths. The table of contents is none of them."""
    path = _xml(book, "META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    package = _xml(book, path)
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    spine = (items[each.get("idref")] for each in package.iterfind(".//{*}itemref"))
    return package.findtext(".//{*}title") or "", [
        posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.attrib["href"])))
        for item in spine
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    ]


def _encrypted(book: ZipFile) -> set[str]:
    """In an open book, these are only fonts."""
    if _ENCRYPTION not in book.namelist():
        return set()
    references = _xml(book, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {unquote(each.get("URI", "")) for each in references}


def _xml(book: ZipFile, path: str) -> Any:
    from lxml import etree

    return etree.fromstring(book.read(path), etree.XMLParser(resolve_entities=False))
