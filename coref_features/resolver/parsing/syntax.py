"""What a dependency tree says of a word: its role, its verb, and who utters it."""

from itertools import islice

from coref_features.resolver.document import ParsedDocument, Role, Token
from extractors.english.anaphora import AMBIENT_WORDS, RAISING_VERBS, SPEECH_VERBS, WEATHER_VERBS

_ROLES = {
    "nsubj": Role.SUBJECT,
    "nsubjpass": Role.SUBJECT,
    "csubj": Role.SUBJECT,
    "dobj": Role.OBJECT,
    "dative": Role.INDIRECT_OBJECT,
    "pobj": Role.OBLIQUE,
    "npadvmod": Role.OBLIQUE,
    "poss": Role.POSSESSOR,
    "attr": Role.PREDICATE,
    "oprd": Role.PREDICATE,
    "appos": Role.APPOSITIVE,
    "compound": Role.MODIFIER,
    "nmod": Role.MODIFIER,
    "amod": Role.MODIFIER,
}
_CLAUSES = ("ccomp", "xcomp", "csubj")
_SPEAKER_REACH = 8
_FARTHEST_ANCESTOR = 20


def is_verb(token: Token) -> bool:
    return token.tag.startswith("VB") or token.tag == "MD"


def is_noun(token: Token) -> bool:
    return token.tag.startswith("NN")


def first_conjunct(token: Token) -> Token:
    while token.dep == "conj" and token.head is not None and not is_verb(token.head):
        token = token.head
    return token


def role_of(token: Token) -> Role:
    if token.tag == "PRP$":
        return Role.POSSESSOR
    return _ROLES.get(first_conjunct(token).dep, Role.OTHER)


def verb_of(token: Token) -> Token | None:
    governor = first_conjunct(token).head
    if governor is not None and governor.dep in ("prep", "agent", "dative"):
        governor = governor.head
    return governor if governor is not None and is_verb(governor) else None


def subjects_above(token: Token) -> list[Token]:
    """The subjects of the clauses around a word, innermost first, each once, but for itself."""
    found = (subject_of(above) for above in islice(token.ancestors(), _FARTHEST_ANCESTOR))
    own = first_conjunct(token)
    return list(dict.fromkeys(subject for subject in found if subject and subject is not own))


def subject_ahead(token: Token) -> Token | None:
    """ "Bach" for "his" in "In his youth, Bach sang", where a pronoun can point forwards."""
    return next((s for s in subjects_above(token) if s.left > token.index), None)


def is_empty_it(token: Token) -> bool:
    """After Lappin and Leass: weather, time, raising verbs and a clause put off to the end."""
    verb = token.head
    if token.lower != "it" or verb is None:
        return False
    predicate = verb.child("acomp", "attr")
    if token.dep == "nsubj" and verb.dep == "ccomp" and verb.tag.startswith("JJ"):
        return verb.child("advcl", *_CLAUSES) is not None  # makes it hard to see
    if token.dep not in ("nsubj", "nsubjpass"):
        return False
    if verb.lemma in WEATHER_VERBS or (predicate and predicate.lower in AMBIENT_WORDS):
        return True
    clause = next((c for c in verb.children if c.dep in _CLAUSES and c.index > verb.index), None)
    if verb.lemma == "be":
        return predicate is not None and bool(clause or predicate.child(*_CLAUSES))
    raises = verb.lemma in RAISING_VERBS or token.dep == "nsubjpass"
    return raises and clause is not None and (clause.dep == "ccomp" or verb.lemma == "take")


def quotation_speakers(parsed: ParsedDocument) -> dict[int, Token]:
    """For each quotation that is attributed, the subject of its verb of speech."""
    tokens = parsed.tokens
    extents: dict[int, list[int]] = {}
    for token in tokens:
        if token.quotation:
            extents.setdefault(token.quotation, [token.index, token.index])[1] = token.index
    speakers = {}
    for quotation, (first, last) in extents.items():
        before = tokens[max(first - _SPEAKER_REACH, 0) : first][::-1]
        after = tokens[last + 1 : last + 1 + _SPEAKER_REACH]
        governors = [t.head for t in tokens[first : last + 1] if t.head and not t.head.quotation]
        same_sentence = [t for t in before if t.sentence == tokens[first].sentence]
        for verb in (*governors, *same_sentence, *after, *before):
            speaks = not verb.quotation and verb.lemma in SPEECH_VERBS and is_verb(verb)
            if speaks and (subject := subject_of(verb)):
                speakers[quotation] = subject
                break
    return speakers


def subject_of(verb: Token) -> Token | None:
    """Its own, or the one that it shares: "Bach" for "left" in "Bach rose and left"."""
    above = verb
    for _ in range(_FARTHEST_ANCESTOR):
        if subject := above.child("nsubj", "nsubjpass"):
            is_relative = above.dep == "relcl" and subject.tag in ("WP", "WDT")
            return above.head if is_relative else subject
        if above.head is None or above.dep not in ("conj", "advcl", "xcomp") or not is_verb(above):
            break
        above = above.head
    return None
