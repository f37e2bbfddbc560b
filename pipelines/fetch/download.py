"""Downloading a dump's files, with resuming and checksums."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

import httpx

from extractors.base.errors import JobError, UnavailableError
from pipelines.fetch.dumps import Dump, DumpFile
from pipelines.fetch.mirror import Mirror

# Told the file, the bytes so far, and the bytes in all if they are known.
OnProgress = Callable[[DumpFile, int, int | None], None]


def download(
    mirror: Mirror, dump: Dump, folder: Path, on_progress: OnProgress = lambda *_: None
) -> list[Path]:
    """Fetch whatever `folder` lacks. A file gets its name only once its checksum is right."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        missing = [file for file in dump.files if not _is_verified(folder / file.name, file)]
        _require_space(
            folder, sum((file.size or 0) - _size(_part(folder, file)) for file in missing)
        )
        for file in missing:
            _fetch(mirror, file, folder, on_progress)
    except OSError as error:
        raise JobError(
            f"{error.filename or folder} cannot be written: {error.strerror}. "
            "What has arrived is kept, and the same command resumes."
        ) from None
    return [folder / file.name for file in dump.files]


def _part(folder: Path, file: DumpFile) -> Path:
    return folder / f"{file.name}.part"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _is_verified(path: Path, file: DumpFile) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, file.algorithm).hexdigest() == file.checksum


def _require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise JobError(
            f"The download needs {needed / 1e9:,.1f} GB, but {folder} has {free / 1e9:,.1f} GB "
            "free. Make room, or give another --output."
        )


def _fetch(mirror: Mirror, file: DumpFile, folder: Path, on_progress: OnProgress) -> None:
    part = _part(folder, file)
    # The first try may have gone on from a part that was already wrong.
    for _ in range(2 if part.exists() else 1):
        mirror.retrying(
            file.path, lambda: _extend(mirror, file, part, on_progress), lambda: _size(part)
        )
        if _is_verified(part, file):
            part.replace(folder / file.name)
            return
        part.unlink(missing_ok=True)
    raise UnavailableError(
        f"{file.name} does not match its published {file.algorithm} checksum, and was deleted. "
        "Try again, or try another --mirror."
    )


def _extend(mirror: Mirror, file: DumpFile, part: Path, on_progress: OnProgress) -> None:
    done = _size(part)
    headers = {"Range": f"bytes={done}-"} if done else {}
    with mirror.client.stream("GET", file.path, headers=headers) as response:
        if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # Nothing is left to send.
        response.raise_for_status()
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            done = 0  # This server cannot resume.
        length = response.headers.get("Content-Length", "")
        total = done + int(length) if length.isdecimal() else file.size
        _require_space(part.parent, (total or 0) - _size(part))
        with part.open("ab" if done else "wb") as output:
            for chunk in response.iter_raw():
                done += output.write(chunk)
                on_progress(file, done, total)
    if total is not None and done < total:
        raise httpx.ReadError("the connection closed early")
