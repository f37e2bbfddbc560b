"""Features from verbs that share an argument: one who is kidnapped is later released."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.groups.corrections import block_reasons, is_blocked
from coref_features.groups.lexical import FACT_COLUMNS, fact_reasons, term_bags
from coref_features.limits import MENTION_CHARACTERS
from coref_features.lookup.bags import (
    Bag,
    Bags,
    Column,
    Indices,
    highest,
    number,
    term_keys,
    where_known,
)
from coref_features.lookup.batch import Batch
from coref_features.mentions import Mention
from coref_features.results import Reason
from extractors.base.terms import term_id
from kb.read.knowledge import Knowledge
from kb.schema.relations import ROLE_PAIRS

_ROLES = ("subject", "object")


def _load_facts(batch: Batch, verbs: list[int]) -> dict[int, Bag]:
    return term_bags(batch.knowledge.fact_rows(verbs, ROLE_PAIRS))


def _slot_keys(verb_keys: NDArray[np.int64], roles: Indices) -> NDArray[np.int64]:
    """The role takes the place of the key's last bit."""
    return verb_keys & ~1 | roles


class RolesData:
    """A unit is a slot: a verb with one of `_ROLES`, such as the object of "kidnap"."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        slots, self.unit = number(
            (m.verb, _ROLES.index(m.role)) if m.verb and m.role in _ROLES else None
            for m in batch.mentions
        )
        ids = [term_id(verb[:MENTION_CHARACTERS], False) for verb, _ in slots]
        self.verbs = np.array(ids, dtype=np.int64)
        self.roles = np.array([role for _, role in slots], dtype=np.intp)
        self.keys = _slot_keys(term_keys(self.verbs), self.roles)

    @cached_property
    def facts(self) -> Bags:
        """Those of each slot's verb, in either role."""
        verbs = self.verbs.tolist()
        return Bags.join(list(map(self.batch.load(_load_facts, verbs).get, verbs)), FACT_COLUMNS)

    @cached_property
    def is_term(self) -> NDArray[np.bool_]:
        verbs = self.verbs.tolist()
        counts = self.batch.ask(Knowledge.term_counts, verbs)
        return np.array([verb in counts for verb in verbs], dtype=bool)

    @cached_property
    def partners(self) -> Bags:
        """For each slot, the later slots that its filler takes. It is its own surest partner."""
        facts, size = self.facts, len(self.verbs)
        own_role, later_role = np.divmod(facts["relation"].astype(np.intp) - ROLE_PAIRS[0], 2)
        mine = own_role == self.roles[facts.owner]
        owner = np.concatenate([facts.owner[mine], np.arange(size)])
        keys = np.concatenate([_slot_keys(facts.keys, later_role)[mine], self.keys])
        values = np.concatenate([facts["confidence"][mine], np.ones(size)])
        order = owner.argsort(kind="stable")
        return Bags.of(np.bincount(owner).tolist(), keys[order], values[order], ["confidence"])

    @cached_property
    def lengths(self) -> NDArray[np.floating]:
        return np.sqrt(np.bincount(self.partners.owner, self.partners["confidence"] ** 2))

    def relations(self, earlier: Indices | int, later: Indices | int) -> Indices:
        """Places in `ROLE_PAIRS`."""
        return 2 * self.roles[earlier] + self.roles[later]

    def pairs(self, antecedents: Indices, anaphors: Indices) -> "RolePairs":
        return RolePairs(self, antecedents, anaphors)

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        verbs = int(self.verbs[antecedent]), int(self.verbs[anaphor])
        relation = ROLE_PAIRS[self.relations(antecedent, anaphor)]
        yield from block_reasons(
            self.batch, group, relation, [verbs], ["next", "shared", "similar"]
        )
        pair = self.pairs(np.array([antecedent]), np.array([anaphor]))
        if pair.shared[0] > 0:
            yield from self._stated(antecedent, verbs[1], self.roles[anaphor], "next", "shared")
            yield from self._stated(anaphor, verbs[0], self.roles[antecedent], "shared")
        elif pair.similar[0] > 0 and antecedent != anaphor:
            yield from self._common_partner(antecedent, anaphor)

    def _stated(self, slot: int, verb: int, role: int, *features: str) -> Iterator[Reason]:
        fed = {ROLE_PAIRS[2 * self.roles[slot] + role]: (*features, "similar")}
        found = fact_reasons(self.batch, group, [int(self.verbs[slot])], [verb], fed)
        return (reason for _, reason in found)

    def _common_partner(self, first: int, second: int) -> Iterator[Reason]:
        """The two facts that add most to the slots' likeness."""
        partners = self.partners
        _, left, right = partners.meet(np.array([first]), partners, np.array([second]))
        products = partners["confidence"][left] * partners["confidence"][right]
        key = partners.keys[left[products.argmax()]]
        # A bag has only keys, so the verb is found again among the facts.
        others = self.batch.knowledge.fact_rows([int(self.verbs[first])], ROLE_PAIRS).other
        for verb in np.unique(others[_slot_keys(term_keys(others), key & 1) == key]).tolist():
            for slot in (first, second):
                yield from self._stated(slot, verb, key & 1)


