"""Brings each item together with its namesakes, and finds the labels of the items that it names.

A task holds one shard of items at a time. Only the items that others name, the classes,
occupations and countries, are held all together, and those are few beside the whole dump.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import term_id
from pipelines.execution.parquet import read_table
from pipelines.mining.corpus import ITEMS_FILE
from pipelines.steps.task import Task

ITEMS = "wikidata items"  # distributed by `term`, the id of the label
HUMAN = "Q5"

_NAMED, _LABELS = "wikidata named", "wikidata labels"
_STATEMENTS = ("instance_of", "subclass_of", "occupations", "countries")


def group_by_name(tasks: int, task: Task) -> None:
    named = []
    for source, items in _shards(tasks, task):
        is_linked = pc.field("sitelinks") >= task.thresholds.min_sitelinks
        items = items.filter(is_linked | (pc.field("article") != ""))
        labels, classes = items["label"].to_pylist(), items["instance_of"].to_pylist()
        is_name = list(map(_is_name, labels, classes))
        terms = np.fromiter(map(term_id, labels, is_name), np.int64, len(labels))
        items = items.append_column("is_name", pa.array(is_name, pa.bool_()))
        items = items.append_column("source", pa.repeat(source, len(items)))
        task.distribute(ITEMS, items.append_column("term", pa.array(terms)), "term")
        named += [pc.unique(pc.list_flatten(items[column])) for column in _STATEMENTS]
    task.write(_NAMED, pa.table({"id": pc.unique(pa.concat_arrays(named))}))


def _is_name(label: str, classes: Sequence[str]) -> bool:
    """Unlike a title, a label has a capital only where running text would: "oboe", "eBay"."""
    first = label.partition(" ")[0]
    return not first.islower() or HUMAN in classes


def find_labels(tasks: int, task: Task) -> None:
    named = task.shared(named_items)
    for _, items in _shards(tasks, task, ["id", "label"]):
        task.write(_LABELS, items.filter(pc.is_in(items["id"], named)))


def named_items(task: Task) -> pa.Array:
    """The ids of the items that are the value of some statement."""
    named = pa.array([], pa.string())
    for part in task.earlier.parts(_NAMED):
        named = pc.unique(pa.concat_arrays([named, part["id"].combine_chunks()]))
    return named


def load_labels(task: Task) -> dict[str, str]:
    # Dumps of two dates may disagree. The same label wins, whatever their order.
    table = task.earlier.read(_LABELS).sort_by("label")
    labels = dict(zip(table["id"].to_pylist(), table["label"].to_pylist(), strict=True))
    return labels | {HUMAN: "person"}  # as texts say it, and known in any part of the dump


def _shards(
    tasks: int, task: Task, columns: Sequence[str] | None = None
) -> Iterator[tuple[str, pa.Table]]:
    for shard in task.corpus.item_shards[task.number :: tasks]:
        yield shard.source, read_table(f"{shard.folder}/{ITEMS_FILE}", columns=columns)
