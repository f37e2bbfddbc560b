"""Features of mention pairs that need no knowledge, after Ng and Cardie (2002).

Each function takes all the pairs of a document at once. To add a feature, add a column to one of
them, or add a function to `FEATURES`, and train again.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Gender, Kind, Number, Role
from coref_features.resolver.learning.boosting import Columns, Groups, Indices, column_names
from coref_features.resolver.learning.counts import Keys, joint, key_of
from coref_features.resolver.mentions.features import MentionTable

_OF_BOTH = column_names(
    "kind family person number determiner entity coordination empty length role "
    "words_before_head words_after_head has_clause has_apposition depth place_in_sentence quoted "
    "lemma_before text_before verb_is_be verb_of_speech within_name new_words boundary "
    "is_mention is_anaphor taught_anaphor_lemma taught_he_or_she_lemma subject_before subject_after"
)
_OF_ANTECEDENT = column_names(
    "salience indicators heading embedded conjunct clause_depth lemma_after sentence_number "
    "taught_they_lemma"
)
_OF_ANAPHOR = column_names(
    "reflexive has_speaker verb_complement question taught_anaphor_governor "
    "taught_verb_antecedent_governor taught_verb_antecedent_predicate"
)
_LONGEST_PATTERN = 3
_BLOCK = 20_000


class Side(dict[str, NDArray[Any]]):
    """The columns and keys of one member of every pair, gathered when first asked for."""

    def __init__(self, table: MentionTable, rows: Indices) -> None:
        self._table, self.rows = table, rows

    def __missing__(self, name: str) -> NDArray[Any]:
        source = self._table.columns if name in self._table.columns else self._table.keys
        return self.setdefault(name, source[name][self.rows])


def pair_features(table: MentionTable, pairs: Indices) -> Columns:
    """A row for each (antecedent, anaphor). Pairs come by anaphor, and then nearest first."""
    columns: Columns = {}
    # Whole anaphors at a time, and few enough that what is gathered for them stays in the cache.
    for start, end in Groups(pairs[:, 1]).blocks(_BLOCK):
        for name, values in _block_features(table, pairs[start:end]).items():
            if name not in columns:
                columns[name] = np.empty(len(pairs), dtype=np.float32)
            columns[name][start:end] = values
    return columns


def _block_features(table: MentionTable, pairs: Indices) -> Columns:
    a, b = Side(table, pairs[:, 0]), Side(table, pairs[:, 1])
    columns: Columns = {}
    for feature in FEATURES:
        columns |= feature(a, b)
    columns |= _competition(a, b, columns)
    for prefix, side, names in [("antecedent", a, _OF_ANTECEDENT), ("anaphor", b, _OF_ANAPHOR)]:
        columns |= {f"{prefix}_{name}": side[name] for name in _OF_BOTH + names}
    return columns


def counted_keys(table: MentionTable, pairs: Indices) -> dict[str, Keys]:
    """The keys under which a corpus's counts of coreferent pairs are kept."""
    a, b = Side(table, pairs[:, 0]), Side(table, pairs[:, 1])
    return {
        "heads": joint(a["lemma"], b["lemma"]),
        "signatures": joint(joint(a["signature"], b["signature"]), a["lemma"] == b["lemma"]),
        "pattern": _patterns(table, a, b),
    }


def same(a: Side, b: Side, name: str) -> NDArray[np.bool_]:
    return matches(a[name], b[name])


def matches(first: Keys, second: Keys) -> NDArray[np.bool_]:
    return (first == second) & (first != 0)


def found_in(wanted: Keys, among: Keys) -> NDArray[np.bool_]:
    """For each key of each row of `wanted`, whether the same row of `among` has it."""
    found = np.zeros(wanted.shape, dtype=bool)
    for column in among.T:
        found |= wanted == column[:, None]
    return found & (wanted != 0)


def distance(a: Side, b: Side) -> Columns:
    return {
        "sentence_distance": b["sentence"] - a["sentence"],
        "mention_distance": b.rows - a.rows,
        "token_distance": b["start"] - a["end"],
        "head_distance": b["head_index"] - a["head_index"],
    }


