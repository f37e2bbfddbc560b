"""A wiki page as its editors wrote it."""

from dataclasses import dataclass

ARTICLE_NAMESPACE = 0
FILE_NAMESPACE = 6
CATEGORY_NAMESPACE = 14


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
