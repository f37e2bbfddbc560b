"""The resolvers that a server offers, behind a bounded queue.

They run in a process of their own. In a thread, a parse would hold Python's lock against every
other route, and could not be stopped when its caller has gone.
"""

import os
import pickle
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path

import anyio
from anyio import to_process
from fastapi import HTTPException

from coref_features.http import resolver_process
from coref_features.http.resolver_process import Body, Setup
from coref_features.service import FeatureService
from extractors.base.errors import CorefkbError, InputError, UnavailableError

_ALWAYS = "fast"
_PATIENCE, _SECONDS_A_CHARACTER = 120, 0.005  # many times what loading and resolving take
_SECONDS_TO_WIND_UP = 1  # for an abandoned text, since a new process must load its models again


class Resolvers:
    """A request can name a model, and never a file."""

    def __init__(
        self, service: FeatureService, models: Sequence[str], encoder: str | None, queue: int
    ) -> None:
        """Those named are tried now, so that a bad one stops the server from starting."""
        self._setup = Setup(pickle.dumps(service), encoder)
        self._models: dict[str, str] = {}
        for model in dict.fromkeys(map(os.fspath, models)):
            if (name := Path(model).stem) in self._models:
                raise InputError(f"two models would be called {name!r}. Rename the file {model}.")
            self._models[name] = model
        self.names = list(dict.fromkeys([*self._models, _ALWAYS]))
        self._room, self._turn = queue + 1, anyio.Lock()
        if self._models:
            anyio.run(self._load)

    async def warm_up(self) -> None:
        """Without a named model, a server of features never loads a resolver."""
        if self._models:
            with suppress(CorefkbError, anyio.BrokenWorkerProcess):  # a request will meet it again
                async with self._turn:
                    await self._load()

    async def resolve(self, request: Body, departure: Callable[[], Awaitable[None]]) -> Body | None:
        """None if `departure` returns first, which means that the caller has gone."""
        if not self._room:
            message = "too many texts are waiting to be resolved. Try again shortly."
            raise HTTPException(429, message, {"Retry-After": "1"})
        model = self._models.get(request["model"] or self.names[0])
        outcome: Body | Exception | None = None
        is_running = False

        async def stop_when_gone(scope: anyio.CancelScope) -> None:
            await departure()
            await anyio.sleep(_SECONDS_TO_WIND_UP * is_running)
            scope.cancel()

        self._room -= 1
        try:
            async with anyio.create_task_group() as group:
                group.start_soon(stop_when_gone, group.cancel_scope)
                async with self._turn:
                    is_running = True
                    outcome = await self._outcome(model, request)
                group.cancel_scope.cancel()
        finally:
            self._room += 1
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _outcome(self, model: str | None, request: Body) -> Body | Exception:
        """An error is returned, or the task group would wrap it."""
        try:
            with anyio.fail_after(_PATIENCE + _SECONDS_A_CHARACTER * len(request["text"])):
                return await to_process.run_sync(
                    resolver_process.resolve, self._setup, model, request, cancellable=True
                )
        except TimeoutError:
            return UnavailableError("the resolver gave no answer in time. Is the database frozen?")
        except anyio.BrokenWorkerProcess:
            return UnavailableError("the resolver's process died, perhaps for want of memory.")
        except CorefkbError as error:
            return error

    async def _load(self) -> None:
        models = list(self._models.values())
        await to_process.run_sync(resolver_process.load, self._setup, models, cancellable=True)
