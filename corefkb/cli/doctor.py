"""`corefkb doctor`."""

import os
import platform
import re
import shutil
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from corefkb import __version__
from corefkb.cli import output
from corefkb.cli.options import Format, FormatOption, JsonOption, KbOption, choose_format
from corefkb.cli.output import styled
from extractors.base.errors import CorefkbError

_STYLES = {"ok": "green", "optional": "yellow", "problem": "bold red"}
_EXTRAS = {
    "postgres": ("psycopg", "psycopg[binary]", "for knowledge bases in PostgreSQL"),
    "train": ("optax", ".[train]", "for training an accurate model"),
    "dask": ("distributed", "dask[distributed]", "for builds on a Dask cluster"),
}
_REINSTALL = "In corefkb's source folder, run `pip install --force-reinstall .`"


class Finding(NamedTuple):
    status: str  # ok, optional (absent, and much works without it) or problem
    detail: str
    fix: str = ""


def doctor(kb: KbOption = None, as_json: JsonOption = False, format: FormatOption = None) -> None:
    """Say what is installed and what is missing, with the fix. Paste it into a bug report.

    It downloads nothing and changes nothing. It exits with 1 if something essential is wrong.

    Examples:

        corefkb doctor
        corefkb doctor --kb postgresql://reader@db.example.org/nlp
    """
    chosen = choose_format(as_json, format)
    rows = []
    for name, examine in _examinations(kb):
        try:
            finding = examine()
        except CorefkbError as error:
            finding = Finding("problem", str(error))
        except Exception as error:  # a broken installation is just what this command is for
            finding = Finding("problem", f"{type(error).__name__}: {error}", _REINSTALL)
        rows.append({"check": name, **finding._asdict()})
    if chosen is Format.TABLE:
        lines, width = [], output.console().width
        for row in rows:
            label = styled(row["check"].ljust(16)).append(row["status"], _STYLES[row["status"]])
            lines += output.hanging(styled(row["detail"]), 26, width, label)
            lines += output.hanging(styled(row["fix"], "bold"), 26, width) if row["fix"] else []
        output.print_lines(lines)
    else:
        output.print_rows(rows, ("check", *Finding._fields), chosen)
    if problems := [row["check"] for row in rows if row["status"] == "problem"]:
        raise CorefkbError(f"something is wrong with: {', '.join(problems)}.")


def _examinations(kb: str | None) -> Iterator[tuple[str, Callable[[], Finding]]]:
    yield "corefkb", _installation
    yield "machine", _machine
    yield "libraries", _libraries
    yield "SQLite", _sqlite
    yield "analyser", _analyser
    yield "LightGBM", _lightgbm
    yield "starter", _starter
    yield "WordNet", _wordnet
    yield "spaCy model", _spacy_model
    yield "encoder", _encoder
    yield "train extra", lambda: _extra("train")
    yield "postgres extra", lambda: _extra("postgres")
    yield "dask extra", lambda: _extra("dask")
    yield "cache", _cache
    if kb:
        yield "knowledge base", lambda: _knowledge_base(kb)


def _installation() -> Finding:
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return Finding("ok", f"{__version__} on {python}, in {Path(__file__).parents[2]}")


def _machine() -> Finding:
    import psutil

    memory = psutil.virtual_memory().total / 1e9
    return Finding("ok", f"{platform.platform()}, {os.cpu_count()} cores, {memory:.0f} GB")


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _libraries() -> Finding:
    needed = [line for line in metadata.requires("corefkb") or () if ";" not in line]
    versions = {name: _version(name) for name in (re.split(r"[^\w.-]", n)[0] for n in needed)}
    if missing := [name for name, version in versions.items() if not version]:
        return Finding("problem", f"missing: {', '.join(missing)}", _REINSTALL)
    return Finding("ok", ", ".join(f"{name} {version}" for name, version in versions.items()))


def _sqlite() -> Finding:
    from kb.databases.sqlite import library_version

    return Finding("ok", library_version())


def _analyser() -> Finding:
    from extractors.analyser.model import load_model

    load_model()
    return Finding("ok", "its weights load")


def _lightgbm() -> Finding:
    try:
        import lightgbm  # noqa: F401
    except OSError as error:
        fix = "Install OpenMP: `apt install libgomp1`, or `brew install libomp`."
        return Finding("problem", str(error), fix)
    return Finding("ok", "its native library loads")


def _starter() -> Finding:
    from kb.starter import cache_path

    path = cache_path()
    return Finding("ok", f"unpacked at {path}" if path.exists() else "unpacked at first use")


def _wordnet() -> Finding:
    from pipelines.sources.wordnet.install import LOCATION_VARIABLE, find_wordnet

    if found := find_wordnet():
        return Finding("ok", str(found))
    fix = f"Offline, run `apt install wordnet-base`, or point {LOCATION_VARIABLE} at a copy."
    return Finding("optional", "not here yet; the first build downloads it", fix)


def _spacy_model() -> Finding:
    from coref_features.resolver.parsing.spacy_model import LOCATION_VARIABLE, NAME, find_model
    from kb.store import redact

    if chosen := os.environ.get(LOCATION_VARIABLE):
        path = Path(chosen).expanduser()
        if path.is_absolute() and not (path / "config.cfg").is_file():
            fix = f"Unset {LOCATION_VARIABLE}, or point it at the folder that holds config.cfg."
            return Finding("problem", f"there is no model in {path}", fix)
        return Finding("ok", f"{redact(chosen)}, from {LOCATION_VARIABLE}")
    if found := find_model():
        return Finding("ok", found)
    fix = f"Offline, point {LOCATION_VARIABLE} at a copy of {NAME}."
    return Finding("optional", "not here yet; the first `corefkb resolve` downloads it", fix)


def _encoder() -> Finding:
    from coref_features.resolver.encoder import files

    if missing := files.missing_libraries():
        detail = f"the accurate model needs {', '.join(missing)}"
        return Finding("optional", detail, "In corefkb's folder, run `pip install '.[accurate]'`.")
    if found := files.find_encoder():
        files.check(found)
        return Finding("ok", f"{files.NAME}, in {found}")
    fix = f"Offline, point {files.LOCATION_VARIABLE} at a copy of {files.NAME}."
    return Finding("optional", "not here yet; the first `--model accurate` downloads it", fix)


def _extra(name: str) -> Finding:
    package, requirement, purpose = _EXTRAS[name]
    if version := _version(package):
        return Finding("ok", f"{package} {version}")
    return Finding("optional", f"not installed; {purpose}", f"pip install '{requirement}'")


def _cache() -> Finding:
    from platformdirs import user_cache_path

    folder = user_cache_path("corefkb")
    existing = next(place for place in (folder, *folder.parents) if place.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        fix = "Set XDG_CACHE_HOME to a folder that you can write to."
        return Finding("optional", f"{folder} cannot be written, so nothing is kept", fix)
    return Finding("ok", f"{folder}, {shutil.disk_usage(existing).free / 1e9:,.0f} GB free")


def _knowledge_base(target: str) -> Finding:
    from kb.store import open_store

    with open_store(target) as store:
        manifest = store.require_build()
    facts = sum(manifest.facts.values())
    found = f"{store.label}: build {manifest.build}, format {manifest.format}, {facts:,} facts"
    bases = [layer.location + " (changed)" * layer.changed for layer in manifest.layers[1:]]
    return Finding("ok", f"{found}, on {' and '.join(bases)}" if bases else found)
