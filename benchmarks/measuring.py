"""Runs `corefkb build` and measures it from outside: time, memory of all processes, and disk."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from pipelines.execution.files import files_under

_SAMPLE_SECONDS = 0.1


def folder_bytes(folder: Path) -> int:
    return sum(files_under(str(folder)).values())


def measure_build(inputs: Sequence[object], kb: Path, *options: object) -> dict[str, Any]:
    """The build's own report, with what it cannot know of itself. `kb` has a folder to itself."""
    kb.parent.mkdir(parents=True, exist_ok=True)
    report = kb.with_suffix(".json")
    arguments = ["build", *inputs, "--kb", kb, "--report", report, *options]
    began, cpu_before = time.monotonic(), sum(os.times()[2:4])
    memory: list[tuple[float, int]] = []
    disk = 0
    command = [sys.executable, "-m", "corefkb", *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as driver:
        while driver.poll() is None:
            memory.append((time.time(), _resident_bytes(driver)))
            if len(memory) % 20 == 0:
                disk = max(disk, folder_bytes(kb.parent))
            time.sleep(_SAMPLE_SECONDS)
    if driver.returncode:
        sys.exit(f"The build failed with exit code {driver.returncode}.")
    outside = {"seconds": time.monotonic() - began}
    outside["cpu_seconds"] = sum(os.times()[2:4]) - cpu_before
    result = json.loads(report.read_text())
    _note_peaks(result["steps"], memory, ended=report.stat().st_mtime)
    work = Path(result["work_dir"])
    return {
        **result,
        **outside,
        "words": sum(source["words"] or 0 for source in result["sources"]),
        "peak_memory": max(size for _, size in memory),
        "peak_disk": max(disk, folder_bytes(kb.parent)),
        "kb_bytes": kb.stat().st_size,
        "mined_bytes": folder_bytes(work / "mined"),
        "merged_bytes": folder_bytes(work / "merged"),
        "scored_bytes": folder_bytes(work / "scored"),
    }


def _resident_bytes(driver: psutil.Process) -> int:
    """Pages that processes share count for each, so this errs on the high side."""
    total = 0
    with suppress(psutil.Error):
        for process in (driver, *driver.children(recursive=True)):
            total += process.memory_info().rss
    return total


def _note_peaks(steps: list[dict[str, Any]], memory: list[tuple[float, int]], ended: float) -> None:
    for step in reversed(steps):
        began = ended - step["seconds"]
        step["peak_memory"] = max((size for at, size in memory if began <= at <= ended), default=0)
        ended = began
