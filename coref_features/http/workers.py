"""Blocking work, kept off the event loop and turned into a JSON reply."""

from collections.abc import Callable
from typing import Any

import orjson
from anyio import CapacityLimiter, move_on_after, to_thread
from fastapi import Response

from coref_features.http.gateway import BUILD_HEADER, Monitor
from extractors.base.errors import UnavailableError

Body = dict[str, Any]
_PATIENCE = 30  # seconds


class Workers:
    """Runs a few calls at a time. A body may hold NumPy arrays, and NaN becomes null."""

    def __init__(self, monitor: Monitor, threads: int, seconds: float = _PATIENCE) -> None:
        self._monitor, self._seconds = monitor, seconds
        self._limiter = CapacityLimiter(threads)

    async def reply(self, work: Callable[[], Body]) -> Response:
        def encoded() -> tuple[str, bytes]:
            body = work()
            # `list` is for named tuples, which orjson does not know.
            return body["build"], orjson.dumps(body, list, orjson.OPT_SERIALIZE_NUMPY)

        # A database that is frozen, and not down, would keep its thread waiting for ever.
        with move_on_after(self._seconds):
            build, content = await to_thread.run_sync(
                encoded, abandon_on_cancel=True, limiter=self._limiter
            )
            self._monitor.served(build)
            return Response(content, headers={BUILD_HEADER: build}, media_type="application/json")
        raise UnavailableError(f"the knowledge base gave no answer in {self._seconds:g} seconds.")
