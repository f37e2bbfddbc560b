"""The two models of bridging: whether a phrase needs an anchor, and which anchor it has."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.bridging.evidence import Evidence, Options
from coref_features.resolver.bridging.probes import Matrix, ProbeInputs, apply_probe
from coref_features.resolver.encoder.graph import Layers
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import (
    Columns,
    Floats,
    Groups,
    Indices,
    Trees,
    column_names,
)
from coref_features.resolver.mentions.neural import Encodings
from extractors.base.errors import InputError

SHIPPED = {
    "fast": Path(__file__).with_name("english.json.gz"),
    "accurate": Path(__file__).with_name("english-accurate.json.gz"),
}
SURE = 0.5  # the confidence from which a fact is relied on
LEAST_COSINE = 0.6
PROBE_SHARE = 0.75  # of a probe's log odds, which the trees start from
_FACTS = column_names(
    "mined_has_part mined_has_part_synonym wordnet_has_part mined_association mined_follows"
)
_SIGNS = column_names("anaphor_adjectives anaphor_elliptical anaphor_one anaphor_cue_id same_head")
# A known part of its anchor is at least this likely to bridge, however little else is known.
_NEED_OF_A_PART = 0.35
# Phrases are scored so many at a time, so that a long text needs no more memory.
_BATCH = 500


@dataclass(frozen=True, eq=False)
class Scorer:
    """Trees, which correct a probe's log odds if there is one."""

    trees: Trees
    probe: Matrix | None = None

    def score(self, columns: Columns, inputs: Matrix | None) -> Floats:
        if self.probe is None or inputs is None:
            return self.trees.score(columns)
        odds = apply_probe(self.probe, inputs)
        return self.trees.score(columns | {"probe": odds}) + PROBE_SHARE * odds

    def to_json(self) -> dict[str, Any]:
        return {
            "trees": self.trees.text,
            "probe": None if self.probe is None else _listed(self.probe),
        }

    @classmethod
    def from_json(cls, parts: dict[str, Any]) -> "Scorer":
        probe = parts["probe"] and np.array(parts["probe"], dtype=np.float32)
        return cls(Trees(parts["trees"]), probe)


@dataclass(frozen=True)
class Bridger:
    anaphors: Scorer
    anchors: Scorer
    threshold: float
    inputs: ProbeInputs | None = None  # for a model that reads the encoder

    def links(self, evidence: Evidence) -> Iterator[tuple[int, int, float]]:
        """The anchor's row, the anaphor's and the chance that they are linked, in order."""
        need = np.zeros(len(evidence.setting.phrases))
        for start in range(0, len(evidence.eligible), _BATCH):
            rows = evidence.eligible[start : start + _BATCH]
            inputs = phrase_inputs(self.inputs, evidence, rows)
            need[rows] = boosting.sigmoid(self.anaphors.score(evidence.phrases(rows), inputs))
            # No other phrase could pass the threshold, whatever its anchor.
            rows = rows[(need[rows] > self.threshold) | evidence.is_description[rows]]
            pairs, chances = self._best(evidence, evidence.options(rows), need)
            for (anchor, anaphor), chance in zip(pairs.tolist(), chances.tolist(), strict=True):
                if chance > self.threshold:
                    yield anchor, anaphor, chance

    def rank(self, evidence: Evidence, options: Options) -> Floats:
        """A score for each possible anchor."""
        if not len(options.pairs):
            return np.zeros(0)
        return self.anchors.score(options.columns, pair_inputs(self.inputs, evidence, options))

    def _best(self, evidence: Evidence, options: Options, need: Floats) -> tuple[Indices, Floats]:
        """Each anaphor with its likeliest anchor, and the chance that this is a right link."""
        if not len(options.pairs):
            return options.pairs, np.zeros(0)
        groups, scores = Groups(options.pairs[:, 1]), self.rank(evidence, options)
        is_best = groups.rank(scores) == 0
        best, chance = options.keeping(is_best), groups.softmax(scores, may_abstain=False)[is_best]
        columns, anaphors = best.columns, best.pairs[:, 1]
        is_part = (columns["mined_has_part"] >= SURE) & evidence.is_description[anaphors]
        confidence = np.maximum(need[anaphors], _NEED_OF_A_PART * is_part) * chance
        return best.pairs, confidence if self.inputs else confidence * _has_grounds(columns)

    def save(self, path: Path) -> None:
        inputs = self.inputs and [
            self.inputs.layers,
            _listed(self.inputs.mean),
            _listed(self.inputs.scale),
        ]
        parts = {"anaphors": self.anaphors.to_json(), "anchors": self.anchors.to_json()}
        text = json.dumps(parts | {"threshold": self.threshold, "inputs": inputs})
        path.write_bytes(gzip.compress(text.encode(), mtime=0))

    @classmethod
    def load(cls, path: Path) -> "Bridger":
        parts = json.loads(gzip.decompress(path.read_bytes()))
        inputs = None
        if parts["inputs"]:
            layers, *scaling = parts["inputs"]
            inputs = ProbeInputs(Layers(*map(tuple, layers)), *np.array(scaling, dtype=np.float32))
        anaphors, anchors = (Scorer.from_json(parts[name]) for name in ("anaphors", "anchors"))
        return cls(anaphors, anchors, parts["threshold"], inputs)


def shipped(encodings: Encodings | None = None) -> Bridger:
    """The model that reads the encoder, if these are the layers that it was trained on."""
    if encodings:
        bridger = _loaded("accurate")
        if bridger.inputs and bridger.inputs.layers == encodings.layers:
            return bridger
    return _loaded("fast")


def phrase_inputs(inputs: ProbeInputs | None, evidence: Evidence, rows: Indices) -> Matrix | None:
    if inputs is None:
        return None
    return inputs.of_phrases(evidence.setting, _encodings(evidence), rows)


def pair_inputs(inputs: ProbeInputs | None, evidence: Evidence, options: Options) -> Matrix | None:
    if inputs is None:
        return None
    return inputs.of_pairs(evidence.setting, _encodings(evidence), options.pairs)


def _encodings(evidence: Evidence) -> Encodings:
    if evidence.encodings is None:
        raise InputError("this bridging model reads the encoder, so it needs the accurate model.")
    return evidence.encodings


def _has_grounds(columns: Columns) -> NDArray[np.bool_]:
    """Without the encoder, only knowledge tells "a car … the wheel" from "a car … the sun"."""
    has_fact_or_sign = np.any([columns[name] > 0 for name in _FACTS + _SIGNS], axis=0)
    is_alike = columns["mined_association_cosine"] > LEAST_COSINE
    return has_fact_or_sign | is_alike | (columns["anaphor_definite"] == 0)


@lru_cache
def _loaded(name: str) -> Bridger:
    return Bridger.load(SHIPPED[name])


def _listed(values: Matrix) -> list[float]:
    return [float(f"{value:.6g}") for value in values.tolist()]
