"""Pairs of real mentions for the feature service's benchmarks, from GUM's development documents."""

import random
from pathlib import Path

from coref_features.mentions import Mention
from coref_features.resolver import formats

WINDOW = 50  # earlier mentions that each is paired with, as a resolver would
_ROLES = {"nsubj": "subject", "obj": "object", "nsubj:pass": "object", "nmod:poss": "possessor"}

Pair = tuple[Mention, Mention]


def documents_of_pairs(data: Path, *, common_nouns: bool, window: int = WINDOW) -> list[list[Pair]]:
    """Each document's pairs. Mentions carry their verb, but the service must find their heads."""
    documents = []
    for annotated in formats.read(data / "coref" / "gum-dev.conllu.gz"):
        rows = [annotated.source.lines[line].split("\t") for line in annotated.source.token_lines]
        mentions = []
        for span in sorted(span for chain in annotated.chains for span in chain):
            head, governor = head_of(rows, span)
            if head[4] in ("NN", "NNS") or not common_nouns:
                role = _ROLES.get(head[7])
                text = annotated.document.text_of(span)
                mentions.append(Mention(text, verb=role and governor[2], role=role))
        documents.append(
            [(a, b) for n, b in enumerate(mentions) for a in mentions[max(n - window, 0) : n]]
        )
    return documents


def head_of(rows: list[list[str]], span: tuple[int, int]) -> tuple[list[str], list[str]]:
    """The columns of the span's first word whose parent lies outside it, and of that parent."""
    for token in range(*span):
        parent = token - int(rows[token][0]) + int(rows[token][6])
        if not span[0] <= parent < span[1]:
            break
    return rows[token], rows[parent]


def new_pairs(asked: list[Pair], count: int) -> list[Pair]:
    """Distinct pairs that are not among those asked, though each of their mentions is."""
    mentions, seen = [mention for pair in asked for mention in pair], set(asked)
    choose = random.Random(1).choice
    found: list[Pair] = []
    while len(found) < count:
        if (pair := (choose(mentions), choose(mentions))) not in seen:
            seen.add(pair)
            found.append(pair)
    return found


def batches(documents: list[list[Pair]], size: int) -> list[list[Pair]]:
    """Whole batches of consecutive pairs, in the order of the text."""
    pairs = [pair for document in documents for pair in document]
    return [pairs[start : start + size] for start in range(0, len(pairs) - size + 1, size)]
