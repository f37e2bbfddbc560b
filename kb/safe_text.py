"""Mined text stays text, wherever it is stored or shown."""

import re

# Control characters, line separators, lone surrogates, and marks that reorder text.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# What JSON allows unescaped, but a terminal or a line reader would act on.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")


def plain(text: str, *, keep_lines: bool = False) -> str:
    """Text that cannot steer a terminal, on one line unless `keep_lines` keeps tabs and breaks."""

    def replacement(match: re.Match[str]) -> str:
        if keep_lines and match[0] in "\n\t":
            return match[0]
        return " " if match[0].isspace() else "\ufffd"

    return _CONTROLS.sub(replacement, text)


def inert(text: str) -> str:
    """A cell that no spreadsheet runs: what could start a formula gets an apostrophe first."""
    text = plain(text)
    return f"'{text}" if _FORMULA_START.match(text) else text


def safe_json(line: str) -> str:
    """The same JSON value, with every such character escaped."""
    return _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def is_storable(text: str) -> bool:
    """False for NUL and lone surrogates: no stored text has them, and drivers refuse them."""
    return "\0" not in text and (text.isascii() or text.encode(errors="ignore").decode() == text)
