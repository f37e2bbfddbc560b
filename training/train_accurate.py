"""Trains the shipped accurate model, as `corefkb train --kind accurate` does with `--also`.

    python -m training.repeated_names --output names.jsonl
    python -m training.train_accurate names.jsonl --cache-dir /tmp/encoded

Encoding is most of the time, so only the first documents of the other corpora are used.
"""

import argparse
import time
from contextlib import closing
from pathlib import Path

from coref_features.resolver import formats
from coref_features.resolver.encoder.training import Corpus, EncoderTraining, parsed_corpus
from coref_features.resolver.knowledge.service import open_service
from coref_features.resolver.model import SHIPPED
from coref_features.resolver.parsing.spacy_model import load_model
from coref_features.resolver.training import train

# Each corpus is a scheme. All may be used commercially.
OTHERS = {"gum-train-open.conllu.gz": None, "litbank-train.conll.gz": 40, "craft-train.jsonl.gz": 5}
REPEATED_NAMES = 1000


def corpus(path: Path, limit: int | None = None) -> Corpus:
    return parsed_corpus(load_model(), formats.read(path)[:limit])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", type=Path, help="what training.repeated_names wrote")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--cache-dir", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED["accurate"])
    arguments = parser.parse_args()
    folder = arguments.data / "coref"
    if arguments.cache_dir:
        arguments.cache_dir.mkdir(parents=True, exist_ok=True)
    documents, development = (
        [(parsed, each.chains) for parsed, each in corpus(folder / f"ontogum-{part}.conllu.gz")]
        for part in ("train-open", "dev")
    )
    others = [corpus(folder / name, limit) for name, limit in OTHERS.items()]
    others.append(corpus(arguments.names, REPEATED_NAMES))
    with closing(open_service(None)) as service:
        model = train(
            documents,
            development,
            service=service,
            accurate=EncoderTraining(others, cache=arguments.cache_dir),
            progress=lambda stage: print(f"[{time.process_time():5.0f} s] {stage}", flush=True),
        )
    model.save(arguments.output)
    print(model.about)


if __name__ == "__main__":
    main()
