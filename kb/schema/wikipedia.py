"""Articles and categories, the graph between them, and the names that they go by."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, SmallInteger, Table, Text

from kb.schema.base import metadata

wiki_pages = Table(
    "wiki_pages",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # holds for one build only
    Column("title", Text, nullable=False),  # without "Category:"
    Column("is_category", Boolean, nullable=False),
    # The rest is known of categories only.
    Column("head", Text),  # what its members are: "composer" for "German composers"
    Column("depth", SmallInteger),  # the longest is-a path above it
    Column("synset", Integer),  # the WordNet sense of `head`
    Index("wiki_pages_by_title", "title"),
)

# The whole category graph, which may have cycles. Its is-a links are the taxonomy, which has none.
wiki_links = Table(
    "wiki_links",
    metadata,
    Column("page", Integer, primary_key=True),
    Column("parent", Integer, primary_key=True),
    Column("is_a", Boolean, nullable=False),
    Column("rule", SmallInteger, nullable=False),  # the `kb.schema.isa_rules.Rule` that decided
    Index("wiki_links_by_parent", "parent"),
    sqlite_with_rowid=False,
)

aliases = Table(
    "aliases",
    metadata,
    Column("name", Text, primary_key=True),  # see `kb.read.wikipedia.name_key`
    Column("page", Integer, primary_key=True),
    Column("kinds", SmallInteger, nullable=False),  # `kb.read.wikipedia.AliasKind` flags
    Column("count", Integer, nullable=False),
    Column("prior", Float, nullable=False),  # the chance that the name means this page
    Index("aliases_by_page", "page"),
    sqlite_with_rowid=False,
)
