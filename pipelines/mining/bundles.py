"""From sources to bundles: the files that one task reads, known by their content."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass

from extractors.base.errors import InputError
from pipelines.config.model import STARTER, BuildConfig, SourceConfig
from pipelines.execution import files
from pipelines.execution.cache import content_key, is_ours, key_of, read_record, write_record
from pipelines.readers import Exclusions, Input, ReadOptions, find_inputs

_BYTES_A_WORD = 6
_MOST_FILES = 5_000
_SETTLED_SECONDS = 2  # a file this fresh could change again and keep its stamp


@dataclass(frozen=True)
class Member:
    input: Input
    stamps: tuple[str, ...]
    contents: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        """Part of a file's identity, because a plain text takes its title from its name."""
        return [os.path.basename(path) for path in self.input.paths]

    def is_unchanged(self) -> bool:
        return all(
            (now := files.stamp(path)) == stamp or _content(path, now) == content
            for path, stamp, content in zip(
                self.input.paths, self.stamps, self.contents, strict=True
            )
        )


@dataclass(frozen=True)
class Bundle:
    source: str  # empty where the content is to name it
    members: Sequence[Member]
    options: ReadOptions

    @property
    def size(self) -> int:
        return sum(member.input.size for member in self.members)

    @property
    def key(self) -> str:
        return key_of([(m.names, m.contents) for m in self.members], asdict(self.options))


def _content(path: str, stamp: str) -> str:
    # A bucket's stamp is already a checksum, which saves downloading the file.
    return content_key(path) if files.is_local(path) else stamp


class Stamps:
    """Remembers the hash of each file, as git's index does."""

    def __init__(self, config: BuildConfig) -> None:
        self._path = f"{config.work_folder}/stamps/{config.owner}.json"
        self._known: dict[str, list[str]] = read_record(self._path) or {}
        self._seen: dict[str, list[str]] = {}

    def identify(self, input: Input) -> Member:
        stamps, contents = [], []
        for path in input.paths:
            try:
                stamp = files.stamp(path)
                known = self._known.get(path)
                content = known[1] if known and known[0] == stamp else _content(path, stamp)
            except OSError as error:
                raise InputError(
                    f"{input.name} cannot be read: {error.strerror or error}."
                ) from None
            if abs(time.time() - input.modified) > _SETTLED_SECONDS:
                self._seen[path] = [stamp, content]
            stamps.append(stamp)
            contents.append(content)
        return Member(input, tuple(stamps), tuple(contents))

    def save(self) -> None:
        if self._seen != self._known:
            write_record(self._path, self._seen)


def find_sources(
    config: BuildConfig, warn: Callable[[str], None]
) -> tuple[list[tuple[SourceConfig, list[Input]]], dict[str, int]]:
    """Each source's inputs, without the build's own files, and each file only once.

    With them, how many files and folders each `exclude` pattern left out.
    """
    if not config.sources and not config.resources.corrections:
        raise InputError("No input was given. Name a file, a folder or a glob, or use --config.")
    work_dir = config.work_folder
    kb = config.sqlite_path
    named = (kb, kb and f"{kb}.previous", config.report, config.file, config.resources.vectors)
    bases = (base for base in config.base if base != STARTER)
    own = [path for path in (*named, *config.resources.corrections, *bases) if path]
    found, taken = [], set()
    excluded: Counter[str] = Counter()
    for source in sorted(config.sources, key=lambda source: (not source.name, source.name)):
        inputs: list[Input] = []
        repeated: list[Input] = []
        exclusions = Exclusions(source.exclude)
        for input in find_inputs(source.paths, exclude=own, exclusions=exclusions):
            path = _real(input.paths[0])
            if not is_ours(work_dir, path):
                (repeated if path in taken else inputs).append(input)
                taken.add(path)
        if repeated:
            warn(f"{len(repeated):,} files are in two sources, and count once: {repeated[0].name}")
        elif not inputs:
            raise InputError(f"{source.paths[0]} holds only the build's own files. Check the path.")
        found.append((source, inputs))
        excluded.update(exclusions.counts)
    return found, dict(excluded)


def _real(path: str) -> str:
    return os.path.realpath(path) if files.is_local(path) else path


def make_bundles(
    sources: Sequence[tuple[SourceConfig, list[Input]]], config: BuildConfig, stamps: Stamps
) -> list[Bundle]:
    bundles = []
    pool = ThreadPoolExecutor(8)
    try:
        for source, inputs in sources:
            members = list(pool.map(stamps.identify, inputs))
            for group in group_members(members, config.shard_words * _BYTES_A_WORD):
                bundles.append(Bundle(source.name, group, source.reading or config.reading))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return bundles


def group_members(members: Sequence[Member], limit: int) -> list[list[Member]]:
    """A large file by itself, and small ones by their hashes, in groups of `limit` bytes at most.

    So adding, changing or removing a file disturbs only its own group. The hash is of the name
    without its folders, which lets a corpus move, and then of the content, which parts namesakes.
    """
    hashed = sorted(
        ((int(key_of(m.names)[:8] + key_of(m.contents)[:8], 16), m) for m in members),
        key=lambda pair: pair[0],
    )
    large = [[member] for _, member in hashed if member.input.size >= limit // 6]
    small = [pair for pair in hashed if pair[1].input.size < limit // 6]
    return [*large, *_halve(small, limit, bit=63)]


def _halve(hashed: list[tuple[int, Member]], limit: int, bit: int) -> Iterator[list[Member]]:
    fits = len(hashed) <= _MOST_FILES and sum(member.input.size for _, member in hashed) <= limit
    if not fits and bit >= 0:
        for side in (0, 1):
            yield from _halve([p for p in hashed if p[0] >> bit & 1 == side], limit, bit - 1)
    elif hashed:
        yield [member for _, member in hashed]
