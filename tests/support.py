"""Helpers that tests of several packages share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


def unavailable(reason):
    """Skip for want of a server, tool or data file, except in CI, which has them all."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(relative):
    """A path among the reference data, which a plain clone does not have."""
    path = SHARED / relative
    if not path.exists():
        unavailable(f"needs the reference data in ../shared/{relative}")
    return path


def run_cli(*arguments, stdin=None, env=None, cwd=None):
    """Run the real command in a process of its own."""
    inherited = {name: value for name, value in os.environ.items() if name != "COREFKB_KB"}
    return subprocess.run(
        [sys.executable, "-m", "corefkb", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=inherited | (env or {}),
        cwd=cwd,
        check=False,
    )
