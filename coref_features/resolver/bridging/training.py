"""Training on a corpus's `Bridge=` links."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.bridging.evidence import Evidence, Options
from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.bridging.knowledge import is_knowledge
from coref_features.resolver.bridging.model import (
    PROBE_SHARE,
    Bridger,
    Scorer,
    pair_inputs,
    phrase_inputs,
)
from coref_features.resolver.bridging.probes import Matrix, ProbeInputs, apply_probe, fit_probe
from coref_features.resolver.document import ResolvedDocument, Span
from coref_features.resolver.formats.records import GoldBridge
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import (
    Columns,
    Floats,
    Groups,
    Indices,
    TreeParameters,
    Trees,
    column_names,
)
from coref_features.resolver.learning.folds import cross_fit
from coref_features.resolver.mentions.anchors import Anchor, anchor_of
from coref_features.resolver.mentions.neural import Encodings
from extractors.base.errors import InputError

# A stronger fact must never count against a link, whatever a thousand examples suggest.
_EVIDENCE = column_names(
    "mined_has_part mined_has_part_synonym mined_has_part_smoothed lead_mined_has_part_smoothed "
    "mined_association mined_association_cosine lead_mined_association_cosine mined_follows "
    "mined_hyponym mined_hyponym_smoothed mined_has_instance mined_pattern_list wordnet_has_part "
    "wordnet_harabagiu wikipedia_has_instance entity_has_instance salience mentions shared_words "
    "joined_elsewhere probe"
)
_ANCHORS = TreeParameters(
    trees=250,
    leaves=16,
    rate=0.07,
    column_share=0.25,
    smallest_leaf=20,
    penalty=20,
    random_splits=True,
    rising=tuple(_EVIDENCE),
    falling=("rank", "sentences", "words_between"),
)
_ANAPHORS = replace(_ANCHORS, trees=200, leaves=12, rate=0.06, column_share=0.3, penalty=10)
_TREES_OVER_PROBE = 110
_ANAPHOR_PENALTY, _ANCHOR_PENALTY = 1500, 100
_THRESHOLDS = (0.1, 0.125, 0.15, 0.175, 0.2, 0.225, 0.25)
_LEAST_RECALL = 0.04  # F0.5 alone would let a weak model all but fall silent
_FOLDS = 4
_THINNED = 6  # one anaphor in so many

Labelled = tuple[Options, NDArray[np.bool_]]


@dataclass(frozen=True)
class Case:
    """A document, and for each gold anaphor among its phrases, the phrases that are its anchor.

    Phrases match gold mentions by their heads.
    """

    setting: Setting
    gold: dict[int, set[int]]
    # Counting those that match no phrase.
    anaphors: int
    encodings: Encodings | None = None

    @classmethod
    def of(
        cls,
        resolution: ResolvedDocument,
        bridges: Iterable[GoldBridge],
        encodings: Encodings | None = None,
    ) -> "Case":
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
        return cls(setting, gold, len(spans), encodings)

    def evidence(self, service: Service | None) -> Evidence:
        return Evidence(self.setting, service, self.encodings)

    def given(self, service: Service | None) -> Labelled:
        options = self.evidence(service).options(sorted(self.gold))
        return options, self.right(options.pairs)

    def right(self, pairs: Indices) -> NDArray[np.bool_]:
        return np.array([a in self.gold.get(row, ()) for a, row in pairs.tolist()], dtype=bool)


class Fitted(NamedTuple):
    """A model, with its counts under cross-validation."""

    bridger: Bridger
    links: int
    right_links: int
    # With the anaphors given.
    right_anchors: int
    right_anchors_without_knowledge: int


class _Examples(NamedTuple):
    """One document's rows. `keys` names each row's anaphor."""

    keys: Indices
    columns: Columns
    inputs: Matrix | None
    right: NDArray[np.bool_]


def fit(cases: Sequence[Case], service: Service) -> list[Fitted]:
    """A model without the encoder, and then one with it if the cases have encodings.

    Its threshold is the one with the best F0.5 under cross-validation, to favour precision,
    among those that keep some recall.
    """
    total = sum(case.anaphors for case in cases)
    cases = [case for case in cases if case.setting.phrases]
    evidence = [case.evidence(service) for case in cases]
    given = [each.options(sorted(case.gold)) for case, each in zip(cases, evidence, strict=True)]
    if not any(case.right(o.pairs).any() for case, o in zip(cases, given, strict=True)):
        raise InputError("the documents have no `Bridge=` link to a noun phrase, to learn from.")
    encoded = [(case.setting, case.encodings) for case in cases if case.encodings]
    kinds = [None, ProbeInputs.fit(encoded)] if encoded else [None]
    return [_fit_bridger(cases, evidence, given, inputs, total) for inputs in kinds]


def _fit_bridger(
    cases: Sequence[Case],
    evidence: Sequence[Evidence],
    given: Sequence[Options],
    inputs: ProbeInputs | None,
    total: int,
) -> Fitted:
    phrases, pairs = [], []
    for case, each, options in zip(cases, evidence, given, strict=True):
        rows, right = each.eligible, case.right(options.pairs)
        is_gold = np.isin(rows, list(case.gold))
        phrases.append(
            _Examples(rows, each.phrases(rows), phrase_inputs(inputs, each, rows), is_gold)
        )
        answerable = Groups(options.pairs[:, 1]).total(right) > 0
        options, right = options.keeping(answerable), right[answerable]
        keys = options.pairs[:, 1]
        pairs.append(_Examples(keys, options.columns, pair_inputs(inputs, each, options), right))
    anaphors, unseen_anaphors = _fit_scorer(phrases, ranks=False)
    anchors, unseen_anchors = _fit_scorer(pairs, ranks=True)

    found = []
    for case, each, *scorers in zip(cases, evidence, unseen_anaphors, unseen_anchors, strict=True):
        unseen = Bridger(scorers[0], scorers[1], _THRESHOLDS[0], inputs)
        found += [(chance, a in case.gold.get(row, ())) for a, row, chance in unseen.links(each)]
    confidence, is_right = np.array(found).reshape(-1, 2).T

    def counts(threshold: float) -> tuple[int, int]:
        return int((confidence > threshold).sum()), int(is_right[confidence > threshold].sum())

    usable = [t for t in _THRESHOLDS if counts(t)[1] >= _LEAST_RECALL * total] or _THRESHOLDS[:1]
    threshold = max(usable, key=lambda t: counts(t)[1] / (counts(t)[0] + 0.25 * total))
    uninformed = [
        e._replace(columns={n: v for n, v in e.columns.items() if not is_knowledge(n)})
        for e in pairs
    ]
    return Fitted(
        Bridger(anaphors, anchors, threshold, inputs),
        *counts(threshold),
        _right_anchors(pairs, unseen_anchors),
        _right_anchors(uninformed, _fit_scorer(uninformed, ranks=True)[1]),
    )


def _right_anchors(examples: Sequence[_Examples], scorers: Sequence[Scorer]) -> int:
    return sum(
        int(e.right[Groups(e.keys).rank(scorer.score(e.columns, e.inputs)) == 0].sum())
        for e, scorer in zip(examples, scorers, strict=True)
        if len(e.keys)
    )


def _fit_scorer(examples: Sequence[_Examples], ranks: bool) -> tuple[Scorer, list[Scorer]]:
    """A scorer of all the documents, and for each document one that has not seen it.

    The trees learn from what a probe says of documents that it has not seen.
    """
    examples = [each._replace(columns=_thinned(each)) for each in examples]
    fit_trees: Callable[[Sequence[_Examples]], Trees] = partial(_fit_trees, ranks=ranks)
    if examples[0].inputs is None:
        trees, unseen = cross_fit(examples, fit_trees, _FOLDS)
        return Scorer(trees), [Scorer(each) for each in unseen]
    probe, probes = cross_fit(examples, partial(_fit_probe, ranks=ranks), _FOLDS)
    probed = [
        each._replace(columns=each.columns | {"probe": apply_probe(weights, each.inputs)})
        for each, weights in zip(examples, probes, strict=True)
        if each.inputs is not None
    ]
    trees, unseen = cross_fit(probed, fit_trees, _FOLDS)
    return Scorer(trees, probe), list(map(Scorer, unseen, probes))


def _thinned(examples: _Examples) -> Columns:
    """Some anaphors keep only their part-of facts, which is all that a small corpus may give."""
    is_thin = examples.keys % _THINNED == 0
    return examples.columns | {
        name: np.where(is_thin, np.nan, values)
        for name, values in examples.columns.items()
        if is_knowledge(name) and name != "mined_has_part"
    }


def _labels(examples: Sequence[_Examples]) -> tuple[NDArray[np.bool_], Groups]:
    keys = np.concatenate([each.keys + (n << 32) for n, each in enumerate(examples)])
    return np.concatenate([each.right for each in examples]), Groups(keys)


def _fit_probe(examples: Sequence[_Examples], ranks: bool) -> Matrix:
    inputs = np.concatenate([each.inputs for each in examples if each.inputs is not None])
    right, groups = _labels(examples)
    if ranks:
        return fit_probe(inputs, right, groups, _ANCHOR_PENALTY)
    return fit_probe(inputs, right, None, _ANAPHOR_PENALTY)


def _fit_trees(examples: Sequence[_Examples], ranks: bool) -> Trees:
    columns = boosting.concatenate([each.columns for each in examples])
    right, groups = _labels(examples)
    parameters = _ANCHORS if ranks else _ANAPHORS
    offsets: Floats | None = None
    if "probe" in columns:
        parameters = replace(parameters, trees=_TREES_OVER_PROBE, leaves=12)
        offsets = PROBE_SHARE * columns["probe"]
    if not ranks:
        return boosting.fit_classifier(columns, right, parameters, offsets)
    return boosting.fit_ranker(
        columns, right, groups, parameters, may_abstain=False, offsets=offsets
    )
