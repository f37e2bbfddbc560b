"""WordNet's links between synsets, restated as facts between words.

A fact between words is less sure than the link that it comes from: the word may seldom have
that sense ("dog" as a sausage), and a far ancestor is seldom what a text calls the thing.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pyarrow as pa

from extractors.base.terms import term_id
from kb.read.wordnet import Pointer, unpack_ancestors
from kb.schema.relations import Relation

_SUREST = 0.97
_PER_LEVEL = 0.96
_LEAST_CONFIDENCE = 0.35
_NEAR = 2  # levels within which any ancestor is named; farther up, only familiar ones
_FAMILIAR_USES = 4
_VAGUE_DESCENDANTS = 11_000  # entity, object, whole, organism, causal agent and their like
_WHOLES = {
    Pointer.PART_OF: Relation.PART,
    Pointer.MEMBER_OF: Relation.MEMBER,
    Pointer.SUBSTANCE_OF: Relation.MATERIAL,
}


class _Synonym(NamedTuple):
    spelling: str
    is_name: bool
    id: int
    typicality: float  # 1 in the word's commonest sense, less in the others
    uses: int


def claims(tables: Mapping[str, pa.Table]) -> tuple[pa.Table, pa.Table]:
    """The facts (relation, term, other, confidence, direct), and their terms.

    A term's `uses` are its count in WordNet's tagged texts.
    """
    words = _words(tables["wordnet_senses"])
    best: dict[tuple[Relation, int, int], tuple[float, bool]] = {}
    for relation, below, above, levels in _related_synsets(tables, words):
        for word in words[below]:
            for other in _names_for(words[above], levels):
                # "Composer" names a kind in any sense, so the upper word's rarity matters less.
                confidence = _SUREST * _PER_LEVEL ** (levels - 1)
                confidence *= word.typicality**0.3 * other.typicality**0.12
                key = (relation, word.id, other.id)
                if word.id != other.id and confidence >= _LEAST_CONFIDENCE:
                    best[key] = max(best.get(key, (0.0, False)), (confidence, levels == 1))
    rows = [(*key, *value) for key, value in sorted(best.items())]
    types = {"relation": pa.int16(), "term": pa.int64(), "other": pa.int64()}
    schema = pa.schema(types | {"confidence": pa.float32(), "direct": pa.bool_()})
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=schema), _terms(words)


def _words(senses: pa.Table) -> dict[int, list[_Synonym]]:
    """Each synset's words, the most used first."""
    by_term: defaultdict[tuple[str, bool], list[tuple[int, str, int]]] = defaultdict(list)
    columns = (senses[name].to_pylist() for name in ("lemma", "synset", "spelling", "count"))
    for lemma, synset, spelling, uses in zip(*columns, strict=True):
        by_term[lemma, spelling is not None].append((synset, spelling or lemma, uses))
    words: defaultdict[int, list[_Synonym]] = defaultdict(list)
    for (lemma, is_name), meanings in by_term.items():
        weights = [uses + 1 / rank for rank, (_, _, uses) in enumerate(meanings, 1)]
        number = term_id(lemma, is_name)
        for (synset, spelling, uses), weight in zip(meanings, weights, strict=True):
            words[synset].append(_Synonym(spelling, is_name, number, weight / max(weights), uses))
    for synonyms in words.values():
        synonyms.sort(key=lambda word: (-word.uses, word.is_name, -word.typicality, word.spelling))
    return words


def _related_synsets(
    tables: Mapping[str, pa.Table], words: Mapping[int, list[_Synonym]]
) -> Iterator[tuple[Relation, int, int, int]]:
    instances = set()
    columns = (column.to_pylist() for column in tables["wordnet_links"].columns)
    for synset, pointer, target in zip(*columns, strict=True):
        if pointer == Pointer.INSTANCE_OF:
            instances.add(synset)
        elif pointer in _WHOLES:
            yield _WHOLES[pointer], synset, target, 1
    descendants = tables["wordnet_synsets"]["descendants"].to_pylist()
    for synset, packed in enumerate(tables["wordnet_synsets"]["ancestors"].to_pylist()):
        relation = Relation.INSTANCE if synset in instances else Relation.HYPERNYM
        for above, levels in unpack_ancestors(synset, packed).items():
            telling = descendants[above] < _VAGUE_DESCENDANTS
            familiar = words[above][0].uses >= _FAMILIAR_USES
            if levels == 1 or (levels and telling and (levels <= _NEAR or familiar)):
                yield relation, synset, above, levels


def _names_for(synonyms: list[_Synonym], levels: int) -> list[_Synonym]:
    """The words by which an upper synset is named: more of them for a direct link."""
    if levels == 1:
        return synonyms[:2] + [word for word in synonyms[2:4] if word.uses]
    return [
        word
        for place, word in enumerate(synonyms[:3])
        if word.typicality >= 0.3 and (not place or word.uses >= _FAMILIAR_USES)
    ]


def _terms(words: Mapping[int, list[_Synonym]]) -> pa.Table:
    terms: dict[int, _Synonym] = {}
    for synonyms in words.values():
        for word in synonyms:
            known = terms.get(word.id)
            terms[word.id] = known._replace(uses=known.uses + word.uses) if known else word
    ordered = [terms[number] for number in sorted(terms)]
    fields = ("id", "spelling", "is_name", "uses")
    return pa.table({field: [getattr(word, field) for word in ordered] for field in fields})
