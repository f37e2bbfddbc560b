"""Publishing to SQLite: a new file, renamed into place."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.base.errors import InputError, JobError
from kb.databases.base import NoBuildError
from kb.databases.sqlite import DamagedError, SqliteStore, check_file, previous_path
from kb.manifest import Manifest
from kb.write.publisher import Finished, Progress, Publisher

if TYPE_CHECKING:
    from kb.write.sqlite_loader import Loader
    from kb.write.staging import Staging


class SqlitePublisher(Publisher):
    store: SqliteStore

    def __init__(self, store: SqliteStore) -> None:
        self.store = store
        self._path = store.path.resolve()  # a symbolic link stays one
        self._previous = previous_path(self._path)
        self._loading = _beside(self._path, "loading")
        self._retiring = _beside(self._path, "retiring")
        self._early: Loader | None = None

    @property
    def current(self) -> Manifest | None:
        try:
            return self.store.manifest()
        except DamagedError:  # it is ours, and building again is the cure
            return None

    def refuse_foreign_files(self) -> None:
        for path, label in ((self._path, self.store.label), (self._previous, str(self._previous))):
            with suppress(NoBuildError):
                check_file(path, label)

    def recover(self) -> None:
        """Clear up after a publisher that was killed."""
        self._loading.unlink(missing_ok=True)
        if self._retiring.exists():
            with SqliteStore(self._retiring, str(self._retiring)) as retiring:
                try:
                    was_replaced = retiring.manifest() not in (None, self.current)
                except InputError:
                    was_replaced = False
            if was_replaced:
                os.replace(self._retiring, self._previous)
            else:
                self._retiring.unlink()

    @contextmanager
    def loading_early(self, staging: "Staging") -> Iterator[Finished]:
        from kb.write.sqlite_loader import Loader

        try:
            with Loader(self._loading, staging) as self._early:
                yield self._early.add
        finally:
            self._early = None
            self.recover()

    def install(self, staging: "Staging", manifest: Manifest, progress: Progress) -> None:
        from kb.write.sqlite_loader import Loader

        try:
            with self._early or Loader(self._loading, staging) as loader:
                loader.finish(manifest, progress)
            self.refuse_foreign_files()
            if self._path.exists():
                shutil.copymode(self._path, self._loading)
            self._replace_with(self._loading)
        except (OSError, sqlite3.OperationalError) as error:
            raise JobError(
                f"cannot write {self.store.label}: {getattr(error, 'strerror', None) or error}. "
                "The published build is unchanged. Check the free space there, and run again."
            ) from error
        finally:
            self.recover()

    def exchange(self) -> None:
        self._replace_with(self._previous)

    def _replace_with(self, new: Path) -> None:
        # The old file gets a second name first, so that its own name is never vacant.
        keep = self.current is not None
        if keep:
            try:
                os.link(self._path, self._retiring)
            except OSError:  # a file system without hard links
                shutil.copy2(self._path, self._retiring)
        self.store.close()
        os.replace(new, self._path)
        if keep:
            os.replace(self._retiring, self._previous)
        with suppress(OSError):  # not every system can sync a folder
            folder = os.open(self._path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


@contextmanager
def lock_file(store: SqliteStore) -> Iterator[SqlitePublisher]:
    publisher = SqlitePublisher(store)
    publisher.refuse_foreign_files()
    path = _beside(store.path.resolve(), "lock")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {store.label}: there is no folder {path.parent}.")
    with closing(_acquire(path, store)):
        try:
            publisher.recover()
            yield publisher
        finally:
            with suppress(OSError):
                path.unlink()


def _acquire(path: Path, store: SqliteStore) -> sqlite3.Connection:
    """Lock an empty database.

    SQLite's lock is portable and holds between threads. Unlike flock, it is not inherited
    by forked workers, which could outlive a killed build.
    """
    while True:
        before = _inode(path)
        try:
            holder = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        except sqlite3.Error:
            raise InputError(
                f"cannot write {store.label}: no file can be made in {path.parent}. "
                "Check its permissions."
            ) from None
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            holder.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise store.locked() from None
            raise JobError(f"cannot lock {path}: {error}.") from None
        # The last holder removes the file, and a lock on a removed file keeps nobody out.
        if before is not None and before == _inode(path):
            return holder
        holder.close()


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{purpose}")
