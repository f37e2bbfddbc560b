"""Hobbs 1978: climb from the pronoun, searching each NP or S breadth first and left to right.

A dependency tree has no phrase nodes. A noun stands for its NP and a clause's verb for its S,
and `level` is the depth that a phrase would have in a treebank.
"""

from collections.abc import Iterable, Iterator

from coref_features.resolver.classic import binding
from coref_features.resolver.classic.discourse import Discourse, Proposal, propose
from coref_features.resolver.document import Mention, Token
from coref_features.resolver.parsing import syntax

_SUBORDINATE = ("ccomp", "advcl", "relcl", "acl", "csubj", "pcomp")


def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
    candidates = discourse.candidates(pronoun, cataphora=True)
    if pronoun.is_reflexive:
        # The search is meant for other pronouns, and would pass over a reflexive's binder.
        local = [m for m in candidates if m.sentence == pronoun.sentence and m.span < pronoun.span]
        yield from (propose(m, "binds the reflexive") for m in breadth_first(local))
    yield from search(pronoun, candidates)


def search(pronoun: Mention, mentions: Iterable[Mention]) -> Iterator[Proposal]:
    """Those of `mentions` that the search meets, in its order."""
    by_sentence: dict[int, list[Mention]] = {}
    for mention in mentions:
        by_sentence.setdefault(mention.sentence, []).append(mention)
    unseen = breadth_first(by_sentence.pop(pronoun.sentence, []))

    for step, (x, path) in enumerate(_climb(pronoun.head)):
        below = [m for m in unseen if x.left <= m.head.index <= x.right and m.head is not x]
        left = [m for m in below if m.head.index < pronoun.head.index]
        if step == 0:
            for mention in left:
                if _node_above(mention.head) is not x:
                    yield propose(mention, "embedded to the left in the pronoun's own phrase")
        else:
            if not _is_clause(x) and (binding.is_adjunct(path) or path.dep == "conj"):
                yield from (propose(m, "a phrase above the pronoun") for m in unseen if m.head is x)
            yield from (propose(m, "to the left, in a phrase above the pronoun") for m in left)
            for mention in below:
                if _is_clause(x) and mention not in left and _node_above(mention.head) is x:
                    yield propose(mention, "to the right, in a clause above the pronoun")
        unseen = [m for m in unseen if not x.left <= m.head.index <= x.right]

    for sentence in sorted(by_sentence, reverse=True):
        for mention in breadth_first(by_sentence[sentence]):
            back = pronoun.sentence - sentence
            yield propose(mention, f"highest and leftmost, {back} sentence{'s' * (back > 1)} back")


def breadth_first(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: (level(mention), mention.span.start))


def level(mention: Mention) -> int:
    depth = int(mention.head.child("conj") is not None and not mention.is_coordination)
    token = mention.head
    for head in mention.head.ancestors():
        if token.dep == "conj" and syntax.is_verb(token):
            pass  # conjoined clauses are sisters
        elif token.dep == "poss" or (syntax.is_verb(head) and token.index > head.index):
            depth += 2  # under a determiner, or a verb phrase
        else:
            depth += 1
        depth += token.dep in _SUBORDINATE
        token = head
    return depth


def _climb(token: Token) -> Iterator[tuple[Token, Token]]:
    """Each NP or S node above the token, with its child on the path."""
    for head in token.ancestors():
        if _is_clause(head) or syntax.is_noun(head):
            yield head, token
        token = head


def _node_above(token: Token) -> Token | None:
    return next((node for node, _ in _climb(token)), None)


def _is_clause(token: Token) -> bool:
    if token.head is None:
        return not syntax.is_noun(token)
    has_subject = token.child("nsubj", "nsubjpass") is not None
    return has_subject or (syntax.is_verb(token) and token.dep in (*_SUBORDINATE, "xcomp", "conj"))
