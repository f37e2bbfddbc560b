"""Features from verbs that share an argument: one who is kidnapped is later released."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coref_features.groups.base import Group
from coref_features.groups.corrections import block_reasons, denials_of
from coref_features.groups.lexical import fact_reasons
from coref_features.groups.records import Mask, Pairs, Records, Units, Weights
from coref_features.limits import MENTION_CHARACTERS
from coref_features.lookup.bags import (
    Column,
    clip,
    greater,
    number,
    term_key,
    where_known,
    zero_where,
)
from coref_features.lookup.batch import Batch
from coref_features.mentions import Mention
from coref_features.results import Reason
from extractors.base.terms import term_id
from kb.read.knowledge import Knowledge
from kb.schema.relations import ROLE_PAIRS, Relation

_ROLES = ("subject", "object")
_WHOLE = 10_000  # confidences have four digits


class Slot(NamedTuple):
    """A verb with one of `_ROLES`, such as the object of "kidnap"."""

    verb: int
    role: int

    @property
    def key(self) -> int:
        """The role takes the place of the last bit of the verb's key."""
        return term_key(self.verb) & ~1 | self.role

    def relation(self, later: "Slot") -> Relation:
        return ROLE_PAIRS[2 * self.role + later.role]


class SlotRecord(NamedTuple):
    verb: int
    is_term: bool
    has_facts: bool  # its verb has, in either role
    is_corrected: bool
    itself: Weights
    partners: Weights  # the confidence in each later slot that its filler takes
    vector: Weights  # the same as whole numbers, with itself as its surest partner
    length: np.float32


def _load_partners(batch: Batch, verbs: list[int]) -> dict[Slot, dict[Slot, float]]:
    rows = batch.knowledge.fact_rows(verbs, ROLE_PAIRS)
    owners = np.repeat(rows.terms, rows.sizes).tolist()
    partners: dict[Slot, dict[Slot, float]] = defaultdict(dict)
    for verb, other, values in zip(owners, rows.other.tolist(), rows.values.tolist(), strict=True):
        role, later_role = divmod(int(values[0]) - ROLE_PAIRS[0], 2)
        partners[Slot(verb, role)][Slot(other, later_role)] = values[1]
    return partners


def _load_records(batch: Batch, slots: list[Slot]) -> dict[Slot, SlotRecord]:
    verbs = list({slot.verb for slot in slots})
    partners, counts = _load_partners(batch, verbs), batch.ask(Knowledge.term_counts, verbs)
    with_facts, denials, records = {slot.verb for slot in partners}, denials_of(batch), {}
    for slot in slots:
        own = {later.key: confidence for later, confidence in partners.get(slot, {}).items()}
        vector: Weights = {key: round(sure * _WHOLE) for key, sure in (own | {slot.key: 1}).items()}
        records[slot] = SlotRecord(
            verb=slot.verb,
            is_term=slot.verb in counts,
            has_facts=slot.verb in with_facts,
            is_corrected=denials.concern([slot.verb]),
            itself={slot.key: 1},
            partners=own,
            vector=vector,
            length=np.float32(math.hypot(*vector.values())),
        )
    return records


class RolesData:
    """A unit is a `Slot`."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        places, self.unit = number(
            [(m.verb, m.role) if m.verb and m.role in _ROLES else None for m in batch.mentions]
        )
        self.slots = [
            Slot(term_id(verb[:MENTION_CHARACTERS], False), _ROLES.index(role))
            for verb, role in places
        ]

    @cached_property
    def records(self) -> Records[SlotRecord]:
        found = self.batch.load(_load_records, self.slots)
        return Records([found[slot] for slot in self.slots])

    def is_blocked(self, antecedent: int, anaphor: int) -> bool:
        first, second = self.slots[antecedent], self.slots[anaphor]
        return denials_of(self.batch).block(first.relation(second), [first.verb], [second.verb])

    def pairs(self, antecedents: Units, anaphors: Units) -> "RolePairs":
        units = self.records.between(antecedents, anaphors)
        return RolePairs(units, units.test(units.a.is_corrected, self.is_blocked))

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        first, second = self.slots[antecedent], self.slots[anaphor]
        features, pair = ["next", "shared", "similar"], self.pairs(antecedent, anaphor)
        verbs = [(first.verb, second.verb)]
        yield from block_reasons(self.batch, group, first.relation(second), verbs, features)
        if shared(pair) > 0:
            yield from self._stated(first, second, "next", "shared")
            yield from self._stated(second, first, "shared")
        elif similar(pair) > 0 and first != second:
            # The two facts that add most to the slots' likeness.
            partners = _load_partners(self.batch, [first.verb, second.verb])
            mine, theirs = partners[first], partners[second]
            common = sorted(mine.keys() & theirs.keys(), key=lambda s: (-mine[s] * theirs[s], s))
            for later in common[:1]:
                yield from (*self._stated(first, later), *self._stated(second, later))

    def _stated(self, earlier: Slot, later: Slot, *features: str) -> Iterator[Reason]:
        fed = {earlier.relation(later): (*features, "similar")}
        found = fact_reasons(self.batch, group, [earlier.verb], [later.verb], fed)
        return (reason for _, reason in found)


class RolePairs(NamedTuple):
    units: Pairs
    is_blocked: Mask


def _is_known(units: Pairs) -> Mask:
    return units.a.has_facts & units.b.is_term


def _confidence(units: Pairs) -> Column:
    # No fact is mined of a verb and itself.
    is_known = _is_known(units) & (units.a.verb != units.b.verb)
    return where_known(is_known, units.best("partners", "itself"))


group = Group("roles", RolesData, one_by_one=True)
_ARRESTED = Mention("a man", verb="arrest", role="object")
_CHARGED = Mention("he", verb="charge", role="object")


@group.feature("0 to 1", _ARRESTED, _CHARGED)
def next_(pairs: RolePairs) -> Column:
    """The confidence that what has the antecedent's verb and role later has the anaphor's."""
    return zero_where(pairs.is_blocked, _confidence(pairs.units))


@group.feature("0 to 1", _CHARGED, _ARRESTED)
def shared(pairs: RolePairs) -> Column:
    """The same, in whichever order is surer."""
    units = pairs.units
    return zero_where(pairs.is_blocked, greater(_confidence(units), _confidence(units.back())))


@group.feature("0 to 1", Mention("a man", verb="detain", role="object"), _ARRESTED)
def similar(pairs: RolePairs) -> Column:
    """The cosine of the two places' lists of later verbs and roles, each with itself in its list.
    So unseen pairs have a score, and the same verb and role has 1."""
    units = pairs.units
    cosine = clip(units.total("vector", "vector") / (units.a.length * units.b.length), 0, 1)
    is_known = _is_known(units) | _is_known(units.back())
    return zero_where(pairs.is_blocked, where_known(is_known, cosine))
