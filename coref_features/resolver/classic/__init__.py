"""The classic resolvers, over the same mentions, filters and knowledge as the default one.

To add a pronoun resolver, write a `Ranking` and list it in `RANKINGS`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from coref_features.resolver.algorithm import AlgorithmInput
from coref_features.resolver.classic import (
    centering,
    cluster_ranking,
    cogniac,
    dagan_itai,
    hobbs,
    kennedy_boguraev,
    lappin_leass,
    mitkov,
    recency,
    soon,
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
}
RERANKED = "+dagan-itai"
_OVER_SHORTLISTS = {"tournament": tournament, "cluster-ranking": cluster_ranking}
TRAINED = ("soon", *_OVER_SHORTLISTS)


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
        if name == "soon":
            trees = soon.fit(examples, service)
        else:
            trees = (
                _OVER_SHORTLISTS[name].fit(shortlists, seed, threads) if shortlists else Trees("")
            )
        models[_key(name, service is not None)] = trees.text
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


def _pronouns(ranking: Ranking, given: AlgorithmInput) -> list[Link]:
    return Discourse(given.parsed, given.mentions, given.service).resolve(ranking)


def _descriptions(given: AlgorithmInput) -> list[Link]:
    return vieira_poesio.resolve(Discourse(given.parsed, given.mentions, given.service))


ALGORITHMS: dict[str, Callable[[AlgorithmInput], list[Link]]] = {
    **{name: partial(_pronouns, ranking) for name, ranking in RANKINGS.items()},
    "dagan-itai": partial(_pronouns, dagan_itai.over(lappin_leass.rank)),
    "vieira-poesio": _descriptions,
    **{name: partial(_trained, name) for name in TRAINED},
}
NAMES = tuple(ALGORITHMS)
ALGORITHMS |= {
    name + RERANKED: partial(_pronouns, dagan_itai.over(ranking))
    for name, ranking in RANKINGS.items()
}
