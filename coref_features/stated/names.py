"""The forms of one name within a document, and what its own words say that it names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set

from extractors.analyser import singular
from extractors.base.terms import fold
from extractors.english.countries import COUNTRY_OF_ADJECTIVE, COUNTRY_OF_NAME, COUNTRY_OF_REGION
from extractors.english.name_forms import plain_form
from extractors.english.noun_kinds import kinds_of
from extractors.english.type_words import LEGAL_ENDINGS, NAME_QUALIFIERS
from extractors.english.wordlists import (
    COMPANY_SUFFIXES,
    DESIGNATORS,
    HONORIFICS,
    MONTHS,
    TITLES,
    words,
)
from extractors.miners.acronyms import initials

_WORD = re.compile(r"[^\W_]+(?:['&][^\W_]+)*")
_LONGEST_NAME = 8  # words
_LEGAL_FORMS = words("inc ltd limited corp co llc llp lp plc gmbh ag nv")
_LEFT_OUT = _LEGAL_FORMS | words("jr sr")
_JOINTS = words("of for the and in on de")
_NOUN_OF_DESIGNATOR = {
    **dict.fromkeys(_LEGAL_FORMS | words("holdings industries motors entertainment"), "company"),
    **dict.fromkeys(("airlines", "airways"), "airline"),
    **dict.fromkeys(("isle",), "island"),
    **dict.fromkeys(("fc", "afc"), "club"),
    **dict.fromkeys(("mount", "mt"), "mountain"),
    "records": "label",
    "falls": "waterfall",
}
_LEADING_DESIGNATORS = words("lake mount mt river cape hurricane cyclone typhoon fort hotel fc")
# As often a surname, or the name of a town.
_WEAK_DESIGNATORS = words(
    """hill hills park hall street lake bridge forest beach bay land temple castle church falls
    creek valley court press tower town battle abbey coast"""
)
_SORTS_OF_NAME = DESIGNATORS - _WEAK_DESIGNATORS - COMPANY_SUFFIXES


def name_key(name: str) -> str:
    """The same for "the Quill Corp.", "Quill's" and "QUILL", and for "U.S." and "US"."""
    found = _words(name.removesuffix("'s"))
    while len(found) > 1 and (found[0] == "the" or found[0] in HONORIFICS):
        del found[0]
    while len(found) > 1 and found[-1] in _LEFT_OUT:
        found.pop()
    return " ".join(found)


def _words(name: str) -> list[str]:
    return _WORD.findall(plain_form(fold(name)).replace(".", ""))


def designator(name: str) -> tuple[str, bool] | None:
    """The noun that a name's own words give it, and whether it may well be a mere name."""
    found = _words(name)
    if len(found) < 2:
        return None
    joint = next((n for n, word in enumerate(found) if n and word in ("of", "for")), len(found))
    word = found[-1] if found[-1] in _LEGAL_FORMS else found[joint - 1]
    if word not in DESIGNATORS and word not in _NOUN_OF_DESIGNATOR:
        # The Lake Pontchartrain Causeway is no lake.
        if found[0] not in _LEADING_DESIGNATORS or (found[2:] and kinds_of(found[-1])[0]):
            return None
        word = found[0]
    is_weak = word in _WEAK_DESIGNATORS and word == found[-1]
    return _NOUN_OF_DESIGNATOR.get(word) or (word if word == "corps" else singular(word)), is_weak


def full_forms(uses: Counter[str], spellings: dict[str, str], places: Set[str]) -> dict[str, str]:
    """For each short form of a document's names, the key of the name that it stands for.

    A form that two names share goes to the one with two thirds of their uses, or to neither.
    `places` are the keys that the text uses as places: London is not the London Stock Exchange.
    """
    fuller: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, count in uses.items():
        for short in _short_forms(key, spellings[key]):
            is_whole = LEGAL_ENDINGS.issuperset(key.removeprefix(short).split())
            if (is_whole or short not in places) and not is_place(short):
                fuller[short][key] += count
    found: dict[str, str] = {}
    # The longest first, so that "Ann Lee" counts for "Ann Marie Lee" when "Lee" is settled.
    for short in sorted(fuller, key=lambda each: -each.count(" ")):
        votes: Counter[str] = Counter()
        for key, count in fuller[short].items():
            votes[found.get(key, key)] += count
        ((best, count),) = votes.most_common(1)
        if 3 * count >= 2 * votes.total():
            found[short] = best
    return found


def _short_forms(key: str, spelling: str) -> Iterator[str]:
    parts = key.split()
    if not 1 < len(parts) <= _LONGEST_NAME:
        return
    if len(letters := initials(spelling).lower()) > 2 and letters not in parts:
        yield letters
    # The University of Texas is not Texas, nor the Boeing 747 Boeing.
    if not _JOINTS.isdisjoint(parts) or parts[-1][0].isdigit():
        return
    if parts[0] in NAME_QUALIFIERS or parts[0] in ("new", "port", "san", "los", "st"):
        return
    named = designator(spelling)
    is_personal = not named or named[1]
    cuts = range(1, len(parts))
    starts = [parts[:cut] for cut in cuts if parts[0] not in _LEADING_DESIGNATORS]
    # Orange County is whole, beside the Orange County Museum.
    runs = [run for run in starts if len(run) == 1 or run[-1] not in _SORTS_OF_NAME]
    if not named and spelling.partition(" ")[0].isupper() and not spelling.isupper():
        runs = [run for run in runs if run[1:]]  # so is the UN, beside the UN Charter
    if is_personal or parts[0] in _LEADING_DESIGNATORS:
        runs += [parts[cut:] for cut in cuts]
        runs += [[parts[0], parts[-1]]] if len(parts) > 2 else []  # without a middle name
    for run in runs:
        is_noun = run[0] in TITLES or (run[0] in DESIGNATORS and run[0] not in _WEAK_DESIGNATORS)
        if len(run) > 1 or (len(run[0]) > 1 and not is_noun and run[0] not in MONTHS):
            yield " ".join(run)


def is_place(key: str) -> bool:
    """A country or one of its regions, by a folded name."""
    return key in COUNTRY_OF_NAME or key in COUNTRY_OF_ADJECTIVE or key in COUNTRY_OF_REGION
