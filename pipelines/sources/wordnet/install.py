"""Finds WordNet's files, or downloads them, and opens them with NLTK."""

import hashlib
import io
import os
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

from extractors.base.errors import InputError, UnavailableError
from kb.read.wordnet import NOUN_FILES

LOCATION_VARIABLE = "COREFKB_WORDNET"
DOWNLOAD_URL = (
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
)
_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
FILES = (
    "cntlist.rev",
    *(name.format(part) for part in _PARTS_OF_SPEECH for name in ("index.{}", "data.{}", "{}.exc")),
)
_LARGEST_DOWNLOAD = 100_000_000  # the archive has 11 MB

# Debian leaves out the file that names the lexicographers' classes. Its nouns are 3 to 28.
_LEXNAMES = ["other"] * 3 + [f"noun.{name}" for name in NOUN_FILES] + ["other"] * 16


def cache_folder() -> Path:
    return platformdirs.user_cache_path("corefkb") / "wordnet"


def find_wordnet() -> Path | None:
    """The folder or zip archive of an installed WordNet. This never downloads."""
    return next(filter(_is_complete, _places()), None)


def obtain_wordnet() -> Path:
    """An installed WordNet, or else a downloaded one."""
    if found := find_wordnet():
        return found
    chosen = os.environ.get(LOCATION_VARIABLE)
    if chosen and not _is_url(chosen):
        raise InputError(
            f"{LOCATION_VARIABLE} names {chosen}, which is not a folder or zip archive "
            "with WordNet's files (data.noun, index.noun and the rest)"
        )
    return _download(chosen or DOWNLOAD_URL)


def fingerprint(location: Path) -> str:
    """Changes with the content of the files, and not with their place."""
    digest = hashlib.sha256()
    for name in FILES:
        digest.update(read_file(location, name))
    return digest.hexdigest()[:16]


def licence_notice(location: Path) -> str:
    """The numbered, indented lines that head a data file, as one paragraph."""
    lines = read_file(location, "data.adv").decode("latin-1").splitlines()
    return " ".join(word for line in lines if line[:1] == " " for word in line.split()[1:])


def read_file(location: Path, name: str) -> bytes:
    if location.is_dir():
        return (location / name).read_bytes()
    with zipfile.ZipFile(location) as archive:
        return archive.read(f"wordnet/{name}")


def open_reader(location: Path) -> Any:
    """NLTK's `WordNetCorpusReader` over the files, for English only."""
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def open(self, file: str) -> io.StringIO:
            if file == "lexnames":
                return io.StringIO("".join(f"{n} {name} 0\n" for n, name in enumerate(_LEXNAMES)))
            # One character a byte, since synsets are found by their offsets. From memory,
            # seeking is several times faster than through NLTK's own decoding stream.
            return io.StringIO(read_file(location, file).decode("latin-1"), newline="\n")

        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need the mapping between versions."""

    # NLTK reads only from folders that are on its data path.
    folder = str(location if location.is_dir() else location.parent)
    if folder not in nltk.data.path:
        nltk.data.path.append(folder)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return Reader(folder, None)


def _places() -> Iterator[Path]:
    if chosen := os.environ.get(LOCATION_VARIABLE):
        yield cache_folder() / "wordnet.zip" if _is_url(chosen) else Path(chosen).expanduser()
        return
    # These come first because importing NLTK, to ask for its folders, takes a second.
    yield Path("/usr/share/wordnet")
    yield cache_folder() / "wordnet.zip"
    import nltk.data

    for folder in nltk.data.path:
        yield Path(folder, "corpora", "wordnet")
        yield Path(folder, "corpora", "wordnet.zip")


def _is_url(location: str) -> bool:
    return location.startswith(("http://", "https://"))


def _is_complete(location: Path) -> bool:
    try:
        if location.is_dir():
            return all((location / name).is_file() for name in FILES)
        with zipfile.ZipFile(location) as archive:
            return {f"wordnet/{name}" for name in FILES} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _download(url: str) -> Path:
    import httpx

    target = cache_folder() / "wordnet.zip"
    failure = "WordNet is not installed, and its download failed"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            partial = Path(folder, target.name)
            with (
                httpx.stream("GET", url, follow_redirects=True, timeout=15) as reply,
                partial.open("wb") as file,
            ):
                if not reply.is_success:
                    raise UnavailableError(f"{failure}: the server answered {reply.status_code}")
                for block in reply.iter_bytes():
                    file.write(block)
                    if file.tell() > _LARGEST_DOWNLOAD:
                        break
            if not _is_complete(partial):
                raise UnavailableError(f"{failure}: the reply is not WordNet's zip archive")
            partial.replace(target)
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        raise UnavailableError(f"{failure}: {error}") from error
    return target
