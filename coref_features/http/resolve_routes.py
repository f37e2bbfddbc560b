"""The route that resolves a text."""

from fastapi import APIRouter, HTTPException, Request, Response

from coref_features.http import models
from coref_features.http.resolve_replies import ResolveReply
from coref_features.http.resolvers import Resolvers
from coref_features.http.workers import Workers

_CALLER_HAS_GONE = 499  # as nginx counts it. Only the metrics see this


def resolve_routes(resolvers: Resolvers, workers: Workers, longest_text: int) -> APIRouter:
    router = APIRouter(tags=["Resolving"])

    @router.post(
        "/v1/resolve", response_model=ResolveReply, responses={429: {"model": models.ErrorReply}}
    )
    async def resolve(asked: models.ResolveRequest, request: Request) -> Response:
        """A text's chains, with offsets in code points, and if asked its reasons and rewriting."""
        if len(asked.text) > longest_text:
            raise HTTPException(
                422,
                f"the text has {len(asked.text)} characters, and this server's limit is "
                f"{longest_text}. Send it in parts, or raise the server's --max-text.",
            )
        if asked.model not in (None, *resolvers.names):
            raise HTTPException(
                422,
                f"this server has no model {asked.model!r}. Choose from "
                f"{', '.join(resolvers.names)}, or start it with that --model.",
            )

        async def departure() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass

        body = await resolvers.resolve(asked.model_dump(), departure)
        if body is None:
            return Response(status_code=_CALLER_HAS_GONE)
        return await workers.reply(lambda: body)

    return router
