"""Why a description was tied to a chain: the score shared out, and the facts under it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from coref_features import results
from coref_features.resolver.descriptions.knowledge import FITS, GROUPS, corrected_odds
from coref_features.resolver.document import Mention, Reason
from coref_features.resolver.learning.boosting import Columns, Floats, Trees, row_count

_LEAST_WEIGHT = 0.25
_MOST_FACTS = 3
# A column's theme follows from its first word. Any other tells of salience.
_THEMES = {"anaphor": "form", "pairs": "pairs", "uses": "uses", "own": "own"} | dict.fromkeys(
    ("fit", "loose", "noun", "modifier", "class", *GROUPS), "fit"
)

Values = Mapping[str, float]


def weights_of(models: Sequence[Trees], columns: Columns) -> dict[str, Floats]:
    """The share of each row's score that each theme accounts for, in log odds."""
    weights = {theme: np.zeros(row_count(columns)) for theme in (*_THEMES.values(), "salience")}
    for trees in models:
        for name, shares in zip(trees.names, trees.contributions(columns).T, strict=True):
            weights[_THEMES.get(name.partition("_")[0], "salience")] += shares
    return weights | {"fit": weights["fit"] + corrected_odds(columns)}


def reasons(
    name: Mention,
    description: Mention,
    values: Values,
    weights: Values,
    facts: Sequence[results.Reason],
) -> tuple[Reason, ...]:
    """The weightiest first. Only what favours the link is given, and always at least one."""
    statements = {
        "fit": _fit(description, values, facts),
        "salience": Reason(_salience(name, description, values)),
        "form": Reason(f"a phrase like “{description.text}” often refers back to a name"),
        "pairs": Reason(f"the pair scorer gives this chain {values['pairs_with_indirect']:.0%}"),
        "uses": Reason(f"the text's other uses of “{description.head.lower}” point to it too"),
    }
    found = [
        Reason(reason.statement, round(weights[theme], 2), reason.evidence)
        for theme, reason in statements.items()
        if reason and (theme != "uses" or values["uses_before"] > 0 or values["uses_after"] > 0)
    ]
    first, *others = sorted(found, key=lambda reason: -(reason.weight or 0))
    return (first, *(each for each in others if (each.weight or 0) >= _LEAST_WEIGHT))


def _fit(description: Mention, values: Values, facts: Sequence[results.Reason]) -> Reason | None:
    """Of the service's reasons, only those behind a feature that the model saw in favour."""
    used = [fact for fact in facts if any(values.get(name, 0) > 0 for name in fact.features)]
    direct = sorted((f for f in used if f.direct), key=lambda fact: fact.group != "corrected")
    noun = description.head.lower
    if not direct and values["noun_heads_name"] + values["noun_said_of_it"]:
        return Reason(f"the text calls it by the noun “{noun}”")
    if not used:
        return None
    first, *others = (direct or used[:1])[:_MOST_FACTS]
    return Reason(first.statement, evidence=tuple(filter(None, _evidence(first, others))))


def _evidence(first: results.Reason, others: Sequence[results.Reason]) -> Iterator[str]:
    yield first.detail
    yield " → ".join(first.path)
    yield from (f"“{example.text}” ({example.document})" for example in first.examples[:2])
    yield from (fact.statement for fact in others)


def _salience(name: Mention, description: Mention, values: Values) -> str:
    sentences = description.sentence - name.sentence
    where = {0: "in the same sentence", 1: "in the sentence before"}
    said = [f"the antecedent is {where.get(sentences, f'{sentences} sentences back')}"]
    if values["opens_text"]:
        said.append("its chain has the text's opening subject")
    if values["fit"] >= FITS and not values["fit_rivals"]:
        said.append("no other candidate fits")
    return ", and ".join(said)
