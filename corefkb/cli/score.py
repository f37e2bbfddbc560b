"""`corefkb score` and `corefkb profile`: numbers for many pairs or terms at once."""

from typing import Annotated

import typer

from corefkb.cli.lookup import reading
from corefkb.cli.options import FormatOption, JsonOption, KbOption, choose_format
from corefkb.cli.output import print_json, print_rows
from extractors.base.errors import InputError
from kb.safe_text import inert

_SHARES = ("masculine", "feminine", "neuter", "plural", "animate")
_COLUMNS = ("term", *_SHARES, "class", "count", "basis", "matched")


def score(
    relation: Annotated[
        str,
        typer.Argument(
            help="hypernym (dog, animal), part (wheel, car), similar (house, home), "
            "subject (government, collect), object (money, collect), possessor (composer, work) "
            "or isa (Paris, Category:Cities)."
        ),
    ],
    file: Annotated[
        str, typer.Argument(help="Two tab-separated terms a line; - is standard input.")
    ],
    kb: KbOption = None,
    measure: Annotated[
        str,
        typer.Option(
            help="combined, confidence, count, patterns, ppmi or svd. "
            "For similar: combined, cosine or association."
        ),
    ] = "combined",
    as_json: Annotated[
        bool,
        typer.Option(
            "--json", help="An object a line, whose terms need no guard against formulas."
        ),
    ] = False,
) -> None:
    """Print each line's two terms and their score, which is empty when unknown.

    Example: `printf 'trout\\tfish\\n' | corefkb score hypernym -`
    """
    from kb.read.scores import score_pairs
    from kb.store import open_store
    from pipelines.readers import read_table

    with open_store(kb) as store:
        rows = read_table(file, columns=2, header=("term", "other"))
        pairs = [(row.cells[0], row.cells[1]) for row in rows]
        with store.read() as knowledge:
            scores = score_pairs(knowledge, relation.lower(), pairs, measure.lower())
    for (term, other), value in zip(pairs, scores, strict=True):
        if as_json:
            print_json({"term": term, "other": other, "score": value})
            continue
        print(inert(term), inert(other), "" if value is None else f"{value:.6g}", sep="\t")


def profile(
    terms: Annotated[
        list[str] | None,
        typer.Argument(metavar="TERM...", show_default=False, help="Nouns, phrases or names."),
    ] = None,
    file: Annotated[
        str | None,
        typer.Option("--file", metavar="FILE", help="A term a line, or `-` for standard input."),
    ] = None,
    kb: KbOption = None,
    as_json: JsonOption = False,
    output: FormatOption = None,
) -> None:
    """Which pronouns refer to a term, whether it is animate, and its semantic class.

    Capitals make a name. A phrase that is not known backs off to its head or its first name,
    and `basis` says so.

    `corefkb profile nurse band Turkey turkey "Anna Kowalczyk"`
    """
    from kb.read.profiles import look_up

    chosen = choose_format(as_json, output)
    if not terms and file is None:
        raise InputError("give some terms, or a file of them with --file.")
    wanted = list(terms or ())
    if file is not None:
        from pipelines.readers import read_table

        wanted += [row.cells[0] for row in read_table(file, columns=1, header=("term",))]

    with reading(kb) as knowledge:
        profiles = look_up(knowledge, wanted)
    rows = (
        {"term": term, **found.to_dict(), "count": found.count}
        for term, found in zip(wanted, profiles, strict=True)
    )
    print_rows(rows, _COLUMNS, chosen)
