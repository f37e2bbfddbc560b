"""Faults that users report of resolvers: how many short cases of each kind come out right."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks import coreference_data as data
from coref_features.resolver.api import Resolver
from coref_features.resolver.resolution import Resolution

Case = dict[str, Any]


def read_cases(path: Path) -> list[Case]:
    cases = map(json.loads, path.read_text("utf-8").splitlines())
    return [case for case in cases if case["task"] in ("chains", "rewrite")]


def holds(case: Case, found: Resolution) -> bool:
    if case["task"] == "rewrite":
        return found.rewritten() == case["rewritten"]
    together = (corefer(found, *pair) for pair in case["together"])
    return all(together) and not any(corefer(found, *pair) for pair in case["apart"])


def corefer(found: Resolution, first: str, second: str) -> bool:
    """A phrase stands for the smallest mention around it. "I@2" is the text's second "I"."""
    one, other = (_smallest_around(found, phrase) for phrase in (first, second))
    return one is not None and other is not None and one[1] == other[1]


def _smallest_around(found: Resolution, phrase: str) -> tuple[int, int] | None:
    """The mention's length, and the number of its chain."""
    words, _, which = phrase.partition("@")
    places = re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", found.document.text)
    first, last = list(places)[int(which or 1) - 1].span()
    around = (
        (end - start, number)
        for number, chain in enumerate(found.offsets)
        for start, end in chain
        if start <= first and last <= end
    )
    return min(around, default=None)


def held(resolver: Resolver, cases: Sequence[Case]) -> Iterable[Case]:
    found = resolver.resolve_many(case["text"] for case in cases)
    return [case for case, each in zip(cases, found, strict=True) if holds(case, each)]


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--cases", type=Path, default=Path("../shared/cases/reported.jsonl"))
    arguments = parser.parse_args()
    cases = read_cases(arguments.cases)
    with Resolver(arguments.kb, model=data.model(arguments)) as resolver:
        right = Counter(case["kind"] for case in held(resolver, cases))
    data.print_header("Kind", "Hold", "Cases")
    for kind, count in Counter(case["kind"] for case in cases).items():
        data.print_row(kind, right[kind], count)
    data.print_row("All", right.total(), len(cases))


if __name__ == "__main__":
    main()
