"""A "they" for two people whom the text has named apart. It is in the chain of neither."""

from collections.abc import Iterator

from coref_features.resolver.document import (
    Kind,
    Mention,
    ResolvedDocument,
    Span,
    SplitAntecedent,
    Token,
)
from coref_features.resolver.mentions.keys import family_of
from coref_features.resolver.mentions.people import people_before
from coref_features.resolver.mentions.personal_names import name_words

_PLURAL = ("they", "them", "their", "theirs", "themselves")


def split_antecedents(found: ResolvedDocument) -> Iterator[SplitAntecedent]:
    """For each "they" that follows nothing in a chain, and comes after just two people."""
    followers = {span for chain in found.chains for span in chain[1:]}
    named = {chain[0] for chain in found.chains if not all(_is_they(found, s) for s in chain)}
    chain_of = {span: chain for chain in found.chains for span in chain}
    by_head = {m.head: m for m in found.mentions.values() if not m.is_coordination}
    for token in found.parsed.tokens:
        span = Span(token.index, token.index + 1)
        if token.lower not in _PLURAL or span in followers or span in named:
            continue
        people = [_span(head, by_head.get(head)) for head in people_before(found.parsed, token)]
        if len(people) == 2 and people[0] not in chain_of.get(people[1], ()):
            yield SplitAntecedent(span, tuple(people))


def _is_they(found: ResolvedDocument, span: Span) -> bool:
    mention = found.mentions[span]
    return mention.kind is Kind.PRONOUN and family_of(mention) == "they"


def _span(head: Token, mention: Mention | None) -> Span:
    """The detector drops a name that is never repeated."""
    if mention:
        return mention.span
    words = name_words(head) if head.tag == "NNP" else ()
    return Span(words[0].index if words else head.left, head.index + 1)
