"""Which Beam runner a build uses, and how many workers this machine can hold."""

import errno
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from extractors.base.errors import InputError
from pipelines.settings import setting

LOCAL = "local"
_BYTES_A_WORKER = 10**9
_CONTAINER = Path("/sys/fs/cgroup")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class RunnerOptions:
    name: str = setting(LOCAL, "This machine, or a Beam runner such as DaskRunner or FlinkRunner.")
    workers: int | None = setting(
        None, "Local processes. The default is one a core, as far as memory allows.", 4
    )
    options: Sequence[str] = setting(
        (),
        "Beam's own options, passed on as they are.",
        ["--dask_client_address=tcp://scheduler:8786"],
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
        return self.workers or local_workers()


def local_workers(times_the_memory: int = 1) -> int:
    """For workers that each need that many times the memory of one that mines."""
    return max(1, min(_cores(), _memory() // (times_the_memory * _BYTES_A_WORKER) - 1))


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
