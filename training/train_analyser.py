"""Train the analyser's model on a treebank and on text tagged by spaCy.

python -m training.train_analyser gum-train-open.conllu.gz silver.jsonl --dev gum-dev.conllu.gz
"""

import argparse
from itertools import chain
from pathlib import Path

import numpy as np

from extractors.analyser.features import FEATURES, TokenWindows, feature_rows
from extractors.analyser.model import SHIPPED, TaggerModel, TaggerVocabulary
from extractors.analyser.tagger import among, tag_tokens
from training.corpora import TaggedCorpus, read_silver, read_treebank
from training.network import Network
from training.vocabulary import learn_vocabulary

BATCH = 512
RATE = 0.003
GOLD_SHARES = (0.03, 0.3)  # of a batch: for most of the training, and for its last part
LAST_PART = 0.15


def train(
    corpus: TaggedCorpus, gold_tokens: int, vocabulary: TaggerVocabulary, steps: int
) -> TaggerModel:
    """The first `gold_tokens` of the corpus are the treebank's."""
    random = np.random.default_rng(0)
    rows = feature_rows(corpus.words, vocabulary.rows).T
    network = Network(vocabulary, np.vstack([rows, np.zeros(len(FEATURES), np.int32)]), random)
    contexts = TokenWindows(
        corpus.word, corpus.sentence_start, among(corpus.words, vocabulary.verbs)
    )
    # A few of the sure tokens are kept, since rare words are learnt from frequent ones.
    useful = ~among(corpus.words, vocabulary.sure_tags)[corpus.word]
    tokens = np.flatnonzero(useful | (random.random(len(useful)) < 0.05))
    gold, silver = tokens[tokens < gold_tokens], random.permutation(tokens[tokens >= gold_tokens])
    for step in range(steps):
        left = 1 - step / steps
        golden = int(BATCH * GOLD_SHARES[left < LAST_PART])
        turn = silver.take(np.arange(BATCH - golden) + step * BATCH, mode="wrap")
        batch = np.concatenate([random.choice(gold, golden), turn])
        network.learn(contexts.of(batch), corpus.tag[batch], batch < gold_tokens, RATE * left)
    return network.quantise()


def accuracy(model: TaggerModel, corpus: TaggedCorpus) -> float:
    tags = tag_tokens(model, corpus.words, corpus.word, corpus.sentence_start)
    return float(np.mean(tags == corpus.tag))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="CoNLL-U, compressed with gzip")
    parser.add_argument("silver", type=Path, nargs="+", help="the output of tag_with_spacy")
    parser.add_argument("--dev", type=Path, help="a treebank to report the accuracy on")
    parser.add_argument("--steps", type=int, default=16_000, help=f"batches of {BATCH} tokens")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    gold = list(read_treebank(arguments.treebank))
    gold_tokens = sum(map(len, gold))
    corpus = TaggedCorpus.of(chain(gold, *map(read_silver, arguments.silver)))
    model = train(corpus, gold_tokens, learn_vocabulary(corpus, gold_tokens), arguments.steps)
    model.save(arguments.output)
    print(f"Wrote {arguments.output}: {arguments.output.stat().st_size:,} bytes")
    if arguments.dev:
        print(f"Accuracy: {accuracy(model, TaggedCorpus.of(read_treebank(arguments.dev))):.2%}")


if __name__ == "__main__":
    main()
