"""The work folder: each step's output, kept under a key that covers all it depends on.

    split/KEY/    what one bundle of input files was cut into
    mined/KEY/    one shard's counts and links
    combined/KEY/ the counts of a group of shards, in a very large build
    merged/KEY/   the counts of a whole build
    vectors/KEY/  word2vec, where it was asked for
    scored/KEY/   what the tasks of one step of a source, or of scoring, wrote
    claims/       which of these each knowledge base uses, so that several can share a folder
    stamps/       the hashes of input files, so that an untouched file is not read again
    runs/         the scratch space of running builds

An entry counts only once its JSON record is there, which holds a checksum of every file.
"""

import hashlib
import json
import re
import time
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from extractors.base.errors import InputError, JobError
from pipelines.execution import files

LAST_RUN = "last-run.json"
_KINDS = ("split", "mined", "combined", "merged", "vectors", "scored")
_ENTRY_NAME = re.compile(rf"(?:{'|'.join(_KINDS)})/[0-9a-f]{{32}}(?=/)")
_LEASE_SECONDS = 30 * 24 * 3600


def key_of(*parts: Any) -> str:
    """A key for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def is_ours(work_dir: str, path: str) -> bool:
    """Whether a build made this file. Users may keep their own in the work folder too."""
    folders = "|".join((*_KINDS, "claims", "stamps", "runs"))
    pattern = rf"{re.escape(work_dir)}/(?:(?:{folders})/[0-9a-f]{{32}}|{re.escape(LAST_RUN)})"
    return bool(re.match(pattern, path))


def content_key(path: str) -> str:
    digest = hashlib.sha256()
    for chunk in files.chunks(path):
        digest.update(chunk)
    return digest.hexdigest()[:32]


def input_key(path: str) -> str:
    """The `content_key` of a file that the user named."""
    try:
        return content_key(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


@cache
def code_version(*modules: str) -> str:
    """A hash of the source and data of modules or packages: no version number to forget."""
    found = {}
    for module in modules:
        spec = find_spec(module)
        assert spec and spec.origin, module
        root = Path(spec.origin).parent
        paths = root.rglob("*") if spec.submodule_search_locations else [Path(spec.origin)]
        for path in paths:
            if path.is_file() and "__pycache__" not in path.parts:
                found[f"{module}:{path.relative_to(root).as_posix()}"] = content_key(str(path))
    return key_of(found)


def require_same_code(drivers: str, workers: str) -> None:
    """Or the cache would hold one version's results under another's key."""
    if drivers != workers:
        raise JobError(
            "A worker has a different corefkb from the machine that started the build. "
            "Install the same version on both."
        )


def write_record(path: str, content: Any) -> None:
    files.write_bytes(path, json.dumps({"check": key_of(content), "content": content}).encode())


def read_record(path: str) -> Any:
    """What `write_record` wrote, or None if the file is missing or damaged."""
    try:
        record = json.loads(files.read_bytes(path)) if files.exists(path) else {}
        return record["content"] if record["check"] == key_of(record["content"]) else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def checksum(path: str) -> int | None:
    if not files.exists(path):
        return None
    value = 0
    for chunk in files.chunks(path):
        value = zlib.crc32(chunk, value)
    return value


@dataclass(frozen=True)
class CacheEntry:
    work_dir: str
    kind: str
    key: str
    part: str = "entry"  # tasks that share a folder each commit a part of their own

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.key}"

    @property
    def folder(self) -> str:
        return f"{self.work_dir}/{self.name}"

    def _checksums(self, names: Iterable[str]) -> dict[str, int | None]:
        return {name: checksum(f"{self.folder}/{name}") for name in names}

    def commit(self, notes: Mapping[str, Any], names: Iterable[str] = ()) -> None:
        """Declare the entry complete with the named files, which are already written."""
        record = {"notes": notes, "files": self._checksums(names)}
        write_record(f"{self.folder}/{self.part}.json", record)

    def notes(self) -> dict[str, Any] | None:
        record = read_record(f"{self.folder}/{self.part}.json")
        return record["notes"] if record else None

    def require_notes(self) -> dict[str, Any]:
        if (notes := self.notes()) is None:
            raise self.vanished()
        return notes

    def vanished(self) -> JobError:
        return JobError(f"{self.folder} was removed or damaged during the build. Build again.")

    def is_whole(self) -> bool:
        """Reads every file. An entry that is not whole is simply made again."""
        record = read_record(f"{self.folder}/{self.part}.json")
        return record is not None and self._checksums(record["files"]) == record["files"]


class Lease:
    """The entries that one knowledge base uses. Those that none uses are removed."""

    def __init__(self, work_dir: str, owner: str) -> None:
        self.work_dir = work_dir
        self._path = f"{work_dir}/claims/{owner}.json"
        self._earlier = set((read_record(self._path) or {}).get("entries", ()))
        self._used: set[str] = set()

    def add(self, entries: Iterable[CacheEntry]) -> None:
        """Add entries before using them. The last build's are held until this one succeeds."""
        self._used.update(entry.name for entry in entries)
        self._write(self._earlier | self._used)

    def renew(self) -> None:
        """A lease lapses after 30 days without a run, so that an abandoned build's cache goes."""
        self._write(self._earlier)

    def settle(self) -> int:
        """Keep only this build's entries, remove what nobody holds, and count the bytes freed."""
        self._write(self._used)
        sizes = {
            f"{kind}/{name}": size
            for kind in _KINDS
            for name, size in files.files_under(f"{self.work_dir}/{kind}").items()
        }
        mine, claimed = self._used, self._claimed()
        freed, unclaimed = 0, set()
        for name, size in sizes.items():
            if not (entry := _ENTRY_NAME.match(name)):
                continue  # not ours
            if entry[0] not in claimed:
                unclaimed.add(entry[0])
                freed += size
            elif entry[0] in mine and name.endswith(".partial"):  # a killed worker's
                files.remove_file(f"{self.work_dir}/{name}")
                freed += size
        for name in unclaimed:
            files.remove_folder(f"{self.work_dir}/{name}")
        return freed

    def _write(self, names: set[str]) -> None:
        write_record(self._path, {"time": time.time(), "entries": sorted(names)})

    def _claimed(self) -> set[str]:
        folder = f"{self.work_dir}/claims"
        records = filter(None, (read_record(f"{folder}/{n}") for n in files.files_under(folder)))
        recent = (record for record in records if time.time() - record["time"] < _LEASE_SECONDS)
        return {name for record in recent for name in record["entries"]}
