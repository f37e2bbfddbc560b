"""GAP from raw text: which of two names a pronoun means. The resolver is told of neither."""

import csv
import gzip
from collections import Counter

from benchmarks import coreference_data as data
from coref_features.resolver.api import Resolver
from coref_features.resolver.document import Mention, ResolvedDocument, Token

MASCULINE = ("he", "him", "his")
TUNED_ON = 1000  # passages, from the start; keep the rest unseen


def read_gap(path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def answers(found: ResolvedDocument, row: dict[str, str]) -> dict[str, bool]:
    """A name is chosen if the pronoun's chain has a mention whose head is a word of it."""
    offsets, at = found.document.offsets, int(row["Pronoun-offset"])
    pronoun = (at, at + len(row["Pronoun"]))
    chain = next((c for c in found.chains if pronoun in map(found.document.characters, c)), ())
    mentions = [found.mentions[span] for span in chain]
    heads = [offsets[head.index] for m in mentions if not m.is_coordination for head in _heads(m)]
    starts = {name: int(row[f"{name}-offset"]) for name in "AB"}
    return {
        name: any(first < start + len(row[name]) and start < end for first, end in heads)
        for name, start in starts.items()
    }


def _heads(mention: Mention) -> list[Token]:
    """In the OntoNotes scheme "his wife, Dorothy" is one mention, and it has two heads."""
    apposed = [token for token in mention.head.children if token.dep == "appos"]
    return [mention.head, *(token for token in apposed if token.index < mention.span.end)]


def f1(outcomes: Counter) -> float:
    hits, wrong = outcomes[True, True], outcomes[True, False] + outcomes[False, True]
    return 100 * 2 * hits / max(2 * hits + wrong, 1)


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--split", default="unseen", help="unseen, or dev while tuning")
    arguments = parser.parse_args()
    rows = read_gap(arguments.data / "coref" / "gap-development.tsv.gz")
    rows = rows[TUNED_ON:] if arguments.split == "unseen" else rows[:TUNED_ON]
    parses = data.parsed_texts([row["Text"] for row in rows])
    data.print_header("System", "F1", "Masculine", "Feminine", "Feminine / masculine")
    for label, knowledge in [("No knowledge", False), ("With knowledge", True)]:
        with Resolver(arguments.kb, knowledge=knowledge, model=data.model(arguments)) as resolver:
            found = list(map(answers, resolver.resolve_many(parses), rows))
        masculine, feminine = by_gender(rows, found)
        scores = f1(masculine + feminine), f1(masculine), f1(feminine)
        data.print_row(label, *scores, f"{f1(feminine) / f1(masculine):.2f}")


def by_gender(rows, found) -> tuple[Counter, Counter]:
    masculine, feminine = Counter(), Counter()
    for row, chosen in zip(rows, found, strict=True):
        outcomes = masculine if row["Pronoun"].lower() in MASCULINE else feminine
        outcomes.update((chosen[name], row[f"{name}-coref"] == "TRUE") for name in "AB")
    return masculine, feminine


if __name__ == "__main__":
    main()
