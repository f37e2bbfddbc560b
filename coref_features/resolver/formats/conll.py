"""The CoNLL-2012 format: a token a line, with the chains in the last column."""

import re
from collections.abc import Iterator, Sequence

from coref_features.resolver.document import Chain, Document, Span
from coref_features.resolver.formats.records import (
    CorpusDocument,
    DocumentBuilder,
    SourceLines,
    brackets,
)
from extractors.base.errors import InputError

BEGIN = re.compile(r"#\s*begin document\b\s*(.*)")
_END = re.compile(r"#\s*end document\b")
_TITLE = re.compile(r"\((.*)\);?(?:\s*part\s+(\d+))?")
LATER_PART = re.compile(r"(.*); part (\d+)")
_BRACKET = re.compile(r"\((\d+)(\)?)|(\d+)\)")
_CHAINS = re.compile(r"(?>(?:\|?(?:\(\d++\)?+|\d++\)))+)")
_BLANK = ("", "-", "_")
_WORD, _SPEAKER = 3, 9
# The shared task's files have at least this many columns. The scorer accepts as few as two.
_FULL_WIDTH = 12


def parse(lines: Sequence[str], name: str) -> Iterator[CorpusDocument]:
    builder = None
    width = 0
    for number, line in enumerate(lines, 1):
        if begin := BEGIN.match(line):
            if builder:
                raise builder.error(
                    "a document begins inside another. Add '#end document'.", number
                )
            builder = DocumentBuilder(name, "conll", number, _id(begin[1].strip()))
        if builder is None:
            if line.strip() and (not line.startswith("#") or _END.match(line)):
                raise InputError(
                    f"{name}, line {number}: this is outside any document. "
                    "Start one with '#begin document (NAME); part 000'."
                )
            continue
        builder.lines.append(line)
        if _END.match(line):
            yield builder.finish()
            builder = None
        elif not line.strip():
            builder.end_sentence()
        elif not line.startswith("#"):
            columns = _columns(line)
            width = width if builder.sentence else len(columns)
            _read_token(builder, columns, width)
    if builder:
        raise builder.error(
            f"the file ends inside document {builder.id!r}. "
            "If it is not cut short, add '#end document'."
        )


def write(document: Document, chains: Sequence[Chain], source: SourceLines | None = None) -> str:
    """A CoNLL-2012 source keeps every column but the last."""
    labels = [
        "|".join(_bracket(number, span, token) for number, span in mentions) or "-"
        for token, mentions in enumerate(brackets(chains, len(document.offsets)))
    ]
    if source and source.format == "conll":
        lines = list(source.lines)
        for index, label in zip(source.token_lines, labels, strict=True):
            line = lines[index].rstrip(" ")
            lines[index] = line.removesuffix(_columns(line)[-1]) + label
        return "\n".join(lines) + "\n"

    later = LATER_PART.fullmatch(document.id)
    title, part = (later[1], int(later[2])) if later else (document.id, 0)
    lines = [f"#begin document ({' '.join(title.split())}); part {part:03}"]
    name = _cell(title).lstrip("#") or "-"
    for number, (start, end) in enumerate(document.sentences):
        speaker = _cell(document.speakers[number]) if document.speakers else "-"
        for token in range(start, end):
            word = " ".join(document.words[token].split()) or "_"
            cells = [name, str(part), str(token - start), word, *"-*---", speaker, "*"]
            lines.append("\t".join([*cells, labels[token]]))
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def _id(title: str) -> str:
    match = _TITLE.fullmatch(title)
    if not match:
        return title
    part = int(match[2] or 0)
    return f"{match[1]}; part {part:03}" if part else match[1]


def _columns(line: str) -> list[str]:
    # With tabs, a word may hold a space and the last column may be empty, as in LitBank.
    if "\t" in line:
        return [column.strip(" ") for column in line.split("\t")]
    return [column for column in line.split(" ") if column]


def _read_token(builder: DocumentBuilder, columns: list[str], width: int) -> None:
    if len(columns) < 2 or len(columns) < min(width, _FULL_WIDTH):
        raise builder.error(
            f"found {len(columns)} of {max(width, 2)} columns. "
            "The word goes in the fourth, and the chains in the last."
        )
    builder.add_word(columns[min(_WORD, len(columns) - 2)])
    if len(columns) >= _FULL_WIDTH and columns[_SPEAKER] not in _BLANK:
        builder.speaker = columns[_SPEAKER]
    label = columns[-1]
    if label in _BLANK:
        return
    if not _CHAINS.fullmatch(label):
        raise builder.error(
            f"the last column is {label[:40]!r}. It should be '-', or brackets such as '(1|(2)'."
        )
    for opened, closes_here, closed in _BRACKET.findall(label):
        if opened:
            builder.open(opened, len(builder.token_lines) - 1)
        if closed or closes_here:
            span = builder.close(opened or closed)
            builder.chains[opened or closed].append(span)


def _bracket(number: int, span: Span, token: int) -> str:
    return f"{'(' * (span.start == token)}{number}{')' * (span.end - 1 == token)}"


def _cell(text: str) -> str:
    return "_".join(text.split()) or "-"
