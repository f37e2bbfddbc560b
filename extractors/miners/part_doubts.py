"""Counts the reasons to doubt that one noun names a part of another.

"Of", "has", "with" and the genitive join nouns in every sort of relation. Outside an encyclopedia
few of their matches are parts, so the two nouns have to be of kinds that fit.
"""

from typing import NamedTuple

import numpy as np

from extractors.analyser.analysis import Analysis, Indices, Mask
from extractors.english import noun_classes
from extractors.english.noun_kinds import MATTER, OBJECTS, Kind
from extractors.english.part_nouns import PARTS_BY_WHOLE
from extractors.patterns.kinds import phrase_kinds
from extractors.patterns.marks import REJECTED

# These say "part" themselves, so they can be believed of any two nouns.
_EXPLICIT = ("consists of", "contains", "fitted with", "part of")
# The usual kind of a part, and those of the wholes that it is at home in.
_FITTING_KINDS = (
    (Kind.BODY, Kind.BODY | Kind.ANIMAL | Kind.PERSON),
    (Kind.ARTIFACT, Kind.ARTIFACT),
    (Kind.ANIMAL, Kind.ANIMAL),
    (Kind.PLANT, Kind.PLANT),
    (MATTER, MATTER | Kind.BODY | Kind.PLANT | Kind.NATURE | Kind.ARTIFACT),
    (Kind.NATURE | Kind.PLACE, Kind.NATURE | Kind.PLACE),
)


class Wholes(NamedTuple):
    usual: Indices
    possible: Indices
    is_name: Mask


class PartDoubts:
    def __init__(self, analysis: Analysis) -> None:
        self._phrases, self._kinds = analysis.phrases, phrase_kinds(analysis)
        self._is_region = analysis.has_head(noun_classes.REGIONS)
        self._is_apart = analysis.has_head(noun_classes.NOT_PARTS_OF)
        self._usual_wholes = np.zeros(len(analysis.phrases), np.int32)
        for kinds, nouns in PARTS_BY_WHOLE:
            self._usual_wholes[analysis.has_head(nouns)] |= kinds

    def wholes(self, phrases: Indices) -> Wholes:
        kinds = self._kinds
        return Wholes(kinds.usual[phrases], kinds.possible[phrases], self._phrases.is_name[phrases])

    def count(self, pattern: str, part: Indices, whole: Wholes) -> Indices:
        """`part` holds phrases."""
        usual, possible = self._kinds.usual[part], self._kinds.possible[part]
        at_home = self._usual_wholes[part]
        is_typical = at_home & whole.usual > 0
        is_typical |= (usual == Kind.BODY) & (whole.usual & (Kind.BODY | Kind.ANIMAL) > 0)
        fits = (at_home & whole.possible > 0) | (at_home > 0) & (whole.possible == 0)
        for part_kinds, whole_kinds in _FITTING_KINDS:
            fits |= (usual & part_kinds > 0) & (whole.usual & whole_kinds > 0)
        is_solid = whole.usual & OBJECTS > 0
        is_region = self._is_region[part]
        fits |= is_region & is_solid

        if pattern == "made of":  # but not "calls made from viewers"
            is_stuff = (possible & MATTER > 0) & (whole.possible & ~OBJECTS == 0) | fits
            is_concrete = (usual & OBJECTS > 0) | (possible & MATTER > 0) | (possible == 0)
            return np.select(
                [is_stuff, is_concrete & (is_solid | (whole.possible == 0))], [0, 1], 2
            )
        if pattern in _EXPLICIT:
            is_concrete = (possible & OBJECTS > 0) & (whole.possible & OBJECTS > 0)
            both_named = self._phrases.is_name[part] & whole.is_name
            is_unknown = (possible == 0) | (whole.possible == 0)
            return np.select([is_typical | fits | both_named, is_concrete | is_unknown], [0, 1], 2)

        # Whatever a person has, only the body is made of parts.
        is_owner = (whole.usual & (Kind.PERSON | Kind.GROUP) > 0) & (whole.possible & OBJECTS == 0)
        is_owner |= (whole.usual == Kind.PERSON) | whole.is_name
        is_thing = (usual & OBJECTS > 0) | (possible == 0)
        may_be_solid = is_solid | (whole.possible & OBJECTS & ~MATTER > 0) | (whole.possible == 0)
        may_fit = is_thing & may_be_solid | (possible & OBJECTS > 0) & is_solid
        may_fit &= ~is_owner & (usual != Kind.PERSON)
        doubts = np.select([is_typical & ~is_region, fits, may_fit], [0, 1, 2], REJECTED)
        return np.where(self._is_apart[part] & ~is_typical, REJECTED, doubts)
