"""The tournament, or twin-candidate, model of Iida et al. 2003 and Yang et al. 2003 and 2005.

A classifier sees an anaphor with two candidates, and says whether the first beats the second.
If neither beats the other, neither is the antecedent, which is how a new entity is recognised.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coref_features.resolver.classic.shortlists import Shortlist, is_of_anaphor, pair_columns
from coref_features.resolver.document import Link, Reason
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import (
    Columns,
    Groups,
    Indices,
    TreeParameters,
    Trees,
)
from coref_features.resolver.linking.scorer import Pass
from coref_features.resolver.mentions.features import MentionTable

_PARAMETERS = TreeParameters(trees=120, leaves=24, rate=0.1, column_share=0.15, smallest_leaf=40)
_PLAYERS = 4
# A candidate plays if the first pass scores it within this much of its favourite.
_MARGIN = 1.5
_LEAST_WINS = 0.25
_BYE = -1


def fit(shortlists: Sequence[Shortlist], seed: int, threads: int) -> Trees:
    parts, labels = [], []
    for example, rows in shortlists:
        player, rival = _matches(rows)
        right = np.append(example.corefer(rows.pairs), False)
        closer = rows.pairs[player, 0] > rows.pairs[rival, 0]
        parts.append(_features(rows, player, rival))
        labels.append(right[player] & (~right[rival] | closer))
    parameters = replace(_PARAMETERS, seed=seed, threads=threads)
    return boosting.fit_classifier(boosting.concatenate(parts), np.concatenate(labels), parameters)


def resolve(table: MentionTable, rows: Pass, trees: Trees) -> list[Link]:
    """Everyone plays everyone, and the best record wins if it is good enough."""
    player, rival = _matches(rows)
    wins = boosting.sigmoid(trees.score(_features(rows, player, rival)))
    played = np.bincount(player, minlength=len(rows.pairs))
    record = np.bincount(player, wins, len(played)) / np.maximum(played, 1)
    champions = (Groups(rows.pairs[:, 1]).rank(record) == 0) & (record > _LEAST_WINS)
    links = []
    for row in np.flatnonzero(champions).tolist():
        antecedent, anaphor = (table.mentions[index].span for index in rows.pairs[row])
        reasons = (Reason("the best record in a tournament among the candidates"),)
        links.append(Link(anaphor, antecedent, float(record[row]), reasons=reasons))
    return links


def _matches(rows: Pass) -> tuple[Indices, Indices]:
    """Each ordered pair of an anaphor's best candidates. A lone candidate gets a bye."""
    groups = Groups(rows.pairs[:, 1])
    near_best = groups.largest(rows.offsets) - rows.offsets < _MARGIN
    players = np.flatnonzero(near_best & (groups.rank(rows.offsets) < _PLAYERS))
    matches: list[tuple[int, int]] = []
    for field in np.split(players, Groups(rows.pairs[players, 1]).starts[1:]):
        entrants = field.tolist()
        matches += [(a, b) for a in entrants for b in entrants if a != b] or [(entrants[0], _BYE)]
    player, rival = np.array(matches, dtype=np.intp).T
    return player, rival


def _features(rows: Pass, player: Indices, rival: Indices) -> Columns:
    """The player's features, and how far each exceeds the rival's."""
    columns = pair_columns(rows)
    own = boosting.select(columns, player)
    return own | {
        f"over_rival_{name}": np.where(rival == _BYE, np.nan, own[name] - values[rival])
        for name, values in columns.items()
        if not is_of_anaphor(name) and not name.endswith("_id")
    }
