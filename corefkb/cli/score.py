"""`corefkb score`: a number for each pair of terms in a file."""

from typing import Annotated

import typer

from corefkb.cli.options import KbOption
from kb.safe_text import plain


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
        print(plain(term), plain(other), "" if value is None else f"{value:.6g}", sep="\t")
