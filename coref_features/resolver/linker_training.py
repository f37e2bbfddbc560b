"""Training the linker a stage at a time, each on out-of-fold output of the one before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver import boosting, linker
from coref_features.resolver.boosting import Columns, Groups, Growth, Trees
from coref_features.resolver.chain_features import Draft, shortlist
from coref_features.resolver.clustering import Thresholds
from coref_features.resolver.counts import Counts
from coref_features.resolver.detection import Example
from coref_features.resolver.document import Kind
from coref_features.resolver.folds import cross_fit
from coref_features.resolver.knowledge import GROUPS, Service, group_of
from coref_features.resolver.knowledge_features import Knowledge, favours_link, opposes_link
from coref_features.resolver.linker import Linker, Pass
from coref_features.resolver.pairs import counted_keys
from coref_features.resolver.priors import points_forward
from extractors.base.errors import InputError

ANAPHORICITY = Growth(trees=80, leaves=15, rate=0.05, column_share=0.3, smallest_leaf=60)
FIRST_PASS = Growth(trees=220, leaves=40, rate=0.12, column_share=0.3, random_splits=True)
SECOND_PASS = Growth(300, leaves=40, rate=0.05, column_share=0.25, penalty=15, random_splits=True)
# Training shortlists far less likely pairs than resolving does: the few right ones among them are
# mostly different nouns, from which the use of knowledge is learned.
_LEAST_TAUGHT = 3e-4
_COUNT_FOLDS = 8
_TREE_FOLDS = 3
# One in so many of the first pass's unlikely wrong candidates stands for the rest.
_THINNING = 4
# The chance that an anaphor is trained on with no knowledge, and with each one group missing.
_ALL_MASKED = 0.08
_GROUP_MASKED = 0.06


class Lesson(NamedTuple):
    """One document's rows for a pass, and which of them are coreferent."""

    rows: Pass
    right: NDArray[np.bool_]


