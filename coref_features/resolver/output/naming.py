"""The words of a mention that could stand in a pronoun's place."""

from itertools import takewhile
from typing import NamedTuple

from coref_features.resolver.document import Kind, Mention, Span, Token
from coref_features.resolver.mentions.personal_names import bestowed_name, name_words
from extractors.english.wordlists import HONORIFICS, TITLES

_CLAUSES = ("relcl", "acl", "appos", "advcl")
_FORMS_OF_ADDRESS = HONORIFICS | TITLES
_LONGEST_DESCRIPTION = 10  # tokens


class Naming(NamedTuple):
    mention: Mention
    span: Span
    head: Token
    # Its capitalised words, without titles. None for a description, or a title alone.
    words: frozenset[str]

    @property
    def is_person(self) -> bool:
        return self.head.entity == "PERSON"


def naming_of(mention: Mention, tokens: list[Token]) -> Naming | None:
    """None for a pronoun, a verb, or a head such as "one" or "some"."""
    if mention.kind not in (Kind.NAME, Kind.NOMINAL):
        return None
    head = _name_within(mention) or mention.head
    if head is mention.head and (mention.kind is Kind.NOMINAL or _is_demonym(head)):
        is_vague = (
            head.lower in ("one", "ones", "others") or tokens[mention.span.start].tag[0] == "W"
        )
        if is_vague or not head.tag.startswith("NN"):
            return None
        start, end = _core(head, mention.span, tokens)
        end = (
            end
            if end - start <= _LONGEST_DESCRIPTION or mention.is_coordination
            else head.index + 1
        )
        return Naming(mention, Span(start, end), head, frozenset())
    bounds = Span(max(head.left, mention.span.start), min(head.right + 1, mention.span.end))
    span = _core(head, mention.span if head is mention.head else bounds, tokens)
    span = span if mention.is_coordination else _bare_name(head, span, tokens)
    span = _whole_name(head, span, tokens)
    capitalised = (t.lower.rstrip(".") for t in tokens[slice(*span)] if not t.text.islower())
    words = frozenset(word for word in capitalised if word.isalnum() or len(word) > 1)
    surname = {head.lower} if head.entity == "PERSON" else set()  # "King" may be one
    return Naming(mention, span, head, words - (_FORMS_OF_ADDRESS - surname) - {"the"})


def _is_demonym(head: Token) -> bool:
    """ "The young Australian" is tagged as a name, and is none."""
    return head.entity == "NORP" and head.tag == "NNP"


def _name_within(mention: Mention) -> Token | None:
    """ "Marsh" in "the spokeswoman, Eleanor Marsh", and "Greg" in "a plumber named Greg"."""
    head = mention.head
    is_description = mention.kind is Kind.NOMINAL or head.lower in TITLES
    if mention.is_coordination or not is_description or head.tag.endswith("S"):
        return None
    name = bestowed_name(head) or head.child("appos")
    is_inside = name is not None and head.index < name.index < mention.span.end
    is_proper = name is not None and name.tag.startswith("NNP") and name.entity != "DATE"
    return name if is_inside and is_proper else None


def _core(head: Token, span: Span, tokens: list[Token]) -> Span:
    """Without a trailing clause, aside, possessive ending or punctuation."""
    start, end = span
    heads = [head]
    for each in heads:
        heads += [child for child in each.children if child.dep == "conj" and child.index < end]
    last = max(heads, key=lambda token: token.index)
    for token in tokens[last.index + 1 : end]:
        if token.text in (",", "(") or (token.dep in _CLAUSES and token.left > last.index):
            end = min(end, max(token.left, last.index + 1))
    while end - 1 > last.index and tokens[end - 1].tag in ("POS", ",", ":", "."):
        end -= 1
    return Span(start, end)


def _bare_name(head: Token, span: Span, tokens: list[Token]) -> Span:
    """Without what is said before the name: "my dear", "the media group", "Prime Minister"."""
    before = tokens[span.start : head.index]
    is_addressed = any(word.lower in ("my", "dear", "dearest") for word in before)
    is_person = head.entity == "PERSON" or is_addressed
    said = [
        word.index
        for word in before
        if (word.text.islower() or (is_addressed and word.lower in ("my", "dear", "dearest")))
        and not (word.entity and word.entity == head.entity and word.tag != "DT")
        and (is_person or word.tag == "NN")
    ]
    start = max(said, default=span.start - 1) + 1
    while start < head.index and tokens[start].tag in ("POS", "HYPH", "RB", "``", ","):
        start += 1
    if tokens[span.end - 1].tag == "''" and span.end - 1 > head.index and start > span.start:
        span = Span(span.start, span.end - 1)
    if not is_person:
        return Span(start, _before_place(head, span.end))
    titles = [w.index for w in name_words(head)[:-1] if w.lower.rstrip(".") in _FORMS_OF_ADDRESS]
    if titles and titles[-1] >= start:
        # "Mr Bennet" needs his title, and "Theresa May" does not.
        start = titles[-1] + 1 if head.index - titles[-1] > 1 else max(titles[0], start)
    end = head.index + 1
    while end < span.end and tokens[end].entity == "PERSON" and tokens[end].tag != "POS":
        end += 1
    return Span(start, end if head.entity == "PERSON" else span.end)


def _whole_name(head: Token, span: Span, tokens: list[Token]) -> Span:
    """The parser cuts "Smith, Jones & Co." at its comma, where the entity tagger does not."""
    start, end = span
    if head.entity == "ORG":
        while start and tokens[start].entity == "ORG" and not tokens[start].starts_entity:
            start -= 1
        following = takewhile(
            lambda t: t.entity == "ORG" and not t.starts_entity, tokens[end : end + 8]
        )
        end = max((word.index + 1 for word in following if word.tag.startswith("NNP")), default=end)
    return Span(start, end)


def _before_place(head: Token, end: int) -> int:
    """ "The Bank of England" needs what follows it, and "the Louvre in Paris" does not."""
    for child in head.children:
        is_own = child.entity and not child.starts_entity and child.entity == head.entity
        if head.index < child.left < end and child.lower in ("in", "at", "near") and not is_own:
            return child.left
    return end
