"""Runs a step over its tasks: in this process, on local Beam workers, or on a cluster.

Tasks report through the work folder and not through Beam's metrics, which some runners lack.
"""

import gc
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from threadpoolctl import threadpool_limits

from extractors.base import errors
from extractors.base.errors import CorefkbError, InputError, JobError
from pipelines.execution import files
from pipelines.execution.cache import read_record, write_record
from pipelines.execution.job_servers import JobServer
from pipelines.execution.progress import Progress
from pipelines.execution.runner_options import RunnerOptions
from pipelines.execution.worker_processes import WorkerProcesses


def release_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()


def _back_and_forth(tasks: list[Any], workers: int) -> list[Any]:
    """Local workers get tasks in turn. Reversing every other round evens out their loads."""
    rounds = [tasks[start : start + workers] for start in range(0, len(tasks), workers)]
    return [task for n, each in enumerate(rounds) for task in (each[::-1] if n % 2 else each)]


@dataclass(frozen=True)
class _Stage:
    """Travels to the workers, and runs one task at a time there."""

    step: Callable[[Any], None]
    folder: str
    beam_options: Sequence[str]
    keep_going: bool = False

    def __call__(self, numbered: tuple[int, Any]) -> None:
        number, task = numbered
        if not files.is_local(self.folder):
            files.configure(self.beam_options)  # Dask's workers are not told the options
        if not self.keep_going and files.files_under(f"{self.folder}/failed"):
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
        names = sorted(files.files_under(f"{self.folder}/failed"))
        records = filter(None, (read_record(f"{self.folder}/failed/{name}") for name in names))
        failures = [getattr(errors, kind, CorefkbError)(message) for kind, message in records]
        _raise_together(failures if self.keep_going else failures[:1])


def _raise_together(failures: Sequence[CorefkbError]) -> None:
    if failures:
        raise type(failures[0])("\n".join(dict.fromkeys(map(str, failures))))


class Runner(ExitStack):
    """Closing it stops the local workers, or the job server if its runner started one."""

    def __init__(self, options: RunnerOptions, scratch: str, progress: Progress) -> None:
        super().__init__()
        self._job_server = JobServer(self)
        self._workers = self.enter_context(closing(WorkerProcesses()))
        self._options = options
        self._scratch = scratch
        self.progress = progress

    def map(
        self,
        label: str,
        step: Callable[[Any], None],
        tasks: Sequence[Any],
        light: bool = False,
        on_driver: bool = False,
        keep_going: bool = False,
    ) -> None:
        """Run `step` on each task. Give the heaviest first.

        `light` says that the work is less than that of starting the workers, and `on_driver`
        that it needs this machine. With `keep_going`, the bad inputs of all tasks are reported.
        """
        if not tasks:
            return
        self.progress.begin(label, len(tasks))
        options = self._options
        alone = light or min(options.processes, len(tasks)) == 1
        if on_driver or (options.is_local and alone and not options.options):
            failures = []
            with threadpool_limits(1):  # BLAS's threads spin while they wait, wasting shared cores
                for done, task in enumerate(tasks, 1):
                    try:
                        step(task)
                    except InputError as error:
                        if not keep_going:
                            raise
                        failures.append(error)
                    if not light:
                        release_memory()
                    self.progress.update(done)
            _raise_together(failures)
            return

        from pipelines.execution.beam_runs import run_tasks

        stage = _Stage(step, f"{self._scratch}/{uuid.uuid4().hex}", options.options, keep_going)
        numbered = list(enumerate(tasks))
        if options.is_local:
            numbered = _back_and_forth(numbered, options.processes)
        with self._watching(stage):
            run_tasks(label, stage, numbered, options, self._job_server, self._workers)
        stage.raise_failure()
        if (done := stage.count_done()) < len(tasks):
            raise JobError(
                f"{label}: the runner reported success, but only {done} of {len(tasks)} tasks left "
                "their results. Give a --work-dir that the workers and this machine all reach."
            )
        self.progress.update(done)

    @contextmanager
    def _watching(self, stage: _Stage) -> Iterator[None]:
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(0.5 if files.is_local(stage.folder) else 10):
                with suppress(OSError):
                    self.progress.update(stage.count_done())

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
