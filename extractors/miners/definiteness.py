"""How often a noun is definite, even at first mention, and where "it" is empty.

After Bean and Riloff (1999) and Uryupina (2003): "the sun" needs no antecedent.
"""

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Indices
from extractors.english.it_contexts import WORDS_AFTER, it_context
from extractors.miners.evidence import Collector
from extractors.miners.neighbourhood import FINITE_VERBS, Neighbourhood

RELATION = "definiteness"
IT_RELATION = "it_context"
CONTEXT_MARK = "… "  # keeps the keys apart from real terms
OTHERS_ONE_IN = 4  # of the subjects other than "it", only this share is counted
_SOON = 5  # sentences, within which "the dog" takes up "a dog"
_DETERMINERS = {
    Determiner.NONE: "bare",
    Determiner.DEFINITE: "definite",
    Determiner.INDEFINITE: "indefinite",
    Determiner.DEMONSTRATIVE: "demonstrative",
    Determiner.POSSESSIVE: "possessed",
    Determiner.QUANTIFIER: "quantified",
    Determiner.NEGATIVE: "quantified",
}


def extract(analysis: Analysis, evidence: Collector) -> None:
    _count_articles(analysis, evidence)
    _count_subjects(analysis, evidence)


def _count_articles(analysis: Analysis, evidence: Collector) -> None:
    """Patterns such as `plural first definite`, for heads and for compounds."""
    phrases = analysis.phrases
    nouns = np.flatnonzero(~phrases.is_name)
    compounds = nouns[phrases.core[nouns] < phrases.head[nouns]]
    terms = np.concatenate([phrases.head_term[nouns], phrases.term[compounds]])
    nouns = np.concatenate([nouns, compounds])
    sentence = analysis.sentence[phrases.head[nouns]]
    in_document = analysis.sentence_document[sentence].astype(np.int64) << 32 | terms
    order = np.argsort(in_document, kind="stable")
    nouns, terms, sentence = nouns[order], terms[order], sentence[order]
    first = np.diff(in_document[order], prepend=-1) != 0
    determiner, plural = phrases.determiner[nouns], phrases.plural[nouns]

    points_back = np.isin(determiner, (Determiner.DEFINITE, Determiner.DEMONSTRATIVE)) & ~first
    introduction = np.flatnonzero(first)[np.cumsum(first) - 1]
    recurs = np.zeros(len(nouns), dtype=bool)
    recurs[introduction[points_back & (sentence - sentence[introduction] <= _SOON)]] = True
    takes_of = np.append(analysis.has_lemma("of"), False)[phrases.head[nouns] + 1]
    for number, of_number in (("singular", ~plural), ("plural", plural)):
        evidence.add(RELATION, f"{number} recurs", terms[of_number & recurs])
        evidence.add(RELATION, f"{number} takes_of", terms[of_number & takes_of])
        for turn, chosen in (("first", of_number & first), ("later", of_number & ~first)):
            for kind, name in _DETERMINERS.items():
                pattern = f"{number} {turn} {name}"
                evidence.add(RELATION, pattern, terms[chosen & (determiner == kind)])


def _count_subjects(analysis: Analysis, evidence: Collector) -> None:
    around = Neighbourhood(analysis)
    pronouns = np.flatnonzero(analysis.has_tag("PRP"))
    is_it = around.has_lemma(pronouns, ["it"])
    others = np.concatenate([pronouns[~is_it], analysis.phrases.head])
    # By the place in its sentence, which is the same in any batch.
    to_end = analysis.sentence_start[analysis.sentence[others] + 1] - others
    others = others[to_end % OTHERS_ONE_IN == 0]
    for pattern, tokens in (("it", pronouns[is_it]), ("other", others)):
        predicate = around.past(around.next(tokens), "RB")
        subjects = tokens[around.tagged(predicate, *FINITE_VERBS, "JJ")]
        evidence.add(IT_RELATION, pattern, _contexts(analysis, subjects))


def _contexts(analysis: Analysis, tokens: Indices) -> Indices:
    """The contexts' keys, as entries of the lexicon."""
    places = np.minimum(tokens[:, None] + np.arange(1, WORDS_AFTER + 1), len(analysis.word) - 1)
    left = analysis.sentence_start[analysis.sentence[tokens] + 1] - tokens - 1
    rows = np.array(analysis.words, dtype=object)[analysis.word[places]].tolist()
    keys = (it_context(row[:length]) for row, length in zip(rows, left.tolist(), strict=True))
    return np.array([analysis.lexicon.add(CONTEXT_MARK + key) for key in keys if key], np.int64)
