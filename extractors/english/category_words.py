"""Words in the names of Wikipedia's categories."""

import re

from extractors.english.wordlists import TITLES, words

PARTICIPLES = words(
    """set shot built written made born found held known sunk lost sung drawn taken run won sold
    spoken involving featuring using originating containing concerning covering governing including
    incorporating depicting serving resulting relating belonging affecting formerly originally
    posthumously wrongfully not"""
)
IRREGULAR_PLURALS = {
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
COLLECTIVES = {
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
COLLECTIVE_AFTER = {"programming": words("original television network channel radio")}
# The members of "1845 births" are not births.
LIFE_EVENTS = words("birth death burial suicide")
SINGULAR_IN_S = words(
    """politics economics physics mathematics ethics linguistics genetics statistics electronics
    athletics gymnastics aquatics mechanics dynamics optics logistics aesthetics informatics
    demographics graphics robotics acoustics aeronautics astronautics combinatorics tectonics
    kinetics semantics phonetics metaphysics news sports arts studies relations affairs rights
    communications telecommunications humanities billiards darts bowls topics issues"""
)
SINGULAR_IN_MEN = words("yemen bremen carmen specimen abdomen ramen xiamen")
FIELD_OF_STUDY = re.compile(
    r"..(?:physics|dynamics|mechanics|economics|politics|linguistics|matics)$"
)
SINGULAR_ENDINGS = ("ss", "us", "sis", "tis", "nnis", "polis", "'s", "’s")
CAPITALISED_PEOPLE = TITLES | words(
    "muslim jew hindu sikh jain quaker jesuit mormon whig tory nazi greek saint knight dame poet"
)
# Knights Grand Cross, Queens consort, Attorneys general.
AFTER_THEIR_NOUN = words(
    "consort regnant general laureate General Laureate Grand Commander Bachelor Companion Templar"
)
PLURAL_IN_NAMES = words("States Nations Islands Games Olympics Paralympics Championships Emirates")
PERIODS = words("century millennium decade season bc bce ad ce")
SEXES = {
    **dict.fromkeys(words("women women's female actresses"), "woman"),
    **dict.fromkeys(words("men men's male"), "man"),
}
