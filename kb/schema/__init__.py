"""The tables of a knowledge base. Importing this package registers them all in `metadata`."""

from sqlalchemy import Table

import kb.schema.descriptions
import kb.schema.entities
import kb.schema.lexical
import kb.schema.profiles
import kb.schema.wikipedia
import kb.schema.wordnet  # noqa: F401
from kb.schema.base import metadata

__all__ = ["FORMAT_VERSION", "metadata", "tables_of"]

FORMAT_VERSION = 2


def tables_of(format: int) -> dict[str, Table]:
    """The tables that a knowledge base of some format is sure to have."""
    return {
        n: table for n, table in metadata.tables.items() if table.info.get("format", 1) <= format
    }
