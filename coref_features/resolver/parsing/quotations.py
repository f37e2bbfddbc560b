"""Where quotations lie, and who surely utters each."""

from collections.abc import Iterator

from coref_features.resolver.document import Document, ParsedDocument, Span, Token
from coref_features.resolver.parsing import syntax
from extractors.english.anaphora import SPEECH_VERBS
from extractors.english.constraint_words import MORE_SPEECH_VERBS

_LONGEST = 250  # tokens
_DOUBLE = ('"', "“", "”", "``", "''")
_SINGLE = ("'", "‘", "’", "`")
_LONGEST_TAG = 12  # tokens, as in: , said the coach, Paul Grant.
_VERBS = (SPEECH_VERBS | MORE_SPEECH_VERBS) - {"call", "go", "think"}


def mark_quotations(document: Document, tokens: list[Token]) -> None:
    """Number the tokens between quotation marks. One that is never closed is ignored."""
    double = list(_between_double_marks(document, tokens))
    for start, end in double:
        for token in tokens[start:end]:
            token.quotation = 1
    found = sorted([*double, *_between_single_marks(document, tokens)])
    for number, (start, end) in enumerate(found, 1):
        for token in tokens[start:end]:
            token.quotation = number


def _between_double_marks(document: Document, tokens: list[Token]) -> Iterator[Span]:
    opened = None
    for token in tokens:
        if token.text not in _DOUBLE:
            continue
        opens: bool | None = token.text in ("“", "``")
        if token.text == '"' and (opens := _opens_by_spacing(document, token)) is None:
            opens = opened is None or token.index - opened > _LONGEST
        if opened is not None and (not opens or _is_continued(document, opened, token)):
            yield Span(opened + 1, token.index)
        opened = token.index if opens else None


def _opens_by_spacing(document: Document, mark: Token) -> bool | None:
    """None where the spacing does not tell, as in a tokenised text."""
    start, end = document.offsets[mark.index]
    before, after = document.text[start - 1 : start].strip(), document.text[end : end + 1].strip()
    return None if bool(before) == bool(after) else not before


def _is_continued(document: Document, opened: int, mark: Token) -> bool:
    """A speech of several paragraphs opens each of them, and closes only the last."""
    return mark.index - opened <= _LONGEST and _starts_line(document, mark.index)


def _starts_line(document: Document, index: int) -> bool:
    return "\n" in document.text[document.offsets[index - 1][1] : document.offsets[index][0]]


def _between_single_marks(document: Document, tokens: list[Token]) -> Iterator[Span]:
    """Only speech that ends in punctuation, which tells the closing mark from an apostrophe."""
    opened = None
    for token in tokens:
        if token.quotation:
            opened = None
        elif token.text in _SINGLE:
            opens = _opens_by_spacing(document, token)
            closes = not opens and tokens[token.index - 1].text in (",", ".", "?", "!")
            if opened is not None and closes and token.index - opened <= _LONGEST:
                yield Span(opened + 1, token.index)
                opened = None
            elif token.text in ("‘", "`") or opens:
                opened = token.index


def sure_speakers(parsed: ParsedDocument) -> dict[int, Token]:
    """The subject of each quotation's own verb of speech.

    `syntax.quotation_speakers` also guesses from a verb nearby, which will do for a feature.
    """
    tokens = parsed.tokens
    extents: dict[int, tuple[int, int]] = {}
    for token in tokens:
        if token.quotation:
            first, _ = extents.get(token.quotation, (token.index, 0))
            extents[token.quotation] = first, token.index
    speakers: dict[int, Token] = {}
    for number, (first, last) in extents.items():
        speaker = _tagged_speaker(tokens, first, last)
        # «"No," she said. "Never."»
        if speaker is None and (earlier := speakers.get(number - 1)):
            end = extents[number - 1][1]
            is_near = end < earlier.index < first <= end + _LONGEST_TAG
            if is_near and not any(_starts_line(parsed.document, i) for i in range(end, first)):
                speaker = earlier
        if speaker:
            speakers[number] = speaker
    return speakers


def _tagged_speaker(tokens: list[Token], first: int, last: int) -> Token | None:
    governors = [token.head for token in tokens[first : last + 1] if token.head]
    # The parser often ends a sentence within a quotation, or at its edge.
    beside: list[Token] = []
    if first > 1 and tokens[first - 2].text in (":", ","):
        beside += _same_sentence(tokens[max(first - _LONGEST_TAG, 0) : first - 1][::-1])
    if tokens[last].text in (",", "?", "!"):
        beside += _same_sentence(tokens[last + 2 : last + _LONGEST_TAG])
    for verb in (*governors, *beside):
        if not verb.quotation and verb.lemma in _VERBS and syntax.is_verb(verb):
            subject = syntax.subject_of(verb)
            if subject and not subject.quotation and not verb.child("auxpass"):
                return subject
    return None


def _same_sentence(words: list[Token]) -> Iterator[Token]:
    for word in words:
        if word.quotation or word.sentence != words[0].sentence:
            break
        yield word
