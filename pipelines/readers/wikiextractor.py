"""WikiExtractor's `<doc>` files. Its JSON kind is read as JSON lines."""

import html
import re
from collections.abc import Iterator

from extractors.base.errors import InputError
from pipelines.readers.input_file import TOO_LARGE, InputFile
from pipelines.readers.languages import require_english_address
from pipelines.readers.options import MAX_RECORD_CHARACTERS, ReadOptions
from pipelines.readers.records import Record, extract_documents
from pipelines.readers.tally import Tally
from pipelines.readers.wiki_projects import is_encyclopedia

_OPENING = re.compile(r"^[ \t]*<doc [^\n]{0,2000}?\b(?:id|title)=", re.MULTILINE)
# Old versions do not escape the quotes in a title, so a value runs to the next attribute.
_ATTRIBUTE = re.compile(r'\b(id|url|title)="(.*?)"(?= \w+="| ?>)')
_MAX_TAG_CHARACTERS = 2000


def recognises(file: InputFile, options: ReadOptions) -> bool:
    return bool(_OPENING.search(file.head, 0, 4096))


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    tag: str | None = None
    body: list[str] = []
    opened_at = size = 0
    stray = False
    for number, line in enumerate(file.lines(tally), 1):
        if "<doc " in line and (start := line.lstrip("\ufeff \t")).startswith("<doc "):
            if tag is not None:
                tally.reject("<doc> without </doc>", file.place(opened_at))
            end = start.find('">') + 2 if '">' in start else len(start)
            tag, line = start[:end], start[end:]
            body, opened_at, size, stray = [], number, 0, False
        if tag is None:
            if not stray and line.strip("\ufeff\x1a \t\n"):
                tally.reject("text outside <doc>", file.place(number))
                stray = True
            continue
        size += len(line)
        closes = "</doc>" in line and line.rstrip().endswith("</doc>")
        if size <= MAX_RECORD_CHARACTERS:
            body.append(line.rstrip().removesuffix("</doc>") if closes else line)
        if closes:
            place = file.place(opened_at)
            attributes = dict(_ATTRIBUTE.findall(tag[:_MAX_TAG_CHARACTERS]))
            if size > MAX_RECORD_CHARACTERS:
                tally.reject(TOO_LARGE, place)
            elif not attributes:
                tally.reject("<doc> without an id or a title", place)
            else:
                url = attributes.get("url", "")
                require_english_address(file, url, options)
                encyclopedic = options.encyclopedic or is_encyclopedia(url)
                title = html.unescape(attributes.get("title", ""))
                id = attributes.get("id") or title
                yield from extract_documents(id, title, "".join(body), encyclopedic, tally, place)
            tag = None
    if tag is not None:
        raise InputError(
            f"{file.name} is truncated: the <doc> at line {opened_at} never ends. "
            "Copy or extract it again."
        )
