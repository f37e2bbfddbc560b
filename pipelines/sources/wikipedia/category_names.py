"""The steps that read every category's name, and label its links by the names.

They work on files of some tens of thousands of categories with their parents.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.english.taxonomy_words import LAST_COMPLEMENT
from extractors.miners.categories import parse
from pipelines.execution.parquet import read_table
from pipelines.sources.wikipedia.graph import CategoryGraph, positions, read_graph
from pipelines.sources.wikipedia.rules import label
from pipelines.steps.results import Results
from pipelines.steps.task import Task

_CATEGORIES_A_FILE = 20_000
_RESULT = pa.schema(
    {
        "kind": pa.int8(),
        "head": pa.string(),
        "sex": pa.string(),
        "has_complement": pa.bool_(),
        "rules": pa.list_(pa.int8()),
    }
)


@dataclass(frozen=True)
class CategoryNames:
    """One entry a category, except for `rules`."""

    kind: np.ndarray  # an `extractors.miners.categories.CategoryKind`
    head: np.ndarray  # in `heads`
    heads: list[str]
    sex: pa.ChunkedArray
    has_complement: np.ndarray
    rules: np.ndarray  # one for each of `CategoryGraph.subcategories`


def prepare_graph(task: Task) -> None:
    graph = read_graph(task.corpus.links)
    graph.save(task)
    is_name = _named_things(graph)
    for start in range(0, len(graph.categories), _CATEGORIES_A_FILE):
        task.write("unlabelled", _with_parents(graph, is_name, start))


def label_names(tasks: int, task: Task) -> None:
    """Each task takes a run of the files, so that the labels come in the categories' order."""
    paths = task.earlier.paths("unlabelled")
    first, last = (n * len(paths) // tasks for n in (task.number, task.number + 1))
    for path in paths[first:last]:
        task.write("labelled", _label(read_table(path)))


def read_names(results: Results) -> CategoryNames:
    parts = (part.cast(_RESULT) for part in results.parts("labelled"))
    table = pa.concat_tables([_RESULT.empty_table(), *parts])
    heads = pc.unique(table["head"]).sort()
    return CategoryNames(
        table["kind"].to_numpy().copy(),
        positions(table["head"], heads),
        heads.to_pylist(),
        table["sex"],
        np.asarray(table["has_complement"], dtype=bool),
        pc.list_flatten(table["rules"]).to_numpy(),
    )


def _label(categories: pa.Table) -> pa.Table:
    rows = []
    for title, is_name, parents, named in zip(*categories.to_pydict().values(), strict=True):
        name = parse(title, is_name)
        rules = [label(name, parse(*parent)) for parent in zip(parents, named, strict=True)]
        head = name.heads[0] if name.heads else ""
        rows.append((name.kind, head, name.sex, name.has_complement, rules))
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=_RESULT)


def _named_things(graph: CategoryGraph) -> np.ndarray:
    """Categories that have an article, or that others are "in" or "at": Texas, Asian Games."""
    places = pc.replace_substring_regex(graph.categories, LAST_COMPLEMENT, r"\1")
    places = pc.unique(places.filter(pc.not_equal(places, graph.categories)))
    is_name = positions(graph.categories, places) >= 0
    own_category = positions(graph.articles, graph.categories)
    is_name[own_category[own_category >= 0]] = True
    return is_name


def _with_parents(graph: CategoryGraph, is_name: np.ndarray, start: int) -> pa.Table:
    end = min(start + _CATEGORIES_A_FILE, len(graph.categories))
    bounds = np.searchsorted(graph.subcategories.child, np.arange(start, end + 1, dtype=np.int32))
    parents = graph.subcategories.parent[bounds[0] : bounds[-1]]
    offsets = pa.array(bounds - bounds[0], pa.int32())
    return pa.table(
        {
            "title": graph.categories[start:end],
            "is_name": is_name[start:end],
            "parents": pa.ListArray.from_arrays(offsets, graph.categories.take(parents)),
            "parents_are_names": pa.ListArray.from_arrays(offsets, pa.array(is_name[parents])),
        }
    )
