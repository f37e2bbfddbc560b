"""From a SQLite path or a database URL to its store."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from extractors.base.errors import InputError
from kb.databases.base import Store
from kb.databases.sqlite import SqliteStore

Target = str | os.PathLike[str]

_HOSTS = re.compile(r"postgres[\w+]*://(?:[^@/]*@)?(?P<hosts>[^/?@]*)(?=[/?]|$)")
_URL_PASSWORD = re.compile(r"(:/+[^:/]*:).*@", re.DOTALL)
_NAMED_PASSWORD = re.compile(r"(password\s*=\s*)('[^']*'|[^&\s]*)", re.IGNORECASE)


def locate(target: Target, *, beside: Store | None = None) -> Store:
    """The place that `target` names, which may be empty. This neither reads nor connects.

    It logs in with the password of `beside`, if that is the same account on the same server.
    """
    text = os.fspath(target)
    if not text.strip():
        raise InputError("the knowledge base's name is empty. Give a SQLite path or a URL.")
    label = redact(text)
    if "://" not in text:
        if label != text:
            raise InputError(f"{label} is not a URL. Write postgresql://user:password@host/db.")
        return SqliteStore(Path(text).expanduser(), label=label)
    url = _parse(text)
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database not in (None, "", ":memory:"):
        return SqliteStore(Path(url.database or "").expanduser(), label=label)
    if backend in ("postgresql", "postgres"):
        from kb.databases.postgres import PostgresStore

        if isinstance(beside, PostgresStore):
            url = beside.lend_password(url)
        return PostgresStore(url, label=label)
    served = " Only `features`, `why`, `resolve` and FeatureClient read from a server."
    raise InputError(
        f"{label} cannot hold a knowledge base. Give a SQLite path, "
        f"or a URL that starts with postgresql://.{served * (backend in ('http', 'https'))}"
    )


def redact(target: Target) -> str:
    """The target as it may appear in a message, a log or a report: without its password."""
    return _URL_PASSWORD.sub(r"\1***@", _NAMED_PASSWORD.sub(r"\1***", os.fspath(target)))


def _parse(text: str) -> URL:
    try:
        url = _with_hosts_as_options(text)
    except (ArgumentError, ValueError):
        url = None
    # A bare @ ends a password early, and the driver would then print the rest as a host name.
    if url is None or (url.password and text.partition("?")[0].count("@") > 1):
        raise InputError(
            f"{redact(text)} is not a valid URL. Write postgresql://user:password@host:port/db, "
            "with %40 for an @ in the password."
        )
    return url


def _with_hosts_as_options(text: str) -> URL:
    """libpq's URLs may list several hosts, or a socket's folder. SQLAlchemy needs options."""
    found = _HOSTS.match(text)
    if not found or not set(found["hosts"]) & set(",%"):
        return make_url(text)
    url = make_url(text[: found.start("hosts")] + text[found.end("hosts") :])
    hosts, ports = [], []
    for each in found["hosts"].split(","):
        host, port = re.fullmatch(r"(.*?)(?::(\d*))?", each).groups()  # type: ignore[union-attr]
        hosts.append(unquote(host.strip("[]")))
        ports.append(port or "")
    return url.update_query_dict(
        {"host": ",".join(hosts)} | ({"port": ",".join(ports)} if any(ports) else {})
    )
