"""Counts the reasons to doubt each match of an is-a pattern.

In a large corpus a wrong match is outvoted. In news, papers and notes most facts are stated once,
so the sentence itself has to tell a sound match from a stray one.
"""

import re

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner, Indices, Mask
from extractors.english import named_classes, noun_classes
from extractors.english.noun_kinds import ABSTRACT, LIVING, MATTER, OBJECTS, Kind
from extractors.english.wordlists import MONTHS, WEEKDAYS
from extractors.patterns.kinds import phrase_kinds
from extractors.patterns.marks import REJECTED
from extractors.patterns.matching import Pattern
from extractors.patterns.units import Unit, units_of

# ELISA, IgG, Sox9, mr-s; but not McCain, eBay or Apollo 11.
_SYMBOL = re.compile(r"[^a-z ]+s?|\S*\d\S*|\S*[A-Z]|[^A-Z]+|\S{1,2}")
# What follows a noun to number it: "class II", "protein C", "Table S1".
_LABEL = re.compile(r"[IVX]+[a-z]?|[A-Z]\.?|[A-Z]\d{1,2}[A-Z]?|\W+")
_MAKER = re.compile(".*(?:maker|builder)")
# Kinds within which one noun may well be a class of another.
_RELATED_KINDS = (
    LIVING | Kind.GROUP,
    OBJECTS,
    ABSTRACT | Kind.MESSAGE,
    Kind.GROUP | Kind.PLACE | Kind.ARTIFACT,
    Kind.MESSAGE | Kind.ARTIFACT,
)
_NAMEABLE = Kind.PERSON | Kind.GROUP | Kind.PLACE | Kind.NATURE | Kind.ARTIFACT | Kind.MESSAGE
_AGENTS = Kind.PERSON | Kind.GROUP
_DATES = MONTHS | WEEKDAYS


