"""WordNet as Parquet in the user's cache, since reading it through NLTK is slow."""

import contextlib
import gc
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from extractors.base.errors import InputError
from pipelines.execution.cache import code_version, key_of
from pipelines.execution.parquet import read_table, write_table
from pipelines.sources.wordnet.install import cache_folder, fingerprint

TABLES = ("wordnet_synsets", "wordnet_senses", "wordnet_links", "wordnet_derivations")
_FILES = (*TABLES, "claims", "terms")
# All the code that decides what `convert` and `claims` give.
_CONVERTER = (
    *("pipelines.sources.wordnet", "kb.read.wordnet", "kb.schema", "kb.write.staging"),
    *("extractors.base.terms", "extractors.english.taxonomy_words", "extractors.english.wordlists"),
)


@dataclass(frozen=True)
class WordNet:
    tables: dict[str, pa.Table]  # `TABLES`, and the two that `claims` gives
    version: str


def identity(location: Path) -> str:
    """Changes whenever the converted WordNet would."""
    try:
        content = fingerprint(location)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"WordNet at {location} cannot be read ({error})") from error
    return key_of(code_version(*_CONVERTER), content)


def load(location: Path) -> WordNet:
    folder = cache_folder() / identity(location)
    with contextlib.suppress(OSError, pa.ArrowException):  # not there yet, or damaged
        tables = {name: read_table(f"{folder}/{name}.parquet") for name in _FILES}
        return WordNet(tables, tables["terms"].schema.metadata[b"version"].decode())
    wordnet = _convert(location)
    with contextlib.suppress(OSError):  # a read-only home only makes the next build slower
        for name, table in wordnet.tables.items():
            noted = table.replace_schema_metadata({"version": wordnet.version})
            write_table(noted, f"{folder}/{name}.parquet")
    return wordnet


def _convert(location: Path) -> WordNet:
    from nltk.corpus.reader.wordnet import WordNetError

    from pipelines.sources.wordnet.claims import claims
    from pipelines.sources.wordnet.convert import convert

    # NLTK makes millions of objects that all stay alive, which the collector would scan in vain.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "No WordNet synset found")
            tables, version = convert(location)
        tables["claims"], tables["terms"] = claims(tables)
    except (WordNetError, UserWarning, LookupError, ValueError, RuntimeError) as error:
        raise InputError(f"WordNet at {location} is damaged ({str(error)[:80]})") from error
    finally:
        if collecting:
            gc.enable()
        gc.collect()
    return WordNet(tables, version)
