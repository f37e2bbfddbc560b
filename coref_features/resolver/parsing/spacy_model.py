"""Finds spaCy's English model, or downloads it into the user's cache on first use."""

import hashlib
import importlib.util
import logging
import os
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import platformdirs

from extractors.base.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from spacy.language import Language

NAME = "en_core_web_md"
RELEASE = f"{NAME}-3.8.0"
LOCATION_VARIABLE = "COREFKB_SPACY_MODEL"
_LARGEST_DOWNLOAD = 100_000_000  # each archive has about 33 MB

_log = logging.getLogger("corefkb")


class ModelMirror(NamedTuple):
    url: str
    sha256: str | None = None


MIRRORS = {
    "spacy": ModelMirror(
        "https://github.com/explosion/spacy-models/releases/download/"
        f"{RELEASE}/{RELEASE}-py3-none-any.whl"
    ),
    "conda-forge": ModelMirror(
        f"https://conda.anaconda.org/conda-forge/noarch/spacy-model-{RELEASE}-pyhd8ed1ab_0.conda",
        "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    ),
}


def cache_folder() -> Path:
    return platformdirs.user_cache_path("corefkb") / "spacy" / RELEASE


def find_model() -> str | None:
    """The installed package, or else the cached folder. This never downloads."""
    if importlib.util.find_spec(NAME):
        return NAME
    return str(cache_folder()) if (cache_folder() / "config.cfg").is_file() else None


def load_model(chosen: str | os.PathLike[str] | None = None) -> "Language":
    """`chosen` is a model's folder or package, or where to fetch ours: a mirror's name or a URL."""
    choice = os.fspath(chosen or os.environ.get(LOCATION_VARIABLE, ""))
    if choice.startswith(("http://", "https://")):
        mirrors = [ModelMirror(choice)]
    elif choice in MIRRORS:
        mirrors = [MIRRORS[choice]]
    elif choice:
        return _load(os.path.expanduser(choice))
    else:
        mirrors = list(MIRRORS.values())
    return _load(find_model() or str(download(mirrors, cache_folder())))


def download(mirrors: Sequence[ModelMirror], target: Path) -> Path:
    """Unpack the model from the first mirror that answers. `target` appears whole or not at all."""
    import httpx
    import zstandard

    failures = []
    damaged = (zipfile.BadZipFile, tarfile.TarError, zstandard.ZstdError, EOFError, ValueError)
    for mirror in mirrors:
        host = mirror.url.split("/")[2].rpartition("@")[2]
        _log.warning("Fetching spaCy's model %s (33 MB) from %s. This happens once.", NAME, host)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                _fetch(mirror, Path(scratch, "archive"))
                _unpack(Path(scratch, "archive"), Path(scratch, RELEASE))
                Path(scratch, RELEASE).rename(target)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, *damaged) as error:
            failures.append(f"{host}: {error}")
        # Another process may have finished first, which is as good.
        if (target / "config.cfg").is_file():
            return target
    raise UnavailableError(
        f"spaCy's model {NAME} is not installed, and could not be fetched ({'; '.join(failures)}). "
        f"Install it with `python -m spacy download {NAME}`, or copy its folder from another "
        f"machine and name it with --spacy-model or {LOCATION_VARIABLE}."
    )


@lru_cache(maxsize=2)
def _load(location: str) -> "Language":
    import spacy

    # An unpacked package keeps the model one level down.
    inner = sorted(Path(location).glob("*/config.cfg"))
    is_package_folder = inner and not Path(location, "config.cfg").is_file()
    try:
        nlp = spacy.load(inner[-1].parent if is_package_folder else location)
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise InputError(
            f"cannot load the spaCy model {location}: {str(error).splitlines()[0]} "
            f"Name an English model's folder or package with --spacy-model or {LOCATION_VARIABLE}."
        ) from None
    if nlp.lang != "en" or not {"tagger", "parser"} <= set(nlp.pipe_names):
        raise InputError(
            f"the spaCy model {location} is not an English one with a tagger and a parser. "
            f"Use one such as {NAME}."
        )
    return nlp


def _fetch(mirror: ModelMirror, path: Path) -> None:
    import httpx

    digest = hashlib.sha256()
    timeout = httpx.Timeout(60, connect=10)
    with (
        httpx.stream("GET", mirror.url, follow_redirects=True, timeout=timeout) as reply,
        path.open("wb") as file,
    ):
        if not reply.is_success:
            raise ValueError(f"the server answered {reply.status_code}")
        for block in reply.iter_bytes():
            file.write(block)
            digest.update(block)
            if file.tell() > _LARGEST_DOWNLOAD:
                raise ValueError("the reply is too large to be the model")
    if mirror.sha256 not in (None, digest.hexdigest()):
        raise ValueError("the archive's checksum is wrong")


def _unpack(archive: Path, folder: Path) -> None:
    """Take the model's data alone. None of the package's code is kept or run."""
    for name, content in _members(archive):
        _, found, relative = name.partition(f"{NAME}/{RELEASE}/")
        path = (folder / relative).resolve()
        if found and path.is_relative_to(folder.resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.read())
    if not (folder / "config.cfg").is_file():
        raise ValueError(f"the archive does not hold {RELEASE}")


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The files of a wheel, or of a conda package: a zip that holds a tar.zst."""
    import zstandard

    with zipfile.ZipFile(archive) as outer:
        for name in outer.namelist():
            if name.startswith("pkg-") and name.endswith(".tar.zst"):
                stream = zstandard.ZstdDecompressor().stream_reader(outer.open(name))
                with tarfile.open(fileobj=stream, mode="r|") as inner:
                    for member in inner:
                        if member.isfile() and (content := inner.extractfile(member)):
                            yield member.name, content
            elif not name.endswith("/"):
                yield name, outer.open(name)
