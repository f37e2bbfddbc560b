"""Real builds on the starter, and on the release's format."""

import gzip
import json
import os

import numpy as np
import pytest

import corefkb
from corefkb import FeatureService, InputError, KnowledgeBase, Mention
from tests.support import ROOT, shared

NOTES = [
    "We moved to a new design. Heron is a cache. Caches such as Phoenix can start empty.",
    "Our database, Juno, was upgraded. We met customers such as Toyota and Siemens.",
    "The team visited Paris and other workshops. Our company is a family.",
    "Anna Wrzesniak, an engineer, wrote the report. Maria Wrzesniak left. The company said so.",
]


@pytest.fixture(scope="module")
def mine(build_kb):
    return build_kb(NOTES, base="starter", wordnet=None)


@pytest.fixture(scope="module")
def kb(mine):
    with KnowledgeBase(mine) as opened:
        yield opened


@pytest.fixture(scope="module")
def service(mine):
    with FeatureService(mine) as opened:
        yield opened


def test_the_base_is_not_copied(mine, kb):
    assert os.path.getsize(mine) < 500_000
    assert kb.stats()["layers"][0]["sources"] == ["text"]
    assert kb.hypernyms("violin")[0].layers == ["starter"]


def test_the_users_heron_is_a_cache(kb, service):
    assert kb.hypernyms("Heron")[0].other == "cache"
    assert kb.profile("Heron").neuter > 0.8
    assert "bird" in [fact.other for fact in kb.hypernyms("heron")]
    found = service.features([("Heron", f"the {noun}") for noun in ("cache", "bird", "inventor")])
    is_a = [found[name] for name in ("mined_instance_of", "mined_hypernym", "wordnet_hypernym")]
    cache, bird, inventor = np.fmax.reduce(is_a)
    assert cache > 0.7 and bird < 0.1 and inventor < 0.1
    assert "in tiny/text" in service.explain("Heron", "the cache").reasons[0].detail


def test_stray_patterns_change_little_of_what_is_well_known(kb, service):
    pairs = [("Paris", "the city"), ("Paris", "it"), ("Toyota", "the company")]
    pairs += [("a company", "the firm"), ("the company", Mention("it", verb="say", role="subject"))]
    with FeatureService() as starter:
        alone = starter.features(pairs)
    np.testing.assert_allclose(service.features(pairs).values, alone.values, atol=0.02)
    assert kb.hypernyms("Paris")[0].layers == kb.hypernyms("company")[0].layers == ["starter"]


def test_a_new_name_is_profiled_by_the_base(kb):
    for name in ("Anna Wrzesniak", "Maria Wrzesniak"):
        assert kb.profile(name).feminine > 0.7 and kb.profile(name).semantic_class == "person"


def test_similarity_works_across_layers(kb):
    pairs = [("Heron", other) for other in ("Phoenix", "buffer", "poet")]
    cache, buffer, poet = kb.score("similar", pairs)
    assert cache > buffer > poet + 0.2
    assert {"Phoenix", "cache"} <= {each.other for each in kb.similar("Heron", limit=3)}


@pytest.mark.slow
def test_own_names_fit_their_descriptions(build_kb):
    lines = shared("cases/own-names.jsonl").read_text().splitlines()
    cases = list(map(json.loads, lines))
    notes = sorted({note for case in cases for note in case["notes"]})
    with FeatureService(build_kb(notes, base="starter")) as service:
        for side, is_right in (("right", True), ("wrong", False)):
            found = service.features([(case[side], case["description"]) for case in cases])
            fits = found["mined_instance_of"] >= 0.5
            assert [c[side] for c, fit in zip(cases, fits, strict=True) if fit != is_right] == []


@pytest.mark.slow
def test_corrections_alone_make_a_layer(cli, tmp_path):
    rows = ["block hypernym violin instrument", "override instance Paris server"]
    rows += ["add alias JSB Bach", "override gender ship feminine", "block part wheels car"]
    table, mine = tmp_path / "corrections.tsv", tmp_path / "mine.sqlite"
    table.write_text("".join(row.replace(" ", "\t") + "\n" for row in rows))
    built = cli("build", "--corrections", table, "--base", "starter", "--kb", mine, "--json")
    (warning,) = json.loads(built.stdout)["warnings"]  # the base's terms are known
    assert "Did you mean 'wheel'?" in warning
    with KnowledgeBase(mine) as kb, KnowledgeBase() as starter, FeatureService(kb) as service:
        before, after = ({f.other for f in each.hypernyms("violin")} for each in (starter, kb))
        assert before - after == {"instrument"}
        assert [fact.other for fact in kb.hypernyms("Paris")] == ["server"]
        ship = kb.profile("ship")
        assert ship.feminine > 0.9 and ship.classes == starter.profile("ship").classes
        found = service.features([("a violin", "the instrument"), ("JSB", "the composer")])
    assert found["mined_hypernym"][0] == found["mined_hypernym_smoothed"][0] == 0
    assert found["mined_instance_of"][1] > 0.5


@pytest.mark.slow
def test_a_build_follows_its_base(tmp_path):
    notes, mine, old = (tmp_path / name for name in ("notes", "mine.sqlite", "notes/old.sqlite"))
    notes.mkdir()
    (notes / "a.txt").write_text(NOTES[0])

    def build(**options):
        return corefkb.build(notes, mine, workers=1, wordnet=False, **options)

    with pytest.raises(InputError, match=r"the base is missing: .*nowhere"):
        build(base=tmp_path / "nowhere")
    assert "--base starter" in build().hints[0]
    assert build(force=True).hints == []

    old.write_bytes(
        gzip.decompress((ROOT / "tests/released/stored/harbour.sqlite.gz").read_bytes())
    )
    report = build(base=old)
    assert (report.changes, report.shards_mined) == (["the base changed"], 0)
    with KnowledgeBase(mine) as kb:
        assert kb.build == report.build
        assert [kb.hypernyms(t)[0].layers for t in ("Heron", "ketch")] == [["mine"], ["old"]]
    assert build(base=[old]).status == "unchanged"
    with pytest.raises(InputError, match="cannot stand on itself"):
        build(base=[mine, old])
    assert f"add --base {old}" in build(exclude="*.sqlite").warnings[0]
