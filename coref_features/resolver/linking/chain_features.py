"""What the first pass's chains say of a pair, for the second pass."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Kind, Role
from coref_features.resolver.learning.boosting import Columns, Floats, Groups, Indices, select
from coref_features.resolver.mentions.codes import DETERMINER_CODES, FAMILY_CODES
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.provisional import ProvisionalChains

# The second pass all but never lifts a pair from below these chances, and most pairs are below.
_LEAST_FOR_PRONOUN = 1e-3
_LEAST_FOR_OTHER = 4e-3
_FAMILIES = ("i", "we", "you", "he", "it", "they")
_BEST_OF_CHAIN = (
    "same_text",
    "same_core",
    "same_lemma",
    "shared_words",
    "head_in_antecedent",
    "described_as",
    "same_verb",
    "nested",
    "is_quoted",
    "subject_nearness",
    "subject_owns",
    "subject_binds",
    "is_subject_ahead",
    "same_verb_lemma",
    "same_neighbours",
    "taught_heads",
)
_MEAN_OF_CHAIN = (
    "agree_number",
    "agree_gender",
    "agree_entity",
    "same_participant",
    "same_given_name",
)

# How strongly a determiner points back at something known.
_POINTING = {"the": 1.0, "this": 1.3, "that": 1.3, "these": 1.3, "those": 1.3, "'s": 0.3}
_NOT_POINTING = 0.05
_SENTENCE_DECAY = 0.75


def shortlist(
    table: MentionTable,
    provisional: ProvisionalChains,
    always: NDArray[np.bool_],
    least: float = _LEAST_FOR_OTHER,
) -> Indices:
    """The rows worth a second look: the best few of each of an anaphor's best few chains."""
    groups = Groups(provisional.pairs[:, 1])
    order = np.lexsort((-provisional.scores, provisional.entity))
    place = np.empty(len(order), dtype=np.intp)
    place[order] = Groups(provisional.entity[order]).count_before(
        np.ones(len(order), dtype=np.intp)
    )
    is_pronoun = table.columns["kind"][provisional.pairs[:, 1]] == Kind.PRONOUN
    worthy = (place < 2) & (provisional.chances > np.where(is_pronoun, _LEAST_FOR_PRONOUN, least))
    rank = groups.rank(np.where(worthy, provisional.scores, -np.inf))
    return np.flatnonzero(always | (worthy & (rank < np.where(is_pronoun, 10, 16))))


def chain_features(
    table: MentionTable, provisional: ProvisionalChains, first: Columns, rows: Indices
) -> Columns:
    """For `rows` of the first pass: their own features, from `first`, and their chains'."""
    columns = _confidence(provisional, rows) | _history(table, provisional, provisional.pairs[rows])
    for name in _BEST_OF_CHAIN:
        columns[f"chain_{name}"] = _best_of_entity(provisional, first[name])[rows]
    for name in _MEAN_OF_CHAIN:
        columns[f"chain_{name}"] = _mean_of_entity(provisional, first[name])[rows]
    own_words = (first["same_speaker"] > 0) * first["same_lemma"]
    columns["chain_same_speaker"] = _best_of_entity(provisional, own_words)[rows]
    columns = select(first, rows) | columns
    columns["chain_invites_redescription"] = _invites_redescription(columns)
    return {name: values.astype(np.float32, copy=False) for name, values in columns.items()}


def _invites_redescription(columns: Columns) -> Floats:
    """How much the anaphor looks like "the state" after "Alaska", whatever the nouns mean."""
    pointing = np.select(
        [columns["anaphor_determiner"] == DETERMINER_CODES[word] for word in _POINTING],
        list(_POINTING.values()),
        _NOT_POINTING,
    )
    short = 0.5 ** (columns["anaphor_extra_words"] - 1).clip(0, 4)
    has_no_namesake = np.where(columns["same_lemma_candidates"] > 0, 0.4, 1)
    sentences = columns["chain_sentence_distance"]
    near = np.where(sentences == 0, 0.5, _SENTENCE_DECAY ** np.minimum(sentences, 8))
    allowed = (columns["agree_number"] >= 0) & (columns["nested"] + columns["same_verb"] == 0)
    likely = np.sqrt(columns["antecedent_is_mention"])
    return pointing * short * has_no_namesake * near * allowed * likely


