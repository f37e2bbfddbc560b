"""What the classic pronoun resolvers share: the mentions, the entities so far, and the filters.

Each resolver is a `Ranking`: it orders the candidates that pass the filters, best first.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

from coref_features.mentions import Mention as Record
from coref_features.resolver.classic import agreement, binding
from coref_features.resolver.classic.agreement import PronounFit
from coref_features.resolver.document import Kind, Link, Mention, ParsedDocument, Reason
from coref_features.resolver.knowledge.service import Service, record_of

# How many mentions back a search goes, which keeps time linear in the length of the text.
REACH = 60
# A candidate agrees if it suits the pronoun at least this share as well as the best recent one.
# So knowledge only ever prefers one candidate to another, and never leaves a pronoun with none.
_AGREES = 0.5
_RECENT_SENTENCES = 2
_BLANK_LINE = re.compile(r"\n\s*\n")

T = TypeVar("T")


class Proposal(NamedTuple):
    antecedent: Mention
    reasons: tuple[Reason, ...]


Ranking = Callable[["Discourse", Mention], Iterable[Proposal]]


def propose(antecedent: Mention, statement: str) -> Proposal:
    return Proposal(antecedent, (Reason(statement),))


def is_anaphoric_pronoun(mention: Mention) -> bool:
    """Third person, and not the empty "it" of "it is raining"."""
    return mention.kind is Kind.PRONOUN and mention.person == 3 and not mention.is_empty


class Discourse:
    def __init__(
        self, parsed: ParsedDocument, mentions: Sequence[Mention], service: Service | None = None
    ) -> None:
        self.parsed, self.mentions, self.service = parsed, mentions, service
        self.position = {mention: index for index, mention in enumerate(mentions)}
        self.sentences: list[list[Mention]] = [[] for _ in parsed.document.sentences]
        self._entities: dict[Mention, list[Mention]] = {}
        self._shared: dict[object, Any] = {}
        names: dict[str, list[Mention]] = {}
        for mention in mentions:
            self.sentences[mention.sentence].append(mention)
            # A name that is repeated word for word is one entity from the start.
            entity = names.setdefault(_name(mention), []) if mention.kind is Kind.NAME else []
            entity.append(mention)
            self._entities[mention] = entity

    def resolve(self, ranking: Ranking) -> list[Link]:
        """Link each pronoun in turn to its best candidate, if it has one."""
        links = []
        for pronoun in filter(is_anaphoric_pronoun, self.mentions):
            if best := next(iter(ranking(self, pronoun)), None):
                self.join(pronoun, best.antecedent)
                links.append(Link(pronoun.span, best.antecedent.span, reasons=best.reasons))
        return links

    def shared(self, make: Callable[["Discourse"], T]) -> T:
        """`make(self)`, computed once for all the document's pronouns."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]

    def entity(self, mention: Mention) -> int:
        """Equal for mentions that are linked so far."""
        return self.position[self._entities[mention][0]]

    def join(self, anaphor: Mention, antecedent: Mention) -> None:
        joining, entity = self._entities[anaphor], self._entities[antecedent]
        if joining is not entity:
            entity += joining
            self._entities.update(dict.fromkeys(joining, entity))

    def before(self, mention: Mention) -> Sequence[Mention]:
        """The mentions within reach before this one, in the order of the text."""
        position = self.position[mention]
        return self.mentions[max(position - REACH, 0) : position]

    def around(self, mention: Mention) -> list[Mention]:
        """The other mentions of its sentence, as far as they are within reach."""
        sentence = self.sentences[mention.sentence]
        at = bisect_left(sentence, self.position[mention], key=self.position.__getitem__)
        return sentence[max(at - REACH, 0) : at] + sentence[at + 1 : at + 1 + REACH]

    def candidates(
        self,
        pronoun: Mention,
        *,
        cataphora: bool = False,
        disjoint: Callable[[Mention, Mention], bool] = binding.disjoint,
    ) -> list[Mention]:
        """What passes the agreement and binding filters, in the order of the text."""
        form, neighbours = agreement.form_of(pronoun), self.around(pronoun)
        pool = list(self.before(pronoun))
        if cataphora:
            later = (m for m in neighbours if self.position[m] > self.position[pronoun])
            pool += [m for m in later if m.kind is not Kind.PRONOUN]
        pool = [m for m in pool if self.profiles[m][form] > 0]
        if pronoun.is_reflexive:
            # With no binder it is a logophor, and free: "Bill said she invited Tom and himself".
            binders = [m for m in pool if binding.binds(m, pronoun)]
            pool = binders or [m for m in pool if not binding.are_conjoined(m, pronoun)]
        else:
            apart = {m for m in neighbours if disjoint(pronoun, m)}
            # In "He saw him", whatever "He" means is ruled out too.
            entities = {self.entity(m) for m in apart if m.span < pronoun.span}
            pool = [m for m in pool if m not in apart and self.entity(m) not in entities]
        recent = [m for m in pool if pronoun.sentence - m.sentence <= _RECENT_SENTENCES]
        best = max((self.profiles[m][form] for m in recent or pool), default=0)
        return [m for m in pool if self.profiles[m][form] >= _AGREES * best]

    @cached_property
    def records(self) -> list[Record]:
        """The mentions as the feature service takes them."""
        return [record_of(self.parsed, mention) for mention in self.mentions]

    @cached_property
    def profiles(self) -> dict[Mention, PronounFit]:
        if self.service is None or not self.mentions:
            return {mention: agreement.profile(mention) for mention in self.mentions}
        known = self.service.mention_features(self.records, groups=["agreement"])
        usage = zip(*(known[name].tolist() for name in agreement.USAGE), strict=True)
        return dict(zip(self.mentions, map(agreement.profile, self.mentions, usage), strict=True))

    @cached_property
    def paragraphs(self) -> list[int]:
        """For each sentence, the number of its paragraph."""
        document = self.parsed.document
        edges = [document.characters(sentence) for sentence in document.sentences]
        breaks = (bool(_BLANK_LINE.search(document.text, a[1], b[0])) for a, b in pairwise(edges))
        return list(accumulate(breaks, initial=0))


def _name(mention: Mention) -> str:
    return mention.text.removesuffix("'s").removesuffix("’s").strip()
