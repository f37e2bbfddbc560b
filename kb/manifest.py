"""What a knowledge base says about itself: where it came from, and how much it holds."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from extractors.base.errors import InputError
from kb.schema import FORMAT_VERSION


@dataclass(frozen=True, kw_only=True)
class SourceInfo:
    """One declared source. A size that does not apply to it is None."""

    name: str
    licence: str = ""
    credit: str = ""
    url: str = ""
    files: int | None = None
    documents: int | None = None
    words: int | None = None
    links: int | None = None
    items: int | None = None  # of Wikidata


@dataclass(frozen=True, kw_only=True)
class BaseInfo:
    """A knowledge base that this one stands on, as it was when this one was built."""

    location: str  # "starter", a URL without its password, or an absolute path
    relative: str = ""  # that path from this one's own folder, so that the two can move together
    build: str = ""
    digest: str = ""


@dataclass(frozen=True, kw_only=True)
class LayerInfo:
    """One layer of a stack, as it is now."""

    name: str
    location: str
    build: str
    digest: str
    changed: bool  # it knows other things than when a layer was built on it
    words: int
    facts: int
    sources: Sequence[str]


def qualified(layer: str, source: str) -> str:
    """A source's name within a stack: starter/wordnet."""
    return f"{layer}/{source}" if layer else source


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The builder gives the first five fields, and publishing fills in the rest."""

    sources: Sequence[SourceInfo] = ()
    # Plain JSON values and no secrets. The entry "thresholds" is part of the digest.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # Of everything that went in, so that a builder can tell when there is nothing to do.
    fingerprint: str = ""
    summary: Mapping[str, Any] = field(default_factory=dict)  # what the builder read and dropped
    bases: Sequence[BaseInfo] = ()  # the first lies above the next

    format: int = FORMAT_VERSION
    build: str = ""
    created: str = ""  # ISO 8601, UTC
    version: str = ""  # of corefkb
    digest: str = ""
    tables: Mapping[str, int] = field(default_factory=dict)  # rows in each
    facts: Mapping[str, int] = field(default_factory=dict)  # by relation
    facts_by_source: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    # Never stored. The manifest of a stack lists its layers from the top, and sums their sizes.
    layers: Sequence[LayerInfo] = ()

    @property
    def words(self) -> int:
        return sum(source.words or 0 for source in self.sources)

    @property
    def kinds(self) -> dict[str, int]:
        """The size of each kind of knowledge: every relation, and every other table."""
        plumbing = ("facts", "origins", "evidence")
        return {**self.facts, **{t: n for t, n in self.tables.items() if t not in plumbing}}

    def stats(self) -> dict[str, Any]:
        """What is of use to a reader, without the builder's own records."""
        described = asdict(self)
        del described["fingerprint"], described["summary"]
        return {"build": self.build, "digest": self.digest} | described

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Manifest":
        """Fields added by a later release of the same format are ignored."""
        given = _known_fields(cls, json.loads(text))
        sources = tuple(
            SourceInfo(**_known_fields(SourceInfo, s)) for s in given.pop("sources", ())
        )
        bases = tuple(BaseInfo(**_known_fields(BaseInfo, b)) for b in given.pop("bases", ()))
        given.pop("layers", None)
        return cls(sources=sources, bases=bases, **given)


def _known_fields(record: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    return {f.name: given[f.name] for f in fields(record) if f.name in given}


def refuse_newer_format(found: int, label: str) -> None:
    if found > FORMAT_VERSION:
        raise InputError(
            f"{label} has format {found}, which is newer than this corefkb reads "
            f"(format {FORMAT_VERSION}). Upgrade corefkb to read it."
        )
