"""The step that weighs the senses of one partition's names, and shares out their mined facts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import fold
from kb.read.entities import Attribute, EntitySource, bare_name_key, entity_id
from kb.read.entity_classes import FITS, class_fit
from kb.read.wikipedia import AliasKind, name_key
from kb.schema.profiles import CLASSES, GENDERS, PER_MILLE, Role
from kb.schema.relations import Relation
from kb.write.staging import arrow_schema
from pipelines.mining.counts import usual_spellings
from pipelines.scoring.entities.merging import BEARER_SCHEMA, BEARERS, gender_of
from pipelines.scoring.entities.naming import LONGEST_NAME
from pipelines.scoring.entities.nouns import WordClasses, noun_spellings
from pipelines.scoring.profiles.terms import fewest_uses
from pipelines.steps.entity_claims import FACT_ROWS, SCHEMAS, as_table
from pipelines.steps.task import Task

BY_NAME, FACTS_BY_NAME = "entities by name", "entity facts by name"

_LEAST_CONFIDENCE = 0.5
_CORRECTED = 0.9999
_MOST_TYPES = 12  # of one name
_MOST_SENSES = 12
_LEAST_PRIOR = 0.004
_CLEAR_SHARE = 0.7  # of a fact, for one sense to have it
_CLEAR_FIT = 0.5
_STATED = 4.0  # the fit of a type that a source gives the entity itself
_STRAY = 0.1  # of the count of the name's commonest type
_SURE_ENOUGH = 0.8  # for a fact to found a sense beside those that have articles
_UNKNOWN_BEARERS = 0.5
_UNKNOWN_A_USE = 0.03  # and more for each use of the name, if it is nothing's own
_UNKNOWN_A_FIRST_NAME = 0.5  # or if it is a common first name
_CONFIRMED = 3.0  # how much likelier a sense is when the text calls the name by its type
_COMMON_NAME = 3  # bearers, above which "Anna" or "Lee" alone is no one in particular
_OWN_NAME = int(AliasKind.TITLE | AliasKind.LABEL | AliasKind.REDIRECT)


@dataclass(slots=True)
class _Bearer:
    name: str
    spelling: str
    entity: int
    kinds: int
    weight: float
    semantic_class: str | None
    is_name: bool
    is_synset: bool
    types: list[str]


class _MinedType(NamedTuple):
    noun: str
    confidence: float
    times: int


class _NameUse(NamedTuple):
    """What the corpus has of a name, whoever bears it."""

    spelling: str
    uses: int
    types: list[_MinedType]
    classes: list[float] | None
    pronoun: str | None
    common_as: Role | None  # a first name or a surname that many people have

    @property
    def is_anyones(self) -> bool:
        return bool(self.common_as and self.classes and class_fit("person", self.classes) > 0.5)


def score_senses(task: Task) -> None:
    classes, bearers = task.shared(WordClasses), defaultdict(list)
    parts = task.earlier.partition(BEARERS, task.number)
    table = pa.concat_tables([BEARER_SCHEMA.empty_table(), *parts]).sort_by("entity")
    for term, *columns in zip(*table.to_pydict().values(), strict=True):
        bearers[term].append(_Bearer(*columns))
    uses = _name_uses(task, list(bearers))

    senses: list[tuple[Any, ...]] = []
    facts: list[tuple[Any, ...]] = []
    entities: list[dict[str, Any]] = []
    for term in sorted(bearers.keys() | uses.keys()):
        own, use = bearers[term], uses.get(term)
        if use:
            _reweigh(own, use)
            given = list(_share_types(own, use, classes))
            facts += [(b.entity, EntitySource.NAME, Attribute.TYPE, *fact) for b, *fact in given]
            entities += _described_by_name(own, use, {bearer.entity for bearer, *_ in given})
        senses += _priors(own, use)
    task.stage("entity_names", as_table(sorted(senses), arrow_schema("entity_names")))
    task.distribute(BY_NAME, pa.Table.from_pylist(entities, arrow_schema("entities")), "id")
    task.distribute(FACTS_BY_NAME, as_table(facts, SCHEMAS[FACT_ROWS]), "entity")


def _name_uses(task: Task, borne: list[int]) -> dict[int, _NameUse]:
    """Of the names that an entity bears, or that the text or a correction gives a type."""
    types = _mined_types(task)
    wanted = pa.array([*borne, *types], pa.int64())
    outside = task.earlier.partition("spellings", task.number)
    terms = pa.concat_tables([task.counts.term_partition(task.number), *outside])
    terms = terms.filter(pc.is_in(terms["id"], wanted))
    profiles = task.earlier.read("profiles", task=task.number)
    profiles = profiles.filter(pc.is_in(profiles["term"], wanted))
    is_whole = pc.field("role") == int(Role.WHOLE)
    people = pc.add(profiles["masculine_count"], profiles["feminine_count"])
    words = profiles.append_column("people", people)
    words = words.filter(~is_whole & (pc.field("people") > _COMMON_NAME)).sort_by("people")
    common = dict(zip(words["term"].to_pylist(), map(Role, words["role"].to_pylist()), strict=True))
    columns = profiles.filter(is_whole).select(["term", *GENDERS, *CLASSES]).to_pydict().values()
    shares = {term: row for term, *row in zip(*columns, strict=True)}
    found, fewest = {}, fewest_uses(task)[0]
    for row in usual_spellings(terms).to_pylist() if terms.num_rows else ():
        term = row["id"]
        if row["count"] < fewest and types[term]:
            types[term] = [each for each in types[term] if each.confidence >= _CORRECTED]
        known = [share / PER_MILLE for share in shares.get(term, ())]
        pronoun = next((g for g, share in zip(GENDERS, known, strict=False) if share > 0.8), None)
        described = types[term], known[len(GENDERS) :] or None, pronoun, common.get(term)
        found[term] = _NameUse(row["spelling"], row["count"], *described)
    return found


def _mined_types(task: Task) -> defaultdict[int, list[_MinedType]]:
    """Other sources' facts are left out, since those sources say which entity they mean."""
    spellings, sure = task.shared(noun_spellings), pc.field("confidence")
    facts = task.earlier.read("facts", task=task.number).filter(
        (pc.field("relation") == int(Relation.INSTANCE))
        & (((pc.field("count") > 0) & (sure >= _LEAST_CONFIDENCE)) | (sure >= _CORRECTED))
    )
    facts = facts.sort_by([("confidence", "descending"), ("other", "ascending")])
    types: defaultdict[int, list[_MinedType]] = defaultdict(list)
    columns = facts.select(["term", "other", "confidence", "count"]).to_pydict().values()
    for term, other, confidence, times in zip(*columns, strict=True):
        if other in spellings and len(types[term]) < _MOST_TYPES:
            types[term].append(_MinedType(spellings[other], confidence, max(times, 1)))
    return types


