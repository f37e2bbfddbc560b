"""The parts of names that tell their bearers apart."""

from coref_features.resolver.document import Kind, Mention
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
    if mention.kind is not Kind.NAME:
        return set()
    parts = (c for c in mention.head.children if c.dep in ("compound", "appos"))
    return {word.lower[:_STEM] for word in (mention.head, *parts) if word.tag.startswith("NNP")}


def may_be_one_name(given: str, other: str) -> bool:
    """Any shared initial will do, which lets "Bill" be "B." and "Tom" be "Thomas"."""
    return not {word[:1] for word in given.split()}.isdisjoint(w[:1] for w in other.split())
