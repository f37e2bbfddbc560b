"""A fast shallow analyser: sentences, tokens, tags, lemmas, noun phrases and names."""

from collections.abc import Sequence

import numpy as np

from extractors.analyser.analysis import Analysis
from extractors.analyser.lemmas import lemma_of, lemmatise
from extractors.analyser.model import load_model
from extractors.analyser.names import (
    find_names,
    retag_first_words,
    retag_listed_names,
    retag_lower_case,
    retag_types_before_names,
)
from extractors.analyser.phrases import find_phrases
from extractors.analyser.stream import Stream
from extractors.analyser.tagger import tag_tokens
from extractors.analyser.tokens import tokenise
from extractors.base.documents import Document
from extractors.base.terms import Lexicon

__all__ = ["analyse", "singular"]


def analyse(documents: Sequence[Document]) -> Analysis:
    """A document's analysis does not depend on the rest of its batch. Safe in threads."""
    model, lexicon = load_model(), Lexicon()
    tokens = tokenise([document.text for document in documents])
    words, word, sentence_start = tokens.words, tokens.word, tokens.sentence_start
    lengths = np.diff(sentence_start)
    tag = tag_tokens(model, words, word, sentence_start)
    stream = Stream(model.vocabulary, words, word, tag, sentence_start)
    retag_lower_case(stream)
    retag_listed_names(stream)
    retag_types_before_names(stream)
    retag_first_words(stream, np.repeat(tokens.sentence_document, lengths))
    lemma = lemmatise(words, word, tag, model.vocabulary.lemmas, lexicon)
    return Analysis(
        **vars(tokens),
        documents=documents,
        lexicon=lexicon,
        tag=tag,
        lemma=lemma,
        sentence=np.repeat(np.arange(len(lengths), dtype=np.int32), lengths),
        phrases=find_phrases(stream, find_names(stream), lemma, lexicon),
    )


def singular(noun: str) -> str:
    """The lemma of a noun that may be plural: `mice` gives `mouse`."""
    return lemma_of(noun, "NNS", load_model().vocabulary.lemmas)
