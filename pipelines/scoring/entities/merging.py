"""The step that joins all the claims about each entity of a partition."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import fold, term_id
from extractors.english.articles import DISAMBIGUATION_QUALIFIER
from extractors.english.countries import AMBIGUOUS_COUNTRIES, COUNTRY_OF_NAME, COUNTRY_OF_REGION
from extractors.english.name_forms import NAMING_NOUNS
from extractors.english.type_words import LEGAL_ENDINGS
from extractors.english.wordlists import GROUP_DESIGNATORS
from kb.read.entities import ARTICLE, SYNSET, Attribute, EntitySource, name_in_title
from kb.read.entity_classes import is_trader
from kb.read.wikipedia import name_key
from kb.schema.profiles import CLASSES
from kb.write.staging import arrow_schema
from pipelines.scoring.entities.articles import qualifier_of
from pipelines.scoring.entities.naming import weigh_names
from pipelines.scoring.entities.nouns import WordClasses
from pipelines.scoring.profiles.terms import fewest_uses
from pipelines.steps.entity_claims import ENTITY_ROWS, FACT_ROWS, NAME_ROWS, SCHEMAS, as_table
from pipelines.steps.task import Task

MERGED, MERGED_FACTS, BEARERS = "merged entities", "merged entity facts", "bearers of names"
BEARER_SCHEMA = pa.schema(
    {
        "term": pa.int64(),  # of `name`, as a name
        "name": pa.string(),
        "spelling": pa.string(),
        "entity": pa.int64(),
        "kinds": pa.int16(),
        "weight": pa.float32(),
        "semantic_class": pa.string(),
        "is_name": pa.bool_(),
        "is_synset": pa.bool_(),  # and known from nothing else
        "types": pa.list_(pa.string()),
    }
)
_USES_OF_A_NAME = 4  # `min_name_count` is so many times the least prominence of an entity
_PERSON, _ORGANISATION = CLASSES.index("person"), CLASSES.index("organisation")
_PERSONAL = ("masculine", "feminine")
_BY_TITLE = 0.85
_BY_PLACE = 0.9  # that it is of the country that it lies in or comes from
# Whose word is taken for an entity's name, class and gender.
_PRECEDENCE = (EntitySource.WIKIDATA, EntitySource.DEFINITION, EntitySource.TITLE)

_Row = dict[str, Any]
_Facts = list[tuple[int, int, str, float]]  # source, attribute, value, confidence


def claimed(task: Task, name: str) -> pa.Table:
    return pa.concat_tables(
        [SCHEMAS[name].empty_table(), *task.earlier.partition(name, task.number)]
    )


def merge_entities(task: Task) -> None:
    classes, rows = task.shared(WordClasses), claimed(task, ENTITY_ROWS)
    rows = rows.filter(pc.invert(pc.ends_with(rows["key"], DISAMBIGUATION_QUALIFIER)))
    totals = rows.group_by("entity", use_threads=False).aggregate([("prominence", "sum")])
    least = fewest_uses(task)[0] / _USES_OF_A_NAME
    kept = pc.field("entity").isin(totals.filter(pc.field("prominence_sum") >= least)["entity"])
    facts, names = (_by_entity(claimed(task, n).filter(kept)) for n in (FACT_ROWS, NAME_ROWS))
    claims = defaultdict(list)
    for row in (
        rows.filter(kept).sort_by([("name", "ascending"), ("gender", "ascending")]).to_pylist()
    ):
        claims[row["entity"]].append(row)

    entities, fact_rows, bearers = [], [], []
    for number, own in sorted(claims.items()):
        known = facts[number]
        entity = _entity(own, known, classes)
        entities.append(entity)
        fact_rows += [(number, *fact) for fact in _with_countries(known)]
        types = sorted({value for _, kind, value, _ in known if kind == Attribute.TYPE})
        described = (
            entity["semantic_class"],
            entity["is_name"],
            entity["key"].startswith(SYNSET),
            types,
        )
        for spelling, kinds, weight in weigh_names(entity, names[number], classes):
            key = name_key(spelling)
            bearers.append((term_id(key, True), key, spelling, number, kinds, weight, *described))
    task.write(MERGED, pa.Table.from_pylist(entities, arrow_schema("entities")))
    task.write(MERGED_FACTS, as_table(fact_rows, SCHEMAS[FACT_ROWS]))
    task.distribute(BEARERS, as_table(bearers, BEARER_SCHEMA), "term")


def _by_entity(table: pa.Table) -> defaultdict[int, list[Any]]:
    rows = defaultdict(list)
    numbers, *columns = table.to_pydict().values()
    for number, row in zip(numbers, zip(*columns, strict=True), strict=True):
        rows[number].append(row)
    return rows


def _entity(claims: list[_Row], facts: _Facts, classes: WordClasses) -> _Row:
    """Its row in `entities`. What its title says is added to `facts`."""
    claims.sort(key=lambda row: (*_PRECEDENCE, row["source"]).index(row["source"]))

    def first(column: str) -> Any:
        return next((row[column] for row in claims if row[column] is not None), None)

    key, name, gender = first("key"), first("name"), first("gender")
    says = [row["is_name"] for row in claims if row["is_name"] is not None]
    is_name = 2 * sum(says) >= len(says) or (" " in name and name.split()[-1] in NAMING_NOUNS)
    title = key.removeprefix(ARTICLE) if is_name and key.startswith(ARTICLE) else ""
    kind = first("semantic_class") or _class_of(name, facts, gender, classes)
    if noun := qualifier_of(title, classes):  # "Paris (mythology)" is no mythology
        is_type = not kind or (classes.fit(kind, noun) or 0) >= 0.5
        attribute = Attribute.TYPE if is_type else Attribute.FIELD
        facts.append((EntitySource.TITLE, attribute, noun, _BY_TITLE))
        kind = kind or _class_of(name, facts, gender, classes)
    for place in name_in_title(title).split(", ")[1:] if kind == "place" else ():  # Salem, Oregon
        facts.append((EntitySource.TITLE, Attribute.PLACE, place, _BY_TITLE))
    return {
        "id": first("entity"),
        "key": key,
        "name": name,
        "is_name": is_name,
        "item": first("item"),
        "synset": first("synset"),
        "semantic_class": kind,
        "gender": gender_of(kind, gender) if is_name else None,
        "uses": min(round(sum(row["prominence"] for row in claims)), 2**31 - 1),
    }


def _class_of(name: str, facts: _Facts, pronoun: str | None, classes: WordClasses) -> str | None:
    types = [(value, sure) for _, kind, value, sure in facts if kind == Attribute.TYPE]
    votes = np.zeros(len(CLASSES))
    for noun, confidence in sorted(types):
        if (shares := classes.of_noun(noun)) is not None:
            votes += confidence**4 * shares
            votes[[_PERSON, _ORGANISATION]] += 0.3 * is_trader(noun)
    if not votes.any():
        return "person" if pronoun in _PERSONAL and types else None
    if pronoun in _PERSONAL:  # a ship is still a ship
        votes[_PERSON] *= 8
    elif pronoun == "neuter":
        votes[_PERSON] /= 8
    last = name.rpartition(" ")[2].lower()
    if " " in name and (last in GROUP_DESIGNATORS or last in LEGAL_ENDINGS):
        votes[_ORGANISATION] *= 4
    return CLASSES[int(votes.argmax())]


def gender_of(semantic_class: str | None, pronoun: str | None) -> str | None:
    """An article's "he" may be its founder, and a person's "it" a song."""
    if semantic_class in ("person", "animal", None):
        return pronoun if semantic_class and pronoun in _PERSONAL else None
    return "plural" if pronoun == "plural" and semantic_class == "organisation" else "neuter"


def _with_countries(facts: Sequence[tuple[int, int, str, float]]) -> Iterator[tuple[Any, ...]]:
    """Countries under their usual names, and those that its places are or lie in."""
    for source, attribute, value, confidence in facts:
        folded = fold(value)
        if attribute == Attribute.COUNTRY:
            yield source, attribute, COUNTRY_OF_NAME.get(folded, value), confidence
        elif attribute != Attribute.PLACE or value in AMBIGUOUS_COUNTRIES:
            yield source, attribute, value, confidence
        elif folded in COUNTRY_OF_NAME:
            yield source, Attribute.COUNTRY, COUNTRY_OF_NAME[folded], confidence * _BY_PLACE
        else:
            yield source, attribute, value, confidence
            if folded in COUNTRY_OF_REGION:
                yield source, Attribute.COUNTRY, COUNTRY_OF_REGION[folded], confidence * _BY_PLACE
