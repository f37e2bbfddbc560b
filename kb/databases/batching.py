"""Conditions on any number of values, which cost one bound parameter on either database."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Dialect, Text, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import UserDefinedType

from kb.safe_text import is_storable


def among(column: ColumnElement[Any], values: Iterable[int] | Iterable[str]) -> ColumnElement[bool]:
    """`column IN values`, for integers (NumPy's too) or strings."""
    return _among(column, None, _as_list(values))


def asked(column: ColumnElement[Any], name: str = "asked") -> ColumnElement[bool]:
    """The same, in a statement that is built once and given its values when it runs.

    Building a statement takes longer than running it for a small batch.
    """
    return _among(column, name, None)


def _among(column: ColumnElement[Any], name: str | None, values: Any) -> ColumnElement[bool]:
    kind = _Strings() if isinstance(column.type, Text) else _Integers()
    # As a comparison, or SQLite would get "... = 1" and use no index.
    return _Among(column, bindparam(name, values, type_=kind)).as_comparison(1, 2)


def _as_list(values: Any) -> list[Any]:
    return values.tolist() if hasattr(values, "tolist") else list(values)


class _Integers(UserDefinedType[Any]):
    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any]:
        frame = "[%s]" if dialect.name == "sqlite" else "{%s}"
        return lambda values: frame % ",".join(map(str, map(int, _as_list(values))))


class _Strings(UserDefinedType[Any]):
    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any]:
        def process(values: Any) -> Any:
            strings = [value for value in _as_list(values) if is_storable(value)]
            return json.dumps(strings) if dialect.name == "sqlite" else strings

        return process


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


@compiles(_Among)
def _with_json(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"({column} IN (SELECT value FROM json_each({values})))"


@compiles(_Among, "postgresql")
def _with_array(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = element.clauses
    kind = "text" if isinstance(values.type, _Strings) else "bigint"
    left, right = compiler.process(column, **options), compiler.process(values, **options)
    return f"({left} = ANY(CAST({right} AS {kind}[])))"
