"""Resolving as a `PTransform`, for documents that are already in a Beam pipeline."""

from collections.abc import Iterator, Mapping
from typing import Any

import apache_beam as beam

from extractors.base.documents import Document
from extractors.base.errors import InputError
from pipelines.resolving.parts import Resolving, TextResolver

_BATCH_CHARACTERS = 50_000


class ResolveCoreference(beam.PTransform):
    """From documents to the records that `corefkb resolve` prints, as dictionaries.

        chunks = texts | ResolveCoreference(Resolver(model="accurate"), chunk_size=1000)

    A document is a string, a `corefkb.Document`, or a mapping with `text` and optionally `id`.
    Each worker opens the resolver's knowledge base for itself, and so must be able to reach it.
    """

    def __init__(
        self,
        resolver: TextResolver,
        *,
        replace: str | None = None,
        min_score: float = 0,
        chunk_size: int | None = None,
    ) -> None:
        super().__init__()
        self._resolving = Resolving(resolver, replace, min_score, chunk_size)
        list(self._resolving.records([("", "")]))  # a bad option fails here, and not in a worker

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        batches = beam.BatchElements(
            _BATCH_CHARACTERS, _BATCH_CHARACTERS, element_size_fn=lambda each: 1 + len(each[1])
        )
        return (
            elements
            | "Texts" >> beam.Map(_id_and_text)
            | "Batch" >> batches
            | "Resolve" >> beam.FlatMap(_resolve, self._resolving).with_output_types(Any)
        )


def _id_and_text(element: Any) -> tuple[str, str]:
    if isinstance(element, str):
        return "", element
    if isinstance(element, Document):
        return element.id, element.text
    if isinstance(element, Mapping) and isinstance(element.get("text", 0), str | None):
        id = element.get("id")
        return "" if id is None else str(id), element["text"] or ""
    raise InputError(
        "ResolveCoreference takes strings, Documents or mappings with a `text`, "
        f"but was given a {type(element).__name__} without one. Map it to one of those first."
    )


def _resolve(batch: Any, resolving: Resolving) -> Iterator[Any]:
    beam.metrics.Metrics.counter("corefkb", "documents").inc(len(batch))
    return resolving.records(batch)
