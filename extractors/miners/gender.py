"""Gender and number, from the pronouns that go with a noun or a name.

After Ge, Hale and Charniak (1998) and Bergsma and Lin (2006). A pattern's name ends in what it
saw: `reflexive:feminine`.
"""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Indices, Mask
from extractors.english.function_words import SUBORDINATORS
from extractors.english.profile_cues import (
    FEMININE_KIN,
    MASCULINE_KIN,
    REPORTING_VERBS,
    THIRD_PERSON,
)
from extractors.english.wordlists import FEMININE_WORDS, MASCULINE_WORDS
from extractors.miners.evidence import Collector
from extractors.miners.neighbourhood import FINITE_VERBS, VERBS, Neighbourhood, add_for_phrases
from extractors.miners.titles import topic_of

RELATION = "gender"


class PronounClass(IntEnum):
    MASCULINE = 1
    FEMININE = 2
    NEUTER = 3
    PLURAL = 4


_REFLEXIVE, _POSSESSIVE, _NOMINATIVE = (
    dict(zip(row, PronounClass, strict=True)) for row in THIRD_PERSON
)
_PRONOUNS = _POSSESSIVE | _NOMINATIVE
_GENDERED = dict.fromkeys(MASCULINE_WORDS, 1) | dict.fromkeys(FEMININE_WORDS, 2)
_KIN = dict.fromkeys(MASCULINE_KIN, 1) | dict.fromkeys(FEMININE_KIN, 2)
_NEARBY = 20  # tokens

# A pattern's name, and for each phrase the `PronounClass` that it saw, or 0.
SeenPronouns = tuple[str, Indices]


def extract(analysis: Analysis, evidence: Collector) -> None:
    around, phrases = Neighbourhood(analysis), analysis.phrases
    # That "dogs" takes "they" says nothing of "dog".
    informative = phrases.is_name | ~phrases.plural | _is_uninflected(analysis)
    subject = _is_subject(around)
    for pattern, genders in (
        *_bound_pronouns(around, subject),
        _next_sentence(around, subject),
        *_gendered_words(around),
        _nearby_pronoun(around),
    ):
        for gender in PronounClass:
            chosen = np.flatnonzero(informative & (genders == gender))
            label = f"{pattern}:{gender.name.lower()}"
            add_for_phrases(analysis, evidence, RELATION, label, chosen)
    _own_articles(around, evidence)


def _is_uninflected(analysis: Analysis) -> Mask:
    """Plurals such as "police"."""
    phrases, lexicon = analysis.phrases, analysis.lexicon
    plurals = np.flatnonzero(phrases.plural & ~phrases.is_name)
    forms, first, which = np.unique(
        analysis.word[phrases.head[plurals]], return_index=True, return_inverse=True
    )
    lemmas = phrases.head_term[plurals[first]]
    same = [
        analysis.words[word].lower() == lexicon.spellings[lemma]
        for word, lemma in zip(forms.tolist(), lemmas.tolist(), strict=True)
    ]
    mask = np.zeros(len(phrases), dtype=bool)
    mask[plurals] = np.array(same, dtype=bool)[which]
    return mask


def _is_subject(around: Neighbourhood) -> Mask:
    """Not so "Lyon" in "the mayor of Lyon lost his seat", nor "Bob" in "Ann and Bob"."""
    before = around.previous(around.analysis.phrases.start)
    governed = around.tagged(before, "IN", "TO", *VERBS)
    governed &= ~around.has_lemma(before, SUBORDINATORS)
    listed = around.tagged(before, "CC") & ~around.tagged(around.previous(before), ",")
    return ~governed & ~listed & ~around.tagged(before, "POS")


def _bound_pronouns(around: Neighbourhood, subject: Mask) -> Iterator[SeenPronouns]:
    following = around.next(around.analysis.phrases.head)
    verb = around.past(following, "RB")
    clause = subject & around.tagged(verb, *FINITE_VERBS)
    after_verbs = around.past(verb, *VERBS, "RB", "RP", "TO", most=5)
    complement = around.past(after_verbs, "IN")

    # "Ann saw herself", "Ann herself"
    yield (
        "reflexive",
        np.maximum(
            around.coded(complement, _REFLEXIVE) * clause,
            around.coded(following, _REFLEXIVE) * subject,
        ),
    )
    # "Ann lost her way"; but in "Ann is his sister" there are two people.
    owned = around.tagged(complement, "PRP$")
    copular = around.has_lemma(around.previous(after_verbs), ("be", "become"))
    yield "possessive", around.coded(complement, _POSSESSIVE) * (clause & owned & ~copular)
    # "Ann and her son"; but not "his wife and their son"
    free = around.analysis.phrases.determiner != Determiner.POSSESSIVE
    joined = around.has_lemma(following, ["and"]) & around.tagged(around.next(following), "PRP$")
    yield "conjunction", around.coded(around.next(following), _POSSESSIVE) * (joined & free)
    # "Ann said that she"; an "it" here is too often empty.
    reports = clause & around.has_lemma(around.previous(after_verbs), REPORTING_VERBS)
    reported = around.coded(complement, _NOMINATIVE) * reports
    yield "nominative", reported * (reported != PronounClass.NEUTER)


def _next_sentence(around: Neighbourhood, subject: Mask) -> SeenPronouns:
    """Ann plays chess. She ..."""
    analysis, phrases = around.analysis, around.analysis.phrases
    sentence = analysis.sentence[phrases.start]
    openers = around.coded(analysis.sentence_start[:-1], _PRONOUNS)
    continuing = np.append(openers * ~analysis.sentence_opens_paragraph, 0)
    opens = phrases.start == analysis.sentence_start[sentence]
    alone = ~around.tagged(around.next(phrases.head), "POS", "CC")
    alone &= phrases.determiner != Determiner.POSSESSIVE  # "His mother sang. He ..."
    return "next sentence", continuing[sentence + 1] * (opens & alone & subject)


