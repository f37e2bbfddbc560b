"""How a layer records where its bases are, and how they are found again."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from kb.databases.base import Store
from kb.databases.sqlite import SqliteStore
from kb.databases.targets import locate
from kb.manifest import BaseInfo

STARTER = "starter"


class StarterStore(SqliteStore):
    def __init__(self) -> None:
        from kb.starter import unpacked_starter

        super().__init__(unpacked_starter(), label="the starter knowledge base")

    def __reduce__(self) -> tuple[Any, ...]:
        return StarterStore, ()  # another machine has its own


def location_of(store: Store) -> str:
    """It holds no password. A symbolic link stays one, so that it can be pointed elsewhere."""
    return STARTER if isinstance(store, StarterStore) else store.location


def identity_of(store: Store) -> str:
    return os.path.realpath(store.path) if isinstance(store, SqliteStore) else store.location


def layer_name(store: Store) -> str:
    return STARTER if isinstance(store, StarterStore) else store.short_name


def locate_base(given: str, layer: Store) -> Store:
    """As a user names it. A file called `starter` is `./starter`."""
    return StarterStore() if given == STARTER else locate(given, beside=layer)


def seen_from(layer: Store, base: BaseInfo) -> BaseInfo:
    """The record for `layer` to keep."""
    folder = _folder_of(layer)
    if folder is None or not os.path.isabs(base.location):
        return replace(base, relative="")
    path = Path(base.location)
    try:
        relative = os.path.relpath(path.parent.resolve() / path.name, folder)
    except ValueError:  # on another drive
        return replace(base, relative="")
    return replace(base, relative=Path(relative).as_posix())


def place_of(layer: Store, base: BaseInfo) -> str:
    """Where the base is now: beside the layer if they were moved together, else where it was."""
    folder = _folder_of(layer)
    if folder is None or not base.relative:
        return base.location
    moved = os.path.normpath(folder / base.relative)
    # A layer that was moved over its base's own name is not its own base.
    is_beside = os.path.exists(moved) and os.path.realpath(moved) != identity_of(layer)
    return moved if is_beside or not os.path.exists(base.location) else base.location


def open_base(layer: Store, base: BaseInfo) -> Store:
    return locate_base(place_of(layer, base), layer)


def _folder_of(store: Store) -> Path | None:
    return store.path.resolve().parent if isinstance(store, SqliteStore) else None
