"""Everything that a build is told. `loading` reads and writes it as TOML."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

import platformdirs

from extractors.base.errors import InputError
from extractors.registry import EXTRACTORS
from kb.databases.sqlite import SqliteStore
from kb.store import locate
from kb.write.gates import Gates
from pipelines.execution import files
from pipelines.execution.cache import key_of
from pipelines.execution.runner_options import RunnerOptions
from pipelines.readers import ReadOptions
from pipelines.settings import setting

STARTER = "starter"  # as a base, the knowledge base that ships
_SOURCE_NAME = r"\w[\w.-]{0,59}"
_RESERVED_NAMES = ("wordnet", "corrections")


@dataclass(frozen=True)
class Thresholds:
    """What a build keeps. Changing these re-scores, but never mines again."""

    min_confidence: float = setting(0.0, "Drop is-a and part-of facts less certain than this.")
    min_term_count: int = setting(1, "Drop what was mined about nouns that are rarer than this.")
    min_name_count: int = setting(1, "Drop what is known of names that are rarer than this.")
    min_sitelinks: int = setting(
        0, "Drop Wikidata's items with no English article and pages on fewer wikis than this."
    )
    facts_per_term: int = setting(200, "Facts kept for one term in one relation.")
    neighbours: int = setting(20, "Thesaurus neighbours kept for each term.")
    vector_terms: int = setting(60_000, "How many of the most frequent terms get vectors.")
    dimensions: int = setting(200, "Length of the thesaurus vectors. The others follow.")
    stored_vectors: int = setting(
        0, "Keep vectors and neighbours for only so many terms; 0 is all."
    )
    stored_dimensions: int = setting(
        0, "Shorten the vectors to this once used; 0 keeps them whole."
    )
    sentences: bool = setting(True, "Keep example sentences and shared contexts.")
    glosses: bool = setting(True, "Keep WordNet's definitions.")

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"min_confidence is {self.min_confidence}. Give 0 to 1.")
        for name in ("facts_per_term", "vector_terms", "dimensions"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} is {getattr(self, name)}. Give 1 or more.")


@dataclass(frozen=True)
class Resources:
    """Sources that are not mined."""

    wordnet: bool | None = setting(
        None, "true fails without WordNet, false leaves it out. Unset, it is used if found.", True
    )
    corrections: Sequence[str] = setting(
        (), "Tables of your own facts to add, block or override.", ["corrections.tsv"], path=True
    )
    vectors: str | None = setting(
        None,
        "Vectors in word2vec's format, used in place of the thesaurus's own.",
        "vectors.bin",
        path=True,
    )


@dataclass(frozen=True, kw_only=True)
class SourceConfig:
    name: str = setting("", "Shown beside every fact that this source supports.", "wikipedia")
    paths: Sequence[str] = setting((), "Files, folders, globs or buckets.", ["corpus"], path=True)
    exclude: Sequence[str] = setting(
        (), "Files and folders to leave out, by name or pattern.", ["*.pdf", "drafts"]
    )
    licence: str = setting("", "Recorded in the knowledge base.", "CC BY-SA 4.0")
    credit: str = setting("", "Whom the licence asks you to name.", "Wikipedia's contributors")
    url: str = setting("", "Where the text came from.", "https://dumps.wikimedia.org/")
    reading: ReadOptions | None = None  # in place of the build's own

    def __post_init__(self) -> None:
        if self.name and not re.fullmatch(_SOURCE_NAME, self.name):
            raise InputError(
                f"{self.name!r} cannot name a source. Use up to 60 letters, digits and dashes."
            )
        if self.name.lower() in _RESERVED_NAMES:
            raise InputError(f"The source name {self.name!r} is corefkb's own. Choose another.")
        if not self.paths or not all(self.paths):
            raise InputError(f"The source {self.name or 'without a name'} lacks its `paths`.")


def sources_from(arguments: Sequence[str | os.PathLike[str]]) -> tuple[SourceConfig, ...]:
    """Paths, each with an optional name before it: `news=data/2025`.

    Paths without one are named for their content, `wiki` or `text`. A name taken from a path
    would make the knowledge depend on where the files lie.
    """
    paths: dict[str, list[str]] = {}
    for argument in (os.fspath(each) for each in arguments):
        named = re.fullmatch(rf"({_SOURCE_NAME})=(.+)", argument)
        name, path = named.groups() if named and not os.path.exists(argument) else ("", argument)
        paths.setdefault(name, []).append(path)
    return tuple(SourceConfig(name=name, paths=tuple(paths[name])) for name in paths)


@dataclass(frozen=True, kw_only=True)
class Word2Vec:
    train: bool = setting(False, "Train word2vec, and use it in place of the thesaurus's vectors.")
    epochs: int = setting(3, "Passes over the corpus.")
    window: int = setting(5, "Words of context on each side.")
    min_count: int = setting(5, "Rarer words get no vector.")

    def __post_init__(self) -> None:
        if min(self.epochs, self.window, self.min_count) < 1:
            raise InputError("word2vec's epochs, window and min_count must be at least 1.")


@dataclass(frozen=True, kw_only=True)
class BuildConfig:
    kb: str = setting(
        "",
        "A SQLite path, or postgresql://user:${PASSWORD}@host/database.",
        "knowledge.sqlite",
        path=True,
    )
    base: Sequence[str] = setting(
        (),
        "Knowledge bases that this one stands on, the first above the next: paths, PostgreSQL "
        "URLs, or starter for the one that ships.",
        [STARTER],
        path=True,
        keywords=[STARTER],
    )
    work_dir: str = setting(
        "",
        "The cache: a folder or a bucket. The default is beside the SQLite file.",
        "work",
        path=True,
    )
    report: str = setting("", "Where to write each run's JSON report.", "report.json", path=True)
    extractors: Sequence[str] = setting(EXTRACTORS, "The kinds of knowledge to mine.")
    shard_words: int = setting(1_500_000, "A worker's memory grows with this. Facts do not change.")
    sources: Sequence[SourceConfig] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    resources: Resources = field(default_factory=Resources)
    thresholds: Thresholds = field(default_factory=Thresholds)
    word2vec: Word2Vec = field(default_factory=Word2Vec)
    gates: Gates = field(default_factory=Gates)
    runner: RunnerOptions = field(default_factory=RunnerOptions)
    file: str = field(default="", metadata={"internal": True})  # where this was read from

    def __post_init__(self) -> None:
        if not all(self.base):
            raise InputError(f"A base is empty. Give a path, a PostgreSQL URL, or {STARTER}.")
        for name in self.extractors:
            if name not in EXTRACTORS:
                raise InputError(f"There is no extractor {name!r}. {suggest(name, EXTRACTORS)}")
        names = [source.name for source in self.sources if source.name]
        if twice := {name for name in names if names.count(name) > 1}:
            raise InputError(f"Two sources are named {min(twice)!r}. Rename one, or join them.")
        if not 100 <= self.shard_words <= 20_000_000:
            raise InputError(f"shard_words is {self.shard_words}. Give 100 to 20,000,000.")
        if self.word2vec.train and self.resources.vectors:
            raise InputError("Either train word2vec or give a vectors file, but not both.")

    @property
    def sqlite_path(self) -> str | None:
        with locate(self.kb) as store:
            return os.path.realpath(store.path) if isinstance(store, SqliteStore) else None

    @property
    def owner(self) -> str:
        """Stands for the knowledge base in the work folder."""
        with locate(self.kb) as store:
            return key_of(self.sqlite_path or store.label)

    @property
    def work_folder(self) -> str:
        if not files.is_local(self.work_dir):
            return self.work_dir.rstrip("/")
        if self.work_dir:
            return os.path.realpath(os.path.expanduser(self.work_dir))
        if self.sqlite_path:
            return f"{self.sqlite_path}.work"
        return str(platformdirs.user_cache_path("corefkb") / "work" / self.owner)


def suggest(wrong: str, right: Sequence[str]) -> str:
    nearest = get_close_matches(wrong.lower().replace("-", "_"), right, n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from {', '.join(right)}."
