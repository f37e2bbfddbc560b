import pytest

from corefkb import InputError, KnowledgeBase
from kb.write.publish import publish


@pytest.fixture
def kb(atlas):
    with KnowledgeBase(atlas) as opened:
        yield opened


def test_facts_come_most_certain_first_with_their_evidence(kb):
    first, second = kb.hypernyms("dog")
    assert (first.term, first.relation, first.other) == ("dog", "hypernym", "animal")
    assert (second.other, second.sources) == ("pet", ["news"])
    assert first.example.sentence == "The dog is a hypernym of the animal."


def test_each_direction_has_its_method(kb):
    assert [fact.term for fact in kb.hyponyms("animals", limit=3)] == ["dog", "cat", "mouse"]
    assert [fact.term for fact in kb.parts("dog")] == ["tail"]
    assert [fact.other for fact in kb.wholes("dog")] == ["pack"]
    assert [fact.term for fact in kb.facts("bark", "subject", reverse=True)] == ["dog"]
    assert kb.similar("dog")[0].contexts == ("feed _", "_ sleep")
    assert kb.profile("Anna Karenina").feminine > 0.9


def test_a_negative_limit_leaves_out_no_neighbour(kb):
    assert kb.similar("dog", limit=-1) == kb.similar("dog", limit=None) != []
    assert kb.entry("dog", limit=-1).neighbours == kb.similar("dog", limit=None)


def test_scores_tell_unrelated_from_unknown(kb):
    pairs = [("dog", "animal"), ("dog", "country"), ("zebra", "animal")]
    assert kb.score("hypernym", pairs, measure="count") == [3, 0, None]


def test_any_method_takes_a_term_that_a_search_found(kb):
    dog, *_ = kb.search("dog", limit=None)
    assert kb.entry(dog).sections == kb.entry("dog").sections
    assert kb.profile(dog) == kb.profile("dog")


def test_filters(kb):
    with pytest.raises(InputError, match="from 0 to 1"):
        kb.hypernyms("dog", min_confidence=80)
    assert [fact.other for fact in kb.hypernyms("dog", min_confidence=0.9)] == ["animal"]
    assert [fact.other for fact in kb.hypernyms("dog", sources=["News"])] == ["pet"]
    with pytest.raises(InputError, match="Did you mean news"):
        kb.hypernyms("dog", sources=["new"])
    with pytest.raises(InputError, match="Did you mean hypernym"):
        kb.facts("dog", "hypernim")


@pytest.mark.parametrize("text", ["zebra", "", "%", "dog\0", "\udcff", "x" * 100_000, "'; --"])
def test_an_unknown_term_has_nothing(kb, text):
    assert text not in kb
    assert (kb.hypernyms(text), kb.similar(text), kb.entry(text)) == ([], [], None)
    assert not text or kb.search(text) == []


def test_search_gives_the_term_then_prefixes_then_near_spellings(kb):
    assert [term.spelling for term in kb.search("pet")] == ["pet"]
    assert [term.spelling for term in kb.search("an")][:2] == ["animal", "Anna Lind"]
    assert [term.spelling for term in kb.search("organsim")] == ["organism"]
    assert [term.spelling for term in kb.search("orgganizm")] == ["organism"]


def test_an_entry_has_every_kind_of_knowledge(kb):
    dog = kb.entry("Dogs", limit=1)
    assert [(each.relation, each.reverse, each.total) for each in dog.sections] == [
        ("hypernym", False, 2),
        ("instance", True, 1),
        ("part", True, 1),
        ("member", False, 1),
        ("subject", False, 1),
    ]
    assert (dog.senses[0].synonyms, dog.senses[0].hypernyms) == (["dog", "hound"], ["canine"])
    assert (dog.corrections[0].note, dog.cues[0].pattern) == ("a joke", "reflexive")
    [page] = kb.entry("Turkey").pages
    assert [(each.title, each.is_a) for each in page.categories] == [
        ("Republics", True),
        ("Anatolia", False),
    ]
    assert page.aliases == ["türkiye"]


def test_an_entry_needs_no_mined_fact(kb):
    assert kb.entry("hounds").senses[0].synset == "dog.n.01"
    assert kb.entry("Türkiye").pages[0].title == "Turkey"
    assert kb.entry("category:Republics").pages[0].categories[0].title == "States"


def test_it_takes_up_a_new_build(stage, tmp_path):
    publish(stage(), tmp_path / "kb")
    kb = KnowledgeBase(tmp_path / "kb")
    assert "oak" not in kb
    manifest = publish(stage([("oak", "hypernym", "tree", 1)]), tmp_path / "kb")
    assert "oak" in kb
    assert kb.build == kb.stats()["build"] == manifest.build
