"""A document's is-a statements, each with all that its description says.

The miners' patterns come first. A few more are too loose for a corpus, where a wrong fact would
reach every reader, but are right often enough for the one document that they are found in.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from extractors.analyser.analysis import TAGS, Analysis, Determiner
from extractors.english import noun_classes
from extractors.english.named_classes import BEFORE_NAMES, OFTEN_NAMED
from extractors.english.noun_kinds import Kind, kinds_of
from extractors.english.wordlists import MONTHS, WEEKDAYS
from extractors.miners.topics import Topic, read_description
from extractors.patterns.hypernym_patterns import CLASSES
from extractors.patterns.marks import BY_HEAD, DOUBTFUL, FAR, UNLIKELY, base_pattern
from extractors.patterns.matching import Matcher, Pattern, captured
from extractors.patterns.units import Unit, units_of
from extractors.registry import observe

_SURE, _LISTED, _UNSURE = 0.9, 0.75, 0.5
_COPULAS = ("is a", "is the", "kind of", "one of", "which is a", "the X is a", "has been")
_APPOSITIONS = ("apposition", "definite apposition", "bare apposition", "loose apposition")
_SURE_PATTERNS = (*_COPULAS, *_APPOSITIONS, "name in apposition", "title and name", "place of")
_SURE_PATTERNS += ("called",)
_LONGEST_DESCRIPTION = 40  # tokens
_NOT_TYPES = noun_classes.EMPTY_NOUNS | noun_classes.TIME_NOUNS
_DATES = MONTHS | WEEKDAYS

_CLASSES = CLASSES | {
    "named": "<name> (<comma> <other> (?=<comma>))?",  # with an age
    "described": "(<a_noun> | <the_noun>)",
    "becomes": "((has | had) been | became | becomes | remains | (served | serves | works) as)",
}
# fmt: off
_PATTERNS = (
    Pattern("loose apposition", 0.7, "X=<named> <comma> Y=<described> (?!<finite_verb>)", "",
            "Shares in Tarvane, the bank that failed, fell.", ("Tarvane", "bank")),
    Pattern("bare apposition", 0.7,
            "X=<named> <comma> Y=<bare_noun> (?=<preposition> | <comma> | <stop> | and)", "",
            "Olga Brandt, 45, chairman of the board, spoke.", ("Olga Brandt", "chairman")),
    Pattern("has been", 0.7, "<clause> X=<name> <becomes> Y=<title>",
            "been became becomes remains as", "Lyon has been a city since then.", ("Lyon", "city")),
)
# fmt: on


class Statement(NamedTuple):
    """That something is a `noun`, and what else its description says."""

    subject: str
    is_name: bool
    nouns: tuple[str, ...]  # the head, then any compound that it ends
    confidence: float
    pattern: str
    sentence: str
    modifiers: tuple[str, ...] = ()  # as written
    countries: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()


class _Match(NamedTuple):
    subject: int  # phrases
    description: int
    pattern: str
    confidence: float


def find_statements(analysis: Analysis) -> list[Statement]:
    """In the order of the text. Of several patterns that tie two phrases, the surest counts."""
    if not len(analysis.phrases):
        return []
    matches = sorted((*_mined(analysis), *_loose(analysis)), key=lambda each: each.confidence)
    surest = {(each.subject, each.description): each for each in matches}
    return [_statement(analysis, surest[pair]) for pair in sorted(surest)]


def with_details(statement: Statement, details: Topic) -> Statement:
    return statement._replace(
        countries=tuple(details.countries),
        places=tuple(details.places),
        fields=tuple(details.fields),
    )


def _mined(analysis: Analysis) -> Iterator[_Match]:
    """The miner gives terms and sentences, and the nearest two phrases with them are its match."""
    phrases = analysis.phrases
    sentences = analysis.sentence[phrases.head].tolist()
    by_term, by_head = defaultdict(list), defaultdict(list)
    for index, terms in ((by_term, phrases.term), (by_head, phrases.head_term)):
        for phrase, key in enumerate(zip(sentences, terms.tolist(), strict=True)):
            index[key].append(phrase)
    for seen in observe(analysis, ["hypernyms"]):
        if BY_HEAD in seen.pattern or UNLIKELY in seen.pattern:
            continue
        assert seen.others is not None and seen.sentences is not None
        pattern = base_pattern(seen.pattern)
        confidence = _SURE if pattern in _SURE_PATTERNS else _LISTED
        if DOUBTFUL in seen.pattern or FAR in seen.pattern:
            confidence = _UNSURE
        rows = zip(seen.sentences.tolist(), seen.terms.tolist(), seen.others.tolist(), strict=True)
        for sentence, term, other in dict.fromkeys(rows):
            pairs = [(x, y) for x in by_term[sentence, term] for y in by_head[sentence, other]]
            if pairs := [(x, y) for x, y in pairs if x != y]:
                yield _Match(*min(pairs, key=lambda p: abs(p[0] - p[1])), pattern, confidence)


@cache
def _matcher() -> Matcher:
    return Matcher(_PATTERNS, _CLASSES)


def _loose(analysis: Analysis) -> Iterator[_Match]:
    units, phrases, spellings = units_of(analysis), analysis.phrases, analysis.lexicon.spellings
    for pattern, matches in _matcher().matches(analysis):
        pairs = captured(units, matches, "X").pair_with(captured(units, matches, "Y"))
        for x, y in zip(*(each.tolist() for each in pairs), strict=True):
            subject, description = int(units.phrase[x]), int(units.phrase[y])
            noun = spellings[phrases.head_term[description]]
            if noun in _NOT_TYPES or _DATES & set(spellings[phrases.term[subject]].lower().split()):
                continue
            if pattern.name == "has been" or _is_apposition(analysis, x, y, noun):
                yield _Match(subject, description, pattern.name, pattern.reliability)


def _is_apposition(analysis: Analysis, x: int, y: int, noun: str) -> bool:
    """`x` and `y` are the units of a name and of the noun after its comma."""
    units, phrases = units_of(analysis), analysis.phrases
    is_person = kinds_of(noun)[0] == Kind.PERSON
    if phrases.determiner[units.phrase[y]] == Determiner.NONE and not is_person:
        return False
    if not is_person and noun not in BEFORE_NAMES and noun not in OFTEN_NAMED:
        return False
    # "In Leeds, the mayor of ..." opens a clause, and "Leeds, York, the city" is in a list.
    governed = units.kind[x - 1] == Unit.PREPOSITION
    if governed and (units.kind[x - 2] != Unit.PHRASE or is_person):
        return _word(analysis, units.token[x - 1]) in ("by", "to", "with") and (
            units.kind[x - 2] != Unit.BOUNDARY or y > x + 2
        )
    follows_name = units.phrase[x - 2] >= 0 and phrases.is_name[units.phrase[x - 2]]
    return not (units.kind[x - 1] in (Unit.COMMA, Unit.CONJUNCTION) and follows_name)


def _statement(analysis: Analysis, match: _Match) -> Statement:
    phrases, spellings, at = analysis.phrases, analysis.lexicon.spellings, match.description
    head, start = int(phrases.head[at]), _start_of(analysis, match)
    sentence = int(analysis.sentence[head])
    end = min(int(analysis.sentence_start[sentence + 1]), head + _LONGEST_DESCRIPTION)
    if match.pattern not in (*_COPULAS, *_APPOSITIONS) or match.subject > at:
        end = head + 1
    elif match.pattern in _APPOSITIONS:
        commas = np.flatnonzero(analysis.tag[head:end] == TAGS.index(","))
        end = head + int(commas[0]) if len(commas) else end
    words = (_word(analysis, token) for token in range(start, head))
    nouns = (spellings[phrases.head_term[at]], spellings[phrases.term[at]])
    statement = Statement(
        spellings[phrases.term[match.subject]],
        bool(phrases.is_name[match.subject]),
        tuple(dict.fromkeys(noun.lower() for noun in nouns)),
        match.confidence,
        match.pattern,
        analysis.sentences[sentence],
        tuple(word for word in words if re.match(r"\w", word)),
    )
    return with_details(statement, read_description(analysis, start, end))


def _start_of(analysis: Analysis, match: _Match) -> int:
    """The description's first token, with a name before it: "Peru's president", "Labour leader"."""
    phrases, at = analysis.phrases, match.description
    start, before = int(phrases.start[at]), at - 1
    if before < 0 or before == match.subject or not phrases.is_name[before]:
        return start
    end = int(phrases.head[before]) + 1
    is_joined = end == start and phrases.determiner[at] == Determiner.NONE
    is_joined &= analysis.sentence[end - 1] == analysis.sentence[start]
    is_owner = units_of(analysis).owner[at] == before
    return int(phrases.start[before]) if is_joined or is_owner else start


def _word(analysis: Analysis, token: int) -> str:
    return analysis.words[analysis.word[token]]
