"""All that one document states, gathered under the things that it names."""

import re
from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from typing import NamedTuple

from coref_features.stated.descriptions import Statement, find_statements
from coref_features.stated.names import designator, full_forms, name_key
from coref_features.stated.opening import read_opening, split_heading, with_subject
from extractors.analyser import analyse
from extractors.analyser.analysis import Analysis
from extractors.analyser.tokens import plain
from extractors.base.documents import Document
from extractors.english.noun_kinds import Kind, kinds_of
from extractors.miners.acronyms import defined_acronyms
from extractors.miners.definitions import defined_terms

DESIGNATOR = "designator"
_DESIGNATED, _WEAKLY_DESIGNATED, _DEFINED = 0.85, 0.4, 0.8
_MOST_STATEMENTS = 24  # of one referent
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.;:)\]](?: |$)|'s\b)|(?<=[(\[]) ", re.MULTILINE)
# Footnote marks and pronunciations. The analyser cannot skip a bracket within a bracket.
_SQUARE_BRACKETS = re.compile(r" ?\[[^\[\]A-Z\n]{1,60}\]")
_QUOTED_TOKENS = re.compile(r'" ([^"\n]{1,80}) "')


class Alias(NamedTuple):
    term: str  # as written
    name: str
    sentence: str


@dataclass(eq=False)
class Referent:
    """One thing that the document names, under all the forms of its name."""

    name: str
    is_name: bool = True
    statements: list[Statement] = field(default_factory=list)
    aliases: dict[str, Alias] = field(default_factory=dict)  # by the key of the term
    topic: float = 0

    def add(self, statement: Statement) -> None:
        said = (each._replace(sentence="") for each in self.statements)
        if len(self.statements) < _MOST_STATEMENTS and statement._replace(sentence="") not in said:
            self.statements.append(statement)


class TextKnowledge:
    """What a document states. It does not change once read, so threads may share it."""

    def __init__(self, text: str, title: str = "") -> None:
        text, self.title = split_heading(_as_prose(plain(text)), _as_prose(plain(title)))
        analysis = analyse([Document("", self.title, text)])
        uses, self._spellings, places = _names_of(analysis)
        self._full = full_forms(uses, self._spellings, places)
        self._names: dict[str, Referent] = {}
        self._nouns: dict[str, Referent] = {}
        opening = read_opening(analysis, self.title, {*uses, *self._full})
        self.opening = opening.sentence
        statements = [*opening.statements, *find_statements(analysis)]
        written = set(analysis.words)
        statements = [_as_name(each, written) for each in statements]
        self._part_namesakes(statements)
        for name in opening.names:
            self._spellings.setdefault(name_key(name), name)
        for name in opening.names[1:]:
            self._join(name, opening.names[0])
        aliases = _aliases_in(analysis)
        for alias in aliases:
            self._add_alias(alias)
        for statement in (*statements, *_defined_types(aliases)):
            self._referent(statement.subject, statement.is_name).add(statement)
        for key, spelling in self._spellings.items():
            self._add_designator(key, spelling)
        for key in uses:
            self._referent(key)
        for key, weight in opening.weights.items():
            referent = self._nouns.get(key) or self._referent(key)
            referent.topic = with_subject(weight, referent.topic)
        self.names = list(dict.fromkeys(self._names.values()))

    def named(self, name: str) -> Referent | None:
        key = name_key(name)
        return self._names.get(self._full.get(key, key)) or self._nouns.get(key)

    def called(self, noun: str) -> Referent | None:
        """The referent of a common noun: "aspirin, a painkiller"."""
        return self._nouns.get(name_key(noun))

    def _referent(self, name: str, is_name: bool = True) -> Referent:
        key = name_key(name)
        if not is_name:
            return self._nouns.setdefault(key, Referent(name, is_name=False))
        key = self._full.get(key, key)
        return self._names.setdefault(key, Referent(self._spellings.get(key, name)))

    def _join(self, name: str, other: str) -> None:
        key = name_key(name)
        self._names[self._full.get(key, key)] = self._referent(other)

    def _part_namesakes(self, statements: list[Statement]) -> None:
        """Ford, a carmaker, is no short form of Henry Ford, an engineer."""
        personal: dict[str, set[bool]] = {}
        for each in statements:
            if usual := kinds_of(each.nouns[0])[0]:
                personal.setdefault(name_key(each.subject), set()).add(usual == Kind.PERSON)
        for short, kinds in personal.items():
            if kinds.isdisjoint(personal.get(self._full.get(short, ""), kinds)):
                del self._full[short]

    def _add_alias(self, alias: Alias) -> None:
        referent = self._referent(alias.name, not alias.name.islower())
        key = name_key(alias.term)
        # A term that is defined twice keeps its first meaning.
        if key and (key not in self._names or self._names[key] is referent):
            self._full.pop(key, None)
            self._names[key] = referent
            referent.aliases.setdefault(key, alias)

    def _add_designator(self, key: str, spelling: str) -> None:
        if found := designator(spelling):
            referent = self._referent(key)
            noun, is_weak = found
            if not is_weak or not (referent.statements or name_key(noun) in self._spellings):
                confidence = _WEAKLY_DESIGNATED if is_weak else _DESIGNATED
                referent.add(Statement(spelling, True, (noun,), confidence, DESIGNATOR, spelling))


