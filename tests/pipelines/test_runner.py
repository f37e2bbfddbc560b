import os

import pytest

from extractors.base.errors import JobError
from pipelines.execution import runner_options
from pipelines.execution.progress import Progress
from pipelines.execution.runner import Runner
from pipelines.execution.runner_options import RunnerOptions


@pytest.mark.parametrize(
    ("cpu", "memory", "workers"),
    [("max 100000", "max", 4), ("150000 100000", "max", 2), ("max 100000", "30", 2), ("", "1", 1)],
)
def test_the_default_workers_fit_a_containers_limits(tmp_path, monkeypatch, cpu, memory, workers):
    (tmp_path / "cpu.max").write_text(cpu)
    (tmp_path / "memory.max").write_text(memory)
    monkeypatch.setattr(runner_options, "_CONTAINER", tmp_path)
    monkeypatch.setattr(runner_options, "_BYTES_A_WORKER", 10)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(4), raising=False)
    assert RunnerOptions().processes == workers
    assert RunnerOptions(workers=9).processes == 9


def test_a_runner_that_reports_success_without_results_is_caught(tmp_path, monkeypatch):
    cluster = Runner(RunnerOptions(name="DaskRunner"), str(tmp_path), Progress())
    monkeypatch.setattr("pipelines.execution.beam_runs.run_tasks", lambda *_: None)
    with pytest.raises(JobError, match="only 0 of 2 tasks"):
        cluster.map("Mining", print, [1, 2])
