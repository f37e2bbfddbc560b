"""Asking the feature service about a document's mentions. All knowledge comes through here."""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from coref_features import mentions as records
from coref_features.opening import open_features
from coref_features.resolver.document import Kind, Mention, Number, ParsedDocument, Role, Token
from coref_features.resolver.learning.boosting import Columns
from coref_features.resolver.parsing import syntax
from coref_features.results import ChainEntity, Explanation, FeatureMatrix

# The groups that the pair scorers read.
GROUPS = ("wordnet", "wikipedia", "mined", "agreement", "context")
_KINDS: dict[Kind, records.Kind] = {
    Kind.PRONOUN: "pronoun",
    Kind.NAME: "name",
    Kind.NOMINAL: "nominal",
    Kind.DEMONSTRATIVE: "pronoun",
    Kind.VERB: "verb",
}
_WORDS_AFTER_HEAD = 8
_WORDS_BEFORE_HEAD = 12


class Service(Protocol):
    """A `FeatureService` or a `FeatureClient`."""

    def document_features(
        self,
        mentions: Sequence[records.MentionLike],
        pairs: ArrayLike | None = None,
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
    ) -> FeatureMatrix: ...

    def mention_features(
        self,
        mentions: Sequence[records.MentionLike],
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
    ) -> FeatureMatrix: ...

    def entities(self, chains: Iterable[Sequence[records.MentionLike]]) -> list[ChainEntity]: ...

    def explain(
        self,
        antecedent: records.MentionLike,
        anaphor: records.MentionLike,
        *,
        groups: Iterable[str] | None = None,
        text: str | None = None,
    ) -> Explanation: ...

    def one_build(self) -> AbstractContextManager[str]: ...

    def close(self) -> None: ...


def open_service(kb: str | os.PathLike[str] | Service | None) -> Service:
    """The service itself, or one for a knowledge base or the URL of `corefkb serve`."""
    if kb is not None and not isinstance(kb, str | os.PathLike):
        return kb
    return open_features(kb)


def offered_features(service: Service) -> tuple[tuple[str, ...], int, str]:
    """The names of all of a service's features, the version of their list, and its build."""
    of_pairs, of_mentions = service.document_features([], []), service.mention_features([])
    return of_pairs.names + of_mentions.names, of_pairs.version, of_pairs.build


def offered_groups(service: Service, wanted: Iterable[str]) -> list[str]:
    """A server of an earlier release lacks the later groups."""
    offered = {name.partition("_")[0] for name in service.document_features([], []).names}
    return [group for group in wanted if group in offered]


def scorer_features(names: Iterable[str]) -> tuple[str, ...]:
    """Those of a service's features that a pair scorer reads, and so all that its model needs."""
    return tuple(name for name in names if name.partition("_")[0] in GROUPS)


def group_of(column: str) -> str | None:
    """The group of knowledge that a column draws on, if any."""
    return next((word for word in column.split("_") if word in GROUPS), None)


def record_of(parsed: ParsedDocument, mention: Mention) -> records.Mention:
    """What the service needs to know of a mention, so that it need not analyse it again."""
    head, tokens, kind, start = mention.head, parsed.tokens, mention.kind, mention.span.start
    name = head.child("appos")
    # Of "the author, Nina Burleigh", the name says the more.
    if kind is Kind.NOMINAL and name and name.entity == "PERSON" and name.index < mention.span.end:
        head, kind, start = name, Kind.NAME, name.left
    start = max(start, head.index - _WORDS_BEFORE_HEAD)
    end = min(mention.span.end, head.index + 1 + _WORDS_AFTER_HEAD)
    verb, role = _place(mention)
    is_it = head.lower == "it"
    sentence = parsed.document.sentences[head.sentence]
    return records.Mention(
        _text(tokens[start:end]),
        head=head.text[:100],
        lemma=head.lemma[:100],
        kind=_KINDS[kind],
        plural=mention.number is Number.PLURAL if mention.number else None,
        entity_type=head.entity or None,
        verb=verb,
        role=role,
        after=_text(tokens[end : min(end + 10, sentence.end)]) if is_it else None,
    )


def as_columns(matrix: FeatureMatrix) -> Columns:
    return dict(zip(matrix.names, np.ascontiguousarray(matrix.values.T), strict=True))


def _text(tokens: list[Token]) -> str:
    return " ".join(token.text for token in tokens)[:300]


def _place(mention: Mention) -> tuple[str | None, records.Role | None]:
    word = syntax.first_conjunct(mention.head)
    if word.head is None:
        return None, None
    role: records.Role
    if mention.role is Role.POSSESSOR:
        role = "possessor"
    elif word.dep in ("dobj", "nsubjpass"):
        role = "object"
    elif word.dep == "nsubj":
        role = "subject"
    else:
        return None, None
    return word.head.lemma.lower()[:100], role
