"""The records that readers hand to extractors."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Document:
    """Clean prose, one paragraph a line.

    An `encyclopedic` document is about its title, so its first sentence and its
    pronouns say something of that title.
    """

    id: str
    title: str
    text: str
    encyclopedic: bool = False


LinkKind = Literal[
    "category",  # article -> category
    "subcategory",  # category -> parent category
    "hidden",  # hidden category -> ""
    "redirect",  # redirect's title -> article
    "bold",  # bold name in the lead -> its article
    "anchor",  # anchor text -> linked article
    "disambiguation",  # disambiguation page -> article that it lists
    "acronym",  # IRS -> Internal Revenue Service
    "demonym",  # French -> France
    "title",  # an encyclopedic document's title -> itself
    "also_known_as",  # another name that a text gives -> the name that it glosses
    "short_name",  # Bach -> Johann Sebastian Bach, in that article
]


class Link(NamedTuple):
    """A piece of a wiki's structure. Titles have spaces and no namespace prefix."""

    kind: LinkKind
    origin: str
    target: str


class WikidataItem(NamedTuple):
    """What is kept of an item. Other items are named by their ids, and what is unknown is empty."""

    id: str  # Q42
    label: str
    aliases: list[str]
    article: str  # its title on the English Wikipedia
    sitelinks: int  # how many wikis have a page on it
    instance_of: list[str]
    subclass_of: list[str]
    occupations: list[str]
    gender: str  # masculine, feminine or other
    countries: list[str]
