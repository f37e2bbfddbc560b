import re
import tomllib
from dataclasses import fields, is_dataclass

import pytest

from extractors.base.errors import InputError
from kb.store import redact
from pipelines.config.loading import configure, template
from pipelines.config.model import BuildConfig, sources_from


@pytest.fixture
def load(tmp_path):
    def load(text, *arguments, encoding="utf-8"):
        path = tmp_path / "corefkb.toml"
        path.write_text(text, encoding=encoding)
        return configure(path, *arguments)

    return load


def test_the_template_holds_the_defaults(load, tmp_path):
    config = load(template("corefkb.toml"))
    assert config.kb == str(tmp_path / "knowledge.sqlite")
    assert config.sources[0].paths == (str(tmp_path / "corpus"),)
    assert config.thresholds == BuildConfig().thresholds


def test_the_template_explains_every_setting_and_each_example_works(load):
    text = template("corefkb.toml")
    lines = text.splitlines()
    settings = [number for number, line in enumerate(lines) if re.match(r"# \w+ = ", line)]
    for number in settings:
        assert lines[number - 1].startswith("# "), f"{lines[number]} has no help"
        assert number - 1 not in settings, f"{lines[number]} has no help"
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", text)
    load(uncommented)
    tables, defaults = tomllib.loads(uncommented), BuildConfig()
    for table in fields(defaults):
        if is_dataclass(record := getattr(defaults, table.name)):
            assert set(tables[table.name]) == {field.name for field in fields(record)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[thresholds]\nneighbors = 3", "'thresholds.neighbors'. Did you mean 'neighbours'"),
        ("work-dir = 'w'", "Did you mean 'work_dir'"),
        ("[[sources]]\npaths = ['a']\nlicense = 'x'", "Did you mean 'licence'"),
        ("workers = 2", r"belongs under \[runner\]"),
        ("[gates]\nwork_dir = 'w'", "belongs above the first table"),
        ("[sources]\npaths = ['a']", r"\[\[sources\]\]"),
        ("[[sources]]\nname = 'a'", "lacks its `paths`"),
        ("[[sources]]\nname = 'a'\npaths = 'a'\n" * 2, "Two sources"),
        ("[[sources]]\nname = 'wordnet'\npaths = 'a'", "corefkb's own"),
        ("[runner]\nworkers = '2'", "runner.workers must be a whole number"),
        ("[runner]\nworkers = true", "whole number"),
        ("[runner]\nworkers = 0", "at least 1"),
        ("[thresholds]\nneighbours = -1", "zero or more"),
        ("[thresholds]\nmin_confidence = nan", "zero or more"),
        ("runner = 'DaskRunner'", "must be a table"),
        ("extractors = ['hypernym']", "Did you mean 'hypernyms'"),
        ("work_dir = '${COREFKB_NOT_SET}'", "COREFKB_NOT_SET"),
        ("[runner", "not valid TOML.*line 2"),
    ],
)
def test_a_mistake_is_refused_with_its_fix(load, text, message):
    with pytest.raises(InputError, match=f"corefkb.toml.*{message}"):
        load(f"kb = 'x'\n{text}\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(load, encoding):
    assert load("kb = '/café'\r\nshard_words = 500\r\n", encoding=encoding).kb == "/café"


def test_a_password_from_the_environment_may_hold_any_character(load, monkeypatch):
    monkeypatch.setenv("SECRET", "p@ss/w:rd")
    config = load("kb = 'postgresql://me:${SECRET}@127.0.0.1/db'")
    assert config.kb == "postgresql://me:p%40ss%2Fw%3Ard@127.0.0.1/db"
    assert redact(config.kb) == "postgresql://me:***@127.0.0.1/db"


def test_arguments_come_before_the_file_and_the_file_before_the_environment(load, monkeypatch):
    monkeypatch.setenv("COREFKB_KB", "/environment")
    assert load("").kb == "/environment"
    assert load("kb = '/file'").kb == "/file"
    overrides = {"kb": "argument", "runner": {"workers": 3, "name": None}}
    config = load("kb = '/file'\n[runner]\nname = 'DaskRunner'", (), overrides)
    assert (config.kb, config.runner.workers, config.runner.name) == ("argument", 3, "DaskRunner")


def test_a_sources_reading_options_add_to_the_builds(load):
    text = "kb = 'x'\n[reading]\nencoding = 'cp1252'\n[[sources]]\npaths = 'a'\n"
    reading = load(text + "[sources.reading]\ntext_column = 'body'").sources[0].reading
    assert (reading.encoding, reading.text_column) == ("cp1252", "body")


def test_a_path_with_an_equals_sign_is_not_taken_for_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "year=2025").mkdir()
    sources = sources_from(["year=2025", "news=a", "data/day=1", "news=b"])
    assert {s.name: s.paths for s in sources} == {
        "": ("year=2025", "data/day=1"),
        "news": ("a", "b"),
    }


def test_a_base_is_a_path_from_the_file_a_url_or_the_starter(load, tmp_path):
    text = "kb = 'k'\nbase = ['starter', './starter', 'wiki.sqlite', 'postgresql://host/db']"
    paths = (f"{tmp_path}/./starter", str(tmp_path / "wiki.sqlite"))
    assert load(text).base == ("starter", *paths, "postgresql://host/db")
    assert load(text, (), {"base": [tmp_path / "other"]}).base == (str(tmp_path / "other"),)
    assert load("kb = 'k'\nbase = 'starter'").base == ("starter",)
    assert load(template("corefkb.toml")).base == ("starter",)
    with pytest.raises(InputError, match="A base is empty"):
        load("kb = 'k'\nbase = ''")
