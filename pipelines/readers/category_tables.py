"""Two-column files of category links: `article, category` or `category, parent`."""

import re
from collections.abc import Iterator
from itertools import islice

from extractors.base.documents import Link, LinkKind
from extractors.base.errors import InputError
from extractors.english.column_names import ARTICLE_COLUMNS, CHILD_COLUMNS, PARENT_COLUMNS
from extractors.text.wikitext.page import MAX_TITLE_LENGTH, canonical_title
from pipelines.readers.delimited import Header, find_header, trimmed
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import Record, text_column
from pipelines.readers.tables import split_names
from pipelines.readers.tally import Tally

# The names that the two columns may have, and the kind of link that they make.
_LAYOUTS: list[tuple[tuple[str, ...], tuple[str, ...], LinkKind]] = [
    (CHILD_COLUMNS, PARENT_COLUMNS, "subcategory"),
    (("subcategory",), ("category",), "subcategory"),
    (ARTICLE_COLUMNS, ("category",), "category"),
]
_ROWS_SAMPLED = 20
_PREFIX = re.compile(r"category\s*:", re.IGNORECASE)
_PREFIXED_ROW = re.compile(r"[^\t\n]+\tCategory:[^\t\n]+(?:\n|$)")


def _columns(names: list[str]) -> tuple[int, int, LinkKind] | None:
    keys = [re.sub("[ _-]", "", name.lower()) for name in names]
    for origins, targets, kind in _LAYOUTS:
        origin = next((index for index, key in enumerate(keys) if key in origins), None)
        target = next((index for index, key in enumerate(keys) if key in targets), None)
        if origin is not None and target is not None:
            return origin, target, kind
    return None


def _header(file: InputFile, options: ReadOptions) -> Header | None:
    if _PREFIXED_ROW.match(file.head):  # Prefixes say all that a header would.
        return Header(0, "\t", ["page", "category"])
    return find_header(file, options, _columns)


def recognises(file: InputFile, options: ReadOptions) -> bool:
    header = _header(file, options)
    if header is None or text_column(header.names, options):
        return False
    # The same header suits texts and their labels, but those have sentences in them.
    rows = file.head.split("\n", header.line + _ROWS_SAMPLED)[header.line :][:_ROWS_SAMPLED]
    rows = list(filter(None, rows))
    prose = [row for row in rows if any(map(_is_prose, split_names(row, header.delimiter)))]
    return 2 * len(prose) <= len(rows)


def _is_prose(cell: str) -> bool:
    return len(cell) > MAX_TITLE_LENGTH or (cell.count(" ") > 4 and cell.rstrip().endswith("."))


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    header = _header(file, options)
    columns = _columns(header.names) if header else None
    if header is None or columns is None:
        raise InputError(
            f"{file.name} does not say what its columns hold. Give it the header "
            "article<TAB>category or category<TAB>parent."
        )
    origin_column, target_column, kind = columns
    found = False
    lines = islice(file.lines(tally), header.line, None)
    for number, line in enumerate(lines, header.line + 1):
        cells = trimmed(split_names(line, header.delimiter))
        if not cells or cells == header.names:
            continue
        if not max(origin_column, target_column) < len(cells) <= len(header.names):
            tally.reject("not as many cells as the header", file.place(number))
            continue
        origin, is_category = _title(cells[origin_column])
        target, _ = _title(cells[target_column])
        if origin and target:
            found = True
            yield Link("subcategory" if is_category else kind, origin, target)
        else:
            tally.reject("not a valid page title", file.place(number))
    if not found:
        raise InputError(
            f"{file.name} yields no category links: no row below its header holds two titles."
        )


def _title(cell: str) -> tuple[str, bool]:
    prefix = _PREFIX.match(cell)
    return canonical_title(cell[prefix.end() :] if prefix else cell), bool(prefix)
