"""The user's own facts, which win over mined ones."""

import difflib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from extractors.analyser import singular
from extractors.base.errors import InputError
from extractors.base.terms import term_id
from kb.schema.profiles import CLASSES, GENDERS
from kb.schema.relations import IS_A, Relation
from pipelines.readers import Row, read_table
from pipelines.scoring.assembly import Assembly, Claims

SOURCE = "corrections"
_HEADER = ("action", "relation", "term", "other", "note")
_SLIP = 100  # times rarer than another reading
_MOST_WARNINGS = 10
_ACTIONS = ("add", "block", "override")
_VALUES = {"gender": tuple(GENDERS), "animate": ("yes", "no"), "class": tuple(CLASSES)}
_RELATIONS = {relation.name.lower(): relation for relation in Relation}


@dataclass(frozen=True, order=True)
class Correction:
    action: str
    relation: str
    term: str
    other: str  # a term, or the value of a gender, animacy or class
    note: str
    place: str = field(compare=False)


def read_corrections(paths: Sequence[str]) -> list[Correction]:
    """Sorted and without repeats, so that the order of lines and files does not matter."""
    found: set[Correction] = set()
    verdicts: dict[tuple[str, ...], tuple[str, str]] = {}
    for path in paths:
        for row in read_table(path, columns=4, header=_HEADER):
            correction = _parse(row)
            subject: tuple[str, ...] = (correction.relation, correction.term)
            verdict = correction.other
            if correction.relation not in _VALUES:
                subject += (correction.other,)
                verdict = str(correction.action == "block")
            earlier, place = verdicts.setdefault(subject, (verdict, row.place))
            if earlier != verdict:
                raise InputError(f"{row.place}: this contradicts {place}. Remove one of the two.")
            found.add(correction)
    return sorted(found)


def _parse(row: Row) -> Correction:
    action = _choice(row, "action", row.cells[0], _ACTIONS)
    relation = _choice(row, "relation", row.cells[1], (*_RELATIONS, *_VALUES))
    term, other = row.cells[2:4]
    if relation in _VALUES:
        other = _choice(row, relation, other, _VALUES[relation])
        if action == "block":
            raise InputError(f"{row.place}: a {relation} cannot be blocked. Override it instead.")
    elif _RELATIONS[relation] in IS_A:
        relation = "instance" if _is_name(term) else "hypernym"
    note = row.cells[4] if len(row.cells) > 4 else ""
    return Correction(action, relation, term, other, note, row.place)


def _choice(row: Row, what: str, given: str, choices: Sequence[str]) -> str:
    if given.lower() in choices:
        return given.lower()
    near = difflib.get_close_matches(given.lower(), choices, n=1)
    fix = f"Did you mean {near[0]!r}?" if near else f"Use one of: {', '.join(choices)}."
    raise InputError(f"{row.place}: {given!r} is not a known {what}. {fix}")


def _is_name(term: str) -> bool:
    return term != term.lower()


@dataclass
class Blocks:
    """What corrections take away."""

    pairs: dict[Relation, set[tuple[int, int]]] = field(default_factory=dict)
    overridden: dict[Relation, set[int]] = field(default_factory=dict)
    added: dict[Relation, set[tuple[int, int]]] = field(default_factory=dict)

    def allow(self, relation: Relation, terms: np.ndarray, others: np.ndarray) -> np.ndarray:
        blocked, overridden = self.pairs.get(relation, set()), self.overridden.get(relation, set())
        allowed = np.ones(len(terms), dtype=bool)
        corrected = np.array([*overridden, *(term for term, _ in blocked)], dtype=np.int64)
        for row in np.flatnonzero(np.isin(terms, corrected)):
            pair = int(terms[row]), int(others[row])
            is_lost = pair in blocked or pair[0] in overridden
            allowed[row] = not is_lost or pair in self.added.get(relation, ())
        return allowed


def add_corrections(assembly: Assembly) -> Blocks:
    blocks, rows = Blocks(), []
    corrections = read_corrections(assembly.resources.corrections)
    _warn_of_strangers(assembly, corrections)
    for number, correction in enumerate(corrections):
        row = {"id": number, **vars(correction), "other": None, "value": None}
        del row["place"]
        row["term"] = term = _term(assembly, correction.term)
        if correction.relation in _VALUES:
            row["value"] = correction.other
        else:
            relation = _RELATIONS[correction.relation]
            row["other"] = other = _term(assembly, correction.other)
            listed = blocks.pairs if correction.action == "block" else blocks.added
            listed.setdefault(relation, set()).add((term, other))
            if correction.action == "override":
                blocks.overridden.setdefault(relation, set()).add(term)
        rows.append(row)
    for relation, pairs in blocks.added.items():
        terms, others = np.array(sorted(pairs), dtype=np.int64).T
        assembly.claims.append(Claims(relation, SOURCE, "correction", terms, others, 1.0))
    if rows:
        assembly.staging.write("corrections", {key: [row[key] for row in rows] for key in rows[0]})
        assembly.credits[SOURCE] = {"credit": "The builder's own corrections"}
    return blocks


def _warn_of_strangers(assembly: Assembly, corrections: Sequence[Correction]) -> None:
    """A spreadsheet's capital or a plural names another term, and so would correct nothing."""
    named = [
        (correction, text)
        for correction in corrections
        for text in (correction.term, correction.other)[: 1 + (correction.relation in _RELATIONS)]
    ]
    if not named:
        return
    ids = {
        reading: term_id(reading, _is_name(reading))
        for _, text in named
        for reading in (text, *_other_readings(text))
    }
    known = assembly.counts.terms(np.array(list(ids.values()), np.int64)).to_pydict()
    uses = Counter(dict(zip(known["id"], known["count"], strict=True)))
    warnings = []
    for correction, text in named:
        likelier = max(_other_readings(text), key=lambda reading: uses[ids[reading]])
        if uses[ids[likelier]] > _SLIP * uses[ids[text]]:
            kind = "a name" if _is_name(text) else "the lemma of a common word"
            warnings.append(
                f"{correction.place}: {text!r} is read as {kind}, which the corpus hardly has. "
                f"Did you mean {likelier!r}?"
            )
        elif correction.action == "block" and ids[text] not in uses:
            warnings.append(f"{correction.place}: the corpus never has {text!r}. Is it misspelt?")
    for warning in warnings[:_MOST_WARNINGS]:
        assembly.warn(warning)
    if len(warnings) > _MOST_WARNINGS:
        assembly.warn(f"{len(warnings) - _MOST_WARNINGS:,} more corrections look like these.")


def _other_readings(text: str) -> tuple[str, ...]:
    return text.lower(), singular(text.lower()), text.title()


def _term(assembly: Assembly, spelling: str) -> int:
    return int(assembly.add_terms([spelling], _is_name(spelling))[0])
