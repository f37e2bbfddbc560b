"""What a document is about, by its title and its first sentence."""

import re
from dataclasses import replace
from typing import NamedTuple

from coref_features.stated.descriptions import Statement, with_details
from coref_features.stated.names import name_key
from extractors.analyser.analysis import TAGS, Analysis, Determiner
from extractors.base.documents import Document
from extractors.english.noun_kinds import Kind, kinds_of
from extractors.english.wordlists import MONTHS, WEEKDAYS
from extractors.miners.topics import find_topics

_DEFINED, _HEADLINED_SUBJECT, _HEADLINED, _SUBJECT, _IN_OPENING = 1.0, 0.8, 0.6, 0.5, 0.2
_SURE, _LATER = 0.95, 0.8
_LONGEST_HEADING, _LONGEST_TITLE = 150, 8  # characters, and words of a name in a headline
_QUALIFIER = re.compile(r" \(.*|, (?:[A-Z]\S* ?|of |the )+$")
_SUBJECT_END = re.compile(r" ?[(\[,]| (?:is|was|are|were|or) ")
_DEFINES = re.compile(r" (?:is|was|are|were) (?:an?|the|one) ")
_TYPE_IN_TITLE = re.compile(r"[( ]([a-z]{3,30})\)$")
_SMALL_WORDS = re.compile(r"\b[a-z]{5,}\b")
_DATE = re.compile("|".join([*MONTHS, *WEEKDAYS, *(rf"{month[:3]}\w* \d+" for month in MONTHS)]))


class Opening(NamedTuple):
    statements: list[Statement]  # of the topic, from "X is a ..."
    names: list[str]  # that the title and the first sentence give the topic
    weights: dict[str, float]  # by a name's key: how surely it is the topic
    sentence: str = ""


def split_heading(text: str, title: str) -> tuple[str, str]:
    """The prose and its title. A short first line that is no sentence is a title."""
    first, _, rest = text.lstrip().partition("\n")
    first = first.strip()
    is_heading = len(first) <= _LONGEST_HEADING and not first.endswith((*'.!?:,;"”', "'"))
    if rest.strip() and (first == title.strip() or (is_heading and not title)):
        return rest, first
    return text, title.strip()


def read_opening(analysis: Analysis, title: str, names: set[str]) -> Opening:
    """`names` are the keys of all the forms of the document's names."""
    weights = dict.fromkeys(_names_in(title, names), _HEADLINED)
    for key, is_subject in _first_names(analysis) if analysis.sentences else ():
        weights[key] = with_subject(_SUBJECT if is_subject else _IN_OPENING, weights.get(key, 0))
    sentence = analysis.sentences[0] if analysis.sentences else ""
    bare = _QUALIFIER.sub("", title)
    key = name_key(bare)
    # An article's title is a name, or opens its text. A headline is neither.
    is_topic = key in names or (bool(key) and f"{name_key(sentence)} ".startswith(f"{key} "))
    called = [bare] if is_topic else []
    statements = _qualifier(title, bare) if is_topic else []
    subject = _defined_subject(sentence, bare, names)
    if defined := _definition(analysis, subject) if subject else []:
        if _shares_words(bare, subject):
            called, statements = list(dict.fromkeys([subject, bare])), [*defined, *statements]
        else:
            called, statements = called or [subject], [*statements, *defined]
    weights |= dict.fromkeys(map(name_key, called[:1]), _DEFINED)
    return Opening(statements, called, weights, sentence)


def _qualifier(title: str, bare: str) -> list[Statement]:
    """Of "Mercury (planet)" and "Dust (2007 album)"."""
    found = _TYPE_IN_TITLE.search(title)
    if not found or not kinds_of(found[1])[0]:
        return []
    return [Statement(bare, True, (found[1],), _SURE, "title", title)]


