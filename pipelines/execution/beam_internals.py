"""All that needs Beam's internals, which is why pyproject.toml pins its version.

Beam's local runner listens on every network interface, waits for ever when a worker is killed,
and leaves workers behind when it is killed itself. It has no setting for any of these, so for
the length of a run we replace how it opens ports and how it starts a worker.
"""

import argparse
import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import grpc
from apache_beam.portability import python_urns
from apache_beam.portability.api import beam_fn_api_pb2, endpoints_pb2
from apache_beam.runners.portability.fn_api_runner import worker_handlers
from apache_beam.runners.portability.job_server import StopOnExitJobServer
from apache_beam.runners.worker import data_plane, worker_pool_main
from google.protobuf import json_format, text_format  # type: ignore[import-untyped, unused-ignore]

from pipelines.execution.worker_processes import LOOPBACK, Process, WorkerProcesses, kill

_PATCHING = threading.Lock()


def flags_of(parser: argparse.ArgumentParser) -> dict[str, bool]:
    """Each flag of Beam's parser, and whether it takes a value."""
    return {flag: action.nargs != 0 for flag, action in parser._option_string_actions.items()}


def bare_job_server(server: Any) -> Any | None:
    """The server inside Beam's wrapper that stops it at exit, or None if there is no wrapper."""
    return server._job_server if isinstance(server, StopOnExitJobServer) else None


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


class _LoopbackGrpc:
    """The `grpc` module, but for where its servers listen."""

    def __getattr__(self, name: str) -> Any:
        return getattr(grpc, name)

    def server(self, *arguments: Any, **options: Any) -> Any:
        server = grpc.server(*arguments, **options)
        listen = server.add_insecure_port
        server.add_insecure_port = lambda address: listen(address.replace("[::]", LOOPBACK))
        return server


@contextmanager
def loopback_only() -> Iterator[None]:
    """For the local runner's servers, and the one behind `--environment_type=LOOPBACK`."""
    with (
        _PATCHING,
        _replaced(worker_handlers, "grpc", _LoopbackGrpc()),
        _replaced(worker_pool_main, "grpc", _LoopbackGrpc()),
    ):
        yield


@contextmanager
def quiet_disconnections() -> Iterator[None]:
    """Beam's threads die with a traceback when a job breaks off, which is reported anyway."""
    report = threading.excepthook

    def report_unless_disconnected(failure: threading.ExceptHookArgs) -> None:
        if not isinstance(failure.exc_value, grpc.RpcError):
            report(failure)

    with _replaced(threading, "excepthook", report_unless_disconnected):
        yield


class LocalWorkers(ExitStack):
    """Run a pipeline inside this context. When one worker dies, all stop and the run raises."""

    def __init__(self, processes: WorkerProcesses) -> None:
        super().__init__()
        self.processes = processes
        self.failure: str | None = None
        self._workers: list[_Worker] = []
        self._stopping = False

    def __enter__(self) -> "LocalWorkers":
        use = worker_handlers.WorkerHandler.register_environment(python_urns.SUBPROCESS_SDK, bytes)
        use(self._add)
        self.callback(use, worker_handlers.SubprocessSdkWorkerHandler)
        self.enter_context(quiet_disconnections())
        # It logs a traceback whenever a worker is killed.
        self.enter_context(_replaced(logging.getLogger(data_plane.__name__), "disabled", True))
        self.callback(self.stop)
        return self

    def _add(self, _command: bytes, state: Any, provision: Any, server: Any) -> "_Worker":
        self._workers.append(_Worker(self, state, provision, server))
        return self._workers[-1]

    def notice_exit(self, process: Process) -> None:
        if not self._stopping:
            code = process.returncode
            how = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited ({code})"
            self.failure = f"A worker (process {process.pid}) {how}."
            self.stop()

    def stop(self) -> None:
        self._stopping = True
        for worker in self._workers:
            worker.kill()


class _Worker(worker_handlers.GrpcWorkerHandler):
    def __init__(self, pool: LocalWorkers, state: Any, provision: Any, server: Any) -> None:
        self._pool = pool
        self._process: Process | None = None
        self._closed = threading.Event()
        super().__init__(state, provision, server)

    def host_from_worker(self) -> str:
        return LOOPBACK

    def start_worker(self) -> None:
        control = endpoints_pb2.ApiServiceDescriptor(url=self.control_address)
        options = self.provision_info.provision_info.pipeline_options
        environment = {
            "CONTROL_API_SERVICE_DESCRIPTOR": text_format.MessageToString(control),
            "PIPELINE_OPTIONS": json_format.MessageToJson(options),
            "WORKER_ID": self.worker_id,
        }
        self._process = self._pool.processes.start(environment)
        threading.Thread(target=self._watch, args=(self._process,), daemon=True).start()

    def _watch(self, process: Process) -> None:
        closed = False
        while not closed:
            closed = self._closed.wait(0.1)
            if process.poll() is not None:
                self._pool.notice_exit(process)
                # Answer for the dead worker whatever the runner has asked it, or may yet ask.
                for future in list(self.control_conn._futures_by_id.values()):
                    future.set(beam_fn_api_pb2.InstructionResponse(error="The worker is gone."))

    def kill(self) -> None:
        if process := self._process:
            kill(process)

    def close(self) -> None:
        if self.control_conn._futures_by_id:  # its results are no longer wanted
            self._pool.stop()  # files appear whole or not at all
        elif self._process:
            self._pool.processes.keep(self._process)
            self._process = None
        self._closed.set()
        self.control_conn.close()
        with suppress(grpc.RpcError):
            self.data_conn.close()
