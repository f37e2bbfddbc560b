"""Picks each term's strongest window associations, and finds their evidence."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipelines.mining.counts import MergedCounts
from pipelines.scoring.pairs import ROWS, Origins
from pipelines.scoring.semantics import Semantics


def strongest_associations(
    counts: MergedCounts, semantics: Semantics, origins: Origins
) -> pa.Table:
    """Pairs are counted in text order, so both orders are evidence for a chosen pair."""
    vocabulary, chosen = semantics.vocabulary, pa.array(semantics.associations)
    found = [ROWS.empty_table()]
    for part in map(origins.label, counts.parts("associated")):
        earlier, later = vocabulary.rows(part["term"]), vocabulary.rows(part["other"])
        known = (earlier >= 0) & (later >= 0)
        swapped = part.rename_columns(["other", "term", *ROWS.names[2:]]).select(ROWS.names)
        for rows, term, other in ((part, earlier, later), (swapped, later, earlier)):
            cells = np.where(known, term.astype(np.int64) * len(vocabulary) + other, -1)
            found.append(rows.filter(pc.is_in(pa.array(cells), chosen)))
    return pa.concat_tables(found).sort_by([("term", "ascending"), ("other", "ascending")])
