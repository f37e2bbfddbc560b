"""One request's mentions, tied to the terms of one build."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from coref_features.lookup.bags import Indices, number
from coref_features.lookup.cache import Cache
from coref_features.lookup.phrases import Phrase, read_phrases
from coref_features.lookup.subjects import Subject, possible_terms, subject_of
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

    def load(
        self, loader: Callable[["Batch", list[K]], Mapping[K, V]], keys: Iterable[K]
    ) -> dict[K, V]:
        """Entries from the build's cache, with one call of the loader for all that it lacks."""
        return self._cache.get(loader, keys, lambda missing: loader(self, missing))

    def ask(self, method: Callable[[list[K]], Mapping[K, V]], keys: Iterable[K]) -> dict[K, V]:
        """The same, where the loader is a method of `knowledge` as it stands."""
        return self._cache.get(method.__name__, keys, method)

    @property
    def subjects(self) -> list[Subject]:
        """The distinct ones."""
        return self._read[0]

    @property
    def subject(self) -> Indices:
        """Each mention's place among `subjects`."""
        return self._read[1]

    def of_subjects(
        self, loader: Callable[["Batch", list[Subject]], Mapping[Subject, V]]
    ) -> list[V | None]:
        """The loader's entry for each of `subjects`, if it has one."""
        return list(map(self.load(loader, self.subjects).get, self.subjects))

    def units(self, of_subjects: Iterable[K | None]) -> tuple[list[K], Indices]:
        """The distinct values among the subjects', and each mention's place among those."""
        distinct, place = number(of_subjects)
        return distinct, place[self.subject]

    @cached_property
    def _read(self) -> tuple[list[Subject], Indices]:
        wordings = list(map(_wording, self.mentions))

        def read(missing: list[_Wording]) -> dict[_Wording, Subject]:
            mention_of = dict(zip(wordings, self.mentions, strict=True))
            phrases = read_phrases([mention_of[wording] for wording in missing])
            found = self.load(_subjects, phrases)
            return {w: found[phrase] for w, phrase in zip(missing, phrases, strict=True)}

        subjects = self._cache.get(_wording, wordings, read)
        return number(map(subjects.__getitem__, wordings))


def _subjects(batch: Batch, phrases: list[Phrase]) -> dict[Phrase, Subject]:
    names = (term.lemma for phrase in phrases if phrase.kind == "name" for term in phrase.terms)
    pages = batch.ask(batch.knowledge.meanings, names)
    ids = (term.id for phrase in phrases for term in possible_terms(phrase, pages))
    counts = batch.ask(batch.knowledge.term_counts, ids)
    return {phrase: subject_of(phrase, counts, pages) for phrase in phrases}
