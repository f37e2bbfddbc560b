"""Gender, number and animacy, as the files that CoreNLP, Berkeley and cort load."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import ColumnElement, exists

from extractors.base.errors import InputError
from extractors.base.terms import fold
from extractors.english.inflection import plural_of
from kb.databases.batching import among
from kb.exports.request import ExportRequest, create
from kb.read.records import ProfileRow, Term
from kb.safe_text import plain
from kb.schema.lexical import terms
from kb.schema.profiles import GENDERS, PER_MILLE, Role, profiles

_PHRASES = {Role.WHOLE: "{}", Role.FIRST_WORD: "{} !", Role.HEAD_WORD: "! {}"}
_DIGITS = re.compile(r"\d+")
_JAVA_INT = 2**31 - 1
_LISTS = ("animate", "inanimate", "male", "female", "neutral", "plural", "singular")
_SURE = 0.8  # a list has no way to say "perhaps"
_COMMON = 5  # uses that earn a noun its plural


def write_gender_data(request: ExportRequest, path: Path) -> dict[str, int]:
    """Bergsma and Lin's format: a phrase, then masculine, feminine, neuter and plural counts."""
    corrected = {row.term for row in request.knowledge.corrections() if row.relation == "gender"}
    counted = [profiles.c[f"{gender}_count"] for gender in GENDERS]
    totals: dict[str, list[int]] = defaultdict(lambda: [0] * len(GENDERS))
    wanted = (sum(counted[1:], counted[0] + 0) > 0) | among(profiles.c.term, corrected)
    for term, role, row in _profiles(request, wanted):
        counts = list(row.counts)
        if term.id in corrected:  # the format has only counts, so a correction must become some
            weight = max(sum(counts), 100)
            counts = [round(weight * share / PER_MILLE) for share in row.genders]
        if any(counts):
            phrase = _PHRASES[role].format(_DIGITS.sub("#", plain(fold(term.spelling))))
            totals[phrase] = [a + b for a, b in zip(totals[phrase], counts, strict=True)]
    if not totals:
        raise InputError("this knowledge base has no gender counts. Build it from more text.")
    with create(path) as file:
        for phrase, counts in sorted(totals.items()):
            scale = min(1, _JAVA_INT / max(sum(counts), 1))  # readers add them up, too
            file.write(f"{phrase}\t{' '.join(str(int(n * scale)) for n in counts)}\n".encode())
    return {path.name: len(totals)}


def write_word_lists(request: ExportRequest, folder: Path) -> dict[str, int]:
    """Single words in lower case. Where a word has two readings, the commoner one speaks for it."""
    sure = (request.keep.min_confidence or _SURE) * PER_MILLE
    if sure <= PER_MILLE / 2:
        raise InputError("--min-confidence must be above 0.5, or the lists would contradict.")
    lists_of: dict[str, set[str]] = {}
    for term, role, row in _profiles(request, ~terms.c.lemma.contains(" ")):
        if role is Role.HEAD_WORD:
            continue
        shares = dict(zip(("male", "female", "neutral", "plural"), row.genders, strict=True))
        shares |= {"animate": row.animate, "inanimate": PER_MILLE - row.animate}
        shares["singular"] = PER_MILLE - shares["plural"]
        lemma, lists = fold(term.spelling), {name for name in shares if shares[name] >= sure}
        lists_of.setdefault(plain(lemma), lists)
        # These tools look up the word as it stands in the text, and we store lemmas.
        if not term.is_name and term.count >= _COMMON and lemma.isalpha():
            lists_of.setdefault(plural_of(lemma), (lists & {"animate", "inanimate"}) | {"plural"})
    sizes = {}
    for name in _LISTS:
        words = sorted(word for word, lists in lists_of.items() if name in lists)
        with create(folder / f"{name}.unigrams.txt") as file:
            file.writelines(f"{word}\n".encode() for word in words)
        sizes[f"{name}.unigrams.txt"] = len(words)
    return sizes


def _profiles(
    request: ExportRequest, condition: ColumnElement[bool]
) -> Iterator[tuple[Term, Role, ProfileRow]]:
    """Of the terms with a profile that meets the condition, the most used first."""
    for batch in request.terms(exists().where(profiles.c.term == terms.c.id, condition)):
        rows = request.knowledge.profiles(term.id for term in batch)
        found = [
            (t, role, rows[t.id, role]) for t in batch for role in Role if (t.id, role) in rows
        ]
        yield from sorted(found, key=lambda each: (-each[0].count, each[1]))
