"""The things that names stand for, what is known of each, and the names that they go by."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, SmallInteger, Table, Text

from kb.schema.base import NOT_IN_DIGEST, Id, metadata

# Classes, and so which entity a mined fact goes to, rest on the thesaurus's floats.
_INFO = NOT_IN_DIGEST | {"format": 2}

entities = Table(
    "entities",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # the hash of `key`
    Column("key", Text, nullable=False),  # see `kb.read.entities`
    Column("name", Text, nullable=False),
    Column("is_name", Boolean, nullable=False),  # not so the article "Oboe"
    Column("item", Text),  # in Wikidata: Q42
    Column("synset", Text),  # in WordNet: tesla.n.02
    Column("semantic_class", Text),  # among `kb.schema.profiles.CLASSES`
    Column("gender", Text),  # among `kb.schema.profiles.GENDERS`
    Column("uses", Integer, nullable=False),  # how often the sources speak of it, estimated
    Index("entities_by_item", "item"),
    Index("entities_by_synset", "synset"),
    info=_INFO,
)

entity_facts = Table(
    "entity_facts",
    metadata,
    Column("entity", Id, primary_key=True, autoincrement=False),
    Column("attribute", SmallInteger, primary_key=True),  # a `kb.read.entities.Attribute`
    Column("value", Text, primary_key=True),
    Column("confidence", Float, nullable=False),
    Column("sources", SmallInteger, nullable=False),  # `kb.read.entities.EntitySource` flags
    info=_INFO,
    sqlite_with_rowid=False,
)

entity_names = Table(
    "entity_names",
    metadata,
    Column("name", Text, primary_key=True),  # see `kb.read.wikipedia.name_key`
    Column("entity", Id, primary_key=True, autoincrement=False),
    Column("spelling", Text, nullable=False),
    Column("kinds", SmallInteger, nullable=False),  # `kb.read.wikipedia.AliasKind` flags
    Column("prior", Float, nullable=False),  # the chance that the name means this entity
    Index("entity_names_by_entity", "entity"),
    info=_INFO,
    sqlite_with_rowid=False,
)
