"""Denis and Baldridge 2007: anaphoricity and links, decided together by an integer programme.

There is a variable for each pair and for each anaphor, which is anaphoric just if it has one link.
The constraints on chains are too many to list, so those that a solution breaks are added to the
programme, which is then solved again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array

from coref_features.resolver.linking.clustering import Candidate
from coref_features.resolver.linking.constraints import conflict
from coref_features.resolver.linking.profiles import Profile
from coref_features.resolver.linking.windows import Window

# After so many solutions, the links that still break a constraint are dropped.
_MOST_ROUNDS = 10
_MOST_NODES = 200  # of one solution's branch and bound
_SUREST = 0.999

Links = dict[int, Candidate]
# Rows of pairs of which at most so many may be linked.
Cut = tuple[list[int], int]


def search(window: Window) -> Links:
    cuts: list[Cut] = []
    links: Links = {}
    for _ in range(_MOST_ROUNDS):
        if (solved := _solve(window, cuts)) is None:
            break
        links = solved
        if not (broken := list(_broken(window, links))):
            break
        cuts += broken
    return links


def _solve(window: Window, cuts: Sequence[Cut]) -> Links | None:
    """A variable gains the log odds of its being 1, less those of the anaphor's threshold."""
    # Importing these would add a third to the start of every resolver.
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.special import logit

    pairs = [
        (anaphor, each)
        for anaphor, found in window.candidates.items()
        for each in found
        if window.allows(anaphor, each.antecedent, window.profiles[window.roots[each.antecedent]])
    ]
    of_pair = {each.row: column for column, (_, each) in enumerate(pairs)}
    of_anaphor = {anaphor: n for n, anaphor in enumerate(window.candidates)}
    chances = [each.chance for _, each in pairs]
    chances += [sum(each.chance for each in found) for found in window.candidates.values()]
    thresholds = [window.thresholds[row] for row in (*(row for row, _ in pairs), *of_anaphor)]
    gains = logit(np.minimum(chances, _SUREST)) - logit(thresholds)

    size = len(of_anaphor)
    cells = [(of_anaphor[anaphor], column, 1) for column, (anaphor, _) in enumerate(pairs)]
    cells += [(n, len(pairs) + n, -1) for n in range(size)]
    for n, (rows, _) in enumerate(cuts, size):
        cells += [(n, of_pair[row], 1) for row in rows if row in of_pair]
    at_rows, at_columns, values = zip(*cells, strict=True)
    matrix = coo_array((values, (at_rows, at_columns)), shape=(size + len(cuts), len(gains)))
    solution = milp(
        -gains,
        integrality=np.ones(len(gains)),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix, 0, [0] * size + [most for _, most in cuts]),
        options={"node_limit": _MOST_NODES},
    ).x
    if solution is None:
        return None
    return dict(pair for pair, value in zip(pairs, solution, strict=False) if value > 0.5)


def _broken(window: Window, links: Links) -> Iterator[Cut]:
    """For each link that its chain forbids: not that one together with those that are to blame."""
    roots, profiles = dict(window.roots), dict(window.profiles)
    members: dict[int, list[int]] = defaultdict(list)
    for anaphor, link in links.items():
        root, own = roots[link.antecedent], window.profiles[anaphor]
        if window.allows(anaphor, link.antecedent, profiles[root]):
            roots[anaphor], profiles[root] = root, Profile.union([profiles[root], own])
            members[root].append(anaphor)
            continue
        rivals = (m for m in (*members[root][::-1], root) if conflict(own, window.profiles[m]))
        rival = next(rivals, None)
        for other in window.candidates[anaphor]:
            if roots[other.antecedent] != root:
                continue
            if rival is not None:
                way = _way_up(window, links, root, rival)
                blamed = way ^ _way_up(window, links, root, other.antecedent)
            elif other == link:  # no one member forbids it
                blamed = {links[member].row for member in members[root]}
            else:
                continue
            yield [other.row, *sorted(blamed)], len(blamed)


def _way_up(window: Window, links: Links, root: int, mention: int) -> set[int]:
    """The rows of the links that lead from a mention to the root of its chain."""
    rows = set()
    while window.roots[mention] != root:
        rows.add(links[mention].row)
        mention = links[mention].antecedent
    return rows
