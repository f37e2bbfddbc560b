"""Grammatical contexts, read off the stream of units without a parse.

`subject`, `object` and `possessor` are selectional preferences (Dagan and Itai 1990). They feed
the thesaurus (Lin 1998) too, beside `context`, whose pattern says how two words were joined.
`contrast` pairs adjectives that are offered as alternatives.
"""

import numpy as np

from extractors.analyser.analysis import Analysis, Indices
from extractors.english.function_words import PREPOSITIONS
from extractors.miners.evidence import Collector
from extractors.patterns.matching import spread
from extractors.patterns.units import Unit, Units, units_of

# These relations match most sentences, so few of those are kept as examples.
_EXAMPLE_ONE_IN = 64
_VERBS = (Unit.FINITE_VERB, Unit.PARTICIPLE, Unit.VERB)


def extract(analysis: Analysis, evidence: Collector) -> None:
    if not len(analysis.phrases):
        return
    units, phrases = units_of(analysis), analysis.phrases

    def add(relation: str, pattern: str, phrase: Indices, others: Indices) -> None:
        """Counts for the head, and again for the compound where there is one."""
        compound = phrases.term[phrase] != phrases.head_term[phrase]
        terms = np.concatenate([phrases.head_term[phrase], phrases.term[phrase[compound]]])
        sentences = analysis.sentence[phrases.head[np.concatenate([phrase, phrase[compound]])]]
        others = np.concatenate([others, others[compound]])
        examples = None if relation == "context" else sentences
        evidence.add(relation, pattern, terms, others, examples, _EXAMPLE_ONE_IN)

    for (relation, pattern), (noun, verb) in _arguments(analysis, units).items():
        add(relation, pattern, units.phrase[noun], analysis.lemma[units.token[verb]])
    owned = np.flatnonzero(units.owner >= 0)
    add("possessor", "genitive", units.owner[owned], phrases.head_term[owned])

    phrase, token = spread(phrases.start, phrases.core)
    for pattern, tags in (("adjective", ("JJ", "JJR", "JJS")), ("participle", ("VBN", "VBG"))):
        tagged = analysis.has_tag(*tags)[token]
        add("context", pattern, phrase[tagged], analysis.lemma[token[tagged]])
    compounds = np.flatnonzero((phrases.core < phrases.head) & ~phrases.is_name)
    modifiers = analysis.lemma[phrases.head[compounds] - 1]
    evidence.add("context", "compound", phrases.head_term[compounds], modifiers)

    at = np.flatnonzero(units.phrase >= 0)
    noun_before = units.phrase[at - 2] >= 0
    verb_before = units.is_any(*_VERBS)[at - 2]
    governors = np.where(
        noun_before, phrases.head_term[units.phrase[at - 2]], analysis.lemma[units.token[at - 2]]
    )
    joiner = np.where(
        units.kind[at - 1] == Unit.PREPOSITION, analysis.lemma[units.token[at - 1]], -1
    )
    for preposition in PREPOSITIONS:
        joined = joiner == analysis.lexicon.add(preposition)
        for pattern, keep in ((preposition, noun_before), (f"verb {preposition}", verb_before)):
            add("context", pattern, units.phrase[at[joined & keep]], governors[joined & keep])
    earlier, later = _coordinated(units, Unit.PHRASE)
    evidence.add(
        "context", "and", phrases.term[units.phrase[later]], phrases.term[units.phrase[earlier]]
    )
    _add_contrasts(analysis, evidence)


def _arguments(analysis: Analysis, units: Units) -> dict[tuple[str, str], tuple[Indices, Indices]]:
    """The units of nouns and of their main verbs."""
    is_verb, is_phrase = units.is_any(*_VERBS), units.phrase >= 0
    # "has never collected" is one verb, and says as much about what is collected.
    negation = analysis.has_lemma("not", "never")[units.token[1:-1]]
    is_verb[1:-1] |= negation & is_verb[:-2] & is_verb[2:]
    first = np.flatnonzero(is_verb[1:] & ~is_verb[:-1]) + 1
    main = np.flatnonzero(is_verb[:-1] & ~is_verb[1:])
    is_be = analysis.has_lemma("be")[units.token] & is_verb
    first, main = first[~is_be[main]], main[~is_be[main]]
    finite = units.kind[first] == Unit.FINITE_VERB
    after_be = is_be[main - 1] | (is_be[first] & (main > first))
    passive = (units.kind[main] == Unit.PARTICIPLE) & (after_be | (first == main))

    relative = units.kind[first - 1] == Unit.RELATIVE
    subject = first - 1 - relative - (relative & (units.kind[first - 2] == Unit.COMMA))
    for _ in range(2):  # "the mayor of a town in France spoke"
        in_modifier = (units.kind[subject - 1] == Unit.PREPOSITION) & is_phrase[subject - 2]
        subject = subject - 2 * (in_modifier & is_phrase[subject] & finite & ~relative)
    has_subject = is_phrase[subject]
    is_by = analysis.has_lemma("by")[units.token]
    active, patient = has_subject & finite & ~passive, has_subject & passive
    direct = is_phrase[main + 1] & ~passive & (units.kind[main + 2] != Unit.FINITE_VERB)
    agent = passive & is_by[main + 1] & is_phrase[main + 2]
    return {
        ("subject", "active"): (subject[active], main[active]),
        ("subject", "passive"): (main[agent] + 2, main[agent]),
        ("object", "active"): (main[direct] + 1, main[direct]),
        ("object", "passive"): (subject[patient], main[patient]),
    }


def _coordinated(units: Units, kind: Unit) -> tuple[Indices, Indices]:
    """Neighbours in "A and B", "A, and B", and "A, B," inside a list."""
    at = np.flatnonzero(units.kind == kind)
    before, joins = units.kind[at - 1], units.is_any(Unit.COMMA, Unit.CONJUNCTION)
    gap = 2 + ((before == Unit.CONJUNCTION) & (units.kind[at - 2] == Unit.COMMA))
    listed = (before == Unit.CONJUNCTION) | ((before == Unit.COMMA) & joins[at + 1])
    listed &= (units.kind[at - gap] == kind) & ((gap == 2) | (units.kind[at - 4] == Unit.COMMA))
    return (at - gap)[listed], at[listed]


def _add_contrasts(analysis: Analysis, evidence: Collector) -> None:
    """ "hot or cold", and "French and British ships", where no ship is both."""
    adjective = analysis.has_tag("JJ") & ~analysis.has_lemma("other", "more", "such")
    at = np.flatnonzero(adjective[:-3] & adjective[2:-1])
    before_plural = analysis.has_tag("NNS")[at + 3]
    for word, keep in (("or", True), ("and", before_plural)):
        left = at[analysis.has_lemma(word)[at + 1] & keep]
        pair = analysis.lemma[left], analysis.lemma[left + 2]
        for term, other in (pair, pair[::-1]):
            evidence.add("contrast", word, term, other, analysis.sentence[left], example_one_in=4)
