"""What a name's first word and head word say, learnt from all the names that have them.

Each distinct name has one vote, so that one famous bearer does not speak for the rest.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from extractors.base.terms import fold
from kb.schema.profiles import CLASSES
from pipelines.scoring.profiles.spelling import SpellingModel

# The columns of a vote: the classes, then these.
MASCULINE, FEMININE, BEARERS, USES, GENDERED, MEN, WOMEN = range(len(CLASSES), len(CLASSES) + 7)
VOTE_COLUMNS = WOMEN + 1
_MOST_WORDS = 1_500_000
_EVEN_VOTES = 50
_EVENING = 0.75


class NameWords:
    """The summed votes of the names that have each word in one role."""

    def __init__(self, pick: Callable[[str], str | None]) -> None:
        self._pick = pick
        self._rows: dict[str, int] = {}
        self.spellings: list[str] = []
        self.votes = np.zeros((0, VOTE_COLUMNS), np.float32)

    def add(self, names: Sequence[str], votes: np.ndarray) -> None:
        if len(self._rows) > _MOST_WORDS:
            self._forget_rarest()
        rows = np.array([self._add_word(self._pick(name)) for name in names], np.int64)
        self.votes = np.pad(self.votes, ((0, len(self._rows) - len(self.votes)), (0, 0)))
        np.add.at(self.votes, rows[rows >= 0], votes[rows >= 0])

    def _add_word(self, word: str | None) -> int:
        if not word or not word[0].isupper():
            return -1
        row = self._rows.setdefault(fold(word), len(self._rows))
        if row == len(self.spellings):
            self.spellings.append(word)
        elif word > self.spellings[row]:  # Anna rather than ANNA, in any order of work
            self.spellings[row] = word
        return row

    def _forget_rarest(self) -> None:
        kept = np.argsort(-self.votes[:, BEARERS], kind="stable")[: _MOST_WORDS // 2]
        self.spellings, self.votes = [self.spellings[row] for row in kept], self.votes[kept]
        self._rows = {fold(word): row for row, word in enumerate(self.spellings)}

    def of(self, names: Sequence[str]) -> np.ndarray:
        """The votes for each name's word. A name of one word is looked up itself."""
        rows = np.array([self._rows.get(fold(self._pick(n) or n), -1) for n in names], np.int64)
        votes = np.zeros((len(rows), VOTE_COLUMNS), np.float32)
        votes[rows >= 0] = self.votes[rows[rows >= 0]]
        return votes

    def sexes(self, votes: np.ndarray) -> np.ndarray:
        """The masculine and the feminine weight of votes."""
        return votes[:, [MASCULINE, FEMININE]] * np.array([1, self.womens_worth], np.float32)

    @cached_property
    def womens_worth(self) -> float:
        """Where most names are men's, so are most stray votes. A woman's vote makes up for it."""
        men, women = self.votes[:, [MASCULINE, FEMININE]].sum(axis=0) + _EVEN_VOTES
        return float(men / women) ** _EVENING

    @cached_property
    def feminine_by_spelling(self) -> Callable[[str], float]:
        """The share of women's among the first names that are spelt like a word."""
        men, women = self.votes[:, MASCULINE], self.votes[:, FEMININE]
        rows = np.flatnonzero(men + women >= 0.5)
        words = [self.spellings[row] for row in rows]
        is_feminine = women[rows] > men[rows]
        return SpellingModel(words, is_feminine, self.womens_worth**is_feminine).share
