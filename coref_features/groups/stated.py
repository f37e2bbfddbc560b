"""Features from what the document itself states. They are unknown unless its text is given."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from coref_features.groups.base import Group, NothingKnown
from coref_features.groups.entity_types import asked, offered, overlap
from coref_features.groups.stated_units import StatedUnits, alias_key
from coref_features.lookup.bags import Bags, Column, Indices, highest, where_known
from coref_features.lookup.stated_entities import stated_entities
from coref_features.results import Example, Reason
from coref_features.stated.descriptions import Statement
from coref_features.stated.reading import DESIGNATOR, Referent

# The features' examples are of this text.
EXAMPLE_TEXT = """\
Corvel Energy is a British oil firm. It owes money to Quill Ltd and to the bank Tarvane \
(the "Lender"). Phoenix, our scheduler, has a note of it. Labour leader Olga Brandt was told."""

_MOST_SHOWN = 3
_LONGEST_QUOTATION = 600


class StatedData(StatedUnits):
    def pairs(self, antecedents: Indices, anaphors: Indices) -> "StatedPairs":
        return StatedPairs(self, antecedents, anaphors)

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self.pairs(np.array([antecedent]), np.array([anaphor])))


class StatedPairs:
    """`names` and `descriptions` are the pairs' units, whichever of each pair comes first."""

    def __init__(self, known: StatedData, antecedents: Indices, anaphors: Indices) -> None:
        self.known, self.a, self.b = known, antecedents, anaphors
        forward = known.is_stated[antecedents] & known.is_description[anaphors]
        self.names = np.where(forward, antecedents, anaphors)
        self.descriptions = np.where(forward, anaphors, antecedents)
        self.is_known = known.is_stated[self.names] & known.is_description[self.descriptions]

    def best(self, of_descriptions: Bags, of_names: Bags) -> Column:
        """The highest product of weights under one key."""
        rows = np.flatnonzero(self.is_known)
        found = of_descriptions.meet(self.descriptions[rows], of_names, self.names[rows])
        weights = of_descriptions["weight"][found.left] * of_names["weight"][found.right]
        return where_known(self.is_known, highest(len(self.a), rows[found.pair], weights))

    @cached_property
    def fit(self) -> Column:
        return self.best(self.known.asked, self.known.offered)

    @cached_property
    def country(self) -> Column:
        own, allowed = self.known.countries
        has_both = (own.sizes[self.names] > 0) & (allowed.sizes[self.descriptions] > 0)
        return where_known(has_both, self.best(allowed, own))

    @cached_property
    def modifiers_said(self) -> Column:
        modifiers = self.known.modifiers
        found = modifiers.meet(self.descriptions, self.known.said, self.names)
        sizes = modifiers.sizes[self.descriptions]
        shares = np.bincount(found.pair, minlength=len(sizes)) / sizes.clip(min=1)
        return where_known(self.is_known & (sizes > 0), shares)


group = Group("stated", lambda batch: StatedData(batch) if batch.stated else NothingKnown(batch))


@group.feature("0 to 1", "Corvel", "the firm")
def instance_of(pairs: StatedPairs) -> Column:
    """The confidence that the text calls the name by the description's own noun."""
    return pairs.best(pairs.known.heads, pairs.known.types)


@group.feature("0 to 1", "Tarvane", "the institution")
def fit(pairs: StatedPairs) -> Column:
    """The same, or by a synonym, a narrower word or a trade in its field."""
    return pairs.fit


@group.feature("0 to 1", "Quill", "the company")
def fit_share(pairs: StatedPairs) -> Column:
    """That fit, over the sum of the fits of all the names that the text describes."""
    totals = np.fmax(pairs.known.total_fit[pairs.descriptions], pairs.fit)
    return pairs.fit / totals.clip(min=1e-6)


@group.feature("-1 to 1", "Corvel", "the company")
def cosine(pairs: StatedPairs) -> Column:
    """The best cosine between the description's head and a noun that the text calls the name."""
    types, of_types, of_heads = pairs.known.vectors
    rows = np.flatnonzero(pairs.is_known)
    pair, noun = types.members(pairs.names[rows])
    cosines = of_types.cosine(noun, of_heads, pairs.descriptions[rows[pair]])
    has_both = ~np.isnan(cosines)
    return highest(len(pairs.a), rows[pair[has_both]], cosines[has_both], np.nan)


@group.feature("0 to 1", "Tarvane", "the woman")
def class_clash(pairs: StatedPairs) -> Column:
    """How badly the description suits the class of the name's stated types, unless it fits one."""
    known = pairs.known
    fits = known.class_fits[pairs.descriptions, known.stated_class[pairs.names]]
    return (1 - np.maximum(fits, pairs.fit)).clip(0, 1)


