"""An "it" that surely refers to nothing.

`syntax.is_empty_it` is a hint that the models weigh. These few constructions forbid a link.
"""

from collections.abc import Sequence

from coref_features.resolver.document import Token
from extractors.english.anaphora import WEATHER_VERBS
from extractors.english.constraint_words import (
    AMBIENT_ADJECTIVES,
    AMBIENT_ADVERBS,
    EXTENT_NOUNS,
    TIMES_OF_DAY,
    WEATHER_ADJECTIVES,
)

_COPULAS = ("be", "get", "grow", "become")


def is_surely_empty(it: Token, tokens: Sequence[Token]) -> bool:
    verb = it.head
    if it.lower != "it" or it.dep != "nsubj" or verb is None:
        return False
    if verb.lemma not in _COPULAS:
        return _is_impersonal(verb)
    predicate = verb.child("acomp", "attr", "npadvmod", "advmod")
    predicate = verb.child("acomp", "attr") or predicate
    if _is_cleft(verb, predicate, tokens):
        return True
    return predicate is not None and (
        _is_time_or_weather(verb, predicate)
        or _is_extent(verb, predicate)
        or _answers_who(it, predicate, tokens)
    )


def _is_impersonal(verb: Token) -> bool:
    """ "It rained", "it turned out that", "it takes an hour to"."""
    if verb.lemma in WEATHER_VERBS:
        return verb.lemma != "pour" and not verb.child("dobj", "prep")
    clause = verb.child("ccomp")
    if verb.lemma in ("seem", "appear", "turn", "happen") and clause:
        return clause.index > verb.index and _is_opened_by(clause, "that")
    taken, task = verb.child("dobj"), verb.child("xcomp", "advcl")
    if verb.lemma == "take" and taken and task and taken.lemma in EXTENT_NOUNS:
        return task.child("dobj") is not None  # "It takes an hour to cook" may be the rice
    return False


def _is_cleft(verb: Token, focus: Token | None, tokens: Sequence[Token]) -> bool:
    """ "It was Susan who", "it was the weather that", "it was in 1990 that"."""
    if verb.lemma != "be":
        return False
    clause = next((c for c in verb.children if c.dep == "ccomp" and c.index > verb.index), None)
    if clause is None and focus and focus.dep == "attr" and _is_specific(focus):
        clause = focus.child("relcl")
        # "It was the book that I wanted" may be the book, so the focus must be the subject.
        subject = clause and clause.child("nsubj")
        if not subject or subject.index != focus.index + 1:
            return False
    if clause is None or verb.child("acomp"):
        return False
    opener = tokens[clause.left]
    return opener.lower in ("who", "that") and tokens[opener.index - 1].dep != "punct"


def _is_specific(noun: Token) -> bool:
    """With no modifier, since "it was the first film that" describes."""
    determiner = noun.child("det")
    if determiner is None:
        return noun.tag.startswith(("NNP", "PRP")) or noun.child("poss") is not None
    return determiner.lower == "the" and noun.child("amod") is None


def _is_time_or_weather(verb: Token, predicate: Token) -> bool:
    if predicate.lower in TIMES_OF_DAY | WEATHER_ADJECTIVES:
        return predicate.dep in ("attr", "acomp")
    if predicate.lower not in AMBIENT_ADJECTIVES:
        return False
    beside = (*verb.children, *predicate.children)
    is_hour = predicate.lower in ("dark", "late") and (verb.lemma != "be" or _is_awaited(verb))
    return is_hour or any(word.lower in AMBIENT_ADVERBS for word in beside)


def _is_awaited(verb: Token) -> bool:
    return _is_opened_by(verb, "until", "till", "before")


def _is_extent(verb: Token, predicate: Token) -> bool:
    """ "It was not long before", "it is years since", "it is five miles to"."""
    if predicate.lemma not in EXTENT_NOUNS and predicate.lower not in ("long", "far"):
        return False
    after = (c for c in (*verb.children, *predicate.children) if c.index > predicate.index)
    limits = {(word.child("mark") or word).lower for word in after if word.dep != "aux"}
    return not limits.isdisjoint(("before", "since", "until", "till", "to"))


def _answers_who(it: Token, predicate: Token, tokens: Sequence[Token]) -> bool:
    """ "Who broke the vase? Was it the puppy?" """
    if predicate.dep != "attr" or it.head is None or not _is_specific(predicate):
        return False
    end = it.head.left - 1
    if end < 0 or tokens[end].text != "?":
        return False
    question = next((t for t in (tokens[end], *tokens[end].ancestors()) if t.head is None), None)
    subject = question and question.lemma != "be" and question.child("nsubj")
    return bool(subject and subject.lower in ("who", "what"))


def _is_opened_by(clause: Token, *words: str) -> bool:
    return any(child.dep == "mark" and child.lower in words for child in clause.children)
