"""Runs a step over its tasks: in this process, on local Beam workers, or on a cluster.

Tasks report through the work folder and not through Beam's metrics, which some runners lack.
"""

import errno
import gc
import os
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import pyarrow as pa
from threadpoolctl import threadpool_limits

from extractors.base import errors
from extractors.base.errors import CorefkbError, InputError, JobError
from pipelines.execution import files
from pipelines.execution.cache import read_record, write_record
from pipelines.execution.job_servers import JobServer
from pipelines.execution.progress import Progress

LOCAL = "local"
_BYTES_A_WORKER = 10**9
_CONTAINER = Path("/sys/fs/cgroup")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class RunnerOptions:
    name: str = field(
        default=LOCAL,
        metadata={"help": "This machine, or a Beam runner such as DaskRunner or FlinkRunner."},
    )
    workers: int | None = field(
        default=None,
        metadata={
            "help": "Local processes. The default is one a core, as far as memory allows.",
            "example": 4,
        },
    )
    options: Sequence[str] = field(
        default=(),
        metadata={
            "help": "Beam's own options, passed on as they are.",
            "example": ["--dask_client_address=tcp://scheduler:8786"],
        },
    )

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise InputError(f"workers is {self.workers}, but must be at least 1.")

    @property
    def is_local(self) -> bool:
        # Beam's DirectRunner would try to download an engine, and quietly use another if it fails.
        return self.name.lower().removesuffix("runner") in (LOCAL, "direct", "fnapi")

    @property
    def processes(self) -> int:
        return self.workers or max(1, min(_cores(), _memory() // _BYTES_A_WORKER - 1))


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # no container, or no limit
        quota, period = map(int, (_CONTAINER / "cpu.max").read_text().split())
        return min(cores or 1, -(-quota // period))
    return cores or 1


def _memory() -> int:
    memory = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(memory, int((_CONTAINER / "memory.max").read_text()))
    return memory


def is_full_disk(error: BaseException) -> bool:
    """Arrow and Beam often keep only the text of the system's error."""
    return any(os.strerror(number) in str(error) for number in _NO_ROOM)


def release_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()


@dataclass(frozen=True)
class _Stage:
    """Travels to the workers, and runs one task at a time there."""

    step: Callable[[Any], None]
    folder: str
    beam_options: Sequence[str]

    def __call__(self, numbered: tuple[int, Any]) -> None:
        number, task = numbered
        if not files.is_local(self.folder):
            files.configure(self.beam_options)  # Dask's workers are not told the options
        if files.files_under(f"{self.folder}/failed"):
            return
        try:
            with threadpool_limits(1):
                self.step(task)
        except CorefkbError as error:
            # Trying again, as a cluster would after an exception, cannot mend an input.
            write_record(f"{self.folder}/failed/{number}", [type(error).__name__, str(error)])
        else:
            # Not empty, because Beam cannot write an empty file to S3.
            files.write_bytes(f"{self.folder}/done/{number}", b"done")
        release_memory()

    def count_done(self) -> int:
        return sum(name.isdigit() for name in files.files_under(f"{self.folder}/done"))

    def raise_failure(self) -> None:
        for name in sorted(files.files_under(f"{self.folder}/failed")):
            if failure := read_record(f"{self.folder}/failed/{name}"):
                raise getattr(errors, failure[0], CorefkbError)(failure[1])


class Runner(ExitStack):
    """Closing it stops the job server, if its runner started one."""

    def __init__(self, options: RunnerOptions, scratch: str, progress: Progress) -> None:
        super().__init__()
        self._job_server = JobServer(self)
        self._options = options
        self._scratch = scratch
        self._progress = progress

    def map(
        self, label: str, step: Callable[[Any], None], tasks: Sequence[Any], light: bool = False
    ) -> None:
        """Run `step` on each task. Give the heaviest first, since they are dealt out in turn.

        `light` says that the work is less than that of starting the workers.
        """
        if not tasks:
            return
        self._progress.begin(label, len(tasks))
        options = self._options
        alone = light or min(options.processes, len(tasks)) == 1
        if options.is_local and alone and not options.options:
            for done, task in enumerate(tasks, 1):
                with threadpool_limits(1):
                    step(task)
                if not light:
                    release_memory()
                self._progress.update(done)
            return

        from pipelines.execution.beam_runs import for_each

        stage = _Stage(step, f"{self._scratch}/{uuid.uuid4().hex}", options.options)
        with self._watching(stage):
            self.run_beam(for_each(label, stage, list(enumerate(tasks))), len(tasks))
        stage.raise_failure()
        if (done := stage.count_done()) < len(tasks):
            raise JobError(
                f"{label}: the runner reported success, but only {done} of {len(tasks)} tasks left "
                "their results. Give a --work-dir that the workers and this machine all reach."
            )
        self._progress.update(done)

    def run_beam(self, graph: Callable[[Any], Any], tasks: int | None = None) -> None:
        """Run the graph that `graph` adds to a pipeline, and wait for it."""
        from pipelines.execution.beam_runs import run_graph

        run_graph(graph, self._options, tasks, self._job_server)

    @contextmanager
    def _watching(self, stage: _Stage) -> Iterator[None]:
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(0.5 if files.is_local(stage.folder) else 10):
                with suppress(OSError):
                    self._progress.update(stage.count_done())

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
