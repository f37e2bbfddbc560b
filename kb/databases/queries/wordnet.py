"""WordNet's nouns."""

from collections.abc import Iterable
from functools import cache

from sqlalchemy import Executable, select

from extractors.base.terms import fold
from kb.databases.batching import asked
from kb.databases.queries.base import Queries, grouped
from kb.read.knowledge import Ids
from kb.read.wordnet import Pointer, Synset, WordSense, unpack_ancestors
from kb.schema.wordnet import wordnet_derivations, wordnet_links, wordnet_senses, wordnet_synsets

_sense, _synset, _derived = wordnet_senses.c, wordnet_synsets.c, wordnet_derivations.c
_SENSES = select(_sense.lemma, _sense.synset, _sense.rank, _sense.spelling, _sense["count"])
_BY_LEMMA = _SENSES.where(asked(_sense.lemma)).order_by(_sense.rank)
_BY_SYNSET = _SENSES.where(asked(_sense.synset))
_SYNSETS = select(*(_synset[field] for field in Synset._fields)).where(asked(_synset.id))
_GLOSSES = select(_synset.id, _synset.gloss).where(asked(_synset.id))
_DERIVED = (
    select(_derived.lemma, _derived.synset)
    .distinct()
    .where(asked(_derived.lemma))
    .order_by(_derived.synset)
)


class WordNetQueries(Queries):
    def senses(self, lemmas: Iterable[str]) -> dict[str, list[WordSense]]:
        rows = self._fetch(_BY_LEMMA, set(map(fold, lemmas)))
        return grouped(
            (lemma, WordSense(synset, rank, spelling or lemma, uses))
            for lemma, synset, rank, spelling, uses in rows
        )

    def derived_nouns(self, lemmas: Iterable[str]) -> dict[str, list[int]]:
        return grouped(self._fetch(_DERIVED, set(map(fold, lemmas))))

    def synsets(self, ids: Ids) -> dict[int, Synset]:
        return {
            id: Synset(id, name, lexname, low, high, information, unpack_ancestors(id, up))
            for id, name, lexname, low, high, information, up in self._fetch(_SYNSETS, ids)
        }

    def synset_links(
        self, ids: Ids, pointers: Iterable[Pointer]
    ) -> dict[int, list[tuple[Pointer, int]]]:
        wanted = {int(pointer): pointer for pointer in pointers}
        rows = self._fetch(_links(tuple(wanted)), ids)
        return grouped((synset, (wanted[pointer], other)) for synset, pointer, other in rows)

    def synonyms(self, ids: Ids) -> dict[int, list[str]]:
        ranked = sorted(
            (-uses, rank, lemma, synset, spelling or lemma)
            for lemma, synset, rank, spelling, uses in self._fetch(_BY_SYNSET, ids)
        )
        return grouped(row[3:] for row in ranked)

    def glosses(self, ids: Ids) -> dict[int, str]:
        return {synset: gloss for synset, gloss in self._fetch(_GLOSSES, ids) if gloss}


@cache
def _links(pointers: tuple[int, ...]) -> Executable:
    link = wordnet_links.c
    columns = (link.synset, link.pointer, link.target)
    return select(*columns).where(asked(link.synset), link.pointer.in_(pointers)).order_by(*columns)
