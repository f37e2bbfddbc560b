"""The nouns of a definition, told from its other words by WordNet's own sense counts."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from extractors.english.taxonomy_words import EMPTY_GLOSS_HEADS, GLOSS_FUNCTION_WORDS

_ASIDE = re.compile(r"\([^()]*\)")
_TOKEN = re.compile(r"[a-z]+(?:-[a-z]+)*|[,;:]")


class GlossReader:
    def __init__(self, reader: Any, uses: Mapping[str, int]) -> None:
        """`uses` holds the count of each sense key in WordNet's tagged texts."""
        self._reader = reader
        self._uses: Counter[tuple[str, bool]] = Counter()
        for key, count in uses.items():
            word, _, code = key.partition("%")
            self._uses[word, code.startswith("1")] += count
        self._nouns: dict[str, str | None] = {}

    def nouns(self, definition: str) -> tuple[str | None, list[str]]:
        """The noun that heads the definition, and all its nouns."""
        tokens = _TOKEN.findall(_ASIDE.sub(" ", definition.lower()))
        lemmas = [self._noun(token) for token in tokens]
        heads = (
            lemma
            for lemma, following in zip(lemmas, [*lemmas[1:], None], strict=False)
            if lemma and not following and lemma not in EMPTY_GLOSS_HEADS
        )
        return next(heads, None), [lemma for lemma in lemmas if lemma]

    def _noun(self, word: str) -> str | None:
        if word not in self._nouns:
            self._nouns[word] = None if word in GLOSS_FUNCTION_WORDS else self._likely_noun(word)
        return self._nouns[word]

    def _likely_noun(self, word: str) -> str | None:
        # "years" and "parts" are entries of their own, but in a definition they are plurals.
        singular = word.removesuffix("s")
        if self._uses[singular, True] > self._uses[word, True] and not word.endswith("ss"):
            noun = singular
        elif not (noun := self._reader.morphy(word, "n")):
            return None
        rivals = {self._reader.morphy(word, part) for part in "var"} - {None}
        if not rivals:
            return noun
        rival_uses = max(self._uses[rival, False] for rival in rivals)
        return noun if self._uses[noun, True] > rival_uses else None
