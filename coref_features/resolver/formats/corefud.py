"""The CorefUD format: CoNLL-U, with `Entity=` and `Bridge=` in the last column."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import PurePath

from coref_features.resolver.document import Chain, Document, Link, Span, Token
from coref_features.resolver.formats.records import (
    CorpusDocument,
    DocumentBuilder,
    SourceLines,
    brackets,
)

NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_SPEAKER = re.compile(r"#\s*speaker\s*=(.*)")
_FIELDS = re.compile(r"#\s*global\.Entity\s*=(.*)")
_ROW_ID = re.compile(r"[0-9]{1,9}(?:([-.])[0-9]+)?")
_NODE = re.compile(r"[0-9.]+\t")
_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_ENTITIES = re.compile(r"(?>(?:\([^()]++\)?+|[^()]++\))+)")
_PIECE = re.compile(r"(.+)\[(\d+)/(\d+)\]")
_COREFERENCE_KEYS = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


def parse(lines: Sequence[str], name: str) -> Iterator[CorpusDocument]:
    starts = [index for index, line in enumerate(lines) if NEW_DOCUMENT.match(line)]
    # Comments before the first "# newdoc" belong to it; sentences there are a document.
    preamble = lines[: starts[0]] if starts else lines
    has_sentences = any(line.strip() and not line.startswith("#") for line in preamble)
    starts = [0, *starts] if has_sentences else [0, *starts[1:]]
    id_field = 0
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        unnamed = PurePath(name).name.partition(".")[0] + (f"-{start + 1}" if start else "")
        reader = _Reader(DocumentBuilder(name, "conllu", start + 1, unnamed), id_field)
        for line in lines[start:end]:
            reader.read(line)
        id_field = reader.id_field
        yield reader.builder.finish(reader.bridges)


class _Reader:
    def __init__(self, builder: DocumentBuilder, id_field: int) -> None:
        self.builder = builder
        self.id_field = id_field
        self.bridges: list[tuple[Span, str]] = []
        self._anchors: dict[tuple[str, int], list[str]] = {}
        self._first_pieces: dict[str, int] = {}

    def read(self, line: str) -> None:
        builder = self.builder
        builder.lines.append(line)
        if not line.strip():
            builder.end_sentence()
        elif not line.startswith("#"):
            self._read_row(line.rstrip("\t ").split("\t"))
        elif match := NEW_DOCUMENT.match(line):
            builder.id = (match[1] or "").strip() or builder.id
        elif match := _SPEAKER.match(line):
            builder.speaker = match[1].strip()
        elif match := _FIELDS.match(line):
            fields = match[1].strip().split("-")
            self.id_field = next((i for i, f in enumerate(fields) if f in ("eid", "GRP")), 0)

    def _read_row(self, columns: list[str]) -> None:
        builder = self.builder
        if len(columns) != 10:
            raise builder.error(
                f"CoNLL-U has 10 columns between tabs, and this has {len(columns)}."
            )
        row_id = _ROW_ID.fullmatch(columns[0])
        if not row_id:
            raise builder.error(f"the first column is {columns[0][:40]!r}, not a word's number.")
        if row_id[1] == "-":
            return
        # An empty node ("8.1") is no word: a mention that opens there starts at the next one.
        start = len(builder.token_lines)
        if not row_id[1]:
            if int(columns[0]) != len(builder.sentence) + 1:
                raise builder.error(
                    f"expected word {len(builder.sentence) + 1} of the sentence, and found word "
                    f"{columns[0]}. A word, or the blank line after a sentence, is missing."
                )
            builder.add_word(columns[1])
        misc = dict(item.partition("=")[::2] for item in columns[9].split("|"))
        for link in filter(None, misc.get("Bridge", "").split(",")):
            anchor, _, anaphor = link.partition(":")[0].partition("<")
            self._anchors.setdefault((anaphor, start), []).append(anchor)
        if "Entity" in misc:
            self._read_entities(misc["Entity"], start)

    def _read_entities(self, value: str, start: int) -> None:
        if not _ENTITIES.fullmatch(value):
            raise self.builder.error(
                f"cannot read Entity={value[:40]}. It should be brackets such as '(e1-person(e2)'."
            )
        for opened, closes_here, entity in _BRACKET.findall(value):
            if opened:
                entity = opened.split("-")[: self.id_field + 1][-1]
                self.builder.open(entity, start)
            if closes_here or not opened:
                self._add_mention(entity, self.builder.close(entity))

    def _add_mention(self, entity: str, span: Span) -> None:
        if piece := _PIECE.fullmatch(entity):
            # A discontinuous mention is read as the span that covers its pieces.
            entity = piece[1]
            self._first_pieces.setdefault(entity, span.start)
            if piece[2] != piece[3]:
                return
            span = Span(self._first_pieces.pop(entity), span.end)
        if span.start < span.end:
            self.builder.chains.setdefault(entity, []).append(span)
            self.bridges += [(span, to) for to in self._anchors.pop((entity, span.start), ())]


def write(
    document: Document,
    chains: Sequence[Chain],
    source: SourceLines | None = None,
    *,
    heads: dict[Span, Token] | None = None,
    bridges: Sequence[Link] = (),
    first_entity: int = 1,
    is_first: bool = False,
) -> str:
    """A CorefUD source keeps all but its coreference. Entity ids are unique within a file, so
    each document starts at a `first_entity` past those of the last.

    Both ends of each bridge must be in `chains`, if only as singletons.
    """
    entity_of = {span: f"e{n}" for n, chain in enumerate(chains, first_entity) for span in chain}
    anchors = {link.anaphor: link for link in bridges}
    kept = source and source.format == "conllu"
    lines, token_lines = (source.lines, source.token_lines) if source and kept else _rows(document)
    # A head's place in its mention counts empty nodes too.
    nodes = list(accumulate(bool(_NODE.match(line)) for line in lines))
    annotations = []
    for token, mentions in enumerate(brackets(chains, len(document.offsets))):
        marks, links = "", []
        for number, span in mentions:
            entity = f"e{first_entity + number}"
            if span.start < token:
                marks += f"{entity})"
                continue
            head = heads[span].index if heads and span in heads else span.end - 1
            place = nodes[token_lines[head]] - nodes[token_lines[span.start]] + 1
            marks += f"({entity}--{place}" + ")" * (span.end - 1 == token)
            if link := anchors.get(span):
                links.append(f"{entity_of[link.antecedent]}<{entity}:{link.relation}")
        items = [f"Bridge={','.join(links)}"] if links else []
        annotations.append([*items, f"Entity={marks}"] if marks else [])

    annotation_at = dict(zip(token_lines, annotations, strict=True))
    # The scorer compares this line with the key's.
    opening = [line for line in lines if NEW_DOCUMENT.match(line)]
    if not opening and not (kept and is_first):
        opening = [f"# newdoc id = {' '.join(document.id.split())}"]
    written = [*opening, "# global.Entity = eid-etype-head-other"]
    for index, line in enumerate(lines):
        if line.strip() and not line.startswith("#"):
            row, _, misc = line.rstrip("\t ").rpartition("\t")
            items = [i for i in misc.split("|") if i != "_" and not i.startswith(_COREFERENCE_KEYS)]
            written.append(f"{row}\t{'|'.join(annotation_at.get(index, []) + items) or '_'}")
        elif not NEW_DOCUMENT.match(line) and not _FIELDS.match(line):
            written.append(line)
    return "\n".join(written).rstrip("\n") + "\n\n"


def _rows(document: Document) -> tuple[Sequence[str], Sequence[int]]:
    """CoNLL-U for bare words. spaCy's English labels are not UD, so the trees are left out."""
    lines, token_lines = [], []
    offsets = document.offsets
    for number, sentence in enumerate(document.sentences):
        lines.append(f"# sent_id = {'_'.join(document.id.split())}-{number + 1}")
        if document.speakers and document.speakers[number]:
            lines.append(f"# speaker = {' '.join(document.speakers[number].split())}")
        lines.append(f"# text = {' '.join(document.text_of(sentence).split())}")
        for position, token in enumerate(range(*sentence), 1):
            glued = token + 1 < len(offsets) and offsets[token][1] == offsets[token + 1][0]
            word = " ".join(document.words[token].split()) or "_"
            token_lines.append(len(lines))
            lines.append(
                "\t".join([str(position), word, *"_" * 7, "SpaceAfter=No" if glued else "_"])
            )
        lines.append("")
    return lines, token_lines
