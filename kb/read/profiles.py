"""Look up gender, number, animacy, semantic class and definiteness, many terms at a time.

A phrase that is not known backs off to its head, and a name to its first name or its last word.
Each profile says which one it came from.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from extractors.base.terms import term_id
from extractors.english.it_contexts import it_context
from extractors.english.mention_words import (
    DROPPED_DETERMINERS,
    PERSONAL_TITLES,
    POSTMODIFIER_OPENERS,
)
from extractors.english.name_parts import first_word, head_word
from extractors.english.wordlists import (
    DESIGNATORS,
    FEMININE_WORDS,
    HONORIFICS,
    MASCULINE_WORDS,
    TITLES,
)
from kb.read.knowledge import Knowledge
from kb.read.records import Cue, ProfileRow, UsageRow
from kb.schema.profiles import CLASSES, FIRST_USES, GENDERS, PER_MILLE, REASONS, USES, Role

_CERTAIN = 0.97  # for what grammar all but settles; the rest is shared, so nothing is ruled out
# The shares among all nouns in an encyclopedia, toward which a rare noun's are smoothed.
_USUAL = dict(
    zip((*USES, *FIRST_USES), (0.29, 0.13, 0.02, 0.08, 0.4, 0.14, 0.25, 0.06), strict=True)
)
_INTERNAL = ("term_id", "ends_names")
_ENOUGH_USES = 10  # for a compound to speak for itself


class Query(NamedTuple):
    """A mention that is already analysed. `look_up` takes plain strings too."""

    phrase: str  # a whole name, with any honorific, or the lemma of a noun or compound
    head: str = ""  # the head's lemma; by default the last word
    is_name: bool = False
    plural: bool = False


@dataclass(frozen=True)
class Profile:
    """Unknown is None. The first four probabilities are over the pronouns used for the term."""

    masculine: float | None = None
    feminine: float | None = None
    neuter: float | None = None
    plural: float | None = None  # for a singular noun, how often it takes "they": band, couple
    animate: float | None = None
    classes: Mapping[str, float] = field(default_factory=dict)  # over `CLASSES`, or empty
    counts: Mapping[str, int] = field(default_factory=lambda: dict.fromkeys(GENDERS, 0))
    definite: float | None = None
    definite_first: float | None = None  # at its first mention in a document
    usage: Mapping[str, float] = field(default_factory=dict)  # over `USES` and `FIRST_USES`
    basis: str | None = None  # phrase, head, first name, last word or honorific
    matched: str | None = None  # the words that were found
    surname: bool = False  # it `ends_names`, and mostly stands for a person
    term_id: int | None = None
    reasons: tuple[str, ...] = ()  # among `kb.schema.profiles.REASONS`
    ends_names: bool = False  # a single word, which ends more people's names than it begins

    @property
    def semantic_class(self) -> str | None:
        return max(self.classes, key=self.classes.__getitem__, default=None)

    @property
    def count(self) -> int:
        return sum(self.counts.values())

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in _INTERNAL}
        return fields | {"class": self.semantic_class}


class ItContext(NamedTuple):
    """What follows an "it", such as `be hard to`, and how likely that "it" is to be empty."""

    context: str
    empty: float
    times: int


class _Candidate(NamedTuple):
    id: int
    role: Role
    text: str
    basis: str
    plural: bool


def look_up(knowledge: Knowledge, queries: Sequence[Query | str]) -> list[Profile]:
    """A profile for each query, in two statements."""
    parsed = {query: parse(query) if isinstance(query, str) else query for query in queries}
    candidates = {query: list(_candidates(query)) for query in parsed.values()}
    ids = {candidate.id for found in candidates.values() for candidate in found}
    rows, articles = knowledge.profiles(ids), knowledge.usage(ids)
    profiles = {
        query: _with_honorific(_profile(found, rows, articles), query)
        for query, found in candidates.items()
    }
    return [profiles[parsed[query]] for query in queries]


def parse(text: str) -> Query:
    """Capitals make a name: "the French composers" is a plural noun, "Mrs. Lee" a name."""
    parts = text.replace("_", " ").split()
    if len(parts) > 1 and parts[0].lower() in DROPPED_DETERMINERS:
        del parts[0]
    end = next(
        (n for n, word in enumerate(parts) if n and word in POSTMODIFIER_OPENERS), len(parts)
    )
    if not parts or not parts[end - 1].islower():
        while parts and parts[0].islower() and not parts[-1].islower():
            del parts[0]
        return Query(" ".join(parts), is_name=True)
    from extractors.analyser import singular  # with NumPy, which names can do without

    head = singular(parts[end - 1])
    phrase = " ".join([*parts[: end - 1], head])
    return Query(phrase, head, plural=head != parts[end - 1])


def _candidates(query: Query) -> Iterator[_Candidate]:
    """In the order of preference: the reading that the capitals suggest, then the other."""
    for is_name in (query.is_name, not query.is_name):
        plural = query.plural and not is_name
        ids: dict[str, int] = {}  # most steps of a single word come to the same text
        for text, role, basis in _name_steps(query) if is_name else _noun_steps(query):
            if text:
                if text not in ids:
                    ids[text] = term_id(text, is_name)
                yield _Candidate(ids[text], role, text, basis, plural)


def _noun_steps(query: Query) -> Iterator[tuple[str | None, Role, str]]:
    parts = query.phrase.split()
    yield query.phrase, Role.WHOLE, "phrase"
    if len(parts) > 2:
        yield " ".join(parts[-2:]), Role.WHOLE, "head"
    head = query.head or head_word(query.phrase) or query.phrase
    yield head, Role.WHOLE, "head"
    if "-" in head:
        yield head.rpartition("-")[2], Role.WHOLE, "head"


def _name_steps(query: Query) -> Iterator[tuple[str | None, Role, str]]:
    yield query.phrase, Role.WHOLE, "phrase"
    name = _split_titles(query.phrase)[1]
    if name != query.phrase:
        yield name, Role.WHOLE, "phrase"
    if " " in name:
        yield first_word(name), Role.FIRST_WORD, "first name"
        yield head_word(name), Role.HEAD_WORD, "last word"
    else:
        yield name, Role.FIRST_WORD, "first name"
        yield name, Role.HEAD_WORD, "last word"


def _split_titles(name: str) -> tuple[list[str], str]:
    parts, titles = name.split(), []
    # "Home Secretary Ann Keller"
    office = next((n for n, word in enumerate(parts[:-2]) if word.lower() in PERSONAL_TITLES), 0)
    if office and parts[office + 1][0].isupper():
        del parts[:office]
    while len(parts) > 1 and (parts[0].lower() in HONORIFICS or parts[0].lower() in TITLES):
        titles.append(parts.pop(0).lower())
    return titles, " ".join(parts)


def _profile(
    candidates: list[_Candidate],
    rows: Mapping[tuple[int, int], ProfileRow],
    articles: Mapping[int, list[UsageRow]],
) -> Profile:
    known = [(c, rows[c.id, c.role]) for c in candidates if (c.id, c.role) in rows]
    values = _usage(candidates, articles)
    if not known:
        return Profile(**values)
    chosen, row = known[0]
    if chosen.role is Role.FIRST_WORD and known[1:] and known[1][0].role is Role.HEAD_WORD:
        # Victoria Station is a station.
        person = known[1][1].classes[CLASSES.index("person")]
        chosen, row = known[1] if person < PER_MILLE / 4 else known[0]
    genders, ends_names = _shares(row.genders, GENDERS), _ends_names(chosen, rows)
    return Profile(
        **values,
        **(_all_but_certainly("plural") if chosen.plural else genders),
        animate=row.animate / PER_MILLE,
        classes=_shares(row.classes, CLASSES),
        counts=dict(zip(GENDERS, row.counts, strict=True)),
        basis=chosen.basis,
        matched=chosen.text,
        surname=ends_names and row.classes[CLASSES.index("person")] >= PER_MILLE / 2,
        ends_names=ends_names,
        term_id=chosen.id,
        reasons=_reasons(row.reasons),
    )


@cache
def _reasons(bits: int) -> tuple[str, ...]:
    return tuple(name for bit, name in enumerate(REASONS) if bits >> bit & 1)


def _ends_names(word: _Candidate, rows: Mapping[tuple[int, int], ProfileRow]) -> bool:
    first, last = (rows.get((word.id, role)) for role in (Role.FIRST_WORD, Role.HEAD_WORD))
    people = [sum(row.counts[:2]) if row else 0 for row in (first, last)]
    return word.role is not Role.FIRST_WORD and people[1] > people[0]


def _usage(candidates: list[_Candidate], articles: Mapping[int, list[UsageRow]]) -> dict[str, Any]:
    """The counts for the mention's own number, or else for the other."""
    found = [
        max(articles[candidate.id], key=lambda row: row.plural == candidate.plural).counts
        for candidate in candidates
        if candidate.id in articles
    ]
    if not found:
        return {}
    counts = next((each for each in found if each["uses"] >= _ENOUGH_USES), found[-1])
    usage = {
        name: (counts[name] + usual) / (1 + counts["uses" if name in USES else "first_uses"])
        for name, usual in _USUAL.items()
    }
    return {
        "usage": usage,
        "definite": usage["definite"],
        "definite_first": usage["first_definite"],
    }