def strings(a: Side, b: Side) -> Columns:
    columns = {
        f"same_{name}": same(a, b, name) for name in column_names("text core head lemma stem")
    }
    columns["acronym"] = matches(a["initials"], b["acronym"]) | matches(a["acronym"], b["initials"])
    # Acronyms are too rare to earn the trust of a repeated name by themselves.
    columns["same_core"] |= columns["acronym"]
    columns["described_as"] = matches(a["descriptor"], b["lemma"]) | matches(
        b["descriptor"], a["lemma"]
    )
    columns["head_in_antecedent"] = found_in(b["lemma"][:, None], a["words"])[:, 0]
    columns["head_in_anaphor"] = found_in(a["lemma"][:, None], b["words"])[:, 0]
    columns["same_given_name"] = agree(a["given_initial"], b["given_initial"])
    columns["same_possessor"] = agree(a["possessor"], b["possessor"])
    columns["same_neighbours"] = found_in(a["neighbours"], b["neighbours"]).sum(1)
    return columns


def modifiers(a: Side, b: Side) -> Columns:
    columns: Columns = {"shared_words": found_in(b["words"], a["words"]).sum(1)}
    columns["anaphor_extra_words"] = (b["words"] != 0).sum(1) - columns["shared_words"]
    columns["antecedent_extra_words"] = (a["words"] != 0).sum(1) - columns["shared_words"]
    for name in ("modifiers", "names", "numbers"):
        for whose, own, other in [("anaphor", b, a), ("antecedent", a, b)]:
            total = (own[name] != 0).sum(1)
            found = found_in(own[name], other["words"]).sum(1)
            columns[f"{whose}_{name}_shared"] = np.where(total, found / np.maximum(total, 1), -1)
    return columns


def agreement(a: Side, b: Side) -> Columns:
    columns = {f"agree_{name}": agree(a[name], b[name]) for name in ("gender", "number", "entity")}
    she, he = (a["taught_she_lemma"], a["taught_he_or_she_lemma"] - a["taught_she_lemma"])
    pronouns = [b["gender"] == Gender.MASCULINE, b["gender"] == Gender.FEMININE]
    return columns | {"taught_gender": np.select(pronouns, [he, she], np.nan)}


def grammar(a: Side, b: Side) -> Columns:
    head_of_a = a["head_index"] + 1
    above = b["verbs_above"] == a["clause_at"][:, None]
    subjects = b["subjects_above"] == head_of_a[:, None]
    is_object = np.isin(b["role"], (Role.OBJECT, Role.INDIRECT_OBJECT, Role.OBLIQUE))
    is_cataphor = (a["subjects_above"] == b["head_index"][:, None] + 1).any(1)
    return {
        "subject_nearness": np.where(subjects.any(1), 1 / (1 + subjects.argmax(1)), 0),
        "subject_owns": subjects[:, 0] & (b["role"] == Role.POSSESSOR),
        "subject_binds": subjects[:, 0] & is_object & (b["reflexive"] == 0),
        "is_cataphor": is_cataphor & (a["kind"] == Kind.PRONOUN) & (a["person"] == 3),
        "is_subject_ahead": matches(b["subject_ahead"], a["lemma"]),
        "nested": b["end"] <= a["end"],
        "governs": b["governor_at"] == head_of_a,
        "same_verb": same(a, b, "verb_at"),
        "same_clause": same(a, b, "clause_at"),
        "commands": b["head_index"] < a["commands_to"],
        "clauses_up": np.where(above.any(1) & (a["clause_at"] > 0), above.argmax(1), 9),
        "parallel": a["role"] == b["role"],
        "same_verb_lemma": same(a, b, "verb_lemma"),
    }


