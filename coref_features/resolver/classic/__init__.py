"""The classic resolvers, over the same mentions, filters and knowledge as the default one.

To add a pronoun resolver, write a `Ranking` and list it in `RANKINGS`.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from coref_features.resolver.algorithm import AlgorithmInput
from coref_features.resolver.classic import (
    centering,
    cluster_ranking,
    cogniac,
    dagan_itai,
    ge,
    hobbs,
    kameyama,
    kehler,
    kennedy_boguraev,
    lappin_leass,
    mitkov,
    nasukawa,
    recency,
    sidner,
    soon,
    strube,
    tournament,
    vieira_poesio,
)
from coref_features.resolver.classic.discourse import Discourse, Ranking
from coref_features.resolver.classic.shortlists import Shortlist
from coref_features.resolver.document import Link
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.learning.boosting import Trees
from coref_features.resolver.mentions.detection import LabelledMentions
from extractors.base.errors import InputError

RANKINGS: dict[str, Ranking] = {
    "most-recent": recency.rank,
    "hobbs": hobbs.rank,
    "lappin-leass": lappin_leass.rank,
    "kennedy-boguraev": kennedy_boguraev.rank,
    "mitkov": mitkov.rank,
    "cogniac": cogniac.rank_precisely,
    "cogniac-all": cogniac.rank_all,
    "centering": centering.rank_by_transition,
    "left-right-centering": centering.rank_left_right,
    "sidner": sidner.rank,
    "s-list": strube.rank,
    "nasukawa": nasukawa.rank,
}
RERANKED = "+dagan-itai"
_OVER_SHORTLISTS = {"tournament": tournament, "cluster-ranking": cluster_ranking}


class _Statistical(NamedTuple):
    """A model whose few parameters are JSON."""

    fit: Callable[[Sequence[LabelledMentions], Service | None], str]
    resolve: Callable[[Discourse, Any], list[Link]]


STATISTICAL = {
    "ge": _Statistical(ge.fit, ge.resolve),
    **{
        name: _Statistical(
            partial(kehler.fit, merging=merging), partial(kehler.resolve, merging=merging)
        )
        for name, merging in [("kehler", False), ("kehler-merging", True)]
    },
}
# Their parameters, for a model that was not trained with them.
SHIPPED = Path(__file__).with_name("english.json")
TRAINED = (*STATISTICAL, "soon", *_OVER_SHORTLISTS)


def fit(
    names: Iterable[str],
    examples: Sequence[LabelledMentions],
    shortlists: Sequence[Shortlist],
    service: Service | None,
    seed: int = 0,
    threads: int = 1,
) -> dict[str, str]:
    """The text of each named algorithm's model, under its key in `Model.classic`."""
    models = {}
    for name in names:
        if name in STATISTICAL:
            text = STATISTICAL[name].fit(examples, service)
        elif name == "soon":
            text = soon.fit(examples, service).text
        else:
            text = _OVER_SHORTLISTS[name].fit(shortlists, seed, threads).text if shortlists else ""
        models[_key(name, service is not None)] = text
    return models


def _key(name: str, informed: bool) -> str:
    return f"{name}-{'informed' if informed else 'plain'}"


_trees = lru_cache(maxsize=6)(Trees)


def _trained(name: str, given: AlgorithmInput) -> list[Link]:
    model, linker = given.model, given.linker
    informed = linker is model.informed
    if _key(name, informed) not in model.classic:
        raise InputError(f"this model has no {name}. Train it with `--algorithm {name}`.")
    trees = _trees(model.classic[_key(name, informed)])
    if not given.mentions:
        return []
    if name == "soon":
        return soon.resolve(given.table, trees, given.service if informed else None)
    scored = linker.scorer.score(given.table, given.knowledge)
    return _OVER_SHORTLISTS[name].resolve(given.table, scored.second, trees) if scored else []


@cache
def _shipped() -> dict[str, Any]:
    return json.loads(SHIPPED.read_text(encoding="utf-8"))


def _statistical(name: str, given: AlgorithmInput) -> list[Link]:
    service, informed = given.service, given.linker is given.model.informed
    if text := given.model.classic.get(_key(name, informed)):
        parameters, service = json.loads(text), service if informed else None
    else:
        parameters = _shipped()[_key(name, service is not None)]
    return STATISTICAL[name].resolve(Discourse(given.parsed, given.mentions, service), parameters)


def _pronouns(ranking: Ranking, given: AlgorithmInput) -> list[Link]:
    return Discourse(given.parsed, given.mentions, given.service).resolve(ranking)


def _by_rule(resolve: Callable[[Discourse], list[Link]], given: AlgorithmInput) -> list[Link]:
    return resolve(Discourse(given.parsed, given.mentions, given.service))


ALGORITHMS: dict[str, Callable[[AlgorithmInput], list[Link]]] = {
    **{name: partial(_pronouns, ranking) for name, ranking in RANKINGS.items()},
    "dagan-itai": partial(_pronouns, dagan_itai.over(lappin_leass.rank)),
    "kameyama": partial(_by_rule, kameyama.resolve),
    "vieira-poesio": partial(_by_rule, vieira_poesio.resolve),
    **{name: partial(_statistical if name in STATISTICAL else _trained, name) for name in TRAINED},
}
NAMES = tuple(ALGORITHMS)
ALGORITHMS |= {
    name + RERANKED: partial(_pronouns, dagan_itai.over(ranking))
    for name, ranking in RANKINGS.items()
}
