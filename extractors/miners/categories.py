"""What a Wikipedia category's name says of its members.

Names are in sentence case and follow few shapes, so rules over spelling read them better and
far faster than a tagger that was trained on prose.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from extractors.analyser.lemmas import lemma_of
from extractors.analyser.model import load_model
from extractors.english.wordlists import DESIGNATORS, MONTHS, TITLES, words


class Kind(IntEnum):
    CLASS = 1  # German composers: each member is one of them
    TOPIC = 2  # Transport in Molise
    NAME = 3  # Rajasthan
    PLURAL_NAME = 4  # Akron Buckeyes, but also Welsh Jesuits: only the members can tell
    TIME = 5  # 1970s in Goa
    TAXON = 6  # Araneidae
    MAINTENANCE = 7  # Articles needing references


class CategoryName(NamedTuple):
    kind: Kind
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

_PREPOSITIONS = words(
    """of in from by for at to on with about without under during between against into as via
    within near after before since among through over per across along who whose that which where
    whom abroad"""
)
_PARTICIPLES = words(
    """set shot built written made born found held known sunk lost sung drawn taken run won sold
    spoken involving featuring using originating containing concerning covering governing including
    incorporating depicting serving resulting relating belonging affecting formerly originally
    posthumously wrongfully not"""
)
_IRREGULAR_PLURALS = {
    **{word: word for word in words("series species subspecies miniseries corps headquarters")},
    **{word: word for word in words("aircraft spacecraft fish judoka karateka media")},
    "alumni": "alumnus",
    "alumnae": "alumna",
    "children": "child",
    "genera": "genus",
    "taxa": "taxon",
    "fungi": "fungus",
    "phenomena": "phenomenon",
    "bacteria": "bacterium",
    "polyhedra": "polyhedron",
    "algae": "alga",
    "mice": "mouse",
    "geese": "goose",
    "bases": "base",
    "lenses": "lens",
    "plateaus": "plateau",
    "bureaus": "bureau",
}
# Singular in form, yet each member is one of the kind given.
_COLLECTIVES = {
    **dict.fromkeys(words("personnel faculty staff"), "person"),
    "nobility": "noble",
    "royalty": "royal",
    "clergy": "cleric",
    "cuisine": "food",
    "flora": "plant",
    "fauna": "animal",
    "biota": "organism",
    "terminology": "term",
    "slang": "term",
    "programming": "program",
    "legislation": "law",
    "manga": "manga",
    **{word: word for word in words("software equipment hardware clothing artillery anime")},
    **{word: word for word in words("ammunition furniture paraphernalia footwear headgear")},
}
# "Programming" is a collection only of a broadcaster's shows.
_COLLECTIVE_AFTER = {"programming": words("original television network channel radio")}
# The members of "1845 births" are not births.
_LIFE_EVENTS = words("birth death burial suicide")
_SINGULAR_IN_S = words(
    """politics economics physics mathematics ethics linguistics genetics statistics electronics
    athletics gymnastics aquatics mechanics dynamics optics logistics aesthetics informatics
    demographics graphics robotics acoustics aeronautics astronautics combinatorics tectonics
    kinetics semantics phonetics metaphysics news sports arts studies relations affairs rights
    communications telecommunications humanities billiards darts bowls topics issues"""
)
_FIELD = re.compile(r"..(?:physics|dynamics|mechanics|economics|politics|linguistics|matics)$")
_SINGULAR_ENDINGS = ("ss", "us", "sis", "tis", "nnis", "polis", "'s", "’s")
_CAPITALISED_PEOPLE = TITLES | words(
    "muslim jew hindu sikh jain quaker jesuit mormon whig tory nazi greek saint knight dame poet"
)
# Knights Grand Cross, Queens consort, Attorneys general.
_AFTER_THEIR_NOUN = words(
    "consort regnant general laureate General Laureate Grand Commander Bachelor Companion Templar"
)
_PLURAL_IN_NAMES = words("States Nations Islands Games Olympics Paralympics Championships Emirates")
_PERIODS = words("century millennium decade season bc bce ad ce")
_SEXES = {
    **dict.fromkeys(words("women women's female actresses"), "woman"),
    **dict.fromkeys(words("men men's male"), "man"),
}


def is_maintenance(title: str) -> bool:
    """Whether a category is about the running of the wiki, and not about the world."""
    return _MAINTENANCE.search(title) is not None


@lru_cache(maxsize=20_000)
def parse(title: str, is_named_thing: bool = False) -> CategoryName:
    """Read a name. `is_named_thing` says that the wiki also uses it as the name of something."""
    if is_maintenance(title):
        return CategoryName(Kind.MAINTENANCE)
    tokens = _TOKEN.findall(_QUALIFIER.sub("", title)) or ["?"]
    start, end = _head_phrase(tokens)
    kind = _kind(tokens, end - 1, is_named_thing)
    places = [end - 1]
    while kind is Kind.CLASS and places[0] - 2 >= start and tokens[places[0] - 1] in ("and", "or"):
        if not _is_plural(tokens[places[0] - 2]):
            break
        places.insert(0, places[0] - 2)
    heads = tuple(_head(tokens[place], kind) for place in places)
    others = frozenset(_singular(word) for n, word in enumerate(tokens) if n not in places)
    sexes = {_SEXES.get(word.lower()) for word in tokens[start:end]} - {None}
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
        if word in _PREPOSITIONS or word == ":":
            return place
        is_participle = word in _PARTICIPLES or (
            word.endswith("ed") and word.islower() and len(word) > 4 and "-" not in word
        )
        if place + 1 == len(tokens) and _DATE.fullmatch(word) and _is_plural(previous):
            return place
        if word in _AFTER_THEIR_NOUN and _is_plural(previous) and _names_people(previous):
            return place
        if not is_participle and word != ",":
            continue
        following = tokens[place + 1] if place + 1 < len(tokens) else ""
        if is_participle and following in _PREPOSITIONS:
            return place
        closes = _is_plural(previous) and (previous.islower() or place == start + 1)
        if closes and (word != "," or not following.islower()):
            return place
    return len(tokens)


def _kind(tokens: list[str], head: int, is_named_thing: bool) -> Kind:
    word = tokens[head]
    if _DATE.fullmatch(word) or word.lower() in _PERIODS:
        return Kind.TIME
    if len(tokens) == 1 and _TAXON.fullmatch(word) and not _is_common(word):
        return Kind.TAXON
    if word[0].islower():
        return Kind.CLASS if _names_a_class(tokens, head) else Kind.TOPIC
    following = tokens[head + 1] if head + 1 < len(tokens) else ""
    if head == 0:  # its capital says nothing
        if _is_common(word) or _names_people(word) or word.lower() in _COLLECTIVES:
            return Kind.CLASS if _names_a_class(tokens, head) else Kind.TOPIC
        # A rare word: Racehorses and Minelayers, or Athens, Artemis and Wales at the Olympics.
        is_name = word.endswith(("is", "as", "os")) if following == "" else following in ("at", ",")
        is_name |= is_named_thing and not following
        return Kind.CLASS if _is_plural(word) and not is_name else Kind.NAME
    if not _is_plural(word) or "," in tokens[:head] or tokens[0] == "The":
        return Kind.NAME
    if is_named_thing and not following:
        return Kind.PLURAL_NAME
    if following in ("in", "of", "by", "from", "to") and word not in _PLURAL_IN_NAMES:
        return Kind.CLASS  # National Historic Landmarks in Ohio
    return Kind.CLASS if _names_people(word) else Kind.PLURAL_NAME


def _names_a_class(tokens: list[str], head: int) -> bool:
    word = tokens[head].lower()
    if word in _COLLECTIVE_AFTER:
        return head > 0 and tokens[head - 1].lower() in _COLLECTIVE_AFTER[word]
    return word in _COLLECTIVES or _is_plural(word)


def _names_people(plural: str) -> bool:
    """Capitalised plurals that are classes all the same: Baptists, Senators, MPs."""
    singular = _singular(plural)
    known = singular in _CAPITALISED_PEOPLE or _BELIEVERS.search(plural) is not None
    return known and _is_plural(plural)


def _is_common(word: str) -> bool:
    return _singular(word) in load_model().vocabulary.common_nouns


@lru_cache(maxsize=100_000)
def _is_plural(word: str) -> bool:
    word = word.lower()
    if word in _IRREGULAR_PLURALS or word.endswith("people"):
        return True
    if word.endswith("men"):
        return word not in ("yemen", "bremen", "carmen", "specimen", "abdomen", "ramen", "xiamen")
    if word in _SINGULAR_IN_S or word.endswith(_SINGULAR_ENDINGS) or _FIELD.search(word):
        return False
    return word.endswith("s") and len(word) > 2 and word[-2].isalpha()


@lru_cache(maxsize=100_000)
def _singular(word: str) -> str:
    word = word.lower()
    if not _is_plural(word):
        return word
    if word.endswith("people"):
        return word.removesuffix("people") + "person"
    return _IRREGULAR_PLURALS.get(word) or lemma_of(word, "NNS", load_model().vocabulary.lemmas)


def _head(word: str, kind: Kind) -> str:
    if kind not in (Kind.CLASS, Kind.PLURAL_NAME):
        return word.lower()
    singular = _singular(word)
    return "person" if singular in _LIFE_EVENTS else _COLLECTIVES.get(word.lower(), singular)
