"""Word's DOCX: the paragraphs of the body and of its tables."""

from collections.abc import Iterator
from zipfile import BadZipFile

from extractors.base.errors import InputError
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Record, file_documents
from pipelines.readers.tally import Tally

BINARY = True
_NAMESPACES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
# python-docx's own `text` leaves out tracked insertions and what content controls hold.
_PARAGRAPHS = "w:body//w:p[not(ancestor::w:txbxContent)]"
_WORDS = (
    ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom)]"
    "/*[self::w:t or self::w:tab or self::w:br or self::w:cr or self::w:noBreakHyphen]"
)


def recognises(file: InputFile, options: ReadOptions) -> bool:
    is_zip = file.head_bytes.startswith(b"PK\x03\x04")
    return is_zip and (file.suffix == "docx" or b"word/document.xml" in file.head_bytes)


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    import docx
    from lxml import etree

    try:
        with file.random_access() as stream:
            document = docx.Document(stream)
    except (BadZipFile, KeyError, ValueError, etree.XMLSyntaxError):
        raise InputError(f"{file.name} is damaged, or no Word document. Save it again.") from None
    paragraphs, words = (
        etree.XPath(each, namespaces=_NAMESPACES) for each in (_PARAGRAPHS, _WORDS)
    )
    texts = (
        "".join(
            each.text or ("-" if each.tag.endswith("Hyphen") else " ") for each in words(paragraph)
        )
        for paragraph in paragraphs(document.element)
    )
    return file_documents(file, document.core_properties.title, texts, options, tally)
