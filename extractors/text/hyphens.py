"""A hyphen at the end of a line: "instru-ments" loses it, and "well-known" keeps it."""

import re
from functools import cache

_BEFORE = re.compile(r"(?<![\w-])([^\W\d_]{2,30})-$")
_AFTER = re.compile(r"[a-z]{1,30}\b(?!-\w)")


def breaks_word(line: str, following: str) -> bool:
    """Whether the hyphen that ends `line` was put there only to break it."""
    before, after = _BEFORE.search(line[-40:]), _AFTER.match(following)
    if not before or not after or not before[1][-1].islower():
        return False
    left, right, words = before[1].lower(), after[0], _words()
    return left + right in words or left not in words or right not in words


@cache
def _words() -> frozenset[str]:
    from extractors.analyser.model import load_model  # few texts have such a hyphen

    return load_model().vocabulary.rarely_capitalised
