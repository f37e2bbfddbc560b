"""Whether confidence keeps its meaning on news and on science.

python -m benchmarks.confidence   # builds Wikinews and CRAFT, each by itself and without WordNet
python -m benchmarks.confidence --wikinews news.sqlite --craft craft.sqlite

The verdicts in `confidence.tsv` are model-labelled. No weight or rule was fitted to them.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path
from sqlalchemy import create_engine, text

from corefkb import build
from extractors.base.terms import stable_hash
from kb.schema.relations import Relation
from training.fit_confidence import LABELS as FITTED

LABELS = Path(__file__).with_suffix(".tsv")
CORPORA = {"wikinews": "more-text/wikinews", "craft": "coref/craft-train.jsonl.gz"}
GROUPS = {
    Relation.HYPERNYM: "hypernym",
    Relation.INSTANCE: "instance",
    **dict.fromkeys((Relation.PART, Relation.MEMBER, Relation.MATERIAL), "part"),
}
BANDS = {"Under 0.5": 0.0, "0.5 to 0.7": 0.5, "0.7 to 0.9": 0.7, "0.9 and over": 0.9}
SAMPLE_SIZES = (20, 25, 60, 30)  # of each relation, in each band
SURE = 0.7
_FACTS = text(
    """SELECT f.relation, t.spelling, o.spelling, f.confidence, min(s.text)
    FROM facts f JOIN terms t ON t.id = f.term JOIN terms o ON o.id = f.other
    JOIN evidence e ON (e.term, e.relation, e.other) = (f.term, f.relation, f.other)
    LEFT JOIN sentences s ON s.id = e.sentence
    WHERE f.relation <= :last GROUP BY f.term, f.relation, f.other"""
)

Key = tuple[str, str, str, str]  # corpus, relation, term, other


class Fact(NamedTuple):
    key: Key
    confidence: float
    sentence: str


class Stratum(NamedTuple):
    """The facts of one relation in one band."""

    size: int
    sample: list[Fact]


def read_verdicts(path: Path) -> dict[Key, bool]:
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {
            (r["corpus"], r["relation"], r["term"], r["other"]): r["right"] == "1" for r in rows
        }


def draw(corpus: str, kb: Path) -> dict[tuple[str, str], Stratum]:
    """In the order of their hashes, passing over the facts that the weights were fitted to."""
    found = defaultdict(list)
    with create_engine(f"sqlite:///{kb}").connect() as connection:
        for number, term, other, confidence, sentence in connection.execute(
            _FACTS, {"last": int(max(GROUPS))}
        ):
            relation = Relation(number)
            band = [name for name, floor in BANDS.items() if confidence >= floor][-1]
            key = corpus, relation.name.lower(), term, other
            found[GROUPS[relation], band].append(Fact(key, confidence, sentence or ""))
    fitted, strata = read_verdicts(FITTED), {}
    for group in dict.fromkeys(GROUPS.values()):
        for band, wanted in zip(BANDS, SAMPLE_SIZES, strict=True):
            fresh = [fact for fact in found[group, band] if fact.key not in fitted]
            fresh.sort(key=lambda fact: stable_hash("\t".join(fact.key)))
            strata[group, band] = Stratum(len(found[group, band]), fresh[:wanted])
    return strata


def share_right(strata: list[Stratum], verdicts: dict[Key, bool]) -> str:
    """Each stratum weighs by its size. The margin is two standard errors."""
    mean = variance = total = 0.0
    for size, sample in strata:
        if right := [verdicts[fact.key] for fact in sample if fact.key in verdicts]:
            smoothed = (sum(right) + 1) / (
                len(right) + 2
            )  # or a perfect sample would have no error
            mean += size * float(np.mean(right))
            variance += size * (size - len(right)) * smoothed * (1 - smoothed) / len(right)
            total += size
    return (
        f"{mean / total:.1%} ± {200 * variance**0.5 / total:.1f} of {total:,.0f}" if total else ""
    )


def cell(stratum: Stratum, verdicts: dict[Key, bool]) -> str:
    right = [verdicts[fact.key] for fact in stratum.sample if fact.key in verdicts]
    return f"{sum(right)} of {len(right)} ({stratum.size:,})" if right else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in CORPORA:
        parser.add_argument(f"--{corpus}", type=Path, help="a SQLite build with --no-wordnet")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--folder", type=Path, default=user_cache_path("corefkb") / "confidence")
    parser.add_argument("--unlabelled", action="store_true", help="print what lacks a verdict")
    arguments = parser.parse_args()
    verdicts, rows, unlabelled = read_verdicts(LABELS), [], []
    for corpus, path in CORPORA.items():
        if not (kb := getattr(arguments, corpus)):
            arguments.folder.mkdir(parents=True, exist_ok=True)
            kb = arguments.folder / f"{corpus}.sqlite"
            build([str(arguments.data / path)], kb, wordnet=False)
        strata = draw(corpus, kb)
        unlabelled += [f for s in strata.values() for f in s.sample if f.key not in verdicts]
        sure = {key: stratum for key, stratum in strata.items() if BANDS[key[1]] >= SURE}
        for group in dict.fromkeys(GROUPS.values()):
            cells = [cell(strata[group, band], verdicts) for band in BANDS]
            share = share_right([s for key, s in sure.items() if key[0] == group], verdicts)
            rows.append([corpus, group, *cells, share])
        rows.append(
            [corpus, "**all**", *[""] * len(BANDS), share_right([*sure.values()], verdicts)]
        )
    if arguments.unlabelled:
        # In no order of confidence, so that whoever labels them cannot tell it.
        for fact in sorted(unlabelled):
            print(*fact.key, fact.sentence, sep="\t")
        return
    header = ["Text", "Relation", *BANDS, f"Right at {SURE} or more"]
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print(f"\n{len(unlabelled)} facts of the sample have no verdict.")


if __name__ == "__main__":
    main()
