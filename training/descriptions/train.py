"""Trains the shipped model of the description stage.

    python -m training.descriptions.train --kb heldout.sqlite

The knowledge base is the starter built without the files that `texts.FILES` lists, so that no
example finds facts from its own document there. The examples are of five kinds: descriptions that
a language model labelled, those of GUM's training part, and three kinds made by substitution.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks import coreference_data as data
from benchmarks.descriptions import layer_of
from coref_features.resolver.descriptions.scoring import (
    PRIOR,
    SHIPPED,
    Combination,
    DescriptionModel,
    PairChances,
    first_columns,
    pair_chances,
    second_columns,
)
from coref_features.resolver.document import ParsedDocument
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.learning.boosting import Trees
from coref_features.resolver.learning.folds import cross_fit
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.model import Model, load_model
from coref_features.service import FeatureService
from kb.knowledge_base import KnowledgeBase
from training.descriptions import examples, fitting, substitution
from training.descriptions.examples import Example, Rows
from training.descriptions.texts import FILES, texts

# How many texts of each file are read, and how many of the first of those have labels.
READ = {"news": 1700, "lead": 2200, "article": 70}
LABELLED = {"news": 450, "lead": 650, "article": 70}
MADE = {"described_name": 1200, "described_noun": 300, "invented": 900}
INVENTED_NAMES = 1500
# Encoding is dear, so the accurate model's combination sees one labelled text in so many.
ONE_IN = {"fast": 1, "accurate": 2}
# The chances to link and to unlink. On the development data, their neighbours do about as well.
THRESHOLDS = {"fast": (0.45, 0.15), "accurate": (0.45, 0.15)}
FOLDS = 4


class Resolved(NamedTuple):
    """A labelled text, as one of the shipped models resolves it."""

    rows: Rows
    chances: PairChances


def parsed(folder: Path) -> tuple[list[Example], list[ParsedDocument]]:
    """The labelled texts, and the others."""
    labels = examples.read_labels()
    labelled, others = [], []
    for source in FILES:
        chosen = texts(folder, source)[: READ[source]]
        parses = data.parsed_texts([text for _, text in chosen])
        for (id, _), parse in zip(chosen[: LABELLED[source]], parses, strict=False):
            labelled += [examples.labelled(parse, labels[id])] if id in labels else []
        others += parses[LABELLED[source] :]
    return labelled, others


def nouns_of(labelled: Iterable[Example]) -> Counter[str]:
    """In how many texts each noun refers to something earlier."""
    return Counter(
        noun
        for parse, answers in labelled
        for noun in sorted({parse.tokens[head].lower for head in answers if answers[head]})
        if noun.isalpha()
    )


def made(
    make: Callable[[ParsedDocument], Example | None],
    parses: Sequence[ParsedDocument],
    count: int,
    rng: random.Random,
) -> list[Example]:
    return list(islice(filter(None, map(make, rng.sample(parses, len(parses)))), count))


def plain_rows(found: Iterable[Example], service: FeatureService) -> Iterator[Rows]:
    """The first model needs only the chains of names and pronouns, so the cheapest will do."""
    model = load_model()
    for example in found:
        table = model.detector.find(example.parsed)
        links = model.plain.links(table, model.plain.scorer.score(table, None), Constraints(table))
        if rows := examples.rows_of(example, table, links, service, every=False):
            yield rows


def resolved(
    found: Sequence[Example], model: Model, service: FeatureService
) -> list[Resolved | None]:
    assert model.informed
    results = []
    for example, table in zip(
        found, model.detector.find_all([e.parsed for e in found]), strict=True
    ):
        knowledge = DocumentKnowledge(table, service, model.features) if len(table) else None
        scored = model.informed.scorer.score(table, knowledge)
        links = model.informed.links(table, scored, Constraints(table, knowledge))
        rows = examples.rows_of(example, table, links, service, every=True)
        results.append(rows and Resolved(rows, pair_chances(rows.phrases, table, scored)))
    return results


def fit_first(
    labelled: Sequence[Resolved | None], others: Sequence[Rows], rng: random.Random
) -> tuple[Trees, list[Trees]]:
    """The first model, and for each labelled text one that has not seen it."""
    own = [each and (each.rows, fitting.training_columns(each.rows, rng)) for each in labelled]
    rest = [(rows, fitting.training_columns(rows, rng)) for rows in others]
    return cross_fit(
        own,
        lambda some: fitting.fit(*zip(*filter(None, some), *rest, strict=True), fitting.FIRST),
        FOLDS,
    )


def fit_second(labelled: Sequence[Resolved | None], unseen: Sequence[Trees]) -> Trees:
    rows, columns, offsets = [], [], []
    for each, first in zip(labelled, unseen, strict=True):
        if each:
            scores = PRIOR + first.score(first_columns(each.rows.candidates))
            rows.append(each.rows)
            columns.append(
                second_columns(each.rows.phrases, each.rows.candidates, scores, each.chances)
            )
            offsets.append(scores)
    return fitting.fit(rows, columns, fitting.SECOND, offsets)


def _note(stage: str) -> None:
    print(f"[{time.process_time():5.0f} s] {stage}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    rng = random.Random(0)
    labelled, parses = parsed(arguments.data)
    gum = data.parsed_corpus(arguments.data / "coref" / "gum-train-open.conllu.gz")
    nouns = nouns_of(labelled)
    names = substitution.invented_names(sorted(nouns), INVENTED_NAMES, rng)
    notes = list(substitution.notes_on(names, rng))
    with (
        KnowledgeBase(arguments.kb) as kb,
        FeatureService(kb) as service,
        layer_of(notes, arguments.kb) as layer,
        FeatureService(layer) as with_notes,
    ):
        others = list(plain_rows(examples.annotated(gum), service))
        substituter = substitution.Substituter(kb, nouns, names, rng)
        for kind, count in MADE.items():
            found = made(getattr(substituter, kind), parses, count, rng)
            others += plain_rows(found, with_notes if kind == "invented" else service)
            _note(f"{len(found)} examples: {kind}")
        models = {name: data.model(argparse.Namespace(model=name)) for name in ONE_IN}
        by_model = {
            name: resolved(labelled[::n], models[name], service) for name, n in ONE_IN.items()
        }
        _note(f"{len(labelled)} labelled texts")
    first, unseen = fit_first(by_model["fast"], others, rng)
    combinations = {
        models[name].plain.scorer.kind: Combination(
            fit_second(by_model[name], unseen[::n]), *THRESHOLDS[name]
        )
        for name, n in ONE_IN.items()
    }
    DescriptionModel(first, combinations).save(arguments.output)
    _note(f"wrote {arguments.output}")


if __name__ == "__main__":
    main()
