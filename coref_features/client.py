"""A client for `corefkb serve`, with the methods of the local service and the same values."""

import base64
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import fields, replace
from functools import partial
from typing import Any, Self

import httpx
import numpy as np
from numpy.typing import ArrayLike, NDArray

from coref_features import limits
from coref_features.mentions import (
    Mention,
    MentionLike,
    as_chains,
    as_document,
    as_mentions,
    as_unicode,
    index_pairs,
    pairs_among,
)
from coref_features.results import ChainEntity, Explanation, FeatureMatrix
from extractors.base.errors import CorefkbError, InputError, UnavailableError

_ATTEMPTS = 3  # at getting all the parts of a large batch from one build
_MENTION_BYTES = limits.BODY_BYTES - 16 * limits.INDEX_PAIRS - 1024  # the rest holds the indices
_FIELDS = [field.name for field in fields(Mention)]


class _NoRouteError(InputError):
    """The server has no such route."""


class FeatureClient:
    """Features from a server, such as `FeatureClient("http://127.0.0.1:8000")`.

    It is thread-safe. A batch over the server's limits is sent in parts, which are all
    answered from one build.

    A feature's name keeps its meaning for good. A new feature only adds a name, and a changed
    meaning takes a new one. So the server may be of any release: read its columns by name.
    """

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        groups: Iterable[str] | None = None,
        timeout: float = 60,
    ) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError("the server's address must look like http://127.0.0.1:8000.")
        self._label = str(address.copy_with(userinfo=b""))
        self._groups = _as_list(groups)
        self._held = threading.local()
        self._copy = partial(type(self), url, token=token, groups=self._groups, timeout=timeout)
        self._http = httpx.Client(
            base_url=address,
            headers={b"Authorization": f"Bearer {token}".encode()} if token else {},
            timeout=timeout,
            # A proxy that the environment names could not reach this machine's own server.
            trust_env=address.host not in ("localhost", "127.0.0.1", "::1"),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._copy, ()

    def feature_groups(self) -> dict[str, str]:
        """Each pair feature's name, in the order of the columns, and its group."""
        names = self.features([]).names
        return {name: name.partition("_")[0] for name in names}

    def features(
        self,
        pairs: Iterable[tuple[MentionLike, MentionLike]],
        *,
        groups: Iterable[str] | None = None,
    ) -> FeatureMatrix:
        """A row for each (antecedent, anaphor)."""
        return replace(self.document_features(*index_pairs(pairs), groups=groups), pairs=None)

    def document_features(
        self,
        mentions: Sequence[MentionLike],
        pairs: ArrayLike | None = None,
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
        title: str | None = None,
    ) -> FeatureMatrix:
        """A row for each (antecedent, anaphor) of indices; by default, for every i < j."""
        records = _records(mentions)
        indices = pairs_among(len(records), pairs)

        def body(chosen: list[Any], among: NDArray[np.intp]) -> dict[str, Any]:
            return {"mentions": chosen, "pairs": among.tolist()}

        matrix = self._matrix("/v1/document", records, indices, body, groups, _context(text, title))
        return replace(matrix, pairs=indices)

    def mention_features(
        self,
        mentions: Sequence[MentionLike],
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
        title: str | None = None,
    ) -> FeatureMatrix:
        """A row for each mention: what is known of it alone."""
        records = _records(mentions)
        rows = np.arange(len(records))[:, None]
        return self._matrix(
            "/v1/mentions",
            records,
            rows,
            lambda m, _: {"mentions": m},
            groups,
            _context(text, title),
        )

    def entities(
        self,
        chains: Iterable[Sequence[MentionLike]],
        *,
        text: str | None = None,
        title: str | None = None,
    ) -> list[ChainEntity]:
        """What each of one document's chains refers to. They are each other's context.

        A document over the server's limits is sent in parts, each its own context.
        """
        checked = as_chains(chains)
        context = _context(text, title)
        parts = list(_chain_parts(list(map(_records, checked)), _room_beside(context)))
        try:
            with self.one_build() if len(parts) > 1 else nullcontext():
                replies = [
                    self._post("/v1/entities", {"chains": part} | context, None) for part in parts
                ]
        except _NoRouteError:  # a server from before entities
            from coref_features.lookup.chain_names import name_chains  # it loads the analyser

            self.features([], groups=())  # or no server of ours, which this reports
            return name_chains(checked)
        return [ChainEntity.from_dict(each) for reply in replies for each in reply["entities"]]

    def explain(
        self,
        antecedent: MentionLike,
        anaphor: MentionLike,
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
        title: str | None = None,
    ) -> Explanation:
        """A pair's features, with the facts, paths and sentences behind them."""
        body = dict(zip(("antecedent", "anaphor"), _records([antecedent, anaphor]), strict=True))
        return Explanation.from_dict(
            self._post("/v1/explain", body | _context(text, title), _as_list(groups))
        )

    @contextmanager
    def one_build(self) -> Iterator[str]:
        """Makes sure that this thread's calls inside the block read the same build.

        A server cannot be held to a build, so after a new one a call raises UnavailableError.
        """
        outer = getattr(self._held, "build", None)
        self._held.build = outer or self.features([], groups=()).build
        try:
            yield self._held.build
        finally:
            self._held.build = outer

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"FeatureClient({self._label!r})"

    def _matrix(
        self,
        path: str,
        records: list[Any],
        rows: NDArray[np.intp],
        body: Callable[[list[Any], NDArray[np.intp]], dict[str, Any]],
        groups: Iterable[str] | None,
        context: dict[str, str],
    ) -> FeatureMatrix:
        wanted = _as_list(groups)
        for _ in range(_ATTEMPTS):
            replies = [
                self._post(path, body(*part) | context | {"encoding": "base64"}, wanted)
                for part in _parts(records, rows, _room_beside(context))
            ]
            if len({reply["build"] for reply in replies}) == 1:
                names = tuple(replies[0]["names"])
                data = bytearray().join(base64.b64decode(reply["data"]) for reply in replies)
                values = np.frombuffer(data, dtype="<f4").reshape(len(rows), len(names))
                return FeatureMatrix(names, values, replies[0]["build"], replies[0]["version"])
        raise UnavailableError(
            f"{self._label} kept changing builds during one batch. Send smaller batches, or "
            "check that all the servers behind that address read the same knowledge base."
        )

    def _post(self, path: str, body: dict[str, Any], groups: list[str] | None) -> dict[str, Any]:
        content = json.dumps(body | {"groups": self._groups if groups is None else groups})
        try:
            response = self._http.post(path, content=content)
        except httpx.HTTPError as error:
            raise UnavailableError(
                f"cannot reach {self._label}: {error}. Check that `corefkb serve` is running there."
            ) from None
        try:
            reply = response.json()
        except ValueError:
            reply = None
        is_ours = isinstance(reply, dict) and "build" in reply
        if is_ours and response.is_success:
            if getattr(self._held, "build", None) not in (None, reply["build"]):
                raise UnavailableError(f"{self._label} took up a new build meanwhile. Start again.")
            return reply
        cause = reply.get("error") if is_ours else "that is not a corefkb server's reply."
        kind: type[CorefkbError] = UnavailableError if response.is_server_error else InputError
        kind = _NoRouteError if response.status_code == httpx.codes.NOT_FOUND else kind
        raise kind(f"{self._label} answered {response.status_code}: {cause}")


def _as_list(groups: Iterable[str] | None) -> list[str] | None:
    return None if groups is None else [groups] if isinstance(groups, str) else list(groups)


def _records(mentions: Iterable[MentionLike]) -> list[Any]:
    """As JSON has them: a string alone, unless more is known."""
    records = []
    for mention in as_mentions(mentions):
        given = {name: value for name in _FIELDS if (value := getattr(mention, name)) is not None}
        record = {k: _sendable(v) if isinstance(v, str) else bool(v) for k, v in given.items()}
        records.append(record if len(record) > 1 else record["text"])
    return records


def _sendable(text: str) -> str:
    return as_unicode(text, limits.MENTION_CHARACTERS)


def _context(text: str | None, title: str | None) -> dict[str, str]:
    """The fields that go with every part. An older server knows neither, and is sent neither."""
    document = as_document(text, title)
    return dict(zip(("text", "title"), document, strict=True)) if document else {}


def _room_beside(context: dict[str, str]) -> int:
    return _MENTION_BYTES - len(json.dumps(context))


def _chain_parts(chains: list[list[Any]], room: int) -> Iterator[list[list[Any]]]:
    """Runs of chains that fit a request. One that is too long by itself keeps its start."""
    if sum(map(len, chains)) <= limits.MENTIONS and len(json.dumps(chains)) <= room:
        yield chains
    elif len(chains) == 1:
        yield from _chain_parts([chains[0][: len(chains[0]) // 2]], room)
    else:
        yield from _chain_parts(chains[: len(chains) // 2], room)
        yield from _chain_parts(chains[len(chains) // 2 :], room)


def _parts(
    records: list[Any], rows: NDArray[np.intp], room: int
) -> Iterator[tuple[list[Any], NDArray[np.intp]]]:
    """Runs of rows that fit a request, each with just the mentions that it uses, renumbered."""
    if len(rows) <= limits.INDEX_PAIRS:
        used, renumbered = np.unique(rows, return_inverse=True)
        chosen = [records[index] for index in used.tolist()]
        if len(chosen) <= limits.MENTIONS and len(json.dumps(chosen)) <= room:
            yield chosen, renumbered.reshape(rows.shape)
            return
    for half in np.array_split(rows, 2):
        yield from _parts(records, half, room)
