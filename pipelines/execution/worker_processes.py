"""The local runner's worker processes, which serve every job of a build: starting one is slow."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

LOOPBACK = "127.0.0.1"
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

# Each line of standard input is a job's environment. It ends when the driver is gone.
_WORKER = """
import json, logging, os, queue, threading
jobs = queue.SimpleQueue()
def listen():
    for line in open(os.dup(0), "rb"):
        jobs.put(line)
    os._exit(1)
threading.Thread(target=listen, daemon=True).start()
logging.getLogger().addHandler(logging.NullHandler())
from apache_beam.runners.worker import sdk_worker_main
from pipelines.execution.runner import release_memory
while True:
    os.environ.update(json.loads(jobs.get()))
    sdk_worker_main.main([])
    release_memory()
"""

Process = subprocess.Popen[bytes]


class WorkerProcesses:
    def __init__(self) -> None:
        self._idle: list[Process] = []

    def start(self, environment: Mapping[str, str]) -> Process:
        """A process that runs Beam's harness with these variables."""
        while self._idle and self._idle[-1].poll() is not None:
            kill(self._idle.pop())
        process = self._idle.pop() if self._idle else _new_process()
        assert process.stdin
        with suppress(BrokenPipeError):  # whoever watches the process reports its death
            process.stdin.write(json.dumps(environment).encode() + b"\n")
            process.stdin.flush()
        return process

    def keep(self, process: Process) -> None:
        self._idle.append(process)

    def close(self) -> None:
        while self._idle:
            kill(self._idle.pop())


def kill(process: Process) -> None:
    process.kill()
    process.wait()
    assert process.stdin
    with suppress(BrokenPipeError):
        process.stdin.close()


def _new_process() -> Process:
    environment = {
        **os.environ,
        **dict.fromkeys(_ONE_THREAD, "1"),
        "GRPC_VERBOSITY": "NONE",
        "no_grpc_proxy": LOOPBACK,
        # Workers import what the driver does, and never a namesake in the current folder.
        "PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path),
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _WORKER],
        stdin=subprocess.PIPE,
        env=environment,
        start_new_session=True,  # Ctrl-C is for the driver, which stops its workers
    )
