"""Luo et al. 2004: a beam search of the Bell tree, whose leaves are the partitions of the mentions.

Each anaphor joins a chain or starts one, and a path scores the product of those decisions. So a
doubtful link is undone if it keeps a later, surer one from being made.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from coref_features.resolver.linking.clustering import Candidate
from coref_features.resolver.linking.profiles import Profile
from coref_features.resolver.linking.windows import Window

_BEAM = 8
# A path is dropped once the best one is this many times as likely.
_MARGIN = math.log(100)
_LEAST_CHANCE = 1e-3


class _Path(NamedTuple):
    score: float  # a logarithm
    links: dict[int, Candidate]
    roots: dict[int, int]  # for each linked anaphor
    profiles: dict[int, Profile]  # by root, of the chains that have grown


class _Step(NamedTuple):
    score: float
    path: _Path
    link: Candidate | None


def search(window: Window) -> dict[int, Candidate]:
    beam = [_Path(0.0, {}, {}, {})]
    for anaphor in window.candidates:
        steps = (step for path in beam for step in _steps(window, path, anaphor))
        best = nlargest(_BEAM, steps, key=lambda step: step.score)
        beam = [_take(window, anaphor, s) for s in best if s.score >= best[0].score - _MARGIN]
    return beam[0].links


def _steps(window: Window, path: _Path, anaphor: int) -> Iterator[_Step]:
    """A chain scores as its best member does."""
    allowed = defaultdict(list)
    for candidate in window.candidates[anaphor]:
        _, chain = _chain(window, path, candidate.antecedent)
        if window.allows(anaphor, candidate.antecedent, chain):
            allowed[chain].append(candidate)
    for best in map(max, allowed.values()):
        yield _Step(path.score + math.log(best.chance), path, best)
    # Luo's start penalty, set so that a lone candidate is taken just if it passes the threshold.
    threshold = window.thresholds[anaphor]
    alone = max(1 - sum(each.chance for each in window.candidates[anaphor]), _LEAST_CHANCE)
    yield _Step(path.score + math.log(alone * threshold / (1 - threshold)), path, None)


def _take(window: Window, anaphor: int, step: _Step) -> _Path:
    """Paths share what they have in common, so nothing is changed in place."""
    score, path, link = step
    if link is None:
        return path._replace(score=score)
    root, chain = _chain(window, path, link.antecedent)
    grown = Profile.union([chain, window.profiles[anaphor]])
    return _Path(
        score,
        path.links | {anaphor: link},
        path.roots | {anaphor: root},
        path.profiles | {root: grown},
    )


def _chain(window: Window, path: _Path, row: int) -> tuple[int, Profile]:
    root = path.roots.get(row, window.roots[row])
    return root, path.profiles.get(root, window.profiles[root])
