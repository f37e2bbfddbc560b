"""The term that an encyclopedic document is about."""

import re

from extractors.analyser.analysis import Analysis
from extractors.base.documents import Document
from extractors.english.articles import (
    DISAMBIGUATION,
    DISAMBIGUATION_QUALIFIER,
    NAMED_THING,
    NOT_A_TOPIC,
)

_QUALIFIER = re.compile(r" \(.*|, .*")
_LOOKED_AT = 4000  # characters
_LONGEST_STUB = 500


def topic_of(document: Document, analysis: Analysis) -> int | None:
    """Its number in the lexicon: "Mercury (planet)" is the name Mercury, "Oboe" the noun oboe."""
    title = _bare_title(document)
    if not document.encyclopedic or not title or NOT_A_TOPIC.match(title):
        return None
    if names_a_kind(document):
        return analysis.lexicon.add(title.lower())
    return analysis.lexicon.add(title, is_name=True)


def names_a_kind(document: Document) -> bool:
    # "Cell (novel)" may well speak of cells, but does not say what one is.
    if NAMED_THING.search(document.title):
        return False
    return _is_common_noun(_bare_title(document), document.text[:_LOOKED_AT])


def is_about_a_name(document: Document, lead: str) -> bool:
    """A disambiguation page. In plain text its lists are gone, and their colons remain."""
    if document.title.endswith(DISAMBIGUATION_QUALIFIER) or DISAMBIGUATION.search(
        lead[:_LONGEST_STUB]
    ):
        return True
    is_stub = len(document.text) < _LONGEST_STUB and " " not in document.title
    return is_stub and document.text.partition("\n")[0].endswith(":")


def _bare_title(document: Document) -> str:
    return _QUALIFIER.sub("", document.title).removeprefix("The ").strip()


def _is_common_noun(title: str, opening: str) -> bool:
    """Titles all start with a capital, but a common noun loses it inside a sentence."""
    if title[1:] != title[1:].lower():
        return False
    as_common = opening.count(f" {title.lower()}")
    as_name = opening.count(f" {title}") - opening.count(f". {title}")
    if as_common or as_name:
        return as_common >= as_name
    return opening.startswith((f"{title}s are ", f"{title} is a type", f"{title} is a kind"))
