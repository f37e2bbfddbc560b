"""From what someone typed to a term: any case, the plural, a prefix or a near spelling."""

import re
from difflib import SequenceMatcher
from itertools import product
from string import ascii_lowercase

from extractors.base.terms import fold
from extractors.english.inflection import possible_singulars
from extractors.english.mention_words import ARTICLES
from kb.read.corrections import ALIAS
from kb.read.knowledge import Knowledge
from kb.read.records import Term
from kb.read.wikipedia import CATEGORY_PREFIX, PageRow, split_title
from kb.safe_text import is_storable

_ARTICLE = re.compile(rf"^(?:{'|'.join(ARTICLES)}) +(?=\S)", re.IGNORECASE)
_LONGEST = 500  # characters; no term comes near it
_LOOKALIKES = 5000  # frequent terms that are compared with a misspelling
_MIN_LIKENESS = 0.78
_MOST_RECASED = 9  # words of a title, each of which doubles the spellings to try


def readings(knowledge: Knowledge, text: str, *, exact: bool = False) -> list[Term]:
    """The terms that `text` may mean, the likeliest first.

    That is the one that its capitals suggest, then its singular, then the same with other
    capitals. A reading so rare that it must be a typo ("paris", "dogs") comes last. A declared
    alias gives way to what it stands for.
    """
    if not _is_plausible(text):
        return []
    bare = _ARTICLE.sub("", text.strip())
    is_name = bare != bare.lower()
    if exact:
        # DNA is a common noun for all its capitals, so the spelling counts before they do.
        both = knowledge.terms_with_lemmas([fold(text)])
        spelled = [term for term in both if term.spelling == text]
        return (spelled or [term for term in both if term.is_name == (text != text.lower())])[:1]
    lemmas = [fold(text), fold(bare)]
    lemmas += possible_singulars(fold(bare))
    found = knowledge.terms_with_lemmas(set(lemmas))
    own = knowledge.own_names(term.id for term in found if term.is_name) if is_name else []
    most = max((term.count for term in found), default=0)
    plain = [term for term in found if fold(term.spelling) in lemmas[:2]]
    has_own_noun = any(not term.is_name and not is_typo(term, most) for term in plain)

    def preference(term: Term) -> tuple[bool, bool, bool, bool, int]:
        inflected, other_case = term not in plain, term.is_name != is_name
        if bare.isupper():  # shouting says nothing about names, so MICE may be a plural
            inflected, other_case = inflected and has_own_noun, False
        as_typed = term.spelling == text.strip()
        return (
            is_typo(term, most) and term.id not in own,
            other_case,
            inflected,
            not as_typed,
            -term.count,
        )

    ranked = sorted(found, key=preference)
    # "Jobs" is no plural of the name Job, unless nothing else fits.
    ranked = [t for t in ranked if not t.is_name or t in plain] or ranked
    return list(dict.fromkeys(_aliased(knowledge, ranked[:1]) + ranked))


def _aliased(knowledge: Knowledge, names: list[Term]) -> list[Term]:
    """What corrections say that the terms are other names for."""
    if not names or not knowledge.manifest.tables.get("corrections"):
        return []
    ids = [term.id for term in names]
    targets = [
        row.other
        for row in knowledge.corrections(ids)
        if row.relation == ALIAS and row.action != "block" and row.term in ids and row.other
    ]
    lemmas = map(fold, knowledge.spellings(targets).values()) if targets else ()
    return [term for term in knowledge.terms_with_lemmas(lemmas) if term.id in targets]


def is_typo(term: Term, rival_count: int) -> bool:
    """Far rarer than another reading. A count of 0 is no typo: a curated source has the term."""
    return 0 < term.count * (10 if term.count < 10 else 100) < rival_count


def starting_with(knowledge: Knowledge, prefix: str, limit: int | None) -> list[Term]:
    """The most used first."""
    if not is_storable(prefix):
        return []
    lemma = fold(prefix) + (" " if prefix.strip() and prefix.endswith(" ") else "")
    return knowledge.terms_starting(lemma, limit)


def spelled_like(knowledge: Knowledge, text: str, limit: int | None) -> list[Term]:
    """Terms one edit away, the most used first; then frequent ones that start and look alike."""
    if not _is_plausible(text):
        return []
    lemma = fold(text)
    close = knowledge.terms_with_lemmas(_one_edit_from(lemma), limit)
    lengths = len(lemma) - 2, len(lemma) + 3
    matcher, alike = SequenceMatcher(b=lemma), []
    for term in knowledge.terms_starting(lemma[:2], _LOOKALIKES, lengths) if len(lemma) > 3 else ():
        matcher.set_seq1(fold(term.spelling))
        if matcher.quick_ratio() >= _MIN_LIKENESS and _MIN_LIKENESS <= matcher.ratio() < 1:
            alike.append(term)
    found = dict.fromkeys([*close, *alike])
    # One edit is likelier than two by about this much.
    return sorted(found, key=lambda term: -(term.count + 1) * (200 if term in close else 1))[:limit]


def search(knowledge: Knowledge, text: str, limit: int | None) -> list[tuple[Term, str]]:
    """Terms with how each matches: as a `term`, by `prefix`, or by a near `spelling`."""
    found = dict.fromkeys(readings(knowledge, text), "term")
    for match, find in (("prefix", starting_with), ("spelling", spelled_like)):
        if limit is None or len(found) < limit:
            found |= {term: match for term in find(knowledge, text, limit) if term not in found}
    return list(found.items())[:limit]


def suggestions(knowledge: Knowledge, text: str, limit: int = 5) -> list[Term]:
    """What someone may have meant by a text that is no term."""
    found = spelled_like(knowledge, text, limit)
    if text.strip():
        found += starting_with(knowledge, text, limit)
    if len(words := text.split()) > 1:
        found += readings(knowledge, words[-1])[:1]
    best: dict[str, Term] = {}
    for term in found:
        best.setdefault(fold(term.spelling), term)  # whichever is typed, its capitals are settled
    return list(best.values())[:limit]


def page_titled(knowledge: Knowledge, text: str) -> PageRow | None:
    """The article or category, however its words are capitalised."""
    title, is_category = split_title(text)
    first, *rest = title.split(" ")
    spellings = [title]
    if len(rest) < _MOST_RECASED:
        choices = [(word.lower(), word.capitalize()) for word in rest]
        spellings += map(" ".join, product([first, first.capitalize()], *choices))
    titles = [CATEGORY_PREFIX * is_category + spelling for spelling in spellings]
    found = knowledge.find_pages(titles)
    return next((found[each] for each in titles if each in found), None)


def _is_plausible(text: str) -> bool:
    return 0 < len(text.strip()) <= _LONGEST and is_storable(text)


def _one_edit_from(word: str) -> set[str]:
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    letters = ascii_lowercase + " -áäçèéíñóöøüš"
    deleted = {left + right[1:] for left, right in cuts}
    swapped = {left + right[:n][::-1] + right[n:] for left, right in cuts for n in (2, 3)}  # aminal
    added = {left + c + right[n:] for left, right in cuts for c in letters for n in (0, 1)}
    return (deleted | swapped | added) - {word}
