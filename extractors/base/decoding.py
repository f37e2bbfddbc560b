"""Bytes to text, for files as people save them."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def choose_codec(head: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The encoding and the error handler for a file that starts with `head`.

    Bytes that are not UTF-8 are read as Windows-1252 where they stand. A statistical guess
    would need the whole file, since the first accent can be a gigabyte in.
    """
    for mark, marked in _MARKS:
        if head.startswith(mark):
            return marked, "windows-1252" if marked == "utf-8-sig" else "replace"
    if encoding:
        return encoding, "replace"
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 50:
        return "utf-16-le" if odd > even else "utf-16-be", "replace"
    return "utf-8", "windows-1252"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a whole file, without its byte-order mark. Line ends stay as they are."""
    return data.decode(*choose_codec(data[:4096], encoding))
