"""The objects of a JSON file: one a line, indented, or in an array."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from coref_features.resolver.formats.records import SourceLines
from extractors.base.errors import InputError

# White space, comment lines, and the byte-order marks of files that were joined together.
_FILLER = r"[\s\ufeff\x1a]|(?:#|//)[^\r\n]*+"
_START = re.compile(rf'(?>(?:{_FILLER})*)(\[\s*)?(?=\{{\s*")')
_BETWEEN = re.compile(rf"(?>(?:{_FILLER}|,)*)")
_LINE_BREAK = re.compile(r"\r\n?")
_LAST_COMMA = re.compile(r",\s*[]}]\Z")
_DECODER = json.JSONDecoder()
_LONGEST_SHOWN = 60


@dataclass(frozen=True)
class JsonRecord:
    # Keys are in lower case, and a field that is null is left out.
    fields: dict[str, Any]
    source: SourceLines
    # Its line, or its position in an array.
    number: int

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.source.place()}: {problem}")

    def first_of(self, *names: str) -> str | None:
        return next((name for name in names if name in self.fields), None)


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def parse(text: str, name: str) -> Iterator[JsonRecord]:
    """For a text that `is_json`."""
    # JSON has no line break inside a string, so this moves no offset.
    text = _LINE_BREAK.sub("\n", text)
    start = _START.match(text)
    assert start
    in_array, is_array = bool(start[1]), bool(start[1])
    position, counted, line, count = start.end(), 0, 1, 0
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if in_array and text[position] == "]":
            in_array, position = False, position + 1
        else:
            fields, position = _object(text, position, f"{name}, line {line}")
            count += 1
            yield JsonRecord(fields, SourceLines(name, "json", line), count if is_array else line)
        gap = _BETWEEN.match(text, position)
        assert gap
        position = gap.end()
    if in_array:
        raise InputError(
            f"{name}, line {line}: the array never closes. If it is not cut short, add ']'."
        )


def shown(value: object) -> str:
    """A value as the file has it, short enough for a message."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…"


def is_whole(value: Any) -> bool:
    # Data frames write 3 as 3.0, and spreadsheets as "3".
    if isinstance(value, str):
        return bool(re.fullmatch(r"[0-9]{1,12}", value))
    return type(value) is int or (type(value) is float and value.is_integer())


def named(value: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): field for key, field in value.items() if field is not None}


def _object(text: str, position: int, place: str) -> tuple[dict[str, Any], int]:
    try:
        value, end = _DECODER.raw_decode(text, position)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        if _LAST_COMMA.search(text, position, error.pos + 1):
            raise InputError(
                f"{place}: JSON allows no comma after the last item. Remove the one before "
                f"line {error.lineno}, column {error.colno}."
            ) from None
    except (ValueError, RecursionError):
        cause = "it is nested too deeply, or a number is too long"
    else:
        if isinstance(value, dict):
            return named(value), end
        raise InputError(f"{place}: {shown(value)} is not a JSON object. Give one object a line.")
    raise InputError(f"{place}: this is not JSON ({cause}). Give one object a line.")
