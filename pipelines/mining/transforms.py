"""Mining as a `PTransform`, for documents that are already in a Beam pipeline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import apache_beam as beam

from extractors.base.documents import Document
from extractors.base.errors import InputError
from extractors.base.terms import fold
from extractors.miners.evidence import NO_SENTENCE, NO_TERM
from extractors.registry import EXTRACTORS, mine
from extractors.text.prose import tidy
from pipelines.config.model import suggest
from pipelines.readers import Tally
from pipelines.readers.records import documents

_BATCH_CHARACTERS = 3_000_000

_Key = tuple[str, str, str, bool, str, bool]  # relation, pattern, and each term with `is_name`
_Value = tuple[int, int, str, str]  # count, and the example's id, text and document


class MinedFact(NamedTuple):
    """What one pattern found. Terms are lower-case lemmas; `other` is None for a single term's."""

    relation: str
    term: str
    other: str | None
    term_is_name: bool
    other_is_name: bool
    pattern: str
    count: int  # type: ignore[assignment]  # hides tuple.count
    sentence: str | None
    document: str | None


beam.coders.registry.register_coder(MinedFact, beam.coders.RowCoder)


class MineKnowledge(beam.PTransform):
    """From documents to `MinedFact` rows, counted over the whole collection or each window.

        facts = texts | MineKnowledge(extractors=["hypernyms", "parts"], min_count=2)

    A document is a string, a `corefkb.Document`, or a mapping with `text` and optionally `id`,
    `title` and `encyclopedic`. The Beam counters `corefkb/documents` and `corefkb/dropped: REASON`
    say what was read.
    """

    def __init__(self, *, extractors: Iterable[str] | None = None, min_count: int = 1) -> None:
        super().__init__()
        chosen = [extractors] if isinstance(extractors, str) else extractors
        self._extractors = tuple(dict.fromkeys(EXTRACTORS if chosen is None else chosen))
        self._min_count = min_count
        for name in self._extractors:
            if name not in EXTRACTORS:
                raise InputError(f"There is no extractor {name!r}. {suggest(name, EXTRACTORS)}")

    def expand(self, elements: beam.PCollection) -> beam.PCollection:
        batches = beam.BatchElements(
            _BATCH_CHARACTERS, _BATCH_CHARACTERS, element_size_fn=lambda each: len(each.text)
        )
        return (
            elements
            | "Tidy" >> beam.FlatMap(_documents).with_output_types(Any)
            | "Batch" >> batches
            | "Mine" >> beam.FlatMap(_mine, self._extractors)
            | "Sum" >> beam.CombinePerKey(_add)
            | "Facts" >> beam.FlatMap(_facts, self._min_count).with_output_types(MinedFact)
        )


def _documents(element: Any) -> Iterator[Document]:
    if isinstance(element, Mapping) and isinstance(element.get("text", 0), str | None):
        id, title, text = (str(element.get(key) or "") for key in ("id", "title", "text"))
        element = Document(id, title, text, bool(element.get("encyclopedic")))
    elif isinstance(element, str):
        element = Document("", "", element)
    elif not isinstance(element, Document):
        raise InputError(
            "MineKnowledge takes strings, Documents or mappings with a `text`, "
            f"but was given a {type(element).__name__} without one. Map it to one of those first."
        )
    tally = Tally()
    yield from documents(
        element.id, element.title, tidy(element.text), element.encyclopedic, tally, ""
    )
    beam.metrics.Metrics.counter("corefkb", "documents").inc()
    for reason, count in tally.dropped.items():
        beam.metrics.Metrics.counter("corefkb", f"dropped: {reason}").inc(count)


def _mine(batch: Any, extractors: Sequence[str]) -> Iterator[tuple[_Key, _Value]]:
    mined = mine(batch, extractors)
    terms = {NO_TERM: ("", False)}
    terms |= {row["id"]: (fold(row["spelling"]), row["is_name"]) for row in mined.terms.to_pylist()}
    examples = {int(NO_SENTENCE): ("", "")}
    examples |= {row["id"]: (row["text"], row["document"]) for row in mined.sentences.to_pylist()}
    for (relation, pattern), counts in mined.counts.items():
        columns = (counts[name].to_pylist() for name in ("term", "other", "count", "sentence"))
        for term, other, count, sentence in zip(*columns, strict=True):
            key = (relation, pattern, *terms[term], *terms[other])
            yield key, (count, sentence, *examples[sentence])


def _add(values: Iterable[_Value]) -> _Value:
    total, example = 0, (int(NO_SENTENCE), "", "")
    for value in values:
        total, example = total + value[0], min(example, value[1:])
    return total, *example


def _facts(summed: tuple[_Key, _Value], min_count: int) -> Iterator[MinedFact]:
    key, value = summed
    relation, pattern, term, term_is_name, other, other_is_name = key
    count, _, sentence, document = value
    if count >= min_count:
        yield MinedFact(
            *(relation, term, other or None, term_is_name, other_is_name, pattern, count),
            *(sentence or None, document or None),
        )
