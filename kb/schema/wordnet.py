"""WordNet's nouns. Words are keyed by their folded spelling, since WordNet ignores case."""

from sqlalchemy import Column, Float, Index, Integer, LargeBinary, SmallInteger, Table, Text

from kb.schema.base import metadata

wordnet_synsets = Table(
    "wordnet_synsets",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # its place in WordNet's file
    Column("name", Text, nullable=False),  # as NLTK gives it: dog.n.01
    Column("lexname", Text, nullable=False),  # the lexicographer's class: animal
    Column("min_depth", SmallInteger, nullable=False),  # "entity" is at 0
    Column("max_depth", SmallInteger, nullable=False),
    Column("descendants", Integer, nullable=False),
    Column("information", Float, nullable=False),  # see `kb.read.wordnet.information_content`
    Column("ancestors", LargeBinary, nullable=False),  # see `kb.read.wordnet.pack_ancestors`
    Column("gloss", Text),
)

wordnet_senses = Table(
    "wordnet_senses",
    metadata,
    Column("lemma", Text, primary_key=True),
    Column("rank", SmallInteger, primary_key=True),  # from 1, the most frequent sense
    Column("synset", Integer, nullable=False),
    Column("spelling", Text),  # only where it differs from the lemma, as a name's does
    Column("count", Integer, nullable=False),  # uses in WordNet's sense-tagged texts
    Index("wordnet_senses_by_synset", "synset"),
    sqlite_with_rowid=False,
)

wordnet_links = Table(
    "wordnet_links",
    metadata,
    Column("synset", Integer, primary_key=True),
    Column("pointer", SmallInteger, primary_key=True),  # a `kb.read.wordnet.Pointer`
    Column("target", Integer, primary_key=True),
    Index("wordnet_links_by_target", "target", "pointer"),
    sqlite_with_rowid=False,
)

# Verbs and adjectives, and the nouns that they go with: decide, decision; French, France.
wordnet_derivations = Table(
    "wordnet_derivations",
    metadata,
    Column("lemma", Text, primary_key=True),
    Column("part_of_speech", Text, primary_key=True),  # verb or adjective
    Column("synset", Integer, primary_key=True),
    Index("wordnet_derivations_by_synset", "synset"),
    sqlite_with_rowid=False,
)
