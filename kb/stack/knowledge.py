"""`Knowledge` over several layers. Its methods are documented there."""

from collections.abc import Iterable

from kb.read.knowledge import Ids, Knowledge
from kb.read.wordnet import Pointer, Synset, WordSense
from kb.stack.entities import StackedEntities


class StackedKnowledge(StackedEntities):
    """One WordNet serves the whole stack: the uppermost."""

    @property
    def _wordnet(self) -> Knowledge:
        return next(iter(self._having("wordnet_synsets")), self._lower)

    def senses(self, lemmas: Iterable[str]) -> dict[str, list[WordSense]]:
        found = self._wordnet.senses(lemmas)
        names = (lemma for lemma, senses in found.items() if any(s.is_name for s in senses))
        for lemma in self._displaced_names(names):
            found[lemma] = [sense for sense in found[lemma] if not sense.is_name]
        return {lemma: senses for lemma, senses in found.items() if senses}

    def derived_nouns(self, lemmas: Iterable[str]) -> dict[str, list[int]]:
        return self._wordnet.derived_nouns(lemmas)

    def synsets(self, ids: Ids) -> dict[int, Synset]:
        return self._wordnet.synsets(ids)

    def synset_links(
        self, ids: Ids, pointers: Iterable[Pointer]
    ) -> dict[int, list[tuple[Pointer, int]]]:
        return self._wordnet.synset_links(ids, pointers)

    def synonyms(self, ids: Ids) -> dict[int, list[str]]:
        return self._wordnet.synonyms(ids)

    def glosses(self, ids: Ids) -> dict[int, str]:
        return self._wordnet.glosses(ids)
