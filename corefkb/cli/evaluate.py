"""`corefkb evaluate`: score chains against a key."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Any

import typer

from corefkb.cli.options import Format, FormatOption, JsonOption, choose_format
from corefkb.cli.output import note, print_json, print_rows
from extractors.base.errors import InputError

_ONE_TABLE = (Format.CSV, Format.TSV)


def evaluate(
    key: Annotated[
        str, typer.Argument(help="The right chains: CoNLL-2012, CorefUD or JSON lines.")
    ],
    response: Annotated[
        str, typer.Argument(help="The chains to score, in any of these. `-` is standard input.")
    ],
    singletons: Annotated[
        bool, typer.Option(help="Count chains of one mention, as the official scorer does.")
    ] = True,
    against: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Another response, to compare by a paired bootstrap."),
    ] = None,
    samples: Annotated[int, typer.Option(min=100, max=10**6, help="Bootstrap samples.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the bootstrap.")] = 0,
    errors: Annotated[
        bool,
        typer.Option(
            "--errors",
            help="Break the errors down by type of mention. In CSV and TSV, print only that.",
        ),
    ] = False,
    ignore_words: Annotated[
        bool,
        typer.Option("--ignore-words", help="Match by position, however the words are spelt."),
    ] = False,
    as_json: JsonOption = False,
    output: FormatOption = None,
) -> None:
    """Score chains with MUC, B-cubed, CEAF, BLANC, LEA and the CoNLL mean.

    Example: `corefkb resolve dev.conllu | corefkb evaluate dev.conllu - --errors`
    """
    from coref_features.resolver import formats, metrics

    output = choose_format(as_json, output)
    if [key, response, against].count("-") > 1:
        raise InputError("only one of the files can be `-`, standard input.")
    if errors and against is not None and output in _ONE_TABLE:
        raise InputError(
            f"--errors and --against make a table each, and --format {output} holds one. "
            "Run them apart, or use --json."
        )
    gold = formats.read(key)
    if partial := next((document for document in gold if document.partial), None):
        raise InputError(
            f'{partial.source.place()}: document {partial.document.id!r} is "partial", so a right '
            "mention that it leaves unmarked would count as an error. Mark every mention and "
            'remove "partial", or leave the document out.'
        )
    if not any(document.chains for document in gold):
        note(f"{key} has no chains, so every score is 0. Is it the right key?")

    def compared(path: str) -> list[formats.Comparison]:
        aligned = formats.align(gold, formats.read(path, predicted=True), words=not ignore_words)
        return list(map(formats.compare, gold, aligned))

    documents, keys, found = zip(*compared(response), strict=True)
    counts = metrics.count_documents(keys, found, singletons=singletons)
    result: dict[str, Any] = {"documents": len(gold), "singletons": singletons}
    result |= {name: score._asdict() for name, score in metrics.score(counts).items()}
    if against is not None:
        if len(gold) < 2:
            raise InputError(f"the bootstrap resamples documents, and {key} has only one.")
        _, other_keys, other = zip(*compared(against), strict=True)
        baseline = metrics.count_documents(other_keys, other, singletons=singletons)
        for name, score in metrics.score(baseline).items():
            gain = metrics.bootstrap(counts, baseline, metric=name, samples=samples, seed=seed)
            result[name] |= {"against": score.f1, **asdict(gain)}
    if errors:
        outcomes = metrics.errors_by_type(documents, keys, found)
        result["errors"] = {
            kind: {"anaphors": tally.anaphors, **asdict(tally)} for kind, tally in outcomes.items()
        }

    if output is Format.JSON:
        print_json(result)
    else:
        _print_tables(result, metrics.METRICS, output)
    if singletons and _has_singletons(keys) != _has_singletons(found) and any(keys) and any(found):
        note("Only one of key and response has singletons. Use --no-singletons to leave them out.")


def _has_singletons(documents: Iterable[Any]) -> bool:
    return any(len(chain) == 1 for chains in documents for chain in chains)


def _print_tables(result: dict[str, Any], titles: dict[str, str], output: Format) -> None:
    scores = []
    for name, title in titles.items():
        row = {field: 100 * value for field, value in result[name].items()}
        if "p_value" in row:
            row["p_value"] = f"{result[name]['p_value']:.4f}"
        scores.append({"metric": title, **row})
    tables = [scores]
    if "errors" in result:
        tables.append([{"type": kind, **tally} for kind, tally in result["errors"].items()])
    for number, rows in enumerate(tables[-1:] if output in _ONE_TABLE else tables):
        if number:
            print()
        print_rows(rows, list(rows[0]), output)
