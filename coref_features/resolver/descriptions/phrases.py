"""A document's short descriptions, and the phrases that they may refer back to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from coref_features.resolver.document import (
    Kind,
    Link,
    Mention,
    ParsedDocument,
    Span,
    Token,
    chains_from_links,
)
from coref_features.resolver.mentions.anchors import Anchor, describe
from extractors.english.descriptions import DESCRIPTION_OPENERS, ORDERING_WORDS

_MOST_TOKENS = 7
_LONGEST_PHRASE = 30
# A predicate or an appositive is tied to its name by syntax.
_NOT_ANAPHORS = frozenset(["compound", "npadvmod", "attr", "appos", "oprd"])
_ARGUMENTS = frozenset(["nsubj", "nsubjpass", "dobj", "pobj"])
_NAME_PARTS = frozenset(["compound", "nmod", "amod"])
_TIMES = ("DATE", "TIME")


@dataclass(frozen=True)
class Phrases:
    """Mentions in the order of the text, in the chains that they form without the descriptions."""

    parsed: ParsedDocument
    mentions: list[Mention]
    chain: list[int]  # for each mention, the first one of its chain
    descriptions: list[int]
    rows: dict[Span, int]

    @classmethod
    def of(
        cls, parsed: ParsedDocument, found: Sequence[Mention], links: Iterable[Link], extend: bool
    ) -> "Phrases":
        """With `extend`, names and nouns that the detector dropped are taken up again.

        It drops a name that is never repeated, and that is just what a description stands in for.
        """
        added = _overlooked(parsed, found) if extend else []
        mentions = sorted([*found, *added], key=lambda m: (m.span.start, -m.span.end))
        descriptions = [row for row, mention in enumerate(mentions) if is_description(mention)]
        apart = {mentions[row].span for row in descriptions}
        kept = [link for link in links if apart.isdisjoint((link.anaphor, link.antecedent))]
        rows = {mention.span: row for row, mention in enumerate(mentions)}
        chain = list(range(len(mentions)))
        for spans in chains_from_links([*kept, *_repeated_names(mentions)]):
            first = min(rows[span] for span in spans)
            for span in spans:
                chain[rows[span]] = first
        return cls(parsed, mentions, chain, descriptions, rows)


def is_description(mention: Mention) -> bool:
    opener = opener_of(mention.head)
    return bool(opener) and mention.kind is Kind.NOMINAL and not mention.is_coordination


def opener_of(head: Token) -> Token | None:
    """The determiner of "the firm" or "this small town". None if the word heads no such phrase."""
    if head.tag != "NN" or head.dep in _NOT_ANAPHORS or head.entity in _TIMES:
        return None
    opener = head.child("det")
    if not opener or opener.lower not in DESCRIPTION_OPENERS:
        return None
    is_short = 0 < head.index - opener.index < _MOST_TOKENS
    return opener if is_short and not any(_identifies(c, head) for c in head.children) else None


def name_of(mention: Mention) -> Token | None:
    """The head of its name, which may be an appositive: "the retailer, GreenCart"."""
    head = mention.head
    if mention.is_coordination or head.entity in _TIMES:
        return None
    if mention.kind is not Kind.PRONOUN and _is_proper(head):
        return head
    apposed = head.child("appos") if mention.kind is Kind.NOMINAL else None
    return apposed if apposed and _is_proper(apposed) and apposed.index < mention.span.end else None


def modifiers_of(head: Token) -> list[Token]:
    """The words before a noun that say what kind of thing it is, or are part of its name."""
    found: list[Token] = []
    waiting = [head]
    while waiting and len(found) < _MOST_TOKENS:
        before = [
            c for c in waiting.pop().children if c.dep in _NAME_PARTS and c.index < head.index
        ]
        found += before
        waiting += before
    return sorted(found, key=lambda token: token.index)


def _is_proper(token: Token) -> bool:
    """The tagger takes many names for common nouns, above all at the start of a sentence."""
    if token.tag not in ("NN", "NNS"):
        return token.tag.startswith("NNP")
    is_bare = token.text[0].isupper() and not token.child("det", "poss")
    is_defined = token.head is not None and token.head.lower == "is"
    return is_bare and (token.tag == "NN" or bool(token.entity) or is_defined)


def _identifies(modifier: Token, head: Token) -> bool:
    """With it, a phrase says for itself what it means: "the first half", "the mayor of Rome"."""
    if modifier.index > head.index:
        return modifier.lower == "of" or (modifier.dep == "appos" and _is_proper(modifier))
    return modifier.lower in ORDERING_WORDS or modifier.tag == "JJS" or modifier.entity == "ORDINAL"


def _overlooked(parsed: ParsedDocument, found: Sequence[Mention]) -> list[Mention]:
    taken = {m.head for m in found if not m.is_coordination} | set(map(name_of, found))
    spans = {mention.span for mention in found}
    anchors = [
        (Anchor(token, False), span)
        for token in parsed.tokens
        if token not in taken and _may_corefer(token)
        if (span := _span_of(parsed, token)) not in spans
    ]
    return describe(parsed, anchors) if anchors else []


def _may_corefer(token: Token) -> bool:
    if token.entity in _TIMES or not any(map(str.isalpha, token.text)):
        return False
    if _is_proper(token):
        return not (token.dep in _NAME_PARTS and token.head and _is_proper(token.head))
    return token.tag == "NN" and (token.dep in _ARGUMENTS or bool(opener_of(token)))


def _span_of(parsed: ParsedDocument, head: Token) -> Span:
    """The head's subtree, without a conjunct and the punctuation at its ends."""
    tokens = parsed.tokens
    joined = [c.left for c in head.children if c.dep in ("cc", "conj") and c.left > head.index]
    start, end = head.left, min([head.right + 1, *joined])
    if end - start > _LONGEST_PHRASE:
        start, end = max(start, head.index - _MOST_TOKENS), head.index + 1
    while start < head.index and tokens[start].dep == "punct":
        start += 1
    while end - 1 > head.index and tokens[end - 1].dep == "punct" and tokens[end - 1].text != ")":
        end -= 1
    return Span(start, end)


def _repeated_names(mentions: Sequence[Mention]) -> Iterator[Link]:
    """One name is one candidate, even where the pair scorer has left its mentions apart."""
    spans = defaultdict(list)
    for mention in mentions:
        if (name := name_of(mention)) and not name.child("prep"):
            words = (word.lower for word in (*modifiers_of(name), name) if _is_proper(word))
            spans[tuple(words)].append(mention.span)
    return (Link(later, first) for first, *others in spans.values() for later in others)
