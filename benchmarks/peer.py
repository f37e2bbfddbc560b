"""The one way in which spaCy is timed beside mining: at its best, on an idle machine."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from pipelines.readers import ReadOptions, Tally, find_inputs, read_records

_MODEL = "en_core_web_sm"  # faster than the one that the resolvers use
_BATCH_SIZES = (8, 32, 128) * 2  # paragraphs; each twice, since a shared machine drifts
_WORDS = 27_000
_MOST_BUSY = 15  # per cent of the machine


def require_idle_machine() -> None:
    """A busy core slows its neighbour, with which it shares caches."""
    if (busy := psutil.cpu_percent(interval=2)) > _MOST_BUSY:
        sys.exit(f"The machine is {busy:.0f}% busy. Time this when it is idle.")


def spacy_words_a_second(corpus: Path, model: str | None = None) -> float:
    """Its whole pipeline, loaded and warm, on one thread, with the best of some batch sizes."""
    import spacy

    files = sorted(corpus.glob("*/*.bz2"))[::5]
    texts = [text for file in files for text in _opening(file, _WORDS // len(files))]
    nlp, seconds = spacy.load(model or _MODEL), []
    require_idle_machine()
    with threadpool_limits(1):
        list(nlp.pipe(texts[:50]))
        for size in _BATCH_SIZES:
            began = time.process_time()
            for _ in nlp.pipe(texts, batch_size=size):
                pass
            seconds.append(time.process_time() - began)
    return sum(len(text.split()) for text in texts) / min(seconds)


def _opening(path: Path, words: int) -> Iterator[str]:
    for document in read_records(find_inputs([path])[0], ReadOptions(), Tally()):
        for paragraph in getattr(document, "text", "").splitlines():
            yield paragraph
            words -= len(paragraph.split())
            if words <= 0:
                return
