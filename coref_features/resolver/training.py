"""Training a resolver on annotated documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from coref_features.resolver import classic, metrics
from coref_features.resolver.algorithm import AlgorithmInput, mention_pair
from coref_features.resolver.descriptions.stage import DescriptionLinker
from coref_features.resolver.document import Chain
from coref_features.resolver.encoder.training import EncoderTraining
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.knowledge.service import Service, offered_features, scorer_features
from coref_features.resolver.linking.chains import Linker, chains_of
from coref_features.resolver.linking.clustering import LinkThresholds
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.linking.encoder_scorer import EncoderScorer
from coref_features.resolver.linking.scorer import PairScorer
from coref_features.resolver.linking.training import Trainer
from coref_features.resolver.linking.tree_scorer import TreeScorer
from coref_features.resolver.mentions.detection import Annotated, fit_detector
from coref_features.resolver.mentions.detector import Detector
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.model import Model
from extractors.base.errors import InputError

_THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5)
_HELD_OUT = 8  # one document in so many, where no development data is given
# A corpus marks singletons if this share of its chains are such; a stray few are slips.
_SINGLETON_SHARE = 0.1
# The description stage has conventions of its own. It is left out if it costs more CoNLL points.
_STAGE_TOLERANCE = 0.5


def train(
    documents: Sequence[Annotated],
    development: Sequence[Annotated] | None = None,
    *,
    service: Service | None = None,
    algorithms: Sequence[str] = (),
    accurate: EncoderTraining | None = None,
    seed: int = 0,
    threads: int = 1,
    progress: Callable[[str], None] = lambda _: None,
) -> Model:
    """Train without knowledge and, given a service, with it too.

    `algorithms` names those of the classic ones that learn, to be trained beside the default.
    With `accurate`, the trees are trained over an encoder.
    """
    if unknown := [name for name in algorithms if name not in classic.TRAINED]:
        raise InputError(f"cannot train {unknown[0]!r}. Choose from {', '.join(classic.TRAINED)}.")
    if development is None:
        documents, development = _split(documents)
    chains = [chain for _, of_document in documents for chain in of_document]
    if not any(len(chain) > 1 for chain in chains):
        raise InputError("the training documents have no chain of two mentions or more.")
    if not any(of_document for _, of_document in development):
        raise InputError("the development documents have no chains to choose a threshold on.")
    singletons = sum(len(chain) == 1 for chain in chains) > _SINGLETON_SHARE * len(chains)
    detector: Detector
    if accurate:
        detector, examples = accurate.without(development).fit(documents, seed, threads, progress)
    else:
        progress("mentions")
        detector, examples = fit_detector(documents, seed, threads)
    progress("the development documents")
    tables = list(detector.find_all([parsed for parsed, _ in development]))
    keys = [chains for _, chains in development]
    kind = EncoderScorer if accurate else TreeScorer
    about: dict[str, Any] = {
        "documents": len(documents),
        "words": sum(len(parsed.tokens) for parsed, _ in documents),
        "development_documents": len(development),
        "development_conll_f1": {},
        "seed": seed,
    }

    classics: dict[str, str] = {}

    def fit(label: str, source: Service | None) -> Linker:
        trainer = Trainer(kind, source, seed, threads, lambda stage: progress(f"{label}: {stage}"))
        fitted, shortlists = trainer.fit(examples)
        for name in algorithms:
            trainer.progress(name)
            classics.update(classic.fit([name], examples, shortlists, source, seed, threads))
        trainer.progress("thresholds")
        linker, f1 = choose_thresholds(fitted, source, tables, keys, singletons)
        about["development_conll_f1"][label] = round(100 * f1, 2)
        return linker

    plain = fit("without knowledge", None)
    model = Model(detector, plain, singletons=singletons, classic=classics, about=about)
    if service is None:
        return model
    names, version, about["knowledge_build"] = offered_features(service)
    informed = fit("with knowledge", service)
    model = replace(
        model, informed=informed, features=scorer_features(names), feature_version=version
    )
    progress("the description stage")
    staged = replace(model, descriptions=DescriptionLinker.shipped(kind.kind))
    f1 = round(100 * _conll_f1(staged, service, tables, keys), 2)
    if f1 < about["development_conll_f1"]["with knowledge"] - _STAGE_TOLERANCE:
        return model
    about["development_conll_f1"]["with knowledge"] = f1
    return staged


def _conll_f1(
    model: Model, service: Service, tables: Sequence[MentionTable], keys: Sequence[Sequence[Chain]]
) -> float:
    given = (AlgorithmInput(table, model, service, adds_mentions=True) for table in tables)
    found = [chains_of(each.table, mention_pair(each), model.singletons) for each in given]
    return metrics.score(metrics.count_documents(keys, found))["conll"].f1


def choose_thresholds(
    fitted: PairScorer,
    service: Service | None,
    tables: Sequence[MentionTable],
    keys: Sequence[Sequence[Chain]],
    singletons: bool,
) -> tuple[Linker, float]:
    """The linker with the thresholds that do best on the development data, and its CoNLL F1."""
    f1 = _try_thresholds(fitted, service, tables, keys, singletons)

    def with_neighbours(thresholds: LinkThresholds) -> float:
        """A lone peak on a few documents is luck, so average each setting with its neighbours."""
        i, j = map(_THRESHOLDS.index, thresholds)
        near = list(product(_THRESHOLDS[max(i - 1, 0) : i + 2], _THRESHOLDS[max(j - 1, 0) : j + 2]))
        return sum(f1[LinkThresholds(*each)] for each in near) / len(near)

    best = max(f1, key=with_neighbours)
    return Linker(fitted, best), f1[best]


def _try_thresholds(
    fitted: PairScorer,
    service: Service | None,
    tables: Sequence[MentionTable],
    keys: Sequence[Sequence[Chain]],
    singletons: bool,
) -> dict[LinkThresholds, float]:
    documents = []
    for table in tables:
        knowledge = DocumentKnowledge(table, service) if service and len(table) else None
        documents.append((table, fitted.score(table, knowledge), Constraints(table, knowledge)))
    f1 = {}
    for thresholds in map(LinkThresholds._make, product(_THRESHOLDS, repeat=2)):
        linker = Linker(fitted, thresholds)
        found = [chains_of(each[0], linker.links(*each), singletons) for each in documents]
        f1[thresholds] = metrics.score(metrics.count_documents(keys, found))["conll"].f1
    return f1


def _split(documents: Sequence[Annotated]) -> tuple[list[Annotated], list[Annotated]]:
    annotated = [document for document in documents if document[1]]
    if len(annotated) < 2:
        raise InputError(
            "training needs two documents with chains at least: one to learn from, and one to "
            "choose the threshold on."
        )
    held_out = annotated[::-_HELD_OUT]
    held = {id(document) for document in held_out}
    return [document for document in documents if id(document) not in held], held_out
