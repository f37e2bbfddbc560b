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


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The builder gives the first four fields, and publishing fills in the rest."""

    sources: Sequence[SourceInfo] = ()
    # Plain JSON values and no secrets. The entry "thresholds" is part of the digest.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # Of everything that went in, so that a builder can tell when there is nothing to do.
    fingerprint: str = ""
    summary: Mapping[str, Any] = field(default_factory=dict)  # what the builder read and dropped

    format: int = FORMAT_VERSION
    build: str = ""
    created: str = ""  # ISO 8601, UTC
    version: str = ""  # of corefkb
    digest: str = ""
    tables: Mapping[str, int] = field(default_factory=dict)  # rows in each
    facts: Mapping[str, int] = field(default_factory=dict)  # by relation
    facts_by_source: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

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
        return cls(sources=sources, **given)


def _known_fields(record: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    return {f.name: given[f.name] for f in fields(record) if f.name in given}


def refuse_newer_format(found: int, label: str) -> None:
    if found > FORMAT_VERSION:
        raise InputError(
            f"{label} has format {found}, which is newer than this corefkb reads "
            f"(format {FORMAT_VERSION}). Upgrade corefkb to read it."
        )
