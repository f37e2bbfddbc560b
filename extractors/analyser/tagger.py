"""Penn Treebank tags, from a window of word vectors and one hidden layer.

Weights and activations are whole numbers, small enough that no sum passes 2**24. Such sums are
exact in float32 in any order, so the tags depend on neither the batch nor the BLAS library.
"""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from extractors.analyser.analysis import TAGS, Indices, Mask, tag_mask, with_tags
from extractors.analyser.features import TokenWindows, feature_rows
from extractors.analyser.model import TaggerModel
from extractors.english.function_words import BEFORE_LISTED_NOUNS
from extractors.english.plurals import known_singular

VECTOR_LIMIT = 255
HIDDEN_LIMIT = 1023
HIDDEN_DIVISOR = 64
_BLOCK = 512  # tokens whose inputs fit the processor's cache
_UNSURE = -1
_FINITE = ("VBD", "VBP", "VBZ")
_VERB_MARGIN = 75_000  # on the scale of the output layer; chosen on development data


def among(words: Sequence[str], wanted: Collection[str]) -> Mask:
    return np.fromiter(map(wanted.__contains__, words), bool, len(words))


def tag_tokens(
    model: TaggerModel, words: Sequence[str], word: Indices, sentence_start: Indices
) -> Indices:
    """Positions in `TAGS`. Over half of all tokens have a sure tag, and skip the network."""
    sure = model.vocabulary.sure_tags
    tag = np.array([sure.get(text, _UNSURE) for text in words], np.int8)[word]
    unsure = np.flatnonzero(tag == _UNSURE)
    vectors = _word_vectors(model, words)
    contexts = TokenWindows(word, sentence_start, among(words, model.vocabulary.verbs))

    def scores(tokens: Indices) -> Iterator[np.ndarray]:
        for start in range(0, len(tokens), _BLOCK):
            yield _scores(model, vectors.take(contexts.of(tokens[start : start + _BLOCK]), axis=0))

    if len(unsure):
        tag[unsure] = np.concatenate([block.argmax(axis=1) for block in scores(unsure)])
        _retag_missing_verbs(tag, unsure, sentence_start, scores)
        _retag_listed_nouns(tag, unsure, sentence_start, among(words, BEFORE_LISTED_NOUNS)[word])
        _retag_plurals(tag, unsure, word, words, model.vocabulary.common_nouns)
    if '"' in words:
        _pair_quotes(tag, np.flatnonzero(word == words.index('"')), sentence_start)
    return tag


def _scores(model: TaggerModel, slots: np.ndarray) -> np.ndarray:
    hidden = slots.reshape(len(slots), -1) @ model.hidden
    hidden += model.hidden_bias
    hidden *= 1 / HIDDEN_DIVISOR
    np.floor(hidden, out=hidden).clip(0, HIDDEN_LIMIT, out=hidden)
    return hidden @ model.output + model.output_bias


def _retag_missing_verbs(
    tag: Indices,
    unsure: Indices,
    sentence_start: Indices,
    scores: Callable[[Indices], Iterator[np.ndarray]],
) -> None:
    """A sentence wants a verb, which a window cannot see: "The wheels of a car turn."

    In one that has none, the word that came closest to being one becomes it, if close enough.
    """
    has_verb, has_plural = (
        np.logical_or.reduceat(with_tags(tag, *tags), sentence_start[:-1])
        for tags in ((*_FINITE, "VB", "MD"), ("NNS",))  # the subject or the verb ends in -s
    )
    stopped = tag[sentence_start[1:] - 1] == TAGS.index(".")
    has_subject = tag_mask("DT", "PRP$").take(tag[sentence_start[:-1]])
    lacking = ~has_verb & stopped & has_subject & has_plural & (np.diff(sentence_start) > 3)
    tokens = unsure[np.repeat(lacking, np.diff(sentence_start))[unsure]]
    if not len(tokens):
        return
    table = np.concatenate(list(scores(tokens)))
    finite = np.flatnonzero(tag_mask(*_FINITE))
    shortfall = table.max(axis=1) - table[:, finite].max(axis=1)
    sentence = np.searchsorted(sentence_start, tokens, side="right")
    order = np.lexsort((shortfall, sentence))
    best = order[np.diff(sentence[order], prepend=-1) > 0]
    best = best[shortfall[best] < _VERB_MARGIN]
    tag[tokens[best]] = finite[table[best][:, finite].argmax(axis=1)]


def _retag_listed_nouns(
    tag: Indices, unsure: Indices, sentence_start: Indices, opener: Mask
) -> None:
    """Nouns in lists that pass for verbs: "especially crows and parrots", "and pest control"."""
    at = unsure[with_tags(tag[unsure], "VBZ", "VB")]
    sentence = np.searchsorted(sentence_start, at, side="right") - 1
    inside = (at > sentence_start[sentence] + 1) & (at + 1 < sentence_start[sentence + 1])
    at, first = at[inside], sentence_start[sentence[inside]]
    plural = with_tags(tag[at], "VBZ") & opener[at - 1] & with_tags(tag[at + 1], ",", "CC")
    # A base form after "and" continues an earlier one.
    licences = np.flatnonzero(with_tags(tag, "VB", "VBP", "MD", "TO"))
    single = with_tags(tag[at], "VB") & with_tags(tag[at - 1], "CC")
    single &= with_tags(tag[at - 2], "NN", "NNS") & with_tags(tag[at + 1], "NN", "NNS", ".")
    single &= np.searchsorted(licences, first) == np.searchsorted(licences, at)
    tag[at[plural]], tag[at[single]] = TAGS.index("NNS"), TAGS.index("NN")


def _retag_plurals(
    tag: Indices, unsure: Indices, word: Indices, words: Sequence[str], nouns: Collection[str]
) -> None:
    """A known noun with an -s is no singular, though hashed features may make it seem one."""
    singulars = unsure[with_tags(tag[unsure], "NN")]
    numbers, which = np.unique(word[singulars], return_inverse=True)
    is_plural = [
        text.endswith("s")
        and not text.endswith(("ss", "us", "is", "as", "os", "ics"))
        and text[:-1] in nouns
        and not known_singular(text)
        for text in map(words.__getitem__, numbers.tolist())
    ]
    tag[singulars[np.array(is_plural, bool)[which]]] = TAGS.index("NNS")


def _word_vectors(model: TaggerModel, words: Sequence[str]) -> np.ndarray:
    vectors = np.zeros((len(words) + 1, model.embeddings.shape[1]), np.int16)
    for rows in feature_rows(words, model.vocabulary.rows):
        vectors[:-1] += model.embeddings.take(rows, axis=0)
    vectors[-1] = model.embeddings[1]
    return vectors.clip(-VECTOR_LIMIT, VECTOR_LIMIT, out=vectors).astype(np.float32)


def _pair_quotes(tag: Indices, quotes: Indices, sentence_start: Indices) -> None:
    """Quotes open and close by turns, which a window cannot see."""
    sentence = np.searchsorted(sentence_start, quotes, side="right") - 1
    earlier = np.arange(len(quotes)) - np.searchsorted(sentence, sentence)
    opens = (earlier % 2 == 0) & (quotes + 1 < sentence_start[sentence + 1])
    tag[quotes] = np.where(opens, TAGS.index("``"), TAGS.index("''"))
