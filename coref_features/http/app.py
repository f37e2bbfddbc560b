"""The HTTP app: its routes put together, and each kind of failure turned into a reply."""

import logging
import threading
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.params import Depends
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from coref_features.http import models
from coref_features.http.feature_routes import feature_routes
from coref_features.http.gateway import BUILD_HEADER, Gateway, Monitor
from coref_features.http.models import ErrorReply, StatusReply
from coref_features.http.page_routes import UnknownTermError, lookup_routes
from coref_features.http.resolve_routes import resolve_routes
from coref_features.http.resolvers import Resolvers
from coref_features.http.workers import Body, Workers
from coref_features.limits import DEFAULT_CACHE_SIZE, DEFAULT_QUEUE, TEXT_CHARACTERS
from coref_features.service import FeatureService
from extractors.base.errors import CorefkbError, UnavailableError
from kb.safe_text import plain
from kb.store import Store

_WEB = Path(__file__).parent / "web"
# Python runs one thread at a time, so more would only help while these wait on the database.
_THREADS = 4
_MOST_PROBLEMS = 3
_MOST_PROBES, _PROBE_SECONDS = 16, 2

_log = logging.getLogger("corefkb.serve")


def create_app(
    store: Store,
    *,
    token: str | None = None,
    cache_size: int = DEFAULT_CACHE_SIZE,
    models: Sequence[str] = (),
    encoder: str | None = None,
    max_text: int = TEXT_CHARACTERS,
    queue: int = DEFAULT_QUEUE,
) -> FastAPI:
    """An ASGI app that serves the store, which stays the caller's to close."""
    service, monitor = FeatureService(store, cache_size=cache_size), Monitor()
    resolvers = Resolvers(service, models, encoder, queue)
    monitor.served(store.require_build().build)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with anyio.create_task_group() as group:
            group.start_soon(resolvers.warm_up)
            yield
            group.cancel_scope.cancel()

    app = FastAPI(
        lifespan=lifespan,
        title="corefkb",
        summary="Knowledge features for coreference resolvers",
        version=version("corefkb"),
        # FastAPI's own documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.add_middleware(Gateway, monitor=monitor, token=token)
    _add_error_replies(app, monitor)
    # Apart, so that a long text or a large batch keeps no other kind of request waiting.
    routers = (
        feature_routes(service, Workers(monitor, _THREADS), monitor, resolvers.names, max_text),
        lookup_routes(store, Workers(monitor, _THREADS)),
        resolve_routes(resolvers, Workers(monitor, 1), max_text),
    )
    refusals = [*([401] if token else []), 413, 422, 503]
    for router in routers:
        app.include_router(
            router,
            responses={status: {"model": ErrorReply} for status in refusals},
            # The gateway checks the token. This only tells OpenAPI of it.
            dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
        )
    _add_operations(app, store, monitor)
    app.mount("/static", StaticFiles(directory=_WEB))
    app.get("/", include_in_schema=False)(lambda: FileResponse(_WEB / "index.html"))
    return app


def _add_operations(app: FastAPI, store: Store, monitor: Monitor) -> None:
    probes, turn = Workers(monitor, _MOST_PROBES, _PROBE_SECONDS), threading.Lock()

    def status() -> Body:
        """One at a time, so that a frozen database holds one thread and not one for each probe."""
        if not turn.acquire(timeout=_PROBE_SECONDS / 2):
            raise UnavailableError("an earlier probe is still waiting for the knowledge base.")
        try:
            with store.read() as knowledge:
                return {"status": "ok", "build": knowledge.build}
        finally:
            turn.release()

    # Some load balancers probe with HEAD.
    @app.head("/health", include_in_schema=False)
    @app.get("/health", tags=["Operations"], response_model=StatusReply)
    async def health() -> Response:
        """The process is alive. The status is "degraded" while the database is away."""
        try:
            return await probes.reply(status)
        except CorefkbError:
            return JSONResponse({"status": "degraded", "build": monitor.build})

    @app.head("/ready", include_in_schema=False)
    @app.get(
        "/ready",
        tags=["Operations"],
        response_model=StatusReply,
        responses={503: {"model": ErrorReply}},
    )
    async def ready() -> Response:
        """The knowledge base can be read at this moment."""
        return await probes.reply(status)

    @app.get("/metrics", tags=["Operations"], response_class=Response)
    async def metrics() -> Response:
        """Counters and latencies in Prometheus's text format."""
        return Response(generate_latest(monitor.registry), media_type=CONTENT_TYPE_LATEST)


def _problem(found: Mapping[str, Any]) -> str:
    if found["type"] == "json_invalid":
        return f"the body is not JSON. At character {found['loc'][-1]}: {found['ctx']['error']}"
    place = ".".join(str(step) for step in found["loc"] if step not in models.MENTION_TAGS)[:200]
    return f"{place}: {found['msg'].removeprefix('Value error, ')}"


def _add_error_replies(app: FastAPI, monitor: Monitor) -> None:
    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        # Not FastAPI's own reply, which repeats the input, however large or unprintable.
        problems = map(_problem, error.errors()[:_MOST_PROBLEMS])
        return monitor.refusal(422, plain("; ".join(problems)))

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        if error.status_code == 400:  # FastAPI's answer to a body that it cannot decode
            return monitor.refusal(422, "the body is not JSON in UTF-8, or is nested too deeply.")
        hint = ". /openapi.json lists the routes." if error.status_code in (404, 405) else ""
        return monitor.refusal(error.status_code, error.detail + hint, error.headers)

    @app.exception_handler(UnknownTermError)
    async def unknown(_: Request, error: UnknownTermError) -> Response:
        named = {BUILD_HEADER: error.build}
        return monitor.refusal(
            404, str(error), named, build=error.build, suggestions=error.suggestions
        )

    @app.exception_handler(CorefkbError)
    async def unavailable(request: Request, error: CorefkbError) -> Response:
        """Requests are checked before any work, so what fails now is on the server's side."""
        _log.warning("%s", error)
        # Readiness needs no token, so it does not tell where the database is.
        is_public = request.url.path.endswith("/ready")
        message = "the knowledge base cannot be read. See the log." if is_public else str(error)
        return monitor.refusal(503, message, {"Retry-After": "1"})
