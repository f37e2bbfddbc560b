"""`corefkb demo`: a tour that runs the real commands, and shows each before its output."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from corefkb.cli.output import note, print_lines, styled
from extractors.base.errors import InputError, UnavailableError

_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
STORY = "Bach moved to Leipzig in 1723. The city needed a cantor, and the composer needed a salary."


def demo(
    folder: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where it keeps its files. The default is in your cache."),
    ] = None,
) -> None:
    """Build a small knowledge base from real Wikipedia, inspect it, and resolve a text.

    Example: `corefkb demo --folder demo`
    """
    from gensim.test.utils import datapath

    os.environ.pop("COREFKB_KB", None)  # the last step promises the starter
    folder = folder or user_cache_path("corefkb") / "demo"
    kb, story = folder / "demo.sqlite", folder / "demo-story.txt"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        story.write_text(STORY + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Choose another with --folder.") from None

    _heading("Mine the hundred Wikipedia articles that come with gensim")
    _run("build", datapath(_DUMP), "--kb", kb)
    _heading("See what it learned, and where")
    _run("show", "Aristotle", "--limit", "3", "--kb", kb)
    _heading("Ask what ties two mentions together")
    _run("why", "Alabama", "the state", "--group", "mined", "--kb", kb)
    try:
        _heading("Resolve a text without knowledge")
        _run("resolve", story, "--format", "chains", "--no-knowledge")
        _heading("And with the starter knowledge base, which ships in the package")
        _run("resolve", story, "--format", "chains", "--explain")
    except UnavailableError as error:
        note(f"The resolver was left out: {error}")
    _heading("Now try your own text: corefkb build FOLDER --base starter --kb mine.sqlite")


def _heading(text: str) -> None:
    print_lines([styled(""), styled(f"# {text}", "bold")])


def _run(*arguments: object) -> None:
    from corefkb.cli.main import make_app

    words = [str(argument) for argument in arguments]
    print_lines([styled(f"$ corefkb {shlex.join(words)}", "cyan")])
    sys.stdout.flush()  # before the command's progress, which goes to standard error
    make_app(only=words[0])(words, prog_name="corefkb", standalone_mode=False)
