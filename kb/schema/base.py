"""What every table definition shares, and the manifest's table."""

from typing import Any

from sqlalchemy import BigInteger, Column, Integer, MetaData, Table, Text

metadata = MetaData()

# A lone INTEGER primary key is SQLite's row id, which saves an index.
Id = BigInteger().with_variant(Integer(), "sqlite")

# Table option for rows that depend on floating-point arithmetic, which varies between machines.
# Float columns of other tables are left out of the digest too.
NOT_IN_DIGEST = {"digest": False}

# Every format has this one row, so that any release can tell what it has opened.
# It is outside `metadata`, which holds only knowledge.
manifest = Table(
    "manifest",
    MetaData(),
    Column("format", Integer, nullable=False),
    Column("build", Text, nullable=False),
    Column("json", Text, nullable=False),  # a `kb.manifest.Manifest`
)

# Which columns hold the ids of which tables. The databases are told of no foreign keys.
_REFERENCES = {
    "evidence.origin": "origins",
    "evidence.sentence": "sentences",
    "profile_evidence.cue": "profile_cues",
    "profile_evidence.sentence": "sentences",
    "wiki_links.page": "wiki_pages",
    "wiki_links.parent": "wiki_pages",
    "aliases.page": "wiki_pages",
    "entity_facts.entity": "entities",
    "entity_names.entity": "entities",
    "wiki_pages.synset": "wordnet_synsets",
    "wordnet_senses.synset": "wordnet_synsets",
    "wordnet_links.synset": "wordnet_synsets",
    "wordnet_links.target": "wordnet_synsets",
    "wordnet_derivations.synset": "wordnet_synsets",
}


def term_column(name: str, **options: Any) -> Column[int]:
    """A column of `extractors.base.terms.term_id` values. Each gets its row in `terms`."""
    return Column(name, Id, autoincrement=False, info={"term": True}, **options)


def referenced_table(column: Column[Any]) -> str | None:
    if column.info.get("term"):
        return "terms"
    return _REFERENCES.get(f"{column.table.name}.{column.name}")
