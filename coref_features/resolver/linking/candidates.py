"""Which earlier mentions an anaphor is compared with: a bounded number, so time stays linear."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from heapq import nlargest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Kind, Mention
from coref_features.resolver.learning.boosting import Indices, column_names
from coref_features.resolver.mentions.features import DEFINITE, MentionTable

_CUE_KEYS = column_names(
    "lemma text stem initials acronym descriptor names speaker last_speaker named_speaker "
    "subject_ahead"
)
_KEPT_BY_CUE = 4
_TOPICS = 8
_TOPIC_DECAY = 0.99


def candidate_pairs(table: MentionTable, may_be_anaphor: NDArray[Any]) -> Indices:
    """Rows of (antecedent, anaphor), by anaphor and then nearest first.

    Candidates are the nearest mentions, the last few that share a cue however far back they are,
    and the last mention of each of the text's current topics.
    """
    if not len(table):
        return np.empty((0, 2), dtype=np.intp)
    keys = {name: table.keys[name].tolist() for name in _CUE_KEYS}
    recent: dict[Hashable, deque[int]] = defaultdict(lambda: deque(maxlen=_KEPT_BY_CUE))
    topics = _Topics()
    antecedents: list[int] = []
    counts = np.zeros(len(table), dtype=np.intp)
    for row, mention in enumerate(table.mentions):
        cues = list(_cues(mention, {name: values[row] for name, values in keys.items()}))
        if may_be_anaphor[row]:
            found = set(range(max(row - _window(mention), 0), row))
            for cue in cues:
                found.update(recent.get(cue, ()))
            if _is_definite(mention):
                found.update(topics.last_mentions())
            antecedents += sorted(found, reverse=True)
            counts[row] = len(found)
        for cue in cues:
            recent[cue].append(row)
        if mention.kind in (Kind.NAME, Kind.NOMINAL):
            topics.note(keys["lemma"][row], row, 1.5 if mention.kind is Kind.NAME else 1.0)
    anaphors = np.repeat(np.arange(len(table)), counts)
    pairs = np.column_stack([np.array(antecedents, dtype=np.intp), anaphors])
    return pairs[~crossing(table, pairs)]


def _is_definite(mention: Mention) -> bool:
    return mention.kind is not Kind.NOMINAL or mention.determiner in DEFINITE


def _window(mention: Mention) -> int:
    if mention.kind is Kind.PRONOUN:
        return 24 if mention.person == 3 else 10
    if mention.kind is Kind.NOMINAL:
        return 30 if _is_definite(mention) else 8
    return 4 if mention.kind is Kind.VERB else 14


def _cues(mention: Mention, keys: dict[str, Any]) -> Iterator[Hashable]:
    yield "word", keys["lemma"]
    yield "text", keys["text"]
    if mention.person < 3:
        yield "speaker", keys["speaker"], keys["lemma"]
        yield "speaker", keys["speaker" if mention.person == 1 else "last_speaker"]
    if keys["named_speaker"]:
        yield "speaker", keys["named_speaker"]
    if mention.kind is Kind.PRONOUN:
        if mention.head.lower in ("he", "him", "his", "she", "her"):
            yield "person"
        if keys["subject_ahead"]:
            yield "word", keys["subject_ahead"]
        return
    if mention.head.entity == "PERSON":
        yield "person"
    yield "stem", keys["stem"]
    for key in {*keys["names"], keys["descriptor"], keys["initials"], keys["acronym"]}:
        if key and key != keys["lemma"]:
            yield "word", key


def crossing(table: MentionTable, pairs: Indices) -> NDArray[np.bool_]:
    """Spans that overlap with neither inside the other cannot be written in one chain."""
    start, end = table.keys["start"], table.keys["end"]
    first, second = pairs.T
    return (start[second] < end[first]) & (end[first] < end[second])


class _Topics:
    """The head words used most of late."""

    def __init__(self) -> None:
        self._salience: dict[int, tuple[float, int]] = {}
        self._most_salient: list[int] = []

    def note(self, lemma: int, row: int, weight: float) -> None:
        self._salience[lemma] = self._salience_at(lemma, row) + weight, row
        contenders = dict.fromkeys([*self._most_salient, lemma])
        self._most_salient = nlargest(
            _TOPICS, contenders, key=lambda key: self._salience_at(key, row)
        )

    def last_mentions(self) -> list[int]:
        return [self._salience[lemma][1] for lemma in self._most_salient]

    def _salience_at(self, lemma: int, row: int) -> float:
        salience, last = self._salience.get(lemma, (0.0, row))
        return salience * _TOPIC_DECAY ** (row - last)
