"""Part-of facts, after Berland and Charniak (1999): `part`, `member` and `material`."""

from functools import cache

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Mask
from extractors.english import noun_classes
from extractors.english.noun_kinds import Kind, kinds_of
from extractors.miners.evidence import Collector
from extractors.miners.part_doubts import PartDoubts, Wholes
from extractors.miners.titles import topic_of
from extractors.patterns.kinds import phrase_kinds
from extractors.patterns.marks import by_doubt
from extractors.patterns.matching import ClassDefinition, Matcher, Pattern, captured
from extractors.patterns.units import Unit, units_of

_ARTICLES = (Determiner.DEFINITE, Determiner.INDEFINITE)
_POINTING = (Determiner.DEFINITE, Determiner.DEMONSTRATIVE)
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
    can_be_whole &= ~phrase_kinds(analysis).is_scrap
    can_be_part = can_be_whole & ~phrases.is_name & ~analysis.has_head(noun_classes.BELONGINGS)
    can_be_part &= ~_ends_in(analysis, noun_classes.ABSTRACT_ENDINGS)
    is_act = _ends_in(analysis, ("ing",)) & ~analysis.has_head(noun_classes.THINGS_IN_ING)
    is_figurative = analysis.has_head(noun_classes.FIGURATIVE_PARTS)
    is_figurative &= (phrases.head == phrases.start + 1) & analysis.has_lemma(
        "in", "at", "into", "under"
    )[phrases.start - 1]
    is_head = analysis.has_head(["head"])  # "the head of the bank"
    may_be_group = phrase_kinds(analysis).possible & Kind.GROUP > 0
    # In "the stage of a stereo dissecting microscope", the whole is not a stereo.
    is_cut_short = analysis.has_tag("JJ", "VBG", "NNP", "CD", "SYM", "HYPH").take(
        phrases.head + 1, mode="clip"
    )
    is_cut_short &= (
        analysis.sentence.take(phrases.head + 1, mode="clip") == analysis.sentence[phrases.head]
    )
    doubts = PartDoubts(analysis)

    def add(relation: str, pattern: str, part: np.ndarray, whole: np.ndarray) -> None:
        keep = can_be_whole[whole] & (phrases.head_term[part] != phrases.head_term[whole])
        keep &= can_be_part[part] | (phrases.is_name[part] & (pattern in ("part of", "member of")))
        if pattern == "of the":
            keep &= ~is_act[part] | phrases.plural[part]
            keep &= ~is_figurative[part] & ~(is_head[part] & may_be_group[whole])
        if pattern == "with":  # "opened a door with the key"
            keep &= ~np.isin(phrases.determiner[part], _POINTING)
        part, whole = part[keep], whole[keep]
        if relation == "member":  # "The man is a member of the club" is not said of all men.
            counted = np.isin(phrases.determiner[part], _POINTING) & ~phrases.is_name[part]
        else:
            counted = doubts.count(pattern, part, doubts.wholes(whole))
            counted += is_cut_short[whole] & (whole > part)
        for name, chosen in by_doubt(pattern, counted):
            terms, others = phrases.term[part[chosen]], phrases.term[whole[chosen]]
            evidence.add(
                relation, name, terms, others, analysis.sentence[phrases.head[part[chosen]]]
            )

    is_group = analysis.has_head(noun_classes.PEOPLE_GROUPS)
    relations = {p.name: relation for relation, group in PATTERNS.items() for p in group}
    for pattern, matches in _matcher().matches(analysis):
        wholes = captured(units, matches, "Y")
        # "In addition, the cell contains": an opening adverbial is captured with the owner.
        wholes = wholes.where(np.diff(wholes.match, append=-1) != 0)
        x, y = captured(units, matches, "X").pair_with(wholes)
        opens_clause = (units.kind[x + 1] == Unit.FINITE_VERB) & (x > y)
        part, whole = units.phrase[x[~opens_clause]], units.phrase[y[~opens_clause]]
        of_members = is_group[whole] & (pattern.name == "consists of")
        add("member", pattern.name, part[of_members], whole[of_members])
        add(relations[pattern.name], pattern.name, part[~of_members], whole[~of_members])

    owned = np.flatnonzero(units.owner >= 0)
    owned = owned[~phrases.is_name[units.owner[owned]]]
    # "the world's tallest tower" ranks it, and no more.
    owned = owned[~analysis.has_tag("JJS", "RBS")[phrases.start[owned]]]
    add("part", "genitive", owned, units.owner[owned])
    for relation, (pattern_name, nouns) in _NAMED_BY_NOUN.items():
        add(relation, pattern_name, *_copular_pairs(analysis, nouns))
    _add_parts_of_topics(analysis, evidence, can_be_part, doubts)


def _ends_in(analysis: Analysis, endings: tuple[str, ...]) -> Mask:
    spellings, head_term = analysis.lexicon.spellings, analysis.phrases.head_term
    heads = np.flatnonzero(np.bincount(head_term)).tolist()
    found = np.zeros(len(spellings), bool)
    found[[h for h in heads if spellings[h].endswith(endings) and len(spellings[h]) > 6]] = True
    return found.take(head_term)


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


def _add_parts_of_topics(
    analysis: Analysis, evidence: Collector, can_be_part: Mask, doubts: PartDoubts
) -> None:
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
        keep = np.flatnonzero(said & (topic >= 0) & (terms != topic))
        heads = (analysis.lexicon.spellings[term].split()[-1] for term in topic[keep].tolist())
        usual, possible = np.array(list(map(kinds_of, heads)), np.int32).reshape(-1, 2).T
        wholes = Wholes(usual, possible, np.zeros(len(keep), bool))
        for name, chosen in by_doubt(
            pattern, doubts.count(pattern, units.phrase[at[keep]], wholes)
        ):
            rows = keep[chosen]
            evidence.add("part", name, terms[rows], topic[rows], units.sentence[at[rows]])
