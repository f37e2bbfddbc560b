"""One request's mentions, tied to the terms of one build."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import TypeVar

from coref_features.lookup.backoff import Lookup, lookup_of, possible_terms
from coref_features.lookup.bags import Indices, number
from coref_features.lookup.cache import Cache
from coref_features.lookup.phrases import Phrase, read_phrases
from coref_features.mentions import Mention
from kb.read.knowledge import Knowledge

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

# All that decides how a mention is read. Its verb does not, so every "he" is read once.
_Wording = tuple[object, ...]
_wording = attrgetter("text", "head", "lemma", "kind", "plural", "entity_type")


class Batch:
    """The mentions of a request, with the knowledge and the cache to look them up in."""

    def __init__(self, mentions: Sequence[Mention], knowledge: Knowledge, cache: Cache) -> None:
        self.mentions = mentions
        self.build = knowledge.build
        self.knowledge = knowledge
        self.corpus_words = sum(source.words or 0 for source in knowledge.manifest.sources)
        self._cache = cache
        # The distinct lookups, and each mention's place among them.
        self.lookups, self.lookup_index = self._read()

    def load(
        self, loader: Callable[["Batch", list[K]], Mapping[K, V]], keys: Iterable[K]
    ) -> dict[K, V]:
        """Entries from the build's cache, with one call of the loader for all that it lacks."""
        return self._cache.get(loader, keys, lambda missing: loader(self, missing))

    def ask(
        self, method: Callable[[Knowledge, list[K]], Mapping[K, V]], keys: Iterable[K]
    ) -> dict[K, V]:
        """The same, where one method of the interface is the loader: `Knowledge.pages`."""
        return self._cache.get(method, keys, getattr(self.knowledge, method.__name__))

    def of_lookups(
        self, loader: Callable[["Batch", list[Lookup]], Mapping[Lookup, V]]
    ) -> list[V | None]:
        """The loader's entry for each of `lookups`, if it has one."""
        return list(map(self.load(loader, self.lookups).get, self.lookups))

    def units(self, of_lookups: Iterable[K | None]) -> tuple[list[K], Indices]:
        """The distinct values among the lookups', and each mention's place among those."""
        distinct, place = number(of_lookups)
        return distinct, place[self.lookup_index]

    def _read(self) -> tuple[list[Lookup], Indices]:
        wordings = list(map(_wording, self.mentions))

        def read(missing: list[_Wording]) -> dict[_Wording, Lookup]:
            mention_of = dict(zip(wordings, self.mentions, strict=True))
            phrases = read_phrases([mention_of[wording] for wording in missing])
            found = self.load(_lookups, phrases)
            return {w: found[phrase] for w, phrase in zip(missing, phrases, strict=True)}

        lookups = self._cache.get(_wording, wordings, read)
        return number(map(lookups.__getitem__, wordings))


def _lookups(batch: Batch, phrases: list[Phrase]) -> dict[Phrase, Lookup]:
    names = (term.lemma for phrase in phrases if phrase.kind == "name" for term in phrase.terms)
    pages = batch.ask(Knowledge.meanings, names)
    ids = (term.id for phrase in phrases for term in possible_terms(phrase, pages))
    counts = batch.ask(Knowledge.term_counts, ids)
    return {phrase: lookup_of(phrase, counts, pages) for phrase in phrases}