class HypernymDoubts:
    """`x` and `y` are the units of the members and of their classes, a pair at each position."""

    def __init__(self, analysis: Analysis, after_verb: Mask) -> None:
        self._analysis, self._after_verb = analysis, after_verb
        self._units, self._phrases = units_of(analysis), analysis.phrases
        self._kinds = phrase_kinds(analysis)
        self._is_vague = analysis.has_head(noun_classes.VAGUE_CLASSES)
        self._is_quantity = analysis.has_head(noun_classes.QUANTITIES | noun_classes.KIND_NOUNS)
        self._precedes_names = analysis.has_head(named_classes.BEFORE_NAMES)
        self._precedes_symbols = analysis.has_head(named_classes.BEFORE_SYMBOLS)
        self._is_often_named = analysis.has_head(named_classes.OFTEN_NAMED)

    def count(self, pattern: Pattern, x: Indices, y: Indices) -> Indices:
        member, kind = self._units.phrase[x], self._units.phrase[y]
        if pattern.name == "title and name":
            doubts = self._of_titles(x, y)
        elif pattern.name == "place of":
            doubts = self._of_places(member, kind)
        else:
            doubts = self._of_meaning(member, kind) + self._of_syntax(pattern, x, y)
        is_date = [_DATES.issuperset(name.lower().split()) for name in self._spellings(member)]
        is_stray = np.array(is_date, bool) & (self._kinds.possible[kind] & Kind.MEASURE == 0)
        return np.where(is_stray & self._phrases.is_name[member], REJECTED, doubts)

    def _of_meaning(self, member: Indices, kind: Indices) -> Indices:
        """A member is the same kind of thing as its class, and not every class has named ones."""
        usual, possible = self._kinds.usual, self._kinds.possible
        ours, theirs = possible[member], possible[kind]
        related = np.zeros(len(member), bool)
        for kinds in _RELATED_KINDS:
            related |= (ours & kinds > 0) & (theirs & kinds > 0)
        differ = (
            (ours > 0) & (theirs > 0) & (ours & usual[kind] == 0) & (usual[member] & theirs == 0)
        )
        has_names = (theirs & (_NAMEABLE | LIVING) > 0) | (theirs == 0) | self._is_often_named[kind]
        has_names |= self._precedes_names[kind] | self._precedes_symbols[kind]
        unnamed = self._phrases.is_name[member] & ~has_names
        return np.sum([differ, differ & ~related, unnamed], axis=0) + 2 * self._is_vague[kind]

    def _of_syntax(self, pattern: Pattern, x: Indices, y: Indices) -> Indices:
        units, phrases = self._units, self._phrases
        member, is_name = units.phrase[x], phrases.is_name[units.phrase[x]]
        # In "such as animals lacking the gene", the phrase goes on.
        goes_on = np.isin(units.kind[x + 1], (Unit.PHRASE, Unit.ADJECTIVE, Unit.VERB))
        doubts = [goes_on & (x > y) & ~is_name]
        # So does the class in "is a rabbit anti-Sam68 antibody".
        following = units.phrase[y + 1]
        is_bare = (following >= 0) & (phrases.determiner[following] == Determiner.NONE)
        doubts.append((x < y) & is_bare & (units.kind[y + 2] != Unit.FINITE_VERB))
        if "X=<list>" in pattern.shape and pattern.name != "and other":
            # In "effects on organs, such as swelling", the list could follow either noun.
            earlier = units.phrase[y - 2]
            has_rival = (units.kind[y - 1] == Unit.PREPOSITION) & (earlier >= 0)
            has_rival &= phrases.plural[earlier] & ~self._is_quantity[earlier]
            is_cut_off = np.isin(units.kind[x + 1], (Unit.PARTICIPLE, Unit.PREPOSITION))
            is_cut_off &= ~self._analysis.has_lemma("to")[units.token[x + 1]]  # a range
            # "charges, including two murders" lists cases, and not kinds.
            is_case = phrases.determiner[member] > Determiner.DEFINITE
            # "festivals, including Eid, a holiday" has one item and its gloss.
            follows_name = np.append(phrases.is_name, False)[units.phrase[x - 2]]
            is_gloss = (phrases.determiner[member] == Determiner.INDEFINITE) & follows_name
            doubts.append(is_gloss & (units.kind[x - 1] == Unit.COMMA))
            has_aside = units.phrase[y + 2] >= 0
            has_aside &= self._analysis.has_lemma("of", "in", "for", "on", "to", "with", "from")[
                units.token[y + 1]
            ]
            doubts += [has_rival, (is_cut_off | is_case) & ~is_name, has_aside]
            # "meals that include rice" have it as a part.
            doubts.append(self._analysis.has_lemma("that")[units.token[y + 1]])
        if pattern.name == "apposition":
            doubts.append(~is_name & (self._kinds.possible[member] > 0) & self._after_verb[x])
            doubts.append(self._kinds.usual[member] == Kind.MEASURE)  # "Last night, a plane"
        return np.sum(doubts, axis=0)

    def _of_titles(self, x: Indices, y: Indices) -> Indices:
        """The noun before a name is its type in "the firm Lenovo", but not in "serum ELISA"."""
        analysis, units, phrases = self._analysis, self._units, self._phrases
        name, title = units.phrase[x], units.phrase[y]
        usual, possible = self._kinds.usual[title], self._kinds.possible[title]
        names = self._spellings(name)
        is_symbol = _matching(_SYMBOL, names)
        has_article = phrases.determiner[title] != Determiner.NONE
        is_modified = phrases.start[title] + has_article < phrases.head[title]

        is_person = (usual == Kind.PERSON) & ~(
            is_symbol & analysis.has_head(named_classes.SOURCES)[title]
        )
        is_type = is_person | self._precedes_names[title]
        is_type |= self._precedes_symbols[title] & has_article
        is_type |= _matching(_MAKER, self._spellings(title))
        may_be_type = (possible & _NAMEABLE > 0) & (usual & (MATTER | Kind.BODY | Kind.ANIMAL) == 0)
        may_be_type &= ~is_symbol | has_article & (usual & (Kind.GROUP | Kind.ARTIFACT) > 0)
        may_be_type |= ~is_symbol & (has_article | (possible == 0))
        may_be_type |= self._precedes_symbols[title] & is_modified
        is_likely = (usual & (_NAMEABLE | LIVING) > 0) & (has_article | is_modified)
        may_be_type &= has_article | (usual & ABSTRACT == 0) | (possible & _AGENTS > 0)
        doubts = np.where(is_type, 0, np.where(may_be_type, 2 - is_likely, REJECTED))
        # "He told the newspaper Smith had left."
        opens_clause = self._after_verb[y] & (units.kind[x + 1] == Unit.FINITE_VERB)
        doubts += opens_clause & has_article & (units.kind[y - 1] != Unit.FINITE_VERB) & ~is_person
        doubts += opens_clause & analysis.has_lemma("tell")[units.token[y - 1]]

        rejected = _matching(_LABEL, names) | analysis.has_head(named_classes.PORTIONS)[title]
        rejected |= np.array([text in named_classes.COMMON_ACRONYMS for text in names], bool)
        rejected |= analysis.has_tag("JJ", "CD", "VBN")[phrases.start[name]] & (
            phrases.start[name] < phrases.core[name]
        )
        governed = units.kind[y - 1] == Unit.PREPOSITION
        governor = units.phrase[y - 2]
        is_governed_by_noun = governed & (governor >= 0)
        is_bare = ~(is_type | is_modified | has_article)
        rejected |= is_governed_by_noun & is_bare  # "chief of staff Libby"
        # "In the film Bach dies" opens with an adverbial, unlike "Shares in carmaker Fiat fell".
        is_inside = is_governed_by_noun | ~has_article & (is_person | is_modified)
        is_inside |= units.kind[x + 1] == Unit.COMMA
        is_inside &= is_type | (usual == Kind.GROUP) & is_modified
        rejected |= governed & ~self._after_verb[y] & ~is_inside
        return np.where(rejected, REJECTED, doubts)

    def _of_places(self, name: Indices, place: Indices) -> Indices:
        """Lyon is "the city of Lyon", but Qatar is not "the capital city of Qatar"."""
        analysis, phrases = self._analysis, self._phrases
        before = phrases.head[place] - 1
        is_modified = before > phrases.start[place]
        in_lower_case = [analysis.words[word].islower() for word in analysis.word[before].tolist()]
        is_portion = is_modified & np.array(in_lower_case, bool)
        is_portion &= analysis.has_head(named_classes.SUBDIVISIONS)[place]
        is_portion |= analysis.has_lemma("capital")[before]
        rejected = analysis.has_tag("JJS")[before] | _matching(_SYMBOL, self._spellings(name))
        rejected |= analysis.has_tag("CD")[phrases.head[name]]  # "the region of Chromosome 1"
        return np.where(rejected, REJECTED, 2 * is_portion)

    def _spellings(self, phrases: Indices) -> list[str]:
        spellings = self._analysis.lexicon.spellings
        return [spellings[term] for term in self._phrases.term[phrases].tolist()]


def _matching(expression: re.Pattern[str], texts: list[str]) -> Mask:
    return np.array([expression.fullmatch(text) is not None for text in texts], bool)
