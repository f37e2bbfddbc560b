"""Rahman and Ng 2009: rank the entities so far, and a null entity that stands for "new".

A feature of an entity is that of its closest candidate, and the largest and the mean over all its
candidates. So what is known of any one mention speaks for the whole entity.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import lightgbm
import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.classic.shortlists import Shortlist, is_of_anaphor, pair_columns
from coref_features.resolver.document import Kind, Link, Mention, Reason, Role
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Groups, TreeParameters, Trees
from coref_features.resolver.linking.scorer import Pass
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.keys import family_of

_PARAMETERS = TreeParameters(trees=120, leaves=24, rate=0.1, column_share=0.15, smallest_leaf=40)
_MARGIN = 2.5
# The null entity scores 0 in training. Linking a little more readily suits the CoNLL score.
_NULL_SCORE = -0.7
_FAMILIES = ("i", "we", "you", "he", "she", "it", "they")
_TALLIES = ("mentions", "names", "subjects", *_FAMILIES)
_AVERAGED = ("agree_", "same_", "agreement_")


class _Entities:
    """The partial entities of a document, as it is read from left to right."""

    def __init__(self, table: MentionTable, rows: Pass, names: Sequence[str]) -> None:
        self.mentions, self.pairs = table.mentions, rows.pairs
        self.matrix = boosting.as_matrix(pair_columns(rows), names).copy(order="C")
        self.any, self.most = _summarised(names)
        self.entity = list(range(len(table)))
        self.latest = list(range(len(table)))
        self.tallies = np.array([_tally(mention) for mention in table.mentions], dtype=np.float32)
        behind = Groups(rows.pairs[:, 1]).largest(rows.offsets) - rows.offsets
        self.anaphors: dict[int, list[int]] = {}
        for row in np.flatnonzero(behind < _MARGIN).tolist():
            self.anaphors.setdefault(int(rows.pairs[row, 1]), []).append(row)

    def choices(self, anaphor: int) -> tuple[list[int], NDArray[np.float32]]:
        """The closest candidate of each entity open to the anaphor, and the entities' features."""
        by_entity: dict[int, list[int]] = {}
        for row in self.anaphors[anaphor]:
            by_entity.setdefault(self.entity[self.pairs[row, 0]], []).append(row)
        closest = [int(self.pairs[members[0], 0]) for members in by_entity.values()]
        return closest, np.array([self._row(anaphor, *each) for each in by_entity.items()])

    def join(self, anaphor: int, antecedent: int) -> None:
        entity = self.entity[anaphor] = self.entity[antecedent]
        self.latest[entity] = anaphor
        self.tallies[entity] += self.tallies[anaphor]

    def _row(self, anaphor: int, entity: int, members: list[int]) -> NDArray[np.float32]:
        values = self.matrix[members]
        apart = self.mentions[anaphor].sentence - self.mentions[self.latest[entity]].sentence
        parts = [values[0], np.fmax.reduce(values)[self.any], values[:, self.most].mean(axis=0)]
        return np.concatenate([*parts, self.tallies[entity], [apart]], dtype=np.float32)


def fit(shortlists: Sequence[Shortlist], seed: int, threads: int) -> Trees:
    """As in the paper, the entities so far are the gold ones."""
    names = list(pair_columns(shortlists[0][1]))
    blocks, labels = [], []
    for example, rows in shortlists:
        entities = _Entities(example.table, rows, names)
        gold = example.gold.tolist()
        first: dict[int, int] = {}
        for mention, chain in enumerate(gold):
            if mention in entities.anaphors:
                closest, features = entities.choices(mention)
                blocks.append(features)
                labels += [chain == gold[antecedent] >= 0 for antecedent in closest]
            if chain >= 0 and first.setdefault(chain, mention) != mention:
                entities.join(mention, first[chain])
    columns = dict(zip(_all_names(names), np.concatenate(blocks).T, strict=True))
    groups = Groups(np.repeat(np.arange(len(blocks)), [len(block) for block in blocks]))
    parameters = replace(_PARAMETERS, seed=seed, threads=threads)
    return boosting.fit_ranker(columns, np.array(labels), groups, parameters, may_abstain=True)


def resolve(table: MentionTable, rows: Pass, trees: Trees) -> list[Link]:
    if not trees.names:
        return []
    # `Trees.score` takes named columns, which is slow for a few rows at a time.
    ranker = _booster(trees.text)
    entities = _Entities(table, rows, [n for n in trees.names if not n.startswith("entity_")])
    links = []
    for anaphor in entities.anaphors:
        closest, features = entities.choices(anaphor)
        scores = ranker.predict(features, raw_score=True, num_threads=1)
        best = int(scores.argmax())
        if scores[best] > _NULL_SCORE:
            entities.join(anaphor, closest[best])
            chance = float(1 / (np.exp(scores - scores[best]).sum() + np.exp(-scores[best])))
            reasons = (Reason(f"the best of {len(closest)} entities, and better than a new one"),)
            spans = table.mentions[anaphor].span, table.mentions[closest[best]].span
            links.append(Link(*spans, chance, reasons=reasons))
    return links


@lru_cache(maxsize=2)
def _booster(text: str) -> lightgbm.Booster:
    return lightgbm.Booster(model_str=text)


def _summarised(names: Sequence[str]) -> tuple[list[int], list[int]]:
    """The columns that get a largest value, and those that get a mean."""
    varying = [
        (column, name)
        for column, name in enumerate(names)
        if not is_of_anaphor(name) and not name.endswith("_id")
    ]
    return [c for c, _ in varying], [c for c, name in varying if name.startswith(_AVERAGED)]


def _all_names(names: Sequence[str]) -> list[str]:
    largest, mean = _summarised(names)
    return [
        *names,
        *(f"entity_any_{names[column]}" for column in largest),
        *(f"entity_most_{names[column]}" for column in mean),
        *(f"entity_{name}" for name in (*_TALLIES, "sentence_distance")),
    ]


def _tally(mention: Mention) -> list[bool]:
    family = family_of(mention) if mention.kind is Kind.PRONOUN else ""
    roles = [True, mention.kind is Kind.NAME, mention.role is Role.SUBJECT]
    return roles + [family == each for each in _FAMILIES]
