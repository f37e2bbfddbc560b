"""The tables of a knowledge base. Importing this package registers them all in `metadata`."""

import kb.schema.lexical
import kb.schema.profiles
import kb.schema.wikipedia
import kb.schema.wordnet  # noqa: F401
from kb.schema.base import metadata

__all__ = ["FORMAT_VERSION", "metadata"]

FORMAT_VERSION = 1