def _shares(stored: Sequence[int], names: Sequence[str]) -> dict[str, float]:
    total = sum(stored)
    return {name: value / total for name, value in zip(names, stored, strict=True)}


def _all_but_certainly(value: str, among: Sequence[str] = GENDERS) -> dict[str, Any]:
    return dict.fromkeys(among, (1 - _CERTAIN) / (len(among) - 1)) | {value: _CERTAIN}


def _with_honorific(profile: Profile, query: Query) -> Profile:
    """Mrs. Lee is a woman, whatever most Lees are; but King Street is known as a street."""
    if not query.is_name or profile.matched == query.phrase or "correction" in profile.reasons:
        return profile
    titles, name = _split_titles(query.phrase)
    personal = next((title for title in titles if title in PERSONAL_TITLES), None)
    if name.lower().rpartition(" ")[2] in DESIGNATORS and HONORIFICS.isdisjoint(titles):
        personal = None
    if not personal and profile.classes.get("person", 1) < 0.25:
        return profile
    for gender, marks in (("masculine", MASCULINE_WORDS), ("feminine", FEMININE_WORDS)):
        if title := next((title for title in titles if title in marks), None):
            return _as_person(profile, title, _all_but_certainly(gender))
    if personal and profile.classes.get("person", 0) < 0.5:
        rest = (1 - _CERTAIN) / 2
        shares = (_CERTAIN / 2, _CERTAIN / 2, rest, rest)
        return _as_person(profile, personal, dict(zip(GENDERS, shares, strict=True)))
    return profile


