"""What a name's first word and head word say, learnt from all the names that have them.

Each distinct name has one vote, so that one famous bearer does not speak for the rest.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax

from extractors.base.terms import fold
from extractors.english.name_parts import first_word, head_word
from kb.schema.profiles import CLASSES, GENDERS, Role
from pipelines.scoring.profiles.classes import prior
from pipelines.scoring.profiles.pronouns import PERSON, ProfileRows, with_spelling
from pipelines.scoring.profiles.terms import KnownTerms, corrected_values, fewest_uses
from pipelines.steps.task import Results, Task

_PENALTY = 3.0
_STEPS = 60

# The columns of a vote: the classes, then these.
MASCULINE, FEMININE, BEARERS, USES, GENDERED, MEN, WOMEN = range(len(CLASSES), len(CLASSES) + 7)
VOTE_COLUMNS = WOMEN + 1
_PICKS = {Role.FIRST_WORD: first_word, Role.HEAD_WORD: head_word}
_FEWEST_BEARERS = 3  # for a word to get a profile, unless one of them has a gender
_MOST_WORDS = 1_500_000
_EVEN_VOTES = 50
_EVENING = 0.75


class SpellingModel:
    """Tells women's first names from men's by their letters, as learnt from the corpus's names.

    It is a logistic regression over a word's endings, openings and letter triples.
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self.share = lru_cache(maxsize=50_000)(self._share)

    @classmethod
    def fit(cls, words: Sequence[str], labels: np.ndarray, worth: np.ndarray) -> "SpellingModel":
        numbers: dict[str, int] = {}
        rows = [[numbers.setdefault(p, len(numbers)) for p in _pieces(word)] for word in words]
        columns = np.array([column for row in rows for column in row], np.int64)
        cells = np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_array(cells, shape=(len(rows), len(numbers)))

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = matrix @ weights
            cost = worth @ (np.logaddexp(0, odds) - labels * odds) + _PENALTY * weights @ weights
            return cost, (worth * (expit(odds) - labels)) @ matrix + 2 * _PENALTY * weights

        fitted = np.zeros(len(numbers))
        if numbers:
            fitted = minimize(
                loss, fitted, method="L-BFGS-B", jac=True, options={"maxiter": _STEPS}
            ).x
        return cls(dict(zip(numbers, fitted.tolist(), strict=True)))

    def _share(self, word: str) -> float:
        odds = sum(self.weights.get(piece, 0.0) for piece in _pieces(word))
        return 0.5 + 0.5 * math.tanh(odds / 2)


def _pieces(word: str) -> list[str]:
    marked = f"<{word.lower()[:30]}>"
    triples = [marked[at : at + 3] for at in range(len(marked) - 2)]
    return [marked[-2:], marked[-4:], marked[-5:], marked[:4], marked[:5], *triples]


class NameWords:
    """The summed votes of the names that have each word in one role."""

    def __init__(self, role: Role) -> None:
        self._pick = _PICKS[role]
        # The share of women's among the first names that are spelt like a word.
        self.by_spelling = SpellingModel({})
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
        self._replace([self.spellings[row] for row in kept], self.votes[kept])

    def _replace(self, spellings: list[str], votes: np.ndarray) -> None:
        self.spellings, self.votes = spellings, votes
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

    def fit_spelling(self) -> None:
        men, women = self.votes[:, MASCULINE], self.votes[:, FEMININE]
        rows = np.flatnonzero(men + women >= 0.5)
        words = [self.spellings[row] for row in rows]
        is_feminine = women[rows] > men[rows]
        self.by_spelling = SpellingModel.fit(words, is_feminine, self.womens_worth**is_feminine)

    def save(self, task: Task, role: Role) -> None:
        task.write(role.name, _votes_table(pa.array(self.spellings, pa.string()), self.votes))
        if weights := self.by_spelling.weights:
            task.write(
                f"{role.name} spelling",
                pa.table([[*weights], [*weights.values()]], ["piece", "weight"]),
            )

    @classmethod
    def load(cls, results: Results, role: Role) -> "NameWords":
        words = cls(role)
        words._replace(*_read_votes(results.read(role.name)))
        for table in results.parts(f"{role.name} spelling"):
            words.by_spelling = SpellingModel(dict(zip(*table.to_pydict().values(), strict=True)))
        return words


