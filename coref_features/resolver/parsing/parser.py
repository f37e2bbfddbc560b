"""From raw text, or from a tokenised document, to a `ParsedDocument`, with spaCy."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from coref_features.resolver.document import Document, ParsedDocument, Span, Token
from coref_features.resolver.parsing.quotations import mark_quotations
from coref_features.resolver.parsing.raw_text import SURROGATE, RawText
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# spaCy's memory grows with what it is given at once, so long documents go in pieces.
_PIECE_CHARACTERS = 8_000
_PIECE_TOKENS = 1_500
_BATCH_CHARACTERS = 32_000

Item = TypeVar("Item")


class Row(NamedTuple):
    """What the parser says of one token. `head` counts from the start of the document."""

    lemma: str
    tag: str
    dep: str
    head: int
    entity: str
    starts_entity: bool


class UnsegmentedDocument(Document):
    """Tokens whose sentences the parser is to find. Each of `sentences` is a speaker's turn."""


def parse_text(nlp: "Language", text: str, id: str = "") -> ParsedDocument:
    return next(parse_many(nlp, [(id, text)]))


def parse_document(nlp: "Language", document: Document) -> ParsedDocument:
    """Parse with the document's own tokens and sentence breaks."""
    return next(parse_many(nlp, [(document.id, document)]))


def parse_many(
    nlp: "Language", items: Iterable[tuple[str, str | Document]]
) -> Iterator[ParsedDocument]:
    """Parse each (id, text or document), reading a batch ahead. A `Document` keeps its own id."""
    for batch in batched_by_size(items, lambda each: length_of(each[1]), _BATCH_CHARACTERS):
        yield from _parse_batch(nlp, batch)


def length_of(content: str | Document | ParsedDocument) -> int:
    document = content.document if isinstance(content, ParsedDocument) else content
    return len(document if isinstance(document, str) else document.text)


def batched_by_size(
    items: Iterable[Item], size_of: Callable[[Item], int], most: int
) -> Iterator[list[Item]]:
    """An item that is too large for any batch is one by itself."""
    batch: list[Item] = []
    total = 0
    for item in items:
        size = 1 + size_of(item)
        if batch and total + size > most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch


def from_spacy(doc: "Doc", id: str = "") -> ParsedDocument:
    """Use a parse that the caller already has. White-space tokens are left out."""
    if len(doc) and not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
        raise InputError(
            "this spaCy Doc has no tags or no dependency parse. Run a tagger and a parser first, "
            "such as those of en_core_web_md."
        )
    offsets = tuple((t.idx, t.idx + len(t)) for t in doc if not t.is_space)
    rows, sentences = _read([doc] if len(doc) else [], keep_spaces=False)
    return assemble(Document(id, doc.text, offsets, tuple(sentences)), rows)


def assemble(document: Document, rows: Iterable[Row]) -> ParsedDocument:
    sentence_of = [
        n for n, (start, end) in enumerate(document.sentences) for _ in range(start, end)
    ]
    tokens, heads = [], []
    for i, (word, row) in enumerate(zip(document.words, rows, strict=True)):
        lower = word.lower().replace("’", "'")
        token = Token(i, word, lower, row.lemma or lower, row.tag, row.dep, sentence_of[i])
        token.entity, token.starts_entity = row.entity, row.starts_entity
        token.left = token.right = i
        tokens.append(token)
        heads.append(row.head)
    for token, head in zip(tokens, heads, strict=True):
        if head != token.index and tokens[head].sentence == token.sentence:
            token.head = tokens[head]
            tokens[head].children.append(token)
    top_down = [token for token in tokens if token.head is None]
    for token in top_down:
        top_down.extend(token.children)
    for token in reversed(top_down):
        if token.head is not None:
            token.head.left = min(token.head.left, token.left)
            token.head.right = max(token.head.right, token.right)
    mark_quotations(document, tokens)
    return ParsedDocument(document, tokens)