def _defined_subject(sentence: str, title: str, names: set[str]) -> str:
    """What the first sentence may define: the name that opens it, or else the title."""
    subject = _SUBJECT_END.split(sentence, maxsplit=1)[0].strip('"')
    words = subject.split()
    is_named = name_key(subject) in names or (
        1 < len(words) <= _LONGEST_TITLE
        and words[-1][0].isupper()
        and not _SMALL_WORDS.search(subject)
    )
    if is_named and subject[:1].isupper():
        return subject if _DEFINES.search(sentence) or _shares_words(title, subject) else ""
    return title if title and f" {name_key(title)} " in f" {name_key(sentence)} " else ""


def _shares_words(title: str, subject: str) -> bool:
    """As Bill Clinton does with William Jefferson Clinton, but no headline with anything."""
    if name_key(title) == name_key(subject):
        return True
    shared = set(name_key(title).split()).intersection(name_key(subject).split()) - {"of", "the"}
    is_name = title.count(" ") < _LONGEST_TITLE and not _SMALL_WORDS.search(title)
    return is_name and 2 * len(shared) >= len(title.split())


def with_subject(weight: float, other: float) -> float:
    """Two weights of one referent. A headline's name that opens the text is likelier still."""
    return _HEADLINED_SUBJECT if {weight, other} == {_HEADLINED, _SUBJECT} else max(weight, other)


def _names_in(title: str, names: set[str]) -> list[str]:
    """The longest runs of a headline's words that are names in the text."""
    found, parts, at = [], name_key(title.replace("'s ", " ")).split(), 0
    while at < len(parts):
        runs = (" ".join(parts[at : at + size]) for size in range(_LONGEST_TITLE, 0, -1))
        run = next((each for each in runs if each in names), "")
        found += [run] if run else []
        at += run.count(" ") + 1
    return found


def _first_names(analysis: Analysis) -> list[tuple[str, bool]]:
    """The first sentence's names, and whether each is its subject."""
    phrases, found, has_subject = analysis.phrases, [], False
    tags = [TAGS[tag] for tag in analysis.tag[: analysis.sentence_start[1]].tolist()]
    verb = next((n for n, tag in enumerate(tags) if tag in ("VBD", "VBZ", "VBP", "MD")), 0)
    for phrase in range(int(phrases.head.searchsorted(len(tags)))):
        key = name_key(analysis.lexicon.spellings[phrases.term[phrase]])
        if not phrases.is_name[phrase] or _DATE.fullmatch(key):
            continue
        start, head = int(phrases.start[phrase]), int(phrases.head[phrase])
        is_free = not start or tags[start - 1] not in ("IN", "TO")
        is_free &= phrases.determiner[phrase] != Determiner.INDEFINITE
        is_subject = head < verb and is_free and tags[head + 1][:2] not in ("PO", "NN")
        found.append((key, is_subject and not has_subject))
        has_subject |= is_subject
    return found


def _definition(analysis: Analysis, subject: str) -> list[Statement]:
    """The opening is read as an encyclopedia's would be."""
    article = Document("", subject, analysis.documents[0].text, encyclopedic=True)
    topic = next(find_topics(replace(analysis, documents=[article])), None)
    if not topic or not topic.types:
        return []
    # "A singer and actor" is both, but "a car and van maker" is no car.
    is_person = kinds_of(topic.types[0])[0] == Kind.PERSON
    listed = [n for n in topic.listed if is_person == (kinds_of(n.split()[-1])[0] == Kind.PERSON)]
    nouns = tuple(dict.fromkeys(noun.lower() for noun in (*topic.types, *listed)))
    sentence = analysis.sentences[0]
    first = Statement(subject, topic.is_name, nouns, _SURE, "first sentence", sentence)
    later = (
        Statement(subject, topic.is_name, (noun,), _LATER, "opening", each)
        for noun in topic.later_types
        for each in analysis.sentences[1:3]
        if noun in each
    )
    return [with_details(first, topic), *later]
