"""Is-a patterns that only a document's own reading uses, beside those of the miners.

They are too loose for a corpus, where a wrong fact would reach every reader, but are right often
enough for the one document that they are found in. See `extractors.patterns.matching`.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from coref_features.stated.names import designator, is_place
from extractors.analyser.analysis import Analysis, Determiner
from extractors.english.name_parts import head_word
from extractors.english.named_classes import BEFORE_NAMES, OFTEN_NAMED
from extractors.english.noun_classes import EMPTY_NOUNS, PLACE_NOUNS, TIME_NOUNS
from extractors.english.noun_kinds import Kind, kinds_of
from extractors.english.wordlists import COMPANY_SUFFIXES, MONTHS, WEEKDAYS
from extractors.patterns.hypernym_patterns import CLASSES
from extractors.patterns.matching import ClassDefinition, Matcher, Pattern, captured
from extractors.patterns.units import Unit, units_of
from kb.read.entity_classes import is_trader

_NOT_TYPES = (EMPTY_NOUNS | TIME_NOUNS) - BEFORE_NAMES
_NOT_NAMES = MONTHS | WEEKDAYS | COMPANY_SUFFIXES
_NAMED = BEFORE_NAMES | OFTEN_NAMED | PLACE_NOUNS
_ANY_AT_ALL = ("any", "each", "every", "some", "either")
_DASHES = ("–", "—", "--", "-")
_INTRODUCERS = ("a", "an", "another")

_CLASSES: dict[str, ClassDefinition] = {
    **CLASSES,
    "owned": lambda f: not f.is_name and not f.plural and f.determiner == Determiner.POSSESSIVE,
    "plural": lambda f: not f.is_name and f.plural and f.determiner != Determiner.NEGATIVE,
    "age": "(<comma> aged? <other> (?=<comma>))?",
    "another": lambda f: f.determiner == Determiner.QUANTIFIER and not (f.is_name or f.plural),
    "described": "(<a_noun> | <the_noun> | <another>)",
    "a_name": lambda f: f.is_name and not f.plural and f.determiner == Determiner.INDEFINITE,
    "role": "(<a_noun> | <the_noun> | <bare_noun>)",
    "becomes": "((has | had) been | became | becomes | remains | (served | serves | works) as)",
    "word": (
        "(<phrase> | <other> | <participle> | <verb> | <preposition> | <conjunction> | <adjective>)"
    ),
    "aside": "<comma> (<relative> <finite_verb>)? <word>{1,12}",
    "names": "<bare_name> (<comma> <bare_name>){0,12} <comma>? and <bare_name>",
}

# fmt: off
PATTERNS = (
    Pattern("loose apposition", 0.8, "X=<name> <age> <comma> Y=<described> (?!<finite_verb>)", "",
            "Shares in Tarvane, the bank that failed, fell.", ("Tarvane", "bank")),
    Pattern("loose apposition", 0.8, "X=<name> <stop> Y=<described> (?=<stop> | <preposition>)", "",
            "They sued Tarvane – a bank – for it.", ("Tarvane", "bank")),
    Pattern("bare apposition", 0.8,
            "X=<name> <age> <comma> <verb>? Y=<bare_noun>"
            " (?=<preposition> | <comma> | <stop> | and)", "",
            "Olga Brandt, 45, chairman of the board, spoke.", ("Olga Brandt", "chairman")),
    Pattern("apposition after a place", 0.7,
            "X=<bare_name> <age> (<comma>? (of | from) <name>)? (<comma> <name>)? <comma>"
            " Y=<described> (?!<finite_verb>)", "",
            "Olga Brandt, 45, of Leeds, a plumber, spoke.", ("Olga Brandt", "plumber")),
    Pattern("name after a description", 0.7,
            "Y=<role> (<preposition> <phrase>){0,2} <comma> X=<bare_name> (?=<comma> | <stop>)", "",
            "The mayor of Ulm, Olga Brandt, agreed.", ("Olga Brandt", "mayor")),
    Pattern("owned title", 0.8, "Y=<owned> X=<bare_name>", "",
            "He met his friend Olga Brandt.", ("Olga Brandt", "friend")),
    Pattern("title and names", 0.7, "Y=<plural> X=<names>", "and",
            "He met the chemists Olga Brandt and Tom Lee.", ("Tom Lee", "chemist")),
    Pattern("has been", 0.8, "<clause> X=<name> <becomes> Y=<title>",
            "been became becomes remains as", "Lyon has been a city since then.", ("Lyon", "city")),
    Pattern("is a, in capitals", 0.8, "<clause> X=<name> (is | was) Y=<a_name>", "is was",
            "Akoko is a Local Government Area.", ("Akoko", "area")),
    Pattern("after an aside", 0.8,
            "<boundary> X=<name> (<aside>{1,3} <comma>)? (is | was) Y=<described>", "is was",
            "Tarvane, founded in Leeds, is a bank.", ("Tarvane", "bank")),
)
# fmt: on


class Match(NamedTuple):
    subject: int  # phrases
    description: int
    pattern: str
    confidence: float


@cache
def _matcher() -> Matcher:
    return Matcher(PATTERNS, _CLASSES)


def loose_matches(analysis: Analysis) -> Iterator[Match]:
    units, checks = units_of(analysis), _Checks(analysis)
    for pattern, matches in _matcher().matches(analysis):
        pairs = captured(units, matches, "X").pair_with(captured(units, matches, "Y"))
        for x, y in zip(*(each.tolist() for each in pairs), strict=True):
            if checks.allow(pattern.name, x, y):
                phrases = units.phrase[[x, y]].tolist()
                yield Match(phrases[0], phrases[1], pattern.name, pattern.reliability)


def nouns_of(analysis: Analysis, phrase: int) -> tuple[str, ...]:
    """A description's head, and then any compound that it ends."""
    phrases, spellings = analysis.phrases, analysis.lexicon.spellings
    whole = spellings[phrases.term[phrase]].lower()
    head = head_word(whole) if phrases.is_name[phrase] else spellings[phrases.head_term[phrase]]
    return tuple(dict.fromkeys([(head or whole).lower(), whole]))


