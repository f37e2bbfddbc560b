"""`corefkb features`: rows of features for the pairs or mentions in a file."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from corefkb.cli.options import Format, JsonOption, ServiceOption, choose_format
from corefkb.cli.output import print_rows
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from coref_features.lookup.bags import Indices

GroupsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--group",
        "--groups",
        "-g",
        metavar="NAME",
        show_default=False,
        help="Only these: wordnet, wikipedia, mined, agreement, context, entity, referred, "
        "stated, corrected, roles. "
        "Repeat it, or use commas.",
    ),
]


def group_names(given: list[str] | None) -> list[str] | None:
    return [name.strip().lower() for each in given for name in each.split(",")] if given else None


def features(
    pairs: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            show_default=False,
            help="An antecedent, a tab and an anaphor on each line; `-` for standard input.",
        ),
    ] = None,
    mentions: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            show_default=False,
            help="Instead, a mention on each line, for what is known of it alone.",
        ),
    ] = None,
    describe: Annotated[
        bool, typer.Option("--list", help="Describe the features of both kinds instead.")
    ] = False,
    groups: GroupsOption = None,
    kb: ServiceOption = None,
    as_json: JsonOption = False,
    output: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            show_default=False,
            help="TSV (the default), CSV, a JSON object a line, or a table with a line a value.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> None:
    """Print a row of knowledge features for each pair of mentions, or each mention.

    The first columns repeat the input. An unknown value is empty, or null in JSON.

    Example: `printf 'Bach\\tthe composer\\n' | corefkb features --pairs -`
    """
    if describe:
        return _describe(group_names(groups), choose_format(as_json, output))
    path = pairs or mentions
    if not path or (pairs and mentions):
        raise InputError("name one file, with --pairs or --mentions. `-` is standard input.")
    from coref_features.opening import open_features
    from corefkb.cli.matrix_output import print_matrix

    chosen = choose_format(as_json, output, Format.TSV)
    given = ("antecedent", "anaphor") if pairs else ("mention",)
    with open_features(kb, group_names(groups)) as service:
        labels, places = _read(path, given)
        if pairs:
            matrix = service.document_features(labels, places)
        else:  # each distinct mention is worked out once
            matrix = service.mention_features(labels)
            matrix = replace(matrix, values=matrix.values[places[:, 0]])
    if chosen is Format.TABLE:  # no screen is wide enough for a column a feature
        lines = ([labels[place] for place in own] for own in places.tolist())
        cells = (
            {**dict(zip(given, line, strict=True)), "feature": name, "value": value}
            for line, values in zip(lines, matrix.rows(), strict=True)
            for name, value in zip(matrix.names, values, strict=True)
        )
        return print_rows(cells, (*given, "feature", "value"), chosen)
    return print_matrix((*given, *matrix.names), labels, places, matrix.values, chosen)


def _read(path: str, names: tuple[str, ...]) -> tuple[list[str], "Indices"]:
    """The file's distinct mentions, and the places of each line's among them."""
    from coref_features.lookup.bags import number
    from pipelines.readers import read_table

    width = len(names)
    rows = read_table(path, columns=width, header=names)
    labels, places = number([cell for row in rows for cell in row.cells[:width]])
    return labels, places.reshape(-1, width)


def _describe(names: list[str] | None, output: Format) -> None:
    from coref_features.groups import choose_groups

    groups = choose_groups(names)
    kinds = {
        "pair": [feature for group in groups for feature in group.pair_features],
        "mention": [feature for group in groups for feature in group.mention_features],
    }
    rows = [
        {"name": feature.name, "of": kind, "range": feature.range, "meaning": feature.meaning}
        for kind, listed in kinds.items()
        for feature in listed
    ]
    print_rows(rows, ("name", "of", "range", "meaning"), output)
