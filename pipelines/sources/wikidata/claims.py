"""What one partition's items say: of entities, and as is-a facts of their labels."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby, islice, takewhile
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.english.function_words import POSTMODIFIER_OPENERS
from extractors.english.taxonomy_words import EMPTY_CATEGORY_HEADS, EMPTY_GLOSS_HEADS
from kb.read.entities import Attribute, EntitySource, item_key
from kb.read.wikipedia import AliasKind
from kb.schema.relations import Relation
from pipelines.sources.wikidata.join import HUMAN, ITEMS, load_labels, named_items
from pipelines.steps.entity_claims import ClaimedFact, ClaimedName, EntityClaim, claim_entities
from pipelines.steps.task import Task

Item = dict[str, Any]  # a `WikidataItem`, with its term, is_name and source

_CONFIDENCE = 0.95
_HEAD_CONFIDENCE = 0.85  # a "municipality of Germany" is a municipality, but a sea lion no lion
_IF_QUALIFIED = 0.6  # "Fallen" is seldom "Fallen (film)", though the dump may have no other
_LEAST_CONFIDENCE = 0.3
_LONGEST_TYPE = 4  # words
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed")  # "boat powered by steam", but "dog breed of Wales"
_MOST_MISSING = 0.2
_BATCH = 50_000


class _ItemType(NamedTuple):
    noun: str
    pattern: str
    confidence: float


def claim_items(task: Task) -> None:
    labels = task.shared(load_labels)
    if task.number == 0:
        _warn_of_missing_items(task, labels)
    names = (list(group) for _, group in groupby(_items(task), itemgetter("term")))
    while batch := list(islice(names, _BATCH)):
        entities = (_entity(item, labels) for namesakes in batch for item in namesakes)
        claim_entities(task, EntitySource.WIKIDATA, entities)
        _claim_terms(task, batch, labels)


def _warn_of_missing_items(task: Task, labels: Mapping[str, str]) -> None:
    named = named_items(task).to_pylist()
    missing = sum(id not in labels for id in named)
    if missing > _MOST_MISSING * len(named):
        task.warn(
            f"Wikidata's items name {len(named):,} classes, occupations and countries, and "
            f"{missing:,} of those are not among the items read, so they give no facts. "
            "A part of the dump should include them."
        )


def _items(task: Task) -> Iterator[Item]:
    """The partition's items, with namesakes together."""
    if not (parts := task.earlier.partition(ITEMS, task.number)):
        return
    items, thresholds = pa.concat_tables(parts), task.thresholds
    if max(thresholds.min_name_count, thresholds.min_term_count) > 1:
        terms = task.counts.term_partition(task.number)
        found = pc.index_in(items["term"], terms["id"].combine_chunks())
        uses = np.asarray(terms["count"].take(found).fill_null(0))
        floors = np.where(items["is_name"], thresholds.min_name_count, thresholds.min_term_count)
        items = items.filter((uses >= floors) | (floors <= 1))
    order = [(column, "ascending") for column in ("term", "id", "label", "source")]
    for batch in items.sort_by(order).to_batches(_BATCH):
        yield from batch.to_pylist()


def _entity(item: Item, labels: Mapping[str, str]) -> EntityClaim:
    types: dict[str, float] = {}
    for noun, _, confidence in _types(item, labels):
        types[noun.lower()] = max(confidence, types.get(noun.lower(), 0))
    facts = [ClaimedFact(Attribute.TYPE, noun, confidence) for noun, confidence in types.items()]
    countries = dict.fromkeys(labels[id] for id in item["countries"] if id in labels)
    facts += [ClaimedFact(Attribute.COUNTRY, country, _CONFIDENCE) for country in countries]
    aliases = (ClaimedName(alias, AliasKind.ALSO_KNOWN_AS) for alias in item["aliases"])
    return EntityClaim(
        key=item_key(item["id"], item["article"]),
        name=item["label"],
        is_name=item["is_name"],
        item=item["id"],
        semantic_class="person" if HUMAN in item["instance_of"] else None,
        gender=item["gender"] if item["gender"] in ("masculine", "feminine") else None,
        prominence=_prominence(item),
        facts=facts,
        names=[ClaimedName(item["label"], AliasKind.LABEL), *aliases],
    )


def _prominence(item: Item) -> float:
    """A guess at its mentions in a corpus, from the number of wikis that have a page on it."""
    return float(item["sitelinks"] ** 1.5 / 4)


def _types(item: Item, labels: Mapping[str, str]) -> Iterator[_ItemType]:
    # A class is an instance of a class of classes: "writer" of "profession". No writer is one.
    is_class = item["subclass_of"] and not item["is_name"]
    for pattern, ids in (
        ("instance_of", () if is_class else item["instance_of"]),
        ("subclass_of", item["subclass_of"]),
        ("occupation", item["occupations"]),
    ):
        for label in filter(None, map(labels.get, ids)):
            yield from (_ItemType(noun, pattern, sure) for noun, sure in nouns_of(label))


@lru_cache(1 << 16)
def nouns_of(label: str) -> tuple[tuple[str, float], ...]:
    """A class as a text may call it: by its label, without its complement, or by its head.

    >>> [noun for noun, _ in nouns_of("urban municipality in Germany")]
    ['urban municipality in Germany', 'urban municipality', 'municipality']
    """
    words = label.partition(" (")[0].split()
    phrase = list(takewhile(lambda word: word not in POSTMODIFIER_OPENERS, words))
    if 1 < len(phrase) < len(words) and _PARTICIPLE.fullmatch(phrase[-1]):
        phrase.pop()
    nouns = {" ".join(words): _CONFIDENCE} if 0 < len(words) <= _LONGEST_TYPE else {}
    head = phrase[-1] if phrase else ""
    is_empty = head in EMPTY_CATEGORY_HEADS or head in EMPTY_GLOSS_HEADS
    if head.isalpha() and head.islower() and not is_empty:
        for noun in (" ".join(phrase[-_LONGEST_TYPE:]), head):
            nouns.setdefault(noun, _HEAD_CONFIDENCE)
    return tuple(nouns.items())


def _claim_terms(task: Task, names: list[list[Item]], labels: Mapping[str, str]) -> None:
    """A label has the types of its best-known item, and less surely those of its other items."""
    rows: defaultdict[tuple[Relation, str, str], list[tuple[int, str, float]]] = defaultdict(list)
    for namesakes in names:
        foremost = max(map(_prominence, namesakes)) + 1
        for item in namesakes:
            share = ((_prominence(item) + 1) / foremost) ** 0.5
            share *= _IF_QUALIFIED if item["article"].endswith(")") and item["is_name"] else 1
            relation = Relation.INSTANCE if item["is_name"] else Relation.HYPERNYM
            for noun, pattern, confidence in _types(item, labels):
                if share * confidence >= _LEAST_CONFIDENCE:
                    row = item["term"], noun, share * confidence
                    rows[relation, item["source"], pattern].append(row)
    firsts = [namesakes[0] for namesakes in names]
    task.add_terms([item["label"] for item in firsts], [item["is_name"] for item in firsts])
    for (relation, source, pattern), claims in sorted(rows.items()):
        terms, nouns, confidences = zip(*claims, strict=True)
        distinct = pa.array(nouns).dictionary_encode()
        others = task.add_terms(distinct.dictionary.to_pylist(), False)[distinct.indices.to_numpy()]
        task.claim(relation, (source, pattern), np.array(terms), others, np.array(confidences))
