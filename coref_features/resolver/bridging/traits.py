"""What a phrase's own words and place say of it, as an anaphor or as an anchor."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from coref_features.resolver.classic import lappin_leass
from coref_features.resolver.document import Kind, Mention, Number, ParsedDocument, Role, Token
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns
from coref_features.resolver.parsing import syntax
from extractors.english.anaphora import COMPARATIVE_MODIFIERS, PARTITIVES, TIME_NOUNS

_TIMES = ("DATE", "TIME")
_YEAR = re.compile(r"(1[0-9]|20)[0-9]{2}")
_PLACES = ("GPE", "LOC", "FAC")
_OTHER = frozenset(["other", "others", "another", "else"])
_CONTRASTING = frozenset(["different", "additional", "more", "such", "new", "similar", "further"])
_SEQUENCE = frozenset(["next", "last", "following", "previous", "later", "earlier", "same"])
# What may stand before a list of examples. A cue's code is its place here, from 1.
_CUES = ("such", "including", "include", "like", "e.g.", "example", "especially", ":", "(")
_CUE_REACH = 3
_LONGEST_LIST = 30


def list_start(word: Token) -> Token:
    """The first item of the list that a word is in. A parser often takes items for appositions."""
    for _ in range(_LONGEST_LIST):
        head = word.head
        if head is None or word.dep not in ("conj", "appos") or head.index > word.index:
            break
        # In "two cities, Bonn and Ulm", the cities are no item.
        if word.dep == "appos" and head.tag == "NNS" and head.dep not in ("conj", "appos"):
            break
        word = head
    return word


def cue_before(parsed: ParsedDocument, first: Token) -> int:
    """The code of the words that introduce a list as examples, or 0."""
    for token in reversed(parsed.tokens[max(first.left - _CUE_REACH, 0) : first.left]):
        for word in (token.lower, token.lemma):
            if word in _CUES:
                return _CUES.index(word) + 1
        if syntax.is_noun(token):
            break
    return 0


def phrase_traits(parsed: ParsedDocument, phrases: Sequence[Mention]) -> Columns:
    items = Counter(list_start(m.head) for m in phrases if not m.is_coordination)
    return boosting.from_rows(
        _form(parsed, mention) | _place(parsed, mention, items) | repetition
        for mention, repetition in zip(phrases, _repetition(phrases), strict=True)
    )


def _form(parsed: ParsedDocument, mention: Mention) -> dict[str, float]:
    head, (start, end) = mention.head, mention.span
    before = parsed.tokens[max(start, head.index - 8) : head.index + 1]
    words = {token.lower for token in before}
    after = [child for child in head.children if head.index < child.index < end]
    return {
        "pronoun": mention.kind in (Kind.PRONOUN, Kind.DEMONSTRATIVE),
        "speaker": mention.person < 3,
        "name": mention.kind is Kind.NAME,
        "plural": mention.number is Number.PLURAL,
        "coordination": mention.is_coordination,
        "definite": mention.determiner == "the",
        "demonstrative": mention.determiner in ("this", "that", "these", "those"),
        "indefinite": mention.determiner in ("a", "an"),
        "possessed": mention.determiner == "'s",
        "bare": not mention.determiner,
        "counted": any(token.tag == "CD" and token.entity == "CARDINAL" for token in before),
        "comparative": bool(words & COMPARATIVE_MODIFIERS),
        "other": bool(words & _OTHER),
        "contrasting": bool(words & _CONTRASTING) or any(t.tag == "JJR" for t in before),
        "sequence": bool(words & _SEQUENCE),
        "ordinal": any(token.entity == "ORDINAL" for token in before),
        "picks": bool(words & PARTITIVES) or any(token.tag == "JJS" for token in before),
        "elliptical": mention.kind is Kind.NOMINAL and not syntax.is_noun(head),
        "one": head.lower in ("one", "ones"),
        "quantifier": head.lower in PARTITIVES,
        "adjectives": sum(token.tag[:2] == "JJ" for token in before),
        "compounds": sum(token.dep == "compound" for token in before),
        "named_modifier": any(token.tag[:3] == "NNP" for token in before[:-1]),
        "postmodified": any(child.dep in ("prep", "relcl", "acl") for child in after),
        "takes_of": any(child.lower == "of" for child in after),
        "length": end - start,
        "person": head.entity == "PERSON",
        "place": head.entity in _PLACES,
        "time": head.entity in _TIMES,
        "time_noun": head.lemma in TIME_NOUNS,
        "year": any(_YEAR.fullmatch(token.text) for token in before),
        "organisation": head.entity == "ORG",
    }


def _place(parsed: ParsedDocument, mention: Mention, items: Counter[Token]) -> dict[str, float]:
    head, first = mention.head, list_start(mention.head)
    sentence = parsed.document.sentences[head.sentence]
    last = parsed.tokens[sentence.end - 1]
    ahead = parsed.tokens[head.index + 1 : min(mention.span.end + 3, head.index + 12)]
    return {
        "subject": mention.role is Role.SUBJECT,
        "object": mention.role in (Role.OBJECT, Role.PREDICATE),
        "predicate": mention.role is Role.PREDICATE,
        "oblique": mention.role is Role.OBLIQUE,
        "modifier": mention.role is Role.MODIFIER,
        "appositive": head.dep == "appos",
        "root": first.head is None,
        "depth": sum(1 for _ in islice(first.ancestors(), 10)),
        "after_of": first.head is not None and first.head.lower == "of",
        "embedded": lappin_leass.is_embedded(mention),
        "listed": head.dep in ("conj", "appos") or head.child("conj") is not None,
        "items": items[first],
        "later_item": first is not head,
        "cue_id": cue_before(parsed, first),
        "cue_ahead": any(token.lower in _CUES[:-1] for token in ahead),
        "words_before": mention.span.start - sentence.start,
        "sentence_length": sentence.end - sentence.start,
        "fragment": last.text not in (".", "?", "!", '"', "”"),
        "spoken": bool(mention.speaker),
    }


def _repetition(phrases: Sequence[Mention]) -> Iterator[dict[str, float]]:
    """How many sentences back its noun, and its very words, were last used."""
    latest: dict[tuple[str, str], int] = {}
    for mention in phrases:
        keys = {"noun_ago": mention.head.lemma.lower(), "text_ago": mention.text.lower()}
        yield {key[0]: min(mention.sentence - latest.get(key, -99), 99) for key in keys.items()}
        if not mention.is_coordination:
            latest |= dict.fromkeys(keys.items(), mention.sentence)
