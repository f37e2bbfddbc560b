"""Runs `corefkb build` and measures it from outside: time, memory of all processes, and disk."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pipelines.execution.files import files_under

STAGES = ("Reading", "Mining", "Merging", "Scoring", "Publishing")
_SAMPLE_SECONDS = 0.2
_SAMPLES_A_DISK_CHECK = 50
_LOGGED_STEP = re.compile(r"\S+ \S+ (?!warning)(.*?)(?P<under_way>: [\d,]+ of [\d,]+)?")

Figures = dict[str, Any]


def folder_bytes(folder: Path) -> int:
    return sum(files_under(str(folder)).values())


def measure_build(
    inputs: Sequence[object],
    kb: Path,
    *options: object,
    memory_cap: float = float("inf"),
    kill_during: str | None = None,
) -> Figures:
    """The build's own report, with what it cannot know of itself. `kb` has a folder to itself.

    It is killed if its processes together pass `memory_cap`, which is a failure, or once the step
    named `kill_during` is under way. There is then no report, only the figures from outside.
    """
    kb.parent.mkdir(parents=True, exist_ok=True)
    report = kb.with_suffix(".json")
    arguments = ["build", *inputs, "--kb", kb, "--report", report, *options]
    command = [sys.executable, "-m", "corefkb", *map(str, arguments)]
    began, cpu_before = time.monotonic(), sum(os.times()[2:4])
    with psutil.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as driver:
        watch = _Watch(driver, kill_during)
        watch.until_exit(kb.parent, memory_cap)
    outside = {
        "seconds": time.monotonic() - began,
        "steps": [{"name": name, **step} for name, step in watch.steps.items()],
        "peak_memory": max(step["peak_memory"] for step in watch.steps.values()),
        "peak_disk": max(watch.disk, folder_bytes(kb.parent)),
    }
    if watch.has_killed:  # its workers are no children of ours
        return outside | {"cpu_seconds": watch.cpu_seconds}
    if driver.returncode:
        sys.exit(f"The build failed with exit code {driver.returncode}.")
    result = json.loads(report.read_text())
    return {
        **result,
        **outside,
        "cpu_seconds": sum(os.times()[2:4]) - cpu_before,
        "words": sum(source["words"] or 0 for source in result["sources"]),
        "links": sum(source["links"] or 0 for source in result["sources"]),
        "kb_bytes": kb.stat().st_size,
        "work_bytes": folder_bytes(Path(result["work_dir"])),
    }


def by_stage(*runs: Figures) -> dict[str, Figures]:
    """The steps of some runs, added up for each of `STAGES`."""
    stages = {}
    for stage in STAGES:
        names = (stage, "Combining") if stage == "Merging" else stage
        steps = [step for run in runs for step in run["steps"] if step["name"].startswith(names)]
        stages[stage] = {
            "seconds": sum(step["seconds"] for step in steps),
            "cpu_seconds": sum(step["cpu_seconds"] for step in steps),
            "peak_memory": max((step["peak_memory"] for step in steps), default=0),
        }
    return stages


class _Watch:
    """Samples a build's processes, and puts each sample to the step that its log last named."""

    def __init__(self, driver: psutil.Popen, kill_during: str | None) -> None:
        self._driver, self._kill_during, self._step = driver, kill_during, "Starting"
        self.steps: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.cpu_seconds, self.disk, self.has_killed = 0.0, 0, False

    def until_exit(self, folder: Path, memory_cap: float) -> None:
        log = threading.Thread(target=self._follow_log)
        log.start()
        samples, last = 0, time.monotonic()
        while self._driver.poll() is None:
            time.sleep(_SAMPLE_SECONDS)
            step, (memory, cpu), now = self.steps[self._step], self._sample(), time.monotonic()
            step["seconds"] += now - last
            step["cpu_seconds"] += max(cpu - self.cpu_seconds, 0)
            step["peak_memory"] = max(step["peak_memory"], memory)
            samples, last, self.cpu_seconds = samples + 1, now, max(cpu, self.cpu_seconds)
            if memory > memory_cap:
                self._driver.kill()
                sys.exit(f"The build took {memory / 1e9:.1f} GB in the step {self._step}.")
            if samples % _SAMPLES_A_DISK_CHECK == 0:
                self.disk = max(self.disk, folder_bytes(folder))
        log.join()

    def _follow_log(self) -> None:
        for line in self._driver.stderr:
            sys.stderr.write(line)
            if logged := _LOGGED_STEP.fullmatch(line.rstrip()):
                self._step = logged[1]
                if logged["under_way"] and self._step == self._kill_during:
                    self.has_killed = True
                    self._driver.kill()

    def _sample(self) -> tuple[int, float]:
        """Resident bytes and CPU seconds. Shared pages count for each process, which errs high."""
        memory, cpu = 0, 0.0
        with suppress(psutil.Error):
            for process in (self._driver, *self._driver.children(recursive=True)):
                memory += process.memory_info().rss
                cpu += sum(process.cpu_times()[:4])
        return memory, cpu
