"""Is-a features between well-known names and descriptions: "Toyota ... the automaker"."""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.coreference_data import print_header, print_row
from corefkb import FeatureService

IS_A = ("mined_instance_of", "entity_instance_of", "wikipedia_instance_of", "wordnet_subsumes")
LIKELY = 0.5


def shares(kb: str | None, cases: Path) -> dict[str, tuple[float, float]]:
    """For each feature, the shares of the right and of the wrong pairs that it holds likely."""
    rows = [json.loads(line) for line in cases.read_text(encoding="utf-8").splitlines()]
    with FeatureService(kb) as service:
        sides = [
            service.features([(row[side], row["description"]) for row in rows])
            for side in ("right", "wrong")
        ]
    likely = {name: [side[name] >= LIKELY for side in sides] for name in IS_A}
    likely["any of them"] = list(np.any(list(likely.values()), axis=0))
    return {name: (right.mean(), wrong.mean()) for name, (right, wrong) in likely.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=Path("../shared/cases/descriptions.jsonl"))
    parser.add_argument("--kb", help="the knowledge base; by default, the starter")
    arguments = parser.parse_args()
    print_header("Feature", "Right pairs", "Wrong pairs")
    for name, (right, wrong) in shares(arguments.kb, arguments.cases).items():
        print_row(name, f"{right:.1%}", f"{wrong:.1%}")


if __name__ == "__main__":
    main()
