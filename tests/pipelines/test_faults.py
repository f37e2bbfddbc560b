"""Faults, with real processes. After each, the old build stands and the next run succeeds."""

import json
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from pipelines.mining import job
from tests.pipelines.build_support import ON_BEAM, has_ended, listening_addresses, wait_until

pytestmark = pytest.mark.slow

# The real command, but for a signal to itself once a step has got under way.
_SIGNAL_DURING = """
import os, sys
from corefkb.cli.main import main
from pipelines.report import Recorder
step, number = sys.argv.pop(1), int(sys.argv.pop(1))
def update(self, done):
    if done and self._step[0] == step:
        os.kill(os.getpid(), number)
Recorder.update = update
import pipelines.mining.job
pipelines.mining.job.partitions_for = lambda words: 4
main()
"""
# The real command, but for a thesaurus that signals, and then never ends by itself.
_SIGNAL_WHILE_SCORING = """
import os, signal, time
from corefkb.cli.main import main
from pipelines.scoring import thesaurus
def nearest(*arguments):
    os.kill(os.getpid(), signal.SIGTERM)
    while True:
        time.sleep(0.01)
thesaurus.nearest = nearest
main()
"""


@pytest.fixture
def growing(project, articles, articles_digest):
    """A published build with more text waiting. `recovers()` checks the state after a fault."""
    project.add("old.jsonl", articles[:2])
    project.build()
    published = project.kb.read_bytes()
    project.add("new.jsonl", articles[2:])

    def recovers():
        assert project.kb.read_bytes() == published
        report = project.build()
        assert report.digest == project.digest == articles_digest
        assert not [*project.work.glob("runs/*"), *project.work.rglob("*.partial")]
        return report

    project.recovers = recovers
    return project


def signal_during(project, step, number):
    command = [sys.executable, "-c", _SIGNAL_DURING, step, str(int(number)), "build"]
    return subprocess.run([*command, "--config", project.config], capture_output=True, text=True)


def start_mining_on_beam(project):
    """The driver and its two workers, once they have mined a shard."""
    before = project.entries("mined")
    driver = project.start("--workers", 2, ON_BEAM)
    wait_until(lambda: project.entries("mined") - before or has_ended(driver))
    workers = driver.children()
    assert len(workers) == 2, driver.communicate()
    return driver, workers


@pytest.mark.parametrize("step", ["Mining", "Merging", "Publishing"])
def test_the_driver_is_killed(growing, step):
    assert signal_during(growing, step, signal.SIGKILL).returncode == -signal.SIGKILL
    resumed = growing.recovers()
    assert resumed.files_read == 0
    assert resumed.shards_reused >= 2
    assert bool(resumed.shards_mined) == (step == "Mining")


def test_a_build_killed_in_scoring_reuses_the_finished_tasks(growing, monkeypatch):
    def finished():
        return {path: path.stat().st_mtime_ns for path in growing.work.glob("scored/*/task-*.json")}

    published = finished()
    assert signal_during(growing, "Scoring: facts", signal.SIGKILL).returncode == -signal.SIGKILL
    left = finished().items() - published.items()
    assert len(left) == 8  # the seven steps before the facts, and one of their four partitions
    monkeypatch.setattr(job, "partitions_for", lambda words: 4)
    resumed = growing.recovers()
    assert left < finished().items()
    assert resumed.scoring_tasks_reused == len(left)
    assert resumed.scoring_tasks_run == len(finished()) - len(left)
    assert [step["name"] for step in resumed.steps][2] == "Scoring: facts"


def test_the_workers_end_with_a_killed_driver(growing):
    driver, workers = start_mining_on_beam(growing)
    driver.kill()
    driver.communicate()
    wait_until(lambda: all(map(has_ended, workers)))
    growing.recovers()


def test_a_killed_worker_fails_the_build_and_does_not_hang_it(growing):
    driver, workers = start_mining_on_beam(growing)
    workers[0].kill()
    _, log = driver.communicate(timeout=120)
    assert driver.returncode == 6
    assert f"A worker (process {workers[0].pid}) was killed by SIGKILL" in log
    assert "Traceback" not in log
    assert all(map(has_ended, workers))
    growing.recovers()


def test_sigterm_stops_the_workers_which_listen_on_loopback_only(growing):
    driver, workers = start_mining_on_beam(growing)
    addresses = listening_addresses(driver)
    driver.terminate()
    _, log = driver.communicate(timeout=120)
    assert addresses == {"127.0.0.1"}
    assert driver.returncode == 143
    assert "Traceback" not in log
    assert all(map(has_ended, workers))
    assert json.loads((growing.work / "last-run.json").read_text())["status"] == "stopped"
    growing.recovers()


@pytest.mark.parametrize(("number", "code"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_signal_while_loading_leaves_nothing_behind(growing, number, code):
    before = set(growing.folder.iterdir())
    stopped = signal_during(growing, "Publishing", number)
    assert stopped.returncode == code
    assert f"stopped by {number.name}" in stopped.stderr
    assert set(growing.folder.iterdir()) == before
    growing.recovers()


def test_sigterm_does_not_wait_for_a_scoring_task(growing):
    before = set(growing.folder.iterdir())
    command = [sys.executable, "-c", _SIGNAL_WHILE_SCORING, "build", "-c", growing.config]
    stopped = subprocess.run([*command, "--workers=2"], capture_output=True, text=True, timeout=240)
    assert stopped.returncode == 143
    assert "Traceback" not in stopped.stderr
    assert set(growing.folder.iterdir()) == before
    assert not list(growing.work.glob("runs/*"))
    growing.recovers()


def test_every_step_runs_twice_and_beam_keeps_quiet(growing, articles_digest):
    driver = growing.start("--workers", 2, "--direct_runner_bundle_repeat", 1)
    _, log = driver.communicate()
    assert driver.returncode == 0, log
    assert growing.digest == articles_digest
    assert all(line[:4].isdigit() for line in log.splitlines()), log


def test_a_bad_input_on_a_worker_is_reported_as_it_would_be_here(growing):
    bad = growing.corpus / "bad.gz"
    bad.write_bytes(b"\x1f\x8b\x08\x00" + bytes(5_000))
    driver = growing.start("--workers", 2, ON_BEAM)
    _, log = driver.communicate()
    assert driver.returncode == 2
    assert "bad.gz" in log.splitlines()[-1]
    bad.unlink()
    growing.recovers()


@pytest.mark.parametrize(("limit", "options"), [(4_000, [ON_BEAM]), (30_000, []), (600_000, [])])
def test_a_write_fails_for_lack_of_room(growing, limit, options, monkeypatch):
    """In turn: a worker's shard, mined counts, and the knowledge base itself."""
    # Under the limit, Python would leave truncated bytecode for later runs to trip on.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def limit_file_sizes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    driver = growing.start(*options, preexec_fn=limit_file_sizes)
    _, log = driver.communicate()
    assert driver.returncode == 6, log
    assert "Traceback" not in log
    growing.recovers()


def test_the_disk_is_really_full(growing, tmp_path):
    """On a tiny file system that only the build's own process sees."""
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o size=300k tmpfs "$0" && "$@"']
    if not shutil.which("unshare") or subprocess.run([*mount, disk, "true"]).returncode:
        pytest.skip("needs the right to mount a file system")
    command = [sys.executable, "-m", "corefkb", "build", "-c", growing.config, "--work-dir", disk]
    failed = subprocess.run([*mount, disk, *command], capture_output=True, text=True)
    assert failed.returncode == 6, failed.stderr
    assert "The disk is full" in failed.stderr
    growing.recovers()
