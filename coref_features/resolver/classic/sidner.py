"""Sidner 1979: try the actor focus or the discourse focus first, by the pronoun's position.

As in Carter's SPAR, the pronoun's own sentence is left to Hobbs's search, which comes first.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from coref_features.resolver.classic import hobbs
from coref_features.resolver.classic.discourse import (
    REACH,
    Discourse,
    Proposal,
    is_anaphoric_pronoun,
    propose,
)
from coref_features.resolver.document import Mention, Role


def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
    focus = discourse.shared(Focus)
    focus.advance(pronoun.sentence)
    candidates = discourse.candidates(pronoun)
    here = [m for m in candidates if m.sentence == pronoun.sentence]
    earlier = sorted(_theme_first(candidates), key=lambda m: -m.sentence)
    foci = [("actor", list(focus.actors)), ("discourse", list(focus.topics))]
    if not is_agent(pronoun):
        foci.reverse()
    places: list[tuple[str, Iterable[Mention]]] = [
        ("first in Hobbs's search of this sentence", _hobbs_order(pronoun, here)),
        *((f"the {name} focus", stack[:1]) for name, stack in foci),
        ("highest in the last sentence", (m for m in earlier if m.sentence == focus.last)),
        *((f"an earlier {name} focus", stack[1:]) for name, stack in foci),
        ("highest in the latest sentence that has a candidate", earlier),
    ]
    latest = {discourse.entity(mention): mention for mention in candidates}
    for statement, mentions in places:
        for mention in mentions:
            if antecedent := latest.pop(discourse.entity(mention), None):
                yield propose(antecedent, statement)


class Focus:
    """Each focus on top of the stack of those before it. Both move only between sentences."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self.last = -1  # the last sentence that was read
        self.actors: deque[Mention] = deque(maxlen=REACH)
        self.topics: deque[Mention] = deque(maxlen=REACH)

    def advance(self, sentence: int) -> None:
        """Read the sentences before this one, whose pronouns are resolved by now."""
        while self.last + 1 < sentence:
            self.last += 1
            mentions = self._discourse.sentences[self.last]
            self._move(self.actors, next(filter(is_agent, hobbs.breadth_first(mentions)), None))
            self._move(self.topics, self._topic(_theme_first(mentions)))

    def _topic(self, mentions: list[Mention]) -> Mention | None:
        """The focus if it is mentioned again, else what a pronoun takes up, else the theme."""
        kept = (mention for mention in mentions if self._is_on_top(self.topics, mention))
        pronouns = filter(is_anaphoric_pronoun, mentions)
        themes = (mention for mention in mentions if mention.person == 3 and not mention.is_empty)
        return next(kept, None) or next(pronouns, None) or next(themes, None)

    def _move(self, stack: deque[Mention], mention: Mention | None) -> None:
        if mention and not self._is_on_top(stack, mention):
            stack.appendleft(mention)

    def _is_on_top(self, stack: deque[Mention], mention: Mention) -> bool:
        return bool(stack) and self._discourse.entity(stack[0]) == self._discourse.entity(mention)


def is_agent(mention: Mention) -> bool:
    """The subject of an active verb other than "be"."""
    verb = mention.verb
    is_active = verb is not None and verb.lemma != "be" and verb.child("nsubjpass") is None
    return mention.role is Role.SUBJECT and is_active


def _theme_first(mentions: Iterable[Mention]) -> list[Mention]:
    """Objects and subjects that are not agents, then agents, then the rest."""

    def place(mention: Mention) -> tuple[bool, bool]:
        return mention.role not in (Role.SUBJECT, Role.OBJECT), is_agent(mention)

    return sorted(hobbs.breadth_first(mentions), key=place)


def _hobbs_order(pronoun: Mention, mentions: list[Mention]) -> list[Mention]:
    """The search passes over a reflexive's binder."""
    if pronoun.is_reflexive:
        return hobbs.breadth_first(mentions)
    return [proposal.antecedent for proposal in hobbs.search(pronoun, mentions)]
