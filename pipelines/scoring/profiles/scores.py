"""The step that scores one partition's profiles, and stages them with their evidence."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import softmax

from extractors.english.name_parts import first_word
from extractors.miners.evidence import NO_SENTENCE
from kb.schema.profiles import CLASSES, Role
from pipelines.scoring.profiles.classes import log_likelihood, prior
from pipelines.scoring.profiles.cues import RELATIONS, read_cues
from pipelines.scoring.profiles.names import (
    BEARERS,
    FEMININE,
    MASCULINE,
    NameWords,
    load_name_words,
)
from pipelines.scoring.profiles.pronouns import PERSON, ProfileRows, feminine_share, with_spelling
from pipelines.scoring.profiles.terms import GENDERED_IDS, KnownTerms, corrected_values, fewest_uses
from pipelines.scoring.profiles.usage import add_usage
from pipelines.steps.task import Task

_NAME_WORD = 0.8  # the weight of each word of a name, as evidence of its class
_BY_MEANING = 20.0


def score_profiles(task: Task) -> None:
    terms, corrections = KnownTerms.of(task), task.shared(corrected_values)
    ids, uses = terms.table["id"], terms.table["count"].to_numpy()
    kept = uses >= np.where(terms.cues.is_name, *fewest_uses(task))
    # A name seen once, with only "the" or "in", is left to the words of names.
    kept &= (uses > 1) | terms.cues.telling | terms.reasons["hypernyms"]
    rows = _score(terms, *task.shared(load_name_words)).table(corrections)
    parts = [rows.filter(kept | np.isin(ids, corrections["term"]))]
    parts += task.earlier.partition("word profiles", task.number)
    order = [("term", "ascending"), ("role", "ascending")]
    task.stage("profiles", pa.concat_tables(parts).sort_by(order))
    _stage_evidence(task, ids.filter(kept))
    add_usage(task)


def _stage_evidence(task: Task, ids: pa.ChunkedArray) -> None:
    cues = [f"{p}:{source}" for relation, p, source in task.counts.origins if relation in RELATIONS]
    if task.number == 0:
        columns = zip(*(cue.split(":", 2) for cue in cues), strict=True)
        table = dict(zip(("pattern", "value", "source"), columns, strict=False))
        task.stage("profile_cues", table | {"id": range(len(cues))})
    seen = read_cues(task.counts, task.number)
    seen = seen.filter(pc.is_in(seen["term"], ids))
    labels = pc.binary_join_element_wise(seen["pattern"], seen["source"], ":")
    shown = pc.and_(pc.not_equal(seen["sentence"], NO_SENTENCE), task.thresholds.sentences)
    evidence = {
        "term": seen["term"],
        "cue": pc.index_in(labels, pa.array(cues, pa.string())),
        "count": seen["count"],
        "sentence": pc.if_else(shown, seen["sentence"], None),
    }
    order = [("term", "ascending"), ("cue", "ascending")]
    task.stage("profile_evidence", pa.table(evidence).sort_by(order))


def _score(terms: KnownTerms, first_words: NameWords, head_words: NameWords) -> ProfileRows:
    is_name = terms.cues.is_name
    names = terms.table["spelling"].filter(is_name).to_pylist()
    first, head = first_words.of(names), head_words.of(names)
    is_lone = np.array([" " not in name for name in names], bool)
    priors = prior(np.ones(len(names), bool))
    # A lone word is borne by the people who have it as a name, and not by "Anna Street".
    personal = np.arange(len(CLASSES)) == PERSON
    by_words = sum(log_likelihood(v[:, : len(CLASSES)], priors, 1.0) for v in (first, head))
    bearers = first[:, MASCULINE] + first[:, FEMININE] + 0.5 * head[:, MASCULINE]
    uses = terms.table["count"].filter(is_name).to_numpy()
    by_bearers = np.log1p(20 * bearers / (uses + 5)).clip(0, 4)[:, None] * personal
    log_odds = terms.log_odds.copy()
    log_odds[is_name] += np.where(is_lone[:, None], by_bearers, _NAME_WORD * by_words)

    with_words = np.zeros(len(is_name), dtype=bool)
    with_words[is_name] = first[:, BEARERS] + head[:, BEARERS] > 0
    return ProfileRows(
        terms.table["id"].to_numpy(),
        Role.WHOLE,
        softmax(log_odds, axis=1),
        terms.cues.weighted.copy(),
        _feminine(terms, first_words, names, first, head, is_lone),
        terms.cues.pronouns,
        terms.reasons | {"name parts": with_words},
    )


def _feminine(
    terms: KnownTerms,
    first_words: NameWords,
    names: list[str],
    first: np.ndarray,
    head: np.ndarray,
    is_lone: np.ndarray,
) -> np.ndarray:
    """The share of "she" in "he or she"."""
    is_name, ids = terms.cues.is_name, terms.table["id"].to_numpy()
    gendered = terms.gendered.copy()
    for column, nouns in enumerate(GENDERED_IDS):
        by_meaning = np.isin(ids, nouns)  # wife, king
        gendered[by_meaning, column] += _BY_MEANING * (1 + gendered[by_meaning].sum(axis=1))
    share = feminine_share(gendered, 0.5)

    own, bearers = gendered[is_name], first_words.sexes(first)
    spelt = np.array([first_words.by_spelling.share(first_word(n) or n) for n in names])
    # "Anna" alone may be one woman many times, so its matches are worth a few bearers.
    total = own.sum(axis=1, keepdims=True)
    as_bearers = (
        own * np.array([1, first_words.womens_worth**0.5]) * (np.log1p(total) / (total + 0.5))
    )
    lone = with_spelling(bearers + as_bearers, spelt)
    # Of "Bush", its own pronouns say more than its few bearers as a first name.
    as_first, as_last = (votes[:, MASCULINE] + votes[:, FEMININE] for votes in (first, head))
    is_surname = (as_last / (as_last + 2 * as_first + 2)) ** 2
    lone += is_surname * (feminine_share(own, lone, 2.0) - lone)
    # A full name has one bearer, so the matches in the minority are errors.
    full = feminine_share(own**1.5, with_spelling(bearers, spelt))
    share[is_name] = np.where(is_lone, lone, full)
    return share
