"""A document's is-a statements, each with all that its description says."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coref_features.stated.patterns import Match, loose_matches, nouns_of
from extractors.analyser.analysis import TAGS, Analysis, Determiner
from extractors.base.terms import fold
from extractors.english.countries import COUNTRY_OF_NAME
from extractors.english.wordlists import TITLES
from extractors.miners.topics import Topic, read_description
from extractors.patterns.marks import BY_HEAD, DOUBTFUL, FAR, UNLIKELY, base_pattern
from extractors.patterns.units import units_of
from extractors.registry import observe

_SURE, _LISTED, _UNSURE = 0.9, 0.75, 0.5
_COPULAS = (
    *("is a", "is the", "kind of", "one of", "which is a", "the X is a"),
    *("has been", "is a, in capitals", "after an aside"),
)
_APPOSITIONS = (
    *("apposition", "definite apposition"),
    *("bare apposition", "loose apposition", "apposition after a place"),
)
_NAME_LAST = ("name in apposition", "title and name", "place of", "called")
_SURE_PATTERNS = (*_COPULAS, *_APPOSITIONS, *_NAME_LAST)
_LONGEST_DESCRIPTION = 40  # tokens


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
    owner: str = ""  # the name after "of": "the leader of the Labour Party"


def find_statements(analysis: Analysis) -> list[Statement]:
    """In the order of the text. Of several patterns that tie two phrases, the surest counts."""
    if not len(analysis.phrases):
        return []
    matches = sorted(
        (*_mined(analysis), *loose_matches(analysis)), key=lambda each: each.confidence
    )
    surest = {(each.subject, each.description): each for each in matches}
    return [_statement(analysis, surest[pair]) for pair in sorted(surest)]


def with_details(statement: Statement, details: Topic) -> Statement:
    return statement._replace(
        countries=tuple(details.countries),
        places=tuple(details.places),
        fields=tuple(details.fields),
    )


def _mined(analysis: Analysis) -> Iterator[Match]:
    """The miner gives terms and sentences, and the nearest two phrases with them are its match."""
    phrases = analysis.phrases
    sentences = analysis.sentence[phrases.head].tolist()
    by_term: dict[tuple[int, int], list[int]] = defaultdict(list)
    by_head: dict[tuple[int, int], list[int]] = defaultdict(list)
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
                yield Match(*min(pairs, key=lambda p: abs(p[0] - p[1])), pattern, confidence)


def _statement(analysis: Analysis, match: Match) -> Statement:
    phrases, spellings, at = analysis.phrases, analysis.lexicon.spellings, match.description
    head, start = int(phrases.head[at]), _start_of(analysis, match)
    sentence = int(analysis.sentence[head])
    end = min(int(analysis.sentence_start[sentence + 1]), head + _LONGEST_DESCRIPTION)
    if match.pattern not in (*_COPULAS, *_APPOSITIONS) or match.subject > at:
        end = head + 1
    elif match.pattern in _APPOSITIONS:
        commas = np.flatnonzero(analysis.tag[head:end] == TAGS.index(","))
        end = head + int(commas[0]) if len(commas) else end
    words = (analysis.words[word] for word in analysis.word[start:head].tolist())
    statement = Statement(
        spellings[phrases.term[match.subject]],
        bool(phrases.is_name[match.subject]),
        nouns_of(analysis, at),
        match.confidence,
        match.pattern,
        analysis.sentences[sentence],
        tuple(word for word in words if word[0].isalnum() or word == "'s"),
    )
    statement = with_details(statement, read_description(analysis, start, end))
    if owner := _owner_after(analysis, match):
        countries = (*statement.countries, *filter(None, [COUNTRY_OF_NAME.get(fold(owner))]))
        is_office = statement.nouns[0] in TITLES  # "a critic of France" is not French
        return statement._replace(
            owner=owner, countries=countries if is_office else statement.countries
        )
    return statement


def _owner_after(analysis: Analysis, match: Match) -> str:
    phrases, at = analysis.phrases, match.description + 1
    if at == len(phrases) or at == match.subject or not phrases.is_name[at]:
        return ""
    between = analysis.word[phrases.head[at - 1] + 1 : phrases.start[at]].tolist()
    is_owner = [analysis.words[word] for word in between] == ["of"]
    return analysis.lexicon.spellings[phrases.term[at]] if is_owner else ""


def _start_of(analysis: Analysis, match: Match) -> int:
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
