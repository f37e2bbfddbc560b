"""Other names for things, from plain text, which has no redirects or anchors to tell them."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from extractors.analyser.analysis import Analysis, Determiner
from extractors.base.documents import Link
from extractors.english import articles
from extractors.english.wordlists import (
    DESIGNATORS,
    GROUP_DESIGNATORS,
    MONTHS,
    NAME_SUFFIXES,
    TITLES,
)
from extractors.miners.acronyms import defined_acronyms, initials
from extractors.miners.evidence import Collector
from extractors.miners.titles import is_about_a_name

_LONGEST_LEAD = 500
_MOST_USES = 30  # one long article must not outweigh the rest of the evidence
_QUALIFIER = re.compile(r" \([^()]*\)$")
_COPULA = re.compile(r" (?:is|was|are|were|refers) ")
_CAPITALISED = r"[A-ZÀ-Þ][\w'.&-]{0,30}"
_NAME = rf"{_CAPITALISED}(?: (?:(?:of|and|for|the|de|van|von) ){{0,2}}{_CAPITALISED}){{0,7}}"
_SUBJECT = re.compile(rf"(?:The |An? |Sir |Dame |Dr\.? )?({_NAME})(?= ?[(,]|$)")
_OTHER_NAME = re.compile(
    r"\b(?:(known|referred to)(?: \w+ly| in English| simply)? as|(called)|officially|formerly|born"
    r"|nicknamed|abbreviated(?: as| to)?|shortened to|(?:stage|pen|ring) name|or(?: simply| just)?)"
    rf""",? (?:simply |just )?(?:the |an? )?"?({_NAME}|[a-z-]{{3,20}}(?: [a-z-]{{3,20}}){{0,2}})"""
    r"""(?="?(?: ?[(),;]| or | and |$))"""
)
_ACRONYM = re.compile(r"(?<![\w.-])(?:[A-Z]\.?){2,6}(?![\w-])")
_LIFE_DATES = re.compile(r"\bborn\b|\([^)]{0,200}\d")
_DEMONYM = re.compile(r"[A-Z][a-z]+(?:an|sh|ese|i|ch|ic|ss|ek|ine|ite|iot)")
_LEAST_IRREGULAR_USES = 8


def extract(analysis: Analysis, evidence: Collector) -> None:
    """Aliases join titles and not terms, so they are all given by `links`."""


def links(analysis: Analysis) -> Iterator[Link]:
    yield from _glossed_names(analysis)
    for document in analysis.documents:
        for acronym, name in defined_acronyms(document.text):
            yield Link("acronym", acronym, _as_title(name.removesuffix("'s")))
    if any(document.encyclopedic for document in analysis.documents):
        yield from _Articles(analysis).links()


def _as_title(name: str) -> str:
    return name[:1].upper() + name[1:]


def _glossed_names(analysis: Analysis) -> Iterator[Link]:
    """Names such as that in "Mumbai, formerly known as Bombay"."""
    phrases, spellings = analysis.phrases, analysis.lexicon.spellings
    cues = np.flatnonzero(analysis.has_lemma("know", "known")[:-1] & analysis.has_lemma("as")[1:])
    after = np.searchsorted(phrases.start, cues)
    for cue, second in zip(cues.tolist(), after.tolist(), strict=True):
        first = second - 1
        if not 0 < second < len(phrases) or not phrases.is_name[[first, second]].all():
            continue
        start, end = phrases.start[first], phrases.head[second]
        gap = [analysis.words[word] for word in analysis.word[phrases.head[first] + 1 : cue]]
        if len(gap) != 2 or gap[0] not in (",", "(") or gap[1] not in articles.HOW_KNOWN:
            continue
        # In "the Duke of York, also known as ...", York is not what is renamed.
        neighbours = [max(start - 1, 0), min(end + 1, len(analysis.word) - 1)]
        is_whole = "of" not in {analysis.words[word] for word in analysis.word[neighbours]}
        if is_whole and phrases.start[second] == cue + 2:
            name, glossed = spellings[phrases.term[second]], spellings[phrases.term[first]]
            yield Link("also_known_as", name, _as_title(glossed))


