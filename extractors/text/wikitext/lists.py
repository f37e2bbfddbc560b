"""A list whose items finish the sentence before it, as that sentence."""

import re
from collections.abc import Sequence

from extractors.english.function_words import BEFORE_LISTS

_LONGEST_LIST = 50  # items; a longer one is a catalogue
_LONGEST_ITEM = 12  # words
_GLOSS = re.compile(r" [-–—] |—|: | &[nm]dash; ")
_JOINER = re.compile(r"(?:[,;]| (?=and$|or$)) ?(and|or)?$")


def completed(lead: str, lines: Sequence[str]) -> str | None:
    """None if the lead is whole without the list, or the items are sentences of their own.

    >>> completed("It shelters birds, such as:", ["* herons", "* storks - rarely", "* cranes"])
    'It shelters birds, such as: herons, storks and cranes.'
    """
    words = lead.rsplit(None, 2)
    if len(words) < 2 or not (lead.endswith(":") or words[-1] in BEFORE_LISTS):
        return None
    items, conjunction = [], "and"
    for line in lines:
        item, *gloss = _GLOSS.split(line[1:].strip(), maxsplit=1)
        if line[1:2] in "*#:;" or not item:  # a list within the list
            continue
        is_sentence = not gloss and item[-1] in ".!?" and item[0].isupper() and item.count(" ") > 1
        if is_sentence or item.count(" ") >= _LONGEST_ITEM:
            return None
        if joiner := _JOINER.search(item):
            item, conjunction = item[: joiner.start()], joiner[1] or conjunction
        items.append(item.removeprefix("and "))
    if not 0 < len(items) <= _LONGEST_LIST:
        return None
    *others, last = items
    listed = ", ".join(item.removesuffix(".") if item.count(".") == 1 else item for item in others)
    return f"{lead} {f'{listed} {conjunction} ' if others else ''}{last.removesuffix('.')}."
