"""The stage itself: it adds, moves and drops the links of descriptions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from coref_features.resolver.descriptions.candidates import Candidates
from coref_features.resolver.descriptions.phrases import Phrases, name_of
from coref_features.resolver.descriptions.scoring import Combination
from coref_features.resolver.document import Link, Span
from coref_features.resolver.learning.boosting import Floats, Groups

_LEAST_CHANCE = 0.02  # a candidate below this is not checked for conflicts
_MOST_COMPARED = 16  # mentions of either side

# Whether two lists of mentions may be one chain.
MayJoin = Callable[[Sequence[Span], Sequence[Span]], bool]


@dataclass(frozen=True)
class Revision:
    links: list[Link]
    # For each link that the stage made, its row among the candidates.
    made: dict[Link, int]


def revise(
    phrases: Phrases,
    links: Sequence[Link],
    candidates: Candidates,
    scores: Floats,
    combination: Combination,
    may_join: MayJoin,
) -> Revision:
    """Descriptions are taken in order, since one may follow another."""
    chains = _Chains(phrases, links, may_join)
    groups = Groups(candidates.description)
    chances = groups.softmax(scores, may_abstain=True)
    own = {link.anaphor: link for link in links}
    dropped: set[Link] = set()
    made: dict[Link, int] = {}
    ranges = zip(groups.starts, [*groups.starts[1:], len(scores)], strict=True)
    rows_of = {int(candidates.description[start]): range(start, end) for start, end in ranges}
    for description in phrases.descriptions:
        span = phrases.mentions[description].span
        old = own.get(span)
        current = chains.joined(phrases.rows[old.antecedent]) if old else None
        by_chain = chains.allowed(description, candidates, rows_of.get(description, ()), chances)
        best = max(by_chain, key=by_chain.__getitem__, default=None)
        if best is not None and best != current and by_chain[best][0] >= combination.link:
            chance, row = by_chain[current := best]
            made[Link(span, phrases.mentions[candidates.latest[row]].span, chance)] = row
            dropped.update([old] if old else [])
        elif old and current in by_chain:
            chance, row = by_chain[current]
            if chance < combination.unlink and candidates.columns["is_named"][row]:
                dropped.add(old)
                current = None
            elif chance > old.score:  # the stage agrees, and is surer
                made[replace(old, score=chance)] = row
                dropped.add(old)
        chains.join(description, current)
    kept = [link for link in links if link not in dropped]
    return Revision(sorted([*kept, *made], key=lambda link: link.anaphor), made)


class _Chains:
    """Which chain each description has joined so far, and which it could."""

    def __init__(self, phrases: Phrases, links: Sequence[Link], may_join: MayJoin) -> None:
        self._phrases, self._may_join = phrases, may_join
        self._joined = {row: row for row in phrases.descriptions}
        self._members: dict[int, list[int]] = defaultdict(list)
        for row, chain in enumerate(phrases.chain):
            self._members[chain].append(row)
        self._followers: dict[int, list[int]] = defaultdict(list)
        for link in links:
            if (anaphor := phrases.rows[link.anaphor]) not in self._joined:
                self._followers[phrases.rows[link.antecedent]].append(anaphor)

    def joined(self, row: int) -> int:
        return self._joined.get(row, self._phrases.chain[row])

    def join(self, description: int, chain: int | None) -> None:
        self._joined[description] = description if chain is None else chain

    def allowed(
        self, description: int, candidates: Candidates, rows: Sequence[int], chances: Floats
    ) -> dict[int, tuple[float, int]]:
        """Each chain's chance and row. Those that are ruled out leave their share to the rest."""
        found: dict[int, tuple[float, int]] = {}
        excluded = 0.0
        for row in rows:
            chain, chance = int(candidates.chain[row]), float(chances[row])
            if chance > _LEAST_CHANCE and not self._admits(chain, description):
                excluded, chance = excluded + chance, 0.0
            found[self.joined(chain)] = max((chance, row), found.get(self.joined(chain), (0, row)))
        rest = max(1 - excluded, 0.1)
        return {chain: (min(chance / rest, 1.0), row) for chain, (chance, row) in found.items()}

    def _admits(self, chain: int, description: int) -> bool:
        """What follows the description would join too, and may have another name."""
        mentions = self._phrases.mentions
        others = {self._phrases.chain[row] for row in self._followers[description]} - {chain}
        following = [row for other in others for row in self._members[other][:_MOST_COMPARED]]
        if name_of(mentions[chain]) and any(name_of(mentions[row]) for row in following):
            return False
        members = self._members[chain]
        before = int(np.searchsorted(members[: 4 * _MOST_COMPARED], description))
        near = members[: min(before, _MOST_COMPARED)]
        return self._may_join(
            [mentions[row].span for row in near],
            [mentions[row].span for row in (description, *following[:_MOST_COMPARED])],
        )
