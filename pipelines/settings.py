"""A setting is a dataclass field that carries what `corefkb init` says of it."""

from collections.abc import Sequence
from dataclasses import field
from typing import Any


def setting(
    default: Any,
    explanation: str,
    example: Any = None,
    *,
    path: bool = False,
    keywords: Sequence[str] = (),
) -> Any:
    """`example` stands in for an empty default.

    A `path` is relative to the configuration file, unless it is one of the `keywords`.
    """
    metadata = {"help": explanation, "example": example, "path": path, "keywords": keywords}
    return field(default=default, metadata=metadata)
