import gzip
import json

from extractors.analyser.model import load_model
from training.corpora import TaggedCorpus, read_silver, read_treebank
from training.train_analyser import accuracy, train
from training.vocabulary import learn_vocabulary

SENTENCES = [
    "The/DT/the mice/NNS/mouse run/VBP/run ./././",
    "A/DT/a run/NN/run tires/VBZ/tire a/DT/a mouse/NN/mouse ./././",
]


def test_a_trained_model_survives_rounding_and_saving(tmp_path):
    blocks = [
        "".join(
            f"{n}\t{word}\t{lemma}\t_\t{tag}\n"
            for n, (word, tag, lemma, *_) in enumerate((t.split("/") for t in text.split()), 1)
        )
        for text in SENTENCES * 8
    ]
    path = tmp_path / "treebank.conllu.gz"
    path.write_bytes(gzip.compress("\n".join(blocks).encode()))
    corpus = TaggedCorpus.of(read_treebank(path))
    vocabulary = learn_vocabulary(corpus, gold_tokens=40)
    train(corpus, 40, vocabulary, steps=30).save(tmp_path / "weights.npz")

    model = load_model(tmp_path / "weights.npz")
    assert "run" not in model.vocabulary.sure_tags
    assert accuracy(model, corpus) == 1


def test_spacys_hyphenated_words_are_joined(tmp_path):
    words = ["a", "long", "-", "term", "plan"]
    row = {"text": "a long-term plan", "words": words, "lemmas": words}
    row["tags"] = ["DT", "JJ", "HYPH", "NN", "NN"]
    path = tmp_path / "silver.jsonl"
    path.write_text(f"{json.dumps(row)}\n" * 2)
    split, joined = read_silver(path)
    assert len(split) == 5
    assert [token[:2] for token in joined] == [("a", "DT"), ("long-term", "JJ"), ("plan", "NN")]
