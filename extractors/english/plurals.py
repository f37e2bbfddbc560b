"""The plurals that English spelling rules get wrong, and that are too rare to learn from text."""

import re

from extractors.english.wordlists import words

# Endings, so that compounds follow: werewolves, grandchildren, retroviruses.
_SINGULAR_OF_ENDING = {
    **{f"{stem}ves": f"{stem}f" for stem in words("lea shea loa thie hoo el wol hal cal scar war")},
    **{f"{stem}ves": f"{stem}fe" for stem in words("kni wi")},
    **{
        f"{noun}es": noun
        for noun in words(
            """virus bus cactus lotus octopus platypus potamus saurus citrus hibiscus eucalyptus
            lens loris mantis pelvis trellis polis proboscis pancreas"""
        )
    },
    **{
        f"{noun}s": noun
        for noun in words(
            """relic lyric italic cosmetic narcotic psychotic analgesic diuretic ascetic eptic
            gnostic monastic brownie smoothie selfie talkie pixie collie eyrie menagerie emu gnu
            caribou quiche brioche bayou plateau tableau"""
        )
    },
    "men": "man",
    "children": "child",
    "teeth": "tooth",
    "feet": "foot",
    "oxen": "ox",
    "geese": "goose",
    "mice": "mouse",
    "ae": "a",
    "cacti": "cactus",
    "bacteria": "bacterium",
}
_ENDING = re.compile(f"(?:{'|'.join(sorted(_SINGULAR_OF_ENDING))})$")
_WHOLE_WORDS = {"lice": "louse", "genera": "genus", "abuses": "abuse", "twelves": "twelve"}

# These have no singular, or only look plural.
_UNCHANGED = words(
    """pants underpants jeans trousers shorts tights knickers leggings pyjamas pajamas overalls
    clothes scissors pliers tongs tweezers shears goggles binoculars sunglasses
    scabies rabies caries measles mumps rickets herpes diabetes syphilis feces faeces entrails
    genitals series miniseries species subspecies headquarters barracks crossroads gallows corps
    news thanks odds earnings proceeds auspices annals outskirts environs eaves alms billiards
    optics kinetics hydraulics lens alias pancreas rhinoceros cosmos summons aurochs biceps triceps
    specimen abdomen regimen stamen semen ramen lumen hymen bitumen albumen acumen omen amen
    reggae sundae pumice campus molasses means remains"""
)
_SINGULAR_ENDINGS = ("itis", "polis", "ceratops")
# A tagger takes these for singulars, having seldom met them.
UNMARKED_ENDINGS = ("ae", "geese", "oxen", "cacti")


def known_singular(noun: str) -> str | None:
    """For a noun in lower case. None leaves it to the spelling rules."""
    if noun in _UNCHANGED or noun.endswith(_SINGULAR_ENDINGS):
        return noun
    if noun in _WHOLE_WORDS:
        return _WHOLE_WORDS[noun]
    found = _ENDING.search(noun, max(len(noun) - 12, 0))
    return noun[: found.start()] + _SINGULAR_OF_ENDING[found[0]] if found else None
