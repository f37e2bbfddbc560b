"""Profiles: gender, number, animacy, semantic class and definiteness.

The frequent terms are settled together. All the rest go a partition at a time, twice: once
to learn what the words of names say, and once to be scored with that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import softmax

from extractors.base.terms import term_id
from extractors.english.name_parts import first_word, head_word
from extractors.english.wordlists import FEMININE_WORDS, MASCULINE_WORDS
from extractors.miners.evidence import NO_SENTENCE
from kb.schema.profiles import CLASSES, GENDERS, Role
from kb.threads import map_in_order
from pipelines.mining.counts import usual_spellings
from pipelines.scoring.assembly import Assembly
from pipelines.scoring.matrices import positions
from pipelines.scoring.profiles import classes as kinds
from pipelines.scoring.profiles.classes import Beliefs, Spread, Witnesses, testimony
from pipelines.scoring.profiles.cues import RELATIONS, Cues, read_cues
from pipelines.scoring.profiles.names import (
    BEARERS,
    FEMININE,
    GENDERED,
    MASCULINE,
    MEN,
    USES,
    WOMEN,
    NameWords,
)
from pipelines.scoring.profiles.pronouns import PERSON, Rows
from pipelines.scoring.profiles.usage import add_usage
from pipelines.scoring.vocabulary import Vocabulary

_SETTLED_TOGETHER = 100_000
_GENDERED_KIND_WORTH = 3.0  # of being an actress or a king, in matches
_FEWEST_BEARERS = 3  # for a word of names, unless one of them has a gender
_NAME_WORD = 0.8  # the weight of each as a witness
_BY_MEANING = 20.0
_DOUBT = 0.7  # what an expectation is worth, in matches
_SPELLING_WORTH = 4.0  # in bearers, when the letters leave no doubt


def add_profiles(assembly: Assembly) -> None:
    counts, staging = assembly.counts, assembly.staging
    partitions = range(counts.partitions)
    wordnet = kinds.wordnet_beliefs(staging)
    hypernyms = kinds.Hypernyms(assembly)
    frequent = Vocabulary.most_frequent(counts, _SETTLED_TOGETHER).table

    def theirs(read: Callable[[int], pa.Table]) -> pa.Table:
        parts = map_in_order(read, partitions, assembly.cores)
        return pa.concat_tables(p.filter(pc.is_in(p["term"], frequent["id"])) for p in parts)

    spread = kinds.spread(
        frequent,
        Cues.of(frequent, theirs(partial(read_cues, counts))).log_likelihood,
        theirs(hypernyms.of),
        kinds.read_vectors(staging, frequent["id"].to_numpy()),
        wordnet,
    )
    scorer = _Scorer(assembly, spread, wordnet, hypernyms)
    for terms in map_in_order(scorer.read, partitions, assembly.cores):
        scorer.learn_name_words(terms)
    scorer.stage_cues()
    for partition, terms in enumerate(map_in_order(scorer.read, partitions, assembly.cores)):
        scorer.stage(partition, terms)


@dataclass(frozen=True)
class _Terms:
    """The terms of one partition of which something is known."""

    table: pa.Table
    cues: Cues
    log_odds: np.ndarray
    gendered: np.ndarray  # the weight of the masculine and the feminine evidence
    reasons: dict[str, np.ndarray]


class _Scorer:
    def __init__(
        self, assembly: Assembly, spread: Spread, wordnet: Beliefs, hypernyms: kinds.Hypernyms
    ) -> None:
        self._assembly, self._spread, self._wordnet = assembly, spread, wordnet
        self._hypernyms = hypernyms
        self._first, self._head = NameWords(first_word), NameWords(head_word)
        self._corrections = assembly.staging.read("corrections").filter(
            pc.field("value").is_valid()
        )
        origins = [(p, s) for relation, p, s in assembly.counts.origins if relation in RELATIONS]
        self._cue_labels = [f"{pattern}:{source}" for pattern, source in origins]
        gendered = (MASCULINE_WORDS | {"man", "boy"}, FEMININE_WORDS | {"woman", "girl"})
        self._gendered_kinds = [np.array([term_id(w, False) for w in words]) for words in gendered]
        self._outside = list(assembly.outside_terms)
        self._word_rows: list[pa.Table] = []

    def learn_name_words(self, terms: _Terms) -> None:
        chosen = terms.cues.is_name & pc.match_substring(terms.table["spelling"], " ").to_numpy()
        names, gendered = terms.table.filter(chosen), terms.gendered[chosen]
        classes = softmax(terms.log_odds[chosen], axis=1)
        lean = (gendered[:, 0] - gendered[:, 1]) / (gendered.sum(axis=1) + 0.5)
        sexes = np.column_stack([lean, -lean]).clip(0) * classes[:, [PERSON]]
        counted = [np.ones(len(lean)), names["count"], gendered.any(axis=1), sexes > 0.1]
        votes = np.column_stack([_decided(classes), sexes, *counted])
        for words in (self._first, self._head):
            words.add(names["spelling"].to_pylist(), votes.astype(np.float32))

    def stage_cues(self) -> None:
        columns = zip(*(label.split(":", 2) for label in self._cue_labels), strict=True)
        table = dict(zip(("pattern", "value", "source"), columns, strict=False))
        self._assembly.staging.write("profile_cues", table | {"id": range(len(self._cue_labels))})
        self._word_rows = [self._score_words(Role.FIRST_WORD), self._score_words(Role.HEAD_WORD)]

    def stage(self, partition: int, terms: _Terms) -> None:
        assembly = self._assembly
        thresholds, table = assembly.thresholds, terms.table
        uses = table["count"].to_numpy()
        kept = uses >= np.where(terms.cues.is_name, *_floors(assembly))
        # A name seen once, with only "the" or "in", is left to the words of names.
        kept &= (uses > 1) | terms.cues.telling | terms.reasons["hypernyms"]
        rows = self._score(terms).table(self._corrections)
        corrected = np.isin(table["id"], self._corrections["term"])
        parts = [rows.filter(kept | corrected)]
        for words in self._word_rows:
            parts.append(
                words.filter(assembly.counts.partition_of(words["term"].to_numpy()) == partition)
            )
        order = [("term", "ascending"), ("role", "ascending")]
        assembly.staging.write("profiles", pa.concat_tables(parts).sort_by(order))

        seen = read_cues(assembly.counts, partition)
        seen = seen.filter(pc.is_in(seen["term"], table["id"].filter(kept)))
        labels = pc.binary_join_element_wise(seen["pattern"], seen["source"], ":")
        shown = pc.and_(pc.not_equal(seen["sentence"], NO_SENTENCE), thresholds.sentences)
        evidence = {
            "term": seen["term"],
            "cue": pc.index_in(labels, pa.array(self._cue_labels, pa.string())),
            "count": seen["count"],
            "sentence": pc.if_else(shown, seen["sentence"], None),
        }
        order = [("term", "ascending"), ("cue", "ascending")]
        assembly.staging.write("profile_evidence", pa.table(evidence).sort_by(order))
        add_usage(assembly, partition, assembly.counts.term_partition(partition))

    def read(self, partition: int) -> _Terms:
        counts, spread = self._assembly.counts, self._spread
        links = self._hypernyms.of(partition)
        seen = read_cues(counts, partition)
        table = self._with_outsiders(counts.term_partition(partition), partition)
        vectors = spread.by_thesaurus.ids[spread.by_thesaurus.classes.any(axis=1)]
        known = [seen["term"], links["term"], self._corrections["term"], vectors, self._wordnet.ids]
        known_ids = np.concatenate(
            [np.asarray(ids, np.int64) for ids in (*known, kinds.seeds().ids)]
        )
        table = table.filter(pc.is_in(table["id"], pa.array(known_ids)))

        ids, cues = table["id"].to_numpy(), Cues.of(table, seen)
        witnesses = Witnesses.of(table, cues.log_likelihood, links, spread.ids, self._wordnet)
        thesaurus, given = spread.by_thesaurus.of(ids), kinds.seeds().of(ids)
        log_odds = witnesses.log_odds(spread) + thesaurus
        log_odds[given.any(axis=1)] = np.log(given[given.any(axis=1)])
        by_kind = [kinds.link_matrix(ids, links, k).sum(axis=1) for k in self._gendered_kinds]
        gendered = cues.weighted[:, :2] + (
            _GENDERED_KIND_WORTH * np.column_stack(by_kind).clip(0, 1) * cues.is_name[:, None]
        )
        reasons = {
            "patterns": cues.seen,
            "hypernyms": positions(links["term"].to_numpy(), ids) >= 0,
            "neighbours": np.abs(thesaurus).sum(axis=1) > 0,
            "wordnet": witnesses.in_wordnet,
        }
        return _Terms(table, cues, log_odds, gendered, reasons)

    def _with_outsiders(self, terms: pa.Table, partition: int) -> pa.Table:
        """Categories and corrections speak of terms that the text may never use."""
        tables = [terms]
        for outside in self._outside:
            mine = self._assembly.counts.partition_of(outside["id"].to_numpy()) == partition
            outside = outside.filter(mine)
            tables.append(outside.append_column("count", pa.repeat(0, outside.num_rows)))
        return usual_spellings(pa.concat_tables(tables)) if sum(map(len, tables[1:])) else terms

    def _score(self, terms: _Terms) -> Rows:
        is_name = terms.cues.is_name
        names = terms.table["spelling"].filter(is_name).to_pylist()
        first, head = self._first.of(names), self._head.of(names)
        is_lone = np.array([" " not in name for name in names], bool)
        priors = kinds.prior(np.ones(len(names), bool))
        # A lone word is borne by the people who have it as a name, and not by "Anna Street".
        personal = np.arange(len(CLASSES)) == PERSON
        by_words = sum(testimony(v[:, : len(CLASSES)], priors, 1.0) for v in (first, head))
        bearers = first[:, MASCULINE] + first[:, FEMININE] + 0.5 * head[:, MASCULINE]
        uses = terms.table["count"].filter(is_name).to_numpy()
        by_bearers = np.log1p(20 * bearers / (uses + 5)).clip(0, 4)[:, None] * personal
        log_odds = terms.log_odds.copy()
        log_odds[is_name] += np.where(is_lone[:, None], by_bearers, _NAME_WORD * by_words)

        with_words = np.zeros(len(is_name), dtype=bool)
        with_words[is_name] = first[:, BEARERS] + head[:, BEARERS] > 0
        return Rows(
            terms.table["id"].to_numpy(),
            Role.WHOLE,
            softmax(log_odds, axis=1),
            terms.cues.weighted.copy(),
            self._feminine(terms, names, first, head, is_lone),
            terms.cues.pronouns,
            terms.reasons | {"name parts": with_words},
        )

    def _feminine(
        self,
        terms: _Terms,
        names: list[str],
        first: np.ndarray,
        head: np.ndarray,
        is_lone: np.ndarray,
    ) -> np.ndarray:
        """The share of "she" in "he or she"."""
        is_name, ids = terms.cues.is_name, terms.table["id"].to_numpy()
        gendered = terms.gendered.copy()
        for column, nouns in enumerate(self._gendered_kinds):
            by_meaning = np.isin(ids, nouns)  # wife, king
            gendered[by_meaning, column] += _BY_MEANING * (1 + gendered[by_meaning].sum(axis=1))
        share = _feminine_share(gendered, 0.5)

        own, bearers = gendered[is_name], self._first.sexes(first)
        spelt = np.array([self._first.feminine_by_spelling(first_word(n) or n) for n in names])
        # "Anna" alone may be one woman many times, so its matches are worth a few bearers.
        total = own.sum(axis=1, keepdims=True)
        as_bearers = (
            own * np.array([1, self._first.womens_worth**0.5]) * (np.log1p(total) / (total + 0.5))
        )
        lone = _with_spelling(bearers + as_bearers, spelt)
        # Of "Bush", its own pronouns say more than its few bearers as a first name.
        as_first, as_last = (votes[:, MASCULINE] + votes[:, FEMININE] for votes in (first, head))
        is_surname = (as_last / (as_last + 2 * as_first + 2)) ** 2
        lone += is_surname * (_feminine_share(own, lone, 2.0) - lone)
        # A full name has one bearer, so the matches in the minority are errors.
        full = _feminine_share(own**1.5, _with_spelling(bearers, spelt))
        share[is_name] = np.where(is_lone, lone, full)
        return share

    def _score_words(self, role: Role) -> pa.Table:
        words = self._first if role is Role.FIRST_WORD else self._head
        is_personal = words.votes[:, GENDERED] > 0
        kept = is_personal | (words.votes[:, BEARERS] >= _FEWEST_BEARERS)
        kept &= words.votes[:, USES] >= _floors(self._assembly)[0]
        if role is Role.FIRST_WORD:
            kept |= is_personal  # however rare, it is worth its room
        spellings, votes = [words.spellings[n] for n in np.flatnonzero(kept)], words.votes[kept]
        classes = votes[:, : len(CLASSES)] + 0.3 * kinds.prior(np.ones(len(votes), bool))
        spelt = np.array(list(map(self._first.feminine_by_spelling, spellings)))
        if role is Role.FIRST_WORD:
            feminine = _with_spelling(words.sexes(votes), spelt)
        else:  # a surname says nothing of gender, but alone it may be a first name
            feminine = 0.5 + 0.1 * (spelt - 0.5)
        rows = Rows(
            self._assembly.add_terms(spellings, True),
            role,
            classes / classes.sum(axis=1, keepdims=True),
            np.zeros((len(votes), len(GENDERS)), np.float32),
            feminine,
            np.pad(votes[:, [MEN, WOMEN]], ((0, 0), (0, 2))),
            {"name parts": np.ones(len(votes), dtype=bool)},
        )
        return rows.table(self._corrections)


def _decided(classes: np.ndarray) -> np.ndarray:
    """What each name's belief has gained on the prior. A name seen in passing has hardly a vote."""
    usual = kinds.prior(np.ones(1, bool))
    return ((classes - usual).clip(0) / (1 - usual)) ** 2


def _floors(assembly: Assembly) -> tuple[int, int]:
    """The fewest uses of a name and of a noun. At 1, even a term that only a category has."""
    name, noun = assembly.thresholds.min_name_count, assembly.thresholds.min_term_count
    return name * (name > 1), noun * (noun > 1)


def _feminine_share(
    gendered: np.ndarray, expected: np.ndarray | float, worth: np.ndarray | float = _DOUBT
) -> np.ndarray:
    return (gendered[:, 1] + worth * expected) / (gendered.sum(axis=1) + worth)


def _with_spelling(bearers: np.ndarray, spelt: np.ndarray) -> np.ndarray:
    return _feminine_share(bearers, spelt, _DOUBT + _SPELLING_WORTH * np.abs(2 * spelt - 1))
