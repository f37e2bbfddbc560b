"""Files on any Beam file system: a local disk, or a bucket.

Local paths go straight to the operating system, since importing Beam takes seconds.
"""

import os
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from extractors.base.errors import InputError
from pipelines.execution.progress import quiet_libraries

_CHUNK_BYTES = 1 << 20
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")


def is_local(path: str) -> bool:
    return not _SCHEME.match(path)


@cache
def _beam() -> Any:
    with quiet_libraries():
        from apache_beam.io.filesystems import FileSystems

    return FileSystems


def configure(beam_options: Sequence[str]) -> None:
    """Give Beam's file systems their options, such as an endpoint or credentials."""
    from apache_beam.options.pipeline_options import PipelineOptions

    _beam().set_options(PipelineOptions(list(beam_options)))


def local_path(name: str) -> str:
    """The path of a `file://` URL. Any other name stays as it is."""
    if not name.lower().startswith("file://"):
        return name
    from urllib.request import url2pathname

    return url2pathname(name[len("file://") :].removeprefix("localhost"))


def check_scheme(path: str) -> None:
    if path != local_path(path):
        raise InputError(f"{path} is on this machine. Give its plain path, {local_path(path)}.")
    try:
        if not is_local(path):
            _beam().get_filesystem(path)
    except ValueError:
        raise InputError(
            f"{path}: Beam has no file system for this scheme. "
            "Install apache-beam[gcp], apache-beam[aws], apache-beam[azure] or apache-beam[hadoop]."
        ) from None


def open_to_read(path: str) -> BinaryIO:
    return (
        open(path, "rb") if is_local(path) else _beam().open(path, compression_type="uncompressed")
    )


@contextmanager
def open_to_write(path: str) -> Iterator[BinaryIO]:
    """The file appears whole or not at all, even if Beam runs the step twice at once."""
    partial = f"{path}.{uuid.uuid4().hex}.partial"
    if not is_local(path):
        with _beam().create(partial, compression_type="uncompressed") as file:
            yield file
        _beam().rename([partial], [path])
        return
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(partial, "wb") as file:
            yield file
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)


def chunks(path: str) -> Iterator[bytes]:
    with open_to_read(path) as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


def write_bytes(path: str, content: bytes) -> None:
    with open_to_write(path) as file:
        file.write(content)


def read_bytes(path: str) -> bytes:
    return b"".join(chunks(path))


def copy(source: str, target: str) -> None:
    with open_to_write(target) as file:
        for chunk in chunks(source):
            file.write(chunk)


def link(source: str, target: str) -> None:
    """A second name for a file on the same disk, or else a copy."""
    try:
        os.link(source, target)
    except OSError:
        copy(source, target)


def exists(path: str) -> bool:
    return os.path.exists(path) if is_local(path) else _beam().exists(path)


def remote_files(folder: str) -> list[Any]:
    """Beam's `FileMetadata` of every file at any depth. A missing folder has none."""
    if not _beam().get_filesystem(folder).has_dirs():  # a bucket has only names that start alike
        return [file for file in _match(f"{folder}/**") if not file.path.endswith("/")]
    return matching_files(f"{folder}/*") if _beam().exists(folder) else []


def matching_files(pattern: str) -> list[Any]:
    """The same, of the files that match, and of those in the folders that match."""
    if not _beam().get_filesystem(pattern).has_dirs():
        found = [file for file in _match(pattern) if not file.path.endswith("/")]
        return found or remote_files(pattern.rstrip("/"))
    return [file for each in _match(pattern.rstrip("/")) for file in _itself_or_contents(each)]


def _itself_or_contents(found: Any) -> list[Any]:
    """HDFS lists one level, and gives a folder as a file of no size. A file cannot be listed."""
    from apache_beam.io.filesystem import BeamIOError

    with suppress(BeamIOError):
        if not found.size_in_bytes:
            return matching_files(f"{found.path}/*")
    return [found]


def _match(pattern: str) -> list[Any]:
    return _beam().match([pattern])[0].metadata_list


def files_under(folder: str) -> dict[str, int]:
    """The size of every file at any depth, by its path from `folder`."""
    if not is_local(folder):
        return {file.path[len(folder) + 1 :]: file.size_in_bytes for file in remote_files(folder)}
    sizes = {}
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(FileNotFoundError):  # a worker renamed it meanwhile
                sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
    return sizes


def remove_file(path: str) -> None:
    if is_local(path):
        Path(path).unlink(missing_ok=True)
    elif exists(path):
        _beam().delete([path])


def remove_folder(folder: str) -> None:
    if is_local(folder):
        shutil.rmtree(folder, ignore_errors=True)
    elif names := files_under(folder):
        _beam().delete([f"{folder}/{name}" for name in names])


def stamp(path: str) -> str:
    """Changes whenever the file does, and is had without reading it."""
    if not is_local(path):
        return str(_beam().checksum(path))
    status = os.stat(path)
    # Unlike the modification time, the change time cannot be set back by `cp -p` or rsync.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
