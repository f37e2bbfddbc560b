"""Finding mentions: propose generously, fix the boundaries, and keep those likely to corefer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Chain, Kind, ParsedDocument, Span
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import (
    Columns,
    Indices,
    TreeParameters,
    Trees,
    sigmoid,
)
from coref_features.resolver.learning.counts import Counts, Keys, Observations, key_of
from coref_features.resolver.learning.folds import cross_fit
from coref_features.resolver.learning.members import Members
from coref_features.resolver.mentions.anchors import anchor_of, describe, find_anchors, mentions_at
from coref_features.resolver.mentions.boundaries import Boundaries, fit_boundaries
from coref_features.resolver.mentions.features import MentionTable, tabulate
from coref_features.resolver.mentions.neural import NeuralScores

Annotated = tuple[ParsedDocument, Sequence[Chain]]

_LEAST_CHANCE = 0.05
_BOUNDARY_PARAMETERS = TreeParameters(trees=100, rate=0.12, smallest_leaf=15, penalty=3)
_PARAMETERS = TreeParameters(trees=150, rate=0.08, column_share=0.3)
# Trees that only correct the network need be fewer, and are not asked about its least likely heads.
_OVER_NETWORK = (
    TreeParameters(trees=50, leaves=15, rate=0.08, smallest_leaf=15, penalty=3),
    TreeParameters(trees=80, leaves=24, rate=0.08, column_share=0.3),
)
_LEAST_LOG_ODDS = -4.5
_COUNT_FOLDS = 8
_TREE_FOLDS = 3
_FAMILIES = {"he_or_she": ("he", "she"), "she": ("she",), "they": ("they",)}


@dataclass(frozen=True)
class LabelledMentions:
    """A training document's mentions, each with the number of its gold chain, or -1."""

    table: MentionTable
    gold: Indices

    @property
    def is_anaphor(self) -> NDArray[np.bool_]:
        later = self.gold >= 0
        later[np.unique(self.gold, return_index=True)[1]] = False
        return later

    def corefer(self, pairs: Indices) -> NDArray[np.bool_]:
        return (self.gold[pairs[:, 0]] == self.gold[pairs[:, 1]]) & (self.gold[pairs[:, 1]] >= 0)


@dataclass(frozen=True)
class TreeDetector:
    kind: ClassVar[str] = "trees"

    boundaries: Boundaries
    counts: Counts
    is_mention: Trees
    is_anaphor: Trees

    def find_all(self, documents: Sequence[ParsedDocument]) -> Iterator[MentionTable]:
        return map(self.find, documents)

    def find(self, parsed: ParsedDocument, neural: NeuralScores | None = None) -> MentionTable:
        table = self._scored(_propose(parsed, self.boundaries, neural))
        return table.keeping(_likely(table)) if len(table) else table

    def accept(
        self, parsed: ParsedDocument, spans: Sequence[Span], neural: NeuralScores | None = None
    ) -> MentionTable:
        table = _with_neural(tabulate(parsed, mentions_at(parsed, spans)), neural)
        return self._scored(table.adding({"boundary": np.ones(len(table), dtype=np.float32)}))

    def members(self) -> Members:
        return Members.of(
            {
                "mentions/left": self.boundaries.left,
                "mentions/right": self.boundaries.right,
                "mentions/is_mention": self.is_mention,
                "mentions/is_anaphor": self.is_anaphor,
                "mentions/counts": self.counts,
            }
        )

    @classmethod
    def load(cls, members: Members, encoder: str | None = None) -> Self:
        return cls(
            Boundaries(members.trees("mentions/left"), members.trees("mentions/right")),
            members.counts("mentions/counts"),
            members.trees("mentions/is_mention"),
            members.trees("mentions/is_anaphor"),
        )

    def _scored(self, table: MentionTable) -> MentionTable:
        if not len(table):
            return table
        table = table.adding(self.counts.rates(_keys(table)))
        return table.adding(_chances(table.columns, self.is_mention, self.is_anaphor))


def fit_detector(
    documents: Sequence[Annotated],
    seed: int = 0,
    threads: int = 1,
    neural: Sequence[NeuralScores | None] = (),
) -> tuple[TreeDetector, list[LabelledMentions]]:
    """Also gives the documents' mentions, as found by models that had not seen each."""
    boundary_parameters, parameters = (
        replace(each, seed=seed, threads=threads)
        for each in (_OVER_NETWORK if neural else (_BOUNDARY_PARAMETERS, _PARAMETERS))
    )
    scored = [
        (parsed, chains, neural[n] if neural else None)
        for n, (parsed, chains) in enumerate(documents)
    ]
    boundaries, unseen = cross_fit(
        scored, lambda some: fit_boundaries(some, boundary_parameters), _TREE_FOLDS
    )
    examples = [
        label(table, chains)
        for (parsed, chains, scores), held_out in zip(scored, unseen, strict=True)
        if len(table := _propose(parsed, held_out, scores))
    ]
    counts, other_counts = cross_fit([_observe(e) for e in examples], Counts.fit, _COUNT_FOLDS)
    examples = [
        LabelledMentions(e.table.adding(other.rates(_keys(e.table))), e.gold)
        for e, other in zip(examples, other_counts, strict=True)
    ]
    classifiers, other_classifiers = cross_fit(
        examples, lambda some: _fit_classifiers(some, parameters), _TREE_FOLDS
    )
    kept = []
    for example, others in zip(examples, other_classifiers, strict=True):
        table = example.table.adding(_chances(example.table.columns, *others))
        if len(rows := _likely(table)):
            kept.append(LabelledMentions(table.keeping(rows), example.gold[rows]))
    return TreeDetector(boundaries, counts, *classifiers), kept


