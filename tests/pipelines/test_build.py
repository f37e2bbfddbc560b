"""Whole builds, in this process."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from extractors.base.errors import InputError, LockedError, QualityGateError
from kb.store import open_store
from kb.write.publish import build_lock
from kb.write.versions import rollback
from pipelines.build import build
from pipelines.execution import cache
from pipelines.mining import counts, job
from pipelines.sources.wikipedia import source as wikipedia

BACH = [{"text": "Composers such as Bach and Handel wrote for organs and other instruments."}]
DOGS = [{"text": "Animals such as dogs and cats need food."}]


def snapshot_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def scoring_of(report):
    """The names of the steps that ran, a set for those that ran side by side."""
    labels = (step["name"] for step in report.steps if step["name"].startswith("Scoring: "))
    return [set(label.removeprefix("Scoring: ").split(", ")) for label in labels]


def test_neither_files_nor_shards_nor_partitions_nor_workers_change_the_digest(
    project, articles, articles_digest, monkeypatch
):
    project.add("z/large.jsonl", articles[:40][::-1])
    for number, article in enumerate(articles[40:]):
        project.add(f"{number}/same-name.jsonl", [article])
    monkeypatch.setattr(job, "partitions_for", lambda words: 4)
    report = project.build()
    assert report.shards_mined > 5
    assert report.digest == articles_digest
    shutil.rmtree(project.work / "scored")
    assert build(config=project.config, workers=2, force=True).digest == articles_digest


def test_merging_in_two_passes_gives_the_same_digest_and_reuses_its_runs(
    project, articles, articles_digest, monkeypatch
):
    monkeypatch.setattr(job, "partitions_for", lambda words: 4)
    for module in (job, counts):
        monkeypatch.setattr(module, "BUCKETS", 2)
    monkeypatch.setattr(job, "_SHARDS_A_RUN", 2)
    project.add("all.jsonl", articles)
    assert project.build().digest == articles_digest
    runs = sorted(project.work.glob("combined/*/entry.json"))
    assert len(runs) > 1
    written = [path.stat().st_mtime_ns for path in runs]
    shutil.rmtree(project.work / "merged")
    assert build(config=project.config, force=True).digest == articles_digest
    assert [path.stat().st_mtime_ns for path in runs] == written


def test_a_large_graph_has_the_memory_to_itself(project, monkeypatch):
    links = [{"kind": "category", "origin": name, "target": "Composers"} for name in "AB"]
    project.add("bach.jsonl", BACH + links)
    beside = build(config=project.config, workers=2)
    monkeypatch.setattr(wikipedia, "_MOST_LINKS_BESIDE_OTHERS", 1)
    shutil.rmtree(project.work / "scored")
    in_turn = build(config=project.config, workers=2, force=True)
    assert any({"taxonomy", "thesaurus"} <= together for together in scoring_of(beside))
    assert {"taxonomy"} in scoring_of(in_turn)
    assert in_turn.digest == beside.digest


def test_adding_changing_and_removing_files_equals_a_build_from_nothing(
    project, articles, articles_digest
):
    project.add("kept.jsonl", articles[:36])
    project.add("changed.jsonl", articles[36:40])
    removed = project.add("removed.jsonl", DOGS * 100)
    first = project.build()
    stale = project.entries("mined") | project.entries("merged")
    project.add("changed.jsonl", articles[36:44])
    project.add("added.jsonl", articles[44:])
    removed.unlink()

    plan = project.build(dry_run=True)
    assert [Path(name).name for name in plan.files_to_read] == ["added.jsonl", "changed.jsonl"]
    assert plan.changes == ["the inputs changed"]
    second = project.build()
    assert second.digest == articles_digest != first.digest
    assert second.files_read == 2
    assert second.shards_reused >= plan.shards_reused > 3
    assert len(project.entries("mined")) == second.shards_mined + second.shards_reused
    assert len(project.entries("merged")) == 1
    assert not project.entries("merged") & stale
    assert len(list(project.work.glob("scored/*/task-*.json"))) == second.scoring_tasks_run
    assert second.bytes_freed > 0


def test_an_unchanged_build_does_nothing_even_when_moved_or_without_its_cache(project, tmp_path):
    project.add("a.jsonl", BACH)
    first = project.build()
    published = project.kb.read_bytes()
    shutil.rmtree(project.work)
    moved = shutil.copytree(project.folder, tmp_path / "elsewhere")
    for report in (project.build(), build(config=moved / "corefkb.toml")):
        assert (report.status, report.build) == ("unchanged", first.build)
        assert (report.sources, report.found) == (first.sources, first.found)
        assert [step["name"] for step in report.steps] == ["Finding the inputs"]
    assert project.kb.read_bytes() == published
    assert project.build(force=True).build != first.build


def test_a_change_that_keeps_size_and_time_is_seen(project):
    path = project.add("a.jsonl", DOGS)
    past = time.time() - 60
    os.utime(path, (past, past))
    first = project.build()
    path.write_text(path.read_text().replace("dogs", "pigs"))
    os.utime(path, (past, past))
    assert project.build().digest != first.digest


def test_thresholds_score_again_and_extractors_mine_again(project):
    project.add("a.jsonl", BACH)
    project.build()
    project.config.write_text(project.config.read_text() + "[thresholds]\nsentences = false\n")
    rescored = project.build()
    assert (rescored.changes, rescored.shards_mined) == (["the thresholds changed"], 0)
    assert not rescored.found["sentences"]
    project.config.write_text('extractors = ["parts"]\n' + project.config.read_text())
    mined = project.build()
    assert mined.shards_mined == 1
    assert not mined.found.get("instance")


def test_a_correction_keeps_the_thesaurus_and_is_warned_of_by_later_builds_too(project):
    project.add("a.jsonl", DOGS)
    first = project.build()
    (project.folder / "own.tsv").write_text("block\thypernym\tdog\tanimal\nblock\tpart\tdgo\tcat\n")
    project.config.write_text(project.config.read_text() + 'corrections = ["own.tsv"]\n')
    corrected, forced = project.build(), project.build(force=True)
    assert corrected.found["hypernym"] == first.found["hypernym"] - 1
    redone = set().union(*scoring_of(corrected))
    assert {"corrections", "facts"} <= redone
    assert not {"thesaurus", "association", "text"} & redone
    assert (scoring_of(forced), forced.scoring_tasks_run) == ([], 0)
    assert forced.digest == corrected.digest
    assert forced.warnings == corrected.warnings
    assert "'dgo'" in forced.warnings[0]


def test_a_build_after_a_rollback_is_not_taken_for_unchanged(project):
    project.add("a.jsonl", BACH)
    project.build()
    project.add("b.jsonl", DOGS)
    second = project.build()
    rollback(project.kb)
    third = project.build()
    assert (third.status, third.digest) == ("published", second.digest)


def test_sources_are_named_for_their_content_unless_the_user_names_them(project, articles):
    wiki, text = project.add("w.jsonl", articles[:1]), project.add("t.jsonl", BACH)
    news = project.add("n.jsonl", DOGS)
    report = build([text, wiki, f"news={news}", text, news], project.kb, wordnet=False)
    sizes = {source["name"]: source["documents"] for source in report.sources}
    assert sizes == {"news": 1, "text": 1, "wiki": 1}
    assert "in two sources" in report.warnings[0]


def test_a_dump_is_cleaned_and_its_links_reach_the_taxonomy(project):
    wikitext = "'''Bach''' was a [[composer]].{{cn}} [[Category:German composers]]"
    (project.corpus / "dump.xml").write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en"><page>'
        f"<title>Bach</title><ns>0</ns><id>1</id><revision><text>{wikitext}</text></revision>"
        "</page></mediawiki>"
    )
    report = project.build()
    [source] = report.sources
    assert source["facts"] > 0
    assert (source["name"], source["documents"], source["words"]) == ("wiki", 1, 4)
    assert report.found["wiki_links"] == 1


def test_links_alone_make_a_knowledge_base(project):
    (project.corpus / "links.tsv").write_text("category\tparent\nGerman composers\tComposers\n")
    assert project.build().found["wiki_links"] == 1


def test_identical_files_are_mined_once_and_counted_twice(project):
    for folder in ("a", "b"):
        project.add(f"{folder}/same.jsonl", BACH * 50)
    report = project.build()
    assert (report.shards_mined, report.sources[0]["documents"]) == (1, 100)


def test_the_builds_own_files_are_not_inputs(project):
    project.add("a.jsonl", BACH)
    inside = {"kb": project.corpus / "kb.sqlite", "config": {"report": project.corpus / "r.json"}}
    for force in (False, True):
        build(project.corpus, **inside, wordnet=False, force=force)
    assert build(project.corpus, **inside, wordnet=False).status == "unchanged"


def test_a_dry_run_writes_nothing_and_needs_no_lock(project):
    project.add("a.jsonl", BACH)
    before = snapshot_of(project.folder)
    assert project.build(dry_run=True).changes == ["nothing is published yet"]
    assert snapshot_of(project.folder) == before
    with build_lock(project.kb):
        assert project.build(dry_run=True).status == "planned"
        with pytest.raises(LockedError):
            project.build()


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\x1f\x8b\x08\x00\x00\x00", "bad"), (bytes(range(256)) * 9, "bad"), (b" \n", "no text")],
    ids=["truncated", "binary", "blank"],
)
def test_bad_input_leaves_the_knowledge_base_and_its_cache(project, content, message):
    good = project.add("a.jsonl", BACH)
    project.build()
    published = project.kb.read_bytes()
    good.unlink()
    (project.corpus / "bad").write_bytes(content)
    with pytest.raises(InputError, match=message):
        project.build()
    assert project.kb.read_bytes() == published
    assert json.loads((project.work / "last-run.json").read_text())["exit_code"] == 2
    (project.corpus / "bad").unlink()
    project.add("a.jsonl", BACH)
    assert project.build(force=True).shards_mined == 0


def test_a_missing_input_creates_nothing(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        build(tmp_path / "missing", tmp_path / "kb.sqlite")
    assert not list(tmp_path.iterdir())


def test_a_malformed_record_is_reported_with_its_place_by_later_runs_too(project):
    path = project.add("a.jsonl", BACH * 20)
    path.write_text(path.read_text() + "{oops\n" + json.dumps(DOGS[0]))
    for report in (project.build(), project.build(), project.build(force=True)):
        assert list(report.dropped.values()) == [1]
        assert "line 21" in next(iter(report.dropped_at.values()))[0]


def test_a_gate_holds_back_a_build_every_night(project):
    project.add("a.jsonl", BACH)
    digest = project.build().digest
    gate = '[gates]\nrequired = [["hypernym", "dog", "animal"]]\n'
    project.config.write_text(project.config.read_text() + gate)
    for _ in range(2):
        with pytest.raises(QualityGateError, match="dog animal"):
            project.build()
    assert project.digest == digest
    project.add("b.jsonl", DOGS)
    assert project.build().status == "published"


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("mined/*/counts.parquet", flip_a_bit),
        ("mined/*/sentences.parquet", Path.unlink),
        ("merged/*/terms-00.parquet", flip_a_bit),
        ("scored/*/*-facts.parquet", flip_a_bit),
        ("scored/*/*.npz", Path.unlink),
        ("**/*.json", flip_a_bit),
        ("**/*.*", lambda path: path.write_bytes(b"")),
    ],
    ids=["counts", "sentences", "merged", "facts", "arrays", "records", "everything"],
)
def test_a_damaged_cache_file_is_made_again(project, files, damage):
    project.add("a.jsonl", BACH + DOGS)
    first = project.build()
    paths = list(project.work.glob(files))
    assert paths
    for path in paths:
        damage(path)
    again = project.build(force=True)
    assert (again.digest, again.sources) == (first.digest, first.sources)
    assert bool(again.scoring_tasks_run) == files.startswith(("scored", "**"))
    assert again.shards_mined == (0 if files.startswith(("merged", "scored")) else 1)


def test_knowledge_bases_share_a_work_folder_until_a_claim_lapses(project, tmp_path, monkeypatch):
    mine = project.work / "mined" / "notes.txt"
    mine.parent.mkdir(parents=True)
    mine.write_text("a user's own file")
    corpus = project.add("a.jsonl", BACH)
    other = {"kb": tmp_path / "other.sqlite", "work_dir": project.work, "wordnet": False}
    build(corpus, **other)
    assert project.build().shards_mined == 0
    project.add("a.jsonl", DOGS)
    project.build()
    assert len(project.entries("mined")) == 2
    next_month = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(cache.time, "time", lambda: next_month)
    project.build(force=True)
    assert len(project.entries("mined")) == 1
    assert mine.exists()


def test_an_unusable_work_folder_is_named(project):
    path = project.add("a.jsonl", BACH)
    with pytest.raises(InputError, match="--work-dir"):
        project.build(work_dir=path)


def test_the_knowledge_base_records_licences_and_no_paths(project):
    source = {"name": "notes", "paths": [project.add("a.jsonl", BACH)], "licence": "CC0"}
    build(kb=project.kb, config={"sources": [source]}, wordnet=False)
    with open_store(project.kb) as store:
        manifest = store.manifest()
    assert (manifest.sources[0].name, manifest.sources[0].licence) == ("notes", "CC0")
    assert str(project.folder) not in manifest.to_json()


@pytest.mark.slow
def test_word2vec_is_trained_once_and_replaces_the_thesaurus_vectors(project, articles):
    project.add("a.jsonl", articles)
    project.config.write_text(project.config.read_text() + "[word2vec]\ntrain = true\n")
    first, second = project.build(), project.build(force=True)
    trained = ["Training word2vec" in [step["name"] for step in r.steps] for r in (first, second)]
    assert trained == [True, False]
    assert first.found["vectors"] == second.found["vectors"] > 100
