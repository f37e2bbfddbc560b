"""Opening a knowledge base: a SQLite path, a database URL, or the starter."""

import os

from kb.databases.base import Store
from kb.databases.sqlite import SqliteStore
from kb.databases.targets import Target, locate, redact

__all__ = ["Store", "Target", "locate", "open_store", "redact"]


def open_store(target: Target | None = None) -> Store:
    """Open an existing knowledge base to read it. Nothing is ever created at `target`.

    None means the one that COREFKB_KB names, or else the starter.
    """
    if target is None:
        target = os.environ.get("COREFKB_KB") or None
    if target is None:
        from kb.starter import unpacked_starter

        store: Store = SqliteStore(unpacked_starter(), label="the starter knowledge base")
    else:
        store = locate(target)
    store.require_build()
    return store
