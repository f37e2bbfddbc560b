"""The terms of one partition of which something is known, and what their own evidence says."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import term_id
from extractors.english.seeds import GENDERED_NOUNS
from pipelines.mining.counts import usual_spellings
from pipelines.scoring.matrices import positions
from pipelines.scoring.profiles.classes import (
    ClassEvidence,
    ClassScores,
    from_votes,
    hypernym_links,
    link_matrix,
    seeds,
)
from pipelines.scoring.profiles.cues import Cues, read_cues
from pipelines.steps.task import Task

GENDERED_IDS = [np.array([term_id(word, False) for word in words]) for words in GENDERED_NOUNS]
_GENDERED_KIND_WORTH = 3.0  # of being an actress or a king, in matches


@dataclass(frozen=True)
class KnownTerms:
    table: pa.Table
    cues: Cues
    log_odds: np.ndarray  # of each class
    gendered: np.ndarray  # the weight of the masculine and the feminine evidence
    reasons: dict[str, np.ndarray]

    @classmethod
    def of(cls, task: Task) -> "KnownTerms":
        frequent, by_thesaurus, by_senses = task.shared(_load_classes)
        links, seen = hypernym_links(task, task.number), read_cues(task.counts, task.number)
        table = task.counts.term_partition(task.number)
        # Categories and corrections speak of terms that the text may never use.
        if outside := task.earlier.partition("spellings", task.number):
            table = usual_spellings(pa.concat_tables([table, *outside]))
        with_vectors = by_thesaurus.ids[by_thesaurus.classes.any(axis=1)]
        corrected, given = task.shared(corrected_values)["term"], seeds()
        known = [seen["term"], links["term"], corrected, with_vectors, by_senses.ids, given.ids]
        known_ids = np.concatenate([np.asarray(ids, np.int64) for ids in known])
        table = table.filter(pc.is_in(table["id"], pa.array(known_ids)))

        ids, cues = table["id"].to_numpy(), Cues.of(table, seen)
        evidence = ClassEvidence.of(table, cues.log_likelihood, links, frequent.ids, by_senses)
        thesaurus, seeded = by_thesaurus.of(ids), given.of(ids)
        log_odds = evidence.log_odds(frequent) + thesaurus
        log_odds[seeded.any(axis=1)] = np.log(seeded[seeded.any(axis=1)])
        by_kind = [link_matrix(ids, links, nouns).sum(axis=1) for nouns in GENDERED_IDS]
        gendered = cues.weighted[:, :2] + (
            _GENDERED_KIND_WORTH * np.column_stack(by_kind).clip(0, 1) * cues.is_name[:, None]
        )
        reasons = {
            "patterns": cues.seen,
            "hypernyms": positions(links["term"].to_numpy(), ids) >= 0,
            "neighbours": np.abs(thesaurus).sum(axis=1) > 0,
            "wordnet": evidence.has_senses,
        }
        return cls(table, cues, log_odds, gendered, reasons)


def corrected_values(task: Task) -> pa.Table:
    """The corrections of gender, animacy and class."""
    return task.earlier.read("corrections").filter(pc.field("value").is_valid())


def fewest_uses(task: Task) -> tuple[int, int]:
    """Of a name and of a noun. At 1, even a term that only a category has is kept."""
    name, noun = task.thresholds.min_name_count, task.thresholds.min_term_count
    return name * (name > 1), noun * (noun > 1)


def _load_classes(task: Task) -> tuple[ClassScores, ClassScores, ClassScores]:
    return (
        ClassScores(**task.earlier.arrays("frequent classes")),
        ClassScores(**task.earlier.arrays("thesaurus classes")),
        from_votes(task.earlier.parts("class votes")),
    )
