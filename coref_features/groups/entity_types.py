"""Whether a description fits an entity's types, as a join of the keys that each side has.

An entity offers its types, their synsets and all above those. A description asks for its nouns and
their synsets. Trades meet on what they deal in: a "pharmaceutical company" is a "drugmaker".
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from coref_features.lookup.bags import KEY_BITS, Bag, bags_of
from coref_features.lookup.batch import Batch
from coref_features.lookup.phrases import Phrase
from extractors.base.terms import stable_hash
from extractors.english import type_words
from kb.read.entities import Attribute, Entity
from kb.read.entity_classes import FITS, class_fit, is_trader, only
from kb.read.knowledge import Knowledge
from kb.read.wordnet import CLASS_OF_LEXNAME, Synset, WordSense

_PER_LEVEL = 0.93
_LEVELS = 6
_VAGUE = 0.17  # the information content of "organism" and "artifact" is below this
_LATER_SENSE, _RARE_SENSE = 0.8, 0.4
_BY_FIELD = 0.85  # that a business in a field makes or sells what the field is named for
_BY_HEAD_ALONE = 0.45
_LEVELS_OF_GOODS = 2
_VAGUE_GOODS = 0.33  # device, instrument
_SHORTEST_STEM = 3

Keys = Iterator[tuple[str, float]]


class Description(NamedTuple):
    nouns: tuple[str, ...]  # the compound, and its head last

    @classmethod
    def of(cls, phrase: Phrase) -> "Description | None":
        is_one = phrase.kind == "nominal" and phrase.terms
        return cls(tuple(term.lemma for term in phrase.terms)) if is_one else None


class _Dictionary:
    """WordNet's nouns for some words. It is empty in a build without WordNet."""

    def __init__(self, batch: Batch, words: Iterable[str]) -> None:
        found = batch.ask(Knowledge.senses, words)
        self._senses = {word: [s for s in each if not s.is_name] for word, each in found.items()}
        ids = {sense.synset for senses in self._senses.values() for sense in senses}
        own = batch.ask(Knowledge.synsets, ids)
        above = set().union(*(each.ancestors for each in own.values())) - own.keys()
        self.synsets: Mapping[int, Synset] = own | batch.ask(Knowledge.synsets, above)
        self._weighed: dict[str, list[tuple[Synset, float]]] = {}

    def senses(self, word: str) -> list[tuple[Synset, float]]:
        """With how likely each is, once it is known whether a person, a place or what is meant."""
        if word not in self._weighed:
            self._weighed[word] = list(self._weigh(word))
        return self._weighed[word]

    def _weigh(self, word: str) -> Iterator[tuple[Synset, float]]:
        firsts: dict[str, WordSense] = {}
        for sense in self._senses.get(word, ()):
            synset = self.synsets[sense.synset]
            first = firsts.setdefault(_class_of(synset), sense)
            is_common = sense.rank <= first.rank + 2 and 4 * (sense.uses + 1) >= first.uses + 1
            yield synset, 1 if sense is first else _LATER_SENSE if is_common else _RARE_SENSE

    def goods(self, word: str, own: str, broader: str) -> Keys:
        """A product's synsets under one label, and what it is a kind of under another.

        The two sides swap the labels, so that cars meet vehicles and do not meet motorcycles.
        """
        yield f"goods {word}", 1
        for synset in (each for each, _ in self.senses(word) if _class_of(each) == "thing"):
            yield f"{own} {synset.id}", 1
            for above, up in synset.ancestors.items():
                if up <= _LEVELS_OF_GOODS and self.synsets[above].information > _VAGUE_GOODS:
                    yield f"{broader} {above}", _PER_LEVEL**up


def _class_of(synset: Synset) -> str:
    return CLASS_OF_LEXNAME.get(synset.lexname, "abstraction")


def offered(batch: Batch, entities: list[Entity]) -> dict[Entity, Bag]:
    wanted = (Attribute.TYPE, Attribute.FIELD)
    words = {f.value.lower() for e in entities for f in e.facts if f.attribute in wanted}
    words |= {type_words.GOODS_OF_FIELD.get(word, word) for word in words}
    dictionary = _Dictionary(batch, words | {word.partition(" ")[0] for word in words})
    tables = [_table(_offered(entity, dictionary)) for entity in entities]
    return dict(zip(entities, bags_of(tables, 1), strict=True))


def asked(batch: Batch, descriptions: list[Description]) -> dict[Description, Bag]:
    nouns = {noun for each in descriptions for noun in each.nouns}
    own = _Dictionary(batch, nouns)
    trades = {noun: [s.id for s, _ in own.senses(noun)][:2] for noun in nouns if is_trader(noun)}
    synonyms = batch.ask(Knowledge.synonyms, {n for ids in trades.values() for n in ids})
    # An insurer is also an "insurance company", and an automaker a "car manufacturer".
    wordings = {n: [n, *(w for s in trades.get(n, ()) for w in synonyms.get(s, ()))] for n in nouns}
    goods = {n: sorted(set(filter(None, map(_goods_of, each)))) for n, each in wordings.items()}
    dictionary = _Dictionary(batch, nouns.union(*goods.values()))
    tables = [_table(_asked(each, goods, dictionary)) for each in descriptions]
    return dict(zip(descriptions, bags_of(tables, 1), strict=True))


def any_of(weighted: Sequence[tuple[Bag, float]]) -> Bag:
    """What any of several entities offers, each at its own weight."""
    if len(weighted) == 1 and weighted[0][1] == 1:
        return weighted[0][0]
    keys = np.concatenate([bag.keys for bag, _ in weighted])
    order = keys.argsort(kind="stable")
    return Bag(
        keys[order], np.concatenate([bag.values * weight for bag, weight in weighted])[order]
    )


