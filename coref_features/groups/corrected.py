"""A feature from the user's corrections alone, which no other feature tells from mined facts."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from coref_features.groups.base import Group, GroupData, NothingKnown
from coref_features.groups.corrections import denials_of
from coref_features.lookup.bags import Column, Indices
from coref_features.lookup.batch import Batch
from coref_features.lookup.entities import names_of
from coref_features.lookup.phrases import Phrase, TermKey
from coref_features.results import Reason
from kb.read.corrections import Corrections
from kb.read.records import CorrectionRow

_RELATIONS = ("instance", "referred")  # the first stands for kinds too


class CorrectedData:
    def __init__(self, batch: Batch, corrections: Corrections, concerned: set[int]) -> None:
        self.batch, self._corrections = batch, corrections
        phrases, self.unit = batch.units(each.phrase for each in batch.lookups)
        self._terms = list(map(_terms_of, phrases))
        self._is_concerned = np.array(
            [any(term.id in concerned for term in terms) for terms in self._terms], dtype=bool
        )

    def pairs(self, antecedents: Indices, anaphors: Indices) -> Column:
        verdicts = np.full(len(antecedents), np.nan, dtype=np.float32)
        for row in np.flatnonzero(self._is_concerned[antecedents]):
            if found := self._deciding(antecedents[row], anaphors[row]):
                verdicts[row] = found[0]
        return verdicts

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        found = self._deciding(antecedent, anaphor)
        if found and found[0]:  # the other groups tell of a denial
            _, row, term, noun = found
            name = self.batch.knowledge.spellings([term.id]).get(term.id, term.lemma)
            place = f" in {row.layer}" if row.layer else ""
            statement = f"A correction{place} calls {name} “{noun.lemma}”"
            yield group.reason(["is_a"], statement, row.note, direct=True)

    def _deciding(
        self, antecedent: int, anaphor: int
    ) -> tuple[bool, CorrectionRow, TermKey, TermKey] | None:
        """One that states the pair wins over one that denies it."""
        nouns = [term for term in self._terms[anaphor] if not term.is_name]
        found = [
            (row.action != "block" and row.other == noun.id, row, term, noun)
            for term, noun in product(self._terms[antecedent], nouns)
            if (row := self._corrections.deciding(_RELATIONS, term.id, noun.id))
        ]
        return max(found, key=lambda each: each[0], default=None)


def _load(batch: Batch, _: list[None]) -> dict[None, tuple[Corrections, set[int]]]:
    corrections = denials_of(batch).corrections
    return {None: (corrections, {row.term for row in corrections.rows})}


def _terms_of(phrase: Phrase) -> tuple[TermKey, ...]:
    return tuple(names_of(phrase)) if phrase.kind == "name" else phrase.terms


def _data_of(batch: Batch) -> GroupData:
    corrections, concerned = batch.load(_load, [None])[None]
    return CorrectedData(batch, corrections, concerned) if concerned else NothingKnown(batch)


group = Group("corrected", _data_of)


@group.feature("0 or 1", "Heron", "the cache")
def is_a(verdicts: Column) -> Column:
    """1 if a correction says that the antecedent is what the anaphor calls it, and 0 if one blocks
    that or overrides it. Else unknown."""
    return verdicts
