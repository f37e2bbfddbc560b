"""Terms, the facts between them, and the evidence for each."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
)

from kb.schema.base import NOT_IN_DIGEST, Id, metadata, term_column

terms = Table(
    "terms",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("lemma", Text, nullable=False),
    Column("is_name", Boolean, nullable=False),
    Column("spelling", Text, nullable=False),  # the most frequent one
    Column("count", BigInteger, nullable=False),  # uses in the corpus
    Index("terms_by_lemma", "lemma"),
)

facts = Table(
    "facts",
    metadata,
    term_column("term", primary_key=True),
    Column("relation", SmallInteger, primary_key=True),  # a `kb.schema.relations.Relation`
    term_column("other", primary_key=True),
    Column("count", BigInteger, nullable=False),
    Column("patterns", SmallInteger, nullable=False),
    Column("ppmi", Float),
    Column("confidence", Float, nullable=False),
    Index("facts_by_other", "other", "relation"),
    sqlite_with_rowid=False,
)

# How a fact was found: a pattern in one of the build's sources, WordNet, or a correction.
origins = Table(
    "origins",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("source", Text, nullable=False),
    Column("pattern", Text, nullable=False),
)

evidence = Table(
    "evidence",
    metadata,
    term_column("term", primary_key=True),
    Column("relation", SmallInteger, primary_key=True),
    term_column("other", primary_key=True),
    Column("origin", Integer, primary_key=True),
    Column("count", BigInteger, nullable=False),
    Column("sentence", BigInteger),  # one example
    sqlite_with_rowid=False,
)

sentences = Table(
    "sentences",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("text", Text, nullable=False),
    Column("document", Text, nullable=False),  # its title, or else its id
)

neighbours = Table(
    "neighbours",
    metadata,
    term_column("term", primary_key=True),
    Column("rank", SmallInteger, primary_key=True),  # from 1
    term_column("other", nullable=False),
    Column("similarity", Float, nullable=False),
    Column("contexts", Text),  # the strongest shared ones, separated by "; "
    info=NOT_IN_DIGEST,
    sqlite_with_rowid=False,
)

vectors = Table(
    "vectors",
    metadata,
    term_column("term", primary_key=True),
    Column("space", SmallInteger, primary_key=True),  # a `kb.schema.relations.Space`
    Column("vector", LargeBinary, nullable=False),  # see `kb.schema.vectors`
    info=NOT_IN_DIGEST,
    sqlite_with_rowid=False,
)

corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("action", Text, nullable=False),  # add, block or override
    Column("relation", Text, nullable=False),  # a relation's name, gender, animate or class
    term_column("term", nullable=False),
    term_column("other"),
    Column("value", Text),  # for gender, animate and class
    Column("note", Text, nullable=False),
    Index("corrections_by_term", "term"),
)
