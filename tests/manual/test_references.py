"""Whatever the manual names is there: pages, headings, files, commands and options."""

import re
import shlex

import pytest
import typer

import corefkb
from corefkb.cli.main import make_app
from docs import make_commands
from tests.manual.pages import DOCS, PAGES, anchors, blocks, code_spans, commands, links, name_of
from tests.support import ROOT

COMMANDS = typer.main.get_command(make_app()).commands
FOLDERS = "benchmarks|coref_features|corefkb|docs|extractors|kb|pipelines|tests|training"
each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def snippets(page):
    lines = [each.line for block in blocks(page, "sh", "console") for each in commands(block)]
    return lines + code_spans(page)


def targets(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        if "://" not in path:
            yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_links_lead_somewhere(page):
    broken = [
        (target.name, anchor)
        for target, anchor in targets(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


@each_page
def test_named_files_and_modules_exist(page):
    text = "\n".join(snippets(page))
    paths = re.findall(rf"^(?:{FOLDERS})/[\w/.-]*$", text, re.MULTILINE)
    modules = re.findall(rf"python -m ((?:{FOLDERS})\.[\w.]+)", text)
    paths += [module.replace(".", "/") + ".py" for module in modules]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@each_page
def test_commands_and_their_options_exist(page):
    for snippet in snippets(page):
        for name, rest in re.findall(
            r"(?:^|[ /])corefkb ([a-z]+(?:-[a-z]+)?)\b([^|&;#]*)", snippet
        ):
            assert name in COMMANDS, snippet
            known = {"--help"} | {
                f for p in COMMANDS[name].params for f in p.opts + p.secondary_opts
            }
            flags = [word.partition("=")[0] for word in shlex.split(rest) if word[:2] == "--"]
            passes_on_to_beam = "--runner" in flags or "s3://" in rest
            assert passes_on_to_beam or set(flags) <= known, snippet


def test_the_indexes_list_every_page():
    indexes = [DOCS / "README.md", DOCS / "benchmarks" / "README.md"]
    listed = {target for index in indexes for target, _ in targets(index)}
    assert set(PAGES) - listed <= {ROOT / "README.md", DOCS / "README.md"}


def test_the_command_reference_is_current():
    written = make_commands.PAGE.read_text(encoding="utf-8")
    assert written == make_commands.page(), "run `python -m docs.make_commands`"


def test_every_public_name_is_listed():
    assert set(corefkb.__all__) <= set(code_spans(DOCS / "architecture.md"))