def _as_person(profile: Profile, title: str, genders: Mapping[str, Any]) -> Profile:
    classes = _all_but_certainly("person", CLASSES)
    return replace(
        profile, **genders, animate=_CERTAIN, classes=classes, basis="honorific", matched=title
    )


def cues(knowledge: Knowledge, term: int) -> list[Cue]:
    """The evidence on a profile's `term_id`: the user's corrections, then the commonest cues."""
    corrected = [
        Cue(f"{row.action} {row.relation}", row.value, "corrections", 1, row.note or None, None)
        for row in knowledge.corrections([term])
        if row.term == term and row.value is not None
    ]
    return corrected + knowledge.cues([term]).get(term, [])


def empty_it(knowledge: Knowledge, words_after: Sequence[Sequence[str]]) -> list[float | None]:
    """How likely each "it" is to refer to nothing, from the tokens that follow it.

    After Bergsma, Lin and Goebel: it is empty where no other subject could stand.
    """
    keys = [it_context(following) for following in words_after]
    rows = knowledge.it_counts({key for key in keys if key})
    shares = {row.context: _emptiness(row.it, row.others) for row in rows}
    return [shares.get(key) if key else None for key in keys]


def emptiest_contexts(knowledge: Knowledge, limit: int | None) -> list[ItContext]:
    rows = knowledge.it_counts()
    found = [ItContext(row.context, _emptiness(row.it, row.others), row.it) for row in rows]
    return sorted(found, key=lambda each: (-each.empty, each.context))[:limit]


def _emptiness(it: int, others: int) -> float:
    return it / (it + 2 * others + 3)
