"""What an encyclopedia's article says of its own topic, as it opens.

"Toyota is a Japanese car maker based in Aichi" gives a type, a country, a field and a place.
They are kept under the article's title, and not under a name that others may bear.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from extractors.analyser.analysis import TAGS, Analysis
from extractors.base.documents import Document
from extractors.base.terms import stable_hash
from extractors.english import type_words
from extractors.english.articles import NAMED_THING
from extractors.english.countries import COUNTRY_OF_ADJECTIVE, nationalities
from extractors.english.noun_classes import EMPTY_NOUNS, PLACE_NOUNS
from extractors.english.profile_cues import THIRD_PERSON
from extractors.english.wordlists import MONTHS, PARTICLES
from extractors.miners.titles import is_about_a_name, names_a_kind

_SENTENCES = 3  # that may define the topic
_SENTENCES_FOR_PRONOUNS = 12
_LONGEST_SENTENCE = 120  # tokens
_LONGEST_WORD = 40
_OPENING = slice(0, 300)
_LEAST_OPENING = 80  # characters. Shorter ones are alike by chance
_MOST_FIELDS = 8
_GENDERS = ("masculine", "feminine", "neuter", "plural")
_GENDER_OF = {word: g for row in THIRD_PERSON for word, g in zip(row, _GENDERS, strict=True)}
_NOUNS, _NAMES = ("NN", "NNS"), ("NNP", "NNPS")
_IN_PHRASE = {*_NOUNS, *_NAMES, "JJ", "JJR", "JJS", "CD", "HYPH", "POS", "RBS", "FW"}
_PARTICIPLES = ("VBN", "VBG", "VBD")
_WORD = re.compile(r"\w+")
_EARLY_COPULA = re.compile(f" (?:{'|'.join(sorted(type_words.COPULAS))}) ")
_SENTENCE_CASE = re.compile(r"[^ ]+(?: [a-z-]+)+(?: \(.*)?")


@dataclass(slots=True)
class Topic:
    title: str
    is_name: bool
    length: int  # of the article, in characters
    opening: int | None  # a hash, by which one article under two titles is told
    pronoun: str | None  # the gender of the pronoun that the opening mostly uses
    types: list[str] = field(default_factory=list)  # maker, car maker
    # Earlier nouns of a list, which are types in "singer and actor" but not in "car and van maker".
    listed: list[str] = field(default_factory=list)
    later_types: list[str] = field(default_factory=list)  # from "It is also a ..."
    countries: list[str] = field(default_factory=list)  # by their adjectives
    places: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)


class _Token(NamedTuple):
    text: str
    tag: str
    lemma: str


_END = _Token("", ".", "")


_cache: WeakKeyDictionary[Analysis, dict[int, Topic]] = WeakKeyDictionary()


def find_topics(analysis: Analysis) -> Iterator[Topic]:
    return iter(topics_by_document(analysis).values())


def topics_by_document(analysis: Analysis) -> dict[int, Topic]:
    if analysis not in _cache:
        _cache[analysis] = dict(_read_topics(analysis))
    return _cache[analysis]


def _read_topics(analysis: Analysis) -> Iterator[tuple[int, Topic]]:
    documents = analysis.documents
    firsts = np.searchsorted(analysis.sentence_document, np.arange(len(documents) + 1)).tolist()
    is_pronoun = analysis.has_tag("PRP", "PRP$")
    for number, document in enumerate(documents):
        first, end = firsts[number : number + 2]
        if not (document.encyclopedic and document.title) or first == end:
            continue
        if is_about_a_name(document, analysis.sentences[first]):
            continue
        span = slice(*analysis.sentence_start[[first, min(first + _SENTENCES_FOR_PRONOUNS, end)]])
        pronouns = [analysis.words[word] for word in analysis.word[span][is_pronoun[span]].tolist()]
        topic = _blank_topic(document, pronouns)
        own_words = set(_WORD.findall(document.title.lower()))
        for sentence in range(first, min(first + _SENTENCES, end)):
            is_business = not type_words.BUSINESS_NOUNS.isdisjoint(topic.types)
            may_define = sentence == first or _EARLY_COPULA.search(
                analysis.sentences[sentence], 0, 60
            )
            if not may_define and not is_business:
                continue
            tokens = _outside_brackets(analysis, *analysis.sentence_start[sentence : sentence + 2])
            called = own_words.union(topic.types)
            if (start := _predicate(tokens, called, sentence == first)) is not None:
                _Definition(tokens, topic).read(start)
            elif is_business and _is_topic(takewhile(lambda t: t.tag[:2] != "VB", tokens), called):
                _Definition(tokens, topic).read_dealings(0)  # "It designs chips."
        topic.is_name = _is_name(document, topic)
        yield number, topic


def read_description(analysis: Analysis, start: int, end: int) -> Topic:
    """What the tokens say of anything: "a Japanese car maker based in Aichi". It has no title."""
    topic = Topic("", True, 0, None, None)
    _Definition(_outside_brackets(analysis, start, end), topic).read(0)
    return topic


def _is_name(document: Document, topic: Topic) -> bool:
    if topic.places and topic.types and topic.types[0] in PLACE_NOUNS:
        return True
    if document.text.startswith(("A ", "An ")) and not document.title.startswith(("A ", "An ")):
        return False
    if _SENTENCE_CASE.fullmatch(document.title) and not NAMED_THING.search(document.title):
        return bool(topic.countries)
    return not names_a_kind(document)


def _blank_topic(document: Document, pronouns: Sequence[str]) -> Topic:
    opening = document.text[_OPENING]
    genders = [_GENDER_OF[word] for word in map(str.lower, pronouns) if word in _GENDER_OF]
    votes = Counter(genders + genders[:1])  # the first is the likeliest to be the topic's
    usual = next((g for g, count in votes.items() if count >= 0.6 * votes.total()), None)
    # A title that the opening does not have was a redirect to a section, and is no other name.
    is_named = all(word in opening for word in _WORD.findall(document.title.partition(" (")[0]))
    mark = stable_hash(opening) if is_named and len(opening) >= _LEAST_OPENING else None
    return Topic(document.title, True, len(document.text), mark, usual)


def _outside_brackets(analysis: Analysis, start: int, end: int) -> list[_Token]:
    span = slice(start, min(end, start + _LONGEST_SENTENCE))
    columns = (column[span].tolist() for column in (analysis.word, analysis.tag, analysis.lemma))
    tokens, depth = [], 0
    for word, number, lemma in zip(*columns, strict=True):
        tag, text = TAGS[number], analysis.words[word]
        if tag in ("-LRB-", "-RRB-"):
            depth = max(depth + (1 if tag == "-LRB-" else -1), 0)
        elif not depth and tag not in ("``", "''") and len(text) <= _LONGEST_WORD:
            tokens.append(_Token(text, tag, analysis.lexicon.spellings[lemma]))
    return tokens


def _predicate(tokens: Sequence[_Token], own_words: set[str], is_first: bool) -> int | None:
    """Where the sentence starts to say what the topic is, if it does."""
    verb = next((n for n, token in enumerate(tokens) if token.text in type_words.COPULAS), None)
    if verb is None:
        return None
    if is_first:  # a template may have taken the subject with it
        is_topic = verb < 4 or not own_words.isdisjoint(_words(tokens[:verb]))
    else:
        is_topic = _is_topic(tokens[:verb], own_words)
    return verb + 1 if is_topic else None


def _is_topic(subject: Iterable[_Token], own_words: set[str]) -> bool:
    named = _words(subject) - type_words.SUBJECT_FILLERS
    return bool(named) and (named <= own_words or named <= type_words.TOPIC_PRONOUNS)


def _words(tokens: Iterable[_Token]) -> set[str]:
    return set(_WORD.findall(" ".join(token.text for token in tokens).lower()))


class _Definition:
    """Reads what follows "is": noun phrases, and then where the topic is and what it does."""

    def __init__(self, tokens: list[_Token], topic: Topic) -> None:
        self._tokens, self._topic = [*tokens, _END, _END, _END], topic
        self._is_later = bool(topic.types)
        self._types = topic.later_types if self._is_later else topic.types
        self._head = ""

    def read(self, at: int) -> None:
        tokens = self._tokens
        while tokens[at].tag == "RB":
            at += 1
        if tokens[at].tag not in _PARTICIPLES:
            at = self._read_types(at)
        self._read_rest(at)

    def _read_types(self, at: int) -> int:
        tokens = self._tokens
        earlier: list[list[_Token]] = []
        while True:
            phrase, at = self._phrase(at)
            head = phrase[-1].lemma if phrase else ""
            if tokens[at].text == "of" and head in type_words.TRANSPARENT_NOUNS:
                self._read_modifiers(phrase[:-1])
                at += 1
                continue
            after = at
            while tokens[after].tag in (",", "CC") and after < at + 2:
                after += 1
            goes_on = bool(phrase) and after > at and bool(self._phrase(after, listed=True)[0])
            if goes_on and tokens[after].tag != "DT":
                earlier.append(phrase)
            else:
                self._add_types(earlier, phrase)
                earlier = []
            if not goes_on:
                break
            at = after
        if tokens[at].text == "of" and self._head in type_words.COLLECTIVE_NOUNS:
            members, _ = self._phrase(at + 1)
            if members and members[-1].tag in _NOUNS:
                self._add_types([], members)
        return at

    def _phrase(self, at: int, listed: bool = False) -> tuple[list[_Token], int]:
        """The words of a noun phrase after any determiner, and where it ends."""
        tokens = self._tokens
        has_determiner = tokens[at].tag == "DT"
        start = end = at + has_determiner
        has_noun = False
        while True:
            token, following = tokens[end], tokens[end + 1]
            # "an animated film" and "a bank holding company", but not "a film starring Ann Lee"
            modifies = token.tag in (*_PARTICIPLES, "RB") and following.tag in _IN_PHRASE
            if has_noun:
                is_based = token.text in type_words.LOCATING_WORDS and following.tag == "NNS"
                modifies &= token.tag != "RB" and (following.tag == "NN" or is_based)
            elif not has_determiner and end == start:
                modifies &= not listed and token.tag != "VBD"
            if token.tag not in _IN_PHRASE and not modifies:
                break
            has_noun = token.tag in _NOUNS or (has_noun and token.tag not in ("POS", "HYPH"))
            end += 1
        phrase = tokens[start:end]
        if has_noun:  # "a town east of Paris", "a drug useful in"
            while phrase[-1].tag not in _NOUNS or (
                phrase[-1].text in type_words.EMPTY_MODIFIERS
                and any(token.tag in _NOUNS for token in phrase[:-1])
            ):
                phrase.pop()
        return phrase, start + len(phrase)

    def _add_types(self, earlier: list[list[_Token]], last: list[_Token]) -> None:
        # A list may run on into something else: "a city and port, 5 km from"
        while last and last[-1].tag not in _NOUNS and earlier:
            last = earlier.pop()
        if not last or last[-1].tag not in _NOUNS:
            return
        for phrase in earlier:
            if phrase[-1].tag not in _NOUNS:
                self._read_modifiers(phrase)
            elif not self._is_later:
                self._topic.listed += self._nouns(phrase)
        self._head = last[-1].lemma
        self._types += self._nouns(last)

    def _nouns(self, phrase: list[_Token]) -> list[str]:
        """Its head, and the compound that the head ends."""
        fields, head = self._read_modifiers(phrase[:-1], phrase[-1]), phrase[-1].lemma
        if head in EMPTY_NOUNS or head in type_words.EMPTY_TYPES or not head[0].isalpha():
            return []
        is_compound = bool(fields) and fields[-1] == phrase[-2].lemma
        return [head, f"{fields[-1]} {head}"] if is_compound else [head]

    def _read_modifiers(self, modifiers: list[_Token], head: _Token = _END) -> list[str]:
        words = [part for token in (*modifiers, head) for part in token.text.split("-") if part]
        self._topic.countries += nationalities(words)
        if type_words.BASED in words:  # a New York-based bank
            before = words[: words.index(type_words.BASED)]
            name = list(takewhile(lambda word: word[0].isupper(), reversed(before)))[::-1]
            self._topic.places += [" ".join(name)] if name and not nationalities(name) else []
        fields = [
            token.lemma
            for token, following in zip(modifiers, [*modifiers[1:], head], strict=False)
            if token.tag in (*_NOUNS, "JJ", "VBG")
            and token.text[0].islower()
            and following.tag != "POS"
            and token.text not in type_words.EMPTY_MODIFIERS
            and token.text.rpartition("-")[2] not in type_words.EMPTY_MODIFIERS
            and (token.tag in _NOUNS or not token.text.endswith(("est", "most")))
        ]
        self._add_fields(fields)
        return fields

    def _add_fields(self, fields: list[str]) -> None:
        known = self._topic.fields
        known += [word for word in fields if word not in known][: _MOST_FIELDS - len(known)]

    def _read_rest(self, at: int) -> None:
        tokens = self._tokens
        if tokens[at].text == "of" and self._head in type_words.DEALER_NOUNS:
            at = self._read_goods(at + 1)
        self._read_places(at)
        for place in range(at, len(tokens) - 3):
            if tokens[place].text in type_words.LOCATING_WORDS:
                self._read_places(place + 1)
        if not type_words.BUSINESS_NOUNS.isdisjoint(self._topic.types):
            self.read_dealings(at)

    def read_dealings(self, at: int) -> None:
        """What a business makes or sells."""
        tokens = self._tokens
        for place in range(at, len(tokens) - 3):
            token = tokens[place]
            is_active = token.tag in ("VBZ", "VBP", "VBG") or (
                token.tag == "VBD" and tokens[place - 1].text in type_words.RELATIVE_PRONOUNS
            )
            if is_active and token.lemma in type_words.DEALING_VERBS:
                self._read_goods(place + 1 + (tokens[place + 1].tag == "IN"))
                if token.lemma in type_words.MAKING_VERBS:
                    self._topic.later_types.append(type_words.MAKER)

    def _read_goods(self, at: int) -> int:
        while True:
            phrase, at = self._phrase(at, listed=True)
            if not phrase:
                return at
            if self._tokens[at].text == "of" and phrase[-1].lemma in type_words.COLLECTIVE_NOUNS:
                at += 1
                continue
            nouns = [token.lemma for token in phrase[-2:] if token.tag in _NOUNS]
            self._add_fields([n for n in nouns if n not in EMPTY_NOUNS and n.islower()])
            if self._tokens[at].tag not in (",", "CC"):
                return at
            at += 1 + (self._tokens[at + 1].tag == "CC")

    def _read_places(self, at: int) -> None:
        """Names in a run such as "in the north of Aichi, Japan"."""
        tokens, is_located = self._tokens, False
        while tokens[at] is not _END:
            token = tokens[at]
            if token.text in type_words.LOCATING_PREPOSITIONS:
                # "The capital of France" is there, but "a critic of France" is not.
                is_place = self._head in PLACE_NOUNS or self._head in type_words.SEAT_NOUNS
                if token.text in type_words.WEAK_PREPOSITIONS and not (is_located or is_place):
                    return
                is_located = True
            elif is_located and token.text[0].isupper():
                at = self._read_name(at)
                continue
            elif token.tag == "CC" and is_located and tokens[at + 1].text[:1].isupper():
                pass
            elif token.tag == "," and not tokens[at + 1].text[:1].isupper():
                if tokens[at + 1].text not in type_words.LOCATING_PREPOSITIONS:
                    return
            elif token.tag not in ("DT", "JJ", "NN", "CD", ",", "HYPH", "POS") or (
                not is_located and token.tag != ","
            ):
                return
            at += 1

    def _read_name(self, start: int) -> int:
        tokens, end = self._tokens, start + 1
        while tokens[end].text[:1].isupper() or (
            tokens[end].text in PARTICLES and tokens[end + 1].text[:1].isupper()
        ):
            end += 1
        words = [token.text for token in tokens[start:end]]
        name = " ".join(words)
        if name.lower() in COUNTRY_OF_ADJECTIVE:
            if tokens[end].lemma in PLACE_NOUNS:  # in the Indian state of
                self._topic.countries += nationalities(words)
        elif tokens[end - 1].tag in _NAMES and words[0].lower() not in MONTHS:
            self._topic.places.append(name)
        return end
