import csv
import json

import pytest

from coref_features.resolver.document import Document, Span
from coref_features.resolver.formats import conll, corefud
from tests.support import run_cli

WORDS = ["Helen", "said", "she", "lost", "her", "key"]


def written(writer, *chains, words=WORDS):
    spans = [tuple(Span(token, token + 1) for token in chain) for chain in chains]
    return "".join(writer.write(Document.from_sentences(id, [words]), spans) for id in "ab")


@pytest.fixture
def key(tmp_path):
    (tmp_path / "key").write_text(written(corefud, [0, 2, 4], [5]))
    return tmp_path / "key"


def test_a_conll_response_on_standard_input_against_a_corefud_key(key):
    run = run_cli("evaluate", key, "-", "--errors", stdin=written(conll, [0, 2]))
    rows = [line.split() for line in run.stdout.splitlines()]
    assert ["MUC", "50.00", "100.00", "66.67"] in rows
    assert ["he,", "she", "4", "2", "0", "0", "2", "0"] in rows
    assert "--no-singletons" in run.stderr


def test_csv_holds_one_table(key):
    options = ["--errors", "--format", "csv"]
    run = run_cli("evaluate", key, "-", *options, stdin=written(conll, [0, 2]))
    header, *rows = csv.reader(run.stdout.splitlines())
    assert header[0] == "type" and {len(row) for row in rows} == {len(header)}
    run = run_cli("evaluate", key, key, *options, "--against", key)
    assert run.returncode == 2 and "--json" in run.stderr


def test_json_with_a_paired_bootstrap(key, tmp_path):
    (tmp_path / "other").write_text(written(conll, [0, 2]))
    options = ["--json", "--no-singletons", "--against", tmp_path / "other"]
    run = run_cli("evaluate", key, "-", *options, stdin=written(conll, [0, 2, 4]))
    result = json.loads(run.stdout)
    assert result["conll"]["f1"] == 1
    assert [result["muc"][name] for name in ("gain", "low", "high")] == [0.333333] * 3


def test_different_tokens_exit_2_with_the_line(key):
    run = run_cli("evaluate", key, "-", stdin=written(conll, words=["Tomas", *WORDS[1:]]))
    assert (run.returncode, run.stdout) == (2, "")
    assert "standard input, line 2: the token is 'Tomas'" in run.stderr


def as_json(*chains, **more):
    document = Document.from_sentences("", [WORDS])
    offsets = [[document.offsets[token] for token in chain] for chain in chains]
    records = ({"id": id, "text": document.text, "chains": offsets, **more} for id in "ab")
    return "\n".join(map(json.dumps, records))


def test_json_scores_as_the_same_chains_do_in_conll_and_needs_no_spacy(key, tmp_path):
    (tmp_path / "other").write_text(as_json([0, 2, 4]))
    options = ["--json", "--errors", "--against", tmp_path / "other"]
    in_conll = run_cli("evaluate", key, "-", *options, stdin=written(conll, [0, 2]))
    trace = {"PYTHONPROFILEIMPORTTIME": "1"}
    in_json = run_cli("evaluate", key, "-", *options, stdin=as_json([0, 2]), env=trace)
    assert in_json.stdout == in_conll.stdout
    assert json.loads(in_json.stdout)["muc"]["gain"] == -0.333333
    imported = {line.split()[-1] for line in in_json.stderr.splitlines()}
    assert "numpy" in imported and "spacy" not in imported


def test_a_response_is_scored_by_its_predictions_and_a_key_by_its_clusters(tmp_path):
    right = [[0, 0], [2, 2], [4, 4]]
    record = {"sentences": [WORDS], "clusters": [right], "predicted_clusters": [right[:2]]}
    (tmp_path / "both").write_text(json.dumps(record))
    run = run_cli("evaluate", tmp_path / "both", tmp_path / "both", "--json")
    assert json.loads(run.stdout)["muc"]["recall"] == 0.5


def test_a_partial_key_is_refused(key):
    run = run_cli("evaluate", "-", key, stdin=as_json([0, 2], partial=True))
    assert (run.returncode, run.stdout) == (2, "")
    assert """line 1: document 'a' is "partial", so""" in run.stderr


def test_json_without_its_text_is_refused_with_the_fix(key):
    run = run_cli("evaluate", key, "-", stdin='{"id": "a", "chains": []}\n')
    assert run.returncode == 2 and "`corefkb resolve` again" in run.stderr
