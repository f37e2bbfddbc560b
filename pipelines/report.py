"""The record of one run, for the closing summary and for a scheduler."""

import json
import os
import signal
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

import psutil

from extractors.base.errors import CorefkbError, InputError
from kb.databases.targets import redact
from pipelines.execution import files
from pipelines.execution.progress import Progress

_OPENING = b'{\n  "status": '


class Stopped(BaseException):
    """Raised by a signal handler. Like `KeyboardInterrupt`, it is not caught by accident."""

    def __init__(self, number: int) -> None:
        super().__init__(f"stopped by {signal.Signals(number).name}")
        self.exit_code = 128 + number


@dataclass(kw_only=True)
class BuildReport:
    """What a build did. Later releases may add fields."""

    status: Literal["published", "unchanged", "planned", "failed", "stopped"] = "failed"
    exit_code: int = 0
    error: str | None = None
    kb: str = ""  # without its password
    work_dir: str = ""
    started: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    seconds: float = 0
    build: str | None = None  # the id and digest of the build that was published, or still stands
    digest: str | None = None
    bases: list[str] = field(default_factory=list)  # what it stands on, without passwords
    sources: list[dict[str, Any]] = field(default_factory=list)
    dropped: dict[str, int] = field(default_factory=dict)  # records, by reason
    dropped_at: dict[str, list[str]] = field(default_factory=dict)  # the first few places
    excluded: dict[str, int] = field(default_factory=dict)  # files and folders, by pattern
    found: dict[str, int] = field(default_factory=dict)  # by kind of knowledge
    changes: list[str] = field(default_factory=list)  # what differs from the published build
    files_to_read: list[str] = field(default_factory=list)  # a dry run's
    files_read: int = 0
    shards_mined: int = 0
    shards_reused: int = 0
    scoring_tasks_run: int = 0
    scoring_tasks_reused: int = 0
    bytes_freed: int = 0
    steps: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def note_failure(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            error = Stopped(signal.SIGINT)
        if self.status != "published":  # it may come during the clean-up
            self.status = "failed" if isinstance(error, Exception) else "stopped"
        if isinstance(error, CorefkbError | Stopped):
            self.exit_code, self.error = error.exit_code, str(error)
        else:
            self.exit_code, self.error = 1, redact(f"{type(error).__name__}: {error}")

    def write(self, path: str) -> None:
        files.write_bytes(path, json.dumps(self.to_dict(), indent=2).encode() + b"\n")


def check_report_path(path: str) -> None:
    """A mistyped path must not cost the user a file."""
    if not files.is_local(path) or not os.path.exists(path):
        return
    if os.path.isfile(path):
        with open(path, "rb") as file:
            if file.read(len(_OPENING)) in (_OPENING, b""):
                return
    raise InputError(f"{path} exists and is not a build's report. Give --report another path.")


class Recorder(Progress):
    """Notes steps and warnings in the report, and passes them on."""

    def __init__(self, report: BuildReport, shown: Progress) -> None:
        self._report, self._shown = report, shown
        self._start = time.monotonic()
        self._step: tuple[str, float, float] | None = None

    def begin(self, step: str, total: int | None = None) -> None:
        self.finish()
        self._step = (step, time.monotonic(), _cpu_seconds())
        self._shown.begin(step, total)

    def update(self, done: int) -> None:
        self._shown.update(done)

    def warn(self, message: str) -> None:
        self._report.warnings.append(message)
        self._shown.warn(message)

    def finish(self) -> None:
        self._report.seconds = round(time.monotonic() - self._start, 2)
        if self._step:
            name, began, cpu = self._step
            seconds = {"seconds": time.monotonic() - began, "cpu_seconds": _cpu_seconds() - cpu}
            self._report.steps.append({"name": name} | {k: round(v, 2) for k, v in seconds.items()})
        self._step = None


def _cpu_seconds() -> float:
    """Of this process and its local workers, whether they have ended or not."""
    seconds = sum(os.times()[:4])
    for worker in psutil.Process().children():
        with suppress(psutil.Error):
            seconds += sum(worker.cpu_times()[:2])
    return seconds
