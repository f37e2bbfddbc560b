"""Tagged text for the analyser: a treebank in CoNLL-U, and what `tag_with_spacy` wrote."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from extractors.analyser.analysis import TAGS, Indices
from extractors.analyser.tokens import plain

Token = tuple[str, str, str]  # word, tag, lemma
Sentence = list[Token]

_SPACY_ONLY_TAGS = {"NFP": "SYM", "ADD": "NNP", "AFX": "JJ", "XX": "FW", "_SP": "SYM"}
_VERB_PREFIXES = ("re", "co", "de", "pre", "un", "out", "over")


@dataclass(frozen=True)
class TaggedCorpus:
    words: list[str]
    word: Indices
    tag: Indices
    lemmas: list[str]
    lemma: Indices
    sentence_start: Indices

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "TaggedCorpus":
        words: dict[str, int] = defaultdict(count().__next__)
        lemmas: dict[str, int] = defaultdict(count().__next__)
        tags = {tag: number for number, tag in enumerate(TAGS)}
        rows: list[int] = []
        starts = [0]
        for sentence in sentences:
            for word, tag, lemma in sentence:
                rows += words[word], tags[tag], lemmas[lemma]
            starts.append(len(rows) // 3)
        columns = np.array(rows, np.int32).reshape(-1, 3).T.copy()
        return cls(list(words), columns[0], columns[1], list(lemmas), columns[2], np.array(starts))


def read_treebank(path: Path) -> Iterator[Sentence]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n")]
            if tokens := [(plain(r[1]), r[4], plain(r[2])) for r in rows if r[0].isdigit()]:
                yield tokens


def read_silver(path: Path) -> Iterator[Sentence]:
    """Most paragraphs get their hyphenated words back whole, as the analyser reads them.

    The rest stay split, as treebanks have them.
    """
    with path.open(encoding="utf-8") as file:
        for number, line in enumerate(file):
            row = json.loads(line)
            tags = [_SPACY_ONLY_TAGS.get(tag, tag) for tag in row["tags"]]
            tokens = list(zip(map(plain, row["words"]), tags, row["lemmas"], strict=True))
            if number % 4 and "-" in row["words"]:
                tokens = _join_hyphenated(tokens, row["text"])
            yield from _sentences(tokens)


def _join_hyphenated(tokens: Sentence, text: str) -> Sentence:
    joined: Sentence = []
    for number, (word, tag, lemma) in enumerate(tokens):
        if len(joined) > 1 and joined[-1][0] == "-" and f"{joined[-2][0]}-{word}" in text:
            first, first_tag, _ = joined[-2]
            following = tokens[number + 1][1] if number + 1 < len(tokens) else "."
            tag = _compound_tag(first, first_tag, tag, following)
            joined[-2:] = [(f"{first}-{word}", tag, "")]
        else:
            joined.append((word, tag, lemma))
    return joined


def _compound_tag(first: str, first_tag: str, last_tag: str, following: str) -> str:
    modifies = following.startswith(("NN", "JJ"))
    if last_tag.startswith("VB"):
        if first.lower() in _VERB_PREFIXES:
            return last_tag
        return "NN" if last_tag in ("VBG", "VB") and not modifies else "JJ"
    if last_tag == "CD":
        return first_tag if first_tag in ("NNP", "NN") else "CD"
    if last_tag == "NN" and modifies and not first_tag.startswith("NN"):
        return "JJ"
    if last_tag.startswith(("NN", "JJ")):
        return last_tag
    if modifies:
        return "JJ"
    return "RB" if last_tag == "RB" else first_tag if first_tag.startswith("NN") else "NN"


def _sentences(tokens: Sentence) -> Iterator[Sentence]:
    start = 0
    for end in range(1, len(tokens)):
        stopped = tokens[end - 1][1] == "." or (
            end > 1 and tokens[end - 1][1] == "''" and tokens[end - 2][1] == "."
        )
        if stopped and (tokens[end][0][:1].isupper() or tokens[end][1] in ("``", "CD")):
            yield tokens[start:end]
            start = end
    if tokens:
        yield tokens[start:]
