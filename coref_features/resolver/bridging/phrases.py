"""Every noun phrase of a text. A resolver keeps only those that may corefer, which is too few."""

from collections.abc import Iterable

from coref_features.resolver.document import Kind, Mention, ParsedDocument, Span
from coref_features.resolver.mentions.anchors import Anchor, describe, find_anchors

_LEFT_OUT = ("cc", "conj", "appos", "punct", "parataxis", "dep", "intj", "preconj", "advcl")


def noun_phrases(parsed: ParsedDocument, known: Iterable[Mention] = ()) -> list[Mention]:
    """The `known` mentions keep their boundaries. The others take theirs from the tree."""
    spans = {Anchor(mention.head, mention.is_coordination): mention.span for mention in known}
    fresh = [
        (anchor, _span(parsed, anchor))
        for anchor in find_anchors(parsed)
        if anchor not in spans and not _is_piece_of_name(anchor)
    ]
    mentions = describe(parsed, [*fresh, *spans.items()])
    return [mention for mention in mentions if mention.kind is not Kind.VERB]


def _is_piece_of_name(anchor: Anchor) -> bool:
    """Such as "Los" in "Los Angeles"."""
    word, head = anchor.head, anchor.head.head
    return word.dep == "compound" and head is not None and head.tag[:3] == word.tag[:3] == "NNP"


def _span(parsed: ParsedDocument, anchor: Anchor) -> Span:
    head = anchor.head
    left_out = _LEFT_OUT[2:] if anchor.is_coordination else _LEFT_OUT
    kept = [child for child in head.children if child.dep not in left_out]
    start = min([head.index, *(child.left for child in kept)])
    last = max([head.index, *(child.right for child in kept)])
    while last > head.index and parsed.tokens[last].tag in (",", ".", ":"):
        last -= 1
    return Span(start, last + 1)
