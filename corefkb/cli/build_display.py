"""What a build shows: bars on a terminal, plain lines in a log, and the closing summary."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars

from corefkb.cli.output import (
    counted,
    note,
    plain,
    print_table,
    progress_bars,
    styled,
    table,
)
from pipelines.execution.progress import Progress
from pipelines.report import BuildReport

_LOG_EVERY_SECONDS = 30
_FILES_LISTED = 20


class _Warnings(Progress):
    def begin(self, step: str, total: int | None = None) -> None:
        pass

    def warn(self, message: str) -> None:
        note(f"warning: {message}")


class _Log(Progress):
    def __init__(self) -> None:
        self._step, self._total, self._logged = "", 0, 0.0

    def _log(self, message: str) -> None:
        self._logged = time.monotonic()
        note(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {message}")

    def begin(self, step: str, total: int | None = None) -> None:
        self._step, self._total = step, total or 0
        self._log(step)

    def update(self, done: int) -> None:
        if time.monotonic() - self._logged > _LOG_EVERY_SECONDS:
            self._log(f"{self._step}: {done:,} of {self._total:,}")

    def warn(self, message: str) -> None:
        self._log(f"warning: {message}")


class _Bars(Progress):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display
        self._task: bars.TaskID | None = None

    def begin(self, step: str, total: int | None = None) -> None:
        if self._task is not None:
            self._display.update(self._task, total=1, completed=1)
        self._task = self._display.add_task(step, total=total)

    def update(self, done: int) -> None:
        if self._task is not None:
            self._display.update(self._task, completed=done)

    def warn(self, message: str) -> None:
        self._display.console.print(styled(f"warning: {message}", "yellow"))


@contextmanager
def progress_display(quiet: bool) -> Iterator[Progress]:
    if quiet or not sys.stderr.isatty():
        yield _Warnings() if quiet else _Log()
        return
    with progress_bars() as display:
        yield _Bars(display)


def print_summary(report: BuildReport) -> None:
    if report.status == "planned":
        _print_plan(report)
    elif report.status == "unchanged":
        print(plain(f"Nothing has changed: {report.kb} is up to date (build {report.build})."))
    else:
        _print_build(report)


def _print_plan(report: BuildReport) -> None:
    if not report.changes:
        print(plain(f"Nothing to do: {report.kb} is up to date (build {report.build})."))
        return
    print(plain(f"Would build {report.kb}, because {' and '.join(report.changes)}."))
    names = report.files_to_read
    print(f"  read and mine {counted(len(names), 'file')}")
    for name in names[:_FILES_LISTED]:
        print(plain(f"    {name}"))
    if len(names) > _FILES_LISTED:
        print(f"    and {len(names) - _FILES_LISTED:,} more, which --json lists")
    if report.shards_mined:
        print(f"  mine {counted(report.shards_mined, 'shard')} left by an interrupted run")
    print(f"  reuse {counted(report.shards_reused, 'mined shard')}")
    for pattern, count in report.excluded.items():
        print(plain(f"  leave out {count:,} matching {pattern}"))
    print("  score and publish")


def _print_build(report: BuildReport) -> None:
    sources = [{**source, "source": source["name"]} for source in report.sources]
    items = ["items"] if any(source["items"] for source in sources) else []
    print_table(table(sources, ["source", "files", "documents", "words", "links", *items, "facts"]))
    if report.excluded:
        columns = ["excluded", "files and folders"]
        rows = [dict(zip(columns, row, strict=True)) for row in report.excluded.items()]
        print()
        print_table(table(rows, columns))
    if report.dropped:
        dropped = [
            {"dropped": reason, "count": count, "first at": report.dropped_at.get(reason, [])[:2]}
            for reason, count in sorted(report.dropped.items(), key=lambda item: -item[1])
        ]
        print()
        print_table(table(dropped, ["dropped", "count", "first at"]))
    found = [{"found": kind.replace("_", " "), "count": n} for kind, n in report.found.items() if n]
    print()
    print_table(table(found, ["found", "count"]))
    minutes, seconds = divmod(round(report.seconds), 60)
    taken = f"{minutes} min {seconds} s" if minutes else f"{report.seconds:.1f} s"
    print(plain(f"\nPublished build {report.build} to {report.kb} in {taken}.", keep_lines=True))
    if report.bases:
        print(plain(f"It stands on {' and '.join(report.bases)}."))
    print(
        plain(
            f"Mined {counted(report.shards_mined, 'shard')} and reused {report.shards_reused:,}. "
            f"The cache is {report.work_dir}"
        )
    )
    for hint in report.hints:
        note(hint)
