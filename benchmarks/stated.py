"""What a document's own text adds: how often a description fits its name, and other names.

    python -m benchmarks.stated [--kb wiki.sqlite] [--misses 50]

Mentions and chains are gold. A description is "the" or "this" and up to three words, after a name
in its chain that lacks its noun. It fits a chain if `entity_fit` is 0.5 for an earlier name of it.
"""

import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import coreference_data as data
from coref_features.lookup.phrases import read_phrases
from coref_features.mentions import Mention
from coref_features.resolver import formats
from coref_features.service import FeatureService

_DESCRIPTION = re.compile(r"(?:[Tt]he|[Tt]his)(?: \S+){1,3}")
_FITS = 0.5
_RULES = {
    "The knowledge base": (False, "entity_fit"),
    "The text": (True, "stated_fit"),
    "Both": (True, "entity_fit"),
    "The topic": (True, "stated_topic"),
}


class Text(NamedTuple):
    text: str
    mentions: list[tuple[int, str, object]]  # where each starts, its words and its chain


def ontogum(folder: Path) -> Iterator[Text]:
    for each in formats.read(folder / "coref" / "ontogum-dev.conllu.gz"):
        text, offsets = each.document.text, each.document.offsets
        spans = (
            (offsets[start][0], offsets[end - 1][1], number)
            for number, chain in enumerate(each.chains)
            for start, end in chain
        )
        yield Text(text, [(start, text[start:end], number) for start, end, number in sorted(spans)])


def wiki_fair(folder: Path) -> Iterator[Text]:
    with gzip.open(folder / "coref" / "wiki-fair.jsonl.gz", "rt", encoding="utf-8") as file:
        for article in map(json.loads, file):
            known = (m for m in article["mentions"] if re.fullmatch(r"Q\d+", m["entity"]))
            yield Text(article["text"], sorted((m["start"], m["text"], m["entity"]) for m in known))


def descriptions(document: Text) -> Iterator[tuple[int, list[int]]]:
    """Each description's place among the mentions, and those of all the names before it."""
    mentions, names = document.mentions, []
    words: defaultdict[object, set[str]] = defaultdict(set)
    for place, phrase in enumerate(read_phrases([Mention(text) for _, text, _ in mentions])):
        _, text, chain = mentions[place]
        if phrase.kind == "name":
            names.append(place)
            words[chain].update(phrase.core.lower().split())
        elif _DESCRIPTION.fullmatch(text) and words[chain] and phrase.head not in words[chain]:
            yield place, list(names)


def count(service: FeatureService, document: Text, counts: Counter, misses: list[str]) -> None:
    _, texts, chains = zip(*document.mentions, strict=True) if document.mentions else ((), (), ())
    for place, names in descriptions(document):
        pairs = [(name, place) for name in names]
        own = next(texts[name] for name in names if chains[name] == chains[place])
        counts.update(descriptions=1, others=len({chains[name] for name in names}) - 1)
        for rule, (has_text, feature) in _RULES.items():
            text, group = document.text if has_text else None, feature.partition("_")[0]
            values = service.document_features(texts, pairs, groups=group, text=text)[feature]
            fitting = {chains[names[row]] for row in np.flatnonzero(values >= _FITS)}
            counts[rule, "right"] += chains[place] in fitting
            counts[rule, "wrong"] += len(fitting - {chains[place]})
            if rule == "Both" and chains[place] not in fitting:
                at = document.text.find(own)
                misses.append(
                    f"{own} … {texts[place]}: {document.text[max(at - 50, 0) : at + 130]!r}"
                )


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--misses", type=int, default=0, help="how many to print")
    arguments = parser.parse_args()
    misses: list[str] = []
    data.print_header("Corpus", "Fits by", "Its own name", "Other names")
    with FeatureService(arguments.kb) as service:
        for name, read in (("OntoGUM", ontogum), ("Wiki-Fair", wiki_fair)):
            counts: Counter = Counter()
            for document in read(arguments.data):
                count(service, document, counts, misses)
            for rule in _RULES:
                right = f"{counts[rule, 'right']} of {counts['descriptions']}"
                data.print_row(name, rule, right, f"{counts[rule, 'wrong']} of {counts['others']}")
    for miss in random.Random(0).sample(misses, min(arguments.misses, len(misses))):
        print(miss)


if __name__ == "__main__":
    main()
