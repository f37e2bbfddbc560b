"""The step that stages the category graph, its taxonomy and the aliases."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.miners.categories import CategoryKind, singular_name
from kb.read.wikipedia import AliasKind
from pipelines.sources.wikipedia.aliases import (
    find_articles,
    name_keys,
    weigh_aliases,
    wordnet_demonyms,
)
from pipelines.sources.wikipedia.article_types import claim_article_types, corpus_counts
from pipelines.sources.wikipedia.entities import claim_articles, same_articles
from pipelines.sources.wikipedia.graph import (
    ParentLinks,
    positions,
    with_ancestors,
    without_qualifier,
)
from pipelines.sources.wikipedia.labels import IS_A, Taxonomy, build_taxonomy
from pipelines.steps.task import Task

_ROWS_PER_PART = 1_000_000
_LONGEST_CATEGORY_ALIAS = 3  # words


def add_taxonomy(task: Task) -> None:
    """A category's id is its place among the sorted titles. The articles' ids follow."""
    taxonomy = build_taxonomy(task)
    graph = taxonomy.graph
    if len(graph.categories) and not taxonomy.kept.any():
        task.warn("Every category is hidden or for maintenance, so the taxonomy is empty.")
    found = [same_articles(task.corpus)]

    def links() -> Iterator[pa.Table]:
        yield from found
        for table in task.corpus.links():
            yield table.select(found[0].column_names)

    articles = find_articles(links, graph.articles)
    frequency = corpus_counts(articles.titles, True, task.counts)
    of_bare_title = corpus_counts(without_qualifier(articles.titles), True, task.counts)
    wanted = _wanted_articles(task, frequency, of_bare_title)
    # "Fallen (film)" has some of the uses of "Fallen": the commoner that is, the smaller a share.
    mentions = np.maximum(frequency, np.sqrt(of_bare_title) / 3)
    entities = claim_articles(task, links, articles, mentions)
    place = positions(graph.articles, articles.titles)
    first_article = len(graph.categories)

    member_rows = wanted[place][graph.members.child]
    categories = taxonomy.kept
    if not wanted.all():
        sizes = np.bincount(graph.members.parent[member_rows], minlength=first_article)
        # A category with one member joins nothing to anything, and the member's type is a fact.
        categories = with_ancestors(sizes > 1, graph.subcategories)
        member_rows &= categories[graph.members.parent]
    category_rows = categories[graph.subcategories.child]

    _stage_categories(task, taxonomy, np.flatnonzero(categories))
    _stage_articles(task, articles.titles, np.flatnonzero(wanted), first_article)
    identity = np.arange(first_article, dtype=np.int32)
    _stage_links(task, graph.subcategories, taxonomy.subcategory_rules, category_rows, identity)
    _stage_links(task, graph.members, taxonomy.member_rules, member_rows, place + first_article)
    claim_article_types(task, taxonomy, wanted[place], entities[place])
    del taxonomy, graph, member_rows
    found.append(wordnet_demonyms(task.earlier, articles.titles.filter(articles.exists)))
    for rows in weigh_aliases(links, articles, frequency):
        rows = rows.filter(wanted[rows["page"].to_numpy()])
        task.stage("aliases", rows.set_column(1, "page", pc.add(rows["page"], first_article)))


def _wanted_articles(task: Task, frequency: np.ndarray, of_bare_title: np.ndarray) -> np.ndarray:
    least = task.thresholds.min_name_count
    if least <= 1:
        return np.ones(len(frequency), dtype=bool)
    # The count of "Fallen" says little of "Fallen (film)", so it must be far higher.
    return (frequency >= least) | (of_bare_title >= 20 * least)


def _stage_categories(task: Task, taxonomy: Taxonomy, ids: np.ndarray) -> None:
    names = taxonomy.names
    titles, head = taxonomy.graph.categories.take(ids), names.head[ids]
    is_class = names.kind[ids] == CategoryKind.CLASS
    synset = taxonomy.synset[head]
    rows = {
        "id": ids,
        "title": titles,
        "is_category": np.ones(len(ids), dtype=bool),
        "head": pa.array(names.heads, pa.string()).take(pa.array(head, mask=~is_class)),
        "depth": taxonomy.depth[ids].clip(max=2**15 - 1),
        "synset": pa.array(synset, mask=~is_class | (synset < 0)),
    }
    task.stage("wiki_pages", rows)

    # "The composer" leads into the graph at Category:Composers.
    spaces = np.asarray(pc.count_substring(titles, " "))
    is_short = (spaces < _LONGEST_CATEGORY_ALIAS) & ~names.has_complement[ids]
    is_short &= names.kind[ids] != CategoryKind.TIME
    short = zip(titles.filter(is_short).to_pylist(), is_class[is_short].tolist(), strict=True)
    spellings = [singular_name(title) if plural else title for title, plural in short]
    aliases = {
        "name": name_keys(without_qualifier(pa.array(spellings, pa.string()))),
        "page": ids[is_short],
        "kinds": np.full(len(spellings), AliasKind.CATEGORY, np.int16),
        "count": np.ones(len(spellings), np.int32),
        "prior": np.ones(len(spellings), np.float32),
    }
    task.stage("aliases", pa.table(aliases).sort_by("name"))


def _stage_articles(task: Task, titles: pa.Array, places: np.ndarray, first: int) -> None:
    for start in range(0, len(places), _ROWS_PER_PART):
        part = places[start : start + _ROWS_PER_PART]
        is_category = np.zeros(len(part), dtype=bool)
        rows = {"id": part + first, "title": titles.take(part), "is_category": is_category}
        task.stage("wiki_pages", rows)


def _stage_links(
    task: Task, links: ParentLinks, rules: np.ndarray, wanted: np.ndarray, ids: np.ndarray
) -> None:
    """`ids` gives each child's page id."""
    for start in range(0, len(links), _ROWS_PER_PART):
        part = start + np.flatnonzero(wanted[start : start + _ROWS_PER_PART])
        rows = {
            "page": ids[links.child[part]],
            "parent": links.parent[part],
            "is_a": IS_A[rules[part]],
            "rule": rules[part],
        }
        task.stage("wiki_links", rows)
