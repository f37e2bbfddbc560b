"""The user's own facts, which win over mined ones."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from extractors.analyser import singular
from extractors.base.errors import InputError
from extractors.base.terms import term_id
from kb.manifest import SourceInfo
from kb.read.corrections import ALIAS
from kb.read.wikipedia import name_key
from kb.schema.profiles import CLASSES, GENDERS
from kb.schema.relations import IS_A, Relation
from pipelines.config.model import BuildConfig
from pipelines.execution.cache import input_key
from pipelines.execution.progress import Progress
from pipelines.mining.corpus import Corpus
from pipelines.readers import TableRow, read_table
from pipelines.sources.bases import uses_in_bases
from pipelines.steps.task import Step, Task

SOURCE = "corrections"
_HEADER = ("action", "relation", "term", "other", "note")
_SLIP = 100  # times rarer than another reading
_MOST_WARNINGS = 10
_ACTIONS = ("add", "block", "override")
_VALUES = {"gender": tuple(GENDERS), "animate": ("yes", "no"), "class": tuple(CLASSES)}
_RELATIONS = {relation.name.lower(): relation for relation in Relation}


@dataclass(frozen=True, order=True)
class CorrectionLine:
    action: str
    relation: str
    term: str
    other: str  # a term, or the value of a gender, animacy or class
    note: str
    place: str = field(compare=False)

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.term,) if self.relation in _VALUES else (self.term, self.other)


class CorrectionsSource:
    def __init__(self, config: BuildConfig, progress: Progress) -> None:
        self._config, self._paths = config, config.resources.corrections
        self._lines = read_corrections(self._paths)

    def ingredients(self) -> Mapping[str, Any]:
        return {"the corrections": list(map(input_key, self._paths))}

    def step(self, corpus: Corpus, earlier: Mapping[str, Step]) -> Step | None:
        if not self._lines:
            return None
        readings = _readings(text for line in self._lines for text in line.terms)
        below = uses_in_bases(self._config, set(readings.values()))
        # The lines have their places, which the warnings name.
        key = [list(map(astuple, self._lines)), sorted(below.items())]
        add = partial(_add, self._lines, below)
        return Step(SOURCE, add, tables=["corrections"], key=key, on_driver=True)


def read_corrections(paths: Sequence[str]) -> list[CorrectionLine]:
    """Sorted and without repeats, so that the order of lines and files does not matter."""
    found: set[CorrectionLine] = set()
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


def _parse(row: TableRow) -> CorrectionLine:
    action = _choice(row, "action", row.cells[0], _ACTIONS)
    relation = _choice(row, "relation", row.cells[1], (*_RELATIONS, *_VALUES, ALIAS))
    term, other = row.cells[2:4]
    if relation in _VALUES:
        other = _choice(row, relation, other, _VALUES[relation])
        if action == "block":
            raise InputError(f"{row.place}: a {relation} cannot be blocked. Override it instead.")
    elif relation == ALIAS:
        if name_key(term) == name_key(other):
            raise InputError(f"{row.place}: {term!r} and {other!r} are one name already.")
    elif _RELATIONS[relation] in IS_A:
        relation = "instance" if _is_name(term) else "hypernym"
    note = row.cells[4] if len(row.cells) > 4 else ""
    return CorrectionLine(action, relation, term, other, note, row.place)


def _choice(row: TableRow, what: str, given: str, choices: Sequence[str]) -> str:
    if given.lower() in choices:
        return given.lower()
    near = difflib.get_close_matches(given.lower(), choices, n=1)
    fix = f"Did you mean {near[0]!r}?" if near else f"Use one of: {', '.join(choices)}."
    raise InputError(f"{row.place}: {given!r} is not a known {what}. {fix}")


def _is_name(term: str) -> bool:
    return term != term.lower()


def _add(corrections: Sequence[CorrectionLine], in_bases: Mapping[int, int], task: Task) -> None:
    """Scoring reads the staged table for what is blocked or overridden."""
    named = [(line, text) for line in corrections for text in line.terms]
    _warn_of_unknown_terms(task, named, in_bases)
    spellings = sorted({text for _, text in named})
    ids = task.add_terms(spellings, list(map(_is_name, spellings)))
    id_of = dict(zip(spellings, ids.tolist(), strict=True))
    rows, added = [], defaultdict(set)
    for number, line in enumerate(corrections):
        row = {"id": number, **vars(line), "term": id_of[line.term], "other": None, "value": None}
        if line.relation in _VALUES:
            row["value"] = line.other
        else:
            row["other"] = id_of[line.other]
            if line.action != "block" and line.relation != ALIAS:
                added[_RELATIONS[line.relation]].add((row["term"], row["other"]))
        rows.append(row)
    for relation, pairs in added.items():
        terms, others = np.array(sorted(pairs), dtype=np.int64).T
        task.claim(relation, (SOURCE, "correction"), terms, others, 1.0)
    task.stage("corrections", pa.Table.from_pylist(rows))
    task.credit(SourceInfo(name=SOURCE, credit="The builder's own corrections"))


def _warn_of_unknown_terms(
    task: Task, named: Sequence[tuple[CorrectionLine, str]], in_bases: Mapping[int, int]
) -> None:
    """A spreadsheet's capital or a plural names another term, and so would correct nothing."""
    ids = _readings(text for _, text in named)
    known = task.counts.terms(np.array(list(ids.values()), np.int64)).to_pydict()
    uses = Counter(dict(zip(known["id"], known["count"], strict=True)))
    uses.update(in_bases)
    warnings = []
    for correction, text in named:
        if correction.relation == ALIAS:  # either may be a title that no text has
            continue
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
        task.warn(warning)
    if len(warnings) > _MOST_WARNINGS:
        task.warn(f"{len(warnings) - _MOST_WARNINGS:,} more corrections look like these.")


def _readings(texts: Iterable[str]) -> dict[str, int]:
    readings = (reading for text in texts for reading in (text, *_other_readings(text)))
    return {reading: term_id(reading, _is_name(reading)) for reading in readings}


def _other_readings(text: str) -> tuple[str, ...]:
    return text.lower(), singular(text.lower()), text.title()