def overlap(first: Bag, second: Bag) -> float:
    """The is-a score of one pair."""
    _, mine, theirs = np.intersect1d(first.keys, second.keys, return_indices=True)
    return float((first.values[mine] * second.values[theirs]).max(initial=0))


def _table(keys: Keys) -> list[tuple[int, float]]:
    best: dict[str, float] = {}
    for key, weight in keys:
        best[key] = max(weight, best.get(key, 0))
    return [(key_of(key), weight) for key, weight in best.items()]


@lru_cache(maxsize=2**14)
def key_of(text: str) -> int:
    return stable_hash(text) >> (63 - KEY_BITS)


def _offered(entity: Entity, dictionary: _Dictionary) -> Keys:
    kind, business = entity.semantic_class, 0.0
    facts = (fact for fact in entity.facts if fact.attribute is Attribute.TYPE)
    types = [(fact.value.lower(), fact.confidence) for fact in facts]
    for noun, confidence in types:
        head = noun.rpartition(" ")[2]
        yield f"noun {noun}", confidence
        yield f"noun {head}", confidence
        if kind in ("organisation", None) and (
            head in type_words.BUSINESS_NOUNS or is_trader(head)
        ):
            business = max(business, confidence)
        for key, weight in _synsets_above(noun, kind, dictionary):
            yield key, weight * confidence
    if kind not in ("person", "animal", "place"):
        fields = [(f.value, f.confidence) for f in entity.facts if f.attribute is Attribute.FIELD]
        yield from _trades(types, fields, business, dictionary)
    if entity.gender in type_words.NOUN_OF_GENDER and kind == "person":
        yield f"noun {type_words.NOUN_OF_GENDER[entity.gender]}", 0.9


def _synsets_above(noun: str, kind: str | None, dictionary: _Dictionary) -> Keys:
    senses = list(dictionary.senses(noun))
    fits = [class_fit(kind, only(_class_of(synset))) if kind else 0 for synset, _ in senses]
    best = max(*fits, FITS, 0) if kind else 0
    for rank, ((synset, weight), fit) in enumerate(zip(senses, fits, strict=True)):
        if fit >= best and (kind or not rank):
            levels = _LEVELS
        elif fit >= FITS and not rank:  # a country is a place, and yet a nation
            levels = 0
        else:
            continue
        # A later sense is no guide: Ohio is a state, and no country.
        weight = weight if weight == 1 else _RARE_SENSE
        for above, up in synset.ancestors.items():
            if up <= levels and dictionary.synsets[above].information >= _VAGUE:
                yield f"synset {above}", weight * _PER_LEVEL**up


def _trades(
    types: Sequence[tuple[str, float]],
    fields: Sequence[tuple[str, float]],
    business: float,
    dictionary: _Dictionary,
) -> Keys:
    """What an organisation is called for what it does. `business` is how surely it is one."""
    for noun, confidence in types:
        yield f"stem {_stem(noun.rpartition(' ')[2])}", confidence * _BY_FIELD
        for other in type_words.ALSO_CALLED.get(noun.rpartition(" ")[2], ()):
            yield f"noun {other}", confidence * _BY_FIELD
    if not business:
        return
    for noun in sorted(type_words.BUSINESS_NOUNS):
        yield f"noun {noun}", business * _BY_FIELD
    dealt_in = [(goods, sure) for noun, sure in types if (goods := _goods_of(noun))]
    for word, confidence in (*fields, *dealt_in):
        sure = min(confidence, business) * _BY_FIELD
        yield f"stem {_stem(word)}", sure
        goods = type_words.GOODS_OF_FIELD.get(word, word)
        yield from (
            (key, weight * sure) for key, weight in dictionary.goods(goods, "offered", "asked")
        )
        for other in type_words.ALSO_CALLED.get(word, ()):
            yield f"noun {other}", sure


def _asked(
    description: Description, goods: Mapping[str, Sequence[str]], dictionary: _Dictionary
) -> Keys:
    head = description.nouns[-1]
    # Any firm is a "company", but only some are an "oil company".
    said = (word for noun in description.nouns[:-1] if (word := _goods_of(noun)))
    is_narrowed = _goods_of(head) is None and any(
        word not in type_words.EMPTY_MODIFIERS and any(dictionary.senses(word)) for word in said
    )
    for noun in description.nouns:
        share = _BY_HEAD_ALONE if is_narrowed and noun == head else 1
        yield f"noun {noun}", share
        yield from ((f"synset {s.id}", share * weight) for s, weight in dictionary.senses(noun))
        for word in goods[noun] if share == 1 else ():
            yield f"stem {_stem(word)}", 1
            yield from dictionary.goods(word, "asked", "offered")
    if head.endswith(type_words.AGENT_ENDINGS) and is_trader(head) and not is_narrowed:
        yield f"stem {_stem(head)}", 1  # a retailer is in retail


def _goods_of(noun: str) -> str | None:
    """`chip` for "chipmaker", "chip maker" and "chip company"."""
    modifier, _, head = noun.replace("-", " ").rpartition(" ")
    if head in type_words.BUSINESS_NOUNS or head in type_words.LOOSE_BUSINESS_NOUNS:
        return modifier.rpartition(" ")[2] or None
    if not head.endswith(type_words.MAKER_ENDINGS):
        return None
    ending = next(each for each in type_words.MAKER_ENDINGS if head.endswith(each))
    return head.removesuffix(ending) or modifier.rpartition(" ")[2] or None


def _stem(word: str) -> str:
    """The same for "brewer", "brewery" and "brewing"."""
    stems = (word.removesuffix(each) for each in type_words.TRADE_ENDINGS if word.endswith(each))
    return next((stem for stem in stems if len(stem) >= _SHORTEST_STEM), word)
