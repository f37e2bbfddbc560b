"""The Beam job that reads every category's name, and labels its links by the names.

An element is a Parquet file of some tens of thousands of categories with their parents.
"""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.errors import JobError
from extractors.miners.categories import parse
from pipelines.execution.files import exists, remove_folder
from pipelines.mining.counts import read_table, write_table
from pipelines.sources.wikipedia.graph import Graph, positions
from pipelines.sources.wikipedia.rules import label

CATEGORIES_PER_TASK = 50_000
RunBeam = Callable[[Callable[[Any], Any]], None]
_LAST_COMPLEMENT = r"^.* (?:in|of|from|at) (?:the )?(\p{Lu}.*)$"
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
class Names:
    """One entry a category, except for `rules`."""

    kind: np.ndarray  # an `extractors.miners.categories.Kind`
    head: np.ndarray  # in `heads`
    heads: list[str]
    sex: pa.ChunkedArray
    has_complement: np.ndarray
    rules: np.ndarray  # one for each of `Graph.subcategories`


def read_names(graph: Graph, work_dir: str, run_beam: RunBeam | None) -> Names:
    """A graph that makes a single task is read here, since starting workers would take longer."""
    is_name = _named_things(graph)
    starts = range(0, len(graph.categories), CATEGORIES_PER_TASK)
    if run_beam is None or len(starts) <= 1:
        results = [label_names(_task(graph, is_name, start)) for start in starts]
    else:
        from pipelines.execution.beam_runs import for_each

        folder = f"{work_dir}/taxonomy-{uuid.uuid4().hex}"
        paths = [f"{folder}/{start}" for start in starts]
        try:
            for start, path in zip(starts, paths, strict=True):
                write_table(_task(graph, is_name, start), f"{path}.names")
            run_beam(for_each("Label category links", label_file, paths))
            if not all(exists(f"{path}.labels") for path in paths):
                raise JobError("The runner reported success, but left category links unlabelled.")
            results = [read_table(f"{path}.labels") for path in paths]
        finally:
            remove_folder(folder)
    table = pa.concat_tables([_RESULT.empty_table(), *(part.cast(_RESULT) for part in results)])
    heads = pc.unique(table["head"]).sort()
    return Names(
        table["kind"].to_numpy().copy(),
        positions(table["head"], heads),
        heads.to_pylist(),
        table["sex"],
        np.asarray(table["has_complement"], dtype=bool),
        pc.list_flatten(table["rules"]).to_numpy(),
    )


def label_file(path: str) -> None:
    write_table(label_names(read_table(f"{path}.names")), f"{path}.labels")


def label_names(task: pa.Table) -> pa.Table:
    rows = []
    for title, is_name, parents, named in zip(*task.to_pydict().values(), strict=True):
        name = parse(title, is_name)
        rules = [label(name, parse(*parent)) for parent in zip(parents, named, strict=True)]
        head = name.heads[0] if name.heads else ""
        rows.append((name.kind, head, name.sex, name.has_complement, rules))
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=_RESULT)


def _named_things(graph: Graph) -> np.ndarray:
    """Categories that have an article, or that others are "in" or "at": Texas, Asian Games."""
    places = pc.replace_substring_regex(graph.categories, _LAST_COMPLEMENT, r"\1")
    places = pc.unique(places.filter(pc.not_equal(places, graph.categories)))
    is_name = positions(graph.categories, places) >= 0
    own_category = positions(graph.articles, graph.categories)
    is_name[own_category[own_category >= 0]] = True
    return is_name


def _task(graph: Graph, is_name: np.ndarray, start: int) -> pa.Table:
    end = min(start + CATEGORIES_PER_TASK, len(graph.categories))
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
