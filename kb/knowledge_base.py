"""The public way to look things up."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from extractors.base.errors import InputError
from kb.inspection import entry, facts
from kb.inspection.entry import Entry
from kb.inspection.facts import Neighbour
from kb.read import profiles, terms
from kb.read.knowledge import Knowledge
from kb.read.profiles import Profile
from kb.read.records import Fact, FactSelection, Filter, Term
from kb.schema.relations import IS_A, PART_OF, Relation
from kb.store import Target, open_store


class KnowledgeBase:
    """A published knowledge base, read-only and safe to share between threads.

        >>> kb = KnowledgeBase("wiki.sqlite")
        >>> [fact.other for fact in kb.hypernyms("violins", limit=2)]
        ['instrument', 'stringed instrument']

    `target` is a SQLite path or a PostgreSQL URL. By default it is the one that COREFKB_KB
    names, or else the starter. Each call reads one whole build: the one published at that moment.
    One that was built on a base is read together with it, and `Fact.layers` says which said what.

    A term may be given in any case or in the plural. One that is unknown has no facts.
    """

    def __init__(self, target: Target | None = None) -> None:
        self._store = open_store(target)

    @property
    def build(self) -> str:
        """The id of the build that is published now."""
        return self._store.require_build().build

    def stats(self) -> dict[str, Any]:
        """The build's id, digest, sources and settings, and its sizes by kind and by source."""
        return self._store.require_build().stats()

    def find(self, text: str) -> Term | None:
        """The term that the other methods take `text` to mean."""
        with self._store.read() as knowledge:
            return _resolve(knowledge, text)

    def search(self, text: str, *, limit: int | None = 20) -> list[Term]:
        """The term itself, then terms that start with it, then terms spelled nearly like it."""
        with self._store.read() as knowledge:
            return [term for term, _ in terms.search(knowledge, text, limit)]

    def entry(
        self,
        term: str | Term,
        *,
        limit: int | None = 10,
        min_confidence: float = 0.0,
        sources: Sequence[str] = (),
    ) -> Entry | None:
        """All that is known of a term, with `limit` facts in each relation and direction."""
        with self._store.read() as knowledge:
            return entry.entry(knowledge, term, _filter(min_confidence, sources), limit)

    def facts(
        self,
        term: str | Term,
        relation: str,
        *,
        reverse: bool = False,
        limit: int | None = 20,
        min_confidence: float = 0.0,
        sources: Sequence[str] = (),
    ) -> list[Fact]:
        """The facts of one relation, the most certain first. In a stack, an upper layer's own
        sense comes before those.

        `facts("money", "object")` gives what is done to money, and
        `facts("collect", "object", reverse=True)` what is collected.
        """
        relations = [facts.relation_named(relation)]
        return self._facts(term, relations, reverse, limit, min_confidence, sources)

    def hypernyms(
        self,
        term: str | Term,
        *,
        limit: int | None = 20,
        min_confidence: float = 0.0,
        sources: Sequence[str] = (),
    ) -> list[Fact]:
        """What the term is a kind or an instance of: each fact's `other`."""
        return self._facts(term, IS_A, False, limit, min_confidence, sources)

    def hyponyms(
        self,
        term: str | Term,
        *,
        limit: int | None = 20,
        min_confidence: float = 0.0,
        sources: Sequence[str] = (),
    ) -> list[Fact]:
        """Its kinds and instances: each fact's `term`."""
        return self._facts(term, IS_A, True, limit, min_confidence, sources)

    def parts(
        self,
        term: str | Term,
        *,
        limit: int | None = 20,
        min_confidence: float = 0.0,
        sources: Sequence[str] = (),
    ) -> list[Fact]:
        """Its parts, members and materials: each fact's `term`."""
        return self._facts(term, PART_OF, True, limit, min_confidence, sources)

    def wholes(
        self,
        term: str | Term,
        *,
        limit: int | None = 20,
        min_confidence: float = 0.0,
        sources: Sequence[str] = (),
    ) -> list[Fact]:
        """What it is a part, a member or the material of: each fact's `other`."""
        return self._facts(term, PART_OF, False, limit, min_confidence, sources)

    def similar(self, term: str | Term, *, limit: int | None = 20) -> list[Neighbour]:
        """Its neighbours in the thesaurus, the nearest first."""
        with self._store.read() as knowledge:
            found = _resolve(knowledge, term)
            return facts.neighbours_of(knowledge, found, limit) if found else []

    def profile(self, phrase: str | Term) -> Profile:
        """Gender, number, animacy and class, backing off to the phrase's head or first name."""
        with self._store.read() as knowledge:
            if isinstance(phrase, Term):
                return entry.profile_of(knowledge, phrase)
            return profiles.look_up(knowledge, [phrase])[0]

    def score(
        self, relation: str, pairs: Iterable[tuple[str, str]], *, measure: str = "combined"
    ) -> list[float | None]:
        """As `corefkb score`: unseen pairs get a smoothed score, and unknown terms None."""
        from kb.read.scores import score_pairs

        with self._store.read() as knowledge:
            return score_pairs(knowledge, relation, list(pairs), measure)

    def _facts(
        self,
        term: str | Term,
        relations: Sequence[Relation],
        reverse: bool,
        limit: int | None,
        min_confidence: float,
        sources: Sequence[str],
    ) -> list[Fact]:
        with self._store.read() as knowledge:
            keep = _filter(min_confidence, sources)
            facts.check_sources(knowledge, keep)
            if found := _resolve(knowledge, term):
                selection = FactSelection(found.id, relations, reverse, keep)
                return facts.strongest(knowledge, selection, limit)
            return []

    def close(self) -> None:
        self._store.close()

    def __contains__(self, text: str) -> bool:
        return self.find(text) is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"KnowledgeBase({self._store.label!r})"


def _resolve(knowledge: Knowledge, term: str | Term) -> Term | None:
    return term if isinstance(term, Term) else next(iter(terms.readings(knowledge, term)), None)


def _filter(min_confidence: float, sources: Sequence[str]) -> Filter:
    if not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence runs from 0 to 1, and cannot be {min_confidence}.")
    return Filter(min_confidence, [sources] if isinstance(sources, str) else sources)
