"""Reading a knowledge base from one schema of a PostgreSQL database.

Publishing renames tables, which needs an exclusive lock on `manifest`. A snapshot begins by
reading that table, and so holds a shared lock on it: no swap can happen until it ends.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, MetaData, create_engine, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from extractors.base.errors import CorefkbError, InputError, UnavailableError
from kb.databases.base import NoBuildError, Snapshot, Store, claim_errors, is_anothers
from kb.manifest import Manifest, refuse_newer_format
from kb.schema.base import manifest as manifest_table

try:
    import psycopg
except ImportError:
    raise InputError(
        "PostgreSQL needs a driver. Install it with `pip install 'psycopg[binary]'`."
    ) from None

DEFAULT_SCHEMA = "corefkb"
# Prefixes of the tables that are kept for rollback, and of those being loaded.
PREVIOUS, NEXT = "previous_", "next_"
# The comment on each of our tables. A table without it is never touched.
MARK = "Made by corefkb, and replaced by each build."

# The URL may override these. They make a server that vanishes an error, not a hang.
_CONNECTION_DEFAULTS = {
    "application_name": "corefkb",
    "connect_timeout": "5",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
}
# libpq gives no code for a refused login, only words.
_REFUSALS = ("does not exist", "authentication failed", "no password", "pg_hba.conf", "permission")


class PostgresStore(Store):
    def __init__(self, url: URL, label: str) -> None:
        self.label, self._given = label, url
        self.schema = str(url.query.get("schema", DEFAULT_SCHEMA))
        self.short_name = (url.database or "") if self.schema == DEFAULT_SCHEMA else self.schema
        self.short_name = self.short_name or DEFAULT_SCHEMA
        query = {key: value for key, value in url.query.items() if "password" not in key.lower()}
        public = URL.create(
            "postgresql", url.username, None, url.host, url.port, url.database, query
        )
        self.location = public.render_as_string()
        self._secrets = [str(s) for s in (url.password, url.query.get("password")) if s]
        url = url.set(drivername="postgresql+psycopg").difference_update_query(["schema"])
        self._url = url.update_query_dict(
            {**_CONNECTION_DEFAULTS, **url.query, "client_encoding": "utf8"}
        )
        self._engine = create_engine(
            self._url,
            # A stricter level would go on seeing the tables as they were before waiting for a swap.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=32,
            connect_args={"prepare_threshold": None},  # plans depend on the size of a batch
        )
        claim_errors(self._engine, label)
        self._process = os.getpid()
        self._has_connected = False
        self._known: dict[str, Manifest] = {}
        self._quoted_schema = self._engine.dialect.identifier_preparer.quote_identifier(self.schema)
        self._manifest_tables = {
            prefix: manifest_table.to_metadata(MetaData(), self.schema, name=f"{prefix}manifest")
            for prefix in ("", PREVIOUS)
        }

    @contextmanager
    def snapshot(self, *, previous: bool = False) -> Iterator[Snapshot]:
        if self._process != os.getpid():  # forked: the parent's connections are not ours
            self._engine.dispose(close=False)
            self._process = os.getpid()
        prefix = PREVIOUS if previous else ""
        try:
            with self._engine.begin() as connection:
                self._has_connected = True
                yield Snapshot(connection, self._enter(connection, prefix), prefix)
        except DBAPIError as error:
            if is_anothers(error, self.label):
                raise
            raise self.explain(error.orig or error) from None
        except PoolTimeoutError:
            raise UnavailableError(f"every connection to {self.label} is busy.") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return PostgresStore, (self._given, self.label)

    def _enter(self, connection: Connection, prefix: str) -> Manifest:
        table = self._manifest_tables[prefix]
        settings = [
            func.set_config("search_path", self._quoted_schema, True),
            func.set_config("jit", "off", True),  # compiling takes longer than our look-ups do
        ]
        try:
            row = connection.execute(select(table.c.format, table.c.build, *settings)).first()
        except DBAPIError as error:
            if isinstance(error.orig, psycopg.errors.UndefinedTable):
                raise self.no_previous_build() if prefix else self._no_build() from None
            raise
        if row is None:
            raise self._no_build()
        refuse_newer_format(row.format, self.label)
        manifest = self._known.get(prefix)
        if manifest is None or manifest.build != row.build:
            text = connection.execute(select(table.c.json)).scalar_one()
            manifest = self._known[prefix] = Manifest.from_json(text)
        return manifest

    def _no_build(self) -> NoBuildError:
        return NoBuildError(
            f"there is no knowledge base in the schema {self.schema} of {self.label}. "
            "Check the URL, or make one with `corefkb build` or `corefkb copy`."
        )

    def lend_password(self, url: URL) -> URL:
        """The URL with this store's password, if it is for the same user on the same server."""

        def account(each: URL) -> list[object]:
            named = [each.query.get(key) for key in ("user", "host", "hostaddr", "port", "service")]
            return [each.username, each.host, each.port, *named]

        password = self._url.password or self._url.query.get("password")
        is_same = password and account(url) == account(self._url)
        return url.set(password=str(password)) if is_same else url

    def connect_directly(self) -> "psycopg.Connection[Any]":
        """A connection outside the pool, for a publisher."""
        _, options = self._engine.dialect.create_connect_args(self._url)
        return psycopg.connect(**dict(options), autocommit=True, prepare_threshold=None)

    def explain(self, error: BaseException) -> CorefkbError:
        """The driver's error as one that says what to do, and holds no password."""
        cause = self.cause_of(error)
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            return InputError(
                f"{self.label} refused this role: {cause}. A reader needs USAGE on the schema "
                f"{self.schema} and SELECT on its tables; a builder must own them."
            )
        is_outage = isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
        if not is_outage or isinstance(error, psycopg.errors.ProgramLimitExceeded):
            return InputError(f"{self.label} cannot be used as a knowledge base: {cause}.")
        if not self._has_connected and any(words in cause for words in _REFUSALS):
            return InputError(
                f"{self.label} refused the login: {cause}. Check the database, user and password."
                + " PGPASSWORD or ~/.pgpass can give one." * (not self._secrets)
            )
        return UnavailableError(
            f"{self.label} is unavailable: {cause}. Check that the server is running."
        )

    def cause_of(self, error: BaseException) -> str:
        cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        for secret in self._secrets:
            cause = cause.replace(secret, "***")
        return cause

    def close(self) -> None:
        self._engine.dispose()
