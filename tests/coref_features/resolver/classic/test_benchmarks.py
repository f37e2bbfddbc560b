"""The benchmarks' own arithmetic, on documents small enough to check by eye."""

import numpy as np

from benchmarks import algorithms, bridging
from coref_features.resolver.bridging.training import Case
from coref_features.resolver.document import ResolvedDocument, Span
from coref_features.resolver.formats.records import GoldBridge
from coref_features.resolver.model import load_model


def test_pronoun_accuracy_counts_the_keys_anaphors(tree_of):
    model, parsed = load_model(), tree_of("Jenny put the cup on the plate and broke it.")
    cup, plate, it = Span(2, 4), Span(5, 7), Span(9, 10)
    tables, keys = [model.detector.accept(parsed, [cup, plate, it])], [[(cup, it)]]
    assert algorithms.measure("hobbs", tables, keys, model, None)[:2] == (100, 100)
    assert algorithms.measure("most-recent", tables, keys, model, None)[:2] == (0, 0)


def test_an_anaphor_that_is_no_noun_phrase_still_counts_against_every_method(tree_of):
    found = ResolvedDocument(tree_of("John bought a car. The wheel was loose."), ())
    car = (Span(2, 4),)
    case = Case.of(found, [GoldBridge(Span(5, 7), car), GoldBridge(Span(8, 9), car)])
    right = {
        name: bridging.right_choices([case.given(None)], score).tolist()
        for name, score in bridging.BASELINES.items()
    }
    assert (case.anaphors, right["Nearest mention"], right["Most salient entity"]) == (2, [1], [0])


def test_a_steady_gain_has_a_tight_interval():
    ours, theirs, anaphors = (np.full(5, n) for n in (3, 1, 10))
    assert bridging.gain(ours, theirs, anaphors) == "+20.0 (+20.0 to +20.0)"
