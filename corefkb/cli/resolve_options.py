"""The options of the commands that resolve, defined once."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefkb.cli import read_options

if TYPE_CHECKING:
    from pipelines.readers import ReadOptions


class Replaced(StrEnum):
    PRONOUNS = "pronouns"
    ALL = "all"


def _rewriting(help: str, **options: Any) -> Any:
    return typer.Option(help=help, show_default=False, rich_help_panel="Rewriting", **options)


SpacyModelOption = Annotated[
    str | None,
    typer.Option(
        "--spacy-model",
        envvar="COREFKB_SPACY_MODEL",
        metavar="FOLDER|NAME",
        show_default=False,
        help="The parser. Default: en_core_web_md, fetched on first use.",
    ),
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        show_default=False,
        help="`fast` (the default), `accurate`, or a model that `corefkb train` wrote.",
    ),
]
KnowledgeOption = Annotated[bool, typer.Option(help="Use the knowledge base.")]
ReplaceOption = Annotated[
    Replaced | None,
    _rewriting(
        "Replace `pronouns`, the default, or `all`: descriptions too. JSON gains the rewritten "
        "text.",
        case_sensitive=False,
    ),
]
MinScoreOption = Annotated[
    float,
    _rewriting(
        "Make only the replacements that are at least this likely to be right. Try 0.8.",
        min=0,
        max=1,
        metavar="P",
    ),
]
ChunkSizeOption = Annotated[
    int | None,
    _rewriting(
        "Write passages of at most N characters, which name what they speak of.", metavar="N"
    ),
]


def verbatim_options(context: typer.Context) -> "ReadOptions":
    """Each record is owed a result, so a malformed one is passed over only if the user says so."""
    from pipelines.readers.options import VerbatimOptions

    given: dict[str, Any] = {"max_bad_share": 0} | read_options.given(context)
    return VerbatimOptions(**given)
