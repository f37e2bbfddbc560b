import csv
import io
import json
import re
import subprocess
import sys

import pytest

from corefkb.cli.fact_view import quotation
from kb.write.publish import publish
from tests.fixtures.staged import ANIMALS, HOSTILE
from tests.support import run_cli

COMMANDS = [
    *[("show", "cat"), ("show", HOSTILE), ("search", "=hyper"), ("hyponyms", "cat")],
    *[("hypernyms", HOSTILE), ("parts", "dog"), ("wholes", "dog"), ("similar", "dog")],
    *[
        ("tree", "cat", "--down"),
        ("sample", "-n", "99", "--seed", "1"),
        ("stats",),
        ("check",),
        ("builds",),
    ],
]
CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def json_lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_every_command_has_every_format_and_text_stays_text(cli, atlas, command):
    printed = {f: cli(*command, "--kb", atlas, "--format", f) for f in ("table", "csv", "tsv")}
    printed["json"] = cli(*command, "--kb", atlas, "--json")
    for result in printed.values():
        assert result.returncode == 0, result.stderr
        assert result.stdout and not CONTROL.search(result.stdout + result.stderr)
    assert json_lines(printed["json"])
    rows = list(csv.reader(io.StringIO(printed["csv"].stdout)))
    assert rows == list(csv.reader(io.StringIO(printed["tsv"].stdout), "excel-tab"))
    assert len(rows) > 1 and len({len(row) for row in rows}) == 1
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_json_keeps_the_text_and_a_table_takes_no_markup(cli, atlas_file):
    assert json_lines(cli("hyponyms", "cat", "--kb", atlas_file, "--json"))[0]["term"] == HOSTILE
    assert "[bold]" in cli("hyponyms", "cat", "--kb", atlas_file).stdout


def test_a_look_up_says_which_commands_take_a_server(cli):
    result = cli("show", "dog", "--kb", "http://127.0.0.1:8000")
    assert result.returncode == 2 and "`features`, `why`, `resolve`" in result.stderr


@pytest.mark.parametrize("options", [(), ("--evidence",)])
def test_show_gives_every_kind_of_knowledge(cli, atlas_file, options):
    dog = cli("show", "dogs", "--kb", atlas_file, *options).stdout
    for expected in (
        *("dog  common word", "a joke", "0.55 █", "reflexive", "a tame canine", "→ canine"),
        *("Is a kind of", "The dog is a hypernym of the animal.", "Instances", "Parts"),
        *("Member of", "feed _", "subject of", "bark"),
    ):
        assert expected in dog
    turkey = cli("show", "Turkey", "--kb", atlas_file, *options).stdout
    for expected in ("also turkey", "Republics", "Anatolia", "türkiye"):
        assert expected in turkey


def test_a_term_of_several_words_needs_no_quotes(cli, atlas_file):
    [entry] = json_lines(cli("show", "anna", "lind", "--kb", atlas_file, "--json"))
    assert (entry["term"], entry["profile"]["basis"]) == ("Anna Lind", "first name")


def test_filters(cli, atlas):
    def others(*options):
        found = json_lines(cli("hypernyms", "dog", "--kb", atlas, "--json", *options))
        return [fact["other"] for fact in found]

    assert others() == ["animal", "pet"]
    assert others("--source", "news") == ["pet"]
    assert others("--min-confidence", "0.9") == others("-n", "1") == ["animal"]


def test_a_tree_ends_at_a_cycle(cli, atlas):
    assert cli("tree", "dog", "--depth", "9", "--kb", atlas).stdout.splitlines() == [
        "dog",
        "├─ animal  0.90",
        "│  └─ organism  0.95",
        "│     └─ animal  0.55  (again)",
        "└─ pet  0.40",
    ]
    below = json_lines(cli("tree", "Category:States", "--down", "--kb", atlas, "--json"))
    assert [row["term"] for row in below] == ["Category:Republics", "Turkey"]


def test_a_category_in_any_case_shows_what_it_holds(cli, atlas_file):
    (shown,) = json_lines(cli("show", "category:STATES", "--kb", atlas_file, "--json"))
    assert shown["pages"][0]["members"] == ["Category:Republics"]
    assert "Nothing is known above" in cli("tree", "CATEGORY:STATES", "--kb", atlas_file).stderr


