"""The steps that read every category's name, and label its links by the names.

They work on files of some tens of thousands of categories with their parents.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.english.taxonomy_words import LAST_COMPLEMENT, UNITS_OF_TIME
from extractors.miners.categories import CategoryKind, CategoryName, parse
from kb.schema.isa_rules import Rule
from pipelines.execution.parquet import read_table
from pipelines.sources.wikipedia.graph import CategoryGraph, positions, read_graph
from pipelines.steps.task import Results, Task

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


def label(child: CategoryName, parent: CategoryName) -> Rule:
    """The rule for a link between two categories, from their names alone."""
    same_head = not set(child.heads).isdisjoint(parent.heads)
    if parent.kind is CategoryKind.CLASS:
        return Rule.SAME_HEAD if same_head else _in_other_class(child, parent)
    if parent.kind is CategoryKind.TIME or child.kind is CategoryKind.TIME:
        return Rule.TIME
    if parent.kind is CategoryKind.TAXON:
        is_taxon = (
            child.kind in (CategoryKind.TAXON, CategoryKind.NAME, CategoryKind.CLASS)
            and not child.has_complement
        )
        return Rule.TAXON if is_taxon else Rule.TOPIC_PARENT
    if same_head and _narrows_topic(child, parent):
        return Rule.SAME_TOPIC
    if parent.is_container and child.is_container and child.kind is not CategoryKind.CLASS:
        return Rule.BY_CONTAINER
    return Rule.TOPIC_PARENT if parent.kind is CategoryKind.TOPIC else Rule.NAMED_PARENT


def _in_other_class(child: CategoryName, parent: CategoryName) -> Rule:
    if child.kind is CategoryKind.TIME:
        is_period = not UNITS_OF_TIME.isdisjoint(parent.heads) or child.heads == ("season",)
        return Rule.NAMED_INSTANCE if is_period else Rule.TIME
    if child.kind in (CategoryKind.NAME, CategoryKind.PLURAL_NAME, CategoryKind.TAXON):
        return Rule.NAMED_INSTANCE
    # Ponzetto and Strube's test: the parent's head only modifies the child's.
    if not child.others.isdisjoint(parent.heads) and not (child.sex and child.sex == parent.sex):
        return Rule.HEAD_AS_MODIFIER
    if child.kind is CategoryKind.CLASS:
        return Rule.PLURAL_HEADS
    if child.is_container and parent.is_container:
        return Rule.BY_CONTAINER
    return Rule.TOPIC_IN_CLASS if child.has_complement else Rule.NAMED_INSTANCE


def _narrows_topic(child: CategoryName, parent: CategoryName) -> bool:
    """Transport in Goa is transport in India, but Salem, Oregon is no Marion County, Oregon."""
    if parent.kind is CategoryKind.TOPIC:
        return True
    return (parent.has_complement or child.has_complement) and child.kind is parent.kind
