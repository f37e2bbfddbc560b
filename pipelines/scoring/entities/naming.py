"""The names that an entity goes by, and how often each is likely to be used for it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from extractors.english.articles import NOT_A_PERSON
from extractors.english.countries import COUNTRY_OF_ADJECTIVE, COUNTRY_OF_NAME
from extractors.english.name_parts import head_word
from extractors.english.type_words import LEGAL_ENDINGS
from extractors.english.wordlists import GROUP_DESIGNATORS
from kb.read.entities import ARTICLE, name_in_title
from kb.read.wikipedia import AliasKind, name_key

# The share of an entity's mentions that a name of each kind is taken to have.
_SHARE = {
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
_GUESSED = {"person": 0.25, "organisation": 1.0}
_PRIMARY = 3.0  # Wikipedia gives a bare title to the topic that is likelier than all the others
_A_KIND = 0.1  # "Apple", with its capital, is seldom the fruit
_AN_ANCHOR = 2.0  # mentions
_LONGEST_NAME = 120

_Name = tuple[str, int, int]  # spelling, kind, times


def weigh_names(
    entity: Mapping[str, Any], claimed: Iterable[_Name]
) -> Iterator[tuple[str, int, float]]:
    """Each name's spelling, its `AliasKind` flags, and its weight against other bearers."""
    shares: defaultdict[str, float] = defaultdict(float)
    kinds: defaultdict[str, int] = defaultdict(int)
    anchors: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    given = ((name, kind, _SHARE.get(kind, 0), times) for name, kind, times in sorted(claimed))  # type: ignore[call-overload]
    for spelling, kind, share, times in (*_own_names(entity), *given):
        key = name_key(spelling)
        if 0 < len(key) < _LONGEST_NAME:
            spellings.setdefault(key, spelling)
            kinds[key] |= int(kind)
            shares[key] = max(shares[key], share)
            anchors[key] += times * (kind == AliasKind.ANCHOR)
    prominence = (1 + entity["uses"]) * (1 if entity["is_name"] else _A_KIND)
    for key, spelling in spellings.items():
        yield spelling, kinds[key], shares[key] * prominence + _AN_ANCHOR * anchors[key]


def _own_names(entity: Mapping[str, Any]) -> Iterator[tuple[str, int, float, int]]:
    """Those that follow from its title and its class."""
    name, kind = entity["name"], entity["semantic_class"]
    if entity["key"].startswith(ARTICLE):
        title = entity["key"].removeprefix(ARTICLE)
        name = name_in_title(title)
        yield name, AliasKind.TITLE, _PRIMARY if name == title else 1, 1
        if ", " in name and kind in ("place", "person", "organisation", None):
            name = name.partition(", ")[0]
            yield name, AliasKind.TITLE, _SHARE[AliasKind.TITLE], 1
    if entity["is_name"]:
        for short in _short_forms(name.split(), kind):
            yield short, AliasKind.SHORT_NAME, _GUESSED[kind], 1


def _short_forms(words: list[str], semantic_class: str | None) -> Iterator[str]:
    if semantic_class == "person" and len(words) <= 4 and NOT_A_PERSON.isdisjoint(words):
        surname = None if "of" in words or "the" in words else head_word(" ".join(words))
        if surname and surname[0].isupper() and surname != words[0]:
            yield surname
            if len(words) == 3 and words[1].endswith("."):  # John F. Kennedy
                yield f"{words[0]} {surname}"
    elif semantic_class == "organisation":
        while len(words) > 1 and words[-1].lower() in LEGAL_ENDINGS:
            words = words[:-1]
            if words[-1].lower() not in LEGAL_ENDINGS and _is_distinctive(words):
                yield " ".join(words).rstrip(",")
        if len(words) == 2 and words[1].lower() in GROUP_DESIGNATORS and _is_distinctive(words[:1]):
            yield words[0]  # Tesla Motors


def _is_distinctive(words: list[str]) -> bool:
    """Not so the "British" of "British Airways"."""
    name = " ".join(words).lower()
    return name not in COUNTRY_OF_ADJECTIVE and name not in COUNTRY_OF_NAME and name != "the"
