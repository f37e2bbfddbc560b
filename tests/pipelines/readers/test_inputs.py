import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from extractors.base.errors import InputError
from pipelines.execution import files
from pipelines.readers import Exclusions, find_inputs, read_table
from tests.support import ROOT


@pytest.fixture
def corpus(tmp_path):
    for name in ("b.txt", "a[1].txt", "sub/c.txt", ".git/x", "d.bz2.part", "work/shard"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Words.")
    return tmp_path


def names(*arguments, **options):
    return [os.path.basename(input.paths[0]) for input in find_inputs(arguments, **options)]


def test_folders_are_walked_without_clutter(corpus):
    assert names(corpus, exclude=[corpus / "work"]) == ["a[1].txt", "b.txt", "c.txt"]


def test_globs_and_names_that_look_like_them(corpus):
    assert names(corpus / "**/[bc].txt", corpus / "a[1].txt") == ["b.txt", "c.txt", "a[1].txt"]


@pytest.mark.parametrize(
    ("name", "pattern", "left", "count"),
    [
        (".", "*.TXT", "shard", 3),
        (".", "sub/", "a[1].txt b.txt shard", 1),
        (".", "sub/*.txt", "a[1].txt b.txt shard", 1),
        (".", "**/sub/**", "a[1].txt b.txt shard", 1),
        (".", "a[1].txt", "b.txt c.txt shard", 1),
        ("**/*.txt", "sub", "a[1].txt b.txt", 1),
        ("**", "sub", "a[1].txt b.txt shard", 1),
        ("sub/*", "sub", "c.txt", 0),  # what lies above an input is not looked at
        (".", "ub", "a[1].txt b.txt c.txt shard", 0),
    ],
)
def test_exclusions_match_the_end_of_a_path(corpus, name, pattern, left, count):
    exclusions = Exclusions([pattern])
    assert names(corpus / name, exclusions=exclusions) == left.split()
    assert exclusions.counts == {pattern: count}


def test_named_files_are_excluded_too_but_not_all_of_them(corpus):
    (corpus / "broken").symlink_to("nowhere")
    named = [corpus / name for name in ("b.txt", "broken", "sub")]
    assert names(*named, exclusions=Exclusions(["b*"])) == ["c.txt"]
    with pytest.raises(InputError, match=r"Every file of .*sub is excluded, by '\*.txt'"):
        names(corpus / "sub", exclusions=Exclusions(["*.pdf", "*.txt"]))
    with pytest.raises(InputError, match="names nothing"):
        Exclusions([""])


def test_a_file_counts_once_however_it_is_reached(corpus):
    (corpus / "sub/link").symlink_to(corpus / "sub/c.txt")
    (corpus / "sub/loop").symlink_to(corpus / "sub")
    assert names(corpus / "sub", corpus / "sub/../sub/c.txt", corpus / "sub/*") == ["c.txt"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone.txt", "does not exist"),
        ("*.csv", "No file matches"),
        ("empty", "holds no files"),
        ("pipe", "is a pipe"),
    ],
)
def test_what_is_not_there_is_named(corpus, name, message):
    (corpus / "empty").mkdir()
    os.mkfifo(corpus / "pipe")
    with pytest.raises(InputError, match=message):
        find_inputs([corpus / "b.txt", corpus / name])


def test_local_reading_imports_no_heavy_library(corpus):
    script = (
        "import sys; from tests.wikis import texts; texts(sys.argv[1]); "
        "sys.exit(bool({'apache_beam', 'pyarrow'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script, corpus], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(
    "content",
    [
        b"Faur\xc3\xa9\tthe composer\n\n",
        "Fauré \tthe\xa0composer\r\n".encode("utf-16"),
        b"My pairs\n\nAnaphor;Antecedent\nthe composer;Faur\xe9\n;\n",
        b'\xef\xbb\xbf# A comment\n"Faur\xc3\xa9", "the composer"',
    ],
)
def test_small_tables_as_people_save_them(tmp_path, content):
    (tmp_path / "pairs").write_bytes(content)
    rows = read_table(tmp_path / "pairs", columns=2, header=("antecedent", "anaphor"))
    assert [row.cells for row in rows] == [("Fauré", "the composer")]


def test_a_list_keeps_its_commas_and_quotes(tmp_path):
    (tmp_path / "terms").write_text('Paris, Texas\n"Weird Al" Yankovic\n')
    rows = read_table(tmp_path / "terms", columns=1)
    assert [row.cells for row in rows] == [("Paris, Texas",), ('"Weird Al" Yankovic',)]


def test_a_word_like_the_header_does_not_hide_those_before_it(tmp_path):
    (tmp_path / "terms").write_text("nurse\nterm\ndog\n")
    assert len(read_table(tmp_path / "terms", columns=1, header=("term",))) == 3


def test_a_short_row_is_refused_with_its_line(tmp_path):
    (tmp_path / "pairs").write_text("dog\tanimal\n\ncat animal\n")
    with pytest.raises(InputError, match=r"pairs, line 3: expected 2 values.*'cat animal'"):
        read_table(tmp_path / "pairs", columns=2)


