"""A build of 500 million generated words: under a cap on memory, killed, resumed and served.

    python -m benchmarks.build --out /tmp/bench full
    python -m benchmarks.scale --out /tmp/bench

The reference corpus is the first part of the large one, and its `full` build is the peer.
"""

import argparse
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from sqlalchemy import create_engine, text

from benchmarks.build import configuration, parse_arguments, run_parts
from benchmarks.generated_corpus import generate
from benchmarks.measuring import STAGES, Figures, by_stage, measure_build
from benchmarks.mention_pairs import documents_of_pairs
from benchmarks.serving import served
from coref_features.client import FeatureClient
from pipelines.scoring.confidence import JUDGED
from training.fit_confidence import BANDS, read_labels

WIKIPEDIA_WORDS = 4_500_000_000
PARTS = ("corpus", "killed", "resumed", "serving", "confidence")
_GENERATED_WORDS = 425e6
_MEMORY_CAP = 6e9
_FROM_TEXT_ALONE = text(
    """SELECT f.confidence FROM facts f
    WHERE f.term = :term AND f.relation = :relation AND f.other = :other AND NOT EXISTS (
        SELECT 1 FROM evidence e JOIN origins o ON o.id = e.origin
        WHERE e.term = f.term AND e.relation = f.relation AND e.other = f.other
        AND (o.source = 'wordnet' OR o.pattern = 'category'))"""
)


class Parts:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.data, out = arguments.data.resolve(), arguments.out.resolve()
        self.generated = out / "generated"
        self.kbs = {name: out / name / "wiki.sqlite" for name in ("full", "large")}

    def corpus(self) -> Figures:
        shutil.rmtree(self.generated, ignore_errors=True)
        return {"exponent": generate(self.data, self.generated, _GENERATED_WORDS)}

    def killed(self) -> Figures:
        shutil.rmtree(self.kbs["large"].parent, ignore_errors=True)
        figures = self._build(kill_during="Scoring: facts")
        if "status" in figures:
            sys.exit("The build ended before it could be killed.")
        return figures

    def resumed(self) -> Figures:
        return self._build()

    def _build(self, kill_during: str | None = None) -> Figures:
        paths = {
            "corpus": [self.data / "corpus", self.generated / "text"],
            "categories": [self.data / "categories", self.generated / "categories"],
        }
        kb, options = self.kbs["large"], ("--workers=2", "--wordnet")
        sources = configuration(kb.parent, paths)
        return measure_build(sources, kb, *options, memory_cap=_MEMORY_CAP, kill_during=kill_during)

    def serving(self) -> Figures:
        """GUM's development documents, a document a request, from a new server."""
        documents, figures = documents_of_pairs(self.data, common_nouns=False), {}
        for name, kb in self.kbs.items():
            with served(str(kb)) as url, FeatureClient(url) as client:
                (server,), began = psutil.Process().children(), time.perf_counter()
                for pairs in documents:
                    client.features(pairs)
                rate = sum(map(len, documents)) / (time.perf_counter() - began)
                figures[name] = {"pairs": rate, "memory": server.memory_info().rss}
            with create_engine(f"sqlite:///{kb}").connect() as connection:
                figures[name]["terms"] = connection.scalar(text("SELECT count(*) FROM terms"))
        return figures

    def confidence(self) -> Figures:
        """The confidence and the verdict of each labelled fact that only the text supports."""
        return {name: _labelled_facts(kb) for name, kb in self.kbs.items()}


def _labelled_facts(kb: Path) -> list[tuple[float, int]]:
    found = []
    with create_engine(f"sqlite:///{kb}").connect() as connection:
        for relation in JUDGED:
            for (term, other), right in read_labels("wikipedia", relation.name.lower()).items():
                key = {"term": term, "relation": int(relation), "other": other}
                found += [(each, right) for each in connection.scalars(_FROM_TEXT_ALONE, key)]
    return found


def print_sizes(figures: Figures) -> None:
    full, killed, resumed = (figures[name] for name in ("full", "killed", "resumed"))
    builds = [(full, by_stage(full)), (resumed, by_stage(killed, resumed))]
    print("| | Reference | Generated | Ratio |\n|---|--:|--:|--:|")

    def row(title: str, small: float, large: float) -> None:
        print(f"| {title} | {small:,.2f} | {large:,.2f} | {large / small:.2f} |")

    row("Words, millions", *(run["words"] / 1e6 for run, _ in builds))
    row("Links, millions", *(run["links"] / 1e6 for run, _ in builds))
    if serving := figures.get("serving"):
        row("Terms, millions", *(each["terms"] / 1e6 for each in serving.values()))
    row("Minutes", *(sum(s["seconds"] for s in stages.values()) / 60 for _, stages in builds))
    for names in (*([name] for name in STAGES), STAGES):
        title = f"CPU seconds a million words: {names[0].lower() if len(names) == 1 else 'all'}"
        row(title, *(sum(s[n]["cpu_seconds"] for n in names) / r["words"] * 1e6 for r, s in builds))
    for name in STAGES:
        row(f"Peak GB: {name.lower()}", *(s[name]["peak_memory"] / 1e9 for _, s in builds))
    row("Knowledge base, GB", *(run["kb_bytes"] / 1e9 for run, _ in builds))
    row("Work folder, GB", *(run["work_bytes"] / 1e9 for run, _ in builds))
    if serving:
        row("Pairs a second from a new server", *(each["pairs"] for each in serving.values()))
        row("That server's GB", *(each["memory"] / 1e9 for each in serving.values()))
    print(
        f"\nAfter the kill, {resumed['shards_mined']} shards were mined again, and "
        f"{resumed['scoring_tasks_reused']} tasks of scoring were reused."
    )
    hours = sum(s["cpu_seconds"] for s in builds[1][1].values()) / 3600
    print(f"In a straight line, Wikipedia takes {hours * WIKIPEDIA_WORDS / resumed['words']:.1f}")
    print("CPU-hours, before the cost of its wikitext.")


def print_confidence(facts: Figures) -> None:
    print(f"\n| Right, by confidence between {BANDS} | Mean confidence | Right |")
    for name, rows in facts.items():
        confidence, right = np.array(rows).T
        band = np.searchsorted(BANDS[1:-1], confidence)
        verdicts = [right[band == number] for number in range(len(BANDS) - 1)]
        cells = [f"{each.mean():.0%} of {len(each)}" if len(each) else "" for each in verdicts]
        print(f"| {name} | {' | '.join(cells)} | {confidence.mean():.0%} | {right.mean():.0%} |")


def main() -> None:
    arguments = parse_arguments(__doc__, PARTS)
    figures = run_parts(Parts(arguments), arguments.parts, arguments.out / "figures.json")
    if {"full", "killed", "resumed"} <= figures.keys():
        print_sizes(figures)
    if "confidence" in figures:
        print_confidence(figures["confidence"])


if __name__ == "__main__":
    main()
