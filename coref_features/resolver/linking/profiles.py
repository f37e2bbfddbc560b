"""What is settled of a chain's referent, so that two chains compare without comparing all pairs."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Self

from coref_features.resolver.document import Gender, Mention
from coref_features.resolver.mentions.modifiers import Modifiers
from coref_features.resolver.mentions.personal_names import given_name, name_stems

WORDINGS_KEPT = 4  # for each noun


@dataclass(eq=False, slots=True)
class Profile:
    """That of one mention, or of several that corefer."""

    size: int = 1
    gender: Gender = Gender.UNKNOWN
    given_names: dict[str, str] = field(default_factory=dict)  # by surname
    name_stems: set[str] = field(default_factory=set)
    # Keys for what it is: each of its heads, the speaker of a turn, a thing without a mind.
    marks: set[Hashable] = field(default_factory=set)
    # The marks that it cannot have, each with the name of the constraint that says so.
    forbidden: dict[Hashable, str] = field(default_factory=dict)
    modifiers: dict[str, list[Modifiers]] = field(default_factory=dict)  # by noun
    countries: frozenset[str] = frozenset()  # by its descriptions
    known_countries: frozenset[str] = frozenset()  # by the knowledge base, of its name
    speaker: str = ""  # which of the document's speakers it is
    speaker_stems: set[str] = field(default_factory=set)  # of the name that a quoted "I" has

    @classmethod
    def of(cls, mention: Mention) -> Self:
        """Its gender and name alone."""
        given = given_name(mention)
        return cls(
            gender=mention.gender,
            given_names={mention.head.lower: given} if given else {},
            name_stems=name_stems(mention),
        )

    @classmethod
    def union(cls, profiles: Iterable["Profile"]) -> Self:
        """A new one, which leaves those as they are."""
        whole = cls(size=0)
        for profile in profiles:
            whole.add(profile)
        return whole

    def add(self, other: "Profile") -> None:
        self.size += other.size
        self.gender = self.gender or other.gender
        for surname, given in other.given_names.items():
            self.given_names.setdefault(surname, given)
        self.name_stems |= other.name_stems
        self.marks |= other.marks
        self.forbidden |= other.forbidden
        for noun, wordings in other.modifiers.items():
            both = dict.fromkeys([*self.modifiers.get(noun, ()), *wordings])
            self.modifiers[noun] = list(both)[:WORDINGS_KEPT]
        self.countries |= other.countries
        self.known_countries |= other.known_countries
        self.speaker = self.speaker or other.speaker
        self.speaker_stems |= other.speaker_stems
