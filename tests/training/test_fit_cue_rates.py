import gzip

import pytest

from extractors.base.errors import InputError
from kb.schema.profiles import CLASSES
from kb.store import open_store
from pipelines.scoring.profiles.cues import NAME_RATES
from tests.support import ROOT
from training.fit_cue_rates import measure


def measured(packed, folder, fewest_uses):
    path = folder / "kb.sqlite"
    path.write_bytes(gzip.decompress((ROOT / "tests" / packed).read_bytes()))
    with open_store(path) as store, store.snapshot() as snapshot:
        return measure(snapshot.connection, False, fewest_uses)


def test_a_rate_is_the_mean_over_the_nouns_of_a_class(tmp_path):
    """The people are "sailor", "carpenter" and "gull", whose first sense in WordNet is a dupe.

    Only "sailor" takes "who", in one of its four uses.
    """
    rates = measured("released/stored/harbour.sqlite.gz", tmp_path, 2)
    who = dict(zip(CLASSES, rates[list(NAME_RATES).index("who")], strict=True))
    assert who["person"] == pytest.approx(10_000 * (1 / 4 + 0 + 0) / 3)
    assert who["thing"] == 0


def test_it_needs_wordnet_and_frequent_terms(tmp_path):
    with pytest.raises(InputError, match="no WordNet"):
        measured("kb/frozen/format-1.sqlite.gz", tmp_path, 2)
    with pytest.raises(InputError, match="used 100 times"):
        measured("released/stored/harbour.sqlite.gz", tmp_path, 100)
