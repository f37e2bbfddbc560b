"""The names that an entity goes by, and how often each is likely to be used for it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from extractors.base.terms import fold
from extractors.english.articles import NOT_A_PERSON
from extractors.english.countries import COUNTRY_OF_ADJECTIVE, COUNTRY_OF_NAME
from extractors.english.name_forms import ABBREVIATED_OWNERS, NAMING_NOUNS, plain_form
from extractors.english.name_parts import head_word
from extractors.english.type_words import LEGAL_ENDINGS
from extractors.english.wordlists import DESIGNATORS, GROUP_DESIGNATORS
from kb.read.entities import ARTICLE, name_in_title
from kb.read.wikipedia import AliasKind, name_key
from kb.schema.profiles import CLASSES
from pipelines.scoring.entities.nouns import WordClasses

# The share of an entity's mentions that a name of each kind is taken to have.
_SHARE: dict[int, float] = {
    AliasKind.TITLE: 1.0,
    AliasKind.LABEL: 0.7,
    AliasKind.REDIRECT: 0.7,
    AliasKind.BOLD: 0.5,
    AliasKind.ACRONYM: 0.5,
    AliasKind.SHORT_NAME: 0.5,
    AliasKind.ALSO_KNOWN_AS: 0.3,
    AliasKind.DISAMBIGUATION: 0.1,
}
# For a short form that no source gave. Tesla Motors is mostly just Tesla.
_SURNAME, _WITHOUT_ENDING, _WITHOUT_OWNER = 0.25, 1.0, 0.5
_PLAINLY = 0.5  # without its accents or hyphens
_PRIMARY = 3.0  # Wikipedia gives a bare title to the topic that is likelier than all the others
_A_KIND = 0.1  # "Apple", with its capital, is seldom the fruit
_AN_ANCHOR = 2.0  # mentions
LONGEST_NAME = 120  # which PostgreSQL's indexes can hold

_Name = tuple[str, int, int]  # spelling, kind, times


def weigh_names(
    entity: Mapping[str, Any], claimed: Iterable[_Name], classes: WordClasses
) -> Iterator[tuple[str, int, float]]:
    """Each name's spelling, its `AliasKind` flags, and its weight against other bearers."""
    shares: defaultdict[str, float] = defaultdict(float)
    kinds: defaultdict[str, int] = defaultdict(int)
    anchors: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    names = [*_own_names(entity, classes)]
    names += [(name, kind, _SHARE.get(kind, 0), times) for name, kind, times in sorted(claimed)]
    names += [
        (plain, kind, share * _PLAINLY, times)
        for name, kind, share, times in names
        if (plain := plain_form(name)) != name
    ]
    for spelling, kind, share, times in names:
        key = name_key(spelling)
        if 0 < len(key) < LONGEST_NAME:
            spellings.setdefault(key, spelling)
            kinds[key] |= int(kind)
            shares[key] = max(shares[key], share)
            anchors[key] += times * (kind == AliasKind.ANCHOR)
    prominence = (1 + entity["uses"]) * (1 if entity["is_name"] else _A_KIND)
    for key, spelling in spellings.items():
        yield spelling, kinds[key], shares[key] * prominence + _AN_ANCHOR * anchors[key]


def _own_names(
    entity: Mapping[str, Any], classes: WordClasses
) -> Iterator[tuple[str, int, float, int]]:
    """Those that follow from its title and its class."""
    name, kind = entity["name"], entity["semantic_class"]
    if entity["key"].startswith(ARTICLE):
        title = entity["key"].removeprefix(ARTICLE)
        name = name_in_title(title)
        yield name, AliasKind.TITLE, _PRIMARY if name == title else 1, 1
        before, comma, after = name.partition(", ")
        if comma and (kind in ("place", "person", "organisation", None) or after.isdigit()):
            name = before
            yield name, AliasKind.TITLE, 1, 1
    words = name.split()
    if entity["is_name"] and len(words) > 1:
        for short, share in _short_forms(words, kind, classes):
            yield short, AliasKind.SHORT_NAME, share, 1


def _short_forms(
    words: list[str], kind: str | None, classes: WordClasses
) -> Iterator[tuple[str, float]]:
    if words[-1] in NAMING_NOUNS:
        yield " ".join(words[:-1]), _WITHOUT_ENDING
    elif kind == "person":
        yield from ((short, _SURNAME) for short in _of_person(words))
    elif kind == "organisation":
        yield from ((short, _WITHOUT_ENDING) for short in _without_endings(words))
    if kind in ("organisation", "thing", "abstraction") and words[-1][0].isupper():
        owners = "place" if kind == "organisation" else "organisation"
        yield from ((short, _WITHOUT_OWNER) for short in _without_owner(words, owners, classes))


def _of_person(words: list[str]) -> Iterator[str]:
    if len(words) > 4 or not NOT_A_PERSON.isdisjoint(words) or "of" in words or "the" in words:
        return
    surname = head_word(" ".join(words))
    if surname and surname[0].isupper() and surname != words[0]:
        yield surname
        if words.index(surname) > 1 and words[1][0].isupper() and not words[0].endswith("."):
            yield f"{words[0]} {surname}"  # without the middle names


def _without_endings(words: list[str]) -> Iterator[str]:
    while len(words) > 1 and words[-1].lower() in LEGAL_ENDINGS:
        words = words[:-1]
        if words[-1].lower() not in LEGAL_ENDINGS and _is_distinctive(words):
            yield " ".join(words).rstrip(",")
    if len(words) == 2 and words[1].lower() in GROUP_DESIGNATORS and _is_distinctive(words[:1]):
        yield words[0]  # Tesla Motors


def _without_owner(words: list[str], owners: str, classes: WordClasses) -> Iterator[str]:
    """The Boston Red Sox are the Red Sox, and Google Chrome is Chrome."""
    for size in range(min(len(words) - 1, 3), 0, -1):
        owner, rest = " ".join(words[:size]), words[size:]
        shares = classes.of_name(owner)
        is_owner = shares is not None and shares[CLASSES.index(owners)] > 0.7
        if owners == "organisation" and size == 1:  # no band owns "Dead Space"
            is_owner &= classes.of_noun(owner.lower()) is None
        if owner in ABBREVIATED_OWNERS:
            is_owner = True
            yield " ".join([ABBREVIATED_OWNERS[owner], *rest])
        if is_owner and rest[0][0].isupper():
            # Every town has its "High School", but only a country its "Senate".
            if rest[-1].lower() not in DESIGNATORS or fold(owner) in COUNTRY_OF_NAME:
                yield " ".join(rest)
            return


def _is_distinctive(words: list[str]) -> bool:
    """Not so the "British" of "British Airways"."""
    name = " ".join(words).lower()
    return name not in COUNTRY_OF_ADJECTIVE and name not in COUNTRY_OF_NAME and name != "the"
