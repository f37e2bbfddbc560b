"""Publishing and reading, on both databases."""

import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import func, select

from extractors.base.errors import InputError, LockedError, QualityGateError
from extractors.base.terms import term_id
from kb.databases.batching import among, asked
from kb.manifest import Manifest, SourceInfo
from kb.schema.lexical import facts, sentences, terms, vectors
from kb.store import locate, open_store
from kb.write.gates import Gates
from kb.write.publish import build_lock, publish
from kb.write.versions import compare, copy, rollback
from tests.fixtures.staged import ANIMALS
from tests.support import ROOT

MORE = [*ANIMALS, ("oak", "hypernym", "tree", 0.95, "news")]


def published(target, previous=False):
    with locate(target) as store:
        return store.manifest(previous=previous)


def test_the_manifest_records_sources_settings_and_sizes(stage, target):
    given = Manifest(sources=(SourceInfo(name="books", licence="CC0", words=9),), settings={"a": 1})
    manifest = publish(stage(MORE), target, given)
    assert published(target) == manifest
    assert (manifest.sources, manifest.settings, manifest.format) == (given.sources, {"a": 1}, 2)
    assert manifest.facts == {"hypernym": 3, "instance": 1, "part": 1}
    assert manifest.facts_by_source["news"] == {"hypernym": 1}
    assert manifest.tables["terms"] == 7


def test_a_fact_counts_once_for_a_source_that_found_it_twice(stage, tmp_path):
    staging = stage()
    staging.write("origins", {"id": [1], "source": ["books"], "pattern": ["such_as"]})
    again = staging.read("evidence").to_pydict()
    staging.write("evidence", again | {"origin": [1] * len(ANIMALS)})
    manifest = publish(staging, tmp_path / "kb")
    assert manifest.facts_by_source == {"books": manifest.facts}


def test_awkward_values_come_back_unchanged(stage, target):
    texts = ["", "\\N", 'it\'s "so";\n\t--', "naïve 𝄞", "a\0b", *map(str, range(200))]
    staging = stage([])
    staging.write("sentences", {"id": range(len(texts)), "text": texts, "document": texts})
    staging.write("vectors", {"term": [2**63 - 1], "space": [1], "vector": [b"\0\xff"]})
    key = {"term": [1, 2], "relation": [1, 1], "other": [3, 3], "count": [2**40, 0]}
    staging.write("facts", key | {"patterns": [1, 1], "ppmi": [np.nan, 0.5], "confidence": [1, 0]})
    publish(staging, target)
    with open_store(target) as store, store.snapshot() as snapshot:
        run = snapshot.connection.execute
        stored = run(select(sentences.c.text).order_by(sentences.c.id)).scalars().all()
        assert stored == [text.replace("\0", "\ufffd") for text in texts]
        assert run(select(vectors)).all() == [(2**63 - 1, 1, b"\0\xff")]
        numbers = select(facts.c["count"], facts.c.ppmi).order_by(facts.c.term)
        assert run(numbers).all() == [(2**40, None), (0, 0.5)]


def test_among_takes_any_number_of_ids_or_strings(stage, target):
    publish(stage(), target)
    dog = term_id("dog", False)
    with open_store(target) as store, store.snapshot() as snapshot:

        def lemmas(condition):
            return snapshot.connection.scalars(select(terms.c.lemma).where(condition)).all()

        assert lemmas(among(terms.c.id, np.append(np.arange(100_000), dog))) == ["dog"]
        assert lemmas(among(terms.c.id, [])) == []
        assert lemmas(among(terms.c.lemma, set())) == []
        prepared = select(terms.c.lemma).where(asked(terms.c.id))
        assert snapshot.connection.execute(prepared, {"asked": {dog}}).all() == [("dog",)]
        assert lemmas(among(terms.c.lemma, ["cat", "dog\0", "\udc80", '"},', "') --"])) == ["cat"]


def test_readers_see_one_whole_build_while_others_are_published(stage, target):
    builds = [stage(), stage(MORE)]
    publish(builds[0], target)
    seen, faults, done = set(), [], threading.Event()

    def read(store):
        while not done.wait(0.002):
            try:
                with store.snapshot() as snapshot:
                    for table in (terms, facts, sentences):
                        rows = snapshot.connection.scalar(select(func.count()).select_from(table))
                        assert rows == snapshot.manifest.tables[table.name]
                    seen.add(snapshot.manifest.build)
            except Exception as fault:
                faults.append(fault)

    with open_store(target) as store:
        readers = [threading.Thread(target=read, args=[store]) for _ in range(3)]
        for reader in readers:
            reader.start()
        try:
            for number in range(1, 6):
                last = publish(builds[number % 2], target)
            rollback(target)
            rollback(target)
        finally:
            done.set()
            for reader in readers:
                reader.join()
        assert store.require_build() == last
    assert not faults
    assert len(seen) > 1


