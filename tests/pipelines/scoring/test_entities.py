import pytest

from kb.inspection.check import check
from kb.read.senses import senses_of
from kb.starter import unpacked_starter
from kb.starter.packing import pack
from kb.store import open_store
from kb.write.versions import copy
from pipelines.sources.wordnet.install import find_wordnet
from tests.fixtures.entities import ARTICLES


def senses(path, name):
    with open_store(path) as store, store.read() as knowledge:
        return senses_of(knowledge, name)


def keys(path, name):
    return [sense.entity.key for sense in senses(path, name)]


def test_a_name_has_its_senses_apart_on_either_database(namesakes, target):
    with open_store(namesakes) as store:
        copy(store, target)
    found = {sense.entity.key: sense for sense in senses(target, "Tesla")}
    person, firm = found["wikipedia:Nikola Tesla"].entity, found["wikipedia:Tesla Motors"].entity
    assert len(found) == 2 and 0.5 < sum(sense.prior for sense in found.values()) <= 1
    assert (person.semantic_class, person.gender) == ("person", "masculine")
    assert (firm.semantic_class, firm.gender) == ("organisation", "neuter")
    assert "inventor" in person.types and "company" not in person.types
    assert "company" in firm.types and "inventor" not in firm.types
    assert (firm.countries, firm.fields) == (["United States"], ["car"])
    assert "Palo Alto" in firm.places


def test_other_names_belong_to_the_entity(namesakes):
    assert "Toyota Motor Corporation" in senses(namesakes, "Toyota")[0].aliases
    assert keys(namesakes, "Cancun") == ["wikipedia:Cancún"]


def test_a_region_gives_the_country(namesakes):
    countries = {s.entity.key: s.entity.countries for s in senses(namesakes, "Salem")}
    assert countries == {
        "wikipedia:Salem, Oregon": ["United States"],
        "wikipedia:Salem, Tamil Nadu": ["India"],
    }


def test_a_name_that_only_a_text_explains_is_an_entity_but_no_article(build_kb):
    path = build_kb(
        "Heron is a cache. We use caches such as Heron. The Data Review Board (DRB) met."
    )
    [heron] = senses(path, "Heron")
    assert (heron.entity.key, heron.entity.types) == ("name:heron", ["cache"])
    assert keys(path, "DRB") == ["name:data review board"]


def test_one_article_under_two_titles_is_one_entity(build_kb):
    text = ARTICLES["Toyota"]
    path = build_kb({"Toyota": text, "Toyota Motor Corporation": text, "Toyota Finance": text})
    assert keys(path, "Toyota Motor Corporation") == ["wikipedia:Toyota"]
    # A title that the text lacks led to a section of it.
    assert "wikipedia:Toyota" not in keys(path, "Toyota Finance")


@pytest.mark.slow
@pytest.mark.skipif(find_wordnet() is None, reason="WordNet is not installed")
def test_a_synset_joins_the_article_that_agrees_with_it(build_kb):
    path = build_kb(ARTICLES | {"Jordan": "Jordan is a country in Asia."}, wordnet=True)
    with open_store(path) as store, store.read() as knowledge:
        found = knowledge.entities(
            ["wordnet:tesla.n.02", "wordnet:jordan.n.01", "wikipedia:Jordan"]
        )
    assert found["wordnet:tesla.n.02"].key == "wikipedia:Nikola Tesla"
    assert found["wikipedia:Jordan"].synset == "jordan.n.02"
    assert "river" in found["wordnet:jordan.n.01"].types


def test_packing_keeps_entities_whole(namesakes, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with open_store(namesakes) as store, store.snapshot() as snapshot:
        pack(snapshot, tmp_path / "starter.zip", "credits")
    unpacked = unpacked_starter(tmp_path / "starter.zip")
    with open_store(unpacked) as store, store.snapshot() as snapshot:
        assert "failed" not in [each.status for each in check(snapshot)]
    for name in ("Tesla", "Campbell", "Cancun", "Salem"):
        before, after = ([s.to_dict() for s in senses(p, name)] for p in (namesakes, unpacked))
        assert (
            before
            and [s | {"prior": pytest.approx(s["prior"], abs=0.004)} for s in before] == after
        )
