"""Publishing to PostgreSQL: new tables, loaded and switched in one transaction.

Whatever interrupts that transaction, the server undoes it, so there is never anything to clear up.
"""

import os
import time
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.sql import SQL, Identifier

from extractors.base.errors import InputError, JobError, UnavailableError
from extractors.base.terms import stable_hash
from kb.databases.postgres import MARK, NEXT, PREVIOUS, PostgresStore
from kb.manifest import Manifest
from kb.schema import metadata
from kb.write.publisher import Progress, Publisher

if TYPE_CHECKING:
    from kb.write.staging import Staging

READERS_PATIENCE = 600.0  # seconds that a swap waits for readers
_LOCK_PATIENCE = 2.0  # seconds; the server takes a moment to notice a killed builder

_SESSION = """
    SELECT set_config(name, value, false) FROM (VALUES
        ('statement_timeout', '0'), ('idle_session_timeout', '0'), ('transaction_timeout', '0'),
        ('idle_in_transaction_session_timeout', '0'), ('maintenance_work_mem', '256MB'),
        ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'),
        ('tcp_keepalives_count', '3'), ('default_transaction_isolation', 'read committed')
    ) AS wanted (name, value) WHERE name IN (SELECT name FROM pg_settings)
"""
_RELATIONS = """
    SELECT relname, coalesce(obj_description(c.oid, 'pg_class') = %s, false)
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = %s
"""
_DEPENDENTS = """
    SELECT pg_describe_object(d.classid, d.objid, 0)
    FROM pg_depend d JOIN pg_class c ON d.refclassid = 'pg_class'::regclass AND c.oid = refobjid
    JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = %s AND relname = ANY(%s) AND deptype = 'n'
"""
_READERS = """
    SELECT relname, CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee) END
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, aclexplode(relacl)
    WHERE nspname = %s AND privilege_type = 'SELECT'
"""

_live: "weakref.WeakSet[psycopg.Connection[Any]]" = weakref.WeakSet()


def _disown_connections() -> None:
    """A forked worker that kept the socket would keep the lock alive after its parent's death."""
    for connection in _live:
        if not connection.closed:
            with open(os.devnull) as nothing:
                os.dup2(nothing.fileno(), connection.fileno())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_connections)


