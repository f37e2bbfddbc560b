"""Finding a layer's bases: moved, missing, rebuilt, shared, cyclic, and on either database."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from corefkb import FeatureService, InputError, KnowledgeBase
from extractors.base.errors import UnavailableError
from kb.store import open_store
from tests.fixtures.postgres import PASSWORD
from tests.fixtures.serving import serving

ANIMAL, PET, PEST = ([("dog", "hypernym", kind, 0.6)] for kind in ("animal", "pet", "pest"))


def kinds(target):
    with KnowledgeBase(target) as kb:
        return {fact.other: fact.layers for fact in kb.hypernyms("dog")}


def names(target):
    with KnowledgeBase(target) as kb:
        return [each["name"] for each in kb.stats()["layers"]]


@pytest.fixture
def world(layer):
    return layer("world", ANIMAL)


@pytest.fixture
def mine(layer, world):
    return layer("mine", PET, on=[world])


BOTH = {"pet": ["mine"], "animal": ["world"]}


def test_a_knowledge_base_without_a_base_has_no_layers(world):
    assert kinds(world) == {"animal": []} and names(world) == []


def test_a_base_that_two_share_counts_once_and_lies_below_both(layer, world):
    one, two = layer("one", PET, on=[world]), layer("two", PEST, on=[world])
    top = layer("top", [("cat", "hypernym", "pet", 0.5)], on=[world, one, two])
    assert names(top) == ["top", "one", "two", "world"]
    with KnowledgeBase(top) as kb:
        assert kb.score("hypernym", [("dog", "animal")], measure="count") == [3]


def test_namesakes_are_told_apart(layer, world, tmp_path):
    (tmp_path / "new").mkdir()
    assert names(layer("new/world", PET, on=[world])) == ["world-2", "world"]


@pytest.mark.parametrize("with_its_base", [True, False])
def test_a_layer_can_be_moved(mine, world, tmp_path, with_its_base):
    (there := tmp_path / "there").mkdir()
    for path in (mine, world)[: 1 + with_its_base]:
        shutil.move(path, there)
    assert kinds(there / "mine.sqlite") == BOTH


def test_a_copied_folder_reads_its_own_base(layer, mine, world, tmp_path):
    (there := tmp_path / "there").mkdir()
    for path in (mine, world):
        shutil.copy(path, there)
    layer("there/world", PEST)
    assert set(kinds(there / "mine.sqlite")) == {"pet", "pest"}


def test_a_missing_base_is_named_and_can_be_replaced(cli, mine, world, tmp_path):
    moved = shutil.move(world, tmp_path / "moved.sqlite")
    refused = cli("show", "dog", "--kb", mine)
    assert refused.returncode == 2
    assert all(words in refused.stderr for words in (mine, world, "stands on a base", "--base"))
    assert cli("builds", "--kb", mine).returncode == 0
    assert cli("copy", mine, tmp_path / "new.sqlite", "--base", moved).returncode == 0
    assert kinds(tmp_path / "new.sqlite") == {"pet": ["new"], "animal": ["moved"]}


def test_a_copy_finds_the_base_from_its_own_folder(cli, layer, mine, tmp_path):
    (tmp_path / "there").mkdir()
    layer("there/world", PEST)
    assert cli("copy", mine, tmp_path / "there" / "mine.sqlite").returncode == 0
    assert kinds(tmp_path / "there" / "mine.sqlite") == BOTH


def test_a_rebuilt_base_is_used_at_once_and_reported(cli, layer, mine, caplog):
    pair = [("a dog", "the pest")]
    with FeatureService(mine) as service, KnowledgeBase(mine) as kb:
        before = service.features(pair)
        layer("world", ANIMAL)  # the same knowledge
        assert kb.build != before.build and not caplog.records
        layer("world", PEST)
        after = service.features(pair)
        assert after["mined_hypernym"][0] == pytest.approx(0.6) != before["mined_hypernym"][0]
        service.features(pair)
        (warning,) = caplog.messages
        assert "world.sqlite has changed since" in warning
        assert after.build == kb.build and kb.stats()["layers"][1]["changed"]
    checked = cli("check", "--json", "--kb", mine)
    notes = [row for row in map(json.loads, checked.stdout.splitlines()) if row["status"] != "ok"]
    assert checked.returncode == 0 and [row["check"] for row in notes] == ["world: build"]


def test_a_base_that_vanishes_is_an_outage_until_it_is_back(mine, world):
    with KnowledgeBase(mine) as kb:
        os.rename(world, f"{world}.away")
        for _ in range(2):
            with pytest.raises(UnavailableError, match="stands on a base"):
                kb.hypernyms("dog")
        os.rename(f"{world}.away", world)
        assert len(kb.hypernyms("dog")) == 2


def test_a_server_reads_the_stack_and_outlives_its_base(mine, world):
    with serving(mine) as url, httpx.Client(base_url=url, trust_env=False) as client:
        (section,) = client.get("/v1/term", params={"term": "dog"}).json()["sections"]
        assert [fact["evidence"][0]["layer"] for fact in section["facts"]] == ["mine", "world"]
        assert [each["name"] for each in client.get("/v1/stats").json()["layers"]] == names(mine)
        os.rename(world, f"{world}.away")
        assert client.get("/v1/term", params={"term": "dog"}).status_code == 503
        os.rename(f"{world}.away", world)
        assert client.get("/ready").status_code == 200


def test_a_cycle_is_refused_when_it_is_built_and_when_it_is_read(layer, mine, world):
    with pytest.raises(InputError, match=r"cannot stand on itself: .*world.* → .*mine.* → .*world"):
        layer("world", ANIMAL, on=[mine])
    os.replace(layer("other", ANIMAL, on=[mine]), world)
    with pytest.raises(InputError, match="cannot stand on itself"):
        open_store(mine)


@pytest.mark.parametrize("damaged", ["mine", "world"])
def test_damage_is_blamed_on_its_own_layer(mine, tmp_path, damaged):
    with closing(sqlite3.connect(tmp_path / f"{damaged}.sqlite")) as database:
        database.execute("DROP TABLE facts")
    with pytest.raises(InputError, match=f"{damaged}.sqlite is damaged"):
        kinds(mine)


def test_the_release_that_knows_no_bases_refuses_a_layer(mine):
    """It reads the file's user_version, and refuses any above 1."""
    assert int.from_bytes(Path(mine).read_bytes()[60:64]) > 1


