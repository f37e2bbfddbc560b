import json

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

from corefkb import InputError, ResolveCoreference, Resolver
from tests.support import run_cli

pytestmark = pytest.mark.usefixtures("nlp")

NAMES = ["Helen", "Maria", "Susan"]
QUICK = ("--no-knowledge", "--part-words", 5)


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    for name in NAMES:
        (folder / f"{name}.txt").write_text(f"{name} founded a bakery. She loved it.")
    return folder


def records(folder):
    parts = json.loads((folder / "_SUCCESS").read_text())["parts"]
    assert sorted(path.name for path in folder.iterdir()) == sorted(["_SUCCESS", *parts])
    return [json.loads(line) for part in parts for line in (folder / part).read_text().splitlines()]


def test_it_writes_what_resolve_prints_and_redoes_only_what_is_missing(cli, corpus):
    output = corpus / "resolved"  # among the inputs, where it must not be read back

    def run(*options):
        result = cli("resolve-corpus", corpus, "-o", output, *QUICK, "--workers", 1, *options)
        assert result.returncode == 0, result.stderr
        return result.stderr

    printed = cli("resolve", corpus, "--no-knowledge", "--replace", "all").stdout
    run("--replace", "all")
    assert records(output) == list(map(json.loads, printed.splitlines()))
    next(output.glob("part-*")).unlink()
    assert "3 files, of which 2 were there" in run("--replace", "all")
    (corpus / "Maria.txt").write_text("Maria wrote a novel. Her editor was glad.")
    assert "3 files, of which 2 were there" in run("--replace", "all")
    assert records(output)[1]["rewritten"].endswith("Maria's editor was glad.")
    assert "of which 0 were there" in run()


@pytest.mark.parametrize(
    ("options", "column"), [(["--chunk-size", 100], "text"), (["--replace", "all"], "rewritten")]
)
def test_parquet(cli, corpus, tmp_path, options, column):
    arguments = ["-o", tmp_path / "out", "--format", "parquet", "--workers", 1, *options]
    assert cli("resolve-corpus", corpus, *arguments, *QUICK).returncode == 0
    row = min(pq.read_table(tmp_path / "out").to_pylist(), key=lambda row: row["id"])
    assert row[column] == "Helen founded a bakery. Helen loved the bakery."
    assert (row["entities"][0]["name"], row["replacements"][0]["original"]) == ("Helen", "She")


def test_a_bad_file_stops_it_before_any_resolving(cli, corpus, tmp_path):
    (corpus / "note.rtf").write_text(r"{\rtf1 Hello}")
    result = cli("resolve-corpus", corpus, "-o", tmp_path / "out", *QUICK, "--workers", 1)
    assert (result.returncode, list((tmp_path / "out").iterdir())) == (2, [])
    assert "--exclude '*.rtf'" in result.stderr


@pytest.mark.slow
def test_on_two_beam_workers(corpus, tmp_path):
    options = ["--workers", 2, "--part-words", 5, "--replace", "pronouns"]
    result = run_cli("resolve-corpus", corpus, "-o", tmp_path / "out", *options)
    assert result.returncode == 0, result.stderr
    rewritten = [record["rewritten"] for record in records(tmp_path / "out")]
    assert rewritten == [f"{name} founded a bakery. {name} loved the bakery." for name in NAMES]


def test_the_transform():
    resolver = Resolver(knowledge=False)
    documents = [{"id": 7, "text": "Peter painted his fence."}, "Helen lost her hat."]
    with beam.Pipeline(FnApiRunner()) as pipeline:
        found = pipeline | beam.Create(documents) | ResolveCoreference(resolver, replace="all")
        expected = [("7", "Peter painted Peter's fence."), ("", "Helen lost Helen's hat.")]
        assert_that(found | beam.Map(lambda r: (r["id"], r["rewritten"])), equal_to(expected))
    with pytest.raises(InputError, match="size"):
        ResolveCoreference(resolver, chunk_size=3)


def test_the_output_folder_may_hold_the_inputs(cli, corpus):
    for _ in range(2):
        result = cli("resolve-corpus", corpus, "-o", corpus, *QUICK, "--workers", 1)
        assert "3 documents" in result.stderr
    assert len(list(corpus.glob("*.txt"))) == 3
