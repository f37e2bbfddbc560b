"""The flags that say how to read input files, for every command that reads them."""

from dataclasses import fields
from typing import Annotated, Any

import typer


def _flag(name: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=help, metavar=metavar, rich_help_panel="Reading")


ExcludeOption = Annotated[
    list[str] | None,
    _flag(
        "--exclude",
        "Leave out files and folders, such as `'*.png'` or `drafts`. May be repeated.",
        "PATTERN",
    ),
]
InputFormatOption = Annotated[
    str | None,
    _flag(
        "--input-format",
        "One of text, markdown, html, pdf, docx, epub, email, jsonl, csv, parquet, "
        "wikiextractor, xml, sql, categories and wikidata. By default each file's content tells.",
        "FORMAT",
    ),
]
EncodingOption = Annotated[
    str | None,
    _flag(
        "--encoding", "Such as mac-roman. UTF-8, UTF-16 and Windows-1252 need no option.", "NAME"
    ),
]
DelimiterOption = Annotated[
    str | None, _flag("--delimiter", "What separates columns: a character, or tab.", "CHAR")
]
TextColumnOption = Annotated[
    str | None, _flag("--text-column", "The column or JSON field that holds the text.", "NAME")
]
EncyclopedicOption = Annotated[
    bool | None,
    _flag(
        "--encyclopedic/--no-encyclopedic",
        "Each document is about its title, as a Wikipedia article is.",
    ),
]
AllowOtherLanguagesOption = Annotated[
    bool | None,
    _flag("--allow-other-languages/--english-only", "Read a wiki that is not in English."),
]
MaxBadShareOption = Annotated[
    float | None,
    _flag(
        "--max-bad-share",
        "Fail when more than this share of a file's records are malformed (default 0.1).",
        "SHARE",
    ),
]


def given(context: typer.Context) -> dict[str, Any]:
    """The fields of `ReadOptions` that the command's flags set."""
    from pipelines.readers import ReadOptions

    flags = context.params | {"format": context.params["input_format"]}
    return {f.name: flags[f.name] for f in fields(ReadOptions) if flags.get(f.name) is not None}
