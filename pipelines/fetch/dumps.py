"""Which files make up a wiki's newest complete dump.

Wikimedia publishes two series. The monthly content export is complete once its SHA256SUMS
exists. The older dump runs, which also hold the SQL tables, report each job in dumpstatus.json.
Wikidata's JSON dumps are a third, where a file is complete once its checksum is listed.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from extractors.base.errors import CorefkbError, InputError, UnavailableError
from pipelines.fetch.mirror import Mirror

_EXPORTS = "other/mediawiki_content_current"
_ENTITIES = "wikidatawiki/entities"
_WIKIDATA = ("wikidata", "wikidatawiki")
_WIKI_NAME = re.compile(r"[a-z][a-z0-9_]{1,60}")
_DATED_FOLDER = re.compile(r"""href=["'](?:[^"']*/)?(\d{4}-?\d\d-?\d\d)/?["']""")
_CHECKSUM_LINE = re.compile(r"^([0-9a-fA-F]{64}) [ *]?(?:\./)?(\S+\.bz2)\s*$", re.MULTILINE)
_FILE_NAME = re.compile(r"\w[\w.-]{0,200}")
# Parts come first: a build reads them in parallel.
_ARTICLE_JOBS = ("articlesdump", "articlesdumprecombine", "articlesmultistreamdump")
_TABLE_JOBS = ("categorylinkstable", "pagetable", "redirecttable", "pagepropstable")
# Runs from before the new layout of categorylinks may lack it.
_OPTIONAL_TABLE_JOB = "linktargettable"


@dataclass(frozen=True)
class DumpFile:
    folder: str
    name: str
    algorithm: str
    checksum: str
    size: int | None = None

    def __post_init__(self) -> None:
        if not _FILE_NAME.fullmatch(self.name):
            raise UnavailableError(f"The server lists a file with the unsafe name {self.name!r}.")

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}"


@dataclass(frozen=True)
class Dump:
    date: str
    files: list[DumpFile]


def find_dump(
    mirror: Mirror, wiki: str, *, date: str | None = None, categories: bool = False
) -> Dump:
    """The articles of the newest complete dump, or of the one of `date`.

    With `categories`, the SQL tables of the newest run that has them all come too.
    """
    if not _WIKI_NAME.fullmatch(wiki):
        raise InputError(f"{wiki!r} is not a wiki's database name, such as simplewiki or enwiki.")
    if date is not None and not re.fullmatch(r"\d{4}-?\d\d-?\d\d", date):
        raise InputError(f"--date {date!r} must be written YYYYMMDD or YYYY-MM-DD.")
    if wiki in _WIKIDATA:
        return _find_wikidata(mirror, date, categories)
    of_runs = _folder(mirror, wiki, f"dumps/{wiki}")
    of_exports = _folder(mirror, *_others(mirror, f"{_EXPORTS}/{wiki}"))
    runs, exports = _dates(mirror, of_runs, date), _dates(mirror, of_exports, date)
    if not runs and not exports:
        raise InputError(
            f"{mirror.address} has no dumps of {wiki!r}. "
            "Give the wiki's database name, such as simplewiki or enwiki."
        )
    # Of two dumps of one day the first wins, and a run's files are smaller: no talk pages.
    found = [
        *_newest(runs, lambda day: _run_articles(mirror, of_runs, day)),
        *_newest(exports, lambda day: _export(mirror, of_exports, day)),
    ]
    if not found:
        raise _no_complete_dump(mirror, wiki, date)
    dump = max(found, key=lambda dump: dump.date)
    if not categories:
        return dump
    for tables in _newest(runs, lambda day: _run_tables(mirror, of_runs, day)):
        return Dump(dump.date, dump.files + tables.files)
    raise UnavailableError(
        f"{mirror.address} has no complete set of SQL tables for {wiki}. Leave out --categories: "
        "the articles hold most category links."
    )


def _find_wikidata(mirror: Mirror, date: str | None, categories: bool) -> Dump:
    if categories:
        raise InputError("Wikidata's dump has no SQL tables. Leave out --categories.")
    folder = _folder(mirror, _ENTITIES, *_others(mirror, "other/wikibase/wikidatawiki"))
    for dump in _newest(_dates(mirror, folder, date), lambda day: _entities(mirror, folder, day)):
        return dump
    raise _no_complete_dump(mirror, "Wikidata", date)


def _no_complete_dump(mirror: Mirror, wiki: str, date: str | None) -> CorefkbError:
    problem = f"{mirror.address} has no complete dump of {wiki}"
    if date:
        return InputError(f"{problem} for {date}. Leave out --date to get the newest.")
    return UnavailableError(f"{problem}. Try later, or try another --mirror.")


def _entities(mirror: Mirror, series: str, date: str) -> list[DumpFile]:
    """Many dates have only RDF or lexemes. gzip is the larger file, but far quicker to read."""
    folder = f"{series}/{date}"
    for algorithm in ("sha1", "md5"):
        listed = mirror.text(f"{folder}/wikidata-{date}-{algorithm}sums.txt") or ""
        for ending in ("gz", "bz2"):
            name = f"wikidata-{date}-all.json.{ending}"
            if found := re.search(rf"(?m)^([0-9a-fA-F]+) [ *]?{re.escape(name)}\s*$", listed):
                return [DumpFile(folder, name, algorithm, found[1].lower())]
    return []


def _others(mirror: Mirror, folder: str) -> list[str]:
    """Some mirrors keep `other/` beside `dumps/`, and not inside it. Either root will do."""
    return [folder, f"../{folder}"] if mirror.address.endswith("/dumps") else [folder]


def _folder(mirror: Mirror, usual: str, *others: str) -> str:
    listed = (each for each in (usual, *others) if others and mirror.text(f"{each}/") is not None)
    return next(listed, usual)


def _dates(mirror: Mirror, folder: str, wanted: str | None) -> list[str]:
    days = [wanted] if wanted else _DATED_FOLDER.findall(mirror.text(f"{folder}/") or "")
    return sorted({day.replace("-", "") for day in days}, reverse=True)


def _newest(dates: list[str], files_of: Callable[[str], list[DumpFile]]) -> Iterator[Dump]:
    for date in dates:
        if files := files_of(date):
            yield Dump(date, files)
            return


def _export(mirror: Mirror, series: str, date: str) -> list[DumpFile]:
    folder = f"{series}/{date[:4]}-{date[4:6]}-{date[6:]}/xml/bzip2"
    lines = _CHECKSUM_LINE.findall(mirror.text(f"{folder}/SHA256SUMS") or "")
    return [DumpFile(folder, name, "sha256", checksum.lower()) for checksum, name in lines]


def _run_articles(mirror: Mirror, series: str, date: str) -> list[DumpFile]:
    jobs = _jobs(mirror, series, date)
    files = next(filter(None, map(jobs.get, _ARTICLE_JOBS)), [])
    return [file for file in files if "multistream-index" not in file.name]


def _run_tables(mirror: Mirror, series: str, date: str) -> list[DumpFile]:
    jobs = _jobs(mirror, series, date)
    names = [*_TABLE_JOBS, _OPTIONAL_TABLE_JOB] if _OPTIONAL_TABLE_JOB in jobs else _TABLE_JOBS
    return [file for name in names for file in jobs[name]] if all(map(jobs.get, names)) else []


def _jobs(mirror: Mirror, series: str, date: str) -> dict[str, list[DumpFile]]:
    """The files of each job that matters here. One that is not done has none."""
    folder = f"{series}/{date}"
    wanted = (*_ARTICLE_JOBS, *_TABLE_JOBS, _OPTIONAL_TABLE_JOB)
    try:
        jobs = json.loads(mirror.text(f"{folder}/dumpstatus.json") or "")["jobs"]
        return {
            name: [
                DumpFile(folder, file, "sha1", about["sha1"].lower(), about.get("size"))
                for file, about in (job["files"].items() if job["status"] == "done" else ())
            ]
            for name, job in jobs.items()
            if name in wanted
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}  # A run that has only just started.
