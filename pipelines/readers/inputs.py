"""From the files, folders and globs that users name to a list of inputs."""

import glob
import os
import re
import stat
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath

from extractors.base.errors import InputError, UnavailableError
from pipelines.execution import files
from pipelines.readers import sql_dumps
from pipelines.readers.exclusions import Exclusions
from pipelines.readers.input_file import STANDARD_INPUT, display_name, open_file

# Left out of folders and globs, though read when named: what tools leave beside the data.
_CLUTTER = re.compile(
    r"""\..* | _SUCCESS | __MACOSX | Thumbs\.db | desktop\.ini | ~\$.* | .*~
      | .*\.(?:part|partial|crawl-state) | SHA256SUMS | .*(?:md5|sha1)sums\.txt
      | .*multistream-index.*""",
    re.VERBOSE | re.DOTALL,
)
_MAY_BE_SQL = re.compile(r"sql|categorylinks|linktarget|page_props|^page\b|^redirect\b", re.I)


@dataclass(frozen=True)
class Input:
    """What one worker reads: a file, or the SQL dumps of one wiki, which need each other.

    `size` is the stored bytes of all its files, and `modified` their latest change in seconds.
    """

    paths: tuple[str, ...]
    size: int
    modified: float

    @property
    def name(self) -> str:
        return " + ".join(map(display_name, self.paths))


def find_inputs(
    names: Iterable[str | os.PathLike[str]],
    *,
    streams: bool = False,
    exclude: Iterable[str | os.PathLike[str]] = (),
    exclusions: Exclusions | None = None,
) -> list[Input]:
    """The inputs in the order named, each folder sorted, and each file once.

    With `streams`, `-` and pipes are allowed too. They can be read only once. The local
    files and folders in `exclude` are passed over, as a work folder inside a corpus must be.
    `exclusions` are the user's own, and count what they leave out.
    """
    exclusions = exclusions or Exclusions()
    own = tuple(os.path.join(os.path.realpath(path), "") for path in exclude)
    found: dict[Hashable, Input] = {}
    for name in [files.local_path(os.fspath(name)) for name in names]:
        before = exclusions.hits
        matches = list(
            _local(name, streams, own, exclusions)
            if files.is_local(name)
            else _remote(name, exclusions)
        )
        if not matches and exclusions.hits == before:
            raise InputError(f"{display_name(name)} holds no files. Check the path.")
        for identity, file in matches:
            found.setdefault(identity, file)
    if not found and exclusions.hits:
        patterns = ", ".join(repr(pattern) for pattern, n in exclusions.counts.items() if n)
        raise InputError(f"Every file of {display_name(name)} is excluded, by {patterns}.")
    if not found:
        raise InputError("No input was given. Name a file, a folder or a glob.")
    return _with_sql_dumps_grouped(found.values())


def _local(
    name: str, streams: bool, own: tuple[str, ...], exclusions: Exclusions
) -> Iterator[tuple[Hashable, Input]]:
    if name == STANDARD_INPUT:
        if not streams:
            raise InputError("A build cannot read standard input. Save the text to a file.")
        yield name, Input((name,), 0, 0.0)
        return
    paths = [name if os.path.lexists(name) else os.path.expanduser(name)]
    if not os.path.lexists(pattern := paths[0]):
        if not glob.has_magic(name):
            raise InputError(f"{display_name(name)} does not exist. Check the path.")
        paths = sorted(glob.glob(pattern, recursive=True))
        if not paths:
            raise InputError(f"No file matches {display_name(name)}. Check the pattern.")
        paths = [
            path
            for path in paths
            if not _is_clutter(path) and not exclusions.leave_out(path, _levels(path, pattern))
        ]
    seen_folders: set[Hashable] = set()

    def walk(path: str, real: str, streams: bool) -> Iterator[tuple[Hashable, Input]]:
        if (real + os.sep).startswith(own) or exclusions.leave_out(path):
            return
        try:
            status = os.stat(path)
            children = sorted(os.listdir(path)) if stat.S_ISDIR(status.st_mode) else None
        except OSError as error:
            raise InputError(f"{display_name(path)} cannot be read: {error.strerror}.") from None
        identity = (status.st_dev, status.st_ino) if status.st_ino else real
        if children is None:
            if not streams and not stat.S_ISREG(status.st_mode):
                raise InputError(f"{display_name(path)} is a pipe or a device. Save it to a file.")
            yield identity, Input((os.path.abspath(path),), status.st_size, status.st_mtime)
        elif identity not in seen_folders:  # Symbolic links can form a loop.
            seen_folders.add(identity)
            for child in children:
                if not _is_clutter(child):
                    yield from walk(os.path.join(path, child), os.path.join(real, child), False)

    for path in paths:
        yield from walk(path, os.path.realpath(path), streams)


def _levels(path: str, name: str) -> int:
    """How many of the last parts of a path were found, and not spelt out in the name given."""
    given = takewhile(lambda part: not glob.has_magic(part), PurePath(name).parts)
    return max(1, len(PurePath(path).parts) - len(list(given)))


def _remote(name: str, exclusions: Exclusions) -> Iterator[tuple[Hashable, Input]]:
    from apache_beam.io.filesystem import BeamIOError

    files.check_scheme(name)
    try:
        found = files.matching_files(name)
    except BeamIOError as error:
        raise UnavailableError(f"{name} cannot be listed: {error}") from None
    for file in sorted(found, key=lambda file: file.path):
        is_clutter = file.path != name and _is_clutter(file.path)
        if not is_clutter and not exclusions.leave_out(file.path, _levels(file.path, name)):
            yield file.path, Input((file.path,), file.size_in_bytes, file.last_updated_in_seconds)


def _is_clutter(path: str) -> bool:
    return bool(_CLUTTER.fullmatch(os.path.basename(path)))


def _with_sql_dumps_grouped(found: Iterable[Input]) -> list[Input]:
    inputs = []
    dumps_by_wiki = defaultdict(list)
    for input in found:
        # Only likely names are opened: a look into each of 100,000 files would take minutes.
        if input.size and _MAY_BE_SQL.search(os.path.basename(input.paths[0])):
            with open_file(input.paths[0]) as file:
                if sql_dumps.is_sql_dump(file):
                    dumps_by_wiki[sql_dumps.wiki_of(file)].append(input)
                    continue
        inputs.append(input)
    return inputs + [
        Input(
            tuple(sorted(dump.paths[0] for dump in dumps)),
            sum(dump.size for dump in dumps),
            max(dump.modified for dump in dumps),
        )
        for dumps in dumps_by_wiki.values()
    ]
