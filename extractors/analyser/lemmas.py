"""Lemmas, by spelling rules and a table of the words that break them."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from extractors.analyser.analysis import TAGS, Indices
from extractors.base.terms import Lexicon
from extractors.english.irregular_verbs import known_infinitive
from extractors.english.plurals import UNMARKED_ENDINGS, known_singular

_ENDINGS = {
    "NNS": "s",
    "VBZ": "s",
    "VBD": "ed",
    "VBN": "ed",
    "VBG": "ing",
    "JJR": "er",
    "JJS": "est",
}
INFLECTED_TAGS = (*_ENDINGS, "VBP", "VB", "MD", "RB", "RBR", "RBS")
# The learnt table has only the words of its corpus, and a few of its lemmas are wrong.
_LISTED = {"NNS": known_singular, "VBD": known_infinitive, "VBN": known_infinitive}
_LOST_AN_E = re.compile(
    r"(?:[cuvz]|[^s]s|[dlr]g|[^aeiou]l(?<![lr]l)|[^aeo]at|[^aeiou][aiou][bdgkmr]|[^aeiou][iu][nlt])$"
)
_DOUBLED = re.compile(r"[aeiou]([bdgmnprt])\1$")


def lemma_by_rule(word: str, tag: str) -> str:
    """For a word in lower case: `cherries` gives `cherry`, and `stopped` gives `stop`."""
    ending = _ENDINGS.get(tag)
    if ending is None or not word.endswith(ending) or len(word) < len(ending) + 2:
        return word
    stem = word[: -len(ending)]
    if ending == "s":
        if stem.endswith("ie") and len(stem) > 3:
            return stem[:-2] + "y"
        if stem.endswith(("sse", "she", "che", "xe", "zze")):
            return stem[:-1]
        return word if stem.endswith(("s", "u", "si", "ic", "0")) else stem
    if stem.endswith("i") and ending != "ing":
        return stem[:-1] + "y"
    if _DOUBLED.search(stem[-3:]):
        return stem[:-1]
    return stem + "e" if _LOST_AN_E.search(stem[-4:]) else stem


def lemma_of(word: str, tag: str, exceptions: Mapping[str, Mapping[str, str]]) -> str:
    """Lower case, except that nouns such as `DNA`, `CDs` and `mRNA` keep their capitals."""
    lower = word.lower()
    if lower != word and tag in ("NN", "NNS") and _is_acronym(word):
        return word.removesuffix("s") if tag == "NNS" else word
    if tag == "NN" and lower.endswith(UNMARKED_ENDINGS):
        tag = "NNS"
    irregular = exceptions.get(tag)
    if irregular is None:
        return lower
    first, hyphen, last = lower.rpartition("-")
    known = _LISTED[tag](last) if tag in _LISTED else None
    return first + hyphen + (known or irregular.get(last) or lemma_by_rule(last, tag))


def _is_acronym(word: str) -> bool:
    return len(word) <= 6 and word[1:] != word[1:].lower() and "-" not in word


def lemmatise(
    words: Sequence[str],
    word: Indices,
    tag: Indices,
    exceptions: Mapping[str, Mapping[str, str]],
    lexicon: Lexicon,
) -> Indices:
    """Each token's lemma in the lexicon. A word is lemmatised once for each tag that it has."""
    reading = word.astype(np.int64) * len(TAGS) + tag
    seen = np.zeros(len(words) * len(TAGS), dtype=bool)
    seen[reading] = True
    readings = np.flatnonzero(seen)
    numbers, tags = (column.tolist() for column in np.divmod(readings, len(TAGS)))
    lemmas = np.empty(len(seen), np.int32)
    lemmas[readings] = [
        lexicon.add(lemma_of(words[n], TAGS[t], exceptions))
        for n, t in zip(numbers, tags, strict=True)
    ]
    return lemmas[reading]