class _Articles:
    """What each encyclopedia article calls its own subject."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        size = len(analysis.documents)
        self._sentence = np.searchsorted(analysis.sentence_document, np.arange(size + 1)).tolist()
        self._token = analysis.sentence_start[self._sentence].tolist()
        owner = analysis.sentence_document[analysis.sentence].astype(np.int64)
        personal, neuter = (
            np.bincount(owner[analysis.has_lemma(*pronouns)], minlength=size)
            for pronouns in (articles.PERSONAL_PRONOUNS, articles.NEUTER_PRONOUNS)
        )
        self._is_personal = (personal > neuter).tolist()
        phrases = analysis.phrases
        bare = phrases.is_name & (phrases.determiner == Determiner.NONE)
        bare &= phrases.core == phrases.head
        keys, uses = np.unique(
            owner[phrases.head[bare]] << 32 | phrases.term[bare], return_counts=True
        )
        self._bare_uses = dict(zip(keys.tolist(), uses.tolist(), strict=True))
        self._is_adjective = analysis.has_tag("JJ")

    def links(self) -> Iterator[Link]:
        for number, document in enumerate(self._analysis.documents):
            first, end = self._sentence[number : number + 2]
            if not (document.encyclopedic and document.title) or first == end:
                continue
            title, lead = document.title, self._analysis.sentences[first][:_LONGEST_LEAD]
            if is_about_a_name(document, lead):
                continue
            yield Link("title", title, title)
            name = _QUALIFIER.sub("", title)
            for short, uses in self._short_names(number, name.partition(",")[0]):
                yield from [Link("short_name", short, title)] * min(uses, _MOST_USES)
            if copula := _COPULA.search(lead):
                subject, predicate = lead[: copula.start()], lead[copula.end() :]
                yield from _lead_names(subject, name, title)
                for acronym, uses in _own_acronyms(document.text, name).items():
                    yield from [Link("acronym", acronym, title)] * min(uses, _MOST_USES)
                is_country = articles.COUNTRY.search(predicate[:60]) is not None
                is_place = is_country or articles.PLACE.search(predicate[:60])
                if is_place and "," not in title and " of " not in title:
                    for demonym, uses in self._demonyms(number, name, is_country):
                        yield from [Link("demonym", demonym, title)] * uses

    def _short_names(self, document: int, name: str) -> Iterator[tuple[str, int]]:
        """A person's surname, or the first word of "Harvard University"."""
        parts = name.split()
        if len(parts) > 2 and parts[0].lower() in TITLES:
            del parts[0]
        is_name = 2 <= len(parts) <= 5 and parts[-1][0].isupper()
        if not is_name or articles.NOT_A_PERSON & set(parts):
            return
        last = parts[-1].lower()
        if last in GROUP_DESIGNATORS and len(parts) == 2:
            candidates = [] if _DEMONYM.fullmatch(parts[0]) else [(parts[0], 3)]
        elif last in DESIGNATORS or not self._is_biography(document, parts[-1]):
            return
        elif "of" in parts or "the" in parts or (last in NAME_SUFFIXES and len(parts) == 2):
            candidates = [(parts[0], 3)]  # Henry VIII, Alexander the Great
        else:
            # Some go by their first word: Mao Zedong, Galileo Galilei.
            surname = parts[-2] if last in NAME_SUFFIXES else parts[-1]
            candidates = [(surname, 1), (parts[0], 3 + self._uses(document, surname))]
        for word, least in candidates:
            uses = self._uses(document, word)
            if uses >= least and word not in articles.FORMS_OF_ADDRESS:
                yield word, uses

    def _is_biography(self, document: int, surname: str) -> bool:
        """Pronouns are not enough, since the history of a place is full of its rulers."""
        if not self._is_personal[document]:
            return False
        first, end = self._sentence[document : document + 2]
        lead, *following = (self._analysis.sentences[n] for n in range(first, min(first + 3, end)))
        openers = ("He ", "She ", "His ", "Her ", surname)
        return bool(_LIFE_DATES.search(lead)) or any(s.startswith(openers) for s in following)

    def _uses(self, document: int, name: str) -> int:
        term = self._analysis.lexicon.find(name, is_name=True)
        return 0 if term is None else self._bare_uses.get(document << 32 | term, 0)

    def _demonyms(self, document: int, name: str, is_country: bool) -> Iterator[tuple[str, int]]:
        """The commonest adjective that is like the name, or for a country the commonest of all."""
        tokens = slice(*self._token[document : document + 2])
        used = Counter(self._analysis.word[tokens][self._is_adjective[tokens]].tolist())
        adjectives = [
            (word, uses)
            for number, uses in used.most_common()
            if _DEMONYM.fullmatch(word := self._analysis.words[number])
            and word not in articles.NO_DEMONYMS
        ]
        modifiers, space, last = name.rpartition(" ")
        stem = last[: max(len(last) - 3, 3)]
        for word, uses in adjectives:
            if word != last and word.startswith(stem):
                demonym = modifiers + space + word
                if uses >= 2 and demonym in self._analysis.documents[document].text:
                    yield demonym, uses
                    return
        if is_country and adjectives and adjectives[0][1] >= _LEAST_IRREGULAR_USES:
            yield adjectives[0]  # Dutch, British, Swiss


def _lead_names(subject: str, name: str, title: str) -> Iterator[Link]:
    """The names that come before the verb of an article's first sentence."""
    own_words = set(name.lower().replace(",", "").split())
    if own_words.isdisjoint(re.findall(r"[\w'.-]+", subject.lower())):
        return  # the sentence is about something else
    if (full := _SUBJECT.match(subject)) and full[1] != name:
        its_words = set(full[1].lower().split())
        if own_words < its_words or (len(its_words) > 1 and name.split()[-1].lower() in its_words):
            yield Link("also_known_as", full[1], title)
    for match in _OTHER_NAME.finditer(subject):
        other = match[3]
        is_common_noun = other[0].islower()
        if other != name and other.split()[-1].lower() not in MONTHS and len(other) > 1:
            if _ACRONYM.fullmatch(other):
                yield Link("acronym", other, title)
            elif not is_common_noun or match[1] or match[2]:
                yield Link("also_known_as", other, title)


def _own_acronyms(text: str, name: str) -> Counter[str]:
    """Uses of the title's initials as a word: "U.S." and "US" in the article "United States"."""
    letters = initials(name)
    if _ACRONYM.search(name):
        return Counter()  # "U.S. state" is not what "US" stands for
    if not 2 <= len(letters) <= 6 or not (letters in text or ".".join(letters) in text):
        return Counter()
    found = (acronym.replace(".", "") for acronym in _ACRONYM.findall(text))
    return Counter(acronym for acronym in found if acronym == letters)
