"""One open input file: decompressed, with its start in view so that its format can be told."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, TextIO, cast

from extractors.base.decoding import decode, encoding_of
from extractors.base.errors import InputError
from extractors.text.prose import one_line
from pipelines.execution.files import is_local, open_to_read
from pipelines.readers.options import MAX_RECORD_CHARACTERS
from pipelines.readers.tally import Tally

STANDARD_INPUT = "-"
HEAD_BYTES = 1 << 16
_BUFFER_BYTES = 1 << 18

_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNREADABLE_KINDS = {
    re.compile(rb"%PDF-"): "a PDF file, which only the format pdf reads",
    re.compile(rb"PK\x03\x04"): "a zip or Office file. Unpack it, or save it as DOCX, CSV or text",
    re.compile(rb"\xd0\xcf\x11\xe0"): (
        "an old Office file, or one that is locked with a password. Save it as DOCX, CSV or text, "
        "without a password"
    ),
    re.compile(rb"\s*\{\\rtf"): "an RTF file. Save it as DOCX or text",
    re.compile(rb"7z\xbc\xaf"): "a 7z archive. Unpack it first",
    re.compile(rb".{257}ustar[ \x00]", re.DOTALL): "a tar archive. Unpack it first",
    re.compile(rb"SQLite format 3\x00"): "a SQLite database. Keep it out of the input folders",
}


class NotTextError(InputError):
    """A kind of file that is not read at all, such as a picture among documents."""


def _open_zstd(stream: BinaryIO) -> Any:
    # The zstandard package reads a truncated file without complaint. Arrow does not.
    import pyarrow as pa

    return pa.CompressedInputStream(pa.PythonFile(stream, mode="r"), "zstd")


class _Bzip2(io.RawIOBase):
    """Several times as fast as Python's own, for a file on this machine that can seek.

    Whatever a stream such as a bucket's raised, Ctrl-C included, would come out as damage.
    """

    def __init__(self, file: BinaryIO) -> None:
        import indexed_bzip2

        file.seek(0)
        self._plain = indexed_bzip2.open(file, parallelization=1)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._plain.readinto(buffer)
        except (RuntimeError, ValueError) as error:
            raise OSError(str(error)) from None

    def close(self) -> None:
        self._plain.close()
        super().close()


_DECOMPRESSORS: dict[re.Pattern[bytes], Callable[[BinaryIO], Any]] = {
    re.compile(rb"\x1f\x8b"): gzip.open,
    re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)"): bz2.open,
    re.compile(rb"\xfd7zXZ\x00"): lzma.open,
    re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"): _open_zstd,
}


def display_name(path: str) -> str:
    if path == STANDARD_INPUT:
        return "standard input"
    return path.encode("utf-8", "replace").decode()


class _Replayed(io.RawIOBase):
    """A stream whose first bytes were already read. Works on pipes, which cannot seek."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _AsUtf8(io.RawIOBase):
    """Decodes a block of lines at a time, since the first accent can be a gigabyte in."""

    def __init__(self, source: BinaryIO) -> None:
        self._source, self._block = source, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._block.readinto(buffer):
            return count
        lines = self._source.read(_BUFFER_BYTES) + self._source.readline(MAX_RECORD_CHARACTERS)
        self._block = io.BytesIO(decode(lines).encode() if lines else b"")
        return self._block.readinto(buffer)


