"""Similarity across layers.

Two builds' vectors have different axes, and cannot be compared. So a stack has one space, the
larger side's. A term that only the other side knows is placed in it, among the types and the
neighbours that it has there.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from extractors.base.terms import fold, term_id
from kb.databases.queries.base import grouped
from kb.read.knowledge import Ids, Knowledge
from kb.read.records import FactSelection, Filter, NeighbourRow, TermRows
from kb.schema.relations import BORROWED, IS_A, Space
from kb.stack.bulk import joined
from kb.stack.facts import StackedFacts
from kb.stack.senses import CREDIBLE

if TYPE_CHECKING:
    from numpy.typing import NDArray

Weights = dict[int, float]

_SUREST = 3
_WELL_KNOWN = 20  # uses, below which a term's neighbours are chance
_NEIGHBOURS = 10
_LEAST_SIMILARITY = 0.2
_UNIT = (Space.THESAURUS, Space.ASSOCIATION)
# In these a term behaves as its type does. It is no kind of thing itself, nor a verb.
_INHERITED = (*_UNIT, Space.PART, Space.WHOLE, Space.ARGUMENT)


class StackedThesaurus(StackedFacts):
    @property
    def _space_first(self) -> tuple[Knowledge, Knowledge]:
        """The side whose vectors the stack uses, and the other."""
        sides = (self._larger, self._smaller)
        return sides if self._larger.manifest.tables.get("vectors") else sides[::-1]

    def vectors(self, ids: Ids, spaces: Iterable[Space] = Space) -> dict[int, dict[int, bytes]]:
        ids, spaces = list(ids), set(spaces)
        space, _ = self._space_first
        found = space.vectors(ids)
        if space is self._lower:
            for term in self._displaced(found):
                del found[term]
        found |= self._placed([id for id in ids if id not in found])
        if len(spaces) == len(Space):
            return found
        kept = ((id, {s: v for s, v in own.items() if s in spaces}) for id, own in found.items())
        return {id: own for id, own in kept if own}

    def _placed(self, ids: list[int]) -> dict[int, dict[int, bytes]]:
        space, other = self._space_first
        types, near = self._types(other, ids), self._reliable_neighbours(ids)
        if not types and not near:
            return {}
        known = space.vectors({id for each in (*types.values(), *near.values()) for id in each})
        if unplaced := {kind for kinds in types.values() for kind in kinds} - known.keys():
            above = self._broader(unplaced)
            vectors = space.vectors({id for each in above.values() for id in each})
            known |= {kind: _mean(weights, {}, vectors) for kind, weights in above.items()}
        placed = {id: _mean(types.get(id, {}), near.get(id, {}), known) for id in types | near}
        return {id: vectors for id, vectors in placed.items() if vectors}

    def _types(self, side: Knowledge, ids: Iterable[int]) -> dict[int, Weights]:
        """What one side most surely says that each term is."""
        ids = list(ids)
        facts = (
            (fact.term, (fact.other, fact.confidence))
            for fact in (side.fact_scores(ids, IS_A)[::-1] if ids else ())
            if fact.confidence >= CREDIBLE
            and not self._corrections.denies(IS_A[0], fact.term, fact.other)
        )
        return {term: dict(kinds[:_SUREST]) for term, kinds in grouped(facts).items()}

    def _broader(self, nouns: Iterable[int]) -> dict[int, Weights]:
        """A compound's head, or else what the larger side says that the noun is a kind of."""
        words = self.spellings(nouns)
        heads = {id: fold(word).rpartition(" ")[2] for id, word in words.items() if " " in word}
        found = self._types(self._larger, words.keys() - heads.keys())
        return found | {id: {term_id(head, False): 1.0} for id, head in heads.items()}

    def _well_known(self, ids: list[int]) -> list[int]:
        """The terms whose neighbours count, on the side that does not give the space."""
        _, other = self._space_first
        if not ids or not other.manifest.tables.get("neighbours"):
            return []
        return [id for id, uses in other.term_counts(ids).items() if uses >= _WELL_KNOWN]

    def _reliable_neighbours(self, ids: list[int]) -> dict[int, Weights]:
        if not (well_known := self._well_known(ids)):
            return {}
        rows = self._space_first[1].neighbours(well_known)
        near = ((r.term, (r.other, r.similarity / r.rank)) for r in rows if r.rank <= _NEIGHBOURS)
        return {term: dict(others) for term, others in grouped(near).items()}

    def _in_space(self, ids: list[int]) -> list[int]:
        displaced = self._displaced(ids) if self._space_first[0] is self._lower else ()
        return [id for id in ids if id not in displaced]

    def neighbour_rows(self, ids: Ids, most: int) -> TermRows:
        ids, (space, other) = list(ids), self._space_first
        rows = space.neighbour_rows(self._in_space(ids), most)
        rest = self._well_known(list(set(ids).difference(rows.terms)))
        return joined(rows, other.neighbour_rows(rest, most)) if rest else rows

    def neighbours(self, ids: Ids) -> list[NeighbourRow]:
        ids = list(ids)
        rows = self._space_first[0].neighbours(self._in_space(ids))
        for term in set(ids) - {row.term for row in rows}:
            rows += self._neighbours_by_type(term)
        return sorted(rows, key=lambda row: (row.rank, row.term))

    def _neighbours_by_type(self, term: int) -> list[NeighbourRow]:
        """Its own layer's neighbours, others of its type, the type, and the type's neighbours."""
        from kb.schema.vectors import decode_vectors

        space, other = self._space_first
        listed = other.neighbours(self._well_known([term]))
        types = self._types(other, [term]).get(term, {})
        below = [FactSelection(kind, IS_A, True, Filter(CREDIBLE)) for kind in types]
        candidates = {
            *(row.other for row in (*listed, *space.neighbours(types))),
            *(link.far.id for each in below for link in other.taxonomy_links(each, _NEIGHBOURS)),
            *types,
        }
        blobs = self.vectors({term, *candidates}, [Space.THESAURUS]) if candidates else {}
        if term not in blobs:
            return listed
        vectors = {id: decode_vectors([*blob.values()])[0] for id, blob in blobs.items()}
        own, words = vectors.pop(term), self.spellings(vectors)
        cosines = {id: min(round(float(own @ vector), 3), 1.0) for id, vector in vectors.items()}
        ranked = sorted(cosines, key=lambda id: (-cosines[id], words[id]))
        contexts = {row.other: row.contexts for row in listed}
        return [
            NeighbourRow(term, rank, id, words[id], cosines[id], contexts.get(id))
            for rank, id in enumerate(ranked, 1)
            if cosines[id] >= _LEAST_SIMILARITY
        ]


def _mean(
    types: Weights, near: Weights, known: Mapping[int, Mapping[int, bytes]]
) -> dict[int, bytes]:
    """A term's vectors, from those of its types and neighbours."""
    import numpy as np

    from kb.schema.vectors import decode_vectors, encode_vectors

    def weighted(weights: Weights, space: Space) -> "tuple[NDArray[Any], NDArray[Any]] | None":
        found = [(known[id][space], w) for id, w in weights.items() if space in known.get(id, ())]
        if not found:
            return None
        blobs, shares = zip(*found, strict=True)
        return np.array(shares) @ decode_vectors(blobs), np.array(shares)

    vectors = {}
    for space in _INHERITED:
        if summed := weighted(near | types, space):
            total, shares = summed
            scale = max(float(np.linalg.norm(total)), 1e-9) if space in _UNIT else shares.sum()
            vectors[space] = total / scale
    # As the smoothing would have placed it, had its neighbours agreed with its facts.
    if summed := weighted(types, Space.HYPERNYM):
        vectors[Space.HYPONYM] = summed[0] * (1 + BORROWED) / np.linalg.norm(summed[1])
    return {int(space): encode_vectors(vector[None])[0] for space, vector in vectors.items()}