def _best_of_entity(provisional: ProvisionalChains, values: NDArray[Any]) -> NDArray[Any]:
    best = np.full(provisional.entity.max() + 1, np.nan, dtype=np.float32)
    np.fmax.at(best, provisional.entity, values.astype(np.float32))
    return best[provisional.entity]


def _mean_of_entity(provisional: ProvisionalChains, values: NDArray[Any]) -> NDArray[Any]:
    return (np.bincount(provisional.entity, values) / np.bincount(provisional.entity))[
        provisional.entity
    ]


def _confidence(provisional: ProvisionalChains, rows: Indices) -> Columns:
    antecedent, anaphor = provisional.pairs.T
    groups, size = Groups(anaphor), len(provisional.chain)
    of_chain = np.bincount(provisional.entity, provisional.chances)[provisional.entity]
    linked = np.bincount(anaphor, provisional.chances, size)
    claimed = np.bincount(antecedent, provisional.chances, size)
    columns = {
        "first_score": provisional.scores,
        "first_chance": provisional.chances,
        "first_rank": groups.rank(provisional.scores),
        "first_behind": groups.largest(provisional.scores) - provisional.scores,
        "first_chain_chance": of_chain,
        "first_chain_share": of_chain / (linked[anaphor] + 1e-9),
        "first_anaphor_linked": linked[anaphor],
        "first_antecedent_linked": linked[antecedent],
        "first_antecedent_claimed": claimed[antecedent] - provisional.chances,
        "first_anaphor_claimed": claimed[anaphor],
    }
    return {name: values[rows] for name, values in columns.items()}


def _history(table: MentionTable, provisional: ProvisionalChains, pairs: Indices) -> Columns:
    """The antecedent's chain as it stands at the anaphor, and what later refers to the anaphor."""
    own, keys = table.columns, table.keys
    antecedent, anaphor = pairs.T
    last, first = provisional.latest(pairs), provisional.chain[antecedent]
    traits = {family: own["family"] == FAMILY_CODES[family] for family in _FAMILIES}
    traits |= {
        "size": np.ones(len(table), dtype=bool),
        "names": own["kind"] == Kind.NAME,
        "nominals": own["kind"] == Kind.NOMINAL,
        "subjects": own["role"] == Role.SUBJECT,
        "persons": own["entity"] == 1,
    }
    flags = np.column_stack(list(traits.values())).astype(np.float64)
    past, future = provisional.so_far(flags)[last], provisional.to_come(flags)[anaphor]
    columns = {f"chain_{name}": past[:, n] for n, name in enumerate(traits)}
    columns |= {f"future_{name}": future[:, n] for n, name in enumerate(traits)}
    pronouns = slice(len(_FAMILIES))
    before, after = past[:, pronouns], (future + flags[anaphor])[:, pronouns]
    volume = before.sum(1) * after.sum(1)
    columns["chain_pronouns_agree"] = np.where(
        volume, (before * after).sum(1) / (volume + 1e-9), -1
    )
    salience = _salience(table, provisional)[last] * 0.5 ** np.minimum(
        keys["sentence"][anaphor] - keys["sentence"][last], 30
    )
    groups = Groups(anaphor)
    return columns | {
        "chain_salience": salience,
        "chain_salience_share": salience / groups.largest(salience),
        "chain_size_share": columns["chain_size"] / groups.largest(columns["chain_size"]),
        "chain_is_latest": last == antecedent,
        "chain_sentence_distance": keys["sentence"][anaphor] - keys["sentence"][last],
        "chain_mention_distance": anaphor - last,
        "chain_latest_role": own["role"][last],
        "chain_latest_kind": own["kind"][last],
        "chain_first_kind": own["kind"][first],
        "chain_first_entity": own["entity"][first],
        "chain_first_number": own["number"][first],
        "chain_first_determiner": own["determiner"][first],
        "chain_first_sentence": own["sentence_number"][first],
    }


def _salience(table: MentionTable, provisional: ProvisionalChains) -> Floats:
    """Lappin and Leass's salience of each mention's chain, halved at every new sentence."""
    salience = table.columns["salience"].tolist()
    sentence = table.keys["sentence"].tolist()
    latest: dict[int, int] = {}
    for row, chain in enumerate(provisional.chain.tolist()):
        if (previous := latest.get(chain)) is not None:
            salience[row] += salience[previous] * 0.5 ** min(sentence[row] - sentence[previous], 30)
        latest[chain] = row
    return np.array(salience)
