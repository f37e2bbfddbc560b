"""Train the two bridging models on a CorefUD file's `Bridge=` links.

python -m training.train_bridging ../shared/data/coref/gum-train-open.conllu.gz

Anchors are chosen among the entities that the resolver finds, so train them after the resolver.
Both learn from the fast model's entities, and the second also from the accurate model's encoder.
"""

import argparse
from contextlib import closing
from pathlib import Path

from benchmarks import coreference_data as data
from benchmarks.bridging import encoder_of, resolved_cases
from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging.model import SHIPPED
from coref_features.resolver.bridging.training import fit
from coref_features.resolver.knowledge.service import open_service
from extractors.base.errors import CorefkbError


def train(corpus: Path, kb: str | None, folder: Path, fast_only: bool) -> None:
    encoder = None if fast_only else encoder_of(data.model(argparse.Namespace(model="accurate")))
    with closing(open_service(kb)) as service:
        cases = [case for _, case in resolved_cases(corpus, Resolver(service), encoder)]
        fitted = fit(cases, service)
    total = sum(case.anaphors for case in cases)
    print(f"{total:,} anaphors in {len(cases):,} documents. Under cross-validation:\n")
    data.print_header(
        "Model", "Threshold", "Links", "Precision", "Recall", "Anaphors given", "Without knowledge"
    )
    folder.mkdir(parents=True, exist_ok=True)
    for (name, path), (bridger, links, right, *anchors) in zip(
        SHIPPED.items(), fitted, strict=False
    ):
        bridger.save(folder / path.name)
        shares = (100 * count / total for count in (right, *anchors))
        data.print_row(name, str(bridger.threshold), links, 100 * right / max(links, 1), *shares)
    print(f"\nWrote to {folder}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--kb", help="the knowledge base; by default, the starter")
    parser.add_argument(
        "--output", type=Path, default=SHIPPED["fast"].parent, help="by default, the shipped folder"
    )
    parser.add_argument("--fast-only", action="store_true", help="needs no encoder")
    arguments = parser.parse_args()
    try:
        train(arguments.corpus, arguments.kb, arguments.output, arguments.fast_only)
    except CorefkbError as error:
        parser.exit(error.exit_code, f"{error}\n")


if __name__ == "__main__":
    main()
