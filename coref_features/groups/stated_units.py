"""What the stated features need of each mention. A unit is a lookup of the batch."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from coref_features.groups.agreement import AgreementColumns, agreement_rows
from coref_features.groups.entity_types import Description, asked, key_of, offered
from coref_features.groups.entity_units import attributes
from coref_features.groups.lexical import TermLists, Vectors
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Bags, Column, Indices, bags_of, highest, number
from coref_features.lookup.batch import Batch
from coref_features.lookup.referents import stated_of
from coref_features.lookup.stated_entities import stated_entities
from coref_features.stated.names import name_key
from coref_features.stated.reading import Referent
from extractors.base.terms import term_id
from extractors.english.countries import nationalities
from extractors.english.mention_words import DETERMINERS
from extractors.english.type_words import EMPTY_MODIFIERS
from kb.read.entities import Attribute
from kb.read.entity_classes import noun_fit
from kb.read.knowledge import Knowledge
from kb.schema.profiles import CLASSES
from kb.schema.relations import Space

_WEIGHT = ["weight"]
Table = dict[str, float]


class StatedUnits:
    """Each part is loaded when a feature first asks for it."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.unit, self.lookups = batch, batch.lookup_index, batch.lookups
        self.referents, self.stated = stated_of(batch)
        self.descriptions = list(map(_description, self.lookups))
        self.is_stated = np.array([each is not None for each in self.stated], dtype=bool)
        self.is_description = np.array([each is not None for each in self.descriptions], dtype=bool)
        self.topic = np.array([each.topic if each else 0 for each in self.referents], np.float32)

    @cached_property
    def referent(self) -> Indices:
        return number(self.referents)[1]

    @cached_property
    def alias(self) -> Indices:
        """A number for each defined term, and -1 for all other mentions."""
        return number(map(alias_key, self.lookups, self.referents))[1]

    @cached_property
    def types(self) -> Bags:
        return _bags([self._values(unit, Attribute.TYPE) for unit in range(len(self.stated))])

    @cached_property
    def heads(self) -> Bags:
        return _bags([{each.nouns[-1]: 1} if each else {} for each in self.descriptions])

    @cached_property
    def offered(self) -> Bags:
        found = self.batch.load(offered, (each.entity for each in self.stated if each))
        return Bags.join([each and found[each.entity] for each in self.stated], _WEIGHT)

    @cached_property
    def asked(self) -> Bags:
        found = self.batch.load(asked, filter(None, self.descriptions))
        return Bags.join([each and found[each] for each in self.descriptions], _WEIGHT)

    @cached_property
    def total_fit(self) -> Column:
        """For each description, the sum of the fits of all the text's names, by its best key."""
        names = self.batch.stated.names if self.batch.stated else []
        entities = [each.entity for each in stated_entities(self.batch, names).values()]
        offers = Bags.join(list(self.batch.load(offered, entities).values()), _WEIGHT)
        keys, place = np.unique(offers.keys, return_inverse=True)
        totals = Bags.of([len(keys)], keys, np.bincount(place, offers["weight"]), _WEIGHT)
        entry, found = totals.find(np.zeros(len(self.asked.keys), np.intp), self.asked.keys)
        weights = self.asked["weight"][entry] * totals["weight"][found]
        return highest(len(self.lookups), self.asked.owner[entry], weights)

    @cached_property
    def countries(self) -> tuple[Bags, Bags]:
        """Those of each stated name, and those that each description allows."""
        own = [self._values(unit, Attribute.COUNTRY) for unit in range(len(self.stated))]
        allowed = [
            attributes(lookup.phrase, None)[1] if description else {}
            for lookup, description in zip(self.lookups, self.descriptions, strict=True)
        ]
        return _bags(own), _bags(allowed)

    @cached_property
    def modifiers(self) -> Bags:
        return _bags([dict.fromkeys(map(str.lower, each), 1.0) for each in self._modifiers])

    @cached_property
    def _modifiers(self) -> list[list[str]]:
        return [
            _telling(lookup.phrase.core.split()[:-1]) if description else []
            for lookup, description in zip(self.lookups, self.descriptions, strict=True)
        ]

    @cached_property
    def said(self) -> Bags:
        """Every word that the text says of each name, and the words of the name itself."""
        tables: list[Table] = []
        for referent in self.referents:
            phrases = [referent.name] if referent else []
            for each in referent.statements if referent else ():
                phrases += (*each.modifiers, *each.nouns, *each.places, *each.fields, each.owner)
            tables.append(dict.fromkeys(map(str.lower, _telling(phrases)), 1.0))
        return _bags(tables)

    @cached_property
    def named_modifiers(self) -> tuple[Bags, Bags]:
        """The heads that have a name before them, in statements and in descriptions."""
        stated = [
            {
                s.nouns[0]: 1.0
                for s in each.statements
                if _has_name(_telling([*s.modifiers, s.owner]))
            }
            if each
            else {}
            for each in self.referents
        ]
        described = [
            {each.nouns[-1]: 1.0} if each and _has_name(words) else {}
            for each, words in zip(self.descriptions, self._modifiers, strict=True)
        ]
        return _bags(stated), _bags(described)

    @cached_property
    def stated_class(self) -> Indices:
        kinds = (each and each.entity.semantic_class for each in self.stated)
        return np.array([CLASSES.index(kind) if kind else -1 for kind in kinds], dtype=np.intp)

    @cached_property
    def class_fits(self) -> Column:
        """How well each unit's noun suits each class. The last column is for no class."""
        fits = np.full((len(self.lookups), len(CLASSES) + 1), np.nan, np.float32)
        rows = agreement_rows(self.batch)
        for unit in np.flatnonzero(self.is_description).tolist():
            shares = AgreementColumns(rows[unit].values).classes.tolist()
            head = self.lookups[unit].phrase.head
            fits[unit, :-1] = [noun_fit(kind, head, shares) for kind in CLASSES]
        return fits

    @cached_property
    def vectors(self) -> tuple[TermLists, Vectors, Vectors]:
        """Each unit's stated nouns, a vector for each of those, and one for each unit's head."""
        nouns = (self._values(unit, Attribute.TYPE) for unit in range(len(self.stated)))
        types = TermLists([[term_id(noun, False) for noun in each] for each in nouns])
        heads = [[term_id(each.nouns[-1], False)] if each else [] for each in self.descriptions]
        found = self.batch.ask(Knowledge.vectors, [*types.ids, *(n for h in heads for n in h)])
        of_types = Vectors.first(zip(types.ids), found, Space.THESAURUS)
        return types, of_types, Vectors.first(heads, found, Space.THESAURUS)

    def _values(self, unit: int, attribute: Attribute) -> Table:
        stated = self.stated[unit]
        facts = stated.entity.facts if stated else ()
        return {fact.value: fact.confidence for fact in facts if fact.attribute is attribute}


def alias_key(lookup: Lookup, referent: Referent | None) -> str | None:
    key = name_key(lookup.phrase.core) if referent else ""
    return key if referent and key in referent.aliases else None


def _description(lookup: Lookup) -> Description | None:
    if lookup.is_common_noun and " " not in lookup.phrase.core:  # "the Bank"
        return Description((lookup.phrase.head,))
    return Description.of(lookup.phrase)


def _telling(phrases: Iterable[str]) -> list[str]:
    words = (word for each in phrases for word in each.replace("-", " ").split())
    return [w for w in words if w.lower() not in EMPTY_MODIFIERS and w.lower() not in DETERMINERS]


def _has_name(words: list[str]) -> bool:
    """The first word of a sentence has a capital too, but a nationality has its own feature."""
    return any(word[0].isupper() for word in words) and not nationalities(words)


def _bags(tables: list[Table]) -> Bags:
    rows = [[(key_of(key), weight) for key, weight in table.items()] for table in tables]
    return Bags.join(bags_of(rows, 1), _WEIGHT)
