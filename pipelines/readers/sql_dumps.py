"""The rows of one table in a `mysqldump` file, with no database."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter

from extractors.base.errors import InputError
from pipelines.readers.input_file import TOO_LARGE, InputFile
from pipelines.readers.options import MAX_RECORD_CHARACTERS
from pipelines.readers.tally import Tally

_DUMP = re.compile(
    r"\s*(?:-- (?:MySQL|MariaDB) dump|/\*M?!\d+|(?>(?:--[^\n]*\s+)*)"
    r"(?:DROP TABLE IF EXISTS|CREATE TABLE|INSERT INTO) `)"
)
_CREATE = re.compile(r"CREATE TABLE (?:IF NOT EXISTS )?`(\w+)` \((.*?)\)[^()]*;", re.DOTALL)
_COLUMN = re.compile(r"(?:^|,)\s*`(\w+)` [A-Za-z]")
_WIKI_IN_NAME = re.compile(r"(\w+)-(?:\d{8}|latest)-")

_VALUE = rb"(?:_binary )?'[^'\\]*+(?>(?:(?:\\.|'')[^'\\]*+)*)'|[^,'()\n]++"
_INSERT = rb"(?:INSERT|REPLACE) (?:IGNORE )?INTO `\w+` (?:\([^()]*+\) )?VALUES"
_HEX = re.compile(rb"0x(?:[0-9A-Fa-f]{2})+")
_ESCAPE = re.compile(rb"\\(.)|''", re.DOTALL)
_ESCAPED = {b"0": b"\0", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"Z": b"\x1a", None: b"'"}
_BATCH_BYTES = 1 << 20


def is_sql_dump(file: InputFile) -> bool:
    return bool(_DUMP.match(file.head))


def wiki_of(file: InputFile) -> str:
    """Dumps belong together when Wikimedia's file names say so, or when none has such a name."""
    found = _WIKI_IN_NAME.match(file.file_name)
    return found[1] if found else ""


def columns_of(file: InputFile) -> list[str]:
    """From `CREATE TABLE`, because their order changes between versions of MediaWiki."""
    found = _CREATE.search(file.head)
    if found is None:
        raise InputError(
            f"{file.name} has no CREATE TABLE to name its columns: it is truncated, or was "
            "dumped with --no-create-info. Download or dump it again."
        )
    return _COLUMN.findall(found[2])


def string(value: bytes) -> str:
    """The text that an SQL literal stands for. NULL is empty."""
    if value.startswith(b"0x") and _HEX.fullmatch(value):
        return bytes.fromhex(value[2:].decode()).decode("utf-8", "replace")
    quoted = value[value.find(b"'") + 1 : -1] if value.endswith(b"'") else b""
    if b"\\" in quoted or b"'" in quoted:
        quoted = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), quoted)
    return quoted.decode("utf-8", "replace")


def row_batches(
    file: InputFile, wanted: Sequence[str], numbers: Sequence[str], tally: Tally
) -> Iterator[list[tuple[bytes, ...]]]:
    """The literals of the `wanted` columns, in that order. Those in `numbers` are integers."""
    columns = columns_of(file)
    if missing := [name for name in wanted if name not in columns]:
        raise InputError(f"{file.name} has no column {missing[0]}. Is it a MediaWiki dump?")
    values = [
        (b"(%b)" if name in wanted else b"(?:%b)")
        % (rb"-?\d{1,18}+" if name in numbers else _VALUE)
        for name in columns
    ]
    # The last group takes whatever is neither a row nor the start of a statement.
    pattern = re.compile(rb"\(%b\)[,;]?\s*+|%b\s*+|(\S[^(\n]*+)" % (b", ?".join(values), _INSERT))
    in_file_order = [name for name in columns if name in wanted]
    pick = itemgetter(*(in_file_order.index(name) for name in wanted))
    for line, statements in _statements(file):
        matches = pattern.findall(statements)
        rows = [pick(match) for match in matches if match[0]]
        for _ in range(sum(match[-1].startswith(b"(") for match in matches)):
            tally.reject("a row that does not fit its table", f"{file.place(line)} or after")
        yield rows


def _statements(file: InputFile) -> Iterator[tuple[int, bytes]]:
    """The lines that hold rows, about a megabyte at a time. No row spans lines."""
    batch: list[bytes] = []
    first = size = tables = 0
    unfinished = locked = False
    for number, line in enumerate(_lines(file), 1):
        if len(line) >= MAX_RECORD_CHARACTERS:
            raise InputError(f"{file.place(number)} is {TOO_LARGE}. Dump it with mysqldump.")
        line = line.strip()
        if line.startswith((b"INSERT ", b"REPLACE ")) or (unfinished and line.startswith(b"(")):
            first, size = first if batch else number, size + len(line)
            batch.append(line)
            unfinished = not line.endswith(b";")
        elif line.startswith(b"CREATE TABLE") and (tables := tables + 1) > 1:
            raise InputError(f"{file.name} holds several tables. Dump each to a file of its own.")
        elif line:  # mysqldump puts the rows between this line and others that undo it.
            locked = b"DISABLE KEYS" in line
        if size >= _BATCH_BYTES:
            yield first, b"\n".join(batch)
            batch, size = [], 0
    if unfinished or locked:
        raise InputError(f"{file.name} is truncated: it ends among its rows. Download it again.")
    yield first, b"\n".join(batch)


def _lines(file: InputFile) -> Iterator[bytes]:
    """Bytes, since sort keys are binary. But PowerShell saves `mysqldump`'s output as UTF-16."""
    if not file.is_wide and (not file.encoding or file.codec.lower().startswith("utf-8")):
        return iter(lambda: file.binary.readline(MAX_RECORD_CHARACTERS), b"")
    text = file.text()
    return iter(lambda: text.readline(MAX_RECORD_CHARACTERS).encode("utf-8", "replace"), b"")
