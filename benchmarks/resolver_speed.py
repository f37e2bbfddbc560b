"""The resolver's time and memory beside spaCy's parse alone, on one text of each length.

Every measurement has a process to itself, so the service's caches start cold. Loading the models
is not timed.
"""

import gzip
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks import coreference_data as data
from coref_features.resolver.api import Resolver
from coref_features.resolver.model import SHIPPED
from coref_features.resolver.parsing.spacy_model import load_model

_SENTENCES_IN_PARAGRAPH = 20
_PEER = "spaCy alone"


def paragraphs(path, words: int) -> list[str]:
    """The raw text of a CoNLL-U file, from its start."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        lines = [line.removeprefix("# text = ").strip() for line in file if line[:9] == "# text = "]
    sentences = []
    for line in lines:
        if words <= 0:
            break
        sentences.append(line)
        words -= len(line.split())
    starts = range(0, len(sentences), _SENTENCES_IN_PARAGRAPH)
    return [" ".join(sentences[start : start + _SENTENCES_IN_PARAGRAPH]) for start in starts]


def measure(system: str, texts: list[str], kb: str | None) -> tuple[float, int]:
    """CPU seconds, and the peak bytes of the whole process, models included."""
    nlp = load_model()
    if system == _PEER:
        began = time.process_time()
        list(nlp.pipe(texts, batch_size=16))
    else:
        resolver = Resolver(kb, model=system)
        resolver.resolve("Helen founded a bakery. She loved it.")
        began = time.process_time()
        resolver.resolve("\n\n".join(texts))
    seconds = time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[10_000, 100_000])
    arguments = parser.parse_args()
    data.print_header("Words", "System", "CPU seconds", "Times spaCy's", "Peak memory, MB")
    for words in arguments.words:
        texts = paragraphs(arguments.data / "coref" / "ontogum-train-open.conllu.gz", words)
        parsing_alone = None
        for system in (_PEER, *([arguments.model] if arguments.model else SHIPPED)):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                job = pool.submit(measure, system, texts, arguments.kb)
                seconds, peak = job.result()
            parsing_alone = parsing_alone or seconds
            size = f"{sum(len(text.split()) for text in texts):,}"
            data.print_row(size, system, seconds, f"{seconds / parsing_alone:.2f}", peak // 10**6)


if __name__ == "__main__":
    main()
