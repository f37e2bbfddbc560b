import os
import resource
import signal
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import func, select

from extractors.base.errors import InputError, JobError, UnavailableError
from kb.schema.lexical import facts
from kb.store import open_store
from kb.write.publish import build_lock, publish
from kb.write.versions import rollback
from tests.fixtures.staged import ANIMALS


@pytest.fixture
def path(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home" / "what? 100% #1.sqlite"


def other_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE manifest (cargo)")


@pytest.mark.parametrize("make", [other_database, lambda path: path.write_text("my thesis")])
@pytest.mark.parametrize("suffix", ["", ".previous"])
def test_a_foreign_file_is_never_replaced(stage, path, make, suffix):
    foreign = path.with_name(path.name + suffix)
    make(foreign)
    content = foreign.read_bytes()
    with pytest.raises(InputError, match="not a knowledge base"):
        publish(stage(), path)
    assert foreign.read_bytes() == content
    assert os.listdir(path.parent) == [foreign.name]


def test_a_foreign_file_that_appears_during_the_build_is_kept(stage, path):
    with build_lock(path) as publisher, pytest.raises(InputError, match="not a knowledge base"):
        path.write_text("my thesis")
        publish(stage(), publisher)
    assert path.read_text() == "my thesis"


def test_a_folder_or_a_missing_one_is_refused(stage, path):
    with pytest.raises(InputError, match="is a folder"):
        publish(stage(), path.parent)
    with pytest.raises(InputError, match="there is no folder"):
        publish(stage(), path / "deeper")


def test_an_empty_file_as_mktemp_leaves_it_can_be_filled(stage, path):
    path.touch()
    manifest = publish(stage(), path)
    assert open_store(f"sqlite:///{path.rename(path.with_name('kb'))}").manifest() == manifest
    assert os.listdir(path.parent) == ["kb"]


def test_a_link_stays_a_link_and_permissions_are_kept(stage, path, tmp_path):
    publish(stage(), path)
    path.chmod(0o640)
    (tmp_path / "link").symlink_to(path)
    manifest = publish(stage(), tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert open_store(path).manifest() == manifest
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_snapshot_outlives_the_build_that_it_reads(stage, path):
    publish(stage(), path)
    with open_store(path).snapshot() as snapshot:
        publish(stage([]), path)
        publish(stage([]), path)
        assert snapshot.connection.scalar(select(func.count()).select_from(facts)) == len(ANIMALS)


def test_a_store_survives_its_file_going_away(stage, path):
    publish(stage(), path)
    store = open_store(path)
    path.unlink()
    with pytest.raises(UnavailableError):
        store.require_build()
    assert publish(stage(), path) == store.require_build()


def test_a_truncated_file_is_reported_and_can_be_rolled_back(stage, path):
    first = publish(stage(), path)
    publish(stage(), path)
    os.truncate(path, 5000)
    with pytest.raises(InputError, match="is damaged"):
        open_store(path)
    assert rollback(path) == (first, None)


def test_a_swap_cut_short_is_finished_by_the_next_publisher(stage, path):
    first = publish(stage(), path)
    publish(stage(), path)
    path.with_name(f"{path.name}.previous").rename(path.with_name(f".{path.name}.retiring"))
    assert rollback(path)[0] == first


def test_a_write_that_fails_keeps_the_old_build(stage, path, monkeypatch):
    first, staging = publish(stage(), path), stage()
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # the limit would truncate it
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(JobError, match="free space"):
            publish(staging, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert open_store(path).manifest() == first
    assert os.listdir(path.parent) == [path.name]


@pytest.mark.parametrize("rows", [31, 32, 1024, 16384 + 1024 + 32 + 1])
def test_every_row_is_loaded_whatever_the_statements_hold(stage, tmp_path, rows):
    staging = stage()
    contexts = [f"{number:05}" for number in range(rows)]
    staging.write("it_contexts", {"context": contexts, "it": range(rows), "others": [0] * rows})
    publish(staging, tmp_path / "kb")
    with closing(sqlite3.connect(tmp_path / "kb")) as database:
        loaded = database.execute("SELECT context, it FROM it_contexts").fetchall()
    assert loaded == list(zip(contexts, range(rows), strict=True))
