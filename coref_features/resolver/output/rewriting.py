"""The text with pronouns, and descriptions if asked, replaced by what they stand for.

Reflexives, "I", "we" and "you" stay, as does anything whose replacement would be ungrammatical
or would change the meaning.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from coref_features.resolver.document import (
    Kind,
    Mention,
    Number,
    ResolvedDocument,
    Role,
    Span,
    Token,
)
from coref_features.resolver.output import calibration
from coref_features.resolver.output.naming import Naming
from coref_features.resolver.output.referents import Referent, referents_of
from coref_features.resolver.parsing.cuts import footnote_marks
from extractors.base.errors import InputError
from extractors.english.anaphora import CONTRACTIONS, INDEFINITE_DETERMINERS, QUANTIFIERS
from extractors.english.participles import PERFECT_PARTICIPLES, UNCHANGED_PARTICIPLES
from extractors.english.pronouns import PRONOUNS

Replace = Literal["pronouns", "all"]

_PERSONAL = frozenset({"he", "him", "she", "her", "it", "they", "them"})
_POSSESSIVE = frozenset({"his", "hers", "its", "their", "theirs"})
_QUANTIFYING = QUANTIFIERS | {"many", "most", "few", "several"}
_DEFINITE = ("the", "this", "that", "these", "those")
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "dative", "pobj", "poss", "conj")
_DEEPEST = 3  # names within names: "Tomas's aunt's friend"


@dataclass(frozen=True)
class Replacement:
    """`text` takes the place of the original's characters from `start` to `end`."""

    start: int
    end: int
    text: str
    score: float  # the chance that it names the right thing
    chain: int  # counted from 0


def check_options(replace: str, min_score: float) -> None:
    if replace not in get_args(Replace):
        raise InputError(f"replace is {replace!r}. Choose pronouns or all.")
    if not 0 <= min_score <= 1:
        raise InputError(f"min_score is {min_score}, but must be between 0 and 1.")


def rewrite(found: ResolvedDocument, replace: Replace = "pronouns", min_score: float = 0) -> str:
    """Everything that is not replaced, spacing included, is kept exactly."""
    text = found.document.text
    return applied(text, Rewriter(found, min_score).replacements(replace), 0, len(text))


def applied(text: str, replacements: Iterable[Replacement], start: int, end: int) -> str:
    pieces = []
    for each in replacements:
        pieces += [text[start : each.start], each.text]
        start = each.end
    return "".join([*pieces, text[start:end]])