def test_two_builds_cannot_overlap(stage, target):
    with build_lock(target), pytest.raises(LockedError, match="another build"):
        publish(stage(), target)
    assert published(target) is None
    assert publish(stage(), target)


KILLED_WHILE_LOADING = """
import os, pathlib, signal, sys
from kb.write.publish import publish
from kb.write.staging import Staging

def die(table, rows):
    if table == "evidence":
        if os.fork():
            os.kill(os.getpid(), signal.SIGKILL)
        sys.stdin.read()  # a forked worker lives on
        os._exit(0)

publish(Staging(pathlib.Path(sys.argv[1])), sys.argv[2], progress=die)
"""


def test_a_build_killed_while_loading_leaves_no_trace_and_no_lock(stage, target, tmp_path):
    first, staging = publish(stage(), target), stage(MORE)
    command = [sys.executable, "-c", KILLED_WHILE_LOADING, staging.folder, target]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE) as builder:
        assert builder.wait() == -signal.SIGKILL
        assert published(target) == first
        assert publish(staging, target).facts["hypernym"] == 3
    assert published(target, previous=True) == first
    assert not [name for name in os.listdir(tmp_path) if name.startswith(".")]


@pytest.mark.parametrize(
    ("gates", "reason"),
    [
        (Gates(max_shrink=0.3), "hypernym shrank by 33%, from 3 to 2"),
        (Gates(required=[("hypernym", "oak", "tree")]), "`hypernym oak tree` is missing"),
    ],
)
def test_a_gate_keeps_the_old_build(stage, target, gates, reason):
    first = publish(stage(MORE), target, gates=gates)
    with pytest.raises(QualityGateError, match=reason):
        publish(stage(), target, gates=gates)
    assert published(target) == first


def test_tables_loaded_early_are_published_only_with_the_rest(stage, target, tmp_path):
    first, staging = publish(stage(MORE), target), stage()
    with build_lock(target) as publisher:
        with pytest.raises(QualityGateError), publisher.loading_early(staging) as finished:
            finished(["facts", "terms"])
            publish(staging, publisher, gates=Gates(max_shrink=0))
        assert published(target) == first
        assert not list(tmp_path.glob(".*loading"))
        with publisher.loading_early(staging) as finished:
            finished(["facts", "terms"])
            second = publish(staging, publisher)
    assert published(target) == second


def test_gates_pass_a_good_build(stage, tmp_path):
    publish(stage(MORE), tmp_path / "kb")
    gates = Gates(max_shrink=0.34, required=[("hypernym", "rex", "Dog"), ("part", "tail", "dog")])
    assert publish(stage(), tmp_path / "kb", gates=gates).facts["hypernym"] == 2


@pytest.mark.parametrize(
    "wrong", [{"max_shrink": 20}, {"required": ["dog"]}, {"required": [("kind", "a", "b")]}]
)
def test_a_gate_that_makes_no_sense_is_refused(wrong):
    with pytest.raises(InputError):
        Gates(**wrong)


def test_rollback_exchanges_the_last_two_builds(stage, target):
    with pytest.raises(InputError, match="no knowledge base"):
        rollback(target)
    publish(stage([]), target)
    with pytest.raises(InputError, match="no previous build"):
        rollback(target)
    second, third = publish(stage(), target), publish(stage(MORE), target)
    assert rollback(target) == (second, third)
    assert (published(target), published(target, previous=True)) == (second, third)
    assert rollback(target) == (third, second)


def test_compare_finds_added_and_removed_facts(stage, target):
    publish(stage(), target)
    publish(stage(MORE[1:]), target)
    with (
        open_store(target) as store,
        store.snapshot() as new,
        store.snapshot(previous=True) as old,
    ):
        difference = compare(old, new)
    assert (difference.added, difference.removed) == ({"hypernym": 1}, {"hypernym": 1})
    assert [fact[:4] for fact in difference.examples] == [
        ("added", "hypernym", "oak", "tree"),
        ("removed", "hypernym", "dog", "animal"),
    ]


def test_a_copy_there_and_back_is_the_same_build(stage, target, tmp_path):
    manifest = publish(stage(MORE), tmp_path / "first")
    with open_store(tmp_path / "first") as first:
        copy(first, target)
        copy(first, target)
    with open_store(target) as there:
        copy(there, tmp_path / "back")
    assert published(target) == published(tmp_path / "back") == manifest
    assert published(target, previous=True) is None


def test_a_newer_format_is_neither_read_nor_replaced(stage, target):
    manifest = publish(stage(), target)
    with build_lock(target) as publisher:
        publisher.install(stage(), replace(manifest, format=99), lambda *_: None)
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        open_store(target)
    with pytest.raises(InputError, match="format 99"):
        publish(stage(), target)


def test_opening_an_empty_place_creates_nothing(target, tmp_path):
    with pytest.raises(InputError, match="no knowledge base"):
        open_store(target)
    assert not os.listdir(tmp_path)
