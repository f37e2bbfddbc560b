"""Precision and recall of the is-a labels, beside calling every link is-a.

python -m benchmarks.taxonomy --kb wiki.sqlite   # a build that includes the categories
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kb.read.taxonomy import isa_scores
from kb.store import open_store

SETS = ("isa-category-links", "isa-article-links")


def row(name: str, method: str, predicted: Sequence[bool], gold: Sequence[bool]) -> str:
    outcomes = Counter(zip(predicted, gold, strict=True))
    precision = outcomes[True, True] / max(sum(predicted), 1)
    recall = outcomes[True, True] / sum(gold)
    return f"| {name} | {len(gold)} | {method} | {precision:.3f} | {recall:.3f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    print("| Set | Links | Method | Precision | Recall |\n|---|---|---|---|---|")
    with open_store(arguments.kb) as store, store.read() as knowledge:
        for name in SETS:
            lines = (arguments.data / "lexical" / f"{name}.tsv").read_text("utf-8").splitlines()
            rows = [line.split("\t") for line in lines]
            gold = [label == "1" for _, _, label in rows]
            scores = isa_scores(knowledge, [(page, parent) for page, parent, _ in rows])
            print(row(name, "every link", [True] * len(rows), gold))
            print(row(name, "corefkb", [(score or 0) >= 0.5 for score in scores], gold))


if __name__ == "__main__":
    main()
