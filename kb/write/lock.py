"""The sole right to change a knowledge base. It ends with the process at the latest."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, cast

from kb.databases.base import Store
from kb.databases.sqlite import SqliteStore
from kb.write.publisher import Publisher
from kb.write.sqlite_publisher import lock_file

if TYPE_CHECKING:
    from kb.databases.postgres import PostgresStore


def lock(store: Store) -> AbstractContextManager[Publisher]:
    if isinstance(store, SqliteStore):
        return lock_file(store)
    from kb.write.postgres_publisher import lock_schema  # its driver may not be installed

    return lock_schema(cast("PostgresStore", store))
