"""Training the pair scorer a stage at a time, each on out-of-fold output of the one before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Kind
from coref_features.resolver.knowledge.features import DocumentKnowledge, favours_link, opposes_link
from coref_features.resolver.knowledge.service import GROUPS, Service, group_of
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Groups, TreeParameters, Trees
from coref_features.resolver.learning.counts import Counts
from coref_features.resolver.learning.folds import cross_fit
from coref_features.resolver.linking import tree_scorer
from coref_features.resolver.linking.chain_features import shortlist
from coref_features.resolver.linking.pairs import counted_keys
from coref_features.resolver.linking.scorer import Pass
from coref_features.resolver.linking.tree_scorer import TreeScorer
from coref_features.resolver.mentions.detection import LabelledMentions
from coref_features.resolver.mentions.provisional import ProvisionalChains
from extractors.base.errors import InputError

# Training shortlists far less likely pairs than resolving does: the few right ones among them are
# mostly different nouns, from which the use of knowledge is learned.
_LEAST_IN_TRAINING = 3e-4
_COUNT_FOLDS = 8
_TREE_FOLDS = 3
# The chance that an anaphor is trained on with no knowledge, and with each one group missing.
_ALL_MASKED = 0.08
_GROUP_MASKED = 0.06


class TrainingRows(NamedTuple):
    """One document's rows for a pass, and which of them are coreferent."""

    rows: Pass
    right: NDArray[np.bool_]


@dataclass(frozen=True)
class Trainer:
    kind: type[TreeScorer]
    service: Service | None
    seed: int = 0
    threads: int = 1
    progress: Callable[[str], None] = lambda _: None

    def fit(
        self, examples: Sequence[LabelledMentions]
    ) -> tuple[TreeScorer, list[tuple[LabelledMentions, Pass]]]:
        """A scorer, and its second pass's training rows."""
        stages = self.kind.stages
        pairs = [self.kind.candidates(example.table) for example in examples]
        examples = [example for example, each in zip(examples, pairs, strict=True) if len(each)]
        if not examples:
            raise InputError("the training documents are too short to learn from. Give more.")
        pairs = [each for each in pairs if len(each)]
        known = [
            DocumentKnowledge(e.table, self.service) if self.service else None for e in examples
        ]
        self.progress("anaphoricity")
        classifiers, unseen = cross_fit(
            list(zip(examples, known, strict=True)), self._fit_anaphoricity, _TREE_FOLDS
        )
        tables = [
            tree_scorer.rescored(example.table, knowledge, *trees)
            for example, knowledge, trees in zip(examples, known, unseen, strict=True)
        ]

        self.progress("first pass")
        right = [example.corefer(each) for example, each in zip(examples, pairs, strict=True)]
        observed = [
            {name: (keys, hits) for name, keys in counted_keys(table, each).items()}
            for table, each, hits in zip(tables, pairs, right, strict=True)
        ]
        counts, other_counts = cross_fit(observed, Counts.fit, _COUNT_FOLDS)
        firsts = list(map(self.kind.first_pass, tables, known, pairs, other_counts))
        random = np.random.default_rng(self.seed)
        labelled = [
            _thinned(TrainingRows(*each), stages.thinning, random)
            for each in zip(firsts, right, strict=True)
        ]
        first, others = cross_fit(labelled, lambda some: self.rank(some, stages.first), _TREE_FOLDS)

        self.progress("second pass")
        shortlists = []
        for example, table, knowledge, rows, trees in zip(
            examples, tables, known, firsts, others, strict=True
        ):
            provisional = ProvisionalChains.of(
                len(table), rows.pairs, rows.offsets + trees.score(rows.columns)
            )
            always = self.kind.always_shortlisted(rows.columns)
            if len(kept := shortlist(table, provisional, always, _LEAST_IN_TRAINING)):
                shortlists.append(
                    (example, self.kind.second_pass(table, knowledge, rows, provisional, kept))
                )
        second = self.rank(
            [TrainingRows(rows, e.corefer(rows.pairs)) for e, rows in shortlists], stages.second
        )
        return self.kind(*classifiers, counts, first, second), shortlists

    def rank(self, labelled: Sequence[TrainingRows], parameters: TreeParameters) -> Trees:
        if not labelled:
            return Trees("")
        labelled = [*labelled, *map(_without_pronouns, labelled)]
        anaphors = [each.rows.pairs[:, 1] + (n << 32) for n, each in enumerate(labelled)]
        groups = Groups(np.concatenate(anaphors))
        columns = boosting.concatenate([each.rows.columns for each in labelled])
        rising, falling = (tuple(filter(test, columns)) for test in (favours_link, opposes_link))
        return boosting.fit_ranker(
            self._masked(columns, groups.of_row),
            np.concatenate([each.right for each in labelled]),
            groups,
            replace(self._seeded(parameters), rising=rising, falling=falling),
            may_abstain=True,
            offsets=np.concatenate([each.rows.offsets for each in labelled]),
        )

    def _fit_anaphoricity(
        self, items: Sequence[tuple[LabelledMentions, DocumentKnowledge | None]]
    ) -> tuple[Trees, Trees]:
        columns = boosting.concatenate([tree_scorer.mention_columns(e.table, k) for e, k in items])
        columns = self._masked(columns, np.arange(boosting.row_count(columns)))

        def fit(name: str, labels: list[NDArray[np.bool_]]) -> Trees:
            parameters, offsets = (
                self._seeded(self.kind.stages.anaphoricity),
                boosting.logit(columns[name]),
            )
            return boosting.fit_classifier(columns, np.concatenate(labels), parameters, offsets)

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

    def _seeded(self, parameters: TreeParameters) -> TreeParameters:
        return replace(parameters, seed=self.seed, threads=self.threads)


def _thinned(example: TrainingRows, thinning: int, random: np.random.Generator) -> TrainingRows:
    """Fewer rows. Those kept by lot weigh more, so each softmax stays the same on average."""
    rows, columns = example.rows, example.rows.columns
    near = (columns["mention_distance"] <= 3) | (
        (columns["hobbs_distance"] < 5) & (columns["anaphor_kind"] == Kind.PRONOUN)
    )
    sure = example.right | near | (columns["shared_words"] > 0)
    kept = sure | (random.random(len(sure)) < 1 / thinning)
    offsets = rows.offsets + np.log(thinning) * ~sure
    thin = Pass(rows.pairs[kept], boosting.select(columns, kept), offsets[kept])
    return TrainingRows(thin, example.right[kept])


def _without_pronouns(example: TrainingRows) -> TrainingRows:
    """A pronoun that could simply follow another must choose again, among the nouns.

    Most pronouns can, and would otherwise teach nothing about syntax, gender or meaning.
    """
    rows, columns = example.rows, example.rows.columns
    is_pronoun = columns["antecedent_kind"] == Kind.PRONOUN
    could_follow = Groups(rows.pairs[:, 1]).total(example.right & is_pronoun) > 0
    third_person = (columns["anaphor_kind"] == Kind.PRONOUN) & (columns["anaphor_person"] == 3)
    kept = third_person & could_follow & ~is_pronoun
    fewer = Pass(rows.pairs[kept], boosting.select(columns, kept), rows.offsets[kept])
    return TrainingRows(fewer, example.right[kept])
