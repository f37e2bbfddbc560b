"""PDF with a text layer: its paragraphs in reading order, without running heads."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from extractors.text.hyphens import breaks_word
from extractors.text.prose import SUPERSCRIPTS, one_line
from pipelines.readers.input_file import InputFile, NotTextError
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Record, file_documents
from pipelines.readers.tally import Tally

BINARY = True
_MARGIN = 0.14  # of the page's height, at its top and its bottom
_LONGEST_RUNNING_HEAD = 2  # lines
_PAGE_NUMBER = re.compile(r"(?:page )?\W*(?:#|[ivx]{1,6})\W*(?: of #)?")
_UNMAPPED = re.compile(r"\(cid:\d+\)")  # a glyph whose font does not say which letter it is
_SENTENCE_END = re.compile(r"""[.!?:]["')\]\d⁰¹²³⁴-⁹]{0,4}$""")
_FULL_LINE = 35  # characters
_MOST_INTERRUPTIONS = 8  # footnotes and captions between the two parts of a paragraph


class _Box(NamedTuple):
    lines: list[str]
    is_in_margin: bool
    size: float  # of its letters
    top: float

    @property
    def pattern(self) -> str:
        """The same for a running head on every page: only the page's number is masked."""
        return re.sub(r"^\W*\d+\b|(?<=page )\d+|\b\d+[ )\]–-]*$", "#", " ".join(self.lines).lower())


def recognises(file: InputFile, options: ReadOptions) -> bool:
    return file.head_bytes.startswith(b"%PDF-") or (
        file.suffix == "pdf" and b"%PDF-" in file.head_bytes[:1024]
    )


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    pages = _pages(file)
    if not any(pages):
        raise NotTextError(
            f"{file.name} is a scan, or another PDF with no text layer. Run OCR on it first, "
            "with ocrmypdf for example."
        )
    for number, page in enumerate(pages, 1):
        if not page:
            tally.skip("a page with no text layer", f"{file.name}, page {number}")
    return file_documents(file, "", _paragraphs(_without_running_heads(pages)), options, tally)


def _pages(file: InputFile) -> list[list[_Box]]:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams
    from pdfminer.pdfdocument import PDFEncryptionError

    logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every odd font
    try:
        with file.random_access() as stream:
            pages = extract_pages(stream, laparams=LAParams(all_texts=True))  # type: ignore[arg-type]
            return [list(_boxes(page, page)) for page in pages]
    except PDFEncryptionError:
        raise NotTextError(
            f"{file.name} is a PDF that is locked with a password. Save a copy without one."
        ) from None
    except Exception:  # a damaged file can fail anywhere in the library
        raise NotTextError(f"{file.name} is a truncated or damaged PDF. Copy it again.") from None


def _boxes(container: Any, page: Any) -> Iterator[_Box]:
    from pdfminer.layout import LTChar, LTFigure, LTTextBox

    for item in container:
        if isinstance(item, LTFigure):
            yield from _boxes(item, page)
        elif isinstance(item, LTTextBox):
            letters = [c for line in item for c in line if isinstance(c, LTChar) and c.upright]
            lines = [one_line(_UNMAPPED.sub("", _words(line))) for line in item]
            margin = _MARGIN * page.height
            if letters and any(lines):  # not a stamp up the side of the page
                is_in_margin = item.y1 < page.y0 + margin or item.y0 > page.y1 - margin
                size = round(letters[len(letters) // 2].size, 1)
                yield _Box(list(filter(None, lines)), is_in_margin, size, item.y1)


def _words(line: Any) -> str:
    """A small raised digit becomes a superscript, or "1990" and its note would be "19902"."""
    letters = [each for each in line if hasattr(each, "size")]
    usual = max(letters, key=lambda each: each.size, default=None)

    def is_raised(each: Any) -> bool:
        is_small = usual and hasattr(each, "size") and each.size < 0.8 * usual.size
        return bool(usual and is_small and each.y0 > usual.y0 + 0.2 * usual.size)

    return "".join(c.get_text().translate(SUPERSCRIPTS if is_raised(c) else {}) for c in line)


def _without_running_heads(pages: list[list[_Box]]) -> Iterator[_Box]:
    def may_be_one(box: _Box) -> bool:
        return box.is_in_margin and len(box.lines) <= _LONGEST_RUNNING_HEAD

    uses = Counter(each for page in pages for each in {b.pattern for b in page if may_be_one(b)})
    for page in pages:
        numbers = [b for b in page if may_be_one(b) and _PAGE_NUMBER.fullmatch(b.pattern)]
        for box in page:
            is_repeated = uses[box.pattern] > 1
            # In a short file a head may appear once. Then it stands beside the page's number.
            is_beside_number = any(abs(each.top - box.top) < box.size / 2 for each in numbers)
            if not (may_be_one(box) and (is_repeated or is_beside_number)):
                yield box


def _paragraphs(boxes: Iterator[_Box]) -> list[str]:
    """A box that starts in the middle of a sentence goes on from the last one that was cut."""
    paragraphs: list[_Box] = []
    for box in boxes:
        recent: Iterator[_Box] = reversed(paragraphs[-_MOST_INTERRUPTIONS:])
        if not box.lines[0][
            0
        ].islower():  # a capital shows nothing, so the line before must be full
            recent = (p for p in paragraphs[-1:] if _is_full(p))
        cut = (p for p in recent if p.size == box.size and not _SENTENCE_END.search(p.lines[-1]))
        if earlier := next(cut, None):
            earlier.lines.extend(box.lines)
        else:
            paragraphs.append(box)
    return ["".join(_joined(paragraph.lines)) for paragraph in paragraphs]


def _is_full(box: _Box) -> bool:
    """Whether its last line is as long as prose has them."""
    return len(box.lines[-1]) >= max(_FULL_LINE, 0.85 * max(map(len, box.lines)))


def _joined(lines: list[str]) -> Iterator[str]:
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if breaks_word(line, following):
            yield line[:-1]
        else:
            yield line if line.endswith("-") and line[-2:-1].isalnum() else f"{line} "