def _parse_batch(
    nlp: "Language", batch: list[tuple[str, str | Document]]
) -> Iterator[ParsedDocument]:
    """A batch is short documents, which spaCy takes at once, or a single long one."""
    texts = {n: RawText(each) for n, (_, each) in enumerate(batch) if isinstance(each, str)}
    pieces = (
        (piece, number)
        for number, (_, content) in enumerate(batch)
        for piece in (
            texts[number].pieces(nlp, _PIECE_CHARACTERS)
            if isinstance(content, str)
            else _token_pieces(nlp, content)
        )
    )
    groups = batched_by_size(pieces, lambda each: len(each[0].text), _BATCH_CHARACTERS)
    docs = (doc for some in groups for doc in nlp.pipe(some, as_tuples=True, batch_size=len(some)))
    parses = {n: _read(doc for doc, _ in run) for n, run in groupby(docs, lambda each: each[1])}
    for number, (id, content) in enumerate(batch):
        rows, sentences = parses.pop(number, ([], []))
        if isinstance(content, str):
            content, rows = _with_marks(id, texts[number], rows, sentences)
        elif isinstance(content, UnsegmentedDocument):
            content = _segmented(content, sentences)
        yield assemble(content, rows)


def _with_marks(
    id: str, text: RawText, rows: list[Row], sentences: list[Span]
) -> tuple[Document, list[Row]]:
    """The marks that the parser was not shown come back, as punctuation."""
    offsets = sorted([*text.words, *text.marks])
    places = [bisect_left(offsets, word) for word in text.words]
    shown = {
        place: row._replace(head=places[row.head]) for place, row in zip(places, rows, strict=True)
    }
    starts = [0]
    for start, _ in sentences[1:]:
        # A footnote stays with the sentence before it, and a ">" with its line.
        between = range(places[start - 1] + 1, places[start])
        starts.append(next((n for n in between if text.starts_line(offsets[n][0])), places[start]))
    spans = tuple(map(Span._make, pairwise([*starts, len(offsets)]))) if offsets else ()
    woven = []
    for start, end in spans:
        root = next((n for n in range(start, end) if n in shown and shown[n].head == n), start)
        woven += [shown.get(n) or Row("", ":", "punct", root, "", False) for n in range(start, end)]
    speakers = text.speakers_at([offsets[start][0] for start, _ in spans])
    return Document(id, text.text, tuple(offsets), spans, speakers), woven


def _segmented(document: UnsegmentedDocument, sentences: list[Span]) -> Document:
    turns = zip(document.speakers, document.sentences, strict=False)
    speaker_at = [speaker for speaker, turn in turns for _ in range(*turn)]
    speakers = tuple(speaker_at[start] for start, _ in sentences) if speaker_at else ()
    return Document(document.id, document.text, document.offsets, tuple(sentences), speakers)


def _token_pieces(nlp: "Language", document: Document) -> Iterator["Doc"]:
    from spacy.tokens import Doc

    starts = {sentence.start for sentence in document.sentences}
    words = [SURROGATE.sub("\ufffd", word) or "_" for word in document.words]
    unsegmented = isinstance(document, UnsegmentedDocument)
    # To spaCy, False forbids a sentence to start at a token, and None leaves it open.
    elsewhere = None if unsegmented else False
    first = 0
    for end in _likely_ends(words) if unsegmented else (end for _, end in document.sentences):
        if end > first and (end - first >= _PIECE_TOKENS or end == len(words)):
            sentence_starts: list[bool | int | None] = [
                i == first or i in starts or elsewhere for i in range(first, end)
            ]
            yield Doc(nlp.vocab, words=words[first:end], sent_starts=sentence_starts)
            first = end


def _likely_ends(words: list[str]) -> Iterator[int]:
    """Where a sentence seems to end, or has gone on for as long as a piece."""
    last = 0
    for end in range(1, len(words)):
        if (
            words[end - 1] in (".", "!", "?") and words[end][0].isupper()
        ) or end - last >= _PIECE_TOKENS:
            yield (last := end)
    yield len(words)


def _read(docs: Iterable["Doc"], keep_spaces: bool = True) -> tuple[list[Row], list[Span]]:
    rows: list[Row] = []
    sentences: list[Span] = []
    for doc in docs:
        kept = [token for token in doc if keep_spaces or not token.is_space]
        position = {token.i: len(rows) + n for n, token in enumerate(kept)}
        for token in kept:
            head = token.head
            while head.i not in position and head.head.i != head.i:
                head = head.head
            head_at = position.get(head.i, len(rows))
            begins = token.ent_iob_ == "B"
            rows.append(Row(token.lemma_, token.tag_, token.dep_, head_at, token.ent_type_, begins))
        for sentence in doc.sents:
            inside = [position[i] for i in range(sentence.start, sentence.end) if i in position]
            if inside:
                sentences.append(Span(inside[0], inside[-1] + 1))
    return rows, sentences
