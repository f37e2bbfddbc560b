"""One pair is computed as plain numbers and many as arrays. Both must give the same bits."""

import itertools

import numpy as np
import pytest

from coref_features.mentions import Mention
from coref_features.service import FeatureService
from kb.store import open_store
from tests.fixtures.features import FACTS

MENTIONS = [
    *("Bach", "Handel", "Toyota", "Microsoft", "the United States", "America", "France", "Mumbai"),
    *("Chennai", "the composer", "the Japanese automaker", "the German company", "the firm"),
    *("the Redmond software company", "the French city", "the British city", "a novel"),
    *("the book", "a car", "the automobile", "the wheel", "a king", "the queen", "a poodle"),
    *("the dog", "a doctor", "the patient", "the bird", "the blorptex", "they", "he"),
    Mention("Tesla", entity_type="ORG"),
    Mention("Ford", entity_type="PERSON"),
    Mention("the government", verb="impose", role="subject"),
    Mention("it", verb="collect", role="subject"),
    *(Mention("he", verb=verb, role="object") for verb in ("arrest", "detain", "charge")),
]


def both_ways(service, mentions):
    pairs = list(itertools.product(mentions, repeat=2))
    together = service.features(pairs)
    alone = np.vstack([service.features([pair]).values for pair in pairs])
    np.testing.assert_array_equal(alone, together.values)
    return together


def test_on_the_starter(monkeypatch):
    monkeypatch.delenv("COREFKB_KB", raising=False)
    with open_store() as store, FeatureService(store) as service:
        matrix = both_ways(service, MENTIONS)
    # Unknown on both ways would show nothing.
    for group in ("wordnet", "agreement", "context", "referred", "roles"):
        silent = [n for n in matrix.names if n.startswith(group) and not (matrix[n] > 0).any()]
        assert not silent


def test_on_the_primer_with_its_correction(primer):
    terms = dict.fromkeys(word for fact in FACTS for word in (fact[0], fact[2]))
    matrix = both_ways(primer, [*list(terms)[:20], "Handel", "the bird", "Mumbai", "Chennai"])
    assert np.nanmax(matrix["wikipedia_taxonomy_path"]) == 1


@pytest.mark.parametrize("size", [2, 16, 17])
def test_no_batch_changes_a_value(primer, size):
    pairs = list(itertools.pairwise(MENTIONS))
    whole = primer.features(pairs).values
    np.testing.assert_array_equal(primer.features(pairs[:size]).values, whole[:size])
