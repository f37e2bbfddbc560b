"""Optional word2vec vectors, trained on the lemmas that mining leaves beside each shard."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import zstandard

from extractors.analyser.analysis import Analysis
from pipelines.config.model import Word2Vec
from pipelines.execution import files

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


def train(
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