class RolePairs:
    def __init__(self, slots: RolesData, antecedents: Indices, anaphors: Indices) -> None:
        self._slots, self._a, self._b = slots, antecedents, anaphors
        self._is_blocked = np.zeros(len(antecedents), dtype=bool)
        places = slots.relations(antecedents, anaphors)
        for place, relation in enumerate(ROLE_PAIRS):
            at = np.flatnonzero(places == place)
            verbs = slots.verbs[antecedents[at]], slots.verbs[anaphors[at]]
            self._is_blocked[at] = is_blocked(slots.batch, relation, *verbs)

    def _is_known(self, earlier: Indices, later: Indices) -> NDArray[np.bool_]:
        return (self._slots.facts.sizes[earlier] > 0) & self._slots.is_term[later]

    def _confidence(self, earlier: Indices, later: Indices) -> Column:
        slots = self._slots
        pair, entry = slots.partners.find(earlier, slots.keys[later])
        values = highest(len(earlier), pair, slots.partners["confidence"][entry])
        # No fact is mined of a verb and itself.
        is_known = self._is_known(earlier, later) & (slots.verbs[earlier] != slots.verbs[later])
        return where_known(is_known, values)

    def _unless_blocked(self, values: Column) -> Column:
        values[self._is_blocked] = 0
        return values

    @cached_property
    def next(self) -> Column:
        return self._unless_blocked(self._confidence(self._a, self._b))

    @cached_property
    def shared(self) -> Column:
        return self._unless_blocked(np.fmax(self.next, self._confidence(self._b, self._a)))

    @cached_property
    def similar(self) -> Column:
        a, b, partners, lengths = self._a, self._b, self._slots.partners, self._slots.lengths
        pair, left, right = partners.meet(a, partners, b)
        products = partners["confidence"][left] * partners["confidence"][right]
        cosines = np.minimum(np.bincount(pair, products, len(a)) / (lengths[a] * lengths[b]), 1)
        is_known = self._is_known(a, b) | self._is_known(b, a)
        return self._unless_blocked(where_known(is_known, cosines))


group = Group("roles", RolesData)
_ARRESTED = Mention("a man", verb="arrest", role="object")
_CHARGED = Mention("he", verb="charge", role="object")


@group.feature("0 to 1", _ARRESTED, _CHARGED)
def next_(pairs: RolePairs) -> Column:
    """The confidence that what has the antecedent's verb and role later has the anaphor's."""
    return pairs.next


@group.feature("0 to 1", _CHARGED, _ARRESTED)
def shared(pairs: RolePairs) -> Column:
    """The same, in whichever order is surer."""
    return pairs.shared


@group.feature("0 to 1", Mention("a man", verb="detain", role="object"), _ARRESTED)
def similar(pairs: RolePairs) -> Column:
    """The cosine of the two places' lists of later verbs and roles, each with itself in its list.
    So unseen pairs have a score, and the same verb and role has 1."""
    return pairs.similar
