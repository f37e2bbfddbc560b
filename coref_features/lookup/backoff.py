"""Backing off: which of a mention's possible terms to look it up under, given a build's counts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coref_features.lookup.entities import ChosenSense, names_of
from coref_features.lookup.phrases import Phrase, TermKey
from extractors.english.wordlists import DESIGNATORS, HONORIFICS, TITLES
from kb.read.wikipedia import AliasKind, Meaning

Counts = Mapping[int, int]
Meanings = Mapping[str, Sequence[Meaning]]

# A capitalised word is taken as a common noun when that use is so many times as frequent.
_MOSTLY_COMMON = 3
_ALMOST_ALWAYS_COMMON = 10
_LIKELY_ALIAS = 0.5
_FORMS_OF_ADDRESS = HONORIFICS | TITLES


@dataclass(eq=False, slots=True)
class Lookup:
    """A phrase, with the terms under which one build has it.

    It is hashed by identity, which makes it a cheap key for all that is loaded of it.
    """

    phrase: Phrase
    terms: tuple[TermKey, ...]  # the most specific first; the corpus may not have them
    attested: tuple[TermKey, ...]  # the few to take mined knowledge from
    coverage: float  # the share of the mention's words that the first of those has
    uses: int  # in the corpus, of the most frequent of those
    sense: ChosenSense | None = None  # the entity that a name stands for, if that is clear
    loaded: dict[object, Any] = field(default_factory=dict, repr=False)  # see `Batch.of_lookups`

    @property
    def is_common_noun(self) -> bool:
        """For all its capital: "the University"."""
        return self.phrase.has_determiner and bool(self.terms) and not self.terms[0].is_name


def possible_terms(
    phrase: Phrase, meanings: Meanings, sense: ChosenSense | None
) -> Iterator[TermKey]:
    """Every term whose count `lookup_of` may ask for."""
    yield from (*phrase.terms, *_other_readings(phrase))
    if _is_name(phrase):
        yield from filter(None, (_title(phrase, term, meanings) for term in phrase.terms))
        yield from _first_word(phrase)
        yield from [TermKey.of(sense.entity.name, True)] if sense else ()
        yield from map(TermKey.of, _titles_in(phrase))


def lookup_of(phrase: Phrase, counts: Counts, meanings: Meanings) -> Lookup:
    """By names alone, which is all that format 1 has."""
    terms = _of_name(phrase, counts, meanings) if _is_name(phrase) else _of_noun(phrase, counts)
    return _lookup(phrase, terms, counts)


def lookup_by_sense(
    phrase: Phrase, counts: Counts, meanings: Meanings, sense: ChosenSense | None
) -> Lookup:
    """Without the terms that hold what is known of the name's other bearers."""
    if not _is_name(phrase):
        return lookup_of(phrase, counts, meanings)
    terms, own = _of_name(phrase, counts, meanings), names_of(phrase)
    if not terms[0].is_name and phrase.has_determiner and not phrase.entity:  # the University
        return _lookup(phrase, terms, counts)
    if sense is None or not sense.entity.is_name or not sense.entity.key:
        if phrase.entity and not sense:  # the caller says that it is none of the known bearers
            own = [term for term in own if " " in term.lemma]
        is_anothers = [t in phrase.terms and " " not in t.lemma and t not in own for t in terms]
        # What follows another's name is the title of that other's article.
        end = (*is_anothers, True).index(True)
        kept = [*terms[:end], *(term for term in terms[end:] if not term.is_name)]
        return _lookup(phrase, kept, counts, sense)
    title = TermKey.of(sense.entity.name, True)
    names = [term for term in terms if term in own]
    nouns = [term for term in terms if not term.is_name]
    if sense.is_usual:
        first = () if terms[0].is_name else terms[:1]  # "Water boils."
        return _lookup(phrase, [*first, *names, title, *nouns], counts, sense)
    return _lookup(phrase, [title, *(nouns if " " in phrase.core else ())], counts, sense)


def own_lookup(phrase: Phrase, counts: Counts, sense: ChosenSense | None) -> Lookup:
    """An upper layer's own name is nothing else: the user's Heron is no bird."""
    alone = sense._replace(plausible=sense.plausible[:1]) if sense else None
    return _lookup(phrase, phrase.terms[:1], counts, alone)


def stated_lookup(
    phrase: Phrase, terms: Sequence[TermKey], counts: Counts, sense: ChosenSense
) -> Lookup:
    """Under the terms that a document's own statements leave to a name, and add to it."""
    return _lookup(phrase, terms, counts, sense)


def _lookup(
    phrase: Phrase, terms: Sequence[TermKey], counts: Counts, sense: ChosenSense | None = None
) -> Lookup:
    terms = tuple(dict.fromkeys(terms))
    known = [term for term in terms if term.id in counts]
    # A name, its article's title and its noun; or the longest compound and its head.
    attested = tuple(dict.fromkeys(known[: 1 + _is_name(phrase)] + known[-1:]))
    words = attested[0].lemma.count(" ") + 1 if attested else 0
    coverage = min(words / (phrase.core.count(" ") + 1), 1)
    uses = max((counts[term.id] for term in attested), default=0)
    return Lookup(phrase, terms, attested, coverage, uses, sense)