@pytest.mark.slow
def test_layers_on_either_database_in_any_mix(cli, layer, world, postgres_url, monkeypatch):
    monkeypatch.delenv("PGPASSWORD", raising=False)
    shared = layer(f"{postgres_url}?schema=shared", PEST, on=[world])
    team = layer(f"{postgres_url}?schema=team", PET, on=[shared])
    expected = {"pet": ["team"], "pest": ["shared"], "animal": ["world"]}
    assert kinds(team) == expected  # with the password that the top layer was opened with

    mine = layer("mine", [("cat", "hypernym", "pet", 0.5)], on=[team])
    assert PASSWORD.encode() not in Path(mine).read_bytes()
    refused = cli("hypernyms", "dog", "--kb", mine)
    assert refused.returncode == 2 and "PGPASSWORD" in refused.stderr
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert kinds(mine) == expected
    for command in (["stats", "--json"], ["check"], ["export", "-", "--format", "hypernymysuite"]):
        for top in (mine, team):
            done = cli(*command, "--kb", top)
            assert done.returncode == 0 and PASSWORD not in done.stdout + done.stderr


@pytest.mark.slow
def test_an_outage_during_a_read_is_not_blamed_on_the_base(
    layer, world, postgres_url, postgres_server
):
    with open_store(layer(postgres_url, PET, on=[world])) as store:
        with pytest.raises(UnavailableError, match="postgresql://"), store.read() as knowledge:
            postgres_server.stop()
            knowledge.terms_with_lemmas(["dog"])
        postgres_server.start()
        assert store.require_build().layers


@pytest.mark.slow
def test_exports_leave_out_what_is_blocked_on_postgres(cli, layer, postgres_url, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    base, blocked = layer(postgres_url, ANIMAL + PEST), [("block", "hypernym", "dog", "pest")]
    mine = layer("mine", [("pest", "part", "dog", 0.5)], on=[base], corrections=blocked)
    assert (
        cli("export", "-", "--format", "hypernymysuite", "--kb", mine).stdout == "dog\tanimal\t3\n"
    )
    rows = cli("export", "-", "--format", "jsonl", "--table", "facts", "--kb", mine).stdout
    assert [json.loads(row)["other"] for row in rows.splitlines()] == ["dog", "animal"]
