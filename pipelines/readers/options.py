"""What users may say about their input files, and the limits on what is read."""

import codecs
from dataclasses import dataclass
from typing import ClassVar

from extractors.base.errors import InputError
from pipelines.settings import setting

# A line, row or page longer than this is skipped. MediaWiki's own limit on a page is 2 MB.
MAX_RECORD_CHARACTERS = 16_000_000
# A longer document is cut into parts, so that no worker gets more than it can analyse at once.
MAX_DOCUMENT_CHARACTERS = 500_000

_NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Settles what a file leaves ambiguous. `None` means: tell it from the content."""

    verbatim: ClassVar[bool] = False

    format: str | None = setting(
        None,
        "One of text, markdown, html, pdf, docx, epub, email, jsonl, csv, parquet, "
        "wikiextractor, xml, sql, categories and wikidata.",
        "csv",
    )
    encoding: str | None = setting(
        None, "Such as mac-roman. UTF-8, UTF-16 and Windows-1252 need no setting.", "mac-roman"
    )
    delimiter: str | None = setting(None, "What separates columns: a character, or tab.", ";")
    text_column: str | None = setting(
        None, "The column or JSON field that holds the text.", "review"
    )
    encyclopedic: bool = setting(False, "Each document is about its title, as on Wikipedia.")
    allow_other_languages: bool = setting(False, "Read a wiki that is not in English.")
    max_bad_share: float = setting(
        0.1, "Fail when more than this share of a file's records are malformed."
    )

    def __post_init__(self) -> None:
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(self.encoding).name)
            except LookupError:
                raise InputError(
                    f"--encoding {self.encoding!r} is not a known text encoding. "
                    "Try utf-8, utf-16, cp1252 or mac-roman."
                ) from None
        if self.delimiter is not None:
            delimiter = _NAMED_DELIMITERS.get(self.delimiter.lower(), self.delimiter)
            if len(delimiter) != 1 or delimiter in '"\r\n':
                raise InputError(
                    f"--delimiter {self.delimiter!r} must be one character, "
                    "or one of tab, comma, semicolon and pipe."
                )
            object.__setattr__(self, "delimiter", delimiter)
        if not 0 <= self.max_bad_share <= 1:
            raise InputError(f"--max-bad-share {self.max_bad_share} must be between 0 and 1.")


class VerbatimOptions(ReadOptions):
    """For resolving: a text is neither tidied nor cut, so that offsets into it hold."""

    verbatim = True
