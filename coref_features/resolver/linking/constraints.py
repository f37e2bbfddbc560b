"""Evidence against links: what keeps two chains apart, however well a pair of them scores.

Each constraint has a name. To add one, record what it needs in a mention's `Profile`, and either
forbid a mark there or add a function to `COMPARISONS`.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from coref_features.resolver.document import Gender, Kind, Mention, Token
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.linking.profiles import WORDINGS_KEPT, Profile
from coref_features.resolver.linking.speakers import Speakers
from coref_features.resolver.mentions import animacy, modifiers, people
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.keys import family_of
from coref_features.resolver.mentions.personal_names import may_be_one_name
from coref_features.resolver.parsing.binding import local_subject
from coref_features.resolver.parsing.empty_it import is_surely_empty

_ANYTHING, _LIFELESS, _MINDLESS, _THEY = "anything", "lifeless", "mindless", "they"
_SURE = 0.5  # of a fact in the knowledge base
_SURE_CLASH = 0.8
_ONE_OF_TWO = "one of two people"

_Wording = tuple[str, modifiers.Modifiers]


def genders_differ(first: Profile, second: Profile) -> bool:
    return bool(first.gender and second.gender and first.gender is not second.gender)


def given_names_differ(first: Profile, second: Profile) -> bool:
    shared = first.given_names.keys() & second.given_names.keys()
    return not all(may_be_one_name(first.given_names[s], second.given_names[s]) for s in shared)


def speakers_differ(first: Profile, second: Profile) -> bool:
    return bool(first.speaker and second.speaker and first.speaker != second.speaker)


def quoted_speakers_differ(first: Profile, second: Profile) -> bool:
    if not first.speaker_stems and not second.speaker_stems:
        return False
    mine, theirs = (each.name_stems or each.speaker_stems for each in (first, second))
    has_quoted_side = not (first.name_stems and second.name_stems)
    return has_quoted_side and bool(mine and theirs) and mine.isdisjoint(theirs)


def modifiers_contrast(first: Profile, second: Profile) -> bool:
    return any(
        modifiers.contrast(mine, theirs)
        for noun in first.modifiers.keys() & second.modifiers.keys()
        for mine in first.modifiers[noun]
        for theirs in second.modifiers[noun]
    )


def countries_differ(first: Profile, second: Profile) -> bool:
    if not first.countries and not second.countries:
        return False
    mine, theirs = (each.countries | each.known_countries for each in (first, second))
    return bool(mine and theirs) and not modifiers.may_be_one_country(mine, theirs)


COMPARISONS: dict[str, Callable[[Profile, Profile], bool]] = {
    "gender": genders_differ,
    "given names": given_names_differ,
    "speakers": speakers_differ,
    "quotation": quoted_speakers_differ,
    "modifiers": modifiers_contrast,
    "countries": countries_differ,
}


def conflict(first: Profile, second: Profile) -> str | None:
    """The name of a constraint that keeps the two apart."""
    for one, other in [(first, second), (second, first)]:
        for mark in _shared(one.forbidden, other.marks):
            # Someone who has been "they" already may be so again.
            if one.forbidden[mark] != _ONE_OF_TWO or _THEY not in other.marks:
                return one.forbidden[mark]
    return next((name for name, differ in COMPARISONS.items() if differ(first, second)), None)


def as_seen_by(chain: Profile, others: Profile) -> Profile:
    """Only as much of a chain as can conflict with the others, so a long one is cheap to copy."""
    return replace(
        chain,
        marks={*_shared(chain.marks, others.forbidden), *_shared(chain.marks, [_THEY])},
        forbidden={mark: chain.forbidden[mark] for mark in _shared(chain.forbidden, others.marks)},
        modifiers={
            noun: chain.modifiers[noun] for noun in others.modifiers.keys() & chain.modifiers.keys()
        },
    )


def _shared(*both: Collection[Hashable]) -> Iterator[Hashable]:
    smaller, larger = sorted(both, key=len)
    return (mark for mark in smaller if mark in larger)


class Constraints:
    """Those of one document. A chain is given as rows of its table."""

    def __init__(self, table: MentionTable, knowledge: DocumentKnowledge | None = None) -> None:
        self._table, self._knowledge = table, knowledge
        self.speakers = Speakers(table.parsed)

    def conflict(self, first: Iterable[int], second: Iterable[int]) -> str | None:
        """The name of a constraint that keeps two chains apart."""
        return conflict(self.profile(*first), self.profile(*second))

    def may_join(self, first: Iterable[int], second: Iterable[int]) -> bool:
        return self.conflict(first, second) is None

    def profile(self, row: int, *others: int) -> Profile:
        """A new one each time, so the caller may add to it."""
        mention = self._table.mentions[row]
        profile = Profile.of(mention)
        profile.marks |= {_ANYTHING, (mention.head, mention.is_coordination)}
        self.speakers.describe(mention, profile)
        if mention.kind is Kind.PRONOUN:
            self._describe_pronoun(mention, profile)
        else:
            self._describe_noun(row, profile)
        for other in others:
            profile.add(self.profile(other))
        return profile

    def order(self, sureness: Mapping[int, float]) -> list[int]:
        """The order of the text, but of two links that may exclude each other, the surer is first.

        So «"He lost," Lang said» waits until Lang has his chain, and a doubtful link from "the
        guard" does not take the name that "her" needs in "The guard stopped her".
        """
        rows: dict[Token | None, int] = {m.head: n for n, m in enumerate(self._table.mentions)}
        places = {row: (row, False) for row in range(len(self._table))}
        for row, mention in enumerate(self._table.mentions):
            if speaker := self.speakers.spoken_of_by(mention):
                places[row] = max(row, rows.get(speaker, row)), True
            elif mention.kind is Kind.PRONOUN:
                subject = rows.get(local_subject(mention.head), row)
                is_noun = self._table.mentions[subject].kind is Kind.NOMINAL
                if is_noun and subject < row and sureness.get(subject, 1) < sureness.get(row, 0):
                    places[subject] = row, True
        return sorted(places, key=places.__getitem__)

    def _describe_pronoun(self, mention: Mention, profile: Profile) -> None:
        head, parsed = mention.head, self._table.parsed
        if is_surely_empty(head, parsed.tokens):
            profile.forbidden[_ANYTHING] = "empty it"
        if subject := local_subject(head):
            profile.forbidden[subject, subject.child("conj") is not None] = "binding"
        if mention.gender in (Gender.MASCULINE, Gender.FEMININE):
            profile.forbidden[_LIFELESS] = "animacy"
        elif family_of(mention) == "they":
            profile.marks.add(_THEY)
            if animacy.has_a_mind(head):
                profile.forbidden[_MINDLESS] = "animacy"
            for person in people.people_before(parsed, head):
                profile.forbidden.setdefault((person, False), _ONE_OF_TWO)

    def _describe_noun(self, row: int, profile: Profile) -> None:
        mention = self._table.mentions[row]
        if mention.head.dep == "appos":
            profile.marks.add((mention.head.head, False))
        verb = mention.head.head if mention.head.dep == "dobj" else None
        if verb and (subject := verb.child("nsubj")):
            profile.forbidden[subject, subject.child("conj") is not None] = "binding"
        if not self._is_known_as_animate(row):
            if animacy.is_lifeless(mention):
                profile.marks.add(_LIFELESS)
            if animacy.is_mindless(mention):
                profile.marks.add(_MINDLESS)
        if (own := modifiers.modifiers_of(mention)).words:
            profile.modifiers[modifiers.noun_of(mention)] = [own]
            wording = modifiers.noun_of(mention), own
            profile.marks.add(wording)
            profile.forbidden |= dict.fromkeys(self._known_clashes.get(wording, ()), "modifiers")
        profile.countries = modifiers.countries_of(mention)
        profile.known_countries = self._known_countries.get(row, frozenset())

    def _is_known_as_animate(self, row: int) -> bool:
        """A user's own "host" may be a person, whatever the word list says."""
        if self._knowledge is None:
            return False
        return bool(self._knowledge.of_mentions["agreement_animate"][row] > _SURE)

    @cached_property
    def _known_clashes(self) -> dict[_Wording, list[_Wording]]:
        """Earlier wordings of each noun that the knowledge base opposes: "acute" to "chronic"."""
        if self._knowledge is None:
            return {}
        wordings: dict[int, _Wording] = {}
        recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=WORDINGS_KEPT))
        pairs = []
        for row, mention in enumerate(self._table.mentions):
            if mention.kind is Kind.NOMINAL and (own := modifiers.modifiers_of(mention)).words:
                wordings[row] = (noun := modifiers.noun_of(mention)), own
                pairs += [(n, row) for n in recent[noun] if modifiers.diverge(wordings[n][1], own)]
                recent[noun].append(row)
        clashes = defaultdict(list)
        if pairs:
            confidences = self._knowledge.modifier_clash(np.array(pairs))
            for earlier, later in compress(pairs, confidences > _SURE_CLASH):
                clashes[wordings[later]].append(wordings[earlier])
        return clashes

    @cached_property
    def _known_countries(self) -> dict[int, frozenset[str]]:
        """Of each name's entity. They are asked for only if some description has a country."""
        mentions = self._table.mentions
        if self._knowledge is None or not any(map(modifiers.countries_of, mentions)):
            return {}
        rows = [n for n, m in enumerate(mentions) if m.kind is Kind.NAME and not m.is_coordination]
        return {
            row: frozenset(entity.countries)
            for row, entity in zip(rows, self._knowledge.entities(rows), strict=True)
            if (entity.confidence or 0) > _SURE
        }
