"""Pages, their names, and the links of the category graph."""

from enum import IntFlag
from typing import NamedTuple

from extractors.base.terms import fold
from kb.schema.isa_rules import Rule

CATEGORY_PREFIX = "Category:"


class AliasKind(IntFlag):
    """How a name was tied to a page. The numbers never change."""

    TITLE = 1  # Mercury, for "Mercury (planet)"
    REDIRECT = 2
    BOLD = 4  # in the article's lead
    ANCHOR = 8
    DISAMBIGUATION = 16
    ACRONYM = 32  # IRS
    ALSO_KNOWN_AS = 64
    SHORT_NAME = 128  # Bach
    DEMONYM = 256  # French, for France: related, but not the same thing
    CATEGORY = 512  # composer, for "Category:Composers"
    LABEL = 1024  # what Wikidata, WordNet or a text calls an entity
    CORRECTION = 2048


class PageRow(NamedTuple):
    id: int
    title: str
    is_category: bool
    head: str | None  # what a category's members are: "composer"
    depth: int | None  # of a category in the taxonomy
    synset: int | None  # the WordNet sense of `head`

    @property
    def full_title(self) -> str:
        return CATEGORY_PREFIX + self.title if self.is_category else self.title


class Meaning(NamedTuple):
    """A name, and a page that it may stand for."""

    name: str
    page: int
    title: str
    is_category: bool
    kinds: AliasKind
    uses: int
    prior: float


class Edge(NamedTuple):
    page: int  # the far end
    is_a: bool
    rule: Rule


def name_key(name: str) -> str:
    """The form under which a name is stored: "the U.S." and "US" both give "us"."""
    return fold(name).removeprefix("the ").replace(". ", " ").replace(".", "")


def split_title(title: str) -> tuple[str, bool]:
    """A title as MediaWiki would write it, and whether it is a category's."""
    namespace, colon, rest = title.partition(":")
    is_category = bool(colon) and namespace.strip().lower() == "category"
    bare = " ".join((rest if is_category else title).replace("_", " ").split())
    return bare[:1].upper() + bare[1:], is_category
