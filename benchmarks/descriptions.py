"""What the description stage adds, on short cases and in real text, and with which knowledge.

The cases are JSON lines with a `text`, a `description` in it, and a `right` and a `wrong` name.
Those with `notes` are resolved with a layer that is built from all the notes.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import corefkb
from benchmarks import coreference_data as data
from benchmarks import named_referents
from coref_features.resolver import metrics
from coref_features.resolver.api import Resolver
from coref_features.resolver.document import ResolvedDocument
from coref_features.resolver.metrics import referents
from coref_features.resolver.model import Model

Case = dict[str, Any]


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def outcome(found: ResolvedDocument, case: Case) -> str:
    """ "right", "wrong" or "none". A chain with both names is wrong."""
    chain = _chain_of(found, case["description"])
    wrong, right = (
        chain is not None and chain == _chain_of(found, case[k]) for k in ("wrong", "right")
    )
    return "wrong" if wrong else "right" if right else "none"


def _chain_of(found: ResolvedDocument, phrase: str) -> int | None:
    """That of the smallest mention around the phrase."""
    start = found.document.text.index(phrase)
    around = [
        (last - first, number)
        for number, chain in enumerate(found.offsets)
        for first, last in chain
        if first <= start and start + len(phrase) <= last
    ]
    return min(around)[1] if around else None


def shares(resolver: Resolver, cases: Sequence[Case]) -> tuple[float, float]:
    """The percentages of the cases that are right, and wrong."""
    found = resolver.resolve_many(case["text"] for case in cases)
    outcomes = [outcome(each, case) for each, case in zip(found, cases, strict=True)]
    return 100 * outcomes.count("right") / len(cases), 100 * outcomes.count("wrong") / len(cases)


@contextmanager
def layer_of(notes: Sequence[str], base: str | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = (json.dumps({"text": note}) + "\n" for note in dict.fromkeys(notes))
        (folder / "notes.jsonl").write_text("".join(lines), encoding="utf-8")
        kb = folder / "notes.sqlite"
        corefkb.build(
            folder / "notes.jsonl", kb, base=base or "starter", work_dir=folder / "work", workers=1
        )
        yield kb


def _systems(model: Model) -> dict[str, dict[str, Any]]:
    return {
        "No knowledge": {"model": model, "knowledge": False},
        "Knowledge, no stage": {"model": replace(model, descriptions=None)},
        "Knowledge and stage": {"model": model},
    }


def _cases(folder: Path, kb: str | None, model: Model) -> None:
    known, own = (read_cases(folder / name) for name in ("descriptions.jsonl", "own-names.jsonl"))
    data.print_header("Cases", "System", "Right, %", "Wrong, %")
    with layer_of([note for case in own for note in case["notes"]], kb) as layer:
        for name, cases, source in [("Well-known names", known, kb), ("Own names", own, layer)]:
            for label, options in _systems(model).items():
                with Resolver(source, **options) as resolver:
                    data.print_row(name, label, *shares(resolver, cases))


def _real_text(label: str, resolver: Resolver, corpora: dict[str, named_referents.Corpus]) -> None:
    for name, (parses, keys) in corpora.items():
        found = list(resolver.resolve_many(parses))
        counts = referents.named_referents(found, keys)[referents.DESCRIPTION]
        precision = f"{counts.precision:.2f} ({counts.predicted_right} of {counts.predicted})"
        recall = f"{counts.recall:.2f} ({counts.gold_right} of {counts.gold})"
        totals = metrics.count_documents([k.chains for k in keys], [f.chains for f in found])
        conll = "" if keys[0].labelled else 100 * metrics.score(totals)["conll"].f1
        data.print_row(name, label, precision, recall, conll)


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--cases", type=Path, default=Path("../shared/cases"))
    parser.add_argument("--compare", nargs="*", default=[], metavar="LABEL=KB")
    parser.add_argument("--craft", action="store_true", help="score CRAFT's development part only")
    arguments = parser.parse_args()
    model = data.model(arguments)
    if arguments.craft:
        corpora = {"CRAFT, development": named_referents.craft(arguments.data)}
    else:
        _cases(arguments.cases, arguments.kb, model)
        corpora = {
            "OntoGUM, development": named_referents.ontogum(arguments.data),
            "Wiki-Fair": named_referents.wiki_fair(arguments.data),
        }
    print()
    data.print_header("Corpus", "System", "Precision", "Recall", "CoNLL F1")
    systems = {label: options | {"kb": arguments.kb} for label, options in _systems(model).items()}
    for label, _, kb in (each.partition("=") for each in arguments.compare):
        systems[label] = {"model": model, "kb": kb}
    for label, options in systems.items():
        with Resolver(**options) as resolver:
            _real_text(label, resolver, corpora)


if __name__ == "__main__":
    main()
