"""What a Wikipedia category's name says of its members.

Names are in sentence case and follow few shapes, so rules over spelling read them better and
far faster than a tagger that was trained on prose.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from extractors import analyser
from extractors.analyser.model import load_model
from extractors.english import category_words
from extractors.english.function_words import POSTMODIFIER_OPENERS
from extractors.english.wordlists import DESIGNATORS, MONTHS


class CategoryKind(IntEnum):
    CLASS = 1  # German composers: each member is one of them
    TOPIC = 2  # Transport in Molise
    NAME = 3  # Rajasthan
    PLURAL_NAME = 4  # Akron Buckeyes, but also Welsh Jesuits: only the members can tell
    TIME = 5  # 1970s in Goa
    TAXON = 6  # Araneidae
    MAINTENANCE = 7  # Articles needing references


class CategoryName(NamedTuple):
    kind: CategoryKind
    heads: tuple[str, ...] = ()  # singular; two for "Cities and towns in Kerala"
    others: frozenset[str] = frozenset()  # the remaining words, singular and in lower case
    has_complement: bool = False  # words follow the head: Transport in Molise
    is_container: bool = False  # Rivers by country
    sex: str | None = None  # "man" or "woman"


_MAINTENANCE_NAMES = (
    r"\b(?:Wikipedians?|Wikipedia(?![-\w])|WikiProjects?|Wikidata|Wikisource)\b",
    r"\b(?:CatAutoTOC|CS1|Webarchive|EngvarB|Navseasoncats)\b",
    r"\b(?:stubs|[Tt]emplates|[Ii]nfoboxes|[Uu]serboxes|[Rr]edirects|navboxes)\b",
    r"\b(?:navigational boxes|[Dd]isambiguation (?:pages|categories)|(?:[Pp]ortals?|images)$)",
    r"\b(?:articles|pages|categories) (?:with|without|to|that|lacking|needing|using|containing)\b",
    r"\b(?:articles|pages) (?:missing|by (?:quality|importance))\b",
    r"\b(?:Container|Hidden|Tracking|Stub|Eponymous|Set|Parent) (?:sub)?categories",
    r"\b(?:template|content|tracking|maintenance|navigation) categories",
    r"-(?:Class|importance) .*\b(?:articles|pages)$",
    r"^(?:All )?(?:[Aa]rticles|[Pp]ages|[Ff]iles|Categories) (?!of\b|about\b)[a-z]+\b",
    r"^(?:All|Good|Featured|Spoken|Orphaned|Unassessed) (?:.* )?(?:articles|pages|lists)\b",
    r"^(?:Template[ :]|Commons (?:category|link)|User [a-z]{2,3}(?:-\w+)*$|Images of )",
    r"^(?:Main topic classifications|Short description|Coordinates (?:not )?on )",
    r"^Use .*\b(?:dates|English)\b",
    r"^(?:Year|Date|Place) of .*\b(?:missing|unknown|uncertain)\b",
    rf"\bfrom (?i:{'|'.join(sorted(MONTHS))}) 20\d\d$",  # dated requests for clean-up
)
_MAINTENANCE = re.compile("|".join(_MAINTENANCE_NAMES))
_QUALIFIER = re.compile(r" ?\([^()]*\)")
_TOKEN = re.compile(r"[^\s,:]+|[,:]")
_DATE = re.compile(r"\d{1,4}(?:s|[–-]\d{2,4})?")
_TAXON = re.compile(
    r"[A-Z][a-z]+(?:idae|inae|aceae|oideae|eae|formes|oidea|morpha|ptera|poda|phyta|mycota|ales)"
)
_INITIALS_IN_PLURAL = re.compile(r"[A-Z]{2,4}s")
_BELIEVERS = re.compile(r"(?:ist|[^m]an|ite|crat|olic|arch|ant|[A-Z]{2})s$")


def is_maintenance(title: str) -> bool:
    """Whether a category is about the running of the wiki, and not about the world."""
    return _MAINTENANCE.search(title) is not None


@lru_cache(maxsize=20_000)
def parse(title: str, is_named_thing: bool = False) -> CategoryName:
    """Read a name. `is_named_thing` says that the wiki also uses it as the name of something."""
    if is_maintenance(title):
        return CategoryName(CategoryKind.MAINTENANCE)
    tokens = _TOKEN.findall(_QUALIFIER.sub("", title)) or ["?"]
    start, end = _head_phrase(tokens)
    kind = _kind(tokens, end - 1, is_named_thing)
    places = [end - 1]
    while kind is CategoryKind.CLASS and places[0] - 2 >= start:
        if tokens[places[0] - 1] not in ("and", "or") or not _is_plural(tokens[places[0] - 2]):
            break
        places.insert(0, places[0] - 2)
    heads = tuple(_head(tokens[place], kind) for place in places)
    others = frozenset(_singular(word) for n, word in enumerate(tokens) if n not in places)
    sexes = {category_words.SEXES.get(word.lower()) for word in tokens[start:end]} - {None}
    is_container = any(
        word == "by" and following.islower() and following != "the"
        for word, following in zip(tokens[end:], tokens[end + 1 :], strict=False)
    )
    sex = sexes.pop() if len(sexes) == 1 else None
    return CategoryName(kind, heads, others, end < len(tokens), is_container, sex)


def singular_name(title: str) -> str:
    """What one member is called, if the name ends with its head: "German composer"."""
    modifiers, space, last = _QUALIFIER.sub("", title).rpartition(" ")
    return modifiers + space + _singular(last)


def _head_phrase(tokens: list[str]) -> tuple[int, int]:
    """The first noun phrase, unless that only begins a name: "University of Delhi alumni"."""
    first = end = _phrase_end(tokens, 0)
    last = tokens[end - 1]
    begins_name = last.lower() in DESIGNATORS or last.lower() in ("order", "church", "state")
    begins_name |= last[0].isupper() and (end > 1 or last.isupper() or not _is_common(last))
    if not begins_name or (_is_plural(last) and end == 1):
        return 0, first
    joints = ("of", "for", "at", "on", ":", "in" if last in ("University", "College") else "")
    while end + 1 < len(tokens) and tokens[end] in joints:
        start, end = end + 1, _phrase_end(tokens, end + 1)
        named = any(word[0].isupper() for word in tokens[start:end])
        is_common = tokens[end - 1].islower() or _INITIALS_IN_PLURAL.fullmatch(tokens[end - 1])
        if named and is_common and _names_a_class(tokens, end - 1):
            return start, end
    return 0, first


def _phrase_end(tokens: list[str], start: int) -> int:
    for place in range(start + 1, len(tokens)):
        word, previous = tokens[place], tokens[place - 1]
        if word in POSTMODIFIER_OPENERS or word == ":":
            return place
        is_participle = word in category_words.PARTICIPLES or (
            word.endswith("ed") and word.islower() and len(word) > 4 and "-" not in word
        )
        if place + 1 == len(tokens) and _DATE.fullmatch(word) and _is_plural(previous):
            return place
        if word in category_words.AFTER_THEIR_NOUN and _names_people(previous):
            return place
        if not is_participle and word != ",":
            continue
        following = tokens[place + 1] if place + 1 < len(tokens) else ""
        if is_participle and following in POSTMODIFIER_OPENERS:
            return place
        closes = _is_plural(previous) and (previous.islower() or place == start + 1)
        if closes and (word != "," or not following.islower()):
            return place
    return len(tokens)


def _kind(tokens: list[str], head: int, is_named_thing: bool) -> CategoryKind:
    word = tokens[head]
    if _DATE.fullmatch(word) or word.lower() in category_words.PERIODS:
        return CategoryKind.TIME
    if len(tokens) == 1 and _TAXON.fullmatch(word) and not _is_common(word):
        return CategoryKind.TAXON
    if word[0].islower():
        return CategoryKind.CLASS if _names_a_class(tokens, head) else CategoryKind.TOPIC
    following = tokens[head + 1] if head + 1 < len(tokens) else ""
    if head == 0:  # its capital says nothing
        if _is_common(word) or _names_people(word) or word.lower() in category_words.COLLECTIVES:
            return CategoryKind.CLASS if _names_a_class(tokens, head) else CategoryKind.TOPIC
        # A rare word: Racehorses and Minelayers, or Athens, Artemis and Wales at the Olympics.
        is_name = word.endswith(("is", "as", "os")) if following == "" else following in ("at", ",")
        is_name |= is_named_thing and not following
        return CategoryKind.CLASS if _is_plural(word) and not is_name else CategoryKind.NAME
    if not _is_plural(word) or "," in tokens[:head] or tokens[0] == "The":
        return CategoryKind.NAME
    if is_named_thing and not following:
        return CategoryKind.PLURAL_NAME
    if following in ("in", "of", "by", "from", "to") and word not in category_words.PLURAL_IN_NAMES:
        return CategoryKind.CLASS  # National Historic Landmarks in Ohio
    return CategoryKind.CLASS if _names_people(word) else CategoryKind.PLURAL_NAME


def _names_a_class(tokens: list[str], head: int) -> bool:
    word = tokens[head].lower()
    if word in category_words.COLLECTIVE_AFTER:
        return head > 0 and tokens[head - 1].lower() in category_words.COLLECTIVE_AFTER[word]
    return word in category_words.COLLECTIVES or _is_plural(word)


def _names_people(plural: str) -> bool:
    """Capitalised plurals that are classes all the same: Baptists, Senators, MPs."""
    singular = _singular(plural)
    known = singular in category_words.CAPITALISED_PEOPLE or _BELIEVERS.search(plural) is not None
    return known and _is_plural(plural)


def _is_common(word: str) -> bool:
    return _singular(word) in load_model().vocabulary.common_nouns


@lru_cache(maxsize=100_000)
def _is_plural(word: str) -> bool:
    word = word.lower()
    if word in category_words.IRREGULAR_PLURALS or word.endswith("people"):
        return True
    if word.endswith("men"):
        return word not in category_words.SINGULAR_IN_MEN
    if (
        word in category_words.SINGULAR_IN_S
        or word.endswith(category_words.SINGULAR_ENDINGS)
        or category_words.FIELD_OF_STUDY.search(word)
    ):
        return False
    return word.endswith("s") and len(word) > 2 and word[-2].isalpha()


@lru_cache(maxsize=100_000)
def _singular(word: str) -> str:
    word = word.lower()
    if not _is_plural(word):
        return word
    if word.endswith("people"):
        return word.removesuffix("people") + "person"
    return category_words.IRREGULAR_PLURALS.get(word) or analyser.singular(word)


def _head(word: str, kind: CategoryKind) -> str:
    if kind not in (CategoryKind.CLASS, CategoryKind.PLURAL_NAME):
        return word.lower()
    singular = _singular(word)
    if singular in category_words.LIFE_EVENTS:
        return "person"
    return category_words.COLLECTIVES.get(word.lower(), singular)
