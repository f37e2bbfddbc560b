"""Train the bridging model on a CorefUD file's `Bridge=` links.

python -m training.train_bridging ../shared/data/coref/gum-train-open.conllu.gz

Anchors are chosen among the entities that the resolver finds, so train it after the resolver.
"""

import argparse
from contextlib import closing
from pathlib import Path

from benchmarks.coreference_data import parsed_corpus
from coref_features.resolver import formats
from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging.model import SHIPPED
from coref_features.resolver.bridging.training import Case, fit
from coref_features.resolver.knowledge.service import open_service
from extractors.base.errors import CorefkbError


def train(corpus: Path, kb: str | None, output: Path) -> None:
    annotated = zip(parsed_corpus(corpus), formats.read(corpus), strict=True)
    with closing(open_service(kb)) as service:
        resolver = Resolver(service)
        cases = [Case.of(resolver.resolve(parsed), gold.bridges) for (parsed, _), gold in annotated]
        bridger = fit(cases, service)
    bridger.save(output)
    print(
        f"Wrote {output}: {sum(case.anaphors for case in cases):,} anaphors in {len(cases):,} "
        f"documents, threshold {bridger.threshold}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--kb", help="the knowledge base; by default, the starter")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="by default, the shipped file")
    arguments = parser.parse_args()
    try:
        train(arguments.corpus, arguments.kb, arguments.output)
    except CorefkbError as error:
        parser.exit(error.exit_code, f"{error}\n")


if __name__ == "__main__":
    main()
