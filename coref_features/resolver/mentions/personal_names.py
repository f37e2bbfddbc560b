"""The parts of names that tell their bearers apart."""

from coref_features.resolver.document import Kind, Mention, Token
from extractors.english.constraint_words import NAMING_PARTICIPLES
from extractors.english.wordlists import HONORIFICS, TITLES

_FORMS_OF_ADDRESS = HONORIFICS | TITLES
_STEM = 4  # letters


def given_name(mention: Mention) -> str:
    """The words of a person's name before the surname, in lower case and without titles."""
    head = mention.head
    if mention.kind is not Kind.NAME or head.entity != "PERSON" or mention.is_coordination:
        return ""
    parts, waiting = [], [head]
    while waiting:
        before = [c for c in waiting.pop().children if c.dep == "compound" and c.tag == "NNP"]
        parts += before
        waiting += before
    return " ".join(
        part.lower.rstrip(".")
        for part in sorted(parts, key=lambda token: token.index)
        if part.entity == "PERSON" and part.lower.rstrip(".") not in _FORMS_OF_ADDRESS
    )


def name_stems(mention: Mention) -> set[str]:
    """How each word of a name begins, which "Chris" shares with "Christopher". Else nothing."""
    return stems_of(mention.head) if mention.kind is Kind.NAME else set()


def stems_of(head: Token) -> set[str]:
    if not head.tag.startswith("NNP"):
        return set()
    parts = (c for c in head.children if c.dep in ("compound", "appos"))
    return {word.lower[:_STEM] for word in (head, *parts) if word.tag.startswith("NNP")}


def may_be_one_name(given: str, other: str) -> bool:
    """Any shared initial will do, which lets "Bill" be "B." and "Tom" be "Thomas"."""
    return not {word[:1] for word in given.split()}.isdisjoint(w[:1] for w in other.split())


def name_words(head: Token) -> list[Token]:
    """The head of a name with the words compounded to it, in order."""
    parts, waiting = [head], [head]
    while waiting:
        before = [c for c in waiting.pop().children if c.dep == "compound" and c.index < head.index]
        parts += before
        waiting += before
    return sorted(parts, key=lambda token: token.index)


def bestowed_name(noun: Token) -> Token | None:
    """ "Greg" for "plumber" in "a plumber named Greg", and after "called" or "known as"."""
    verb = noun.child("acl")
    if verb is None or verb.lower not in NAMING_PARTICIPLES:
        return None
    preposition = verb.child("prep")
    name = verb.child("oprd", "dobj")
    if name is None and preposition and preposition.lower == "as":
        name = preposition.child("pobj")
    return name if name and name.text[0].isupper() else None
