"""Terms that a contract or a paper defines for a name: `Quill LLC ("Buyer")`.

The term becomes another name for its bearer. If it is an ordinary noun, it is a type as well.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner
from extractors.base.documents import Link
from extractors.english.noun_kinds import Kind, kinds_of
from extractors.english.wordlists import COMPANY_SUFFIXES
from extractors.miners.acronyms import initials
from extractors.miners.evidence import Collector

PATTERN = "defined term"
RELIABILITY = 0.8

# These run over a sentence's tokens, with a space after each.
_TERM = r"[A-Z][\w&.-]*(?: [A-Z\d][\w&.-]*){0,3}"
_QUOTED = re.compile(rf"[\"'] ({_TERM}) (?:[,.] )?[\"'] ")
_FROM_NOW_ON = r"(?:here(?:in)?after|herein|henceforth) (?:, )?"
_CALLED = r"(?:referred to (?:herein |below )?as|called|known as) "
_DEFINITION = re.compile(
    rf"(?:\( |(?:, )?(?={_FROM_NOW_ON}))(?P<cue>{_FROM_NOW_ON}(?:{_CALLED})?|{_CALLED})?"
    rf"(?P<article>the |this )?(?:(?P<quoted>(?:{_QUOTED.pattern}(?:, )?(?:or )?(?:the )?){{1,3}})"
    rf"|(?P<bare>{_TERM}) (?=[),]))"
)
_MEANS = re.compile(rf"{_QUOTED.pattern}(?:means|shall mean|refers to) ")
_CUES = ("hereinafter", "hereafter", "herein", "henceforth")
_LONGEST_APPOSITION = 30  # tokens
_LOOKED_AT = 100_000  # characters


class DefinedTerm(NamedTuple):
    term: str
    name: int  # in the lexicon
    sentence: int


def extract(analysis: Analysis, evidence: Collector) -> None:
    lexicon = analysis.lexicon
    rows = [
        (name, lexicon.add(term.lower()), sentence)
        for term, name, sentence in defined_terms(analysis)
        if _is_type(term, lexicon.spellings[name])
    ]
    evidence.add("instance", PATTERN, *np.array(rows, np.int64).reshape(-1, 3).T)


def links(analysis: Analysis) -> Iterator[Link]:
    for term, name, _ in defined_terms(analysis):
        spelling = analysis.lexicon.spellings[name]
        if term not in (spelling, initials(spelling)):  # acronyms have their own miner
            yield Link("also_known_as", term, spelling[:1].upper() + spelling[1:])


def defined_terms(analysis: Analysis) -> Iterator[DefinedTerm]:
    phrases = analysis.phrases
    for sentence in _candidates(analysis):
        first, end = analysis.sentence_start[sentence : sentence + 2].tolist()
        text = "".join(f"{analysis.words[word]} " for word in analysis.word[first:end].tolist())
        for match in _MEANS.finditer(text):
            token = first + text.count(" ", 0, match.end())
            phrase = int(np.searchsorted(phrases.start, token))
            if phrase < len(phrases) and phrases.start[phrase] == token and phrases.is_name[phrase]:
                yield DefinedTerm(match[1], int(phrases.term[phrase]), sentence)
        for match in _DEFINITION.finditer(text):
            if match["bare"] and not (match["cue"] or "").startswith(_CUES):
                continue
            name = _name_before(analysis, first + text.count(" ", 0, match.start()), first)
            if name is not None:
                terms = [match["bare"]] if match["bare"] else _QUOTED.findall(match["quoted"])
                for term in terms:
                    if _is_meant(analysis, DefinedTerm(term, name, sentence), match):
                        yield DefinedTerm(term, name, sentence)


def _candidates(analysis: Analysis) -> list[int]:
    """The sentences with a cue, or with a quotation mark soon after a bracket."""
    quote = analysis.has_lemma('"', "'")
    brackets = np.flatnonzero(analysis.has_tag("-LRB-"))
    near = np.minimum(brackets[:, None] + np.arange(1, 6), len(quote) - 1)
    verbs = np.flatnonzero(analysis.has_lemma("mean", "means", "shall", "refer"))
    cues = np.flatnonzero(analysis.has_lemma(*_CUES))
    tokens = np.concatenate([brackets[quote[near].any(axis=1)], verbs[quote[verbs - 1]], cues])
    return np.unique(analysis.sentence[tokens]).tolist()


def _name_before(analysis: Analysis, token: int, sentence_start: int) -> int | None:
    """The name that ends there, or before ", Inc." and ", a company based in Ohio"."""
    phrases, spellings = analysis.phrases, analysis.lexicon.spellings

    def word(at: int) -> str:
        return analysis.words[analysis.word[at]]

    last = int(np.searchsorted(phrases.head, token)) - 1
    end = token - (token > sentence_start and word(token - 1) == ",")
    for phrase in range(last, -1, -1):
        start = int(phrases.start[phrase])
        if (
            start <= max(sentence_start, token - _LONGEST_APPOSITION)
            or word(phrases.head[phrase] + 1) == ")"
        ):
            break
        if phrases.determiner[phrase] == Determiner.INDEFINITE and word(start - 1) == ",":
            last, end = phrase - 1, start - 1
            break
    if last < 0 or phrases.head[last] != end - 1 or phrases.start[last] < sentence_start:
        return None
    is_suffix = spellings[phrases.term[last]].lower() in COMPANY_SUFFIXES
    if is_suffix and last and phrases.head[last - 1] == end - 3:
        last -= 1
    return int(phrases.term[last]) if phrases.is_name[last] else None


def _is_meant(analysis: Analysis, found: DefinedTerm, match: re.Match[str]) -> bool:
    """Quotation marks in brackets also hold translations, and the films that an actor was in."""
    term, name = found.term, analysis.lexicon.spellings[found.name]
    if (match["cue"] or "").startswith(_CUES) or set(term.split()) <= set(name.split()):
        return True
    document = analysis.documents[analysis.sentence_document[found.sentence]]
    if document.encyclopedic:
        return False
    is_party = " " not in term and kinds_of(term.lower())[0] & (Kind.PERSON | Kind.GROUP)
    is_used = document.text.count(f" {term} ", 0, _LOOKED_AT) > 0
    return bool(match["cue"] or match["article"] or is_party or is_used)


def _is_type(term: str, name: str) -> bool:
    """Quill LLC is a buyer and Acme Bank a bank, but Acme Holdings is no acme."""
    words = term.split()
    is_short_name = words[0] == name.split()[0]
    return term.istitle() and not is_short_name and all(kinds_of(w.lower())[0] for w in words[-1:])
