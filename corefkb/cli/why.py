"""`corefkb why`: the paths and evidence between two mentions."""

from typing import TYPE_CHECKING, Annotated

import typer

from corefkb.cli.features import GroupsOption, group_names
from corefkb.cli.options import Format, FormatOption, JsonOption, ServiceOption, choose_format
from corefkb.cli.output import console, print_json, print_rows, styled, table
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from coref_features.results import Explanation, Reading, Reason

_WIDEST = 110


def why(
    antecedent: Annotated[str, typer.Argument(metavar="A", help="A term or a mention.")],
    anaphor: Annotated[str, typer.Argument(metavar="B", help="A later one.")],
    verb: Annotated[
        str | None,
        typer.Option(metavar="LEMMA", help="B's verb, to see how well A fits in B's place."),
    ] = None,
    as_object: Annotated[
        bool, typer.Option("--object", help="B is that verb's object, not its subject.")
    ] = False,
    first_verb: Annotated[
        str | None,
        typer.Option(metavar="LEMMA", help="A's verb, to see if the two verbs share arguments."),
    ] = None,
    first_object: Annotated[
        bool, typer.Option("--first-object", help="A is that verb's object, not its subject.")
    ] = False,
    every_feature: Annotated[
        bool, typer.Option("--features", help="Also list the value of every feature.")
    ] = False,
    groups: GroupsOption = None,
    kb: ServiceOption = None,
    as_json: JsonOption = False,
    output: FormatOption = None,
) -> None:
    """Show the facts, paths and sentences that tie two terms or mentions together.

    Examples: `corefkb why Bach "the composer"`, `corefkb why government it --verb collect`
    """
    from coref_features.mentions import Mention
    from coref_features.opening import open_features

    chosen = choose_format(as_json, output)
    if as_object and not verb:
        raise InputError("--object needs --verb, to say which verb B is the object of.")
    if first_object and not first_verb:
        raise InputError("--first-object needs --first-verb, to say which verb A is the object of.")
    first = Mention(antecedent, verb=first_verb, role="object" if first_object else "subject")
    second = Mention(anaphor, verb=verb, role="object" if as_object else "subject")
    with open_features(kb, group_names(groups)) as service:
        explanation = service.explain(first if first_verb else antecedent, second)
    if chosen is Format.JSON:
        print_json(explanation.to_dict())
    elif chosen is Format.TABLE:
        _draw(explanation, every_feature)
    else:
        rows = (
            vars(reason) | {"examples": [example.text for example in reason.examples]}
            for reason in explanation.reasons
        )
        print_rows(rows, ("group", "statement", "detail", "path", "features", "examples"), chosen)


def _draw(explanation: "Explanation", every_feature: bool) -> None:
    out = console()
    for reading in (explanation.antecedent, explanation.anaphor):
        out.print(styled(reading.text, "bold") + styled(f"  {_how_read(reading)}", "dim"))
    if not any(reason.direct for reason in explanation.reasons):
        out.print("\nNo fact ties them directly.")
    shown: set[str] = set()
    for reason in explanation.reasons:
        out.print()
        out.print(
            styled(reason.statement, "bold green" if reason.direct else "bold")
            + styled(f"  {reason.group}", "dim")
        )
        lines = [styled(" › ".join(reason.path), "cyan"), styled(reason.detail)]
        lines += [
            styled(f"“{example.text}”", "italic") + styled(f"  {example.document}", "dim")
            for example in reason.examples
        ]
        lines.append(styled(_values(explanation, reason, shown), "dim"))
        shown.update(reason.features)
        for line in filter(None, lines):
            for part in line.wrap(out, min(out.width, _WIDEST) - 2):
                part.rstrip()
                out.print(styled("  ") + part)
    if every_feature:
        rows = [{"feature": name, "value": value} for name, value in explanation.features.items()]
        out.print()
        out.print(table(rows, ("feature", "value")))


def _how_read(reading: "Reading") -> str:
    if reading.kind == "pronoun":
        return "a pronoun"
    kind = "a name" if reading.kind == "name" else "a common noun"
    if not reading.terms:
        return (
            f"{kind}, not among the knowledge base's terms; `corefkb search` finds near spellings"
        )
    return f"{kind}, looked up as {', '.join(reading.terms)}"


def _values(explanation: "Explanation", reason: "Reason", shown: set[str]) -> str:
    values = (
        (name, explanation.features.get(name)) for name in reason.features if name not in shown
    )
    return ", ".join(f"{name} {value:.2f}" for name, value in values if value is not None)