def meanings_of(phrase: Phrase, term: TermKey, meanings: Meanings) -> list[Meaning]:
    """The pages that the term may name, as this mention writes it."""
    words = phrase.core.split()
    dropped = words[: -term.lemma.count(" ") - 1] if term in phrase.terms and term.is_name else []
    if " " not in term.lemma and any(w.lower() not in _FORMS_OF_ADDRESS for w in dropped):
        return []  # an unknown Alan Bach is not the article that "Bach" leads to
    is_capitals = phrase.core.isupper() or term not in phrase.terms
    return [
        meaning
        for meaning in meanings.get(term.lemma, ())
        if not meaning.kinds & AliasKind.DEMONYM
        and (is_capitals or meaning.kinds != AliasKind.ACRONYM)  # the Act is not the ACT
    ]


def _is_name(phrase: Phrase) -> bool:
    return phrase.kind == "name" and bool(phrase.terms)


def _title(phrase: Phrase, term: TermKey, meanings: Meanings) -> TermKey | None:
    """The article that the name most likely stands for."""
    for best in meanings_of(phrase, term, meanings)[:1]:
        if not best.is_category and best.prior >= _LIKELY_ALIAS:
            return TermKey.of(best.title.partition(" (")[0], True)
    return None


def _other_readings(phrase: Phrase) -> tuple[TermKey, ...]:
    """The whole phrase and its head, read against their capitals."""
    if not phrase.terms:
        return ()
    is_name = phrase.kind != "name"
    return TermKey.of(phrase.terms[0].lemma, is_name), TermKey.of(phrase.head, is_name)


def _first_word(phrase: Phrase) -> tuple[TermKey, TermKey]:
    """As a common noun, and as a name."""
    first = phrase.core.partition(" ")[0]
    return TermKey.of(first), TermKey.of(first, True)


def _titles_in(phrase: Phrase) -> list[str]:
    return [word for word in phrase.core.lower().split()[:-1] if word in TITLES]


def _of_noun(phrase: Phrase, counts: Counts) -> Sequence[TermKey]:
    is_known = any(term.id in counts for term in phrase.terms)
    return phrase.terms + (() if is_known or phrase.kind == "verb" else _other_readings(phrase))


def _of_name(phrase: Phrase, counts: Counts, meanings: Meanings) -> Sequence[TermKey]:
    whole_noun, head_noun = _other_readings(phrase)
    as_noun, as_name = counts.get(head_noun.id, 0), counts.get(phrase.terms[-1].id, 0)
    is_person = phrase.entity_type in ("PERSON", "PER", "person")
    if " " not in phrase.core:
        names = _until_known(phrase, phrase.terms, counts, meanings)
        if phrase.has_determiner and _MOSTLY_COMMON * as_noun > as_name:  # the University
            return (head_noun, *names) if as_noun > as_name else (*names, head_noun)
        if phrase.entity_type is None and as_noun >= _MOSTLY_COMMON * as_name:  # "Water boils."
            return (head_noun, *names) if as_noun else (*names, head_noun)
        return names

    is_known = phrase.terms[0].id in counts
    titles = _titles_in(phrase)
    if is_person or (titles and not is_known and phrase.head not in DESIGNATORS):
        return (*_until_known(phrase, phrase.terms, counts, meanings), *map(TermKey.of, titles[:1]))
    compound = () if is_known else (whole_noun,)
    # Harvard University is a university, but Robert Smith is no smith.
    if as_noun > (0 if phrase.entity_type else as_name):
        return (*_until_known(phrase, phrase.terms[:-1], counts, meanings), *compound, head_noun)
    names = (*_until_known(phrase, phrase.terms, counts, meanings), *compound)
    noun, name = _first_word(phrase)
    # Lake Erie is a lake, and Cyclone Tracy a cyclone.
    is_noun = counts.get(noun.id, 0) > _ALMOST_ALWAYS_COMMON * counts.get(name.id, 0)
    may_lead = noun.lemma in DESIGNATORS or (phrase.core.count(" ") == 1 and not is_known)
    return (*names, noun) if is_noun and may_lead else names


def _until_known(
    phrase: Phrase, names: tuple[TermKey, ...], counts: Counts, meanings: Meanings
) -> tuple[TermKey, ...]:
    """The names up to the first that is known, and its article's title.

    Shorter endings would be other people: Barack Obama is known, so "Obama" is not needed.
    """
    for place, name in enumerate(names, 1):
        if title := _title(phrase, name, meanings):
            return (*names[:place], title)
        if name.id in counts:
            return names[:place]
    return names
