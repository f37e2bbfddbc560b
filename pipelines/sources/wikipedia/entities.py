"""A wiki's titles and links as claims about entities: their names, and how much each is named."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kb.read.entities import ARTICLE, Attribute, EntitySource, bare_name_key, entity_id
from kb.read.wikipedia import AliasKind
from pipelines.mining.corpus import Corpus
from pipelines.sources.wikipedia.aliases import ArticleTitles
from pipelines.sources.wikipedia.graph import (
    LinkTables,
    batches,
    matches,
    positions,
    without_qualifier,
)
from pipelines.steps.entity_claims import ENTITY_ROWS, FACT_ROWS, NAME_ROWS, SCHEMAS
from pipelines.steps.task import Task

_KINDS = {
    "redirect": AliasKind.REDIRECT,
    "bold": AliasKind.BOLD,
    "anchor": AliasKind.ANCHOR,
    "disambiguation": AliasKind.DISAMBIGUATION,
    "acronym": AliasKind.ACRONYM,
    "also_known_as": AliasKind.ALSO_KNOWN_AS,
    "short_name": AliasKind.SHORT_NAME,
}
_FROM_A_WIKI = ("redirect", "anchor", "disambiguation")
_BATCH = 500_000


def same_articles(corpus: Corpus) -> pa.Table:
    """Redirects between titles under which one article was read, as when a crawl followed them.

    They lead to the title that most copies of any article have, and then to the shortest.
    """
    empty = pa.table({"title": pa.array([], pa.string()), "opening": pa.array([], pa.int64())})
    topics = pa.concat_tables([empty, *(t.select(empty.column_names) for t in corpus.topics())])
    copies = topics.group_by("title", use_threads=False).aggregate([([], "count_all")])
    topics = topics.drop_null().join(copies, "title", use_threads=False)
    topics = topics.append_column("length", pc.utf8_length(topics["title"]))
    order = [("count_all", "descending"), ("length", "ascending"), ("title", "descending")]
    topics = topics.sort_by([("opening", "ascending"), *order])
    _, firsts, group = np.unique(topics["opening"], return_index=True, return_inverse=True)
    pairs = pa.table({"origin": topics["title"], "target": topics["title"].take(firsts[group])})
    # A title that has another text as well is an article of its own.
    pairs = pairs.filter(pc.equal(topics["count_all"], 1))
    pairs = pairs.filter(pc.field("origin") != pc.field("target"))
    size = pairs.num_rows
    return pairs.add_column(0, "kind", pa.repeat("redirect", size)).append_column(
        "count", pa.repeat(1, size)
    )


def claim_articles(
    task: Task, links: LinkTables, articles: ArticleTitles, mentions: np.ndarray
) -> np.ndarray:
    """Returns each article's entity. `mentions` are those of its title in the corpus."""
    is_article, mentions = articles.exists.copy(), mentions.astype(np.float32)
    for pages, rows in _links_to(links, articles, _FROM_A_WIKI):
        is_article[pages] = True
        np.add.at(mentions, pages, rows["count"].to_numpy())
    # That one text's John is known as Jack says nothing of the others.
    is_word = ~is_article & matches(articles.titles, r"^\pL+$")
    mentions[is_word] = mentions[is_word].clip(max=1)
    ids = np.empty(len(articles.titles), np.int64)
    for start in range(0, len(ids), _BATCH):
        part = slice(start, start + _BATCH)
        titles = articles.titles[part]
        # A text's "Quill LLC (QL)" does not show that Wikipedia has such an article.
        pairs = zip(titles.to_pylist(), is_article[part].tolist(), strict=True)
        keys = [ARTICLE + title if real else bare_name_key(title) for title, real in pairs]
        ids[part] = list(map(entity_id, keys))
        rows = {"key": keys, "name": without_qualifier(titles), "prominence": mentions[part]}
        _distribute(task, ENTITY_ROWS, ids[part], source=EntitySource.TITLE, **rows)
        bare = ~is_article[part]
        label = {"spelling": titles.filter(bare), "kind": AliasKind.LABEL, "count": 1}
        _distribute(task, NAME_ROWS, ids[part][bare], **label)
    kinds, flags = pa.array(list(_KINDS)), np.array(list(_KINDS.values()))
    for pages, rows in _links_to(links, articles, _KINDS):
        names = {"spelling": without_qualifier(rows["origin"]), "count": rows["count"]}
        _distribute(
            task, NAME_ROWS, ids[pages], kind=flags[positions(rows["kind"], kinds)], **names
        )

    leads_to = articles.leads_to
    known = articles.known_titles.filter(leads_to >= 0)
    moved = pa.table({"old": known, "new": articles.titles.take(leads_to[leads_to >= 0])})
    read = pa.chunked_array(
        [t["title"].combine_chunks() for t in task.corpus.topics()], pa.string()
    )
    moved = moved.filter(pc.field("old") != pc.field("new"))
    task.write("moved titles", moved.filter(pc.is_in(moved["old"], read)))
    return ids


def claim_categories(task: Task, ids: np.ndarray, nouns: pa.Array, confidence: float) -> None:
    """Types that the articles' categories give, a row for each of `ids`."""
    fact = {"attribute": Attribute.TYPE, "value": nouns, "confidence": confidence}
    _distribute(task, FACT_ROWS, ids, source=EntitySource.CATEGORY, **fact)


def _links_to(
    links: LinkTables, articles: ArticleTitles, kinds: Iterable[str]
) -> Iterable[tuple[np.ndarray, pa.Table]]:
    for table in batches(links, kinds, len(articles.known_titles)):
        pages = articles.leads_to[positions(table["target"], articles.known_titles)]
        yield pages[pages >= 0], table.filter(pages >= 0)


def _distribute(task: Task, name: str, ids: np.ndarray, /, **given: object) -> None:
    """A number stands for a column of it, and a column that is not given is null."""
    schema, size = SCHEMAS[name], len(ids)
    values = {"entity": ids} | {
        column: np.full(size, value) if isinstance(value, int | float) else value
        for column, value in given.items()
    }
    columns = {field.name: values.get(field.name, pa.nulls(size, field.type)) for field in schema}
    task.distribute(name, pa.table(columns).cast(schema), "entity")
