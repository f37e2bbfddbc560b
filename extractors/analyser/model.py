"""The analyser's trained parts, and the file that holds them."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from pathlib import Path

import numpy as np

SHIPPED = Path(__file__).with_name("weights.npz")
_NETWORK = ("embeddings", "hidden", "hidden_bias", "output", "output_bias")


@dataclass(frozen=True, eq=False)
class TaggerVocabulary:
    features: list[list[str]]  # the known values of each feature, in the embeddings' order
    sure_tags: dict[str, int]  # words that all but always have one tag
    verbs: frozenset[str]  # words that are mostly verbs
    lemmas: dict[str, dict[str, str]]  # tag: word: lemma, where the rules are wrong
    common_nouns: frozenset[str]  # met in lower case fairly often: bank, turkey
    rarely_capitalised: frozenset[str]  # inside a sentence: modern, water

    @cached_property
    def rows(self) -> list[dict[str, int]]:
        """Row 0 is for unknown values, and row 1 for the space beyond a sentence."""
        numbers = count(2)
        return [dict(zip(values, numbers, strict=False)) for values in self.features]


@dataclass(frozen=True, eq=False)
class TaggerModel:
    """Every weight is a small whole number: see `tagger`."""

    vocabulary: TaggerVocabulary
    embeddings: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def save(self, path: Path) -> None:
        fields = {name: getattr(self.vocabulary, name) for name in TaggerVocabulary.__annotations__}
        text = json.dumps(fields, default=sorted, ensure_ascii=False, separators=(",", ":"))
        arrays = {name: getattr(self, name) for name in _NETWORK}
        np.savez_compressed(path, vocabulary=np.frombuffer(text.encode(), np.uint8), **arrays)


@cache
def load_model(path: Path = SHIPPED) -> TaggerModel:
    with np.load(path, allow_pickle=False) as file:
        fields = json.loads(file["vocabulary"].tobytes())
        for name in ("verbs", "common_nouns", "rarely_capitalised"):
            fields[name] = frozenset(fields[name])
        return TaggerModel(TaggerVocabulary(**fields), *(file[name] for name in _NETWORK))
