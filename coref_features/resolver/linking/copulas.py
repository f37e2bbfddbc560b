"""After "Lulaman is a village", what refers to the village refers to Lulaman.

OntoGUM cuts its chains at such a predicate, so the models learn to link to it and lose the name.
"""

from collections.abc import Sequence

import numpy as np

from coref_features.resolver.document import Kind, Mention, Token
from coref_features.resolver.learning.boosting import Indices


def named_subjects(mentions: Sequence[Mention], pairs: Indices) -> Indices:
    """The pairs, with each antecedent that is the predicate of a name replaced by that name."""
    # The longest mention with each head, so "Lee and Hill" before "Lee".
    rows = {mention.head: row for row, mention in reversed(list(enumerate(mentions)))}
    named = np.arange(len(mentions))
    for row, mention in enumerate(mentions):
        subject = _subject(mention.head) if mention.kind is Kind.NOMINAL else None
        if subject in rows and rows[subject] < row and _is_name(mentions[rows[subject]]):
            named[row] = rows[subject]
    starts, ends = np.array([mention.span for mention in mentions]).T
    antecedents, anaphors = pairs.T
    follows = starts[anaphors] >= ends[antecedents]
    return np.column_stack([np.where(follows, named[antecedents], antecedents), anaphors])


def _is_name(mention: Mention) -> bool:
    """The tagger takes a coined name, such as "3DPort" or "e2fix", for a number or a noun."""
    word = mention.head.text
    is_coined = any(map(str.isalpha, word)) and any(c.isupper() or c.isdigit() for c in word[1:])
    return mention.kind is Kind.NAME or (is_coined and not mention.determiner)


def _subject(predicate: Token) -> Token | None:
    verb = predicate.head
    if predicate.dep != "attr" or verb is None or verb.lemma != "be" or verb.child("neg"):
        return None
    return verb.child("nsubj")
