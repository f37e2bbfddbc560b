import json

import pytest

from tests.support import run_cli

pytestmark = pytest.mark.usefixtures("nlp")


def test_json_offsets_point_into_each_file_as_it_is(tmp_path):
    text = "\ufeff😀 Helen founded a bakery.\r\nShe loved it.\r\n"
    (tmp_path / "story.txt").write_bytes(text.encode())
    (tmp_path / "empty.txt").touch()
    result = run_cli("resolve", "story.txt", "empty.txt", cwd=tmp_path)
    story, empty = map(json.loads, result.stdout.splitlines())
    assert (story["id"], empty["id"], empty["chains"]) == ("story.txt", "empty.txt", [])
    mentions = [mention for chain in story["chains"] for mention in chain]
    assert len(mentions) == 4
    assert all(text[m["start"] : m["end"]] == m["text"] for m in mentions)


def test_the_files_of_a_folder_are_named_as_the_folder_was(tmp_path):
    (tmp_path / "stories").mkdir()
    (tmp_path / "stories" / "one.txt").write_text("Helen left.")
    result = run_cli("resolve", "stories", "--no-knowledge", cwd=tmp_path)
    assert json.loads(result.stdout)["id"] == "stories/one.txt"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt"),
        (["-", "--explain", "--format", "conll"], "no place for reasons"),
        (["-", "--given-mentions"], "needs CoNLL-2012 or CorefUD"),
    ],
)
def test_bad_usage_is_refused_before_any_output(arguments, message):
    result = run_cli("resolve", *arguments, stdin="Helen left.")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.slow
def test_train_then_resolve_then_evaluate(stories, primer_kb, tmp_path):
    model = tmp_path / "model.zip"
    trained = run_cli("train", stories, "-o", model, "--kb", primer_kb, "--json")
    assert json.loads(trained.stdout)["documents"] == 14
    resolved = run_cli("resolve", stories, "--model", model, "--kb", primer_kb, "--format", "conll")
    scores = run_cli("evaluate", stories, "-", "--json", stdin=resolved.stdout)
    assert json.loads(scores.stdout)["conll"]["f1"] > 0.9


def test_train_does_not_overwrite_what_is_no_model(stories):
    before = stories.read_bytes()
    result = run_cli("train", stories, "-o", stories)
    assert result.returncode == 2
    assert "is not a resolver model" in result.stderr
    assert stories.read_bytes() == before


def test_json_names_the_entity_of_each_chain(cli, namesakes_kb, tmp_path):
    (story := tmp_path / "story.txt").write_text("Mara Quill built a boat. She loved it.")

    def entities(*options):
        return json.loads(cli("resolve", story, *options).stdout)["entities"]

    sailor, boat = entities("--kb", namesakes_kb)
    assert (sailor["name"], sailor["id"]) == ("Mara Quill", "wikipedia:Mara Quill")
    assert "sailor" in sailor["types"]
    assert boat == {"name": "a boat"}
    assert entities("--no-knowledge") == [{"name": "Mara Quill"}, boat]
