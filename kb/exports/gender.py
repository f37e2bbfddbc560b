"""Gender, number and animacy, as the files that CoreNLP, Berkeley and cort load."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, select

from extractors.base.errors import InputError
from extractors.english.inflection import plural_of
from kb.databases.batching import among
from kb.exports.request import ExportRequest, create
from kb.safe_text import plain
from kb.schema.lexical import corrections, terms
from kb.schema.profiles import GENDERS, PER_MILLE, Role, profiles
from kb.write.tables import stream

_PHRASES = {Role.WHOLE: "{}", Role.FIRST_WORD: "{} !", Role.HEAD_WORD: "! {}"}
_DIGITS = re.compile(r"\d+")
_JAVA_INT = 2**31 - 1
_LISTS = ("animate", "inanimate", "male", "female", "neutral", "plural", "singular")
_SURE = 0.8  # a list has no way to say "perhaps"
_COMMON = 5  # uses that earn a noun its plural


def write_gender_data(request: ExportRequest, path: Path) -> dict[str, int]:
    """Bergsma and Lin's format: a phrase, then masculine, feminine, neuter and plural counts."""
    is_gender = corrections.c.relation == "gender"
    corrected = set(
        request.snapshot.connection.scalars(select(corrections.c.term).where(is_gender))
    )
    counted = [profiles.c[f"{gender}_count"] for gender in GENDERS]
    totals: dict[str, list[int]] = defaultdict(lambda: [0] * len(GENDERS))
    wanted = (sum(counted[1:], counted[0] + 0) > 0) | among(profiles.c.term, corrected)
    for row in _profiles(request, wanted):
        counts = [getattr(row, column.name) for column in counted]
        if row.term in corrected:  # the format has only counts, so a correction must become some
            weight = max(sum(counts), 100)
            counts = [round(weight * getattr(row, gender) / PER_MILLE) for gender in GENDERS]
        phrase = _PHRASES[Role(row.role)].format(_DIGITS.sub("#", plain(row.lemma)))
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
    single_words = ~terms.c.lemma.contains(" ") & (profiles.c.role != int(Role.HEAD_WORD))
    for row in _profiles(request, single_words):
        shares = {
            "animate": row.animate,
            "inanimate": PER_MILLE - row.animate,
            "male": row.masculine,
            "female": row.feminine,
            "neutral": row.neuter,
            "plural": row.plural,
            "singular": PER_MILLE - row.plural,
        }
        lists = {name for name, share in shares.items() if share >= sure}
        lists_of.setdefault(plain(row.lemma), lists)
        # These tools look up the word as it stands in the text, and we store lemmas.
        if not row.is_name and row.uses >= _COMMON and row.lemma.isalpha():
            lists_of.setdefault(
                plural_of(row.lemma), (lists & {"animate", "inanimate"}) | {"plural"}
            )
    sizes = {}
    for name in _LISTS:
        words = sorted(word for word, lists in lists_of.items() if name in lists)
        with create(folder / f"{name}.unigrams.txt") as file:
            file.writelines(f"{word}\n".encode() for word in words)
        sizes[f"{name}.unigrams.txt"] = len(words)
    return sizes


def _profiles(request: ExportRequest, condition: ColumnElement[bool]) -> Iterator[Any]:
    """The most used terms first."""
    query = (
        select(profiles, terms.c.lemma, terms.c.is_name, terms.c["count"].label("uses"))
        .join_from(profiles, terms, terms.c.id == profiles.c.term)
        .where(condition)
        .order_by(terms.c["count"].desc(), profiles.c.role, terms.c.id)
    )
    return chain.from_iterable(stream(request.snapshot, query))
