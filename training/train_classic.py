"""Train Ge, Hale and Charniak's model and Kehler's, which ship apart from the resolvers.

python -m training.train_classic ../shared/data/coref/ontogum-train-open.conllu.gz

It gives what `corefkb train --algorithm` gives for them, without training the rest of a resolver.
"""

import argparse
import json
from contextlib import closing
from pathlib import Path

from benchmarks.coreference_data import parsed_corpus
from coref_features.resolver import classic
from coref_features.resolver.knowledge.service import open_service
from coref_features.resolver.mentions.detection import fit_detector
from extractors.base.errors import CorefkbError


def train(corpus: Path, kb: str | None, output: Path) -> None:
    with closing(open_service(kb)) as service:
        _, examples = fit_detector(parsed_corpus(corpus))
        models = classic.fit(classic.STATISTICAL, examples, [], None)
        models |= classic.fit(classic.STATISTICAL, examples, [], service)
    lines = (f"{json.dumps(key)}: {text}" for key, text in sorted(models.items()))
    output.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"Wrote {output}: {len(models)} models from {len(examples):,} documents.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--kb", help="the knowledge base; by default, the starter")
    parser.add_argument(
        "--output", type=Path, default=classic.SHIPPED, help="by default, the shipped file"
    )
    arguments = parser.parse_args()
    try:
        train(arguments.corpus, arguments.kb, arguments.output)
    except CorefkbError as error:
        parser.exit(error.exit_code, f"{error}\n")


if __name__ == "__main__":
    main()
