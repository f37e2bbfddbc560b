import bz2
import hashlib
import json
import re
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from extractors.base.errors import InputError, JobError, UnavailableError
from pipelines.fetch.download import download
from pipelines.fetch.dumps import find_dump
from pipelines.fetch.mirror import Mirror
from tests.support import run_cli
from tests.wikis import read, texts, wikidata_dump, wikidata_item, xml_dump, xml_page

DUMP = bz2.compress(xml_dump(xml_page("Otter", "An otter is a mammal.")).encode())
EXPORTS = "/other/mediawiki_content_current/simplewiki"
NAME = "simplewiki-2026-11-01-p1p9.xml.bz2"
TABLES = ("categorylinks", "linktarget", "page", "redirect", "pageprops")


class Site:
    """A dump server. `faults` are tried in turn on requests for the data."""

    def __init__(self):
        self.files, self.faults, self.ranges, self.resumes = {}, [], [], True
        self.add_export("2026-10-01")
        self.add_export("2026-11-01")
        self.files[f"{EXPORTS}/2026-12-01/xml/bzip2/unfinished.xml.bz2"] = b""

    def add_export(self, date, name=None):
        folder, name = f"{EXPORTS}/{date}/xml/bzip2", name or f"simplewiki-{date}-p1p9.xml.bz2"
        self.files[f"{folder}/{name}"] = DUMP
        self.files[f"{folder}/SHA256SUMS"] = (
            f"{hashlib.sha256(DUMP).hexdigest()}  {name}\n".encode()
        )

    def add_run(self, date, unfinished=(), size=None):
        names = {"articlesdump": "pages-articles.xml.bz2"} | {
            f"{t}table": f"{t}.sql.gz" for t in TABLES
        }
        jobs = {}
        for job, ending in names.items():
            name = f"simplewiki-{date}-{ending}"
            self.files[f"/simplewiki/{date}/{name}"] = DUMP
            jobs[job] = {
                "status": "in-progress" if job in unfinished else "done",
                "files": {name: {"sha1": hashlib.sha1(DUMP).hexdigest(), "size": size}},
            }
        self.files[f"/simplewiki/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()

    def __call__(self, request):
        path = request.path
        if path.endswith("/"):
            below = {
                name[len(path) :].split("/")[0] for name in self.files if name.startswith(path)
            }
            listing = "".join(f'<a href="{name}/">{name}/</a>' for name in below)
            return (200 if below else 404), {}, listing.encode()
        if path not in self.files:
            return 404, {}, b""
        status, body = 200, self.files[path]
        if path.endswith(".bz2"):
            self.ranges.append(request.headers["Range"])
            if request.headers["Range"] and self.resumes:
                body = body[int(request.headers["Range"][6:-1]) :]
                status = 206 if body else 416
            if self.faults:
                return self.faults.pop(0)(status, body)
        return status, {}, body


def cut_short(status, body):
    return status, {"Content-Length": len(body)}, body[:30]


@pytest.fixture
def site():
    return Site()


@pytest.fixture
def mirror(site, stub_server):
    with closing(Mirror(stub_server(site), retry_wait=0)) as client:
        yield client


def fetch(mirror, folder):
    return download(mirror, find_dump(mirror, "simplewiki"), folder)


def test_the_command_fetches_the_newest_complete_dump_once(site, mirror, tmp_path):
    for _ in range(2):
        done = run_cli("download", "simplewiki", "--mirror", mirror.address, cwd=tmp_path)
        assert (done.returncode, done.stdout) == (0, f"simplewiki-20261101/{NAME}\n"), done.stderr
    assert texts(tmp_path) == ["An otter is a mammal."]
    assert site.ranges == [None]


def test_the_newer_series_wins_and_unfinished_runs_are_passed_over(site, mirror):
    site.add_run("20261020")
    site.add_run("20261120", unfinished=["linktargettable"])
    site.add_run("20261201", unfinished=["articlesdump", "pagetable"])
    articles, *tables = find_dump(mirror, "simplewiki", categories=True).files
    assert articles.name == "simplewiki-20261120-pages-articles.xml.bz2"
    assert {file.name for file in tables} == {f"simplewiki-20261020-{t}.sql.gz" for t in TABLES}
    assert find_dump(mirror, "simplewiki", date="2026-10-01").date == "20261001"


@pytest.mark.parametrize(
    ("wiki", "options", "error", "message"),
    [
        ("simplwiki", {}, InputError, "no dumps of 'simplwiki'"),
        ("../etc", {}, InputError, "database name"),
        ("simplewiki", {"date": "20261201"}, InputError, "no complete dump"),
        ("simplewiki", {"date": "May"}, InputError, "YYYYMMDD"),
        ("simplewiki", {"categories": True}, UnavailableError, "SQL tables"),
    ],
)
def test_what_cannot_be_found_is_named(mirror, wiki, options, error, message):
    with pytest.raises(error, match=message):
        find_dump(mirror, wiki, **options)


def test_a_listed_name_cannot_leave_the_folder(site, mirror):
    site.add_export("2027-01-01", name="../../escape.bz2")
    with pytest.raises(UnavailableError, match="unsafe name"):
        find_dump(mirror, "simplewiki")


def test_a_flaky_connection_is_resumed_as_long_as_bytes_arrive(site, mirror, tmp_path):
    site.faults = [cut_short] * 7
    assert fetch(mirror, tmp_path)[0].read_bytes() == DUMP
    assert site.ranges == [None] + [f"bytes={30 * n}-" for n in range(1, 8)]


@pytest.mark.parametrize(
    ("part", "resumes", "requests"),
    [(DUMP[:50], True, 1), (DUMP[:50], False, 1), (DUMP, True, 1), (b"wrong", True, 2)],
    ids=["half", "no ranges", "whole", "wrong"],
)
def test_a_later_run_goes_on_from_the_part(site, mirror, tmp_path, part, resumes, requests):
    site.resumes = resumes
    (tmp_path / f"{NAME}.part").write_bytes(part)
    assert fetch(mirror, tmp_path)[0].read_bytes() == DUMP
    assert (site.ranges[0], len(site.ranges)) == (f"bytes={len(part)}-", requests)
    assert [path.name for path in tmp_path.iterdir()] == [NAME]


def test_an_outage_keeps_the_part_but_not_under_the_final_name(site, mirror, tmp_path):
    site.faults = [cut_short] + [lambda *_: (500, {}, b"")] * 9
    with pytest.raises(UnavailableError, match="status 500"):
        fetch(mirror, tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        f"{NAME}.part": DUMP[:30]
    }


def test_a_wrong_checksum_leaves_nothing(site, mirror, tmp_path):
    site.faults = [lambda status, body: (status, {}, body[::-1])]
    with pytest.raises(UnavailableError, match="sha256 checksum"):
        fetch(mirror, tmp_path)
    assert not list(tmp_path.iterdir())


def test_retry_after_is_honoured(site, mirror, tmp_path, monkeypatch):
    sleeps = []
    monkeypatch.setattr(time, "sleep", sleeps.append)
    site.faults = [lambda *_: (429, {"Retry-After": "42"}, b"")]
    fetch(mirror, tmp_path)
    assert sleeps == [42]


def test_a_dump_larger_than_the_disk_is_not_started(site, mirror, tmp_path):
    site.add_run("20270101", size=10**18)
    with pytest.raises(JobError, match="Make room"):
        fetch(mirror, tmp_path)
    assert site.ranges == []


def add_wikidata(site, date, *endings):
    content = bz2.compress(wikidata_dump(wikidata_item("Q1", "Otter")).encode())
    folder, names = f"/wikidatawiki/entities/{date}", [f"wikidata-{date}-{e}" for e in endings]
    site.files |= {f"{folder}/{name}": content for name in names}
    sums = "".join(f"{hashlib.sha1(content).hexdigest()}  {name}\n" for name in names)
    site.files[f"{folder}/wikidata-{date}-sha1sums.txt"] = sums.encode()


def test_wikidatas_newest_complete_json_dump_is_fetched(site, mirror, tmp_path):
    with pytest.raises(UnavailableError, match="no complete dump of Wikidata"):
        find_dump(mirror, "wikidata")
    add_wikidata(site, "20261102", "all.json.bz2", "all.json.gz")
    add_wikidata(site, "20261109", "all.json.bz2", "all-BETA.ttl.gz")
    add_wikidata(site, "20261111", "lexemes.json.gz", "truthy-BETA.nt.gz")
    site.files["/wikidatawiki/entities/20261116/wikidata-20261116-all.json.gz"] = b"unfinished"
    done = run_cli("download", "wikidata", "--mirror", mirror.address, cwd=tmp_path)
    assert done.stdout == "wikidata-20261109/wikidata-20261109-all.json.bz2\n", done.stderr
    assert [item.label for item in read(tmp_path)[0]] == ["Otter"]
    [older] = find_dump(mirror, "wikidatawiki", date="2026-11-02").files
    assert older.name == "wikidata-20261102-all.json.gz"
    with pytest.raises(InputError, match="Leave out --date"):
        find_dump(mirror, "wikidata", date="20261111")
    with pytest.raises(InputError, match="Leave out --categories"):
        find_dump(mirror, "wikidata", categories=True)


@pytest.mark.parametrize("root", ["", "/dumps"])
def test_a_mirror_that_keeps_its_two_series_apart(stub_server, tmp_path, root):
    site = Site()
    site.add_run("20261001")
    site.files = {re.sub("^/simplewiki", "/dumps/simplewiki", n): f for n, f in site.files.items()}
    with closing(Mirror(f"http://{urlsplit(stub_server(site)).netloc}{root}")) as mirror:
        paths = download(mirror, find_dump(mirror, "simplewiki", categories=True), tmp_path)
    assert (paths[0].name, len(paths)) == (NAME, 1 + len(TABLES))


def test_a_refusal_points_to_the_contact(stub_server):
    with (
        closing(Mirror(stub_server(lambda request: (403, {}, b"")))) as mirror,
        pytest.raises(UnavailableError, match=r"403.*--contact"),
    ):
        find_dump(mirror, "simplewiki")
