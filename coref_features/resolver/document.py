"""The records that pass between readers, the parser, resolvers and renderers.

A resolver is given a `Document` and never an `AnnotatedDocument`, so it cannot see gold labels.
Spans count tokens from the start of the document, and their end is exclusive.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from coref_features.results import ChainEntity


class Span(NamedTuple):
    start: int
    end: int


Chain = tuple[Span, ...]


@dataclass(frozen=True)
class Document:
    """A tokenised text. `text[start:end]` is the token, for each pair in `offsets`."""

    id: str
    text: str
    offsets: tuple[tuple[int, int], ...]
    sentences: tuple[Span, ...]
    # One for each sentence, or none at all. An empty string is an unknown speaker.
    speakers: tuple[str, ...] = ()

    @classmethod
    def from_sentences(
        cls, id: str, sentences: list[list[str]], speakers: list[str] | None = None
    ) -> "Document":
        """Words are joined by spaces, and sentences by line breaks."""
        offsets: list[tuple[int, int]] = []
        spans = []
        position = 0
        for sentence in sentences:
            spans.append(Span(len(offsets), len(offsets) + len(sentence)))
            for word in sentence:
                offsets.append((position, position + len(word)))
                position += len(word) + 1
        text = "\n".join(" ".join(sentence) for sentence in sentences if sentence)
        return cls(id, text, tuple(offsets), tuple(spans), tuple(speakers or ()))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in self.offsets)

    def characters(self, span: Span) -> tuple[int, int]:
        return self.offsets[span.start][0], self.offsets[span.end - 1][1]

    def text_of(self, span: Span) -> str:
        start, end = self.characters(span)
        return self.text[start:end]


@dataclass(frozen=True)
class AnnotatedDocument:
    """A document with the chains that its file gave it."""

    document: Document
    chains: tuple[Chain, ...]


@dataclass(slots=True, eq=False)
class Token:
    """A word in a dependency tree, with Penn tags and the labels of spaCy's English models."""

    index: int
    text: str
    lower: str
    lemma: str
    tag: str
    dep: str
    sentence: int
    entity: str = ""
    starts_entity: bool = False
    head: "Token | None" = field(default=None, repr=False)
    children: list["Token"] = field(default_factory=list, repr=False)
    # The token's subtree lies within left..right, both inclusive.
    left: int = 0
    right: int = 0
    # Which quotation of the document the token is in, counting from 1; 0 outside any.
    quotation: int = 0

    def ancestors(self) -> Iterator["Token"]:
        token = self.head
        while token is not None:
            yield token
            token = token.head

    def child(self, *deps: str) -> "Token | None":
        # A plain loop is three times as fast as a generator, and this runs ten times a word.
        for child in self.children:
            if child.dep in deps:
                return child
        return None


@dataclass(frozen=True, eq=False)
class ParsedDocument:
    document: Document
    tokens: list[Token]


class Kind(IntEnum):
    PRONOUN = 0
    NAME = 1
    NOMINAL = 2
    # "This" and "that" standing alone.
    DEMONSTRATIVE = 3
    # A verb that stands for its event.
    VERB = 4


class Role(IntEnum):
    """Grammatical function, most salient first."""

    SUBJECT = 0
    OBJECT = 1
    INDIRECT_OBJECT = 2
    OBLIQUE = 3
    POSSESSOR = 4
    PREDICATE = 5
    APPOSITIVE = 6
    MODIFIER = 7
    OTHER = 8


class Gender(IntEnum):
    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2
    NEUTER = 3


class Number(IntEnum):
    UNKNOWN = 0
    SINGULAR = 1
    PLURAL = 2


@dataclass(slots=True, eq=False)
class Mention:
    """A phrase that may refer. Gender and number are what its own words show, no more."""

    span: Span
    head: Token
    text: str
    kind: Kind
    role: Role
    # 1, 2 or 3.
    person: int = 3
    gender: Gender = Gender.UNKNOWN
    number: Number = Number.UNKNOWN
    # The verb whose argument this is, through a preposition or a coordination if need be.
    verb: Token | None = None
    # The lower-case article, demonstrative or quantifier; "'s" for any possessor; or empty.
    determiner: str = ""
    is_coordination: bool = False
    # A non-referring "it", by rule: "it is raining", "it seems that".
    is_empty: bool = False
    # Who utters its sentence, where the document says.
    speaker: str = ""
    # Inside a quotation, the word for the one who is quoted: "she" in «“I left,” she said».
    quoted: Token | None = None

    @property
    def sentence(self) -> int:
        return self.head.sentence

    @property
    def is_possessive(self) -> bool:
        return self.role is Role.POSSESSOR

    @property
    def is_reflexive(self) -> bool:
        return self.kind is Kind.PRONOUN and self.head.lower.endswith(("self", "selves"))


@dataclass(frozen=True)
class Reason:
    """One cause of a link: a plain statement, its weight, and the facts under it, if any."""

    statement: str
    weight: float | None = None
    # Lines that each give a fact of the knowledge base, or a sentence that it came from.
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class Link:
    anaphor: Span
    antecedent: Span
    score: float = 1.0
    # "identity", or the relation of a bridging link, such as "part".
    relation: str = "identity"
    reasons: tuple[Reason, ...] = ()


# Gives the same links with their reasons, which cost more to find than the links did.
Explainer = Callable[[Sequence[Link]], list[Link]]


class SplitAntecedent(NamedTuple):
    """A plural pronoun, and the mentions that it stands for together."""

    anaphor: Span
    antecedents: tuple[Span, ...]


@dataclass(frozen=True, eq=False)
class ResolvedDocument:
    """What a resolver found. Chains, and the spans within each, are in the order of the text."""

    parsed: ParsedDocument
    chains: tuple[Chain, ...]
    links: tuple[Link, ...] = ()
    # Every mention considered, so every span of `chains` and more.
    mentions: dict[Span, Mention] = field(default_factory=dict)
    bridges: tuple[Link, ...] = ()
    entities: tuple[ChainEntity, ...] = ()  # one for each chain
    split_antecedents: tuple[SplitAntecedent, ...] = ()
    scorer: str = "trees"  # the kind that scored the links

    @property
    def document(self) -> Document:
        return self.parsed.document

    @property
    def texts(self) -> list[list[str]]:
        """The words of each chain's mentions."""
        return [[self.document.text_of(span) for span in chain] for chain in self.chains]

    @property
    def offsets(self) -> list[list[tuple[int, int]]]:
        """Where each chain's mentions start and end, in characters of the text."""
        return [[self.document.characters(span) for span in chain] for chain in self.chains]


def chains_from_links(links: Iterable[Link]) -> tuple[Chain, ...]:
    """The transitive closure of the links."""
    chain_of: dict[Span, list[Span]] = {}
    for link in links:
        first = chain_of.setdefault(link.antecedent, [link.antecedent])
        second = chain_of.setdefault(link.anaphor, [link.anaphor])
        if first is not second:
            smaller, larger = sorted((first, second), key=len)
            larger.extend(smaller)
            chain_of.update(dict.fromkeys(smaller, larger))
    distinct = {id(chain): chain for chain in chain_of.values()}
    return tuple(sorted(tuple(sorted(chain)) for chain in distinct.values()))
