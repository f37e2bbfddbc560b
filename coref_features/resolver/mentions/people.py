"""Which words stand for one person, and which people a "they" may gather up."""

from coref_features.resolver.document import ParsedDocument, Token
from coref_features.resolver.parsing import syntax
from extractors.english import noun_kinds
from extractors.english.anaphora import INDEFINITE_DETERMINERS, QUANTIFIERS
from extractors.english.gendered_nouns import is_gendered
from extractors.english.pronouns import PRONOUNS

_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "dative", "pobj")
_REACH = 120  # tokens


def is_one_person(head: Token) -> bool:
    """A particular one: "a student" and "anyone" are left out, as they are often "they"."""
    if head.tag.startswith("PRP"):
        return _family(head) in ("he", "she")
    if head.tag == "NNP":
        return head.entity == "PERSON" and head.child("det") is None
    lemma = head.lemma.lower()
    if head.tag != "NN" or noun_kinds.kinds_of(lemma)[0] != noun_kinds.Kind.PERSON:
        return False
    determiner = head.child("det", "poss")
    if determiner is None or determiner.lower in QUANTIFIERS:
        return False
    return determiner.lower not in INDEFINITE_DETERMINERS or is_gendered(lemma)


def people_before(parsed: ParsedDocument, pronoun: Token) -> list[Token]:
    """Two or more people who appear together in its sentence or the last, with no "and"."""
    sentences = parsed.document.sentences
    for start, end in sentences[max(pronoun.sentence - 1, 0) : pronoun.sentence + 1][::-1]:
        words = parsed.tokens[max(start, pronoun.index - _REACH) : min(end, pronoun.index)]
        people = _distinct([word for word in words if _takes_part(word, pronoun)])
        if len(people) > 1:
            return people
    return []


def _takes_part(word: Token, pronoun: Token) -> bool:
    if word.dep not in _ARGUMENTS or word.quotation != pronoun.quotation or word.child("conj"):
        return False
    is_role = word.head is not None and word.head.lower == "as"
    return is_one_person(word) and not is_role and not word.lower.endswith("self")


def _distinct(people: list[Token]) -> list[Token]:
    """A pronoun may be one of the others, unless they are arguments of one verb."""
    kept: dict[str, Token] = {}
    for person in people:
        verb = syntax.verb_of(person)
        if not _family(person) or all(syntax.verb_of(each) is verb for each in kept.values()):
            kept.setdefault(person.lower, person)
    return list(kept.values())


def _family(word: Token) -> str:
    pronoun = PRONOUNS.get(word.lower)
    return pronoun.family if pronoun and word.tag.startswith("PRP") else ""