@group.feature("0 to 1", "Corvel", "the oil company")
def modifier_match(pairs: StatedPairs) -> Column:
    """The share of the description's modifiers that the text says of the name."""
    return pairs.modifiers_said


@group.feature("0 or 1", "Brandt", "the Conservative leader")
def modifier_clash(pairs: StatedPairs) -> Column:
    """The text calls the name by the same noun, but with another name before it."""
    stated, described = pairs.known.named_modifiers
    clash = (pairs.best(described, stated) > 0) & (pairs.modifiers_said == 0)
    return where_known(~np.isnan(pairs.modifiers_said), clash)


@group.feature("0 to 1", "Corvel", "the British company")
def country_match(pairs: StatedPairs) -> Column:
    """The confidence that the text gives the name the description's country."""
    return pairs.country


@group.feature("0 to 1", "Corvel", "the French company")
def country_clash(pairs: StatedPairs) -> Column:
    """The confidence that it gives it another."""
    own = pairs.known.countries[0]
    surest = highest(len(own.sizes), own.owner, own["weight"])
    return where_known(~np.isnan(pairs.country), surest[pairs.names] * (pairs.country == 0))


@group.feature("0 or 1", "Tarvane", "the Lender")
def alias(pairs: StatedPairs) -> Column:
    """The text defines one as a term or an acronym for the other."""
    referent, term = pairs.known.referent, pairs.known.alias
    is_alias = (referent[pairs.a] == referent[pairs.b]) & (term[pairs.a] != term[pairs.b])
    return is_alias.astype(np.float32)


@group.feature("0 to 1", "Corvel", "it")
def topic(pairs: StatedPairs) -> Column:
    """How surely the antecedent is the text's topic: 1 if it is the title or the first sentence
    defines it, and less if it is only in either."""
    return pairs.known.topic[pairs.a]


@group.feature("0 to 1", "Corvel")
def is_topic(known: StatedData) -> Column:
    """The same, of one mention."""
    return known.topic


@group.feature("0 to 1", "Tarvane")
def confidence(known: StatedData) -> Column:
    """The confidence of the surest type that the text gives it, or 0."""
    return highest(len(known.stated), known.types.owner, known.types["weight"])


def _reasons(pairs: StatedPairs) -> Iterator[Reason]:
    known, text = pairs.known, pairs.known.batch.stated
    assert text
    first, second = int(pairs.a[0]), int(pairs.b[0])

    def quoted(sentence: str) -> tuple[Example, ...]:
        return (Example(sentence[:_LONGEST_QUOTATION], text.title or "this text"),)

    referent = known.referents[first]
    if referent and alias(pairs)[0]:
        for unit in (first, second):
            if key := alias_key(known.lookups[unit], referent):
                term, name, sentence = referent.aliases[key]
                statement = f"The text defines “{term}” as {name}"
                yield group.reason(["alias"], statement, examples=quoted(sentence), direct=True)
    if pairs.is_known[0] and (named := known.referents[int(pairs.names[0])]):
        features = [each.name.removeprefix("stated_") for each in group.pair_features[:-2]]
        fits = _fits(pairs, named)
        for each in sorted(named.statements, key=lambda each: -fits[each])[:_MOST_SHOWN]:
            called = " ".join([*each.modifiers, each.nouns[0]]).replace(" 's", "'s")
            called = called if each.modifiers else ", ".join(each.nouns)
            called += f" of {each.owner}" if each.owner else ""
            source = "Its name says" if each.pattern == DESIGNATOR else "The text says"
            yield group.reason(
                features,
                f"{source} what {each.subject} is: {called}",
                f"{each.pattern}, with confidence {each.confidence:.2f}",
                examples=() if each.pattern == DESIGNATOR else quoted(each.sentence),
                direct=fits[each] >= 0.5 and not _clashes(pairs),
            )
    if referent and referent.topic:
        verb = "is" if referent.topic == 1 else "may be"
        statement = f"{referent.name} {verb} the text's topic"
        yield group.reason(
            ["topic"],
            statement,
            "by the title and the first sentence",
            examples=quoted(text.opening) if text.opening else (),
        )


def _fits(pairs: StatedPairs, named: Referent) -> dict[Statement, float]:
    """How well each statement alone fits the description."""
    batch, description = pairs.known.batch, pairs.known.descriptions[int(pairs.descriptions[0])]
    assert description
    alone = {each: Referent(named.name, statements=[each]) for each in named.statements}
    stated = stated_entities(batch, alone.values())
    offers = batch.load(offered, (each.entity for each in stated.values()))
    wanted = batch.load(asked, [description])[description]
    return {each: overlap(wanted, offers[stated[own].entity]) for each, own in alone.items()}


def _clashes(pairs: StatedPairs) -> bool:
    return bool(country_clash(pairs)[0] > 0 or modifier_clash(pairs)[0] > 0)
