"""Lexical and encyclopedic knowledge for coreference resolvers.

The names in `__all__` are the public API. Everything in the other packages may change.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that a look-up never pays for Beam or spaCy.
_HOMES = {
    "CorefkbError": "extractors.base.errors",
    "Document": "extractors.base.documents",
    "FeatureClient": "coref_features.client",
    "FeatureService": "coref_features.service",
    "InputError": "extractors.base.errors",
    "KnowledgeBase": "kb.knowledge_base",
    "Mention": "coref_features.mentions",
    "MineKnowledge": "pipelines.mining.transforms",
    "ResolveCoreference": "pipelines.resolving.transforms",
    "Resolver": "coref_features.resolver.api",
    "build": "pipelines.build",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'corefkb' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
