"""Part-of facts, after Berland and Charniak (1999): `part`, `member` and `material`."""

from functools import cache

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Mask
from extractors.miners.evidence import Evidence
from extractors.miners.titles import topic_of
from extractors.patterns.matching import ClassDefinition, Matcher, Pattern, captured
from extractors.patterns.units import Marker, Unit, units_of

_ARTICLES = (Determiner.DEFINITE, Determiner.INDEFINITE)
_CLASSES: dict[str, ClassDefinition] = {
    "the_noun": lambda f: not f.is_name and f.determiner == Determiner.DEFINITE,
    "whole": lambda f: not f.is_name and (f.determiner in _ARTICLES or f.plural) and not f.marker,
    "a_whole": lambda f: not f.is_name and f.determiner == Determiner.INDEFINITE,
    "thing": lambda f: f.determiner != Determiner.NEGATIVE and f.marker != Marker.OTHER,
    "owner": "(<clause> <thing> | <thing> <comma>? (that | which))",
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
        Pattern("fitted with", 0.6, "Y=<thing> <is>? (equipped | fitted) with X=<list>",
                "equipped fitted", "The ship was fitted with a crane.", ("crane", "ship")),
    ),
    "material": (
        Pattern("made of", 0.55, "Y=<thing> <is>? (made | built | constructed) (of | from | out of)"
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

_QUANTITIES = """
    lot rest number amount majority minority half quarter third percent percentage proportion
    portion part piece bit total sum remainder bulk couple pair dozen hundred thousand million
    series set group range variety kind type sort form one other most many none all share rate % mix
    mixture combination collection list line
""".split()  # noqa: SIM905
_QUALITIES = """
    size length width height depth weight mass volume area shape color colour age speed value cost
    price name title history origin nature use purpose role effect impact result cause case course
    end beginning start middle time day year period era date life death birth future state status
    level degree extent order structure power strength force success loss growth rise fall lack
    idea concept meaning sense term word example advantage benefit problem issue subject basis
    control design work study view focus scope scale style feature property characteristic
    right need reason way place site scene source target aim goal fate behalf aftermath wake
    nothing something anything everything following
""".split()  # noqa: SIM905
# What a thing has or does without its being a part. These can be wholes.
_BELONGINGS = """
    taste flavour flavor smell scent aroma odour odor texture sound tone noise temperature pressure
    diameter radius distance angle health wealth beauty help aid support advice care choice career
    reign rule failure defeat victory arrival departure return release removal approval discovery
    recovery collapse launch flight ride journey visit attack murder marriage behaviour behavior
    habit diet lifetime lifespan demand request wish desire belief opinion knowledge claim attempt
    effort sale output income profit budget economy policy strategy progress spread review copy
    development management movement treatment government establishment improvement replacement
    achievement involvement appointment agreement commitment employment environment
    father mother parent son daughter child brother sister wife husband widow cousin uncle aunt
    nephew niece grandson granddaughter ancestor descendant friend enemy owner founder creator
    inventor author writer producer maker designer predecessor successor
""".split()  # noqa: SIM905
_ABSTRACT_ENDINGS = (
    *("ness", "ity", "ism", "tion", "sion", "ence", "ance", "ency", "ancy", "ology", "acy"),
    *("ership", "onship", "orship", "anship", "hood"),
)
# "The building of the bridge" is an act, but these are things.
_THINGS_IN_ING = """
    ceiling railing lining casing housing coating covering bearing rigging cladding plating wiring
    piping flooring roofing siding padding filling topping stuffing awning opening ending spring
    string
""".split()  # noqa: SIM905
_PEOPLE_GROUPS = """
    band team club committee council board crew family party group orchestra choir squad gang jury
    army tribe union parliament cabinet congregation staff troupe
""".split()  # noqa: SIM905


@cache
def _matcher() -> Matcher:
    return Matcher([pattern for group in PATTERNS.values() for pattern in group], _CLASSES)


def extract(analysis: Analysis, evidence: Evidence) -> None:
    if not len(analysis.phrases):
        return
    units, phrases = units_of(analysis), analysis.phrases
    can_be_whole = ~analysis.lexicon_mask(_QUANTITIES + _QUALITIES)[phrases.head_term]
    can_be_part = can_be_whole & ~phrases.is_name & ~_ends_in(analysis, _ABSTRACT_ENDINGS)
    can_be_part &= ~analysis.lexicon_mask(_BELONGINGS)[phrases.head_term]
    is_act = (
        _ends_in(analysis, ("ing",)) & ~analysis.lexicon_mask(_THINGS_IN_ING)[phrases.head_term]
    )

    def add(relation: str, pattern: str, part: np.ndarray, whole: np.ndarray) -> None:
        keep = can_be_whole[whole] & (phrases.head_term[part] != phrases.head_term[whole])
        keep &= can_be_part[part] | (phrases.is_name[part] & (pattern in ("part of", "member of")))
        if pattern == "of the":
            keep &= ~is_act[part] | phrases.plural[part]
        part, whole = part[keep], whole[keep]
        sentences = analysis.sentence[phrases.head[part]]
        evidence.add(relation, pattern, phrases.term[part], phrases.term[whole], sentences)

    is_group = analysis.lexicon_mask(_PEOPLE_GROUPS)[phrases.head_term]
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
        add(relation, pattern_name, *_said_outright(analysis, nouns))
    _add_parts_of_topics(analysis, evidence, can_be_part)


def _ends_in(analysis: Analysis, endings: tuple[str, ...]) -> Mask:
    heads, positions = np.unique(analysis.phrases.head_term, return_inverse=True)
    spellings = analysis.lexicon.spellings
    long_words = (spellings[head] if len(spellings[head]) > 6 else "" for head in heads.tolist())
    return np.array([word.endswith(endings) for word in long_words], bool)[positions]


def _said_outright(analysis: Analysis, nouns: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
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


def _add_parts_of_topics(analysis: Analysis, evidence: Evidence, can_be_part: Mask) -> None:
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
