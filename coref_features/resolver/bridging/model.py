"""The two models of bridging: which anchor a phrase has, and whether it needs one at all."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.bridging.knowledge import knowledge_columns
from coref_features.resolver.document import Kind, Role
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import (
    Columns,
    Floats,
    Groups,
    Indices,
    Trees,
    column_names,
)

SHIPPED = Path(__file__).with_name("english.json.gz")
_FACTS = column_names(
    "mined_has_part mined_has_part_synonym wordnet_has_part mined_association mined_follows"
)
_LEAST_COSINE = 0.6
SURE = 0.5  # the confidence from which a fact is relied on
# A known part of its anchor is at least this likely to bridge, however little else is known.
_NEED_OF_A_PART = 0.35


@dataclass(frozen=True)
class Options:
    """Rows of (anchor, anaphor) among a setting's phrases, with their features."""

    pairs: Indices
    columns: Columns

    @classmethod
    def of(cls, setting: Setting, anaphors: Iterable[int], service: Service | None) -> "Options":
        pairs, columns = setting.candidates(anaphors)
        if service and len(pairs):
            columns |= knowledge_columns(setting, pairs, service)
        return cls(pairs, columns)

    def best(self, anchors: Trees) -> "Options":
        """Each anaphor's likeliest anchor, with its `chance` and `score` as further columns."""
        if not len(self.pairs):
            return self
        groups, scores = Groups(self.pairs[:, 1]), anchors.score(self.columns)
        ranked = {"score": scores, "chance": groups.softmax(scores, may_abstain=False)}
        rows = groups.rank(scores) == 0
        return Options(self.pairs[rows], boosting.select(self.columns | ranked, rows))


@dataclass(frozen=True)
class Bridger:
    anchors: Trees
    needs_anchor: Trees
    threshold: float

    def confidence(self, best: Options) -> Floats:
        """The chance that each description needs an anchor and that its best one is right.

        It is 0 unless knowledge joins the two: a short text's only noun is no anchor for "the sun".
        """
        if not len(best.pairs):
            return np.zeros(0)
        columns = best.columns
        has_fact = np.any([columns[name] > 0 for name in _FACTS], axis=0)
        joined = has_fact | (columns["mined_association_cosine"] > _LEAST_COSINE)
        is_part = (columns["mined_has_part"] >= SURE) & (columns["anaphor_postmodified"] == 0)
        need = boosting.sigmoid(self.needs_anchor.score(columns))
        return np.maximum(need, _NEED_OF_A_PART * is_part) * columns["chance"] * joined

    def save(self, path: Path) -> None:
        parts = {"anchors": self.anchors.text, "needs_anchor": self.needs_anchor.text}
        text = json.dumps(parts | {"threshold": self.threshold})
        path.write_bytes(gzip.compress(text.encode(), mtime=0))

    @classmethod
    def load(cls, path: Path) -> "Bridger":
        parts = json.loads(gzip.decompress(path.read_bytes()))
        return cls(Trees(parts["anchors"]), Trees(parts["needs_anchor"]), parts["threshold"])


@lru_cache(maxsize=1)
def shipped() -> Bridger:
    return Bridger.load(SHIPPED)


def descriptions(setting: Setting) -> list[int]:
    """What may bridge, in raw text: a common noun with "the" that refers to nothing before it."""
    return [
        row
        for row, mention in enumerate(setting.phrases)
        if mention.kind is Kind.NOMINAL
        and mention.determiner == "the"
        and not mention.is_coordination
        and mention.role not in (Role.PREDICATE, Role.APPOSITIVE)
        and setting.entity[row] == row
    ]
