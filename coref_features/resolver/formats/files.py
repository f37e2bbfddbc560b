"""Opening annotated files: plain or compressed, with the format told from the content."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path

import zstandard

from coref_features.resolver.formats import conll, corefud, json_layouts, json_records
from coref_features.resolver.formats.records import STANDARD_INPUT, CorpusDocument, Format
from extractors.base.decoding import decode
from extractors.base.errors import InputError

_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    rb"\x1f\x8b": gzip.decompress,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.decompress,
    rb"\xfd7zXZ": lzma.decompress,
    rb"\x28\xb5\x2f\xfd": lambda data: _unzstd(data),
}
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_CONLLU_ROW = re.compile(r"1(-\d+)?(\t[^\t]*){9}\s*")
_CONLL_ROW = re.compile(r"\S+\s+\d+\s+0(\s+\S+){8,}\s+[-_(\d|)]+\s*")


def read(path: str | PathLike[str], *, predicted: bool = False) -> list[CorpusDocument]:
    """The documents of a CoNLL-2012, CorefUD or JSON lines file. `-` is standard input.

    Where a record has both the right chains and a resolver's, `predicted` takes the resolver's.
    """
    name = STANDARD_INPUT if str(path) == "-" else str(path)
    return parse(decode(read_bytes(path)), name, predicted=predicted)


def read_bytes(path: str | PathLike[str]) -> bytes:
    """A file's content, decompressed if it is gzip, bzip2, xz or Zstandard."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    for magic, decompress in _DECOMPRESSORS.items():
        if re.match(magic, data):
            try:
                return decompress(data)
            except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error, zstandard.ZstdError):
                raise InputError(f"{path} is cut short or damaged. Copy it again.") from None
    return data


def detect(text: str) -> Format | None:
    """Which format the text is in, or None for anything else, such as prose."""
    if json_records.is_json(text):
        return "json"
    for match in re.finditer(r"[^\r\n]+", text):
        line = match[0].lstrip("\ufeff")
        if conll.BEGIN.match(line) or _CONLL_ROW.fullmatch(line):
            return "conll"
        if corefud.NEW_DOCUMENT.match(line) or line.startswith("# sent_id ="):
            return "conllu"
        if line.strip() and not line.startswith("#"):
            return "conllu" if _CONLLU_ROW.fullmatch(line) else None
    return None


def parse(text: str, name: str, *, predicted: bool = False) -> list[CorpusDocument]:
    """`name` is what error messages call the text."""
    format = detect(text)
    if format == "json":
        records = json_records.parse(text, name)
        return [json_layouts.annotated(record, predicted=predicted) for record in records]
    # Files that were joined together can have a byte-order mark on any line.
    lines = [line.lstrip("\ufeff") for line in _LINE_BREAK.split(text.rstrip("\r\n"))]
    if format is None:
        first = next((n for n, line in enumerate(lines, 1) if line.strip()), None)
        if first is None:
            raise InputError(f"{name} is empty. Give a CoNLL-2012, CorefUD or JSON lines file.")
        if lines[first - 1].startswith("```"):
            raise InputError(f"{name}, line {first}: this is a Markdown fence. Remove both fences.")
        raise InputError(
            f"{name}, line {first}: this is neither CoNLL-2012, which starts with "
            "'#begin document', nor CorefUD, which has 10 columns between tabs, nor JSON lines, "
            'which start with {".'
        )
    return list((conll if format == "conll" else corefud).parse(lines, name))


def _unzstd(data: bytes) -> bytes:
    frames = []
    while data:
        frame = zstandard.ZstdDecompressor().decompressobj()
        frames.append(frame.decompress(data))
        if not frame.eof:
            raise EOFError
        data = frame.unused_data
    return b"".join(frames)
