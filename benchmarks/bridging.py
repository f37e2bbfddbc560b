"""Bridging on GUM's `Bridge=` links: with the anaphors given, and from the words alone.

python -m benchmarks.bridging [--model accurate]

An anchor is right if it has the head of any mention of the gold anchor's entity.
"""

from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks import coreference_data as data
from coref_features.resolver import formats
from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging import bridge
from coref_features.resolver.bridging.model import Bridger, shipped
from coref_features.resolver.bridging.training import Case
from coref_features.resolver.encoder.detector import EncoderDetector
from coref_features.resolver.encoder.recording import encodings_of
from coref_features.resolver.knowledge.service import open_service
from coref_features.resolver.learning.boosting import Groups

BASELINES = {
    "Nearest mention": lambda columns: -columns["rank"],
    "Most salient entity": lambda columns: columns["salience"],
    "Most mentioned entity": lambda columns: columns["mentions"],
}


def encoder_of(model):
    return model.detector.encoder if isinstance(model.detector, EncoderDetector) else None


def resolved_cases(path, resolver, encoder):
    """Each document's resolution, and its gold links among the phrases of that."""
    found = []
    for (parsed, _), gold in zip(data.parsed_corpus(path), formats.read(path), strict=True):
        resolution, encodings = resolver.resolve(parsed), encoder and encodings_of(encoder, parsed)
        found.append((resolution, Case.of(resolution, gold.bridges, encodings)))
    return found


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


def right_anchors(cases, labelled, bridger):
    """The same for a model, which may read each document's encodings."""
    return np.array(
        [
            right[Groups(o.pairs[:, 1]).rank(bridger.rank(case.evidence(None), o)) == 0].sum()
            for case, (o, right) in zip(cases, labelled, strict=True)
        ]
    )


def link_counts(case, links):
    """How many links there are, how many start from a gold anaphor, and how many are right."""
    row = {phrase.span: row for row, phrase in enumerate(case.setting.phrases)}
    anchors = [(row[link.antecedent], case.gold.get(row[link.anaphor])) for link in links]
    anaphoric = [found in gold for found, gold in anchors if gold is not None]
    return len(links), len(anaphoric), sum(anaphoric)


def resampled(size):
    """How often each document is drawn, in each of many samples."""
    return np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), 10_000)


def gain(ours, theirs, anaphors):
    """In points of accuracy, with a 95% interval from resampling the documents."""
    weights = resampled(len(anaphors))
    gains = 100 * (weights @ (ours - theirs)) / np.maximum(weights @ anaphors, 1)
    low, high = np.quantile(gains, [0.025, 0.975])
    return f"{100 * (ours - theirs).sum() / anaphors.sum():+.1f} ({low:+.1f} to {high:+.1f})"


def report_given(cases, bridger, service):
    labelled = [case.given(service) for case in cases]
    anaphors = np.array([case.anaphors for case in cases])
    right = {name: right_choices(labelled, score) for name, score in BASELINES.items()}
    baseline = max(right.values(), key=sum)
    right["Model"] = right_anchors(cases, labelled, bridger)
    data.print_header("Anaphors given", "Accuracy", "Over the best baseline")
    for name, counts in right.items():
        over = "–" if name in BASELINES else gain(counts, baseline, anaphors)
        data.print_row(name, 100 * counts.sum() / anaphors.sum(), over)
    reachable = sum(len(set(options.pairs[right, 1])) for options, right in labelled)
    print(f"\nOf {anaphors.sum()} anaphors, {reachable} have a right anchor as a candidate.\n")


def report_found(found, bridger, service):
    counts = np.array(
        [
            (case.anaphors, *link_counts(case, bridge(one, service, bridger, case.encodings)))
            for one, case in found
        ]
    )
    gold, linked, anaphoric, right = counts.sum(axis=0).tolist()
    data.print_header("From the words alone", "Gold", "Found", "Right", "Precision", "Recall", "F1")
    for name, hits in [("Links", right), ("Anaphors", anaphoric)]:
        shares = hits / max(linked, 1), hits / max(gold, 1), 2 * hits / max(linked + gold, 1)
        data.print_row(name, gold, linked, hits, *(100 * share for share in shares))
    golds, links, _, rights = (resampled(len(counts)) @ counts).T
    print()
    for name, totals in [("precision", links), ("recall", golds)]:
        low, high = np.quantile(100 * rights / np.maximum(totals, 1), [0.025, 0.975])
        print(f"The links' {name} is {low:.1f} to {high:.1f}, by a 95% interval.")


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--split", default="test", help="test, or dev while tuning")
    parser.add_argument("--bridger", type=Path, help="by default, the one that ships for --model")
    arguments = parser.parse_args()
    path, model = arguments.data / f"coref/gum-{arguments.split}.conllu.gz", data.model(arguments)
    with closing(open_service(arguments.kb)) as service:
        found = resolved_cases(path, Resolver(service, model=model), encoder_of(model))
        cases = [case for _, case in found]
        chosen = arguments.bridger
        bridger = Bridger.load(chosen) if chosen else shipped(cases[0].encodings)
        report_given(cases, bridger, service)
        report_found(found, bridger, service)


if __name__ == "__main__":
    main()