def _gendered_words(around: Neighbourhood) -> Iterator[SeenPronouns]:
    phrases = around.analysis.phrases
    before, following = around.previous(phrases.core), around.next(phrases.head)
    name = phrases.is_name & ~phrases.plural
    singular = ~around.tagged(before, "NNS")
    # "Mrs. Lee", "Queen Anne"
    titled = around.tagged(before, "NNP") & name
    yield "honorific", around.coded(before, _GENDERED) * titled

    # "his wife Ann", "a daughter, Ann,", "a girl named Ann", "Ann, the daughter of"
    comma = around.tagged(before, ",") & ~around.tagged(following, *FINITE_VERBS)
    introduced = comma | around.has_lemma(before, ("name", "call"))
    noun = np.where(introduced, around.previous(before), before)
    owns = around.tagged(following, "POS")
    earlier = around.coded(noun, _GENDERED) * (around.tagged(noun, "NN", "NNS") & ~titled & ~owns)
    earlier *= singular | around.has_lemma(before, ("son", "daughter", "sister", "brother"))
    aside = around.tagged(following, ",", "-LRB-") | around.has_lemma(following, ["be"])
    relative = around.past(around.next(following), "DT", "JJ", "JJS", "JJR", most=3)
    later = around.coded(relative, _KIN) * (aside & ~around.tagged(relative, "NNS"))
    yield "kinship", np.where(earlier > 0, earlier, later) * name


def _nearby_pronoun(around: Neighbourhood) -> SeenPronouns:
    """A full name, and "he" or "she" soon after it, with no other name or pronoun between."""
    analysis, phrases = around.analysis, around.analysis.phrases
    pronouns = np.flatnonzero(analysis.has_tag("PRP", "PRP$"))
    gender = around.coded(pronouns, _PRONOUNS | {"him": PronounClass.MASCULINE})
    pronouns, gender = pronouns[gender > 0], gender[gender > 0]
    names = np.flatnonzero(phrases.is_name)
    head = phrases.head[names]
    place = np.searchsorted(pronouns, head)
    pronoun = np.append(pronouns, around.outside)[place]
    sentence = analysis.sentence[head]
    close = pronoun < np.minimum(head + _NEARBY, analysis.sentence_start[sentence + 1])
    # It has no rival either: none before it in its sentence, and none after.
    alone = (np.diff(sentence, prepend=-1) > 0) & (np.append(head[1:], around.outside) > pronoun)
    alone &= np.append(-1, pronouns)[place] < analysis.sentence_start[sentence]
    # Nor is it a setting: "During World War II he ..."
    alone &= phrases.determiner[names] == Determiner.NONE
    alone &= ~around.has_lemma(
        around.previous(phrases.start[names]), ("in", "at", "during", "from")
    )
    seen = np.append(gender, 0)[place] * (close & alone & (phrases.core[names] < head))
    genders = np.zeros(len(phrases), np.int8)
    genders[names] = np.where(seen <= PronounClass.FEMININE, seen, 0)
    return "nearby", genders


def _own_articles(around: Neighbourhood, evidence: Collector) -> None:
    """An encyclopedia's article on a name mostly uses that name's pronoun, and uses it first."""
    analysis, phrases = around.analysis, around.analysis.phrases
    tokens = np.flatnonzero(analysis.has_tag("PRP", "PRP$"))
    gender = around.coded(tokens, _PRONOUNS)
    tokens, gender = tokens[gender > 0], gender[gender > 0]
    document = analysis.sentence_document[analysis.sentence[tokens]]
    counts = np.bincount(document * 5 + gender, minlength=5 * len(analysis.documents))
    counts = counts.reshape(-1, 5)
    documents, first = np.unique(document, return_index=True)
    usual = gender[first]
    clear = counts[documents, usual] >= 0.6 * counts[documents].sum(axis=1)
    documents, first, usual = documents[clear], first[clear], usual[clear]
    opening = analysis.sentence_start[np.searchsorted(analysis.sentence_document, documents)]
    phrase = np.searchsorted(phrases.start, opening)

    found: dict[int, list[tuple[int, int]]] = {gender: [] for gender in PronounClass}
    columns = (documents, usual, analysis.sentence[tokens[first]], phrase)
    for number, seen, sentence, lead in zip(*(column.tolist() for column in columns), strict=True):
        topic = topic_of(analysis.documents[number], analysis)
        if topic is None or not analysis.lexicon.is_name[topic]:
            continue
        found[seen].append((topic, sentence))
        if seen <= PronounClass.FEMININE and _is_fuller_name(analysis, lead, topic, number):
            found[seen].append((int(phrases.term[lead]), sentence))
    for seen, rows in found.items():
        terms, sentences = np.array(rows, np.int64).reshape(-1, 2).T
        evidence.add(
            RELATION, f"own article:{PronounClass(seen).name.lower()}", terms, None, sentences
        )


def _is_fuller_name(analysis: Analysis, phrase: int, topic: int, document: int) -> bool:
    """The article on Bill Clinton opens with "William Jefferson Clinton"."""
    phrases, spellings = analysis.phrases, analysis.lexicon.spellings
    return bool(
        phrase < len(phrases)
        and analysis.sentence_document[analysis.sentence[phrases.head[phrase]]] == document
        and phrases.is_name[phrase]
        and phrases.term[phrase] != topic
        and spellings[topic].split()[-1] in spellings[phrases.term[phrase]].split()
    )
