"""From a mention's words to the terms that it may be filed under. No knowledge base is needed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from coref_features.limits import MENTION_CHARACTERS
from coref_features.lookup.heads import find_heads
from coref_features.mentions import Kind, Mention
from extractors.analyser import singular
from extractors.base.terms import fold, term_id
from extractors.english.mention_words import (
    ACRONYMS_LIKE_PRONOUNS,
    COORDINATION_BREAKS,
    DETERMINERS,
    NAME_ENDINGS,
    NAME_JOINTS,
    PREMODIFIER_BREAKS,
)
from extractors.english.pronouns import PRONOUNS
from extractors.english.wordlists import HONORIFICS
from kb.schema.profiles import CLASSES

_LONGEST_NAME = 8  # words
_LONGEST_COMPOUND = 3
_MOST_MODIFIERS = 4
_ENTITY_CLASSES = {
    **{name: name for name in CLASSES},
    **dict.fromkeys(["per", "norp"], "person"),
    **dict.fromkeys(["org", "organization"], "organisation"),
    **dict.fromkeys(["gpe", "loc", "fac", "location"], "place"),
    **dict.fromkeys(["product", "object"], "thing"),
    **dict.fromkeys(["work_of_art", "law", "language", "abstract"], "abstraction"),
    "date": "time",
}

_WORD = re.compile(r"'s\b|\w+(?:(?:[-.&]|'(?!s\b))\w+)*\.?|[,;:()&]")
_SPACED_INITIALS = re.compile(r"\b[A-Z]\.(?: [A-Z]\.)+(?! ?[A-Z])")  # U. S., but not J. S. Bach


class TermKey(NamedTuple):
    """What a term would be filed under, whether or not a build has it."""

    lemma: str
    is_name: bool
    id: int

    @classmethod
    def of(cls, spelling: str, is_name: bool = False) -> "TermKey":
        return cls(fold(spelling), is_name, term_id(spelling, is_name))


class Phrase(NamedTuple):
    """A mention as the service reads it."""

    kind: Kind
    head: str  # folded, and a lemma where that is known
    core: str = ""  # the name, or the head with its modifiers, as written
    plural: bool | None = None
    # The whole name or compound, then its shorter endings; in the reading that capitals suggest.
    terms: tuple[TermKey, ...] = ()
    modifiers: tuple[str, ...] = ()
    has_determiner: bool = False
    coordinated: bool = False  # the head is only the first of a list
    entity_type: str | None = None
    entity: str | None = None  # its key, if the caller gave one

    @property
    def tagged_class(self) -> str | None:
        return _ENTITY_CLASSES.get((self.entity_type or "").lower())

    @property
    def modifier_ids(self) -> tuple[int, ...]:
        return tuple(term_id(modifier, False) for modifier in self.modifiers)


def read_phrases(mentions: Sequence[Mention]) -> list[Phrase]:
    """Read each mention, with one run of the analyser for all that do not name their head."""
    known = list(map(_as_pronoun, mentions))
    headless = [
        place
        for place, mention in enumerate(known)
        if mention.kind != "pronoun" and not (mention.head and mention.kind and mention.lemma)
    ]
    if headless:
        for place, completed in zip(
            headless, find_heads([known[n] for n in headless]), strict=True
        ):
            known[place] = completed
    return list(map(_read, known))


def words_of(text: str) -> list[str]:
    """Words and the marks that part phrases. Anything else, NUL and surrogates too, is dropped."""
    text = text[:MENTION_CHARACTERS].replace("’", "'").replace(" - ", "-").replace("_", " ")
    return _WORD.findall(_SPACED_INITIALS.sub(lambda found: found[0].replace(" ", ""), text))


def _as_pronoun(mention: Mention) -> Mention:
    word = mention.text.strip()
    is_noun_too = word in ACRONYMS_LIKE_PRONOUNS or (word == "mine" and mention.kind)
    if mention.kind in (None, "nominal") and fold(word) in PRONOUNS and not is_noun_too:
        return replace(mention, kind="pronoun")
    return mention


def _read(mention: Mention) -> Phrase:
    if mention.kind == "pronoun":
        form = fold(" ".join(words_of(mention.head or mention.text)[:1]))
        known = PRONOUNS.get(form)
        plural = known.plural if known and mention.plural is None else mention.plural
        return Phrase("pronoun", form, form, plural)
    written = words_of(mention.head or "")
    if not written or not written[-1][0].isalnum():
        written = [word for word in written if word[0].isalnum()]
    if not written:
        return Phrase(mention.kind or "nominal", "")
    lemma = fold(" ".join(words_of(mention.lemma or "")) or written[-1]).rstrip(".")
    if mention.kind == "verb":
        return Phrase("verb", lemma, written[-1], False, (TermKey.of(lemma),))

    words = words_of(mention.text)
    place = _place_of(written[-1], words)
    if place is None:
        words, place = written, len(written) - 1
    before = list(
        takewhile(lambda word: word.lower() not in PREMODIFIER_BREAKS, words[:place][::-1])
    )[::-1]
    if mention.kind == "name":
        phrase = _read_name(words, place, before, mention.plural is not False)
    else:
        phrase = _read_nominal(words, place, before, lemma)
    same_level = takewhile(lambda word: word not in COORDINATION_BREAKS, words[place:])
    return phrase._replace(
        plural=mention.plural,
        coordinated=bool(mention.plural) and "and" in same_level,
        has_determiner=words[0].lower() in DETERMINERS,
        entity_type=mention.entity_type or ("PERSON" if _has_honorific(before) else None),
        entity=mention.entity,
    )


def _has_honorific(words: Sequence[str]) -> bool:
    return any(word.lower() in HONORIFICS and word[0].isupper() for word in words)


def _place_of(head: str, words: Sequence[str]) -> int | None:
    wanted = head.lower().rstrip(".")
    bare = [word.lower().rstrip(".") for word in words]
    if wanted in bare:
        return bare.index(wanted)
    parts = (word.replace(".", "-").split("-") for word in bare)
    return next((place for place, each in enumerate(parts) if wanted in each), None)


def _modifiers(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(fold(word) for word in words[-_MOST_MODIFIERS:])


def _read_nominal(words: list[str], place: int, before: list[str], lemma: str) -> Phrase:
    before = before + words[place].split("-")[:-1] if "-" not in lemma else before
    compound = [*before[1 - _LONGEST_COMPOUND :], lemma]
    terms = tuple(TermKey.of(" ".join(compound[start:])) for start in range(len(compound)))
    core = " ".join([*before, words[place].split("-")[-1] if "-" not in lemma else words[place]])
    return Phrase("nominal", lemma, core, terms=terms, modifiers=_modifiers(before))


def _read_name(words: list[str], place: int, before: list[str], is_plural: bool) -> Phrase:
    start, end = _reach(words, place, -1), _reach(words, place, 1) + 1
    if words[place].islower():  # no capitals to go by
        start = place - len(before)
    start += start < place and words[start].lower() in DETERMINERS
    name = words[max(start, end - _LONGEST_NAME) : end]
    short = name[:-1] if name[1:] and name[-1].lower().rstrip(".") in NAME_ENDINGS else name
    # "University of Texas" ends in its head, for the purpose of backing off.
    joint = next((i for i, word in enumerate(short) if i and word in ("of", "for")), len(short))
    whole = words[words[0].lower() == "the" : len(words) - (words[-1] == "'s")]
    spellings = [whole] if 1 < len(whole) <= _LONGEST_NAME and whole[0][0].isupper() else []
    spellings += [name, *(short[i:] for i in range(joint)), short[joint - 1 : joint]]
    terms = dict.fromkeys(TermKey.of(_spell(spelling), True) for spelling in spellings)
    last = fold(_spell(short[joint - 1 : joint]))
    head = singular(last) if is_plural and last.endswith("s") and "'" not in last else last
    described = before[: max(len(before) - (place - start), 0)]
    return Phrase("name", head, _spell(name), terms=tuple(terms), modifiers=_modifiers(described))


def _reach(words: Sequence[str], place: int, step: int) -> int:
    """The farthest word of the name that has a word at `place`, in one direction."""
    farthest = place
    for other in range(place + step, len(words) if step > 0 else -1, step):
        word = words[other]
        if word[0].isupper() or (word[0].isdigit() and other == farthest + 1):
            farthest = other
        elif word not in NAME_JOINTS:
            break
    return farthest


def _spell(words: Sequence[str]) -> str:
    """Join a name's words, without the full stop that may have ended its sentence."""
    text = " ".join(words).replace(" 's", "'s").replace(" ,", ",")
    last = words[-1]
    is_abbreviation = "." in last[:-1] or len(last) == 2 or last[:-1].lower() in NAME_ENDINGS
    return text if is_abbreviation else text.removesuffix(".")