def test_a_quoted_cell_may_hold_a_tab(tmp_path):
    (tmp_path / "pairs").write_text('Bach\t"the\tcomposer"\n')
    assert read_table(tmp_path / "pairs", columns=2)[0].cells == ("Bach", "the composer")


PAIRS = [("dog", "animal"), ("trout", "fish")]


@pytest.mark.parametrize(
    "content",
    [
        '"term"\t"other"\n"1"\t"dog"\t"animal"\n"2"\t"trout"\t"fish"\n',
        '"","term","other"\n"1","dog","animal"\n"2","trout","fish"\n',
        'dog,animal,"see a; b"\ntrout,fish,"c; d"\n',
        "dog,animal,see a; b\ntrout,fish,c; d\n",
        "My study,2020\nother,term\nanimal,dog\nfish,trout\n",
        "dog;animal;0,5\ntrout;fish;1,25\n",
        '{"term": "dog", "other": "animal"}\n{"Other": "fish", "Term": "trout", "n": 2}\n',
        '["dog", "animal"]\n["trout", "fish"]\n',
    ],
)
def test_pairs_as_other_tools_write_them(tmp_path, content):
    (tmp_path / "pairs").write_text(content)
    rows = read_table(tmp_path / "pairs", columns=2, header=("term", "other"))
    assert [row.cells[:2] for row in rows] == PAIRS


def test_a_pair_that_looks_like_the_header_is_a_pair(tmp_path):
    (tmp_path / "pairs").write_text("dog\tanimal\ncat\tpet\nother\tterm\ntrout\tfish\n")
    assert len(read_table(tmp_path / "pairs", columns=2, header=("term", "other"))) == 4


@pytest.mark.parametrize(
    "content", ["term,count\nnurse,3\nband,5\n", '"term"\t"score"\n"nurse"\t3\n"band"\t5\n']
)
def test_a_list_may_be_a_column_of_a_table(tmp_path, content):
    (tmp_path / "terms").write_text(content)
    rows = read_table(tmp_path / "terms", columns=1, header=("term",))
    assert [row.cells for row in rows] == [("nurse",), ("band",)]


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        ("nurse,3\nband,5\n", 1, "a table or a list"),
        ("a,b;c\nd,e;f\n", 2, "at ';' or at ','"),
        ("dog\tanimal\nother\tterm\n", 2, "line 2 may be the header"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, content, columns, cause):
    (tmp_path / "table").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "table", columns=columns, header=("term", "other")[:columns])


def test_a_file_url_is_a_path(corpus):
    assert names((corpus / "a[1].txt").as_uri(), (corpus / "sub").as_uri()) == ["a[1].txt", "c.txt"]


def test_hdfs_is_walked_a_level_at_a_time(stub_server):
    sizes = {"/corpus/a.txt": 5, "/corpus/sub/deep/b.txt": 7, "/corpus/sub/empty.txt": 0}

    def status(path):
        kind = "FILE" if path in sizes else "DIRECTORY"
        return {"type": kind, "length": sizes.get(path, 0), "modificationTime": 0}

    def webhdfs(request):
        path = urlsplit(request.path).path.removeprefix("/webhdfs/v1").rstrip("/")
        below = {name[len(path) :].split("/")[1] for name in sizes if name.startswith(f"{path}/")}
        if path not in sizes and not below:
            missing = {"exception": "FileNotFoundException", "message": "File does not exist"}
            return 404, {}, json.dumps({"RemoteException": missing}).encode()
        listed = [status(f"{path}/{name}") | {"pathSuffix": name} for name in sorted(below)]
        listed = listed or [status(path) | {"pathSuffix": ""}]
        reply = {"FileStatus": status(path), "FileStatuses": {"FileStatus": listed}}
        return 200, {}, json.dumps(reply).encode()

    port = urlsplit(stub_server(webhdfs)).port
    files.configure(["--hdfs_host=127.0.0.1", f"--hdfs_port={port}", "--hdfs_user=reader"])
    try:
        assert names("hdfs://corpus") == ["a.txt", "b.txt", "empty.txt"]
        assert files.files_under("hdfs://corpus/sub") == {"deep/b.txt": 7, "empty.txt": 0}
        assert files.files_under("hdfs://nowhere") == {}
    finally:
        files.configure([])


@pytest.mark.parametrize(
    ("content", "columns", "terms"),
    [
        ("term\tother\n1984\tnovel\tcheck this\n", 2, ["1984"]),
        ('"Heroes"\talbum\n"Help!"\tsong\n', 2, ['"Heroes"', '"Help!"']),
        ("1,3-butadiene\n2,4-D\n", 1, ["1,3-butadiene", "2,4-D"]),
    ],
)
def test_terms_that_look_like_a_tables_own_marks(tmp_path, content, columns, terms):
    (tmp_path / "table").write_text(content)
    rows = read_table(tmp_path / "table", columns=columns, header=("term", "other")[:columns])
    assert [row.cells[0] for row in rows] == terms