class PostgresPublisher(Publisher):
    store: PostgresStore

    def __init__(self, store: PostgresStore) -> None:
        self.store = store
        self._schema = store.schema
        self._connection = self._connect_and_lock()

    def close(self) -> None:
        self._connection.close()

    def _connect_and_lock(self) -> "psycopg.Connection[Any]":
        connection = self.store.connect_directly()
        _live.add(connection)
        connection.execute(_SESSION)
        # A server without this setting notices our death when its statement ends.
        with suppress(psycopg.errors.UndefinedObject, psycopg.errors.InvalidParameterValue):
            connection.execute("SET client_connection_check_interval = 500")
        key = stable_hash(f"corefkb {self._schema}")
        try:
            with connection.transaction():
                _limit_lock_wait(connection, _LOCK_PATIENCE)
                connection.execute("SELECT pg_advisory_lock(%s)", [key])
        except psycopg.errors.LockNotAvailable:
            connection.close()
            raise self.store.locked() from None
        return connection

    def check_target(self) -> None:
        """Fail now for what would fail after hours of mining."""
        encoding = self._connection.info.parameter_status("server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise InputError(f"{self.store.label} has the encoding {encoding}. It must be UTF8.")
        with self._connection.transaction(force_rollback=True):
            self._prepare_schema()
            self._connection.execute(
                SQL("CREATE TABLE {} ()").format(self._name(NEXT + "manifest"))
            )
        self.store.manifest()  # refuses a newer format

    def install(self, staging: "Staging", manifest: Manifest, progress: Progress) -> None:
        from kb.write.postgres_loader import load_tables

        with self._transaction():
            self._prepare_schema()
            load_tables(self._connection, self._schema, staging, manifest, progress)
            self._wait_for_readers()
            for table in self._tables(PREVIOUS):
                self._connection.execute(SQL("DROP TABLE {}").format(self._name(PREVIOUS + table)))
            self._promote_next()

    def exchange(self) -> None:
        with self._transaction():
            self._wait_for_readers()
            self._rename(PREVIOUS, NEXT)
            self._promote_next()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            try:
                self._connection.execute("SELECT 1")
            except psycopg.OperationalError:  # the server restarted while we were mining
                self._connection = self._connect_and_lock()
            with self._connection.transaction():
                yield
        except (psycopg.errors.DiskFull, psycopg.errors.OutOfMemory) as error:
            raise JobError(
                f"cannot write {self.store.label}: {self.store.cause_of(error)}. "
                "The published build is unchanged. Make room on the server, and run again."
            ) from None
        except psycopg.Error as error:
            raise self.store.explain(error) from None

    def _prepare_schema(self) -> None:
        # Not IF NOT EXISTS, which needs the right to create schemas even when there is one.
        if not self._rows("SELECT 1 FROM pg_namespace WHERE nspname = %s", self._schema):
            self._connection.execute(SQL("CREATE SCHEMA {}").format(Identifier(self._schema)))
        is_ours = dict(self._rows(_RELATIONS, MARK, self._schema))
        needed = [p + t for p in ("", PREVIOUS, NEXT) for t in ("manifest", *metadata.tables)]
        if foreign := [name for name in needed if not is_ours.get(name, True)]:
            raise InputError(
                f"{self._schema}.{foreign[0]} in {self.store.label} belongs to something else, and "
                "was left as it is. Choose another schema by adding ?schema=NAME to the URL."
            )
        ours = [name for name in is_ours if is_ours[name]]
        if dependents := self._rows(_DEPENDENTS, self._schema, ours):
            raise InputError(
                f"{dependents[0][0]} in {self.store.label} depends on tables that each build "
                "replaces. Drop it; a function that queries them by name would keep working."
            )

    def _wait_for_readers(self) -> None:
        """Lock the tables in short tries, because new readers queue behind each try."""
        names = [prefix + table for prefix in ("", PREVIOUS) for table in self._tables(prefix)]
        if not names:
            return
        names.sort(key=lambda name: not name.endswith("manifest"))
        lock = SQL("LOCK TABLE {}").format(SQL(", ").join(map(self._name, names)))
        deadline, wait = time.monotonic() + READERS_PATIENCE, 0.1
        while time.monotonic() < deadline:
            try:
                with self._connection.transaction():
                    _limit_lock_wait(self._connection, wait)
                    self._connection.execute(lock)
                return
            except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
                time.sleep(2 * wait)
                wait = min(2 * wait, 2.0)  # long enough for the server to cancel an autovacuum
        raise UnavailableError(
            f"a reader of {self.store.label} kept its transaction open for "
            f"{READERS_PATIENCE:g} seconds, so the published build is unchanged. "
            "Find it in pg_stat_activity, and run again."
        )

    def _promote_next(self) -> None:
        """Whoever could read a table can read its successor. A new table follows `manifest`."""
        readers = self._rows(_READERS, self._schema)
        published = self._tables("")
        for table in self._tables(NEXT):
            model = table if table in published else "manifest"
            for role in (role for name, role in readers if name == model):
                self._connection.execute(
                    SQL("GRANT SELECT ON {} TO {}").format(
                        self._name(NEXT + table), Identifier(role)
                    )
                )
        self._rename("", PREVIOUS)
        self._rename(NEXT, "")

    def _rename(self, old_prefix: str, new_prefix: str) -> None:
        for table in self._tables(old_prefix):
            self._connection.execute(
                SQL("ALTER TABLE {} RENAME TO {}").format(
                    self._name(old_prefix + table), Identifier(new_prefix + table)
                )
            )

    def _tables(self, prefix: str) -> list[str]:
        """The tables of one build, without their prefix."""
        ours = [name for name, is_ours in self._rows(_RELATIONS, MARK, self._schema) if is_ours]
        if prefix:
            return [name.removeprefix(prefix) for name in ours if name.startswith(prefix)]
        return [name for name in ours if not name.startswith((PREVIOUS, NEXT))]

    def _name(self, table: str) -> Identifier:
        return Identifier(self._schema, table)

    def _rows(self, query: str, *parameters: Any) -> list[Any]:
        return self._connection.execute(query, parameters).fetchall()


def _limit_lock_wait(connection: "psycopg.Connection[Any]", seconds: float) -> None:
    connection.execute("SELECT set_config('lock_timeout', %s, true)", [f"{seconds * 1000:.0f}"])


@contextmanager
def lock_schema(store: PostgresStore) -> Iterator[PostgresPublisher]:
    try:
        with closing(PostgresPublisher(store)) as publisher:
            publisher.check_target()
            yield publisher
    except psycopg.Error as error:
        raise store.explain(error) from None
