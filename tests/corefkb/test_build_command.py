import json
import os
import pty
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from kb.write.publish import build_lock
from tests.support import run_cli

TEXT = "Composers such as Bach and Handel wrote for organs and other instruments."


def test_from_init_to_a_build_with_nothing_to_do(tmp_path):
    assert run_cli("init", tmp_path).returncode == 0
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "bach.txt").write_text(TEXT)
    command = ("build", "--config", tmp_path / "corefkb.toml", "--no-wordnet")

    assert "bach.txt" in run_cli(*command, "--dry-run").stdout
    built = run_cli(*command, "--report", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (built.returncode, report["status"]) == (0, "published")
    assert report["found"]["instance"] == 2
    assert f"Published build {report['build']}" in built.stdout
    assert " Mining\n" in built.stderr
    assert "\x1b" not in built.stderr + built.stdout

    again = run_cli(*command, "--json", "--quiet")
    assert (json.loads(again.stdout)["status"], again.stderr) == ("unchanged", "")


def test_a_binary_file_fails_the_build_until_it_is_excluded(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "bach.txt").write_text(TEXT)
    (tmp_path / "notes" / "score.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "notes" / "bach.png").write_bytes(bytes(100))
    config = tmp_path / "corefkb.toml"
    config.write_text('kb = "kb"\n[[sources]]\npaths = ["notes"]\nexclude = ["*.png"]\n')
    command = ("build", "--config", config, "--no-wordnet")

    refused = run_cli(*command)
    assert refused.returncode == 2
    assert "give --exclude score.pdf." in refused.stderr  # other PDFs may be readable
    built = run_cli(*command, "--exclude", "*.pdf")
    assert built.returncode == 0
    assert ["*.pdf", "1"] in [line.split() for line in built.stdout.splitlines()]

    (tmp_path / "notes" / "parts.pdf").write_bytes(b"%PDF-1.7")
    report = json.loads(run_cli(*command, "--exclude", "*.pdf", "--json").stdout)
    assert (report["status"], report["excluded"]) == ("unchanged", {"*.png": 1, "*.pdf": 2})


def test_init_never_overwrites(tmp_path):
    (tmp_path / "corefkb.toml").write_text("mine")
    assert run_cli("init", cwd=tmp_path).returncode == 2
    assert (tmp_path / "corefkb.toml").read_text() == "mine"


@pytest.mark.parametrize("option", ["--kb", "--report"])
def test_a_users_file_is_never_overwritten(tmp_path, option):
    text = tmp_path / "bach.txt"
    text.write_text(TEXT)
    refused = run_cli("build", text, "--kb", tmp_path / "kb", option, text)
    assert refused.returncode == 2
    assert list(tmp_path.iterdir()) == [text]
    assert text.read_text() == TEXT


def test_a_locked_knowledge_base_exits_with_3_and_a_report(project):
    project.add("a.jsonl", [{"text": TEXT}])
    with build_lock(project.kb):
        locked = run_cli("build", "--config", project.config, "--json")
    assert locked.returncode == json.loads(locked.stdout)["exit_code"] == 3


def test_a_wrong_configuration_still_leaves_a_report(tmp_path):
    report = tmp_path / "report.json"
    assert run_cli("build", "-c", tmp_path / "none.toml", "--report", report).returncode == 2
    assert "corefkb init" in json.loads(report.read_text())["error"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--direct_num_worker=2"], "Did you mean --direct_num_workers?"),
        (["--worker", "2"], "Did you mean --workers?"),
        (["--direct_num_workers=two"], "invalid int value"),
        (["--runner", "Flonk"], "no Beam runner 'Flonk'"),
        (["--work-dir", "nowhere://bucket/work"], "no file system for this scheme"),
    ],
)
def test_a_wrong_runner_or_option_is_refused(project, arguments, message):
    project.add("a.jsonl", [{"text": TEXT}])
    refused = run_cli("build", "--config", project.config, *arguments)
    assert refused.returncode == 2
    assert message in refused.stderr
    assert len(refused.stderr.splitlines()) == 1


@pytest.mark.slow
def test_an_unreachable_database_exits_with_5_and_keeps_its_password(project):
    project.add("a.jsonl", [{"text": TEXT}])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/db"
        failed = run_cli("build", "--config", project.config, "--kb", url, "--json")
    assert failed.returncode == 5
    assert "hunter2" not in failed.stdout + failed.stderr


@pytest.mark.slow
def test_postgresql_gets_the_digest_of_sqlite_from_the_same_cache(project, postgres_url):
    project.add("a.jsonl", [{"text": TEXT}])
    local = project.build()
    shared = project.build(kb=postgres_url, work_dir=project.work)
    assert (shared.digest, shared.shards_mined) == (local.digest, 0)
    assert project.build(kb=postgres_url, work_dir=project.work).status == "unchanged"


def test_a_terminal_gets_bars(project):
    project.add("a.jsonl", [{"text": TEXT}])
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "corefkb", "build", "--config", project.config]
    environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert process.returncode == 0
    assert "━" in shown.decode()