@dataclass
class InputFile:
    """Read it once, through `binary` or one of the methods."""

    path: str
    head_bytes: bytes
    binary: BinaryIO
    encoding: str | None
    # The file itself, when it is not compressed and can seek.
    seekable: BinaryIO | None

    @cached_property
    def name(self) -> str:
        """For messages."""
        return display_name(self.path)

    @cached_property
    def file_name(self) -> str:
        """For document ids, which must not change when a folder moves or a file is compressed."""
        last = re.split(r"[/\\]", self.name)[-1]
        return one_line(re.sub(r"(?i)\.(?:gz|bz2|xz|zstd?)$", "", last))

    @cached_property
    def suffix(self) -> str:
        _, dot, suffix = self.file_name.lower().rpartition(".")
        return suffix if dot else ""

    @cached_property
    def codec(self) -> str:
        """The encoding of its start."""
        return encoding_of(self.head_bytes, self.encoding)

    @property
    def is_wide(self) -> bool:
        """Whether even ASCII takes several bytes."""
        return self.codec.startswith(("utf-16", "utf-32"))

    @cached_property
    def head(self) -> str:
        """The start of the text, with plain line ends. Its last line may be cut short."""
        text = self.head_bytes.decode(self.codec, "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")

    def require_text(self) -> None:
        for magic, advice in _UNREADABLE_KINDS.items():
            if magic.match(self.head_bytes):
                raise NotTextError(f"{self.name} is {advice}.")
        sample = self.head[:8192]
        if len(_CONTROL_CHARACTER.findall(sample)) > min(3 + len(sample) / 50, len(sample) / 10):
            raise NotTextError(
                f"{self.name} is a binary file, not text. "
                "Give --encoding if it is text in an unusual encoding."
            )

    def text(self) -> TextIO:
        if self.encoding or self.is_wide:
            return io.TextIOWrapper(self.binary, self.codec, "replace")
        return io.TextIOWrapper(io.BufferedReader(_AsUtf8(self.binary), _BUFFER_BYTES), "utf-8")

    def utf8_or_bytes(self) -> bytes:
        """For a format that names its own encodings, unless an editor has saved it anew."""
        is_saved_anew = self.is_wide or self.codec == "utf-8-sig"
        return self.text().read().encode() if is_saved_anew else self.binary.read()

    @contextmanager
    def random_access(self) -> Iterator[BinaryIO]:
        """For a format whose index is at its end."""
        if self.seekable:
            self.seekable.seek(0)
            yield self.seekable
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.binary, copy)
            copy.seek(0)
            yield cast(BinaryIO, copy)

    def lines(self, tally: Tally) -> Iterator[str]:
        """Each line with its end. One over the size limit is counted, and comes out blank."""
        text = self.text()
        number = 0
        while line := text.readline(MAX_RECORD_CHARACTERS):
            number += 1
            if len(line) == MAX_RECORD_CHARACTERS and line[-1] != "\n":
                while line and line[-1] != "\n":
                    line = text.readline(_BUFFER_BYTES)
                tally.reject(TOO_LARGE, self.place(number))
                line = "\n"
            yield line

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"


TOO_LARGE = f"over the limit of {MAX_RECORD_CHARACTERS:,} characters"


@contextmanager
def open_file(path: str, encoding: str | None = None) -> Iterator[InputFile]:
    """Open a file. A fault in reading it, inside the block too, becomes an `InputError`."""
    name = display_name(path)
    with ExitStack() as stack:
        try:
            raw = (
                sys.stdin.buffer
                if path == STANDARD_INPUT
                else stack.enter_context(open_to_read(path))
            )
        except OSError as error:
            raise InputError(f"{name} cannot be opened: {error.strerror or error}.") from None
        try:
            head = raw.read(HEAD_BYTES)
            stream: BinaryIO = io.BufferedReader(_Replayed(head, raw), _BUFFER_BYTES)
            seekable = raw if raw.seekable() else None
            for magic, decompress in _DECOMPRESSORS.items():
                if magic.match(head):
                    is_file = path != STANDARD_INPUT and is_local(path) and raw.seekable()
                    is_fast = is_file and decompress is bz2.open
                    plain: Any = stack.enter_context(_Bzip2(raw) if is_fast else decompress(stream))
                    head, seekable = plain.read(HEAD_BYTES), None
                    stream = io.BufferedReader(_Replayed(head, plain), _BUFFER_BYTES)
                    break
            yield InputFile(path, head, stream, encoding, seekable)
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise InputError(
                f"{name} is truncated or damaged ({error}). Copy or download it again."
            ) from None
        except UnicodeError as error:
            raise InputError(f"{name} is not in the encoding {encoding}: {error}.") from None