def _as_prose(text: str) -> str:
    """Text that came as tokens gets its punctuation back."""
    text = _SQUARE_BRACKETS.sub("", text)
    if text.count(" .") + text.count(" ,") <= (text.count(".") + text.count(",")) / 2:
        return text
    return _SPACE_BEFORE_MARK.sub("", _QUOTED_TOKENS.sub(r'"\1"', text)).replace(" - ", "-")


def _as_name(statement: Statement, written: Set[str]) -> Statement:
    """The tagger takes an unknown word for a common noun where it opens a sentence."""
    word = statement.subject
    is_capitalised = word not in written and f"{word}s" not in written and word.title() in written
    if statement.is_name or not is_capitalised or kinds_of(word)[0]:
        return statement
    return statement._replace(subject=word.title(), is_name=True)


def _names_of(analysis: Analysis) -> tuple[Counter[str], dict[str, str], set[str]]:
    """Each name's uses and longest spelling, and the names that come after "in" or "near"."""
    phrases, spellings = analysis.phrases, analysis.lexicon.spellings
    terms = phrases.term[phrases.is_name].tolist()
    keys = {term: name_key(spellings[term]) for term in dict.fromkeys(terms)}
    located = analysis.has_lemma("in", "near")[phrases.start - 1] & phrases.is_name
    located &= phrases.start == phrases.core
    located &= ~analysis.has_tag("POS").take(phrases.head + 1, mode="clip")
    by_length = sorted(keys, key=lambda term: len(spellings[term]))
    return (
        Counter(keys[term] for term in terms),
        {keys[term]: spellings[term] for term in by_length},
        {keys[term] for term in phrases.term[located].tolist()},
    )


def _aliases_in(analysis: Analysis) -> list[Alias]:
    spellings, sentences = analysis.lexicon.spellings, analysis.sentences
    found = [
        Alias(each.term, spellings[each.name], sentences[each.sentence])
        for each in defined_terms(analysis)
    ]
    for sentence in sentences:
        found += (Alias(short, long, sentence) for short, long in defined_acronyms(sentence))
    return found


def _defined_types(aliases: list[Alias]) -> list[Statement]:
    """Whoever is "the Buyer" is a buyer."""
    return [
        Statement(each.name, True, (each.term.lower(),), _DEFINED, "defined term", each.sentence)
        for each in aliases
        if each.term.istitle() and kinds_of(each.term.lower())[0]
        if name_key(each.term) not in name_key(each.name).split()[:1]
    ]
