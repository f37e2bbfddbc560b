"""One job server for all the jobs of a build, where a runner such as Flink's starts its own.

Left to itself, Beam starts a Java process for each job and keeps them all until Python exits.
It also takes over Ctrl-C, to stop the server before the job on the cluster can be cancelled.
"""

from contextlib import ExitStack
from typing import Any


class JobServer:
    """Stands in for Beam's, and stops the real one when `cleanup` is closed."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._server: Any = None
        self._service: Any = None

    def serve(self, runner: Any) -> None:
        from pipelines.execution.beam_internals import bare_job_server

        if not (make_server := getattr(runner, "default_job_server", None)):
            return

        def share(options: Any) -> Any:
            server = make_server(options)  # starts nothing, but completes the job's options
            if (bare := bare_job_server(server)) is None:
                return server
            self._server = self._server or bare
            return self

        runner.default_job_server = share

    def start(self) -> Any:
        from pipelines.execution.beam_internals import quiet_disconnections

        if self._service is None:
            # Workers that are threads of this process lose their server when it stops.
            self._cleanup.enter_context(quiet_disconnections())
            self._service = self._server.start()
            self._cleanup.callback(self._server.stop)
        return self._service
