"""The analyser's shipped model, on GUM's development part. Floors are just under the measure."""

import pytest

from benchmarks.tagger import accuracy
from tests.support import shared


@pytest.mark.slow
def test_tags_and_lemmas_on_gum():
    _, tags, lemmas = accuracy(shared("data/coref/gum-dev.conllu.gz"))
    assert tags >= 0.97
    assert lemmas >= 0.983