def _votes_table(spellings: pa.Array, votes: np.ndarray) -> pa.Table:
    columns = {str(number): column for number, column in enumerate(votes.astype(np.float32).T)}
    return pa.table({"spelling": spellings} | columns)


def _read_votes(table: pa.Table) -> tuple[list[str], np.ndarray]:
    spellings, *votes = table.columns
    return spellings.to_pylist(), np.column_stack([column.to_numpy() for column in votes])


def collect_name_votes(task: Task) -> None:
    """The step that gives the vote of each name of several words in one partition."""
    terms = KnownTerms.of(task)
    chosen = terms.cues.is_name & pc.match_substring(terms.table["spelling"], " ").to_numpy()
    names, gendered = terms.table.filter(chosen), terms.gendered[chosen]
    classes = softmax(terms.log_odds[chosen], axis=1)
    lean = (gendered[:, 0] - gendered[:, 1]) / (gendered.sum(axis=1) + 0.5)
    sexes = np.column_stack([lean, -lean]).clip(0) * classes[:, [PERSON]]
    counted = [np.ones(len(lean)), names["count"], gendered.any(axis=1), sexes > 0.1]
    # Only what a name has gained on the prior counts, so one seen in passing has hardly a vote.
    usual = prior(np.ones(1, bool))
    decided = ((classes - usual).clip(0) / (1 - usual)) ** 2
    task.write(
        "votes", _votes_table(names["spelling"], np.column_stack([decided, sexes, *counted]))
    )


def score_name_words(task: Task) -> None:
    """The step that sums the votes by word, and makes the words' own profiles."""
    first, head = by_role = [NameWords(role) for role in _PICKS]
    for names, votes in map(_read_votes, task.earlier.parts("votes")):
        first.add(names, votes)
        head.add(names, votes)
    first.fit_spelling()
    for role, words in zip(_PICKS, by_role, strict=True):
        words.save(task, role)
        rows = _word_profiles(task, role, words, first.by_spelling)
        task.distribute("word profiles", rows.table(corrected_values(task)), "term")


def load_name_words(task: Task) -> list[NameWords]:
    return [NameWords.load(task.earlier, role) for role in _PICKS]


def _word_profiles(
    task: Task, role: Role, words: NameWords, by_spelling: SpellingModel
) -> ProfileRows:
    is_personal = words.votes[:, GENDERED] > 0
    kept = is_personal | (words.votes[:, BEARERS] >= _FEWEST_BEARERS)
    kept &= words.votes[:, USES] >= fewest_uses(task)[0]
    if role is Role.FIRST_WORD:
        kept |= is_personal  # however rare, it is worth its room
    spellings, votes = [words.spellings[n] for n in np.flatnonzero(kept)], words.votes[kept]
    classes = votes[:, : len(CLASSES)] + 0.3 * prior(np.ones(len(votes), bool))
    spelt = np.array(list(map(by_spelling.share, spellings)))
    if role is Role.FIRST_WORD:
        feminine = with_spelling(words.sexes(votes), spelt)
    else:  # a surname says nothing of gender, but alone it may be a first name
        feminine = 0.5 + 0.1 * (spelt - 0.5)
    return ProfileRows(
        task.add_terms(spellings, True),
        role,
        classes / classes.sum(axis=1, keepdims=True),
        np.zeros((len(votes), len(GENDERS)), np.float32),
        feminine,
        np.pad(votes[:, [MEN, WOMEN]], ((0, 0), (0, 2))),
        {"name parts": np.ones(len(votes), dtype=bool)},
    )
