"""What speaks for and against a description being a thing itself, and not a part or attribute."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from extractors.english.noun_kinds import Kind, kinds_of
from extractors.miners import definiteness, referred
from kb.schema.relations import Space
from pipelines.mining.counts import MergedCounts
from pipelines.scoring.matrices import cells, count_matrix, row_of_entries, scale_rows
from pipelines.scoring.semantics import Semantics
from pipelines.scoring.vocabulary import Vocabulary

Features = dict[str, np.ndarray]

_WELL_KNOWN = 20  # uses, below which a term's vectors say nothing
_PRIOR_USES = 3  # a rate rests on so many unseen uses as well
_MANY = 30  # documents. More tell nothing more, so the weights hold for a larger corpus
_RARE = 1000  # one use in so many
_HOW_USED = ("own type", "early", "one of several", "repeated")
_INSTEAD = ("owned", "introduced")  # these are counted where the noun was no description


class TypeCounts:
    """Documents in which a thing of each type had each noun near it, by cue."""

    def __init__(self, counts: MergedCounts, vocabulary: Vocabulary) -> None:
        self._counts, self._vocabulary = counts, vocabulary
        self._matrices = self._read(referred.CUES)
        self.used = self.of(referred.USED)
        self.type, self.noun = row_of_entries(self.used), self.used.indices
        ids, sums = counts.other_totals(referred.TYPES)
        self.typed = self._by_row(vocabulary.rows(ids), sums)  # referents of each type

    def of(self, cue: str) -> sparse.csr_array:
        return self._matrices.get(cue, count_matrix((), (len(self._vocabulary),) * 2))

    def takes_of(self) -> np.ndarray:
        """The share of each noun's singular uses, anywhere in the corpus, that "of" follows."""
        sums = np.zeros((2, len(self._vocabulary)))
        for name, rows, _, seen in self._by_pattern(definiteness.RELATION):
            if name.startswith(("singular first", "singular later", "singular takes_of")):
                sums[int(name.endswith("takes_of"))] += self._by_row(rows, seen)
        return sums[1] / (sums[0] + _PRIOR_USES)

    def _by_row(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(rows[rows >= 0], values[rows >= 0], len(self._vocabulary))

    def _read(self, relation: str) -> dict[str, sparse.csr_array]:
        entries = defaultdict(list)
        for name, terms, others, seen in self._by_pattern(relation):
            entries[name].append((terms, others, seen))
        shape = (len(self._vocabulary),) * 2
        return {name: count_matrix(parts, shape) for name, parts in entries.items()}

    def _by_pattern(
        self, relation: str
    ) -> Iterable[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
        for part in self._counts.parts(relation):
            terms, others = (self._vocabulary.rows(part[name]) for name in ("term", "other"))
            patterns, seen = part["pattern"].combine_chunks(), part["count"].to_numpy()
            for number, name in enumerate(patterns.dictionary.to_pylist()):
                rows = np.flatnonzero((patterns.indices.to_numpy() == number) & (terms >= 0))
                if len(rows):
                    yield name, terms[rows], others[rows], seen[rows]


def type_features(counts: TypeCounts, semantics: Semantics) -> Features:
    """For each entry of `counts.used`."""
    return {
        "constant": np.ones(counts.used.nnz),
        **_of_uses(counts),
        **_of_meanings(counts, semantics),
        **_of_kinds(counts, semantics.vocabulary),
    }


def _of_uses(counts: TypeCounts) -> Features:
    """How the noun is used with things of this type, and with things of any."""
    used, pair = counts.used, (counts.type, counts.noun)
    seen, of_noun = used.data.astype(float), used.sum(axis=0)
    features, usual = {}, {}
    for cue in (*_HOW_USED, *_INSTEAD):
        here, anywhere = cells(counts.of(cue), *pair), counts.of(cue).sum(axis=0)
        is_extra = cue in _INSTEAD
        usual[cue] = (anywhere / (of_noun + anywhere * is_extra + _PRIOR_USES))[counts.noun]
        rate = (here + _PRIOR_USES * usual[cue]) / (seen + here * is_extra + _PRIOR_USES)
        features[cue] = np.sqrt(rate)
    return features | {
        "owned by any type": np.sqrt(usual["owned"]),
        "noun takes of": np.sqrt(counts.takes_of())[counts.noun],
        "noun is a type": np.sqrt(counts.typed / (counts.typed + of_noun + _MANY))[counts.noun],
        "documents": np.log(seen.clip(max=_MANY)) / 2,
        "share of the type's things": np.sqrt(seen / (counts.typed[counts.type] + _MANY)),
    }


def _of_meanings(counts: TypeCounts, semantics: Semantics) -> Features:
    vocabulary, spaces = semantics.vocabulary, semantics.spaces
    head, noun = vocabulary.heads[counts.type], counts.noun
    is_known = (vocabulary.counts[head] >= _WELL_KNOWN) & (vocabulary.counts[noun] >= _WELL_KNOWN)

    def product(left: Space, right: Space) -> np.ndarray:
        products = spaces[left].dot(vocabulary.ids[head], spaces[right], vocabulary.ids[noun])
        return np.nan_to_num(products).clip(0, 1) * is_known

    def seen_in(label: str) -> np.ndarray:
        """Against the geometric mean of both words' uses."""
        uses = np.sqrt(vocabulary.counts[head].astype(float) * vocabulary.counts[noun])
        return np.log1p(_RARE * semantics.contexts.between(label, noun, head) / (uses + _RARE)) / 2

    similarity = product(Space.THESAURUS, Space.THESAURUS)
    # As a share of all that is stated of the type, so that the size of the corpus cancels.
    is_a = scale_rows(semantics.is_a, 1 / (semantics.is_a.sum(axis=1) + 1))
    return {
        "similarity": np.where(head == noun, 1, similarity),
        "too rare to compare": ~is_known & (head != noun),
        "is-a": np.sqrt(cells(is_a, head, noun)),
        "smoothed is-a": np.sqrt(product(Space.HYPONYM, Space.HYPERNYM)),
        "coordinated": seen_in("_ and {}"),
        "of the type": seen_in("_ of {}"),
        "from the type": seen_in("_ from {}"),
    }


def _of_kinds(counts: TypeCounts, vocabulary: Vocabulary) -> Features:
    """A singer is no album, however often "the album" follows one."""
    kinds = [kinds_of(spelling.rpartition(" ")[2].lower()) for spelling in vocabulary.spellings]
    usual, possible = np.array(kinds, np.int64).reshape(-1, 2).T
    type_, noun = counts.type, counts.noun
    is_person = usual == Kind.PERSON
    return {
        "no kind in common": (possible[type_] & possible[noun] == 0)
        & (usual[type_] * usual[noun] > 0),
        "one is a person": is_person[type_] != is_person[noun],
    }
