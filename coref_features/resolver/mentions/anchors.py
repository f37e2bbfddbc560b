"""Which words may head a mention, and what a mention's own words say of it."""

from collections.abc import Iterable
from typing import NamedTuple

from coref_features.resolver.document import (
    Gender,
    Kind,
    Mention,
    Number,
    ParsedDocument,
    Span,
    Token,
)
from coref_features.resolver.parsing import syntax
from extractors.english.anaphora import DEICTIC_ADVERBS, FEMININE_HONORIFICS, MASCULINE_HONORIFICS
from extractors.english.pronouns import DEMONSTRATIVES, NONSTANDARD, PRONOUNS

PERSONAL_PRONOUNS = {
    form: pronoun
    for form, pronoun in PRONOUNS.items()
    if pronoun.family and form not in NONSTANDARD
}
GENDER_OF_HONORIFIC = dict.fromkeys(MASCULINE_HONORIFICS, Gender.MASCULINE) | dict.fromkeys(
    FEMININE_HONORIFICS, Gender.FEMININE
)
_ARGUMENTS = frozenset(["nsubj", "nsubjpass", "dobj", "pobj", "dative", "attr", "appos", "poss"])
_NOT_PHRASES = frozenset(["det", "predet", "nummod", "quantmod", "mark", "aux", "auxpass", "amod"])


class Anchor(NamedTuple):
    """A mention before its boundaries are known. "Helen and Tomas" has the head of "Helen"."""

    head: Token
    is_coordination: bool


def find_anchors(parsed: ParsedDocument) -> list[Anchor]:
    """Far more than are mentions: a learned filter drops most of the rest."""
    anchors = []
    for token in parsed.tokens:
        if _may_head(token):
            if _conjunct(token) and not syntax.is_verb(token) and token.dep != "conj":
                anchors.append(Anchor(token, True))
            anchors.append(Anchor(token, False))
    return anchors


def anchor_of(parsed: ParsedDocument, span: Span) -> Anchor:
    """The anchor of a span that came from an annotator or a caller."""
    inside = parsed.tokens[span.start : span.end]
    roots = [t for t in inside if t.head is None or not span.start <= t.head.index < span.end]

    def rank(token: Token) -> tuple[bool, bool, int, int]:
        modifies = token.dep in ("compound", "nmod", "poss", "nummod")
        return _may_head(token), not modifies, syntax.is_noun(token), -token.index

    head = max(roots, key=rank)
    conjunct = _conjunct(head)
    return Anchor(head, conjunct is not None and conjunct.index < span.end and head.dep != "conj")


def describe(parsed: ParsedDocument, found: Iterable[tuple[Anchor, Span]]) -> list[Mention]:
    """Mentions in the order of the text, the longer first where two start together."""
    quoted = syntax.quotation_speakers(parsed)
    by_span = {span: _describe(parsed, anchor, span, quoted) for anchor, span in found}
    return [by_span[span] for span in sorted(by_span, key=lambda span: (span.start, -span.end))]


def mentions_at(parsed: ParsedDocument, spans: Iterable[Span]) -> list[Mention]:
    return describe(parsed, ((anchor_of(parsed, span), span) for span in spans))


def _conjunct(token: Token) -> Token | None:
    return next((c for c in token.children if c.dep == "conj" and c.index > token.index), None)


def _may_head(token: Token) -> bool:
    if token.text not in ("%", "$", "£", "€") and not any(map(str.isalnum, token.text)):
        return False
    if syntax.is_noun(token) or token.tag in ("PRP", "PRP$"):
        return True
    if token.lower in DEICTIC_ADVERBS:
        return token.tag != "EX"
    if token.dep in _NOT_PHRASES:
        return False
    if token.tag.startswith("W"):
        return token.lower == "that" and (token.head is None or token.head.dep != "relcl")
    return token.tag in ("DT", "CD") or token.dep in _ARGUMENTS or token.tag.startswith("VB")


def _describe(
    parsed: ParsedDocument, anchor: Anchor, span: Span, quoted: dict[int, Token]
) -> Mention:
    head, document = anchor.head, parsed.document
    mention = Mention(span, head, document.text_of(span), _kind(anchor), syntax.role_of(head))
    mention.verb = syntax.verb_of(head)
    mention.is_coordination = anchor.is_coordination
    mention.speaker = document.speakers[head.sentence] if document.speakers else ""
    mention.quoted = quoted.get(head.quotation)
    if mention.kind is Kind.PRONOUN:
        pronoun = PERSONAL_PRONOUNS[head.lower]
        mention.person = pronoun.person
        mention.gender = Gender.__members__.get(pronoun.gender.upper(), Gender.UNKNOWN)
        if pronoun.person != 2:  # "yourself" joins a chain of "you", which may be either
            mention.number = Number.PLURAL if pronoun.plural else Number.SINGULAR
        mention.is_empty = syntax.is_empty_it(head)
        return mention
    mention.number = _number(anchor)
    before = parsed.tokens[span.start : head.index]
    if mention.kind is Kind.NAME and not anchor.is_coordination:
        titles = (
            GENDER_OF_HONORIFIC[t.lower]
            for t in before
            if t.lower in GENDER_OF_HONORIFIC and t.dep == "compound"
        )
        mention.gender = next(titles, Gender.UNKNOWN)
    for token in before:
        if token.head is head and token.dep in ("det", "poss"):
            mention.determiner = "'s" if token.dep == "poss" else token.lower
    return mention


def _kind(anchor: Anchor) -> Kind:
    head = anchor.head
    if head.tag.startswith("NNP"):
        return Kind.NAME
    if anchor.is_coordination:
        return Kind.NOMINAL
    if head.lower in PERSONAL_PRONOUNS and not syntax.is_noun(head) and not syntax.is_verb(head):
        return Kind.PRONOUN
    if head.lower in DEMONSTRATIVES or head.lower in ("here", "there"):
        return Kind.DEMONSTRATIVE
    return Kind.VERB if syntax.is_verb(head) and head.dep not in _ARGUMENTS else Kind.NOMINAL


def _number(anchor: Anchor) -> Number:
    head = anchor.head
    if anchor.is_coordination or head.tag in ("NNS", "NNPS") or head.lower in ("these", "those"):
        return Number.PLURAL
    if syntax.is_noun(head) or syntax.is_verb(head) or head.lower in ("this", "that", "one"):
        return Number.SINGULAR
    return Number.UNKNOWN
