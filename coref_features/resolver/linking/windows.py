"""What the searches over whole chains share: a window of anaphors at a time, so time is linear.

The chains before a window are settled. A search proposes the window's links, and each is then
checked as best-first would check it.
"""

from collections.abc import Callable, Iterator, Mapping

from coref_features.resolver.document import Mention
from coref_features.resolver.learning.boosting import Floats, Indices
from coref_features.resolver.linking.clustering import (
    Candidate,
    Choice,
    LinkThresholds,
    agrees,
    attach_pronoun_chains,
    best_chain,
    likely_candidates,
)
from coref_features.resolver.linking.constraints import Constraints, as_seen_by, conflict
from coref_features.resolver.linking.partition import Partition
from coref_features.resolver.linking.profiles import Profile

WINDOW = 50  # anaphors
_LEAST_LEFT = 0.01  # of an anaphor's chances, once the forbidden chains are taken out


class Window:
    """Some anaphors in the order of the text, and the settled chains that they might join."""

    def __init__(
        self,
        mentions: list[Mention],
        chains: Partition,
        candidates: Mapping[int, list[Candidate]],
        thresholds: LinkThresholds,
    ) -> None:
        self.mentions, self.candidates = mentions, candidates
        self.thresholds = {anaphor: thresholds.of(mentions[anaphor]) for anaphor in candidates}
        antecedents = (each.antecedent for found in candidates.values() for each in found)
        # Each mention's settled chain. An anaphor of the window is alone in its own.
        self.roots = {row: chains.find(row) for row in (*candidates, *antecedents)}
        self.roots |= {root: root for root in self.roots.values()}
        anaphors = Profile.union(map(chains.profile, candidates))
        self.profiles = {
            root: as_seen_by(chains.profile(root), anaphors) for root in set(self.roots.values())
        } | {anaphor: chains.profile(anaphor) for anaphor in candidates}

    def allows(self, anaphor: int, antecedent: int, chain: Profile) -> bool:
        """Whether the anaphor may join this chain by way of that antecedent."""
        return _allows(self.profiles[anaphor], chain, self.mentions[antecedent])


# For each anaphor that it links, the candidate.
Search = Callable[[Window], Mapping[int, Candidate]]


def in_windows(
    search: Search,
    mentions: list[Mention],
    pairs: Indices,
    scores: Floats,
    thresholds: LinkThresholds,
    constraints: Constraints | None = None,
) -> list[Choice]:
    chains = Partition(mentions, constraints)
    choices = []
    for candidates in _windows(likely_candidates(pairs, scores, thresholds)):
        proposed = search(Window(mentions, chains, candidates, thresholds))
        for anaphor, chosen in sorted(proposed.items()):
            chance = _chance(mentions, chains, anaphor, candidates[anaphor], chosen)
            if chance is None:
                continue
            own = best_chain(mentions, chains, anaphor, candidates[anaphor])
            remark = ""
            if own and chains.find(own.antecedent) != chains.find(chosen.antecedent):
                remark = f"the search chose it over “{mentions[own.antecedent].text}”"
                remark += ", whose chain is likelier for this anaphor alone"
            elif chance < thresholds.of(mentions[anaphor]):
                remark = "the search chose it, though alone it falls short of the threshold"
            choices.append(Choice(chosen.row, chance, remark))
            chains.join(chosen.antecedent, anaphor)
    return sorted(choices + attach_pronoun_chains(mentions, chains, pairs, scores))


def _windows(candidates: Mapping[int, list[Candidate]]) -> Iterator[dict[int, list[Candidate]]]:
    anaphors = sorted(candidates)
    for start in range(0, len(anaphors), WINDOW):
        yield {anaphor: candidates[anaphor] for anaphor in anaphors[start : start + WINDOW]}


def _allows(own: Profile, chain: Profile, antecedent: Mention) -> bool:
    return agrees(own, chain, antecedent) and conflict(own, chain) is None


def _chance(
    mentions: list[Mention],
    chains: Partition,
    anaphor: int,
    candidates: list[Candidate],
    chosen: Candidate,
) -> float | None:
    """That of the chosen chain among those that are allowed. None if the link is not allowed."""
    own, root = chains.profile(anaphor), chains.find(chosen.antecedent)
    total, left = 0.0, 1.0
    for candidate in candidates:
        if not _allows(own, chains.profile(candidate.antecedent), mentions[candidate.antecedent]):
            if candidate == chosen:
                return None
            left -= candidate.chance
        elif chains.find(candidate.antecedent) == root:
            total += candidate.chance
    return min(total / max(left, _LEAST_LEFT), 1.0)
