"""The facts that corrections take away."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from kb.schema.relations import Relation


class BlockedFacts:
    def __init__(self, corrections: pa.Table) -> None:
        self._blocked: defaultdict[str, set[tuple[int, int]]] = defaultdict(set)
        self._added: defaultdict[str, set[tuple[int, int]]] = defaultdict(set)
        self._overridden: defaultdict[str, set[int]] = defaultdict(set)
        for row in corrections.to_pylist():
            listed = self._blocked if row["action"] == "block" else self._added
            listed[row["relation"]].add((row["term"], row["other"]))
            if row["action"] == "override":
                self._overridden[row["relation"]].add(row["term"])

    def allow(self, relation: Relation, terms: np.ndarray, others: np.ndarray) -> np.ndarray:
        name = relation.name.lower()
        blocked, overridden = self._blocked[name], self._overridden[name]
        allowed = np.ones(len(terms), dtype=bool)
        corrected = np.array([*overridden, *(term for term, _ in blocked)], dtype=np.int64)
        for row in np.flatnonzero(np.isin(terms, corrected)):
            pair = int(terms[row]), int(others[row])
            is_lost = pair in blocked or pair[0] in overridden
            allowed[row] = not is_lost or pair in self._added[name]
        return allowed
