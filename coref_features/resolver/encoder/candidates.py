"""The mentions and pairs that the network scores, chosen before any boundary is known."""

from collections import defaultdict, deque
from collections.abc import Iterable

import numpy as np

from coref_features.resolver.document import Kind, Mention, Number, ParsedDocument, Role, Span
from coref_features.resolver.learning.boosting import Indices
from coref_features.resolver.mentions.anchors import Anchor, describe
from coref_features.resolver.mentions.boundaries import subtree_span
from coref_features.resolver.mentions.features import HORIZON, MentionTable, tabulate
from coref_features.resolver.parsing import syntax

_NEAREST = 10  # of any kind
_PHRASES = 32  # further back, but no verb and no modifier
_SAME_HEAD = 6  # further still
WIDTH = _NEAREST + _PHRASES + _SAME_HEAD


def rough_mentions(parsed: ParsedDocument, anchors: Iterable[Anchor]) -> MentionTable:
    found = ((anchor, subtree_span(parsed, anchor)) for anchor in anchors)
    return tabulate(parsed, describe(parsed, found))


def antecedent_rows(table: MentionTable, cataphors: bool) -> Indices:
    """For each mention, its candidates, nearest first and padded with -1. A verb has none.

    With `cataphors`, a pronoun that may point forwards has that mention as its last candidate.
    """
    rows = np.full((len(table), WIDTH), -1)
    phrases: deque[int] = deque(maxlen=_NEAREST + _PHRASES)
    by_lemma: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=WIDTH))
    lemmas, places = table.keys["lemma"].tolist(), table.keys["head_index"].tolist()
    row_of = {Anchor(m.head, m.is_coordination): row for row, m in enumerate(table.mentions)}
    for row, mention in enumerate(table.mentions):
        namesakes = by_lemma[lemmas[row]]
        if mention.kind is not Kind.VERB:
            found = list(range(row - 1, max(row - _NEAREST, 0) - 1, -1))
            found += [other for other in reversed(phrases) if other < row - _NEAREST][:_PHRASES]
            far = (other for other in reversed(namesakes) if other not in found)
            found += [other for other in far if places[row] - places[other] < HORIZON][:_SAME_HEAD]
            rows[row, : len(found)] = sorted(found, reverse=True)
            if cataphors and (later := row_of.get(_postcedent(mention), -1)) > row:
                rows[row, -1] = later
        namesakes.append(row)
        if mention.kind is not Kind.VERB and mention.role is not Role.MODIFIER:
            phrases.append(row)
    return rows


def _postcedent(mention: Mention) -> Anchor:
    """Bach, for "In his youth, Bach sang" and for «"I am tired," Bach said». Else itself."""
    later = None
    if mention.kind is Kind.PRONOUN and mention.person == 3:
        subject = syntax.subject_ahead(mention.head)
        later = subject if subject and syntax.is_noun(subject) else None
    elif mention.kind is Kind.PRONOUN and mention.person == 1:
        later = mention.quoted
    if later is None:
        return Anchor(mention.head, mention.is_coordination)
    return Anchor(later, mention.number is Number.PLURAL and later.child("conj") is not None)


def core(mention: Mention) -> Span:
    """The words that stand for a mention: its head, with the rest of a name, or the "and"."""
    head = mention.head
    if mention.is_coordination:
        word = head
        while not word.child("cc") and (conjunct := word.child("conj")):
            word = conjunct
        at = (word.child("cc") or word).index
        return Span(at, at + 1)
    first = head
    while mention.kind is Kind.NAME and (part := first.child("compound")):
        if part.index > first.index:
            break
        first = part
    return Span(first.index, head.index + 1)
