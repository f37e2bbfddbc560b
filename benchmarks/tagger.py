"""The analyser's accuracy on GUM, and its speed beside spaCy's.

python -m benchmarks.tagger
"""

import argparse
import resource
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.peer import require_idle_machine, spacy_words_a_second
from extractors.analyser import analyse
from extractors.analyser.analysis import TAGS, with_tags
from extractors.analyser.lemmas import lemma_of
from extractors.analyser.model import load_model
from extractors.analyser.tagger import tag_tokens
from extractors.base.documents import Document
from pipelines.readers import ReadOptions, Tally, find_inputs, read_records
from training.corpora import TaggedCorpus, read_treebank


def accuracy(path: Path) -> tuple[int, float, float]:
    """The tokens, and the shares of right tags and lemmas, given the treebank's tokens.

    Lemmas are those of nouns, verbs and adjectives, and use the predicted tags.
    """
    model, gold = load_model(), TaggedCorpus.of(read_treebank(path))
    tag = tag_tokens(model, gold.words, gold.word, gold.sentence_start)
    content = with_tags(gold.tag, "NN", "NNS", "JJ", *(t for t in TAGS if t.startswith("VB")))
    lemmas = [
        lemma_of(gold.words[word], TAGS[found], model.vocabulary.lemmas).lower()
        == gold.lemmas[lemma].lower()
        for word, found, lemma in zip(
            gold.word[content], tag[content], gold.lemma[content], strict=True
        )
    ]
    return len(tag), float(np.mean(tag == gold.tag)), float(np.mean(lemmas))


def sample(corpus: Path, words: int) -> Iterator[Document]:
    """About as many words from the first file of each folder."""
    folders = sorted(path for path in corpus.iterdir() if path.is_dir())
    for folder in folders:
        left = words // len(folders)
        for record in read_records(find_inputs([folder])[0], ReadOptions(), Tally()):
            if isinstance(record, Document):
                yield record
                left -= len(record.text.split())
            if left <= 0:
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--words", type=int, default=1_500_000, help="in the timed batch")
    parser.add_argument("--spacy-model", help="a name or a folder; by default en_core_web_sm")
    arguments = parser.parse_args()
    for split in ("dev", "test"):
        tokens, tags, lemmas = accuracy(arguments.data / f"coref/gum-{split}.conllu.gz")
        print(f"gum-{split}: {tokens:,} tokens, tags {tags:.2%}, lemmas {lemmas:.2%}")

    documents = list(sample(arguments.data / "corpus", arguments.words))
    require_idle_machine()
    began = time.process_time()
    analyse(documents)
    seconds = time.process_time() - began
    speed = sum(len(document.text.split()) for document in documents) / seconds
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"analyse: {speed:,.0f} words a CPU-second; the process peaked at {peak} MB")
    peer = spacy_words_a_second(arguments.data / "corpus", arguments.spacy_model)
    print(f"spaCy: {peer:,.0f} words a CPU-second, so the ratio is {speed / peer:.0f}")


if __name__ == "__main__":
    main()
