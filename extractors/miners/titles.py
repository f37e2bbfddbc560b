"""The term that an encyclopedic document is about."""

import re

from extractors.analyser.analysis import Analysis
from extractors.base.documents import Document
from extractors.english.articles import NAMED_THING, NOT_A_TOPIC

_QUALIFIER = re.compile(r" \(.*|, .*")
_LOOKED_AT = 4000  # characters


def topic_of(document: Document, analysis: Analysis) -> int | None:
    """Its number in the lexicon: "Mercury (planet)" is the name Mercury, "Oboe" the noun oboe."""
    title = _QUALIFIER.sub("", document.title).removeprefix("The ").strip()
    if not document.encyclopedic or not title or NOT_A_TOPIC.match(title):
        return None
    # "Cell (novel)" may well speak of cells, but does not say what one is.
    opening = document.text[:_LOOKED_AT]
    if not NAMED_THING.search(document.title) and _is_common_noun(title, opening):
        return analysis.lexicon.add(title.lower())
    return analysis.lexicon.add(title, is_name=True)


def _is_common_noun(title: str, opening: str) -> bool:
    """Titles all start with a capital, but a common noun loses it inside a sentence."""
    if title[1:] != title[1:].lower():
        return False
    as_common = opening.count(f" {title.lower()}")
    as_name = opening.count(f" {title}") - opening.count(f". {title}")
    if as_common or as_name:
        return as_common >= as_name
    return opening.startswith((f"{title}s are ", f"{title} is a type", f"{title} is a kind"))
