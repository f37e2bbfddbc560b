"""What every request passes through: the token, the size limit, the metrics and the headers."""

import asyncio
import hmac
import json
import time
from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Histogram, Info, ProcessCollector
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from coref_features import limits

BUILD_HEADER = "X-Corefkb-Build"

_PRIVATE = ("/v1/", "/metrics")
_SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Monitor:
    """The metrics of one app, and the build that it last served."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = Counter(
            "corefkb_requests", "Requests answered.", ["route", "status"], registry=self.registry
        )
        self.seconds = Histogram(
            "corefkb_request_seconds",
            "Time to answer a request.",
            ["route"],
            buckets=_LATENCY_BUCKETS,
            registry=self.registry,
        )
        self.rows = Counter("corefkb_feature_rows", "Feature rows served.", registry=self.registry)
        self._build_info = Info("corefkb_build", "The build last served.", registry=self.registry)
        self.build = ""

    def served(self, build: str) -> None:
        if build != self.build:
            self.build = build
            self._build_info.info({"build": build})

    def refusal(
        self, status: int, message: str, headers: Mapping[str, str] | None = None, **more: object
    ) -> Response:
        body = json.dumps({"error": message, "build": self.build, **more})
        return Response(body, status, headers, media_type="application/json")


class Gateway:
    def __init__(self, app: ASGIApp, monitor: Monitor, token: str | None) -> None:
        self._app, self._monitor, self._token = app, monitor, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers.setdefault(BUILD_HEADER, self._monitor.build)
                headers.update(_SAFETY_HEADERS)
            await send(message)

        try:
            await self._admit(scope, receive, send_with_headers)
        except asyncio.CancelledError:  # the server is stopping, and has waited long enough
            if not status:
                refusal = self._monitor.refusal(
                    503, "the server is stopping.", {"Retry-After": "1"}
                )
                await refusal(scope, receive, send_with_headers)
        finally:
            # The route's pattern, never the path, or a scanner could add labels without end.
            route = getattr(scope.get("route"), "path", "other")
            self._monitor.requests.labels(route, status or 500).inc()
            self._monitor.seconds.labels(route).observe(time.perf_counter() - started)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if scope["path"].startswith(_PRIVATE) and not self._is_authorised(headers):
            message = "this server needs its token. Send `Authorization: Bearer TOKEN`."
            refusal = self._monitor.refusal(401, message, {"WWW-Authenticate": "Bearer"})
            return await refusal(scope, receive, send)
        if scope["method"] != "POST":
            return await self._app(scope, receive, send)

        declared = headers.get("content-length", "")
        too_long = declared.isdecimal() and int(declared) > limits.BODY_BYTES
        body = None if too_long else await _read_body(receive)
        if body is None:
            message = f"the body is over the limit of {limits.BODY_BYTES} bytes. Send less at once."
            return await self._monitor.refusal(413, message)(scope, receive, send)
        # Every body is JSON, so a plain `curl -d` works too.
        MutableHeaders(scope=scope)["content-type"] = "application/json"
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    def _is_authorised(self, headers: Headers) -> bool:
        if self._token is None:
            return True
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(given.strip().encode("latin-1"), self._token.encode())
        return matches and scheme.lower() == "bearer"


async def _read_body(receive: Receive) -> bytes | None:
    """The whole body, or None as soon as it passes the limit."""
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > limits.BODY_BYTES:
            return None
        if not message.get("more_body"):
            return bytes(body)