def _reweigh(bearers: list[_Bearer], use: _NameUse) -> None:
    """Favour the senses that are what the corpus takes the name for."""
    times = sum(each.times for each in use.types) + 2
    for bearer in bearers if len(bearers) > 1 else ():
        if use.classes and bearer.semantic_class:
            bearer.weight *= 0.3 + class_fit(bearer.semantic_class, use.classes)
        confirming = sum(each.times for each in use.types if each.noun in bearer.types)
        bearer.weight *= 1 + _CONFIRMED * confirming / times


def _share_types(
    bearers: list[_Bearer], use: _NameUse, classes: WordClasses
) -> Iterator[tuple[_Bearer, str, float]]:
    """Give each type to the sense that it clearly suits. Those that suit none found a new one."""
    unexplained, commonest = [], max((each.times for each in use.types), default=0)
    for mined in use.types:
        fits = [_fit(bearer, mined.noun, classes) for bearer in bearers]
        scores = [fit * bearer.weight for fit, bearer in zip(fits, bearers, strict=True)]
        if not any(scores):
            unexplained.append(mined)
            continue
        best = scores.index(max(scores))
        share = scores[best] / (sum(scores) + _doubt(bearers, use) / 4)
        if share >= _CLEAR_SHARE and fits[best] >= _CLEAR_FIT:
            # Kenya is called a country hundreds of times, and a city by a few slips.
            is_stray = fits[best] < _STATED and mined.times < _STRAY * commonest
            yield bearers[best], mined.noun, mined.confidence * share * (0.49 if is_stray else 1)
    if unexplained and _founds_a_sense(bearers, use, unexplained):
        share = sum(each.times for each in unexplained) / sum(each.times for each in use.types)
        number, weight = entity_id(bare_name_key(use.spelling)), share * (use.uses + 3)
        kind = _class_of(unexplained, None if bearers else use.classes, classes)
        new = _Bearer(
            name_key(use.spelling),
            use.spelling,
            number,
            AliasKind.LABEL,
            weight,
            kind,
            True,
            False,
            [],
        )
        # "U.S." is stored as "us", which is another partition's to weigh.
        is_storable = new.name == fold(use.spelling) and len(new.name) < LONGEST_NAME
        if is_storable and all(bearer.entity != number for bearer in bearers):
            bearers.append(new)
            yield from ((new, each.noun, each.confidence) for each in unexplained)


