"""Help and shell completion."""

import os

import pytest
from typer.testing import CliRunner

from corefkb.cli.main import COMMANDS, make_app
from tests.support import ROOT, run_cli

NAMES = [name for modules in COMMANDS.values() for names in modules.values() for name in names]


@pytest.mark.parametrize("name", NAMES)
def test_help_has_an_example_and_gives_flags_no_type(name):
    result = CliRunner().invoke(make_app(name), [name, "--help"], env={"COLUMNS": "200"})
    assert result.exit_code == 0
    assert result.output.count(f"corefkb {name}") >= 2  # the usage line is one
    assert "<bool>" not in result.output


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("corefkb hyp", ["hypernyms", "hyponyms"]), ("corefkb build --dry", ["--dry-run"])],
)
def test_bash_completes_commands_and_options(typed, offered):
    request = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    result = run_cli(env={"_COREFKB_COMPLETE": "complete_bash", **request})
    assert result.stdout.split() == offered


def test_ctrl_c_during_start_up_prints_no_traceback(tmp_path):
    (tmp_path / "typer.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    result = run_cli("--help", cwd=tmp_path, env={"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"})
    assert (result.returncode, result.stderr) == (130, "")
