"""From a batch of texts to one file of the output."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import pyarrow as pa

from pipelines.execution import files
from pipelines.execution.parquet import write_table

Record = dict[str, Any]

_WORDS = pa.list_(pa.string())
_PLACE = {"start": pa.int64(), "end": pa.int64(), "text": pa.string()}
_MENTION = pa.struct(_PLACE)
_ENTITY = pa.struct(
    {"name": pa.string(), "id": pa.string(), "types": _WORDS, "confidence": pa.float64()}
    | {"item": pa.string(), "countries": _WORDS, "places": _WORDS, "fields": _WORDS}
)
_REPLACEMENT = pa.struct(
    _PLACE
    | {"original": pa.string(), "score": pa.float64(), "chain": pa.int64()}
    | {"new_start": pa.int64(), "new_end": pa.int64()}
)
_SPLIT = pa.struct({"anaphor": _MENTION, "antecedents": pa.list_(_MENTION)})
_SHARED = {"entities": pa.list_(_ENTITY), "replacements": pa.list_(_REPLACEMENT)}
CHUNKS = pa.schema({"id": pa.string(), "document": pa.string()} | _PLACE | _SHARED)
DOCUMENTS = pa.schema(
    {"id": pa.string(), "text": pa.string(), "chains": pa.list_(pa.list_(_MENTION))}
    | {"split_antecedents": pa.list_(_SPLIT), "rewritten": pa.string()}
    | _SHARED
)


class TextResolver(Protocol):
    """A `corefkb.Resolver`."""

    def resolve_many(self, texts: Iterable[str], *, ids: Iterable[str]) -> Iterator[Any]: ...


@dataclass(frozen=True)
class Resolving:
    """A resolver, and what to make of its results. It travels to the workers."""

    resolver: TextResolver
    replace: str | None = None
    min_score: float = 0
    chunk_size: int | None = None

    def records(self, texts: Sequence[tuple[str, str]]) -> Iterator[Record]:
        """Each text comes after its id."""
        ids, contents = zip(*texts, strict=True)
        for found in self.resolver.resolve_many(contents, ids=ids):
            yield from found.to_records(
                replace=self.replace, min_score=self.min_score, chunk_size=self.chunk_size
            )

    def write(self, texts: Sequence[tuple[str, str]], path: str) -> None:
        """As Parquet or JSON lines, by the path's suffix. The file appears whole or not at all."""
        if not path.endswith(".parquet"):
            lines = (json.dumps(record) + "\n" for record in self.records(texts))
            files.write_bytes(path, "".join(lines).encode())
            return
        # Parquet holds no lone surrogate. One "?" for each keeps the offsets.
        storable = [(_storable(id), _storable(text)) for id, text in texts]
        schema = CHUNKS if self.chunk_size else DOCUMENTS
        write_table(pa.Table.from_pylist(list(self.records(storable)), schema), path)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
