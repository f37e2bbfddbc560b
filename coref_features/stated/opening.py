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
_QUALIFIER = re.compile(r" \(.*|, .*")
_SUBJECT_END = re.compile(r" ?[(\[,]| (?:is|was|are|were|or) ")
_DEFINES = re.compile(r" (?:is|was|are|were) (?:an?|the|one) ")
_SMALL_WORDS = re.compile(r"\b[a-z]{5,}\b")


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
    bare = _QUALIFIER.sub("", title)
    weights = dict.fromkeys(_names_in(title, names), _HEADLINED)
    if name_key(bare) in names:
        weights[name_key(bare)] = _DEFINED
    if not analysis.sentences:
        return Opening([], [], weights)
    for key, is_subject in _first_names(analysis):
        weight = _SUBJECT if is_subject else _IN_OPENING
        weights[key] = max(weight, weights.get(key, 0))
    sentence = analysis.sentences[0]
    subject = _SUBJECT_END.split(sentence, maxsplit=1)[0].strip('"')
    is_titled = bool(set(name_key(bare).split()) & set(name_key(subject).split()) - {"of", "the"})
    is_titled &= not _SMALL_WORDS.search(bare) or name_key(bare) in name_key(sentence)
    is_named = subject[:1].isupper() and name_key(subject) in names
    is_named |= (
        " " in subject
        and subject[:1].isupper()
        and not _SMALL_WORDS.search(subject)
        and (subject.rpartition(" ")[2][:1].isupper())
    )
    if not _DEFINES.search(sentence) or not (is_titled or is_named):
        return Opening([], [], weights, sentence)
    if subject.count(" ") >= _LONGEST_TITLE or not (
        is_named or name_key(subject) == name_key(bare)
    ):
        subject = bare
    statements = _definition(analysis, subject)
    called = [subject, bare] if is_titled and bare.count(" ") < _LONGEST_TITLE else [subject]
    if not statements:
        return Opening([], [], weights, sentence)
    return Opening(statements, called, weights | {name_key(subject): _DEFINED}, sentence)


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
        if not phrases.is_name[phrase] or key in MONTHS or key in WEEKDAYS:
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
