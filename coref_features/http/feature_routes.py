"""The routes that give features. They parse, call the service, and encode."""

import base64

import numpy as np
from fastapi import APIRouter, Response

from coref_features import limits
from coref_features.groups import GROUPS, Feature
from coref_features.http import models
from coref_features.http.gateway import Monitor
from coref_features.http.models import mention_of
from coref_features.http.workers import Body, Workers
from coref_features.results import Explanation, FeatureMatrix
from coref_features.service import FeatureService

_LIMITS = {
    name.lower(): value
    for name, value in vars(limits).items()
    if name.isupper() and not name.startswith("DEFAULT_")
}


def feature_routes(
    service: FeatureService,
    workers: Workers,
    monitor: Monitor,
    resolvers: list[str],
    longest_text: int,
) -> APIRouter:
    router = APIRouter(tags=["Features"])

    def body_of(matrix: FeatureMatrix, request: models.ForMatrix) -> Body:
        monitor.rows.inc(len(matrix))
        body: Body = {"build": matrix.build, "version": matrix.version, "names": matrix.names}
        if request.encoding == "base64":
            return body | {"data": base64.b64encode(matrix.values.astype("<f4").tobytes()).decode()}
        return body | {"rows": matrix.values.astype(float, order="C").round(6)}

    @router.post("/v1/features", response_model=models.MatrixReply)
    async def features(request: models.PairsRequest) -> Response:
        """A row of features for each pair of mentions."""

        def work() -> Body:
            matrix = service.document_features(*request.indexed(), groups=request.groups)
            return body_of(matrix, request)

        return await workers.reply(work)

    @router.post("/v1/document", response_model=models.MatrixReply)
    async def document_features(request: models.DocumentRequest) -> Response:
        """A row for each pair among a document's mentions, which are sent once each."""

        def work() -> Body:
            mentions = list(map(mention_of, request.mentions))
            matrix = service.document_features(
                mentions,
                request.pairs,
                groups=request.groups,
                text=request.text,
                title=request.title,
            )
            body = body_of(matrix, request)
            if request.pairs is None and matrix.pairs is not None:
                body["pairs"] = np.ascontiguousarray(matrix.pairs)
            return body

        return await workers.reply(work)

    @router.post("/v1/mentions", response_model=models.MatrixReply)
    async def mention_features(request: models.MentionsRequest) -> Response:
        """A row for each mention: what is known of it alone."""

        def work() -> Body:
            mentions = list(map(mention_of, request.mentions))
            matrix = service.mention_features(
                mentions, groups=request.groups, text=request.text, title=request.title
            )
            return body_of(matrix, request)

        return await workers.reply(work)

    @router.post("/v1/explain", response_model=Explanation)
    async def explain(request: models.ExplainRequest) -> Response:
        """A pair's features, with the facts, paths and sentences behind them."""
        a, b = mention_of(request.antecedent), mention_of(request.anaphor)

        def work() -> Body:
            found = service.explain(
                a, b, groups=request.groups, text=request.text, title=request.title
            )
            return found.to_dict()

        return await workers.reply(work)

    @router.post("/v1/entities", response_model=models.EntitiesReply)
    async def entities(request: models.EntitiesRequest) -> Response:
        """The entity that each of a document's chains is about."""

        def work() -> Body:
            chains = [list(map(mention_of, chain)) for chain in request.chains]
            with service.one_build() as build:
                found = service.entities(chains, text=request.text, title=request.title)
            return {"build": build, "entities": [entity.to_dict() for entity in found]}

        return await workers.reply(work)

    @router.get("/v1/catalogue", response_model=models.CatalogueReply)
    async def catalogue() -> Response:
        """Every feature's range and meaning, the limits on a request, and the resolver's models."""

        def work() -> Body:
            empty, groups = service.features([], groups=()), GROUPS.values()
            return {
                "build": empty.build,
                "version": empty.version,
                "pair_features": [_describe(f) for g in groups for f in g.pair_features],
                "mention_features": [_describe(f) for g in groups for f in g.mention_features],
                "limits": _LIMITS | {"text_characters": longest_text},
                "models": resolvers,
            }

        return await workers.reply(work)

    return router


def _describe(feature: Feature) -> Body:
    return {field: getattr(feature, field) for field in models.FeatureDescription.model_fields}