def speech(a: Side, b: Side) -> Columns:
    same_speaker = (a["speaker"] == b["speaker"]) & ((a["quotation"] > 0) == (b["quotation"] > 0))
    return {
        "same_speaker": np.where(same_speaker, 1 + (a["speaker"] != 0), 0),
        "turn_distance": b["turn"] - a["turn"],
        "same_quotation": same(a, b, "quotation"),
        "is_quoted": (b["quoted_at"] == a["head_index"] + 1)
        | (a["quoted_at"] == b["head_index"] + 1),
        "same_participant": agree(*(_participant(side, "last_speaker") for side in (a, b))),
        "same_participant_ahead": agree(*(_participant(side, "next_speaker") for side in (a, b))),
        "same_listener": same(a, b, "last_speaker"),
    }


def _participant(side: Side, listener: str) -> Keys:
    """The speaker that a mention stands for, if "you" is the one who speaks next or spoke last."""
    is_first, is_second = side["person"] == 1, side["person"] == 2
    singular = side["number"] == Number.SINGULAR
    return np.select(
        [is_first & singular, is_second], [side["speaker"], side[listener]], side["named_speaker"]
    )


FEATURES: list[Callable[[Side, Side], Columns]] = [
    distance,
    strings,
    modifiers,
    agreement,
    grammar,
    speech,
]


def agree(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """1 for the same value, -1 for different ones, and 0 where either is unknown."""
    return np.where((first == 0) | (second == 0), 0, np.where(first == second, 1, -1))


def _competition(a: Side, b: Side, columns: Columns) -> Columns:
    """How a candidate stands among the anaphor's others, as the classic algorithms rank them."""
    groups = Groups(b.rows)
    he_or_she = (b["gender"] == Gender.MASCULINE) | (b["gender"] == Gender.FEMININE)
    agrees = (
        ((columns["agree_number"] >= 0) | (b["number"] == Number.UNKNOWN))
        & (columns["agree_gender"] >= 0)
        & (a["person"] == b["person"])
        & (a["kind"] != Kind.VERB)
        & ~(he_or_she & (a["kind"] == Kind.NOMINAL) & (a["role"] == Role.MODIFIER))
    )
    sentences = columns["sentence_distance"]
    # Hobbs searches up from the pronoun, then earlier sentences breadth-first, left to right.
    level = np.where(sentences == 0, columns["clauses_up"], a["clause_depth"] + a["embedded"])
    hobbs = sentences * 1e4 + level * 200 + np.minimum(a["place_in_sentence"], 199)
    salience = (a["salience"] + 35 * columns["parallel"]) * 0.5 ** np.minimum(sentences, 20)
    indicators = a["indicators"] + 2 * columns["same_verb_lemma"] + np.maximum(2 - sentences, -1)
    return {
        "hobbs_distance": groups.rank(np.where(agrees, -hobbs, -1e9)),
        "salience_rank": groups.rank(np.where(agrees, salience, -1)),
        "indicator_rank": groups.rank(np.where(agrees, indicators, -9)),
        "agreeing_between": groups.count_before(agrees),
        "subjects_between": groups.count_before(agrees & (a["role"] == Role.SUBJECT)),
        "names_between": groups.count_before(agrees & (a["kind"] == Kind.NAME)),
        "same_lemma_between": groups.count_before(columns["same_lemma"]),
        "same_lemma_candidates": groups.total(columns["same_lemma"]),
        "same_core_candidates": groups.total(columns["same_core"]),
        "shared_words_behind": groups.largest(columns["shared_words"]) - columns["shared_words"],
        "likely_mentions_between": groups.count_before(agrees * a["is_mention"]),
    }


def _patterns(table: MentionTable, a: Side, b: Side) -> Keys:
    """The few words that join two mentions, such as "is" or ", the", and the second one's kind."""
    gap = b["start"] - a["end"]
    keys = np.zeros(len(gap), dtype=np.int64)
    tokens = table.parsed.tokens
    for row in np.flatnonzero((gap >= 0) & (gap <= _LONGEST_PATTERN)):
        between = tokens[a["end"][row] : b["start"][row]]
        shown = (t.tag[:2] if t.tag[:2] in ("NN", "JJ", "CD") else t.lemma for t in between)
        keys[row] = key_of(" ".join([*shown, str(int(b["kind"][row]))]))
    return keys
