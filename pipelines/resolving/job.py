"""The job: cut the inputs into parts, and resolve each part that the output folder lacks.

A part is named after its texts and the settings. So a run that was stopped carries on, and a
changed corpus costs only the parts around the change.
"""

import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from extractors.base.errors import InputError, JobError
from pipelines.execution import files
from pipelines.execution.cache import key_of, read_record, write_record
from pipelines.execution.progress import Progress
from pipelines.execution.runner import Runner
from pipelines.execution.runner_options import RunnerOptions
from pipelines.readers import Tally, Unreadable
from pipelines.resolving.parts import Resolving

SUCCESS = "_SUCCESS"
_WORK = "_corefkb-work"  # readers of a Parquet folder pass over names that start so
_PART = re.compile(r"part-[0-9a-f]{32}\.(?:jsonl|parquet)(?:\.[0-9a-f]{32}\.partial)?")
_CHARACTERS_A_WORD = 6
_FILES_A_GROUP = 256  # on average, if they are small
_LIGHT_BYTES = 3_000_000  # less than this is read before workers could start

# A file's texts, each after its id.
Reader = Callable[[str, Tally], Iterable[tuple[str, str]]]


@dataclass
class Outcome:
    parts: list[str] = field(default_factory=list)  # in the order of the inputs
    documents: int = 0
    reused: int = 0
    tally: Tally = field(default_factory=Tally)


@dataclass(frozen=True)
class CorpusJob:
    read: Reader
    resolving: Resolving
    output: str
    suffix: str
    settings: str  # changes with anything, besides the texts, that the records depend on
    part_words: int

    def run(self, paths: Sequence[str], options: RunnerOptions, progress: Progress) -> Outcome:
        paths = [path for path in paths if not self._is_own(path)]
        groups = list(self._groups(paths))
        is_light = sum(map(_size, paths)) < _LIGHT_BYTES
        files.remove_folder(f"{self.output}/{_WORK}")
        try:
            with Runner(options, f"{self.output}/{_WORK}/stages", progress) as runner:
                runner.map("Reading", self._cut, groups, is_light, keep_going=True)
                outcome = self._survey(groups)
                present = files.files_under(self.output)
                missing = [name for name in dict.fromkeys(outcome.parts) if name not in present]
                outcome.reused = len(set(outcome.parts)) - len(missing)
                files.remove_file(f"{self.output}/{SUCCESS}")
                runner.map("Resolving", self._resolve, missing)
        finally:
            files.remove_folder(f"{self.output}/{_WORK}")
        for name in files.files_under(self.output).keys() - outcome.parts:
            if _PART.fullmatch(name):
                files.remove_file(f"{self.output}/{name}")
        summary = {"parts": outcome.parts, "documents": outcome.documents}
        files.write_bytes(f"{self.output}/{SUCCESS}", json.dumps(summary, indent=1).encode())
        return outcome

    def _is_own(self, path: str) -> bool:
        """The output folder may lie among the inputs."""
        whole = os.path.abspath(path) if files.is_local(path) else path
        name = whole.removeprefix(f"{self.output}/")
        return bool(_PART.fullmatch(name)) or name.startswith(f"{_WORK}/")

    def _groups(self, paths: Sequence[str]) -> Iterator[list[str]]:
        """Some end where a file's name says so, so that a new file disturbs few of them."""
        group, size = [], 0
        for path in paths:
            group.append(path)
            size += _size(path)
            ends_here = zlib.crc32(os.fsencode(path)) % _FILES_A_GROUP == 0
            if ends_here or size >= self.part_words * _CHARACTERS_A_WORD:
                yield group
                group, size = [], 0
        if group:
            yield group

    def _cut(self, group: list[str]) -> None:
        tally, unreadable = Tally(), Unreadable()
        parts: list[tuple[str, int]] = []
        texts: list[tuple[str, str]] = []
        size = 0
        for path in group:
            with unreadable.noting(path):
                for id, text in self.read(path, tally):
                    texts.append((id, text))
                    size += len(text)
                    if size >= self.part_words * _CHARACTERS_A_WORD:
                        parts.append(self._set_aside(texts))
                        texts, size = [], 0
        unreadable.raise_any()
        parts += [self._set_aside(texts)] if texts else []
        write_record(self._work(key_of(group)), {"parts": parts, "tally": tally.to_dict()})

    def _set_aside(self, texts: list[tuple[str, str]]) -> tuple[str, int]:
        name = f"part-{key_of(self.settings, texts)}.{self.suffix}"
        if not files.exists(f"{self.output}/{name}"):
            write_record(self._work(name), texts)
        return name, len(texts)

    def _survey(self, groups: Sequence[list[str]]) -> Outcome:
        outcome = Outcome()
        for group in groups:
            notes = self._require(key_of(group))
            outcome.parts += [name for name, _ in notes["parts"]]
            outcome.documents += sum(count for _, count in notes["parts"])
            outcome.tally.merge(Tally.from_dict(notes["tally"]))
        if not outcome.parts:
            raise InputError("The inputs hold no text at all. `corefkb text` shows what is read.")
        return outcome

    def _resolve(self, name: str) -> None:
        self.resolving.write(self._require(name), f"{self.output}/{name}")

    def _work(self, name: str) -> str:
        return f"{self.output}/{_WORK}/{name}.json"

    def _require(self, name: str) -> Any:
        if (content := read_record(self._work(name))) is None:
            raise JobError(
                f"{self._work(name)} is gone. Run one job at a time on an output folder, and give "
                "one that all workers reach."
            )
        return content


def _size(path: str) -> int:
    """A file in a bucket counts as large, and so has a task to itself."""
    return os.path.getsize(path) if files.is_local(path) else 2**40
