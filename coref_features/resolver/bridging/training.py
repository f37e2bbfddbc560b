"""Training on a corpus's `Bridge=` links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.bridging.model import Bridger, Options, descriptions
from coref_features.resolver.document import ResolvedDocument, Span
from coref_features.resolver.formats.records import GoldBridge
from coref_features.resolver.knowledge.service import Service, group_of
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Groups, TreeParameters, Trees, column_names
from coref_features.resolver.learning.folds import cross_fit
from coref_features.resolver.mentions.anchors import Anchor, anchor_of
from extractors.base.errors import InputError

# A stronger fact must never count against a link, whatever a thousand examples suggest.
_EVIDENCE = column_names(
    "mined_has_part mined_has_part_synonym mined_has_part_smoothed lead_mined_has_part_smoothed "
    "mined_association mined_association_cosine lead_mined_association_cosine mined_follows "
    "mined_hyponym mined_hyponym_smoothed mined_has_instance mined_pattern_list wordnet_has_part "
    "wordnet_harabagiu wikipedia_has_instance salience mentions shared_words joined_elsewhere "
    "anchor_share score chance"
)
_ANCHORS = TreeParameters(
    trees=300,
    leaves=16,
    rate=0.06,
    column_share=0.3,
    smallest_leaf=20,
    penalty=20,
    random_splits=True,
    rising=tuple(_EVIDENCE),
    falling=("rank", "sentences", "words_between"),
)
_NEEDS_ANCHOR = replace(_ANCHORS, trees=200, leaves=6, penalty=10)
_THRESHOLDS = (0.05, 0.075, 0.1, 0.125, 0.15, 0.2)
_FOLDS = 4
_THINNED = 6  # one anaphor in so many


@dataclass(frozen=True)
class Case:
    """A document, and for each gold anaphor among its phrases, the phrases that are its anchor.

    Phrases match gold mentions by their heads.
    """

    setting: Setting
    gold: dict[int, set[int]]
    # Counting those that match no phrase.
    anaphors: int

    @classmethod
    def of(cls, resolution: ResolvedDocument, bridges: Iterable[GoldBridge]) -> "Case":
        setting = Setting.of(resolution)
        rows = {Anchor(m.head, m.is_coordination): row for row, m in enumerate(setting.phrases)}

        def rows_of(*spans: Span) -> set[int]:
            return {rows[a] for span in spans if (a := anchor_of(setting.parsed, span)) in rows}

        gold: dict[int, set[int]] = {}
        spans = set()
        for bridge in bridges:
            spans.add(bridge.anaphor)
            for row in rows_of(bridge.anaphor):
                gold.setdefault(row, set()).update(rows_of(*bridge.anchor))
        return cls(setting, gold, len(spans))

    def given(self, service: Service | None) -> "Labelled":
        options = Options.of(self.setting, sorted(self.gold), service)
        return options, self.right(options)

    def found(self, service: Service) -> Options:
        return Options.of(self.setting, descriptions(self.setting), service)

    def right(self, options: Options) -> NDArray[np.bool_]:
        pairs = options.pairs.tolist()
        return np.array([anchor in self.gold.get(row, ()) for anchor, row in pairs], dtype=bool)


Labelled = tuple[Options, NDArray[np.bool_]]


def fit(cases: Sequence[Case], service: Service) -> Bridger:
    """The threshold is the one with the best F0.5 under cross-validation, to favour precision."""
    given = [(_thinned(options), right) for options, right in (c.given(service) for c in cases)]
    if not any(right.any() for _, right in given):
        raise InputError("the documents have no `Bridge=` link to a noun phrase, to learn from.")
    anchors, unseen = cross_fit(given, fit_anchors, _FOLDS)
    bests = [case.found(service).best(trees) for case, trees in zip(cases, unseen, strict=True)]
    labelled = [
        (best, np.isin(best.pairs[:, 1], list(case.gold)))
        for case, best in zip(cases, bests, strict=True)
    ]
    needs_anchor, others = cross_fit(labelled, _fit_needs_anchor, _FOLDS)
    confidence = np.concatenate(
        [Bridger(anchors, t, 0).confidence(best) for t, best in zip(others, bests, strict=True)]
    )
    right = np.concatenate([case.right(best) for case, best in zip(cases, bests, strict=True)])
    reachable = sum(int(labels.sum()) for _, labels in labelled)

    def f_half(threshold: float) -> float:
        linked = confidence > threshold
        return 1.25 * right[linked].sum() / max(linked.sum() + 0.25 * reachable, 1)

    return Bridger(anchors, needs_anchor, max(_THRESHOLDS, key=f_half))


def _thinned(options: Options) -> Options:
    """Some anaphors keep only their part-of facts, which is all that a small corpus may give."""
    is_thin = options.pairs[:, 1] % _THINNED == 0
    masked = {
        name: np.where(is_thin, np.nan, values)
        for name, values in options.columns.items()
        if group_of(name) and name != "mined_has_part"
    }
    return Options(options.pairs, options.columns | masked)


def fit_anchors(labelled: Sequence[Labelled]) -> Trees:
    columns = boosting.concatenate([options.columns for options, _ in labelled])
    right = np.concatenate([labels for _, labels in labelled])
    keys = np.concatenate([o.pairs[:, 1] + (n << 32) for n, (o, _) in enumerate(labelled)])
    answerable = Groups(keys).total(right) > 0
    return boosting.fit_ranker(
        boosting.select(columns, answerable),
        right[answerable],
        Groups(keys[answerable]),
        _ANCHORS,
        may_abstain=False,
    )


def _fit_needs_anchor(labelled: Sequence[Labelled]) -> Trees:
    columns = boosting.concatenate([options.columns for options, _ in labelled])
    right = np.concatenate([labels for _, labels in labelled])
    return boosting.fit_classifier(columns, right, _NEEDS_ANCHOR)
