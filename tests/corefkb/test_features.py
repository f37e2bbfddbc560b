import json
import re
import signal
import subprocess
import sys

import httpx
import pytest

from coref_features.http.server import listen
from tests.support import run_cli


def test_features_prints_a_header_and_a_row_a_pair(primer_kb):
    pairs = "Bach\tthe composer\n=1+1\tthe blorptex\n"
    done = run_cli("features", "--pairs", "-", "--kb", primer_kb, stdin=pairs)
    header, first, second = (line.split("\t") for line in done.stdout.splitlines())
    assert header[:2] == ["antecedent", "anaphor"]
    column = header.index("mined_instance_of")
    assert (first[column], second[column]) == ("0.9", "")
    assert second[0] == "'=1+1"


def test_features_as_json_for_some_groups(primer_kb, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("Anaphor,Antecedent\r\nit,the company\r\n", encoding="utf-16")
    done = run_cli(
        "features", "--pairs", path, "--kb", primer_kb, "-g", "agreement,wordnet", "--json"
    )
    row = json.loads(done.stdout)
    assert (row["agreement_gender"], row["wordnet_path"]) == (0.78, None)
    assert "mined_cosine" not in row


def test_a_table_of_features_has_a_line_a_value(primer_kb):
    options = ["--pairs", "-", "--format", "table", "--kb", primer_kb]
    done = run_cli("features", *options, stdin="Bach\tcomposer\n")
    assert ["Bach", "composer", "mined_instance_of", "0.90"] in map(
        str.split, done.stdout.split("\n")
    )


def test_mentions_get_the_features_that_the_list_names(primer_kb):
    listed = map(json.loads, run_cli("features", "--list", "--json").stdout.splitlines())
    done = run_cli("features", "--mentions", "-", "--json", "--kb", primer_kb, stdin="Bach\n")
    row = json.loads(done.stdout)
    assert list(row) == ["mention", *(each["name"] for each in listed if each["of"] == "mention")]
    assert row["mined_type_confidence"] == 0.9


def test_a_repeated_mention_gets_its_row_again(primer_kb):
    done = run_cli("features", "--mentions", "-", "--kb", primer_kb, stdin="Bach\nit\nBach\n")
    _, first, second, third = done.stdout.splitlines()
    assert first == third != second


@pytest.mark.parametrize("command", [["features", "--pairs", "-"], ["why", "Bach", "the composer"]])
def test_a_server_gives_what_its_knowledge_base_gives(primer_kb, primer_url, command):
    local, remote = (
        run_cli(*command, "-g", "mined", "--kb", kb, stdin="Bach\tthe composer\n")
        for kb in (primer_kb, primer_url)
    )
    assert (remote.returncode, remote.stdout) == (0, local.stdout)


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--pairs", "-"], "line 2"), ([], "--pairs")], ids=["short", "none"]
)
def test_features_refuses_bad_input(primer_kb, arguments, message):
    done = run_cli("features", "--kb", primer_kb, *arguments, stdin="a\tb\nalone\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_why_gives_the_fact_and_its_sentence(primer_kb):
    done = run_cli("why", "Bach", "the \x1b[31mcomposer", "--kb", primer_kb)
    assert "\x1b" not in done.stdout
    done = run_cli("why", "Bach", "the composer", "--kb", primer_kb)
    assert "Bach is an instance of composer" in done.stdout
    assert "The Bach is a instance of the composer." in done.stdout
    assert "mined_instance_of 0.90" in done.stdout


def test_why_as_json_with_a_verb(primer_kb):
    done = run_cli(
        "why", "money", "it", "--verb", "collect", "--object", "--json", "--kb", primer_kb
    )
    assert json.loads(done.stdout)["features"]["context_verb_fit"] == 1.5
    done = run_cli("why", "money", "it", "--object", "--kb", primer_kb)
    assert (done.returncode, "needs --verb" in done.stderr) == (2, True)


def test_serve_binds_loopback_and_stops_on_a_signal(primer_kb, monkeypatch):
    monkeypatch.setenv("COREFKB_TOKEN", "sesame")
    command = [sys.executable, "-m", "corefkb", "serve", "--kb", primer_kb, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
                assert http.get("/health").json()["status"] == "ok"
                assert http.get("/v1/stats").status_code == 401
        finally:
            server.send_signal(signal.SIGTERM)
        assert (server.wait(), server.stderr.read()) == (0, "")


def test_serve_says_when_the_port_is_taken(primer_kb):
    with listen("127.0.0.1", 0) as taken:
        done = run_cli("serve", "--kb", primer_kb, "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "already in use" in done.stderr
