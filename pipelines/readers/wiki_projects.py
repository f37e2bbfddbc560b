"""Which wikis are no encyclopedia: a story, a quotation or a chapter is not about its title."""

import re

_PROJECTS = "wiki(?:news|books|quote|source|versity)|wiktionary"
_ADDRESS = re.compile(rf"(?i)(?://|^)(?:[\w-]+\.)*(?:{_PROJECTS})\.org(?:[/:?]|$)")
_NAME = re.compile(rf"(?i)(?:[a-z]{{2,3}}(?:_[a-z]+)*|simple)?(?:{_PROJECTS})(?:-|$)")


def is_encyclopedia(*signs: str) -> bool:
    """Each sign is an address, or the name of a site, its database or its dump.

    An unknown wiki, such as a company's, is taken to be one.

    >>> is_encyclopedia("https://en.wikipedia.org/wiki/Wikinews.org"), is_encyclopedia("enwikinews")
    (True, False)
    """
    return not any(_ADDRESS.search(sign) or _NAME.match(sign) for sign in signs)
