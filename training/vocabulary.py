"""The parts of the analyser's model that come from counting."""

from collections import Counter, defaultdict

import numpy as np

from extractors.analyser.analysis import TAGS
from extractors.analyser.features import FEATURES, feature_values
from extractors.analyser.lemmas import INFLECTED_TAGS, lemma_by_rule
from extractors.analyser.model import TaggerVocabulary
from training.corpora import TaggedCorpus

_GOLD_WEIGHT = 5  # a treebank token counts for this many of spaCy's
_FLOORS = {"word": 4, "capitalised": 15, "prefix4": 40, "suffix4": 30, "suffix5": 60}
_DEFAULT_FLOOR = 10
_GOLD_VOTE = 1000  # on lemmas, the treebank has the last word
_CONTRACTED = ("be", "have", "will", "can", "would", "not")
_SURE_COUNT, _SURE_SHARE = 20, 0.98


def learn_vocabulary(corpus: TaggedCorpus, gold_tokens: int) -> TaggerVocabulary:
    """The first `gold_tokens` of the corpus are the treebank's."""
    weight = np.where(np.arange(len(corpus.word)) < gold_tokens, _GOLD_WEIGHT, 1)
    counts = _tag_counts(corpus, weight)
    totals = counts.sum(axis=1)
    gold = _tag_counts(corpus, weight == _GOLD_WEIGHT)
    best = counts.argmax(axis=1)
    sure = (totals >= _SURE_COUNT) & (counts.max(axis=1) >= _SURE_SHARE * totals)
    sure &= gold[np.arange(len(best)), best] >= (_SURE_SHARE - 0.01) * gold.sum(axis=1)
    sure |= np.array([word == '"' for word in corpus.words])  # the tagger pairs these by rule
    verbal = counts[:, [tag.startswith(("VB", "MD", "TO")) for tag in TAGS]].sum(axis=1)
    verbs = (totals >= 5) & (verbal > 0.5 * totals)
    common_nouns, rarely_capitalised = _lower_case_words(corpus)
    return TaggerVocabulary(
        features=_frequent_features(corpus.words, totals),
        sure_tags={corpus.words[n]: int(best[n]) for n in np.flatnonzero(sure)},
        verbs=frozenset(corpus.words[n] for n in np.flatnonzero(verbs)),
        lemmas=_irregular_lemmas(corpus, weight, counts),
        common_nouns=common_nouns,
        rarely_capitalised=rarely_capitalised,
    )


def _tag_counts(corpus: TaggedCorpus, weight: np.ndarray) -> np.ndarray:
    cells = corpus.word.astype(np.int64) * len(TAGS) + corpus.tag
    return np.bincount(cells, weight, len(corpus.words) * len(TAGS)).reshape(-1, len(TAGS))


def _frequent_features(words: list[str], totals: np.ndarray) -> list[list[str]]:
    known = []
    for name, values in zip(FEATURES, feature_values(words), strict=True):
        counts: Counter[str] = Counter()
        for value, total in zip(values, totals.tolist(), strict=True):
            if name != "capitalised" or value != value.lower():
                counts[value] += total
        floor = _FLOORS.get(name, _DEFAULT_FLOOR)
        known.append(sorted(value for value, total in counts.items() if total >= floor))
    return known


def _irregular_lemmas(
    corpus: TaggedCorpus, weight: np.ndarray, counts: np.ndarray
) -> dict[str, dict[str, str]]:
    table = {}
    for tag in INFLECTED_TAGS:
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        chosen = corpus.tag == TAGS.index(tag)
        columns = (column[chosen].tolist() for column in (corpus.word, corpus.lemma, weight))
        for (word, lemma, vote), times in Counter(zip(*columns, strict=True)).items():
            text, is_gold = corpus.words[word], vote > 1
            if corpus.lemmas[lemma] and (is_gold or text.islower()) and "-" not in text:
                votes[text.lower()][corpus.lemmas[lemma].lower()] += times * _GOLD_VOTE**is_gold
        # spaCy guesses at rare words, so a lemma must be a word of the same kind.
        kin = counts[:, [other[:2] == tag[:2] for other in TAGS]]
        kin = counts[:, [TAGS.index("NN")]] if tag == "NNS" else kin
        uses = Counter(dict(zip(corpus.words, kin.sum(axis=1).tolist(), strict=True)))
        usual = {word: lemmas.most_common(1)[0] for word, lemmas in sorted(votes.items())}
        table[tag] = {
            word: lemma
            for word, (lemma, support) in usual.items()
            if lemma != lemma_by_rule(word, tag) and _is_believable(word, lemma, tag, support, uses)
        }
    return table


def _is_believable(word: str, lemma: str, tag: str, support: int, uses: Counter[str]) -> bool:
    if tag in ("VB", "VBP", "MD", "RB"):
        # Beyond "are", "'ve" and "n't", these change only by typing errors.
        return lemma in _CONTRACTED and support >= 3 * _GOLD_VOTE
    by_rule = uses[lemma_by_rule(word, tag)]
    if tag == "NNS" and lemma != word and (len(word) < 3 or uses[word] > uses[lemma]):
        return False  # km, series
    if word.endswith("ics"):
        # Topics, but not optics, which is singular at times.
        return uses[lemma] > max(2, support % _GOLD_VOTE / 4, 20 * uses[word])
    if support >= _GOLD_VOTE:
        return uses[lemma] > 0 or not by_rule
    return uses[lemma] > by_rule or (lemma == word and not by_rule and support >= 10)


def _lower_case_words(corpus: TaggedCorpus) -> tuple[frozenset[str], frozenset[str]]:
    inside = np.ones(len(corpus.word), dtype=bool)
    inside[corpus.sentence_start[:-1]] = False
    counts = _tag_counts(corpus, inside)
    uses = dict(zip(corpus.words, counts.sum(axis=1).tolist(), strict=True))
    as_noun = counts[:, [TAGS.index("NN"), TAGS.index("NNS")]].sum(axis=1).tolist()
    common, rarely_capitalised = set(), set()
    for word, noun_uses in zip(corpus.words, as_noun, strict=True):
        if word.islower() and word.isalpha():
            capitalised = uses.get(word.capitalize(), 0)
            if noun_uses >= max(3, 0.15 * capitalised):
                common.add(word)
            if uses[word] >= max(2, 2 * capitalised):
                rarely_capitalised.add(word)
    return frozenset(common), frozenset(rarely_capitalised)
