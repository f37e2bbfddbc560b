"""Speed, memory and disk of `corefkb build` on the reference corpus. It needs an idle machine.

    python -m benchmarks.build --out /tmp/bench                     # every part
    python -m benchmarks.build --out /tmp/bench full unchanged spacy

Figures gather in OUT/figures.json, so parts may run at different times. The knowledge base of
the `full` part stays in OUT/full, with its work folder.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.measuring import Figures, by_stage, measure_build
from benchmarks.peer import require_idle_machine, spacy_words_a_second
from pipelines.config.model import BuildConfig
from pipelines.execution.cache import Lease

XML_DUMP = "dumps/enwiki-2016-rewrapped.xml.bz2"


def configuration(folder: Path, paths: dict[str, list[Path]]) -> list[Any]:
    """The arguments that name a new file with these sources, all of them Wikipedia's."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "corefkb.toml").write_text(
        "".join(
            f'[[sources]]\nname = "{name}"\npaths = {json.dumps(list(map(str, own)))}\n'
            'licence = "CC BY-SA 3.0"\ncredit = "Wikipedia\'s contributors"\n'
            for name, own in paths.items()
        )
    )
    return ["--config", folder / "corefkb.toml"]


class Parts:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.data, self.out = arguments.data.resolve(), arguments.out.resolve()
        self.spacy_model = arguments.spacy_model
        if not any((self.data / "corpus").glob("*/*.bz2")):
            sys.exit(f"{self.data} has no corpus. Name the data folder with --data.")
        self.kb = self.out / "full" / "wiki.sqlite"
        paths = {name: [self.data / name] for name in ("corpus", "categories")}
        self.sources = configuration(self.out, paths)

    def _from_nothing(self, name: str, inputs: list[Any], *options: object) -> Figures:
        shutil.rmtree(self.out / name, ignore_errors=True)
        require_idle_machine()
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

    def layer(self) -> Figures:
        """The same file, as a layer over the full build."""
        return self._from_nothing("layer", [self.data / XML_DUMP], "--workers=2", "--base", self.kb)

    def one_worker(self) -> Figures:
        """The same as `full`."""
        figures = self._from_nothing("one_worker", self.sources, "--workers=1", "--wordnet")
        shutil.rmtree(self.out / "one_worker")
        return figures

    def xml(self) -> Figures:
        """A dump, and then its own prose as JSON lines."""
        dump, prose = self.data / XML_DUMP, self.out / "prose.jsonl"
        with prose.open("wb") as file:
            subprocess.run([sys.executable, "-m", "corefkb", "text", dump], stdout=file, check=True)
        options = ("--workers=1", "--no-wordnet", "--encyclopedic")
        inputs = {"xml": dump, "prose": prose}
        return {name: self._from_nothing(name, [path], *options) for name, path in inputs.items()}

    def spacy(self) -> Figures:
        return {
            "words": spacy_words_a_second(self.data / "corpus", self.spacy_model),
            "cpu_seconds": 1,
        }


PARTS = ("spacy", "full", "unchanged", "added", "layer", "one_worker", "xml")


def _speed(run: Figures) -> float:
    return run["words"] / run["cpu_seconds"]


def _share(part: Figures, full: Figures) -> str:
    shares = (part[measure] / full[measure] for measure in ("seconds", "cpu_seconds"))
    return "{:.1%} of the time, {:.1%} of the CPU".format(*shares)


# A row's title, its target, and its figure, which is left out while a part has not run.
ROWS: list[tuple[str, str, Callable[[Figures], str]]] = [
    ("Words a CPU-second, whole build", "", lambda f: f"{_speed(f['full']):,.0f}"),
    ("Words a CPU-second, spaCy", "", lambda f: f"{_speed(f['spacy']):,.0f}"),
    ("Against spaCy", "45x", lambda f: f"{_speed(f['full']) / _speed(f['spacy']):.1f}x"),
    (
        "The same on one worker",
        "",
        lambda f: f"{_speed(f['one_worker']) / _speed(f['spacy']):.1f}x",
    ),
    (
        "Two workers against one",
        "1.6x",
        lambda f: f"{f['one_worker']['seconds'] / f['full']['seconds']:.2f}x",
    ),
    (
        "Cores kept busy by two workers",
        "",
        lambda f: f"{f['full']['cpu_seconds'] / f['full']['seconds']:.2f}",
    ),
    ("Peak memory", "4 GB", lambda f: f"{f['full']['peak_memory'] / 1e9:.2f} GB"),
    ("Nothing changed", "3%", lambda f: _share(f["unchanged"], f["full"])),
    ("One file added", "20%", lambda f: _share(f["added"], f["full"])),
    ("The same file as a layer", "", lambda f: _share(f["layer"], f["full"])),
    (
        "Speed from XML against plain text",
        "0.5x",
        lambda f: f"{_speed(f['xml']['xml']) / _speed(f['xml']['prose']):.2f}x",
    ),
]


def print_tables(figures: Figures) -> None:
    print("| Measure | Target | Measured |\n|---|---|---|")
    for title, target, figure in ROWS:
        try:
            print(f"| {title} | {target} | {figure(figures)} |")
        except KeyError:
            continue
    if "full" in figures:
        print("\n| Step | Seconds | CPU seconds | Peak GB |\n|---|--:|--:|--:|")
        for name, stage in by_stage(figures["full"]).items():
            cells = (stage["seconds"], stage["cpu_seconds"], stage["peak_memory"] / 1e9)
            print("| {} | {:.0f} | {:.0f} | {:.2f} |".format(name, *cells))


def run_parts(parts: object, names: list[str], saved: Path) -> Figures:
    """Runs the methods of those names, and adds their figures to the saved ones."""
    for name in names:
        print(f"== {name}", file=sys.stderr)
        measured = getattr(parts, name)()
        figures = json.loads(saved.read_text()) if saved.exists() else {}
        saved.write_text(json.dumps(figures | {name: measured}, indent=1))
    return json.loads(saved.read_text()) if saved.exists() else {}


def parse_arguments(description: str | None, parts: tuple[str, ...]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"{', '.join(parts)}, or tables to only print")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--out", type=Path, required=True, help="a folder for the builds")
    parser.add_argument("--spacy-model", help="a name or a path; by default en_core_web_sm")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*parts, "tables"}:
        parser.error(f"there is no part {min(unknown)}")
    arguments.parts = [name for name in arguments.parts or parts if name in parts]
    return arguments


def main() -> None:
    arguments = parse_arguments(__doc__, PARTS)
    print_tables(run_parts(Parts(arguments), arguments.parts, arguments.out / "figures.json"))


if __name__ == "__main__":
    main()
