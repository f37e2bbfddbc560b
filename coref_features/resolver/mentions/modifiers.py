"""What sets a mention apart from others with its noun: "low" in "the low dose group"."""

from collections.abc import Iterable
from typing import NamedTuple

from coref_features.resolver.document import Kind, Mention, Token
from extractors.base.terms import fold
from extractors.english.constraint_words import ALTERNATIVES, NEGATING_PREFIXES
from extractors.english.countries import COUNTRY_OF_ADJECTIVE, OVERLAPPING, WITHIN, nationalities
from extractors.english.pronouns import DEMONSTRATIVES

_PREMODIFIERS = ("amod", "compound", "nummod", "nmod")
_MOST = 12  # words
_STEM = 4  # letters


class Modifiers(NamedTuple):
    """In lower case. `words` has them all."""

    words: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()  # numbers and letters
    # The nouns before the head, the names before it, the name after "of", and an apposed name.
    classifiers: tuple[frozenset[str], ...] = (frozenset(),) * 4


def modifiers_of(mention: Mention) -> Modifiers:
    head = mention.head
    if mention.kind not in (Kind.NAME, Kind.NOMINAL) or mention.is_coordination:
        return Modifiers()
    before = _premodifiers(head)
    if before and _is_letter(mention):
        return Modifiers(frozenset([head.lower]), labels=frozenset([head.lower]))
    after = [c for c in head.children if head.index < c.index < mention.span.end]
    labels = [w for w in (*before, *after) if _is_label(w, head)]
    complements = (word.child("pobj") for word in after if word.lower == "of")
    owners = [word for word in complements if word and word.tag.startswith("NNP")]
    apposed = [c for c in after if c.dep == "appos" and c.entity == "PERSON"]
    # "This science contest" points back, whatever it adds.
    is_plain = mention.kind is Kind.NOMINAL and mention.determiner not in DEMONSTRATIVES
    common = [word for word in before if is_plain and word not in labels]
    classifiers = (
        _lower(word for word in common if word.tag in ("NN", "NNS") and word.head is head),
        _lower(w for w in common if w.text[0].isupper() and w.index > mention.span.start),
        _lower(word for owner in owners for word in (owner, *_premodifiers(owner))),
        _lower(word for name in apposed for word in (name, *_premodifiers(name))),
    )
    return Modifiers(_lower([*before, *labels]).union(*classifiers), _lower(labels), classifiers)


def noun_of(mention: Mention) -> str:
    """The head's lemma, but "group" for "Group A", whose head is the letter."""
    before = _premodifiers(mention.head) if _is_letter(mention) else []
    return (before[-1] if before else mention.head).lemma.lower()


def diverge(first: Modifiers, second: Modifiers) -> bool:
    """Whether each has a word that the other lacks."""
    return not (first.words <= second.words or second.words <= first.words)


def contrast(first: Modifiers, second: Modifiers) -> bool:
    """For two mentions of one noun: whether each has a modifier that rules out the other's."""
    if not diverge(first, second):
        return False
    mine, theirs = first.words - second.words, second.words - first.words
    if any(_are_alternatives(one, other) for one in mine for other in theirs):
        return True
    if first.labels & mine and second.labels & theirs:
        return True
    return any(
        own and other and _are_unrelated(own, second.words) and _are_unrelated(other, first.words)
        for own, other in zip(first.classifiers, second.classifiers, strict=True)
    )


def countries_of(mention: Mention) -> frozenset[str]:
    """Those that a description's adjectives give: "the South Korean company"."""
    if mention.kind is not Kind.NOMINAL or mention.is_coordination:
        return frozenset()
    adjectives = [c for c in mention.head.children if c.dep == "amod" and c.text[0].isupper()]
    if not any(fold(word.text) in COUNTRY_OF_ADJECTIVE for word in adjectives):
        return frozenset()
    return frozenset(nationalities([word.text for word in _premodifiers(mention.head)]))


def may_be_one_country(first: frozenset[str], second: frozenset[str]) -> bool:
    """An English firm is British too."""
    return any(
        one == other
        or WITHIN.get(one) == other
        or WITHIN.get(other) == one
        or {one, other} in OVERLAPPING
        for one in first
        for other in second
    )


def _premodifiers(head: Token) -> list[Token]:
    found: list[Token] = []
    waiting = [head]
    while waiting and len(found) < _MOST:
        children = waiting.pop().children
        more = [c for c in children if c.dep in (*_PREMODIFIERS, "conj") and c.index < head.index]
        found += more
        waiting += more
    return sorted(found[:_MOST], key=lambda word: word.index)


def _lower(words: Iterable[Token]) -> frozenset[str]:
    return frozenset(word.lower for word in words)


def _is_letter(mention: Mention) -> bool:
    head = mention.head
    return len(head.text) == 1 and head.text.isupper() and head.child("compound") is not None


def _is_label(word: Token, head: Token) -> bool:
    """ "The 2019 report" and "Figure 2", but not a count: "the 12 reports" may be "a dozen"."""
    if word.index > head.index:
        return word.index == head.index + 1 and (word.tag == "CD" or word.text.isupper())
    return word.tag == "CD" and (word.head is not head or head.tag == "NN")


def _are_alternatives(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) > _STEM and longer.removesuffix(shorter).rstrip("-") in NEGATING_PREFIXES:
        return True
    return any(one in line and other in line for line in ALTERNATIVES)


def _are_unrelated(some: frozenset[str], others: frozenset[str]) -> bool:
    """ "Russia" is related to "Russian", and "UN" to "United Nations"."""
    initials = {word[0] for word in others}
    if any(len(word) <= _STEM and set(word.replace(".", "")) <= initials for word in some):
        return False
    return {word[:_STEM] for word in some}.isdisjoint(word[:_STEM] for word in others)
