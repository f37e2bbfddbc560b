"""Runs the manual's commands and Python, and compares what they print with what the page shows.

Numbers may differ, since scores vary between machines, and `…` stands for anything.
An example that needs another host, a server or a long training is only checked by name.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fixtures.namesakes import ITEMS
from tests.manual.pages import DOCS, PAGES, blocks, commands, name_of
from tests.pipelines.build_support import write_rows
from tests.support import ROOT
from tests.wikis import wikidata_dump

PROGRAMS = {"corefkb", "cat", "echo", "printf", "head"}
NOT_RUN = re.compile(
    r"://|corefkb (download|crawl|serve|demo|train)|simplewiki|mine\.zip|wiki-.*\.xml|starter\."
)
# These have tests of their own, or show the forms of a command and not a session.
ELSEWHERE = ("commands.md", "extending.md", "fetching.md", "tutorial.md", "wikipedia.md")


def is_runnable(line):
    unquoted = re.sub(r"""'[^']*'|"[^"]*"|#.*""", "", line)
    programs = {part.split()[0] for part in re.split(r"\||&&|;", unquoted) if part.strip()}
    return bool(programs) and programs <= PROGRAMS and not NOT_RUN.search(line)


def shell_examples(page):
    found = [command for block in blocks(page, "sh", "console") for command in commands(block)]
    return [command for command in found if is_runnable(command.line)]


def python_examples(page):
    found = [block.text for block in blocks(page, "python")]
    return "".join(text for text in found if "://" not in text and "airflow" not in text)


OTHER_PAGES = [
    page
    for page in PAGES
    if page.parent == DOCS and page.name not in ELSEWHERE
    if shell_examples(page) or python_examples(page)
]


def run(arguments, folder):
    env = {name: value for name, value in os.environ.items() if name != "COREFKB_KB"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    done = subprocess.run(arguments, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{arguments[-1]}\n{done.stderr}"
    return done.stdout


def outline(line):
    return " ".join(re.sub(r"[-+]?\d[\da-f,.-]*", "0", re.sub("[█▉▊▋▌▍▎▏]", "", line)).split())


def assert_shows(shown, printed):
    remaining = map(outline, printed.splitlines())
    for line in filter(lambda line: line not in ("", "…"), map(outline, shown)):
        pattern = ".*".join(map(re.escape, line.split("…")))
        assert any(re.fullmatch(pattern, each) for each in remaining), f"{line}\nnot in\n{printed}"


def follow(page, folder):
    """Run the page's commands from top to bottom, and then its Python as one script."""
    assert shell_examples(page) or python_examples(page)
    for command in shell_examples(page):
        printed = run(["bash", "-o", "pipefail", "-c", command.line], folder)
        if "wiki.sqlite" not in command.line:  # that output is of the reference build
            assert_shows(command.output, printed)
    run([sys.executable, "-c", python_examples(page)], folder)


@pytest.fixture(scope="module")
def props(tmp_path_factory, articles, stories):
    """Small stand-ins for the files that the pages speak of."""
    folder = tmp_path_factory.mktemp("props")
    for name, rows in (
        ("corpus", articles[:40]),
        ("dumps", articles[40:44]),
        ("news", articles[44:]),
        ("enwiki", articles[40:44]),
    ):
        (folder / name).mkdir()
        write_rows(folder / name / "part.jsonl", rows)
    (folder / "corpus" / "music.txt").write_text(
        "The composer Bach owned instruments such as cellos."
    )
    run(["gzip", "news/part.jsonl"], folder)
    for name, inputs in (("old", "dumps"), ("new", "news"), ("wiki", "dumps"), ("wiki", "corpus")):
        run(["corefkb", "build", inputs, "--kb", f"{name}.sqlite", "--no-wordnet"], folder)
    (folder / "wikidata").mkdir()
    (folder / "wikidata" / "latest-all.json").write_text(wikidata_dump(*ITEMS))
    (folder / "pairs.tsv").write_text("Bach\tthe composer\n")
    (folder / "terms.txt").write_text("nurse\n")
    (folder / "story.txt").write_text("Helen founded a bakery. She loved it.\n")
    shutil.copy(stories, folder / "dev.conllu")
    return folder


@pytest.mark.usefixtures("nlp")
def test_the_readme(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFKB_WORDNET", "left-out-for-speed")
    shutil.copytree(DOCS / "example", tmp_path / "docs" / "example")
    follow(ROOT / "README.md", tmp_path)


@pytest.mark.slow
@pytest.mark.usefixtures("nlp", "wordnet_location")
def test_the_tutorial(tmp_path):
    shutil.copytree(DOCS / "example", tmp_path / "example")
    follow(DOCS / "tutorial.md", tmp_path / "example")


@pytest.mark.slow
@pytest.mark.usefixtures("nlp")
@pytest.mark.parametrize("page", OTHER_PAGES, ids=name_of)
def test_a_page(page, props, tmp_path, monkeypatch, request):
    monkeypatch.setenv("COREFKB_WORDNET", "left-out-for-speed")
    if any("--model accurate" in command.line for command in shell_examples(page)):
        request.getfixturevalue("encoder_folder")
    follow(page, shutil.copytree(props, tmp_path / "props"))