def _fit(bearer: _Bearer, noun: str, classes: WordClasses) -> float:
    if not bearer.is_name:
        return 0.0
    if noun in bearer.types or noun.rpartition(" ")[2] in bearer.types:
        return _STATED
    fit = classes.fit(bearer.semantic_class, noun) if bearer.semantic_class else None
    if fit is None:
        return 0.0 if bearer.is_synset else _CLEAR_FIT
    if bearer.is_synset:  # the text's Mercury may well be unknown to WordNet
        return fit * (fit > 0.6 and bearer.semantic_class in ("person", "place"))
    return fit * (fit >= FITS)


def _founds_a_sense(bearers: list[_Bearer], use: _NameUse, types: list[_MinedType]) -> bool:
    if types[0].confidence >= _CORRECTED:
        return True
    if use.is_anyones:
        return False
    is_stated = types[0].confidence >= _SURE_ENOUGH and types[0].times > 1
    return is_stated or all(bearer.is_synset for bearer in bearers)


def _class_of(
    types: list[_MinedType], of_name: list[float] | None, classes: WordClasses
) -> str | None:
    shares = of_name or next(
        (found.tolist() for each in types if (found := classes.of_noun(each.noun)) is not None),
        None,
    )
    return CLASSES[shares.index(max(shares))] if shares else None


def _described_by_name(
    bearers: list[_Bearer], use: _NameUse, typed: set[int]
) -> Iterator[dict[str, Any]]:
    """Rows for a new entity, and for the gender and class of the one that the name mostly means."""
    key, total = bare_name_key(use.spelling), sum(bearer.weight for bearer in bearers)
    for bearer in bearers:
        is_usual = bearer.kinds & _OWN_NAME and bearer.weight >= _CLEAR_SHARE * total
        is_bare = bearer.entity in typed and bearer.entity == entity_id(key)
        if is_usual or is_bare:
            kind = bearer.semantic_class
            if not kind and use.classes and max(use.classes) > 0.6:
                kind = CLASSES[use.classes.index(max(use.classes))]
            row = {"id": bearer.entity, "semantic_class": kind}
            row["gender"] = gender_of(kind, use.pronoun if is_usual else None)
            own = {"key": key, "name": use.spelling, "is_name": True, "uses": use.uses}
            yield row | own if is_bare else row


def _doubt(bearers: list[_Bearer], use: _NameUse | None) -> float:
    """The weight of the senses that no source has."""
    if use and use.is_anyones and use.common_as is Role.FIRST_WORD:
        return _UNKNOWN_BEARERS + _UNKNOWN_A_FIRST_NAME * use.uses
    is_owned = any(bearer.kinds & _OWN_NAME for bearer in bearers)
    return _UNKNOWN_BEARERS + (_UNKNOWN_A_USE * use.uses if use and not is_owned else 0)


def _priors(
    bearers: list[_Bearer], use: _NameUse | None
) -> Iterator[tuple[str, int, str, int, float]]:
    """Of the likely senses, and of the likeliest in each class, which a tagger may ask for."""
    total, classes = sum(bearer.weight for bearer in bearers) + _doubt(bearers, use), set()
    for rank, bearer in enumerate(sorted(bearers, key=lambda bearer: -bearer.weight)):
        prior = int(1000 * bearer.weight / total) / 1000  # few digits pack small
        is_likely = rank < _MOST_SENSES and prior >= _LEAST_PRIOR
        if is_likely or bearer.kinds & _OWN_NAME or bearer.semantic_class not in classes:
            classes.add(bearer.semantic_class)
            yield bearer.name, bearer.entity, bearer.spelling, bearer.kinds, max(prior, 0.001)
