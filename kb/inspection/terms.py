"""From what someone typed to a term: any case, the plural, a prefix or a near spelling."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import product
from string import ascii_lowercase

from sqlalchemy import ColumnElement, Connection, func, select

from extractors.base.terms import fold
from extractors.english.inflection import possible_singulars
from kb.databases.batching import among, is_storable
from kb.read.wikipedia import CATEGORY_PREFIX, Page, find_pages, split_title
from kb.schema.lexical import terms

_ARTICLE = re.compile(r"^(?:the|an?) +(?=\S)", re.IGNORECASE)
_LONGEST = 500  # characters; no term comes near it
_LOOKALIKES = 5000  # frequent terms that are compared with a misspelling
_MIN_LIKENESS = 0.78
_MOST_RECASED = 9  # words of a title, each of which doubles the spellings to try


@dataclass(frozen=True)
class Term:
    """A lemma, and whether it is a name: Turkey is not turkey."""

    spelling: str
    is_name: bool
    count: int  # uses in the corpus
    id: int = field(repr=False)

    def __str__(self) -> str:
        return self.spelling


def readings(connection: Connection, text: str, *, exact: bool = False) -> list[Term]:
    """The terms that `text` may mean, the likeliest first.

    That is the one that its capitals suggest, then its singular, then the same with other
    capitals. A reading so rare that it must be a slip ("paris", "dogs") comes last.
    """
    if not _is_plausible(text):
        return []
    bare = _ARTICLE.sub("", text.strip())
    is_name = bare != bare.lower()
    if exact:
        # DNA is a common noun for all its capitals, so the spelling counts before they do.
        both = _terms(connection, terms.c.lemma == fold(text))
        spelled = [term for term in both if term.spelling == text]
        return (spelled or [term for term in both if term.is_name == (text != text.lower())])[:1]
    lemmas = [fold(text), fold(bare)]
    lemmas += possible_singulars(fold(bare))
    found = _terms(connection, among(terms.c.lemma, set(lemmas)))
    most = max((term.count for term in found), default=0)
    plain = [term for term in found if fold(term.spelling) in lemmas[:2]]
    has_own_noun = any(not term.is_name and not is_slip(term, most) for term in plain)

    def preference(term: Term) -> tuple[bool, bool, bool, bool, int]:
        inflected, other_case = term not in plain, term.is_name != is_name
        if bare.isupper():  # shouting says nothing about names, so MICE may be a plural
            inflected, other_case = inflected and has_own_noun, False
        as_typed = term.spelling == text.strip()
        return (is_slip(term, most), other_case, inflected, not as_typed, -term.count)

    ranked = sorted(found, key=preference)
    # "Jobs" is no plural of the name Job, unless nothing else fits.
    return [t for t in ranked if not t.is_name or t in plain] or ranked


def is_slip(term: Term, rival_count: int) -> bool:
    """Far rarer than another reading. A count of 0 is no slip: a curated source has the term."""
    return 0 < term.count * (10 if term.count < 10 else 100) < rival_count


def starting_with(connection: Connection, prefix: str, limit: int | None) -> list[Term]:
    """The most used first."""
    if not is_storable(prefix):
        return []
    lemma = fold(prefix) + (" " if prefix.strip() and prefix.endswith(" ") else "")
    return _terms(connection, _starts_with(lemma), limit)


def spelled_like(connection: Connection, text: str, limit: int | None) -> list[Term]:
    """Terms one slip away, the most used first; then frequent ones that start and look alike."""
    if not _is_plausible(text):
        return []
    lemma = fold(text)
    close = _terms(connection, among(terms.c.lemma, _one_slip_from(lemma)), limit)
    same_start = _starts_with(lemma[:2]) & func.length(terms.c.lemma).between(
        len(lemma) - 2, len(lemma) + 3
    )
    matcher, alike = SequenceMatcher(b=lemma), []
    for term in _terms(connection, same_start, _LOOKALIKES) if len(lemma) > 3 else ():
        matcher.set_seq1(fold(term.spelling))
        if matcher.quick_ratio() >= _MIN_LIKENESS and _MIN_LIKENESS <= matcher.ratio() < 1:
            alike.append(term)
    found = dict.fromkeys([*close, *alike])
    # One slip is likelier than two by about this much.
    return sorted(found, key=lambda term: -(term.count + 1) * (200 if term in close else 1))[:limit]


def search(connection: Connection, text: str, limit: int | None) -> list[tuple[Term, str]]:
    """Terms with how each matches: as a `term`, by `prefix`, or by a near `spelling`."""
    found = dict.fromkeys(readings(connection, text), "term")
    for match, find in (("prefix", starting_with), ("spelling", spelled_like)):
        if limit is None or len(found) < limit:
            found |= {term: match for term in find(connection, text, limit) if term not in found}
    return list(found.items())[:limit]


def suggestions(connection: Connection, text: str, limit: int = 5) -> list[Term]:
    """What someone may have meant by a text that is no term."""
    found = spelled_like(connection, text, limit)
    if text.strip():
        found += starting_with(connection, text, limit)
    if len(words := text.split()) > 1:
        found += readings(connection, words[-1])[:1]
    best: dict[str, Term] = {}
    for term in found:
        best.setdefault(fold(term.spelling), term)  # whichever is typed, its capitals are settled
    return list(best.values())[:limit]


def page_titled(connection: Connection, text: str) -> Page | None:
    """The article or category, however its words are capitalised."""
    title, is_category = split_title(text)
    first, *rest = title.split(" ")
    spellings = [title]
    if len(rest) < _MOST_RECASED:
        choices = [(word.lower(), word.capitalize()) for word in rest]
        spellings += map(" ".join, product([first, first.capitalize()], *choices))
    titles = [CATEGORY_PREFIX * is_category + spelling for spelling in spellings]
    found = find_pages(connection, titles)
    return next((found[each] for each in titles if each in found), None)


def _is_plausible(text: str) -> bool:
    return 0 < len(text.strip()) <= _LONGEST and is_storable(text)


def _starts_with(prefix: str) -> ColumnElement[bool]:
    """As a range, which uses the index on both databases and has no wildcards to escape."""
    return terms.c.lemma.between(prefix, prefix + "\U0010ffff")


def _one_slip_from(word: str) -> set[str]:
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    letters = ascii_lowercase + " -áäçèéíñóöøüš"
    return (
        {
            *(left + right[1:] for left, right in cuts),
            *(left + right[1:2] + right[:1] + right[2:] for left, right in cuts),
            *(
                left + right[2:3] + right[1:2] + right[:1] + right[3:] for left, right in cuts
            ),  # aminal
            *(left + c + right[n:] for left, right in cuts for c in letters for n in (0, 1)),
        }
        - {word}
    )


def _terms(
    connection: Connection, condition: ColumnElement[bool], limit: int | None = None
) -> list[Term]:
    term = terms.c
    query = select(term.spelling, term.is_name, term["count"], term.id).where(condition)
    query = query.order_by(term["count"].desc(), term.lemma, term.is_name).limit(limit)
    return [Term(*row) for row in connection.execute(query)]
