"""What the feature service returns, whether it is local or remote."""

import dataclasses
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class FeatureMatrix:
    """A row for each pair or mention, and a named column for each feature. Unknown is NaN."""

    names: tuple[str, ...]
    values: NDArray[np.float32]
    build: str  # the id of the one build that every value came from
    version: int  # rises as features are added; a name never changes its meaning
    pairs: NDArray[np.intp] | None = None  # from `document_features`: antecedent, anaphor

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in self.names:
            raise KeyError(name)
        return self.values[:, self.names.index(name)]

    def rows(self) -> list[list[float | None]]:
        """The values for JSON, with None for unknown."""
        cells = self.values.astype(np.float64).round(6).astype(object)
        cells[np.isnan(self.values)] = None
        return cells.tolist()


@dataclass(frozen=True)
class ChainEntity:
    """What a chain of mentions refers to. Only `name` is there if no entity is known."""

    name: str
    id: str | None = None  # the same in every knowledge base: "wikipedia:Nikola Tesla"
    types: tuple[str, ...] = ()  # the surest first
    confidence: float | None = None  # that it is this entity
    item: str | None = None  # in Wikidata
    countries: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """For JSON, without what is unknown."""
        known = {name: value for name, value in vars(self).items() if value or name == "name"}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in known.items()}

    @classmethod
    def from_dict(cls, given: Mapping[str, Any]) -> "ChainEntity":
        """Fields that a later release adds are ignored."""
        known = {f.name: given[f.name] for f in dataclasses.fields(cls) if f.name in given}
        values: dict[str, Any] = {
            n: tuple(v) if isinstance(v, list) else v for n, v in known.items()
        }
        return cls(**values)


@dataclass(frozen=True)
class Example:
    text: str
    document: str


@dataclass(frozen=True)
class Reason:
    """One fact or path behind some of a pair's features."""

    group: str
    features: tuple[str, ...]
    statement: str  # "Bach is a composer"
    detail: str = ""  # where it was found, and how often
    path: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    direct: bool = False  # it ties the two together, where others only say how near they are


@dataclass(frozen=True)
class Reading:
    """How the service understood a mention."""

    text: str
    kind: str
    head: str
    terms: tuple[str, ...]  # those that the knowledge base has, best first


@dataclass(frozen=True)
class Explanation:
    antecedent: Reading
    anaphor: Reading
    features: dict[str, float | None]
    reasons: tuple[Reason, ...]  # the direct ones first
    build: str
    version: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, given: Mapping[str, Any]) -> "Explanation":
        """The reverse of `to_dict`, after a trip through JSON."""
        from pydantic import TypeAdapter  # slow to import, and only this needs it

        return TypeAdapter(cls).validate_python(dict(given))
