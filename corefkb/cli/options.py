"""Options that several commands share, defined once."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from extractors.base.errors import InputError


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"


def _kb(help: str) -> Any:
    return typer.Option(
        "--kb", envvar="COREFKB_KB", metavar="PATH|URL", show_default=False, help=help
    )


KbOption = Annotated[
    str | None,
    _kb("A SQLite path or a PostgreSQL URL. Commands that only read default to the starter."),
]
ServiceOption = Annotated[
    str | None,
    _kb("A SQLite path, or the URL of PostgreSQL or `corefkb serve`. Default: the starter."),
]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        envvar="COREFKB_ENCODER",
        metavar="FOLDER",
        show_default=False,
        help="The accurate model's encoder. Default: roberta-base, fetched on first use.",
    ),
]
JsonOption = Annotated[
    bool, typer.Option("--json", help="The same as `--format json`.", rich_help_panel="Output")
]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        show_default=False,
        help="A table to read (the default), a JSON object a line, CSV or TSV.",
        rich_help_panel="Output",
    ),
]
EvidenceOption = Annotated[
    bool,
    typer.Option(
        "--evidence",
        "-e",
        help="Give every pattern and source, with whole sentences.",
        rich_help_panel="Output",
    ),
]
LimitOption = Annotated[
    int, typer.Option("--limit", "-n", min=1, max=10**9, metavar="N", help="Show at most N.")
]
SourceOption = Annotated[
    list[str] | None,
    typer.Option(
        "--source",
        metavar="NAME",
        show_default=False,
        help="Only facts that this source supports. Repeat it for several; `stats` lists them.",
        rich_help_panel="Filters",
    ),
]
LayerOption = Annotated[
    list[str] | None,
    typer.Option(
        "--layer",
        metavar="NAME",
        show_default=False,
        help="Only facts of this layer of a stack. Repeat it for several; `stats` lists them.",
        rich_help_panel="Filters",
    ),
]
ConfidenceOption = Annotated[
    float,
    typer.Option(
        "--min-confidence",
        min=0,
        max=1,
        metavar="P",
        help="Only facts at least this certain.",
        rich_help_panel="Filters",
    ),
]


def choose_format(as_json: bool, chosen: Format | None, default: Format = Format.TABLE) -> Format:
    """Settle `JsonOption` and `FormatOption`."""
    if as_json and chosen not in (None, Format.JSON):
        raise InputError(f"--json contradicts --format {chosen}. Give one of them.")
    return Format.JSON if as_json else chosen or default


def require_kb(kb: str | None) -> str:
    """For commands that write, which never fall back to the starter."""
    if not kb:
        raise InputError("name the knowledge base with --kb, or set COREFKB_KB.")
    return kb
