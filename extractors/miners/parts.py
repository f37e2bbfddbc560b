"""Part-of facts, after Berland and Charniak (1999): `part`, `member` and `material`."""

from functools import cache

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Mask
from extractors.english import noun_classes
from extractors.miners.evidence import Collector
from extractors.miners.titles import topic_of
from extractors.patterns.matching import ClassDefinition, Matcher, Pattern, captured
from extractors.patterns.units import Unit, units_of

_ARTICLES = (Determiner.DEFINITE, Determiner.INDEFINITE)
_CLASSES: dict[str, ClassDefinition] = {
    "the_noun": lambda f: not f.is_name and f.determiner == Determiner.DEFINITE,
    "whole": lambda f: not f.is_name and (f.determiner in _ARTICLES or f.plural) and not f.marker,
    "a_whole": lambda f: not f.is_name and f.determiner == Determiner.INDEFINITE,
    "owner": "(<clause> <item> | <item> <comma>? (that | which))",
}

# X is the part, Y the whole. See `extractors.patterns.matching` for the notation.
# fmt: off
PATTERNS = {
    "part": (
        Pattern("of the", 0.25, "X=<the_noun> of (?=Y=<whole>)", "of",
                "The wheels of a car turn.", ("wheel", "car")),
        Pattern("has", 0.35, "Y=<owner> (has | have) X=<list>", "has have",
                "A violin has four strings.", ("string", "violin")),
        Pattern("with", 0.25, "Y=<a_whole> with X=<list>", "with",
                "It is a house with a garden.", ("garden", "house")),
        Pattern("contains", 0.45, "Y=<owner> (contains | contain) X=<list>", "contains contain",
                "The cell contains a nucleus.", ("nucleus", "cell")),
        Pattern("consists of", 0.55,
                "Y=<owner> ((consists | consist | consisted) of | comprises | comprise"
                " | <is> (composed | made up) of) X=<list>",
                "consists consist consisted comprises comprise composed made",
                "An atom consists of a nucleus and electrons.", ("electron", "atom")),
        Pattern("fitted with", 0.6, "Y=<item> <is>? (equipped | fitted) with X=<list>",
                "equipped fitted", "The ship was fitted with a crane.", ("crane", "ship")),
    ),
    "material": (
        Pattern("made of", 0.55, "Y=<item> <is>? (made | built | constructed) (of | from | out of)"
                " X=<list>", "made built constructed",
                "The table is made of wood.", ("wood", "table")),
    ),
}
# fmt: on
# The reliability of what is found without the matcher.
OTHER_PATTERNS = {"genitive": 0.2, "part of": 0.6, "member of": 0.8, "its": 0.2, "it has": 0.4}
# Patterns whose cue is a noun, and so lies inside a phrase.
_NAMED_BY_NOUN = {
    "part": ("part of", ("part", "component", "organ", "section")),
    "member": ("member of", ("member",)),
}


@cache
def _matcher() -> Matcher:
    return Matcher([pattern for group in PATTERNS.values() for pattern in group], _CLASSES)


def extract(analysis: Analysis, evidence: Collector) -> None:
    if not len(analysis.phrases):
        return
    units, phrases = units_of(analysis), analysis.phrases
    can_be_whole = ~analysis.has_head(noun_classes.QUANTITIES | noun_classes.QUALITIES)
    can_be_part = can_be_whole & ~phrases.is_name & ~analysis.has_head(noun_classes.BELONGINGS)
    can_be_part &= ~_ends_in(analysis, noun_classes.ABSTRACT_ENDINGS)
    is_act = _ends_in(analysis, ("ing",)) & ~analysis.has_head(noun_classes.THINGS_IN_ING)

    def add(relation: str, pattern: str, part: np.ndarray, whole: np.ndarray) -> None:
        keep = can_be_whole[whole] & (phrases.head_term[part] != phrases.head_term[whole])
        keep &= can_be_part[part] | (phrases.is_name[part] & (pattern in ("part of", "member of")))
        if pattern == "of the":
            keep &= ~is_act[part] | phrases.plural[part]
        part, whole = part[keep], whole[keep]
        sentences = analysis.sentence[phrases.head[part]]
        evidence.add(relation, pattern, phrases.term[part], phrases.term[whole], sentences)

    is_group = analysis.has_head(noun_classes.PEOPLE_GROUPS)
    relations = {p.name: relation for relation, group in PATTERNS.items() for p in group}
    for pattern, matches in _matcher().matches(analysis):
        x, y = captured(units, matches, "X").pair_with(captured(units, matches, "Y"))
        opens_clause = (units.kind[x + 1] == Unit.FINITE_VERB) & (x > y)
        part, whole = units.phrase[x[~opens_clause]], units.phrase[y[~opens_clause]]
        of_members = is_group[whole] & (pattern.name == "consists of")
        add("member", pattern.name, part[of_members], whole[of_members])
        add(relations[pattern.name], pattern.name, part[~of_members], whole[~of_members])

    owned = np.flatnonzero(units.owner >= 0)
    owned = owned[~phrases.is_name[units.owner[owned]]]
    add("part", "genitive", owned, units.owner[owned])
    for relation, (pattern_name, nouns) in _NAMED_BY_NOUN.items():
        add(relation, pattern_name, *_copular_pairs(analysis, nouns))
    _add_parts_of_topics(analysis, evidence, can_be_part)


def _ends_in(analysis: Analysis, endings: tuple[str, ...]) -> Mask:
    heads, positions = np.unique(analysis.phrases.head_term, return_inverse=True)
    spellings = analysis.lexicon.spellings
    long_words = (spellings[head] if len(spellings[head]) > 6 else "" for head in heads.tolist())
    return np.array([word.endswith(endings) for word in long_words], bool)[positions]


def _copular_pairs(analysis: Analysis, nouns: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The X and Y of "X is a part of Y"."""
    units = units_of(analysis)
    at = np.flatnonzero(analysis.has_lemma(*nouns)[units.token] & units.is_any(Unit.PHRASE))
    keep = (
        analysis.has_lemma("be")[units.token[at - 1]]
        & analysis.has_lemma("of")[units.token[at + 1]]
    )
    keep &= (units.phrase[at - 2] >= 0) & (units.phrase[at + 2] >= 0)
    keep &= units.is_any(Unit.BOUNDARY, Unit.COMMA)[at - 3]
    keep &= analysis.phrases.determiner[units.phrase[at]] != Determiner.NEGATIVE
    return units.phrase[at[keep] - 2], units.phrase[at[keep] + 2]


def _add_parts_of_topics(analysis: Analysis, evidence: Collector, can_be_part: Mask) -> None:
    """In the article "Otter", "Its tail" and "They have a tail" most likely speak of otters."""
    units, phrases, names = units_of(analysis), analysis.phrases, analysis.lexicon.is_name
    found = (topic_of(document, analysis) for document in analysis.documents)
    topics = np.array([-1 if t is None or names[t] else t for t in found], dtype=np.int64)
    at = np.flatnonzero(units.phrase >= 0)
    at = at[can_be_part[units.phrase[at]]]
    topic = topics[analysis.sentence_document[units.sentence[at]]]
    its = analysis.has_lemma("its", "their")[phrases.start[units.phrase[at]]]
    it_has = analysis.has_lemma("have")[units.token[at - 1]]
    it_has &= analysis.has_lemma("it", "they")[units.token[at - 2]]
    terms = phrases.term[units.phrase[at]]
    for pattern, said in (("its", its), ("it has", it_has)):
        keep = said & (topic >= 0) & (terms != topic)
        evidence.add("part", pattern, terms[keep], topic[keep], units.sentence[at[keep]])
