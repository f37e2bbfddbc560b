"""Page titles in the one spelling that MediaWiki gives them."""

import html
import re
from urllib.parse import unquote

from extractors.text.prose import one_line

MAX_TITLE_LENGTH = 255
_ILLEGAL = re.compile(r"[<>\[\]{}|]")
_NEEDS_WORK = re.compile(r"[^ !\"$'-;=?-Z^a-z]|  ")


def canonical_title(title: str) -> str:
    """Spaces for underscores, no section, a capital first. Empty if no page can be so named.

    >>> canonical_title("domestic_dog#History")
    'Domestic dog'
    """
    if _NEEDS_WORK.search(title):
        if len(title) > 10 * MAX_TITLE_LENGTH:
            return ""
        if "%" in title:
            title = unquote(title)
        if "&" in title and ";" in title:
            title = html.unescape(title)
        title = one_line(title.partition("#")[0].replace("_", " "))
        if _ILLEGAL.search(title):
            return ""
    title = title.strip()
    capital = title[:1].upper()
    if len(title) > MAX_TITLE_LENGTH:
        return ""
    return capital + title[1:] if len(capital) == 1 else title  # "ß" has no one-letter capital.
