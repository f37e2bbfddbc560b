"""A setting is a dataclass field that carries what `corefkb init` says of it."""

from dataclasses import field
from typing import Any


def setting(default: Any, explanation: str, example: Any = None, *, path: bool = False) -> Any:
    """`example` stands in for an empty default. A `path` is relative to the configuration file."""
    return field(default=default, metadata={"help": explanation, "example": example, "path": path})
