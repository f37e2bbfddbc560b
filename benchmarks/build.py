"""Speed, memory and disk of `corefkb build`, with a projection to English Wikipedia.

    python -m benchmarks.build --out /tmp/bench                     # every part
    python -m benchmarks.build --out /tmp/bench full unchanged spacy

Figures gather in OUT/figures.json, so parts may run at different times. The knowledge base of
the `full` part stays in OUT/full, with its work folder.
"""

import argparse
import json
import math
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.measuring import measure_build
from pipelines.config.model import BuildConfig
from pipelines.execution.cache import Lease
from pipelines.readers import ReadOptions, Tally, find_inputs, read_records

WIKIPEDIA_WORDS = 4_500_000_000
XML_DUMP = "dumps/enwiki-2016-rewrapped.xml.bz2"
Figures = dict[str, Any]


class Parts:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.data, self.out = arguments.data.resolve(), arguments.out.resolve()
        self.spacy_model, self.spacy_words = arguments.spacy_model, arguments.spacy_words
        self.files = sorted((self.data / "corpus").glob("*/*.bz2"))
        if not self.files:
            sys.exit(f"{self.data} has no corpus. Name the data folder with --data.")
        self.kb = self.out / "full" / "wiki.sqlite"
        self.sources = ["--config", self._configuration()]

    def _configuration(self) -> Path:
        path = self.out / "corefkb.toml"
        self.out.mkdir(parents=True, exist_ok=True)
        path.write_text(
            "".join(
                f'[[sources]]\nname = "{name}"\npaths = [{json.dumps(str(self.data / name))}]\n'
                'licence = "CC BY-SA 3.0"\ncredit = "Wikipedia\'s contributors"\n'
                for name in ("corpus", "categories")
            )
        )
        return path

    def _from_nothing(self, name: str, inputs: list[Any], *options: object) -> Figures:
        shutil.rmtree(self.out / name, ignore_errors=True)
        return measure_build(inputs, self.out / name / "wiki.sqlite", *options)

    def full(self) -> Figures:
        """The whole corpus, the categories and WordNet."""
        return self._from_nothing("full", self.sources, "--workers=2", "--wordnet")

    def unchanged(self) -> Figures:
        figures = measure_build(self.sources, self.kb, "--workers=2", "--wordnet")
        if figures["status"] != "unchanged":
            sys.exit(f"Since the full build, {' and '.join(figures['changes'])}. Run it again.")
        return figures

    def added(self) -> Figures:
        """One more file of about the corpus's size, published apart so that `full` stays."""
        kb, work = self.out / "added" / "wiki.sqlite", f"{self.kb}.work"
        options = ("--workers=2", "--wordnet", "--work-dir", work)
        figures = self._from_nothing("added", [*self.sources, self.data / XML_DUMP], *options)
        Lease(work, BuildConfig(kb=str(kb)).owner).settle()
        shutil.rmtree(kb.parent)
        if figures["files_read"] != 1:
            sys.exit("The cache of the full build is missing or out of date. Run it again.")
        return figures

    def tenth(self) -> Figures:
        """Every tenth file, with WordNet and without the categories."""
        return self._from_nothing("tenth", self.files[4::10], "--workers=2", "--wordnet")

    def one_worker(self) -> Figures:
        """The same as `full`."""
        figures = self._from_nothing("one_worker", self.sources, "--workers=1", "--wordnet")
        shutil.rmtree(self.out / "one_worker")
        return figures

    def tenth_one_worker(self) -> Figures:
        return self._from_nothing("tenth_one", self.files[4::10], "--workers=1", "--wordnet")

    def xml(self) -> Figures:
        """A dump, and then its own prose as JSON lines."""
        dump, prose = self.data / XML_DUMP, self.out / "prose.jsonl"
        with prose.open("wb") as file:
            subprocess.run([sys.executable, "-m", "corefkb", "text", dump], stdout=file, check=True)
        options = ("--workers=1", "--no-wordnet", "--encyclopedic")
        inputs = {"xml": dump, "prose": prose}
        return {name: self._from_nothing(name, [path], *options) for name, path in inputs.items()}

    def spacy(self) -> Figures:
        """spaCy's whole pipeline on paragraphs from all over the corpus, once it is loaded."""
        import spacy

        files = self.files[::5]
        texts = [text for file in files for text in _opening(file, self.spacy_words // len(files))]
        model = spacy.load(self.spacy_model)
        began = time.process_time()
        for _ in model.pipe(texts, batch_size=64):
            pass
        words = sum(len(text.split()) for text in texts)
        return {"words": words, "cpu_seconds": time.process_time() - began}


PARTS = ("full", "unchanged", "added", "spacy", "tenth", "one_worker", "tenth_one_worker", "xml")


def _opening(path: Path, words: int) -> Iterator[str]:
    for document in read_records(find_inputs([path])[0], ReadOptions(), Tally()):
        for paragraph in getattr(document, "text", "").splitlines():
            yield paragraph
            words -= len(paragraph.split())
            if words <= 0:
                return


def _speed(run: Figures) -> float:
    return run["words"] / run["cpu_seconds"]


def _share(part: Figures, full: Figures) -> str:
    shares = (part[measure] / full[measure] for measure in ("seconds", "cpu_seconds"))
    return "{:.1%} of the time, {:.1%} of the CPU".format(*shares)


# A row's title, its target, and its figure, which is left out while a part has not run.
ROWS: list[tuple[str, str, Callable[[Figures], str]]] = [
    ("Words a CPU-second, whole build", "", lambda f: f"{_speed(f['full']):,.0f}"),
    ("Words a CPU-second, spaCy", "", lambda f: f"{_speed(f['spacy']):,.0f}"),
    ("Against spaCy", "20x", lambda f: f"{_speed(f['full']) / _speed(f['spacy']):.1f}x"),
    (
        "Two workers against one",
        "1.6x",
        lambda f: f"{f['one_worker']['seconds'] / f['full']['seconds']:.2f}x",
    ),
    (
        "The same on a tenth",
        "",
        lambda f: f"{f['tenth_one_worker']['seconds'] / f['tenth']['seconds']:.2f}x",
    ),
    (
        "Cores kept busy by the whole build",
        "",
        lambda f: f"{f['full']['cpu_seconds'] / f['full']['seconds']:.2f}",
    ),
    ("Peak memory", "4 GB", lambda f: f"{f['full']['peak_memory'] / 1e9:.2f} GB"),
    (
        "Peak memory against a tenth's",
        "2x",
        lambda f: f"{f['full']['peak_memory'] / f['tenth']['peak_memory']:.2f}x",
    ),
    ("Nothing changed", "3%", lambda f: _share(f["unchanged"], f["full"])),
    ("One file added", "40%", lambda f: _share(f["added"], f["full"])),
    (
        "Speed from XML against plain text",
        "0.5x",
        lambda f: f"{_speed(f['xml']['xml']) / _speed(f['xml']['prose']):.2f}x",
    ),
]


def _sizes(run: Figures) -> dict[str, float]:
    def steps(*names: str) -> list[Figures]:
        return [step for step in run["steps"] if step["name"].startswith(names)]

    mining, scoring = steps("Reading", "Mining", "Merging"), steps("Scoring", "Publishing")
    return {
        "Words, millions": run["words"] / 1e6,
        "Minutes on two workers": run["seconds"] / 60,
        "CPU minutes: reading, mining, merging": sum(s["cpu_seconds"] for s in mining) / 60,
        "CPU minutes: scoring, publishing": sum(s["cpu_seconds"] for s in scoring) / 60,
        "Peak memory while mining, GB": max(s["peak_memory"] for s in mining) / 1e9,
        "Peak memory while scoring, GB": max(s["peak_memory"] for s in scoring) / 1e9,
        "Work folder, GB": sum(run[f"{kind}_bytes"] for kind in ("mined", "merged", "scored"))
        / 1e9,
        "Knowledge base, GB": run["kb_bytes"] / 1e9,
        "Peak disk, GB": run["peak_disk"] / 1e9,
    }


def print_tables(figures: Figures) -> None:
    print("| Measure | Target | Measured |\n|---|---|---|")
    for title, target, figure in ROWS:
        try:
            print(f"| {title} | {target} | {figure(figures)} |")
        except KeyError:
            continue
    for name in ("tenth", "full"):
        if name in figures:
            print(f"\n| Step, {name} | Seconds | CPU seconds | Peak GB |\n|---|---|---|---|")
            for step in figures[name]["steps"]:
                cells = (step["seconds"], step["cpu_seconds"], step["peak_memory"] / 1e9)
                print("| {} | {:.1f} | {:.1f} | {:.2f} |".format(step["name"], *cells))
    if "tenth" in figures and "full" in figures:
        _print_projection(figures["tenth"], figures["full"])


def _print_projection(tenth: Figures, full: Figures) -> None:
    """Two curves through the two measurements. Fixed costs bend the first too far down."""
    small, large = _sizes(tenth), _sizes(full)
    growth, further = full["words"] / tenth["words"], WIKIPEDIA_WORDS / full["words"]
    print("\n| | A tenth | The corpus | Wikipedia, power law | Wikipedia, straight line |")
    print("|---|---|---|---|---|")
    for name in small:
        power = large[name] * further ** math.log(large[name] / small[name], growth)
        line = large[name] + max(large[name] - small[name], 0) * (further - 1) / (1 - 1 / growth)
        print(f"| {name} | {small[name]:,.2f} | {large[name]:,.2f} | {power:,.1f} | {line:,.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}, or tables to only print")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--out", type=Path, required=True, help="a folder for the builds")
    parser.add_argument("--spacy-model", default="en_core_web_sm", help="a name or a path")
    parser.add_argument("--spacy-words", type=int, default=50_000)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*PARTS, "tables"}:
        parser.error(f"there is no part {min(unknown)}")
    parts, saved = Parts(arguments), arguments.out / "figures.json"
    figures = json.loads(saved.read_text()) if saved.exists() else {}
    for name in arguments.parts or PARTS:
        if name in PARTS:
            print(f"== {name}", file=sys.stderr)
            measured = getattr(parts, name)()
            figures = json.loads(saved.read_text()) if saved.exists() else {}  # another run's too
            figures[name] = measured
            saved.write_text(json.dumps(figures, indent=1))
    print_tables(figures)


if __name__ == "__main__":
    main()
