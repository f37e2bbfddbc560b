"""The starter knowledge base: packed in the package, and unpacked once into the user's cache."""

import atexit
import shutil
import sys
import tempfile
import time
import zipfile
from functools import cache
from hashlib import blake2b
from pathlib import Path

from platformdirs import user_cache_path

from extractors.base.errors import InputError, LockedError
from kb.databases.sqlite import SqliteStore, is_knowledge_base_file
from kb.schema import FORMAT_VERSION
from kb.write.sqlite_publisher import lock_file

PACKED = Path(__file__).with_name("starter.zip")


def cache_path(packed: Path = PACKED) -> Path:
    """Named after the content, so that installations of different releases can share a cache."""
    try:
        with zipfile.ZipFile(packed) as archive:
            checksums = [member.CRC for member in archive.infolist()]
    except (OSError, zipfile.BadZipFile):
        raise InputError(
            f"the starter knowledge base ({packed}) is missing or damaged. "
            "Install corefkb again, or name a knowledge base with --kb."
        ) from None
    name = blake2b(repr((FORMAT_VERSION, checksums)).encode(), digest_size=6).hexdigest()
    return user_cache_path("corefkb") / f"starter-{name}.sqlite"


def unpacked_starter(packed: Path = PACKED) -> Path:
    path = cache_path(packed)
    if _is_usable(path):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError:  # a read-only home, as in many containers
        path = _folder_for_this_process() / path.name
    if path.is_file() and not is_knowledge_base_file(path):  # too damaged to be replaced
        path.unlink(missing_ok=True)
    while not _is_usable(path):
        try:
            _unpack(packed, path)
        except LockedError:  # another process is at it
            time.sleep(0.2)
    return path


def _is_usable(path: Path) -> bool:
    try:
        with SqliteStore(path, str(path)) as store:
            return store.manifest() is not None
    except InputError:
        return False


def _unpack(packed: Path, path: Path) -> None:
    with SqliteStore(path, str(path)) as store, lock_file(store) as publisher:
        if publisher.current:
            return
        from kb.starter.packing import unpack
        from kb.write.staging import Staging

        if sys.stderr and sys.stderr.isatty():
            print(f"Unpacking the starter knowledge base into {path.parent}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="corefkb-") as folder:
            staging = Staging(Path(folder))
            publisher.install(staging, unpack(packed, staging), lambda table, rows: None)


@cache
def _folder_for_this_process() -> Path:
    folder = tempfile.mkdtemp(prefix="corefkb-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
