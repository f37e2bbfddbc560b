"""The files and folders that users ask to leave out."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase

from extractors.base.errors import InputError
from pipelines.readers.input_file import STANDARD_INPUT, NotTextError, display_name

# Excluding every file with one of these would lose good inputs.
_READ_SUFFIXES = (
    *("txt", "md", "json", "jsonl", "csv", "tsv", "xml", "sql", "parquet"),
    *("html", "htm", "pdf", "docx", "epub", "eml"),
    *("gz", "bz2", "xz", "zst"),
)


class Exclusions:
    """A pattern matches the end of a path, in any case: `*.pdf`, `drafts`, `2020/*.csv`."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self._patterns = {pattern: _pattern_parts(pattern) for pattern in patterns}
        self.matched: dict[str, set[str]] = {pattern: set() for pattern in self._patterns}
        self.hits = 0  # a path that is met twice counts twice here

    def leave_out(self, path: str, levels: int = 1) -> bool:
        """Whether the path matches or, with more `levels`, one of the folders just above it."""
        if not self._patterns:
            return False
        parts = _parts(path if "://" in path else os.path.abspath(path))
        for end in range(len(parts) - levels + 1, len(parts) + 1):
            folded = [part.casefold() for part in parts[:end]]
            for pattern, wanted in self._patterns.items():
                if _ends_with(folded, wanted):
                    self.matched[pattern].add("/".join(parts[:end]))
                    self.hits += 1
                    return True
        return False

    @property
    def counts(self) -> dict[str, int]:
        """The files and folders that each pattern left out. A folder counts as one."""
        return {pattern: len(paths) for pattern, paths in self.matched.items()}


def _parts(path: str) -> list[str]:
    return [part for part in path.replace(os.sep, "/").split("/") if part not in ("", ".")]


def _pattern_parts(pattern: str) -> list[str]:
    path = os.path.expanduser(pattern)
    parts = _parts((os.path.abspath(path) if path.startswith("../") else path).casefold())
    if not parts:
        raise InputError(f"--exclude {pattern!r} names nothing. Give a pattern such as '*.pdf'.")
    return parts


def _ends_with(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not pattern:
        return True
    if pattern[-1] == "**":
        return any(_ends_with(parts[:end], pattern[:-1]) for end in range(len(parts) + 1))
    if not parts or not (parts[-1] == pattern[-1] or fnmatchcase(parts[-1], pattern[-1])):
        return False
    return _ends_with(parts[:-1], pattern[:-1])


class Unreadable:
    """The files that could not be read, so that one run reports them all."""

    def __init__(self) -> None:
        self._problems: list[str] = []

    @contextmanager
    def noting(self, path: str) -> Iterator[None]:
        """Around the reading of a file, by a command that has `--exclude`."""
        try:
            yield
        except NotTextError as error:
            self._problems.append(f"{error}{_how_to_exclude(path)}")
        except InputError as error:
            self._problems.append(str(error))

    def raise_any(self) -> None:
        if self._problems:
            raise InputError("\n".join(dict.fromkeys(self._problems)))


def _how_to_exclude(path: str) -> str:
    if path == STANDARD_INPUT:
        return ""
    name = display_name(os.path.basename(path))
    suffix = os.path.splitext(name)[1][1:].lower()
    pattern = f"*.{suffix}" if suffix and suffix not in _READ_SUFFIXES else name
    return f" To leave it out, give --exclude {shlex.quote(pattern)}."
