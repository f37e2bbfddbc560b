"""Optional word2vec vectors, trained on the lemmas that mining leaves beside each shard."""

import io
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import zstandard

from extractors.analyser.analysis import Analysis
from pipelines.config.model import BuildConfig, Word2Vec
from pipelines.execution import files
from pipelines.execution.cache import CacheEntry, Lease, key_of
from pipelines.execution.progress import Progress
from pipelines.mining.corpus import Corpus

TOKENS_FILE = "tokens.txt.zst"
_PUNCTUATION = (",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH")


def write_tokens(analysis: Analysis, folder: str) -> None:
    """A sentence a line. Names keep their capitals, and other words become lemmas."""
    lemmas = np.array(analysis.lexicon.spellings, dtype=object)[analysis.lemma]
    written = np.array(analysis.words, dtype=object)[analysis.word]
    tokens = np.where(analysis.has_tag("NNP", "NNPS"), written, lemmas)
    kept = ~analysis.has_tag(*_PUNCTUATION)
    starts = np.flatnonzero(np.diff(analysis.sentence[kept])) + 1
    text = "\n".join(map(" ".join, np.split(tokens[kept], starts)))
    packed = zstandard.compress(text.encode("utf-8", "replace"), 1)
    files.write_bytes(f"{folder}/{TOKENS_FILE}", packed)


class _Sentences:
    """gensim reads its corpus several times, so a generator will not do."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._folders = folders

    def __iter__(self) -> Iterator[list[str]]:
        for folder in self._folders:
            text = zstandard.decompress(files.read_bytes(f"{folder}/{TOKENS_FILE}"))
            yield from map(str.split, io.StringIO(text.decode()))


def vectors_file(
    config: BuildConfig, corpus: Corpus, lease: Lease, local: Path, progress: Progress
) -> str | None:
    """A file in the folder `local`, from the cache or newly trained."""
    folders = [shard.folder for shard in corpus.counts.shards]
    sizes = (config.thresholds.dimensions, config.thresholds.vector_terms)
    key = key_of([os.path.basename(folder) for folder in folders], asdict(config.word2vec), sizes)
    entry, path = CacheEntry(config.work_folder, "vectors", key), local / "word2vec.bin"
    lease.add([entry])
    if entry.is_whole():
        files.link(f"{entry.folder}/{path.name}", str(path))
        return str(path)
    progress.begin("Training word2vec")
    if not _train(folders, config.word2vec, *sizes, path):
        progress.warn("No word is frequent enough for word2vec. Lower its min_count.")
        return None
    files.copy(str(path), f"{entry.folder}/{path.name}")
    entry.commit({}, [path.name])
    return str(path)


def _train(
    folders: Sequence[str], settings: Word2Vec, dimensions: int, words: int, path: Path
) -> bool:
    """Write vectors for the `words` commonest words. False if none is frequent enough."""
    from gensim import models

    # More threads would race, and give other vectors each time.
    model = models.Word2Vec(
        vector_size=dimensions,
        window=settings.window,
        min_count=settings.min_count,
        max_final_vocab=words,
        max_vocab_size=10_000_000,
        workers=1,
        seed=0,
    )
    sentences = _Sentences(folders)
    model.build_vocab(sentences)
    if not len(model.wv):
        return False
    model.train(sentences, total_examples=model.corpus_count, epochs=settings.epochs)
    model.wv.save_word2vec_format(str(path), binary=True)
    return True
