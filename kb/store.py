"""Opening a knowledge base: a SQLite path, a database URL, or the starter."""

import os

from kb.databases.base import Store
from kb.databases.targets import Target, locate, redact
from kb.stack.bases import StarterStore
from kb.stack.store import StackStore

__all__ = ["Store", "Target", "locate", "open_layer", "open_store", "redact"]


def open_store(target: Target | None = None) -> StackStore:
    """Open an existing knowledge base to read it, with its bases. Nothing is ever created.

    None means the one that COREFKB_KB names, or else the starter.
    """
    store = StackStore(open_layer(target))
    store.require_build()
    return store


def open_layer(target: Target | None = None) -> Store:
    """The same without its bases, which then need not be there."""
    if target is None:
        target = os.environ.get("COREFKB_KB") or None
    store = StarterStore() if target is None else locate(target)
    store.require_build()
    return store
