"""Pages and declared aliases over a stack, whose builds number their pages apart."""

import pytest

from corefkb import FeatureService, KnowledgeBase
from kb.read.wikipedia import AliasKind
from kb.store import open_store


@pytest.fixture
def mine(layer, atlas_file):
    """Its pages 0 and 1 are other pages in the base."""
    return layer(
        "mine",
        [("Elbonia", "instance", "place", 0.4)],
        on=[atlas_file],
        wiki_pages=[
            (0, "Republics", True, "republic", 0, None),
            (1, "Elbonia", False, None, None, None),
            (2, "Turkey", False, None, None, None),
        ],
        wiki_links=[(1, 0, True, 10)],
        aliases=[("elbonia", 1, 1, 2, 1.0), ("turkey", 2, 8, 1, 1.0), ("asia minor", 2, 2, 1, 1.0)],
    )


def test_a_path_runs_from_one_layers_graph_into_the_next(mine):
    with KnowledgeBase(mine) as kb:
        assert kb.score("isa", [("Elbonia", "Category:States")])[0] > 0.5
        assert kb.entry("Category:Republics").pages[0].members == ["Elbonia", "Turkey"]
    with FeatureService(mine) as service:
        found = service.features([("Elbonia", "the state"), ("Asia Minor", "Türkiye")])
    assert found["wikipedia_instance_of"][0] == 0.5
    assert found["wikipedia_alias"][1] == 1


def test_a_title_in_both_layers_is_one_page(mine):
    with open_store(mine) as store, store.read() as knowledge:
        (meaning,) = knowledge.meanings(["Turkey"])["Turkey"]
        names = [each.name for each in knowledge.page_names([meaning.page])[meaning.page]]
    assert (meaning.uses, meaning.kinds) == (10, AliasKind.TITLE | AliasKind.ANCHOR)
    assert meaning.prior == pytest.approx(0.91)
    assert sorted(names) == ["asia minor", "turkey", "türkiye"]


NAMES = [
    ("TR", "part", "Turkey", 0.1),
    ("Türkiye", "part", "Rex", 0.1),
    ("Rexy", "part", "Rex", 0.1),
]


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        (("add", "alias", "TR", "Turkey"), ["Turkey"]),
        (("add", "alias", "Türkiye", "Rex"), ["Rex", "Turkey"]),
        (("override", "alias", "Türkiye", "Rex"), ["Rex"]),
        (("block", "alias", "Türkiye", "Turkey"), []),
    ],
)
def test_a_correction_decides_what_a_name_means(layer, atlas_file, correction, expected):
    mine, name = layer("mine", NAMES, on=[atlas_file], corrections=[correction]), correction[2]
    with open_store(mine) as store, store.read() as knowledge:
        found = knowledge.meanings([name]).get(name, [])
        pages = knowledge.pages(meaning.page for meaning in found)
    assert [pages[meaning.page].title for meaning in found] == expected


@pytest.mark.parametrize("has_base", [True, False])
def test_an_alias_has_its_targets_facts(layer, atlas_file, has_base):
    facts, on = (
        (NAMES, [atlas_file]) if has_base else ([*NAMES, ("Rex", "instance", "dog", 0.7)], [])
    )
    mine = layer("mine", facts, on=on, corrections=[("add", "alias", "Rexy", "Rex")])
    with KnowledgeBase(mine) as kb, FeatureService(kb) as service:
        assert [fact.other for fact in kb.hypernyms("Rexy")] == ["dog"]
        found = service.features([("Rexy", "the dog"), ("Rex", "Rexy")])
    assert found["mined_instance_of"][0] == pytest.approx(0.7)
    assert found["wikipedia_alias"][1] == 1