@dataclass(frozen=True)
class Trainer:
    service: Service | None
    seed: int = 0
    threads: int = 1
    progress: Callable[[str], None] = lambda _: None

    def fit(self, examples: Sequence[Example]) -> tuple[Linker, list[tuple[Example, Pass]]]:
        """A linker whose thresholds are yet to be chosen, and its second pass's training rows."""
        examples = [example for example in examples if len(linker.candidates(example.table))]
        if not examples:
            raise InputError("the training documents are too short to learn from. Give more.")
        pairs = [linker.candidates(example.table) for example in examples]
        known = [Knowledge(e.table, self.service) if self.service else None for e in examples]
        self.progress("anaphoricity")
        classifiers, unseen = cross_fit(
            list(zip(examples, known, strict=True)), self._fit_anaphoricity, _TREE_FOLDS
        )
        tables = [
            linker.rescored(example.table, knowledge, *trees)
            for example, knowledge, trees in zip(examples, known, unseen, strict=True)
        ]

        self.progress("first pass")
        right = [example.corefer(each) for example, each in zip(examples, pairs, strict=True)]
        observed = [
            {name: (keys, hits) for name, keys in counted_keys(table, each).items()}
            for table, each, hits in zip(tables, pairs, right, strict=True)
        ]
        counts, other_counts = cross_fit(observed, Counts.fit, _COUNT_FOLDS)
        firsts = list(map(linker.first_pass, tables, known, pairs, other_counts))
        random = np.random.default_rng(self.seed)
        lessons = [_thinned(Lesson(*each), random) for each in zip(firsts, right, strict=True)]
        first, others = cross_fit(lessons, lambda some: self.rank(some, FIRST_PASS), _TREE_FOLDS)

        self.progress("second pass")
        shortlists = []
        for example, table, knowledge, rows, trees in zip(
            examples, tables, known, firsts, others, strict=True
        ):
            draft = Draft.of(len(table), rows.pairs, rows.offsets + trees.score(rows.columns))
            if len(kept := shortlist(table, draft, points_forward(rows.columns), _LEAST_TAUGHT)):
                shortlists.append(
                    (example, linker.second_pass(table, knowledge, rows, draft, kept))
                )
        second = self.rank(
            [Lesson(rows, e.corefer(rows.pairs)) for e, rows in shortlists], SECOND_PASS
        )
        return Linker(*classifiers, counts, first, second, Thresholds()), shortlists

    def rank(self, lessons: Sequence[Lesson], growth: Growth) -> Trees:
        if not lessons:
            return Trees("")
        lessons = [*lessons, *map(_without_pronouns, lessons)]
        anaphors = [lesson.rows.pairs[:, 1] + (n << 32) for n, lesson in enumerate(lessons)]
        groups = Groups(np.concatenate(anaphors))
        columns = boosting.concatenate([lesson.rows.columns for lesson in lessons])
        rising, falling = (tuple(filter(test, columns)) for test in (favours_link, opposes_link))
        return boosting.fit_ranker(
            self._masked(columns, groups.of_row),
            np.concatenate([lesson.right for lesson in lessons]),
            groups,
            replace(self._seeded(growth), rising=rising, falling=falling),
            may_abstain=True,
            offsets=np.concatenate([lesson.rows.offsets for lesson in lessons]),
        )

    def _fit_anaphoricity(
        self, items: Sequence[tuple[Example, Knowledge | None]]
    ) -> tuple[Trees, Trees]:
        columns = boosting.concatenate([linker.mention_columns(e.table, k) for e, k in items])
        columns = self._masked(columns, np.arange(boosting.row_count(columns)))

        def fit(name: str, labels: list[NDArray[np.bool_]]) -> Trees:
            growth, offsets = self._seeded(ANAPHORICITY), boosting.logit(columns[name])
            return boosting.fit_classifier(columns, np.concatenate(labels), growth, offsets)

        return (
            fit("is_mention", [example.gold >= 0 for example, _ in items]),
            fit("is_anaphor", [example.is_anaphor for example, _ in items]),
        )

    def _masked(self, columns: Columns, unit_of_row: NDArray[Any]) -> Columns:
        """Hide knowledge at random, so that the model does without whatever a base lacks."""
        random = np.random.default_rng(self.seed)
        units = int(unit_of_row[-1]) + 1
        everything = random.random(units) < _ALL_MASKED
        hidden = {
            group: (everything | (random.random(units) < _GROUP_MASKED))[unit_of_row]
            for group in GROUPS
        }
        for name, values in columns.items():
            if group := group_of(name):
                values[hidden[group]] = np.nan
        return columns

    def _seeded(self, growth: Growth) -> Growth:
        return replace(growth, seed=self.seed, threads=self.threads)


def _thinned(lesson: Lesson, random: np.random.Generator) -> Lesson:
    """Fewer rows. Those kept by lot weigh more, so each softmax stays the same on average."""
    rows, columns = lesson.rows, lesson.rows.columns
    near = (columns["mention_distance"] <= 3) | (
        (columns["hobbs_distance"] < 5) & (columns["anaphor_kind"] == Kind.PRONOUN)
    )
    sure = lesson.right | near | (columns["shared_words"] > 0)
    kept = sure | (random.random(len(sure)) < 1 / _THINNING)
    offsets = rows.offsets + np.log(_THINNING) * ~sure
    thin = Pass(rows.pairs[kept], boosting.select(columns, kept), offsets[kept])
    return Lesson(thin, lesson.right[kept])


def _without_pronouns(lesson: Lesson) -> Lesson:
    """A pronoun that could simply follow another must choose again, among the nouns.

    Most pronouns can, and would otherwise teach nothing about syntax, gender or meaning.
    """
    rows, columns = lesson.rows, lesson.rows.columns
    is_pronoun = columns["antecedent_kind"] == Kind.PRONOUN
    could_follow = Groups(rows.pairs[:, 1]).total(lesson.right & is_pronoun) > 0
    third_person = (columns["anaphor_kind"] == Kind.PRONOUN) & (columns["anaphor_person"] == 3)
    kept = third_person & could_follow & ~is_pronoun
    fewer = Pass(rows.pairs[kept], boosting.select(columns, kept), rows.offsets[kept])
    return Lesson(fewer, lesson.right[kept])
