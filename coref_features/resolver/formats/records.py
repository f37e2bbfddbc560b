"""What the readers share: the record they return, and the matching of brackets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from coref_features.resolver.document import AnnotatedDocument, Chain, Document, Span
from extractors.base.errors import InputError

Format = Literal["conll", "conllu", "json"]
STANDARD_INPUT = "standard input"


@dataclass(frozen=True)
class SourceLines:
    """The lines that a document came from, for error messages and for writing it back."""

    name: str
    format: Format
    first_line: int
    # JSON is not written back, so it has neither of these.
    lines: tuple[str, ...] = ()
    # For each token, its index in `lines`.
    token_lines: tuple[int, ...] = ()

    def place(self, token: int | None = None) -> str:
        offset = 0 if token is None or not self.token_lines else self.token_lines[token]
        return f"{self.name}, line {self.first_line + offset}"


@dataclass(frozen=True)
class GoldBridge:
    anaphor: Span
    # Every mention of the entity that the anaphor depends on.
    anchor: Chain


@dataclass(frozen=True)
class CorpusDocument(AnnotatedDocument):
    source: SourceLines = field(repr=False)
    bridges: tuple[GoldBridge, ...] = ()
    # Only some of its mentions are marked, so an unmarked phrase tells nothing.
    partial: bool = False
    # The file gave a text and no tokens. The document's tokens only hold the mentions exactly, so
    # a resolver needs `formats.parsed`.
    raw: bool = False


class DocumentBuilder:
    """Collects one document, a line at a time."""

    def __init__(self, name: str, format: Format, first_line: int, id: str) -> None:
        self.name, self.format, self.first_line, self.id = name, format, first_line, id
        self.lines: list[str] = []
        self.token_lines: list[int] = []
        self.sentence: list[str] = []
        self.speaker = ""
        # In order of first appearance, which decides where a repeated mention counts.
        self.chains: dict[str, list[Span]] = {}
        self._sentences: list[list[str]] = []
        self._speakers: list[str] = []
        self._open: dict[str, list[tuple[int, int]]] = {}

    @property
    def line_number(self) -> int:
        return self.first_line + len(self.lines) - 1

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}, line {line or self.line_number}: {problem}")

    def add_word(self, word: str) -> None:
        if not word.strip():
            raise self.error("the word is empty. Fill it in, or remove the line.")
        self.sentence.append(word)
        self.token_lines.append(len(self.lines) - 1)

    def open(self, entity: str, start: int) -> None:
        self.chains.setdefault(entity, [])
        self._open.setdefault(entity, []).append((start, self.line_number))

    def close(self, entity: str) -> Span:
        """The mention of `entity` that ends with the latest word."""
        if not self._open.get(entity):
            raise self.error(
                f"a mention of entity {entity} closes but never opened. "
                f"Add '({entity}' to its first word."
            )
        return Span(self._open[entity].pop()[0], len(self.token_lines))

    def end_sentence(self) -> None:
        if self.sentence:
            self._sentences.append(self.sentence)
            self._speakers.append(self.speaker)
            self.sentence, self.speaker = [], ""

    def finish(self, bridges: Iterable[tuple[Span, str]] = ()) -> CorpusDocument:
        self.end_sentence()
        unclosed = [(line, entity) for entity, stack in self._open.items() for _, line in stack]
        if unclosed:
            line, entity = min(unclosed)
            raise self.error(
                f"a mention of entity {entity} opens but never closes. "
                f"Add '{entity})' to its last word.",
                line,
            )
        chains = {entity: tuple(sorted(set(spans))) for entity, spans in self.chains.items()}
        speakers = self._speakers if any(self._speakers) else None
        return CorpusDocument(
            Document.from_sentences(self.id, self._sentences, speakers),
            tuple(chain for chain in chains.values() if chain),
            SourceLines(
                self.name, self.format, self.first_line, tuple(self.lines), tuple(self.token_lines)
            ),
            tuple(GoldBridge(span, chains[to]) for span, to in bridges if chains.get(to)),
        )


def brackets(chains: Sequence[Chain], tokens: int) -> list[list[tuple[int, Span]]]:
    """For each token, the numbered mentions that start or end there, in well-nested order.

    Closing brackets come first, innermost first; then opening ones, outermost first.
    """
    at: list[list[tuple[int, Span]]] = [[] for _ in range(tokens)]
    for number, chain in enumerate(chains):
        for span in chain:
            for token in {span.start, span.end - 1}:
                at[token].append((number, span))
    for token, mentions in enumerate(at):
        mentions.sort(key=lambda m: (m[1].start == token, -m[1].end, -m[1].start))
    return at
