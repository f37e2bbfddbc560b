"""What runs in the process that resolves for a server. It keeps its models between calls."""

import pickle
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from coref_features.service import FeatureService

if TYPE_CHECKING:
    from coref_features.resolver.api import Resolver
    from coref_features.resolver.document import Explainer
    from coref_features.resolver.resolution import Resolution

Body = dict[str, Any]
_TEXTS_KEPT = 2  # so that the page can ask why, link by link, without resolving again


@dataclass(frozen=True)
class Setup:
    service: bytes  # pickled, so that it can key a cache
    encoder: str | None


def load(setup: Setup, models: Sequence[str]) -> None:
    for model in models:
        _resolver(setup, model)


def resolve(setup: Setup, model: str | None, request: Body) -> Body:
    """`request` has the fields of a `ResolveRequest`."""
    from coref_features.resolver.output.records import RecordOptions, to_records

    service, asked = _service(setup), request["explain"]
    options = RecordOptions(request["replace"], request["min_score"], explain=True)
    with service.one_build() as build:
        try:
            found, explain = _resolved(setup, model, request["text"], (build, service.overwrites))
            wanted = [
                link
                for link in found.links
                if asked is True or (asked and found.document.characters(link.anaphor) in asked)
            ]
            explained = dict(zip(wanted, explain(wanted), strict=True))
        except BaseException:
            _resolved.cache_clear()
            raise
    found = replace(found, links=tuple(explained.get(link, link) for link in found.links))
    [body] = to_records(found, options)
    if request["chunk_size"]:
        body["chunks"] = to_records(found, replace(options, chunk_size=request["chunk_size"]))
    return body | {"build": build}


@cache
def _service(setup: Setup) -> FeatureService:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's, which lets us finish
    return pickle.loads(setup.service)


@cache
def _resolver(setup: Setup, model: str | None) -> "Resolver":
    from coref_features.resolver.api import Resolver

    return Resolver(_service(setup), model=model, encoder=setup.encoder)


@lru_cache(_TEXTS_KEPT)
def _resolved(
    setup: Setup, model: str | None, text: str, edition: object
) -> tuple["Resolution", "Explainer"]:
    return _resolver(setup, model).resolve_with_explainer(text)
