"""Bytes to text, for files as people save them."""

_MARKED = ("utf-8-sig", "utf-16", "utf-32")  # a byte-order mark outranks the user's word
# English has too few accents for one 8-bit encoding to be told from another.
_CANDIDATES = ("utf-8", "windows-1252", "utf-16-le", "utf-16-be", *_MARKED)


def encoding_of(data: bytes, named: str | None = None) -> str:
    import chardet  # slow to import, and a look-up reads no file

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_CANDIDATES)
    encoding = (found["encoding"] or "utf-8").lower()
    return named if named and encoding not in _MARKED else encoding


def decode(data: bytes, named: str | None = None) -> str:
    """The text without its byte-order mark. Line ends stay as they are."""
    # Without more after it, a last accent passes for UTF-8 that is cut short.
    encoding = encoding_of(data if data[-1:].isascii() else data + b"  ", named)
    if named or encoding != "windows-1252":
        return data.decode(encoding, "replace")
    import ftfy

    # One stray byte makes a UTF-8 file look like Windows-1252, as does joining files of both.
    return ftfy.fix_encoding(data.decode("sloppy-windows-1252"))
