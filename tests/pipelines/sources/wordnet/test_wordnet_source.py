"""Finding, downloading and caching, on a WordNet of three nouns."""

import functools
import shutil
import subprocess
import sys
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import extractors
from extractors.base.errors import InputError, UnavailableError
from pipelines.sources.wordnet import cache, install

HEADER = "  1 WordNet 3.0 Copyright"
LINE = 100


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def tiny(tmp_path):
    folder = tmp_path / "site" / "wordnet"
    folder.mkdir(parents=True)
    for name in install.FILES:
        (folder / name).touch()
    nouns, data, index = ["entity", "animal", "dog"], [HEADER], []
    for n, noun in enumerate(nouns, 1):
        pointers = f"001 @ {(n - 1) * LINE:08} n 0000" if n > 1 else "000"
        data.append(f"{n * LINE:08} 05 n 01 {noun} 0 {pointers} | a kind of {nouns[n - 2]}")
        index.append(f"{noun} n 1 0 1 0 {n * LINE:08}\n")
    (folder / "data.noun").write_text("".join(line.ljust(LINE - 1) + "\n" for line in data))
    (folder / "index.noun").write_text("".join(sorted(index)))
    (folder / "data.adj").write_text(HEADER + "\n")
    shutil.make_archive(folder, "zip", folder.parent, "wordnet")
    return folder


@pytest.fixture
def site(tiny):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tiny.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def lemmas(location):
    return cache.load(location).tables["wordnet_senses"]["lemma"].to_pylist()


def test_an_archive_is_the_same_wordnet_as_its_folder(tiny):
    archive = tiny.with_suffix(".zip")
    assert lemmas(archive) == ["animal", "dog", "entity"]
    assert cache.identity(archive) == cache.identity(tiny)


def test_the_cache_is_reused_mended_and_follows_the_content(tiny):
    lemmas(tiny)
    [stored] = install.cache_folder().glob("*/wordnet_senses.parquet")
    written = stored.stat().st_ino
    lemmas(tiny)
    assert stored.stat().st_ino == written
    stored.write_bytes(stored.read_bytes()[:50])
    assert lemmas(tiny) == ["animal", "dog", "entity"]
    for name in ("data.noun", "index.noun"):
        (tiny / name).write_text((tiny / name).read_text().replace("dog", "cat"))
    assert lemmas(tiny) == ["animal", "cat", "entity"]


def test_a_cache_that_cannot_be_written_is_done_without(tiny, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder would be")
    assert lemmas(tiny) == ["animal", "dog", "entity"]


@pytest.mark.parametrize("damage", ["", "00000100 05 n zz\n"])
def test_damaged_files_are_named(tiny, damage):
    (tiny / "data.noun").write_text(damage)
    with pytest.raises(InputError, match="is damaged"):
        cache.load(tiny)


def test_a_download_is_found_afterwards(site, monkeypatch):
    monkeypatch.setenv(install.LOCATION_VARIABLE, f"{site}/wordnet.zip")
    assert install.find_wordnet() is None
    location = install.obtain_wordnet()
    assert lemmas(location) == ["animal", "dog", "entity"]
    assert install.find_wordnet() == location


@pytest.mark.parametrize(("path", "cause"), [("gone.zip", "404"), ("wordnet/data.noun", "zip")])
def test_a_failed_download_leaves_nothing(site, monkeypatch, path, cause):
    monkeypatch.setenv(install.LOCATION_VARIABLE, f"{site}/{path}")
    with pytest.raises(UnavailableError, match=cause):
        install.obtain_wordnet()
    assert not list(install.cache_folder().iterdir())


def test_without_wordnet_a_build_warns_unless_it_was_asked_for(run_sources, monkeypatch):
    monkeypatch.setenv(install.LOCATION_VARIABLE, "nowhere")
    assert not run_sources(wordnet=False).warnings
    [warning] = run_sources(wordnet=None).warnings
    assert "wordnet-base" in warning
    with pytest.raises(InputError, match=r"nowhere.*wordnet-base"):
        run_sources(wordnet=True)


def test_a_damaged_wordnet_is_done_without_unless_it_was_asked_for(run_sources, tiny, monkeypatch):
    monkeypatch.setenv(install.LOCATION_VARIABLE, str(tiny))
    (tiny / "data.noun").write_text("")
    without = run_sources(wordnet=None)
    assert "is damaged" in without.warnings[0]
    assert not without.results.notes("credits")
    with pytest.raises(InputError, match=r"is damaged.*asks for WordNet"):
        run_sources(wordnet=True)


@pytest.mark.slow
def test_a_changed_word_list_changes_the_keys_of_wordnet_and_of_mining(tiny, tmp_path):
    copy = shutil.copytree(Path(extractors.__file__).parent, tmp_path / "code" / "extractors")
    script = (
        "import pathlib, sys; from pipelines.mining.shards import mining_version;"
        "from pipelines.sources.wordnet.cache import identity;"
        "print(identity(pathlib.Path(sys.argv[1])), mining_version())"
    )

    def keys():
        command = [sys.executable, "-c", script, tiny]
        return set(subprocess.check_output(command, cwd=copy.parent).split())

    before = keys()
    with (copy / "english" / "taxonomy_words.py").open("a") as file:
        file.write("EMPTY_GLOSS_HEADS |= {'dog'}\n")
    assert len(before | keys()) == 4
