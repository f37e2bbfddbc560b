"""JSON lines, one object a line. A JSON array of objects and indented objects are read too."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args

from extractors.base.documents import Link, LinkKind
from extractors.base.errors import InputError
from extractors.text.prose import one_line
from pipelines.readers.input_file import TOO_LARGE, InputFile
from pipelines.readers.options import MAX_RECORD_CHARACTERS, ReadOptions
from pipelines.readers.records import MAX_TITLE_CHARACTERS, Fields, Record, no_text_column
from pipelines.readers.tally import Tally

_OBJECT_LINE = re.compile(r'[ \t]*\{[ \t]*"')
_SPREAD_OVER_LINES = re.compile(r'\s*(?:\[\s*\{\s*"|\{[ \t]*\n\s*")')
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")
_COMMENTS = ("#", "//")
_DECODER = json.JSONDecoder(strict=False)
_LINK_KINDS = get_args(LinkKind)
_CHUNK_CHARACTERS = 1 << 20


def recognises(file: InputFile, options: ReadOptions) -> bool:
    if _SPREAD_OVER_LINES.match(file.head):
        return True
    # The first lines may be the malformed ones.
    top = file.head.split("\n", 40)[:40]
    lines = [line for line in top if line.strip() and not line.startswith(_COMMENTS)]
    objects = [bool(_OBJECT_LINE.match(line)) for line in lines]
    return any(objects) and (objects[0] or 2 * sum(objects) >= len(objects))


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    is_spread = _SPREAD_OVER_LINES.match(file.head)
    values = objects_over_lines(file) if is_spread else _lines(file, tally)
    is_array = file.head.lstrip().startswith("[")
    names: tuple[str, ...] = ()
    fields = Fields(file, names, options)
    usable = False
    for number, (line, value) in enumerate(values, 1):
        place = file.place(line)
        if not isinstance(value, dict):
            tally.reject("not a JSON object", place)
        elif value.keys() == {"kind", "origin", "target"}:
            usable = True
            yield from _link(value, tally, place)
        else:
            if tuple(value) != names:
                names = tuple(value)
                fields = Fields(file, names, options)
            usable |= fields.text is not None
            yield from fields.documents(value, number, number if is_array else line, tally, place)
            if not usable and number > 1000:
                break
    if names and not usable:
        raise no_text_column(file, names, options)


def _link(value: dict[str, Any], tally: Tally, place: str) -> Iterator[Link]:
    """A link as `corefkb crawl` and `corefkb text --links` write it."""
    ends = value["origin"], value["target"]
    if value["kind"] in _LINK_KINDS and all(
        isinstance(end, str) and len(end) <= MAX_TITLE_CHARACTERS for end in ends
    ):
        link = Link(value["kind"], *map(one_line, ends))
        if link.origin and (link.target or link.kind == "hidden"):
            yield link
            return
    tally.reject("not a valid link", place)


def _lines(file: InputFile, tally: Tally) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(tally), 1):
        # Files joined with `cat` have a byte-order mark at the start of each.
        record = line.strip("\ufeff\x1a \t\n,")
        if not record or record.startswith(_COMMENTS):
            continue
        try:
            value = _DECODER.decode(record)
        except (ValueError, RecursionError):
            if not line.endswith("\n") and _is_cut_short(record):
                raise InputError(
                    f"{file.name} is truncated: it ends inside the record at line {number}. "
                    "Copy it again, or delete that line."
                ) from None
            tally.reject("not valid JSON", file.place(number))
        else:
            yield number, value


def _is_cut_short(record: str) -> bool:
    return bool(_OBJECT_LINE.match(record)) and not record.endswith("}")


def objects_over_lines(file: InputFile) -> Iterator[tuple[int, Any]]:
    """Objects that span lines. After a fault there is no telling where the next one starts."""
    stream = file.text()
    buffer, position, line, last = "", 0, 1, ""
    while True:
        gap = _BETWEEN_OBJECTS.match(buffer, position)
        assert gap is not None
        line, position, last = line + gap[0].count("\n"), gap.end(), gap[0].strip()[-1:] or last
        try:
            value, end = _DECODER.raw_decode(buffer, position)
        except (ValueError, RecursionError):
            buffer, position = buffer[position:], 0
            if len(buffer) > MAX_RECORD_CHARACTERS:
                raise InputError(f"{file.place(line)}: not valid JSON, or {TOO_LARGE}.") from None
            if more := stream.read(max(_CHUNK_CHARACTERS, len(buffer))):
                buffer += more
            elif buffer or (file.head.lstrip().startswith("[") and last != "]"):
                raise InputError(
                    f"{file.place(line)}: the JSON is truncated or not valid from here on. "
                    "Repair it, or write one object a line so that bad ones can be skipped."
                ) from None
            else:
                return
        else:
            yield line, value
            line, position, last = line + buffer.count("\n", position, end), end, ""
