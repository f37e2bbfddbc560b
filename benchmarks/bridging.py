"""Bridging on GUM's `Bridge=` links: with the anaphors given, and from the words alone.

python -m benchmarks.bridging

An anchor is right if it has the head of any mention of the gold anchor's entity.
"""

from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks import coreference_data as data
from coref_features.resolver import formats
from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging import bridge
from coref_features.resolver.bridging.model import SHIPPED, Bridger, descriptions
from coref_features.resolver.bridging.training import Case, fit_anchors
from coref_features.resolver.knowledge.service import open_service
from coref_features.resolver.learning.boosting import Groups

BASELINES = {
    "Nearest mention": lambda columns: -columns["rank"],
    "Most salient entity": lambda columns: columns["salience"],
    "Most mentioned entity": lambda columns: columns["mentions"],
}


def resolved(path, resolver):
    pairs = zip(data.parsed_corpus(path), formats.read(path), strict=True)
    return [(resolver.resolve(parsed), gold.bridges) for (parsed, _), gold in pairs]


def right_choices(labelled, score):
    """For each document, how many anaphors have a right anchor scored highest."""
    return np.array(
        [
            right[Groups(options.pairs[:, 1]).rank(score(options.columns)) == 0].sum()
            if len(right)
            else 0
            for options, right in labelled
        ]
    )


def gain(ours, theirs, anaphors):
    """In points of accuracy, with a 95% interval from resampling the documents."""
    size = len(anaphors)
    weights = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), 10_000)
    gains = 100 * (weights @ (ours - theirs)) / np.maximum(weights @ anaphors, 1)
    low, high = np.quantile(gains, [0.025, 0.975])
    return f"{100 * (ours - theirs).sum() / anaphors.sum():+.1f} ({low:+.1f} to {high:+.1f})"


def report_given(cases, training, bridger, service):
    labelled = [case.given(service) for case in cases]
    anaphors = np.array([case.anaphors for case in cases])
    right = {name: right_choices(labelled, score) for name, score in BASELINES.items()}
    baseline = max(right.values(), key=sum)
    plain = fit_anchors([case.given(None) for case in training])
    without = right["Model, retrained without knowledge"] = right_choices(labelled, plain.score)
    model = right["Model"] = right_choices(labelled, bridger.anchors.score)
    data.print_header("Anaphors given", "Accuracy", "Over the best baseline")
    for name, counts in right.items():
        over = "–" if name in BASELINES else gain(counts, baseline, anaphors)
        data.print_row(name, 100 * counts.sum() / anaphors.sum(), over)
    reachable = sum(len(set(options.pairs[right, 1])) for options, right in labelled)
    print(
        f"\nKnowledge adds {gain(model, without, anaphors)}. Of {anaphors.sum()} anaphors, "
        f"{reachable} have a right anchor among their candidates.\n"
    )


def report_found(resolutions, cases, bridger, service):
    linked = anaphoric = right = 0
    for resolution, case in zip(resolutions, cases, strict=True):
        row = {phrase.span: row for row, phrase in enumerate(case.setting.phrases)}
        for link in bridge(resolution, service, bridger):
            linked += 1
            anaphoric += row[link.anaphor] in case.gold
            right += row[link.antecedent] in case.gold.get(row[link.anaphor], ())
    everything = sum(case.anaphors for case in cases)
    definite = sum(len(case.gold.keys() & descriptions(case.setting)) for case in cases)
    data.print_header("From the words alone", "Gold", "Found", "Right", "Precision", "Recall", "F1")
    for name, hits, gold in [
        ("Links, all", right, everything),
        ('Links, new phrases with "the"', right, definite),
        ('Anaphors, new phrases with "the"', anaphoric, definite),
    ]:
        shares = hits / max(linked, 1), hits / max(gold, 1), 2 * hits / max(linked + gold, 1)
        data.print_row(name, gold, linked, hits, *(100 * share for share in shares))


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--split", default="test", help="test, or dev while tuning")
    parser.add_argument("--bridger", type=Path, default=SHIPPED, help="the bridging model")
    arguments = parser.parse_args()
    folder, bridger = arguments.data / "coref", Bridger.load(arguments.bridger)
    with closing(open_service(arguments.kb)) as service:
        resolver = Resolver(service, model=arguments.model)
        found = resolved(folder / f"gum-{arguments.split}.conllu.gz", resolver)
        cases = [Case.of(*each) for each in found]
        training = [Case.of(*x) for x in resolved(folder / "gum-train-open.conllu.gz", resolver)]
        report_given(cases, training, bridger, service)
        report_found([resolution for resolution, _ in found], cases, bridger, service)


if __name__ == "__main__":
    main()
