"""The chance that a replacement names the right thing: a logistic regression for each model.

A link's own score is too high for this, since several links may lie between a pronoun and its name.
`training/fit_replacements.py` fits the weights.
"""

import json
import math
from functools import cache
from pathlib import Path

from coref_features.resolver.document import Kind
from coref_features.resolver.mentions.keys import family_of
from coref_features.resolver.output.referents import Referent

WEIGHTS = Path(__file__).with_suffix(".json")
_SUREST = 0.995


def evidence(referent: Referent) -> dict[str, float]:
    mention, naming, path = referent.mention, referent.naming, referent.path
    family = family_of(mention) if mention.kind is Kind.PRONOUN else ""
    is_personal = family in ("he", "she")
    return {
        "bias": 1.0,
        "weakest_link": _log_odds(path.weakest),
        "own_link": _log_odds(path.first),
        "cost": min(path.cost, 3.0),
        "links": math.log(max(path.links, 1)),
        "is_name": bool(naming.words),
        "name_follows": naming.span.start > mention.span.start,
        "is_description": mention.kind is not Kind.PRONOUN,
        "is_they": family == "they",
        "is_he_or_she": is_personal,
        "is_possessive": mention.is_possessive,
        "person_for_thing": naming.is_person and family in ("it", "they"),
        "thing_for_person": is_personal and bool(naming.words) and not naming.is_person,
        "is_coordination": naming.mention.is_coordination,
    }


def chance(referent: Referent, scorer: str) -> float:
    weights = _weights()[scorer]
    odds = sum(weights[name] * value for name, value in evidence(referent).items())
    return 1 / (1 + math.exp(-odds))


def _log_odds(score: float) -> float:
    score = min(max(score, 1 - _SUREST), _SUREST)
    return math.log(score / (1 - score))


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))