def test_a_seed_draws_the_same_sample_on_either_database(cli, atlas, atlas_file):
    def drawn(kb, seed):
        return json_lines(cli("sample", "-n", "4", "--seed", seed, "--kb", kb, "--json"))

    assert drawn(atlas, 1) == drawn(atlas_file, 1) != drawn(atlas, 2)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("show", "aminal"), "Did you mean: animal"),
        (("parts", "big dogs"), "Did you mean: dog"),
        (("tree", "Category:Nothing"), "there is no 'Category:Nothing'"),
        (("sample", "--relation", "parts"), "Did you mean part?"),
        (("show", "dog", "--json", "--format", "csv"), "contradicts"),
    ],
)
def test_mistakes_get_help(cli, atlas_file, command, message):
    result = cli(*command, "--kb", atlas_file)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_an_empty_knowledge_base_can_be_inspected(cli, stage, tmp_path):
    publish(stage([]), tmp_path / "kb")
    for command in (["stats"], ["sample"], ["check"], ["search", "a"]):
        assert cli(*command, "--kb", tmp_path / "kb").returncode == 0


def test_builds_diff_rollback_and_copy(cli, stage, target, tmp_path):
    old, new = publish(stage(), target), publish(stage(ANIMALS[1:]), target)

    def listed(kb):
        return [row["build"] for row in json_lines(cli("builds", "--kb", kb, "--json"))]

    assert listed(target) == [new.build, old.build]
    assert re.search(r"removed +hypernym +dog +animal", cli("diff", "--kb", target).stdout)
    assert cli("copy", target, tmp_path / "copied").returncode == 0
    assert cli("rollback", "--kb", target).returncode == 0
    assert (listed(target), listed(tmp_path / "copied")) == ([old.build, new.build], [new.build])
    [difference] = json_lines(cli("diff", tmp_path / "copied", target, "--json"))
    assert {"kind": "hypernym", "before": 1, "after": 2, "added": 1, "removed": 0} in (
        difference["kinds"]
    )
    assert cli("rollback").returncode == 2


def test_doctor_reports_a_knowledge_base_that_is_not_there(cli, tmp_path):
    result = cli("doctor", "--kb", tmp_path / "none", "--json")
    rows = {row["check"]: row for row in map(json.loads, result.stdout.splitlines())}
    assert result.returncode == 1
    assert (rows["libraries"]["status"], rows["knowledge base"]["status"]) == ("ok", "problem")


@pytest.mark.parametrize("gap", [1, 40])
def test_a_long_sentence_is_cut_around_its_terms(gap):
    sentence = f"{'word ' * 30}cities {'and ' * gap}Paris {'word ' * 30}"
    excerpt = quotation(sentence, ["Paris", "city"], 60).plain
    assert len(excerpt) <= 60 and "cities" in excerpt and "Paris" in excerpt


def test_a_look_up_imports_no_heavy_library(atlas_file):
    result = run_cli("show", "dogs", "--kb", atlas_file, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "sqlalchemy" in imported
    assert not imported & {"numpy", "pyarrow", "scipy", "psycopg", "apache_beam", "spacy"}


@pytest.mark.parametrize("format", ["table", "csv"])
def test_a_closed_pipe_is_quiet(atlas_file, format):
    command = [sys.executable, "-m", "corefkb", "show", "dog", "--kb", atlas_file]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--format", format], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode != 0


@pytest.mark.slow
def test_the_shell_completes_terms(atlas_file):
    shell = {"_COREFKB_COMPLETE": "complete_bash", "COMP_CWORD": "4"}
    result = run_cli(env=shell | {"COMP_WORDS": f"corefkb show --kb {atlas_file} an"})
    assert result.stdout.split() == ["animal", "anna_Lind", "anna"], result.stderr


@pytest.mark.slow
def test_a_real_build_is_sound_and_can_be_shown(cli, small_kb):
    assert cli("check", "--kb", small_kb).returncode == 0
    assert "Instances" in cli("show", "country", "--evidence", "--kb", small_kb).stdout


def test_a_pipe_gets_utf_8_whatever_the_locale(atlas_file):
    result = run_cli("tree", "dog", "--kb", atlas_file, env={"PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 0 and "└─ pet" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_a_message(atlas_file):
    command = [sys.executable, "-m", "corefkb", "stats", "--kb", atlas_file]
    with open("/dev/full", "w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, len(result.stderr.splitlines())) == (6, 1)
