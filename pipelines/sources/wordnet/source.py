"""WordNet as a source: its own tables, its links as claims, and the classes of its words."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.errors import InputError, UnavailableError
from extractors.base.terms import term_id
from kb.manifest import SourceInfo
from kb.read.wordnet import CLASS_OF_LEXNAME, Pointer
from kb.schema.profiles import CLASSES
from kb.schema.relations import Relation
from pipelines.config.model import BuildConfig
from pipelines.execution.progress import Progress
from pipelines.mining.corpus import Corpus
from pipelines.sources.wordnet.cache import TABLES, WordNet, identity, load
from pipelines.sources.wordnet.install import (
    LOCATION_VARIABLE,
    find_wordnet,
    licence_notice,
    obtain_wordnet,
)
from pipelines.steps.task import Step, Task

SOURCE = "wordnet"
_FIX = (
    "Install it with `apt install wordnet-base` or `python -m nltk.downloader wordnet`, "
    f"or set {LOCATION_VARIABLE} to its folder."
)


class WordNetSource:
    def __init__(self, config: BuildConfig, progress: Progress) -> None:
        self._wanted, self._warn = config.resources.wordnet, progress.warn

    def ingredients(self) -> Mapping[str, Any]:
        location = None if self._wanted is False else find_wordnet()
        # Where it is wanted and missing, a build that insists must not pass as unchanged.
        return {"WordNet": identity(location) if location else str(self._wanted)}

    def step(self, corpus: Corpus, earlier: Mapping[str, Step]) -> Step | None:
        if self._wanted is False:
            return None
        with _optional_unless(self._wanted, self._warn):
            location = obtain_wordnet()
            add, key = partial(_add, location, self._wanted), [identity(location), self._wanted]
            return Step("WordNet", add, tables=TABLES, key=key, on_driver=True)
        return None


@contextmanager
def _optional_unless(required: bool | None, warn: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except (InputError, UnavailableError) as error:
        if required:
            raise type(error)(f"{error}. The configuration asks for WordNet. {_FIX}") from error
        warn(f"{error}. Building without it. {_FIX} --no-wordnet silences this warning.")


def _add(location: Path, required: bool | None, task: Task) -> None:
    with _optional_unless(required, task.warn):
        wordnet = load(location)
        _stage_tables(task, wordnet)
        _add_claims(task, wordnet)
        task.write("class votes", class_votes(wordnet.tables))
        # The licence asks for its whole notice in every copy.
        credit = f"WordNet {wordnet.version}. {licence_notice(location)}"
        licence, url = f"WordNet {wordnet.version} licence", "https://wordnet.princeton.edu/"
        task.credit(SourceInfo(name=SOURCE, licence=licence, credit=credit, url=url))


def class_votes(tables: Mapping[str, pa.Table]) -> pa.Table:
    """Columns term, class and weight: each sense votes for its class, a frequent one for more."""
    senses = tables["wordnet_senses"]
    lexnames = tables["wordnet_synsets"]["lexname"].take(senses["synset"])  # an id is its row
    senses = senses.append_column("lexname", lexnames).filter(pc.field("lexname") != "Tops")
    spellings = pc.coalesce(senses["spelling"], senses["lemma"]).to_pylist()
    kinds = [CLASS_OF_LEXNAME.get(name, "abstraction") for name in senses["lexname"].to_pylist()]
    return pa.table(
        {
            "term": np.array([term_id(text, text[0].isupper()) for text in spellings], np.int64),
            "class": np.array([CLASSES.index(kind) for kind in kinds], np.int8),
            "weight": (senses["count"].to_numpy() + 1) / senses["rank"].to_numpy(),
        }
    )


def _stage_tables(task: Task, wordnet: WordNet) -> None:
    tables = {name: wordnet.tables[name] for name in TABLES}
    if not task.thresholds.glosses:
        tables["wordnet_synsets"] = tables["wordnet_synsets"].drop_columns("gloss")
        in_gloss = pc.field("pointer") == int(Pointer.IN_GLOSS)
        tables["wordnet_links"] = tables["wordnet_links"].filter(~in_gloss)
    for name, table in tables.items():
        task.stage(name, table.replace_schema_metadata())


def _add_claims(task: Task, wordnet: WordNet) -> None:
    """Direct links for every word, and farther ones for the words that texts are seen to use."""
    terms, claims = wordnet.tables["terms"], wordnet.tables["claims"]
    ids = terms["id"].to_numpy()
    in_corpus = task.counts.terms(ids)
    counts = np.zeros(len(ids), np.int64)
    counts[np.searchsorted(ids, in_corpus["id"].to_numpy())] = in_corpus["count"].to_numpy()
    thresholds = task.thresholds
    floors = np.where(terms["is_name"], thresholds.min_name_count, thresholds.min_term_count)
    kept = (counts >= floors) | (floors <= 1)
    in_use = (counts > 0) | (terms["uses"].to_numpy() > 0)

    term, other = (np.searchsorted(ids, claims[name].to_numpy()) for name in ("term", "other"))
    direct, confidence = claims["direct"].to_numpy(), claims["confidence"].to_numpy()
    wanted = kept[term] & kept[other] & (direct | in_use[term])
    wanted &= confidence >= thresholds.min_confidence
    relations = claims["relation"].to_numpy()
    for relation in np.unique(relations[wanted]).tolist():
        for pattern, mask in (("direct link", direct), ("inherited link", ~direct)):
            if (rows := wanted & mask & (relations == relation)).any():
                pair = ids[term[rows]], ids[other[rows]]
                origin, sure = (SOURCE, pattern), confidence[rows]
                task.claim(Relation(relation), origin, *pair, sure, by_sense=True)
    spellings = terms.select(["id", "spelling", "is_name"]).replace_schema_metadata()
    task.add_spellings(spellings.take(np.union1d(term[wanted], other[wanted])))
