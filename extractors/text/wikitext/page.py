"""A wiki page as its editors wrote it, and its title as MediaWiki spells it."""

import html
import re
from dataclasses import dataclass
from urllib.parse import unquote

from extractors.text.prose import one_line

ARTICLE_NAMESPACE = 0
FILE_NAMESPACE = 6
CATEGORY_NAMESPACE = 14

MAX_TITLE_LENGTH = 255
_ILLEGAL = re.compile(r"[<>\[\]{}|]")
_NEEDS_WORK = re.compile(r"[^ !\"$'-;=?-Z^a-z]|  ")


@dataclass(frozen=True, slots=True)
class WikiPage:
    """An article or a category page. `title` has no namespace prefix.

    The two prefixes are the wiki's own names for those namespaces. The English names work
    on every wiki as well.
    """

    id: str
    title: str
    wikitext: str
    namespace: int = ARTICLE_NAMESPACE
    category_prefix: str = "Category"
    file_prefix: str = "File"
    encyclopedic: bool = True  # a story on Wikinews is not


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
