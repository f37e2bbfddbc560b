"""Principle B: an object that is not reflexive is not the subject of its own clause.

The subject may be understood: "John" in "John wanted to thank him". Where it is in doubt, none is
given, since a link is then forbidden outright.
"""

from coref_features.resolver.document import Token
from coref_features.resolver.parsing import syntax
from extractors.english.constraint_words import (
    ARGUMENT_PREPOSITIONS,
    OBJECT_CONTROL_VERBS,
    PROCURING_VERBS,
    SUBJECT_CONTROL_VERBS,
)

_OBJECT_FORMS = ("him", "her", "it", "them")
_MOST_CLAUSES = 6


def local_subject(pronoun: Token) -> Token | None:
    """The word that a third-person object cannot corefer with."""
    verb = _governing_verb(pronoun)
    for _ in range(_MOST_CLAUSES):
        if verb is None:
            break
        if subject := verb.child("nsubj", "nsubjpass"):
            return verb.head if verb.dep == "relcl" and subject.tag[0] == "W" else subject
        above = verb.head.head if verb.dep == "pcomp" and verb.head else verb.head
        if above is None or not syntax.is_verb(above):
            break
        if verb.dep != "conj" and not _shares_subject(verb, above, pronoun):
            break
        verb = above
    return None


def _governing_verb(pronoun: Token) -> Token | None:
    head = pronoun.head
    if pronoun.lower not in _OBJECT_FORMS or pronoun.tag != "PRP" or head is None:
        return None
    if pronoun.dep == "pobj":
        verb = head.head if head.lower in ARGUMENT_PREPOSITIONS else None
        # "He drew her to him" gives a place, and "it is easy for him" belongs to the adjective.
        is_argument = (
            verb and syntax.is_verb(verb) and verb.lemma != "be" and not verb.child("dobj")
        )
        return verb if is_argument else None
    # The parser takes "them" in "make them watertight" for a subject.
    if pronoun.dep == "nsubj" and head.dep == "ccomp" and pronoun.lower != "it":
        return head.head
    # It may take the second "it" of "it, it all starts" for an object.
    return head if pronoun.dep in ("dobj", "dative") and head.index < pronoun.index else None


def _shares_subject(verb: Token, above: Token, pronoun: Token) -> bool:
    """Whether a verb without a subject takes that of the clause above it."""
    if verb.dep not in ("xcomp", "advcl", "pcomp") or above.child("auxpass", "acomp", "attr"):
        return False
    objects = [child for child in above.children if child.dep == "dobj"]
    objects += filter(None, (c.child("pobj") for c in above.children if c.dep == "prep"))
    objects = [each for each in objects if each.index < verb.index]
    if not objects or above.lemma in SUBJECT_CONTROL_VERBS:
        return True
    if above.lemma in PROCURING_VERBS:
        return False
    # "Cooks soak their beans to soften them", but not "Ann asked Tom to help her".
    if pronoun.lower == "them":
        is_asked = verb.dep == "xcomp" and above.lemma in OBJECT_CONTROL_VERBS
        return not is_asked and any(_is_plural(each) for each in objects)
    return verb.dep == "pcomp"


def _is_plural(noun: Token) -> bool:
    """Or has a plural complement: "a batch of loaves"."""
    complement = (preposition := noun.child("prep")) and preposition.child("pobj")
    return any(word and word.tag in ("NNS", "NNPS") for word in (noun, complement))
