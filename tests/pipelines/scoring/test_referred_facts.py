"""From articles to facts, features and commands, through the real build."""

import pytest

from coref_features.service import FeatureService
from kb.knowledge_base import KnowledgeBase

BANKS = "Quill Tarvane Orsk Pellam Vantry Koslin Dunmere Halvik Brannock Selwyn Ostrava Kettle"
TEXT = (
    "{0} is a bank in Ohio. The lender was founded in 1901. The bank has grown since. "
    "It bought a lender in Iowa, and the lender's debts rose. The budget was cut. "
    "Its budget is now small."
)
ARTICLES = {name: TEXT.format(name) for name in BANKS.split()}


@pytest.fixture(scope="module")
def kb(build_kb):
    return build_kb(ARTICLES)


def referred(kb, term, **options):
    with KnowledgeBase(kb) as knowledge:
        sections = knowledge.entry(term, **options).sections
    found = (each for each in sections if each.relation == "referred" and not each.reverse)
    return {fact.other: fact for section in found for fact in section.facts}


def test_a_name_is_referred_to_by_its_type_and_not_by_what_it_owns(kb):
    facts = referred(kb, "Quill")
    assert "budget" not in facts
    assert facts["bank"].confidence > 0.8
    assert facts["bank"].example.sentence == "The bank has grown since."


def test_what_a_type_owns_is_far_less_likely_to_be_it(kb):
    """So small a corpus has no thesaurus, which leaves both doubtful."""
    facts = referred(kb, "bank", min_confidence=0.0001)
    assert facts["lender"].count == 2 * len(ARTICLES)
    assert facts["lender"].confidence > 3 * facts["budget"].confidence


def test_corrections_add_and_block(build_kb, tmp_path):
    lines = ["add\treferred\tQuill\tgroup", "block\treferred\tOrsk\tbank"]
    (path := tmp_path / "corrections.tsv").write_text("\n".join(lines) + "\n")
    kb = build_kb(ARTICLES, resources={"corrections": [str(path)]})
    assert referred(kb, "Quill")["group"].confidence == 1
    assert "bank" not in referred(kb, "Orsk")
    with FeatureService(kb, groups=["referred"]) as service:
        found = service.features([("Quill", "the group"), ("Orsk", "the bank")])
    assert found["referred_best"].tolist() == [1, 0]
