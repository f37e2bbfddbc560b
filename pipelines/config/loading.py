"""The configuration as TOML. Its keys, types and comments all come from the dataclasses.

pydantic is not used: giving the same settings and messages with it takes more code than this.
"""

import json
import os
import re
import textwrap
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints
from urllib.parse import quote

from extractors.base.decoding import decode
from extractors.base.errors import InputError
from pipelines.config.model import STARTER, BuildConfig, SourceConfig, sources_from, suggest

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}
_HEADER = """\
# Build with: corefkb build --config {name}
# Paths are relative to this file, and ${{NAME}} stands for an environment variable.
# A setting that is commented out shows its default or, where it has none, an example.
"""


def configure(
    config: str | os.PathLike[str] | Mapping[str, Any] | None,
    inputs: Sequence[str | os.PathLike[str]] = (),
    overrides: Mapping[str, Any] | None = None,
    beam_options: Sequence[str] = (),
    exclude: Sequence[str] = (),
) -> BuildConfig:
    """A configuration with further inputs, Beam options and exclusions, and any overrides set."""
    file = "" if config is None or isinstance(config, Mapping) else os.fspath(config)
    given = _load(file) if file else dict(config if isinstance(config, Mapping) else {})
    try:
        made = _Reader(os.path.dirname(file)).record(BuildConfig, _inherit_reading(given), "")
    except InputError as error:
        raise InputError(f"{file}: {error}" if file else str(error)) from None
    made = _override(made, overrides or {})
    reading = (overrides or {}).get("reading", {})
    declared = [
        replace(source, reading=source.reading and _override(source.reading, reading))
        for source in made.sources
    ]
    kb = made.kb or os.environ.get("COREFKB_KB")
    if not kb:
        raise InputError(
            "Name the knowledge base with --kb, in the configuration, or in COREFKB_KB."
        )
    runner = replace(made.runner, options=(*made.runner.options, *beam_options))
    sources = tuple(
        replace(source, exclude=(*source.exclude, *exclude))
        for source in (*declared, *sources_from(inputs))
    )
    base = tuple(map(os.fspath, made.base))
    return replace(made, kb=kb, base=base, file=file, runner=runner, sources=sources)


def _load(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(Path(path).read_bytes()))
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. `corefkb init` writes one.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _inherit_reading(given: dict[str, Any]) -> dict[str, Any]:
    """A source's own `reading` table adds to the build's."""
    shared, sources = given.get("reading"), given.get("sources")
    if not isinstance(shared, Mapping) or not isinstance(sources, list):
        return given

    def inherit(source: Any) -> Any:
        if isinstance(source, Mapping) and isinstance(source.get("reading"), Mapping):
            return {**source, "reading": {**shared, **source["reading"]}}
        return source

    return {**given, "sources": list(map(inherit, sources))}


def _override(record: Any, overrides: Mapping[str, Any]) -> Any:
    changes = {
        name: _override(getattr(record, name), value) if isinstance(value, Mapping) else value
        for name, value in overrides.items()
        if value is not None
    }
    return replace(record, **changes)


def _settings(record: Any) -> Iterator[tuple[Field[Any], Any]]:
    """Each field that users may set, with its type but for `| None`."""
    hints = get_type_hints(record)
    for field in fields(record):
        hint = hints[field.name]
        if get_origin(hint) is UnionType:
            hint = next(option for option in get_args(hint) if option is not NoneType)
        if not field.metadata.get("internal"):
            yield field, hint


class _Reader:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def record(self, record: Any, given: Any, place: str) -> Any:
        if not isinstance(given, Mapping):
            raise InputError(f"{place} must be a table: write [{place}] on a line of its own.")
        known = {field.name: (field, hint) for field, hint in _settings(record)}
        values = {}
        for key, value in given.items():
            name = f"{place}.{key}" if place else key
            if key not in known:
                raise InputError(f"There is no setting {name!r}. {_nearest(key, list(known))}")
            field, hint = known[key]
            if value is not None:
                values[key] = self._value(hint, value, name, field.metadata)
        return record(**values)

    def _value(self, hint: Any, value: Any, name: str, metadata: Mapping[str, Any]) -> Any:
        if is_dataclass(hint):
            return self.record(hint, value, name)
        if get_origin(hint) is Sequence:
            item = get_args(hint)[0]
            if isinstance(value, str | os.PathLike) and item is str:
                value = [value]
            if not isinstance(value, list | tuple):
                form = f"begin each with [[{name}]]" if is_dataclass(item) else "write [...]"
                raise InputError(f"{name} must be a list: {form}.")
            return tuple(self._value(item, each, name, metadata) for each in value)
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if hint is float and type(value) is int:
            value = float(value)
        if type(value) is not hint:
            # The value itself is not shown: it may be a password in the wrong place.
            raise InputError(f"{name} must be {_TYPE_NAMES[hint]}.")
        if hint in (int, float) and not 0 <= value < float("inf"):
            raise InputError(f"{name} is {value}, but must be zero or more.")
        if hint is not str:
            return value
        text = _expand(value, name)
        is_path = metadata.get("path") and text not in metadata["keywords"]
        if is_path and text and "://" not in text:
            return os.path.join(self._folder, os.path.expanduser(text))
        return text


def _expand(text: str, name: str) -> str:
    def lookup(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise InputError(f"{name} needs the environment variable {match[1]}, which is not set.")
        is_credential = "://" in text[: match.start()] and "@" in text[match.end() :]
        return quote(os.environ[match[1]], safe="") if is_credential else os.environ[match[1]]

    return _VARIABLE.sub(lookup, text)


def _nearest(key: str, known: Sequence[str]) -> str:
    """A right key in the wrong table is the commonest slip in TOML."""
    homes = {field.name: "above the first table" for field, _ in _settings(BuildConfig)}
    for table, hint in _settings(BuildConfig):
        if is_dataclass(hint):
            homes |= {field.name: f"under [{table.name}]" for field, _ in _settings(hint)}
    homes |= {
        f.name: "under [[sources]]" for f, _ in _settings(SourceConfig) if f.name not in homes
    }
    return f"It belongs {homes[key]}." if key in homes else suggest(key, known)


def template(name: str) -> str:
    """A file with every setting and its explanation."""
    given = {"kb": "knowledge.sqlite", "base": [STARTER]}
    lines = [_HEADER.format(name=name), *_lines(BuildConfig, given)]
    lines += ["# Repeat this table for each source.", "[[sources]]"]
    lines += _lines(SourceConfig, {"name": "corpus", "paths": ["corpus"]})
    for table, hint in _settings(BuildConfig):
        if is_dataclass(hint):
            if table.name == "reading":
                lines.append("# For one source alone, write [sources.reading] below that source.")
            lines += [f"[{table.name}]", *_lines(hint, {})]
    return "\n".join(lines)


def _lines(record: Any, values: Mapping[str, Any]) -> Iterator[str]:
    for field, hint in _settings(record):
        if is_dataclass(hint) or any(map(is_dataclass, get_args(hint))):
            continue
        yield from (f"# {line}" for line in textwrap.wrap(field.metadata.get("help", ""), 98))
        if field.name in values:
            yield f"{field.name} = {json.dumps(values[field.name], ensure_ascii=False)}"
            continue
        shown = field.default
        if shown in (MISSING, None, "", ()):
            shown = field.metadata.get("example") or (() if get_args(hint) else hint())
        yield f"# {field.name} = {json.dumps(shown)}"
    yield ""
