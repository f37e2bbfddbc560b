"""`Knowledge` in SQL, the same for either database. Its methods are documented there."""

from kb.databases.queries.bulk import BulkQueries
from kb.databases.queries.entities import EntityQueries
from kb.databases.queries.facts import FactQueries
from kb.databases.queries.terms import TermQueries
from kb.databases.queries.wordnet import WordNetQueries


class SqlKnowledge(TermQueries, BulkQueries, FactQueries, EntityQueries, WordNetQueries):
    """One build, read through one connection."""
