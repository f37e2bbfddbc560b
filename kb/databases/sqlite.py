"""Reading a knowledge base from a SQLite file. A published file is replaced, never changed."""

import os
import sqlite3
import stat
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, NullPool, create_engine, select
from sqlalchemy.exc import DatabaseError

from extractors.base.errors import CorefkbError, InputError, UnavailableError
from kb.databases.base import NoBuildError, Snapshot, Store, claim_errors, is_anothers
from kb.manifest import Manifest, refuse_newer_format
from kb.schema.base import manifest as manifest_table

APPLICATION_ID = b"CRKB"  # bytes 68 to 71 of the file
_MAGIC = b"SQLite format 3\0"
_MOST_IDLE = 8
_SETTLING_SECONDS = 0.2  # a copy that is still under way shows within this


def library_version() -> str:
    """The version of Python's SQLite, once it is known to have what the queries need."""
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("SELECT value FROM json_each('[]')")
        except sqlite3.OperationalError:
            raise CorefkbError(
                f"SQLite {sqlite3.sqlite_version} was built without JSON. "
                "Use a Python with SQLite 3.38 or later."
            ) from None
    return sqlite3.sqlite_version


def previous_path(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f"{real.name}.previous")


def check_file(path: Path, label: str) -> None:
    """Raise unless the header is that of a knowledge base in a format that we read."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "a device or pipe"
            raise InputError(f"{label} is {kind}, not a knowledge base. Name a file.")
        with path.open("rb") as file:
            header = file.read(100)
    except FileNotFoundError:
        raise NoBuildError(
            f"there is no knowledge base at {label}. Check the path, "
            "or make one with `corefkb build`."
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {label}: {error.strerror}.") from None
    if not header:
        raise NoBuildError(f"{label} is empty, not a knowledge base. Fill it with `corefkb build`.")
    if not header.startswith(_MAGIC) or header[68:72] != APPLICATION_ID:
        kind = "another program's SQLite database" if header.startswith(_MAGIC) else "another file"
        raise InputError(
            f"{label} is not a knowledge base but {kind}, and was left as it is. "
            "Name a different path."
        )
    refuse_newer_format(int.from_bytes(header[60:64]), label)


def is_knowledge_base_file(path: Path) -> bool:
    try:
        check_file(path, str(path))
    except InputError:
        return False
    return True


class _Identity(NamedTuple):
    process: int  # a connection must not be used on both sides of a fork
    inode: int
    size: int
    modified: int

    @classmethod
    def of(cls, path: Path) -> "_Identity | None":
        try:
            found = os.stat(path)
        except OSError:
            return None
        return cls(os.getpid(), found.st_ino, found.st_size, found.st_mtime_ns)


class SqliteStore(Store):
    def __init__(self, path: Path, label: str) -> None:
        self.path = path.absolute()
        self.label, self.location = label, os.path.abspath(path)
        self.short_name = path.stem
        self._identity: _Identity | None = None
        self._overwrites = 0
        # Each with the file that it was opened on. Taking one from SQLAlchemy's pool, and giving
        # it back, took a tenth of the time of a cached pair's features.
        self._idle: deque[tuple[_Identity | None, Connection]] = deque()
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)
        claim_errors(self._engine, label)

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self.path.as_uri()}?mode=ro&immutable=1"
        connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        connection.execute("PRAGMA cache_size = -32768")
        return connection

    @contextmanager
    def snapshot(self, *, previous: bool = False) -> Iterator[Snapshot]:
        if previous:
            path = previous_path(self.path)
            if not path.exists():
                raise self.no_previous_build()
            with SqliteStore(path, str(path)) as store, store.snapshot() as snapshot:
                yield snapshot
            return
        identity = self._notice_replacement()
        try:
            connection = self._take(identity)
            try:
                yield Snapshot(connection, self._manifest_of(connection))
            except BaseException:
                connection.close()
                raise
            self._give_back(identity, connection)
        except Exception as error:
            # Pages of two builds can make anything go wrong.
            self._require_unchanged(identity)
            if not isinstance(error, DatabaseError) or is_anothers(error, self.label):
                raise
            raise self._damaged(error.orig) from error
        self._require_unchanged(identity)

    def _take(self, identity: _Identity | None) -> Connection:
        with suppress(IndexError):
            while True:
                opened_on, connection = self._idle.pop()
                if opened_on == identity:
                    return connection
                connection.close()
        return self._engine.connect()

    def _give_back(self, identity: _Identity | None, connection: Connection) -> None:
        if identity and identity == self._identity and len(self._idle) < _MOST_IDLE:
            self._idle.append((identity, connection))
        else:
            connection.close()

    @property
    def overwrites(self) -> int:
        return self._overwrites

    def _notice_replacement(self) -> "_Identity | None":
        """An open connection stays with its file, so a new file needs new connections."""
        identity = _Identity.of(self.path)
        if identity is not None and identity == self._identity:
            return identity
        if identity and self._identity and identity.inode == self._identity.inode:
            self._overwrites += 1
            if identity.process == self._identity.process:
                time.sleep(_SETTLING_SECONDS)
                self._require_unchanged(identity)
        try:
            check_file(self.path, self.label)
        except NoBuildError as error:
            if self._identity is None:
                raise
            raise _GoneError(str(error)) from None
        self.close()
        self._identity = identity
        return identity

    def _require_unchanged(self, before: "_Identity | None") -> None:
        """A file that is renamed away stays whole. One that is copied over does not."""
        now = _Identity.of(self.path)
        if before and now and now.inode == before.inode and now != before:
            raise UnavailableError(
                f"{self.label} was overwritten while it was being read. Try again. To replace a "
                "knowledge base without a gap, use `corefkb copy`, or rename a file over it."
            ) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return SqliteStore, (self.path, self.label)

    def _manifest_of(self, connection: Connection) -> Manifest:
        if "manifest" not in connection.info:
            text = connection.scalar(select(manifest_table.c.json))
            try:
                connection.info["manifest"] = Manifest.from_json(text or "")
            except (ValueError, TypeError):
                raise self._damaged("its manifest cannot be read") from None
        return connection.info["manifest"]

    def _damaged(self, cause: object) -> CorefkbError:
        return DamagedError(
            f"{self.label} is damaged ({cause}). Copy it again, rebuild it, "
            "or return to the previous build with `corefkb rollback`."
        )

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[1].close()


class DamagedError(InputError):
    """The file is a knowledge base, but SQLite cannot read it."""


class _GoneError(UnavailableError, NoBuildError):
    """A file that was being served has been removed. It may come back."""
