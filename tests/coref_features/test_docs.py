import re

from benchmarks.feature_examples import described
from coref_features import limits
from coref_features.groups import GROUPS
from tests.support import ROOT

FEATURES = [f for group in GROUPS.values() for f in (*group.pair_features, *group.mention_features)]


def test_the_docs_list_exactly_the_features():
    pages = (ROOT / "docs" / name for name in ("features.md", "stated.md"))
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    rows = re.findall(rf"^(\| `(?:{'|'.join(GROUPS)})_.*\|) \S+ \|$", text, re.MULTILINE)
    assert sorted(rows) == sorted(map(described, FEATURES)), "see benchmarks/feature_examples.py"


def test_the_docs_state_the_limits():
    text = (ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        assert not name.isupper() or f"| {value:,} " in text, name