class _Checks:
    """`x` and `y` are the units of a name and of its noun."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._units, self._phrases = analysis, units_of(analysis), analysis.phrases

    def allow(self, pattern: str, x: int, y: int) -> bool:
        noun = nouns_of(self._analysis, self._units.phrase[y])[0]
        if noun in _NOT_TYPES or _NOT_NAMES.issuperset(self._head(x).split()):
            return False
        if self._word_at(self._phrases.start[self._units.phrase[y]]) in _ANY_AT_ALL:
            return False
        if pattern == "is a, in capitals":
            return bool(kinds_of(noun)[0])
        if pattern in ("has been", "after an aside"):
            # The miners have judged a plain copula, but to them a "series" is no type.
            return y > x + 2 or pattern == "has been" or noun in EMPTY_NOUNS
        if x < y and self._units.kind[x + 1] == Unit.STOP and self._word(x + 1) not in _DASHES:
            return False
        is_person = kinds_of(noun)[0] == Kind.PERSON or (noun, self._word(y + 1)) == ("head", "of")
        is_bare = self._phrases.determiner[self._units.phrase[y]] == Determiner.NONE
        if not is_person and (noun not in _NAMED or (is_bare and pattern != "title and names")):
            return False
        if pattern == "title and names":  # unlike "Travelers Life and Annuity"
            return self._analysis.words[self._analysis.word[self._units.token[y]]].islower()
        if pattern == "name after a description":
            return self._may_follow(x, y, is_person)
        if pattern == "apposition after a place" and not is_person:
            # "Salem, Oregon, a city" and "Acme, Inc., a bank", but not "Ann Lee of Acme, a bank"
            is_address = noun in PLACE_NOUNS or self._head(y - 2) in COMPANY_SUFFIXES
            return is_address and y == x + 4 and self._units.kind[x + 1] == Unit.COMMA
        return x > y or self._may_lead(x, y, is_person and not is_trader(noun))

    def _may_lead(self, x: int, y: int, is_person: bool) -> bool:
        """Unlike "In Leeds, the mayor of", "the head of Acme, a chemist" and "Leeds, York, the"."""
        kind = self._units.kind
        if kind[x - 1] == Unit.PREPOSITION and (kind[x - 2] != Unit.PHRASE or is_person):
            takes_people = self._word(x - 1) in ("by", "to", "with", "for", "against")
            is_new = self._word_at(self._phrases.start[self._units.phrase[y]]) in _INTRODUCERS
            return (takes_people or (is_new and not is_person)) and kind[x - 2] != Unit.BOUNDARY
        if self._is_name(y - 2) and y - 2 > x and kind[y - 3] == kind[x + 1] == Unit.COMMA:
            # The name before the noun is its bearer, unless "of" makes it a place.
            return any(self._word(at) in ("of", "from") for at in range(x, y))
        return not (kind[x - 1] == Unit.COMMA and self._is_name(x - 2))

    def _may_follow(self, x: int, y: int, is_person: bool) -> bool:
        """Unlike "a plumber from Salem, Oregon," and "At the hotel, Ann, who was tired, slept"."""
        kind = self._units.kind
        if kind[y - 1] == Unit.PREPOSITION and kind[y - 2] == Unit.BOUNDARY:
            return False
        if kind[x + 1] == Unit.COMMA and (self._is_name(x + 2) or self._word(x + 2) == "and"):
            return False
        if x == y + 2:
            return True
        name = self._head(x)
        is_full_name = " " in name and not is_place(name) and not designator(name)
        is_definite = self._phrases.determiner[self._units.phrase[y]] != Determiner.INDEFINITE
        return is_person and is_full_name and is_definite

    def _is_name(self, at: int) -> bool:
        phrase = self._units.phrase[at]
        return bool(phrase >= 0 and self._phrases.is_name[phrase])

    def _head(self, at: int) -> str:
        return self._analysis.lexicon.spellings[
            self._phrases.head_term[self._units.phrase[at]]
        ].lower()

    def _word(self, at: int) -> str:
        return self._word_at(self._units.token[at])

    def _word_at(self, token: int) -> str:
        return self._analysis.words[self._analysis.word[token]].lower()