def label(table: MentionTable, chains: Sequence[Chain]) -> LabelledMentions:
    """A mention with the wrong boundaries stands for the gold one that has its head."""
    chain_of = {span: number for number, chain in enumerate(chains) for span in chain}
    found = {mention.span for mention in table.mentions}
    missed = {
        tuple(anchor_of(table.parsed, span)): number
        for span, number in chain_of.items()
        if span not in found
    }
    gold = [
        chain_of.get(m.span, missed.get((m.head, m.is_coordination), -1)) for m in table.mentions
    ]
    return LabelledMentions(table, np.array(gold, dtype=np.intp))


def _propose(
    parsed: ParsedDocument, boundaries: Boundaries, neural: NeuralScores | None
) -> MentionTable:
    anchors = find_anchors(parsed)
    if neural:
        odds = neural.of_mentions["encoder_is_mention"]
        anchors = [a for a in anchors if odds[neural.rows.get(a, -1)] > _LEAST_LOG_ODDS]
    # Where two anchors claim one span, the surer comes last, and so wins.
    found = sorted(
        zip(boundaries.spans(parsed, anchors, neural), anchors, strict=True), key=lambda f: f[0][1]
    )
    table = tabulate(parsed, describe(parsed, ((anchor, span) for (span, _), anchor in found)))
    sureness = dict(choice for choice, _ in found)
    boundary = np.array([sureness[mention.span] for mention in table.mentions], dtype=np.float32)
    return _with_neural(table, neural).adding({"boundary": boundary})


def _with_neural(table: MentionTable, neural: NeuralScores | None) -> MentionTable:
    if neural is None:
        return table
    rows = neural.rows_of(table.mentions)
    table = replace(table, neural=neural, keys=table.keys | {"neural_row": rows})
    return table.adding(boosting.select(neural.of_mentions, rows))


def _chances(columns: Columns, is_mention: Trees, is_anaphor: Trees) -> Columns:
    return {
        name: sigmoid(trees.score(columns) + columns.get(f"encoder_{name}", 0)).astype(np.float32)
        for name, trees in [("is_mention", is_mention), ("is_anaphor", is_anaphor)]
    }


def _likely(table: MentionTable) -> Indices:
    return np.flatnonzero(table.columns["is_mention"] >= _LEAST_CHANCE)


def _fit_classifiers(
    examples: Sequence[LabelledMentions], parameters: TreeParameters
) -> tuple[Trees, Trees]:
    columns = boosting.concatenate([example.table.columns for example in examples])
    in_chain = np.concatenate([example.gold >= 0 for example in examples])
    anaphoric = np.concatenate([example.is_anaphor for example in examples])
    return (
        boosting.fit_classifier(columns, in_chain, parameters, columns.get("encoder_is_mention")),
        boosting.fit_classifier(columns, anaphoric, parameters, columns.get("encoder_is_anaphor")),
    )


def _keys(table: MentionTable) -> dict[str, Keys]:
    counted = table.counted_keys()
    keys = {f"anaphor_{name}": values for name, values in counted.items()}
    keys |= {f"mention_{name}": counted[name] for name in ("lemma", "governor", "right_context")}
    keys |= {f"{family}_lemma": counted["lemma"] for family in _FAMILIES}
    return keys | {f"verb_antecedent_{name}": counted[name] for name in ("governor", "predicate")}


def _observe(example: LabelledMentions) -> Observations:
    table, gold = example.table, example.gold

    def in_chain_with(flags: NDArray[Any]) -> NDArray[np.bool_]:
        return np.isin(gold, gold[flags]) & (gold >= 0)

    def has_pronoun(*families: str) -> NDArray[np.bool_]:
        return in_chain_with(np.isin(table.keys["lemma"], [key_of(f) for f in families]))

    everywhere = np.ones(len(gold), dtype=bool)
    outcomes = {
        "anaphor": (everywhere, example.is_anaphor),
        "mention": (everywhere, gold >= 0),
        "verb_antecedent": (example.is_anaphor, in_chain_with(table.columns["kind"] == Kind.VERB)),
    }
    with_pronoun = has_pronoun("he", "she", "it", "they")
    outcomes |= {name: (with_pronoun, has_pronoun(*forms)) for name, forms in _FAMILIES.items()}
    observations = {}
    for name, keys in _keys(table).items():
        rows, hits = outcomes[max((o for o in outcomes if name.startswith(o)), key=len)]
        observations[name] = keys[rows], hits[rows]
    return observations
