"""Named referents: how often a pronoun or a description is tied to the right name."""

import gzip
import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import coreference_data as data
from coref_features.resolver import formats
from coref_features.resolver.api import Resolver
from coref_features.resolver.document import Document, ParsedDocument, ResolvedDocument, Span
from coref_features.resolver.metrics.referents import Key, named_referents
from coref_features.resolver.parsing.spacy_model import load_model

Corpus = tuple[list[ParsedDocument], list[Key]]


def ontogum(folder: Path) -> Corpus:
    corpus = data.parsed_corpus(folder / "coref" / "ontogum-dev.conllu.gz")
    return [parsed for parsed, _ in corpus], [Key(chains) for _, chains in corpus]


def wiki_fair(folder: Path) -> Corpus:
    """Each article up to the end of its labelled part."""
    with gzip.open(folder / "coref" / "wiki-fair.jsonl.gz", "rt", encoding="utf-8") as file:
        articles = [json.loads(line) for line in file]
    parses = data.parsed_texts([each["text"][: each["labelled"][1]] for each in articles])
    return parses, [wiki_fair_key(p.document, a) for p, a in zip(parses, articles, strict=True)]


def craft(folder: Path) -> Corpus:
    documents = formats.read(folder / "coref" / "craft-dev.jsonl.gz")
    corpus = list(formats.parsed_many(load_model(), documents))
    return [parsed for parsed, _ in corpus], [Key(chains) for _, chains in corpus]


def wiki_fair_key(document: Document, article: dict[str, Any]) -> Key:
    """The mentions of one Wikidata item are a chain. All numbers share the label QUANTITY."""
    chains = defaultdict(list)
    for mention in article["mentions"]:
        span = _tokens(document, mention["start"], mention["end"])
        if span.start < span.end and re.fullmatch(r"Q\d+", mention["entity"]):
            chains[mention["entity"]].append(span)
    return Key(list(map(tuple, chains.values())), _tokens(document, *article["labelled"]))


def _tokens(document: Document, start: int, end: int) -> Span:
    """The tokens that overlap these characters."""
    return Span(
        bisect_right(document.offsets, start, key=lambda offsets: offsets[1]),
        bisect_left(document.offsets, end, key=lambda offsets: offsets[0]),
    )


def print_header() -> None:
    data.print_header("Corpus", "System", "Anaphors", "Precision", "Recall")


def print_rows(
    corpus: str, system: str, found: Sequence[ResolvedDocument], keys: Sequence[Key]
) -> None:
    for kind, counts in named_referents(found, keys).items():
        precision = f"{counts.precision:.2f} ({counts.predicted_right} of {counts.predicted})"
        recall = f"{counts.recall:.2f} ({counts.gold_right} of {counts.gold})"
        data.print_row(corpus, system, kind.capitalize(), precision, recall)


def main() -> None:
    arguments = data.argument_parser(__doc__).parse_args()
    corpora = {
        "OntoGUM, development": ontogum(arguments.data),
        "Wiki-Fair": wiki_fair(arguments.data),
    }
    print_header()
    for label, knowledge in [("No knowledge", False), ("With knowledge", True)]:
        with Resolver(arguments.kb, knowledge=knowledge, model=data.model(arguments)) as resolver:
            for name, (parses, keys) in corpora.items():
                print_rows(name, label, list(resolver.resolve_many(parses)), keys)


if __name__ == "__main__":
    main()