class Rewriter:
    def __init__(self, found: ResolvedDocument, min_score: float = 0) -> None:
        self._document, self._tokens = found.document, found.parsed.tokens
        self._scorer = found.scorer
        self.referents = [
            each
            for each in sorted(referents_of(found), key=lambda each: each.mention.span)
            if self.score(each) >= min_score
        ]
        self._pronouns = {
            each.mention.span.start: each for each in self.referents if self._is_replaceable(each)
        }

    def score(self, referent: Referent) -> float:
        """A name stands for itself, unless a fuller form of it is written."""
        is_itself = referent.own is not None and referent.own.words == referent.naming.words
        return (
            1.0
            if is_itself and referent.naming.words
            else calibration.chance(referent, self._scorer)
        )

    def replacements(self, replace: Replace) -> list[Replacement]:
        """In order, and none within another."""
        found = [self._for_pronoun(each, ()) for each in self._pronouns.values()]
        if replace == "all":
            nouns = (each for each in self.referents if not (each.own and each.own.words))
            found += filter(None, map(self.for_noun, nouns))
        return without_overlaps(found)

    def for_noun(self, referent: Referent) -> Replacement | None:
        """The name for a description, or for a shorter form of itself."""
        mention, own, naming = referent.mention, referent.own, referent.naming
        if not own or not naming.words or own.words >= naming.words or mention.is_coordination:
            return None
        head = mention.head
        if head.dep not in _ARGUMENTS or mention.role in (Role.PREDICATE, Role.APPOSITIVE):
            return None
        # "The firm that sold it" and "the hero of Sparta" say more than a name would.
        says_more = head.child("appos") or any(
            word.tag != "POS" for word in self._tokens[head.index + 1 : mention.span.end]
        )
        is_definite = self._tokens[own.span.start].lower in _DEFINITE
        is_short_name = own.words or (mention.kind is Kind.NAME and head.lower in naming.words)
        if not is_short_name and (says_more or not is_definite):
            return None
        # "The Bush administration" has its name already, and "The suspect is Karr" gives it.
        said = {word.lower for word in self._tokens[slice(*own.span)]}
        predicate = head.head.child("attr") if head.head and head.dep == "nsubj" else None
        if (naming.words <= said and not is_short_name) or (
            predicate and predicate.tag.startswith("NNP")
        ):
            return None
        start, end = self._document.characters(own.span)
        name = self._capitalised(self.name(naming), self._tokens[own.span.start])
        return self._replacement(referent, start, end, name)

    def name(self, naming: Naming, within: tuple[Mention, ...] = ()) -> str:
        """How it reads in the middle of a later sentence. `within` guards against circles."""
        within, span = (*within, naming.mention), naming.span
        inner = (self._pronouns.get(index) for index in range(*span) if len(within) < _DEEPEST)
        nested = [
            self._for_pronoun(each, within)
            for each in inner
            if each and each.naming.mention not in within
        ]
        written = applied(self._document.text, nested, *self._document.characters(span))
        notes = [Replacement(*mark, "", 1, 0) for mark in footnote_marks(written)]
        name = applied(written, notes, 0, len(written)).split() or written.split()
        first, is_one_phrase = self._tokens[span.start], not naming.mention.is_coordination
        is_counted = is_one_phrase and first.dep == "nummod" and not naming.words
        is_indefinite = first.lower in INDEFINITE_DETERMINERS and first.dep == "det"
        if (is_one_phrase and is_indefinite) or (is_counted and first.lower == "one"):
            name[0] = "the"
        elif is_counted:
            name[0] = f"the {name[0].lower()}"
        elif name[0].istitle() and self._capital_by_position(first):
            name[0] = name[0].lower()
        return " ".join(name)

    def _is_replaceable(self, referent: Referent) -> bool:
        token, naming = referent.mention.head, referent.naming
        if referent.mention.span != Span(token.index, token.index + 1):
            return False
        if token.lower not in _PERSONAL | _POSSESSIVE or token.index in range(*naming.span):
            return False
        # "No student forgot his book" is about no one student, so "his" has no name to take.
        opener = self._tokens[naming.span.start].lower
        if {naming.mention.determiner, naming.head.lower, opener} & _QUANTIFYING:
            return False
        # "My aunt" is another aunt in another's mouth.
        is_deictic = any(map(_is_speaker_or_listener, self._tokens[slice(*naming.span)]))
        is_same_voice = (token.quotation, referent.mention.speaker) == (
            naming.head.quotation,
            naming.mention.speaker,
        )
        return (is_same_voice or not is_deictic) and self._stays_grammatical(token, naming)

    def _stays_grammatical(self, token: Token, naming: Naming) -> bool:
        before = [word.lower for word in self._tokens[max(token.index - 3, 0) : token.index]]
        after = [word.lower for word in self._tokens[token.index + 1 : token.index + 3]]
        verb = next(
            (w for w in self._tokens[token.index + 2 : token.index + 5] if w.tag != "RB"), token
        )
        if after[:1] == ["'d"] and verb.lower in UNCHANGED_PARTICIPLES:  # had put, or would put?
            return False
        if token.lower == "them" and after[:1] in (["all"], ["both"]):
            return False
        # "His or her", and the tag in "He left, didn't he?"
        for joiner, other in (
            (after[:2], before[:-3:-1]) if len(after) > 1 and len(before) > 1 else ()
        ):
            if joiner in ("or", "/") and other in _PERSONAL | _POSSESSIVE:
                return False
        if after[:1] == ["?"] and "," in before and token.dep.startswith("nsubj"):
            return False
        # "Alex said they are late" must not become "Alex are late".
        if token.lower == "they" and naming.mention.number is Number.SINGULAR and token.head:
            verb = token.head.child("aux", "auxpass") or token.head
            return verb.tag != "VBP" and verb.lower != "were"
        return True

    def _for_pronoun(self, referent: Referent, within: tuple[Mention, ...]) -> Replacement:
        token, naming = referent.mention.head, referent.naming
        is_possessive = token.lower in _POSSESSIVE or (token.lower == "her" and token.tag == "PRP$")
        if is_possessive and not naming.words and not naming.mention.is_coordination:
            # Or it would be "confidence in Spain's lowest level".
            naming = naming._replace(span=Span(naming.span.start, naming.head.index + 1))
        name, last = self.name(naming, within), token.index
        if token.text[0].isupper() and name.split()[0].islower():
            name = name[0].upper() + name[1:]
        if is_possessive:
            plural = self._tokens[naming.span.end - 1].tag in ("NNS", "NNPS")
            name += "'" if plural and name.endswith("s") else "'s"
        elif verb := _in_full(self._tokens[last + 1 : last + 5]):
            name, last = f"{name} {verb}", last + 1
        start, end = self._document.characters(Span(token.index, last + 1))
        return self._replacement(referent, start, end, name)

    def _replacement(self, referent: Referent, start: int, end: int, name: str) -> Replacement:
        if self._document.text[end : end + 1] == ".":  # "Acme Inc." at the end of a sentence
            name = name.removesuffix(".")
        return Replacement(start, end, name, self.score(referent), referent.chain)

    def _capitalised(self, name: str, first: Token) -> str:
        opens = first.text[0].isupper() and self._opens_sentence(first)
        return name[0].upper() + name[1:] if opens and name.split()[0].islower() else name

    def _capital_by_position(self, token: Token) -> bool:
        if referent := self._pronouns.get(token.index):
            token = self._tokens[referent.naming.span.start]
        if token.lower == "the":
            return True
        is_proper = token.tag.startswith("NNP") or token.entity or token.text == "I"
        return self._opens_sentence(token) and not is_proper

    def _opens_sentence(self, token: Token) -> bool:
        before = self._tokens[token.index - 1]
        return not token.index or before.sentence != token.sentence or not before.text.isalnum()


def without_overlaps(replacements: Iterable[Replacement]) -> list[Replacement]:
    kept: list[Replacement] = []
    for each in sorted(replacements, key=lambda each: (each.start, -each.end)):
        if not kept or kept[-1].end <= each.start:
            kept.append(each)
    return kept


def _is_speaker_or_listener(word: Token) -> bool:
    return word.tag.startswith("PRP") and word.lower in PRONOUNS and PRONOUNS[word.lower].person < 3


def _in_full(words: list[Token]) -> str | None:
    """A contracted verb spelt out, since "Tomas's" would read as a possessive."""
    contraction = words[0].lower if words else ""
    if contraction not in ("'s", "'d"):
        return CONTRACTIONS.get(contraction)
    verb = next((word for word in words[1:] if word.tag != "RB"), words[0])
    if contraction == "'d":
        is_perfect = verb.tag in ("VBN", "VBD") or [w.lower for w in words[1:2]] == ["better"]
        return "had" if is_perfect else "would"
    is_active = verb.tag in ("VBN", "VBD") and (words[0].dep == "aux" or verb.child("dobj"))
    return "has" if verb.lower in PERFECT_PARTICIPLES or is_active else "is"
