"""How well one semantic class stands for another. Scoring and look-ups share this module."""

from collections.abc import Sequence

from extractors.english.type_words import MAKER_ENDINGS, TRADER_NOUNS
from kb.schema.profiles import CLASSES

# A school is an organisation and a place, and a film a thing and an abstraction.
_NEIGHBOURING = {
    ("organisation", "place"): 0.4,
    ("place", "thing"): 0.4,
    ("thing", "abstraction"): 0.6,
    ("event", "abstraction"): 0.5,
    ("event", "time"): 0.6,
    ("organisation", "abstraction"): 0.3,
    ("organisation", "thing"): 0.25,
    ("organisation", "event"): 0.2,
    ("person", "animal"): 0.3,
}
_AFFINITY = {
    kind: [
        1.0
        if kind == other
        else _NEIGHBOURING.get((kind, other), _NEIGHBOURING.get((other, kind), 0))
        for other in CLASSES
    ]
    for kind in CLASSES
}
# A noun fits an entity's class if `class_fit` is at least this.
FITS = 0.2


def class_fit(semantic_class: str, shares: Sequence[float]) -> float:
    """From 0 to 1: how well an entity's class suits a word with these shares of `CLASSES`."""
    return sum(a * share for a, share in zip(_AFFINITY[semantic_class], shares, strict=True))


def only(semantic_class: str) -> list[float]:
    return [float(each == semantic_class) for each in CLASSES]


def is_trader(noun: str) -> bool:
    """A retailer or a carmaker, which may be a person or a firm whatever a dictionary says."""
    return noun.rpartition(" ")[2] in TRADER_NOUNS or noun.endswith(MAKER_ENDINGS)


def noun_fit(semantic_class: str, noun: str, shares: Sequence[float]) -> float:
    fit = class_fit(semantic_class, shares)
    return max(fit, 0.5) if semantic_class == "organisation" and is_trader(noun) else fit
