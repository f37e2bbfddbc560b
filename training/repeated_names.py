"""Make model-labelled pronoun examples from unlabelled text, after Kocijan et al.'s WikiCREM.

python -m training.repeated_names --count 1500 --output repeated-names.jsonl

Where a passage names two people of one gender and then repeats a name, the repeat becomes a
pronoun, whose referent is thus known. Half of the examples are feminine, and in half of each
gender the answer is the nearest name. Other mentions are not labelled, so each line is `partial`.
"""

import argparse
import bz2
import html
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from coref_features.resolver.parsing.spacy_model import load_model
from extractors.base.errors import CorefkbError, InputError
from extractors.english.abbreviations import ABBREVIATIONS, SENTENCE_OPENERS
from extractors.english.gendered_words import FEMININE_FORMS, GENDERED_WORDS, PRONOUN_FORMS
from extractors.english.pronouns import PRONOUNS
from extractors.english.wordlists import DESIGNATORS, HONORIFICS, MONTHS, TITLES
from kb.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

FEWEST_WORDS, MOST_WORDS, MOST_SENTENCES = 25, 70, 3
MOST_FROM_AN_ARTICLE = 40
SURE = 0.85  # the share of a first name's pronouns that settles its gender
COMMON = 200  # first names, and surnames, to rename people with

_CAPITALISED = re.compile(r"\b[A-Z][\w-]*(?: (?:[A-Z]\. )*[A-Z][\w-]*)*")
_SENTENCE_END = re.compile(r"(\w*)[.!?]\"? (?=[A-Z])")
_WORD = re.compile(r"\w+")
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")
# What is left where the extractor dropped a template.
_UNTIDY = re.compile(r"[\[\]]|\(\W| [,.;]|  |\d[a-z]{3}|\d{6}|^[a-z]")
_PRONOUN = {
    gender: re.compile(
        rf"\b(?:{'|'.join(f for f, p in PRONOUNS.items() if p.gender == gender)})\b", re.I
    )
    for gender in PRONOUN_FORMS
}
_NO_FIRST_NAMES = TITLES | HONORIFICS | GENDERED_WORDS | set(PRONOUNS)
_NO_SURNAMES = DESIGNATORS | TITLES | MONTHS
_SUBJECTS = ("nsubj", "nsubjpass")
_OBJECTS = ("dobj", "dative", "pobj")


class Person(NamedTuple):
    first_name: str
    surname: str  # empty for one who goes by a first name, as monarchs do
    gender: str

    @property
    def short_name(self) -> str:
        return self.surname or self.first_name


class Name(NamedTuple):
    start: int
    end: int
    person: Person


@dataclass(frozen=True)
class Passage:
    id: str
    text: str
    names: tuple[Name, ...]  # those of the repeat's gender, in order
    place: int  # of the repeat, among the names

    @property
    def repeat(self) -> Name:
        return self.names[self.place]

    @property
    def answer_is_nearest(self) -> bool:
        return self.names[self.place - 1].person == self.repeat.person


def read_articles(folder: Path) -> Iterator[tuple[str, str]]:
    """Titles and texts of whole articles. The copy of Wikinews has lost its linked names."""
    paths = sorted(folder.glob("enwiki-linked/*.bz2"))
    if not paths:
        raise InputError(f"{folder} has no enwiki-linked/*.bz2. Name the data folder with --data.")
    for path in paths:
        for page in bz2.decompress(path.read_bytes()).decode().split("</doc>")[:-1]:
            title, _, text = html.unescape(re.sub(r"<[^>]*>", "", page)).strip().partition("\n")
            yield title, text


def gender_by_first_name(knowledge: KnowledgeBase) -> Callable[[str], str | None]:
    @cache
    def gender_of(first_name: str) -> str | None:
        if not _NO_FIRST_NAMES.isdisjoint(first_name.lower().split("-")):
            return None
        profile = knowledge.profile(first_name)
        if profile.surname:
            return None
        return next((g for g in PRONOUN_FORMS if (getattr(profile, g) or 0) >= SURE), None)

    return gender_of


def find_people(text: str, gender_of: Callable[[str], str | None]) -> dict[str, Person]:
    """An article's people by their short names, except any name that two of them share."""
    runs = Counter(tuple(run.split()) for run in _CAPITALISED.findall(text))
    bearers: dict[str, set[Person]] = {}
    for *before, last in runs:
        if before and last.istitle() and len(last) > 2 and last.lower() not in _NO_SURNAMES:
            first_name = next(filter(gender_of, before[-3:]), None)
            if first_name and (gender := gender_of(first_name)):
                bearers.setdefault(last, set()).add(Person(first_name, last, gender))
    for (word, *more), times in runs.items():
        if not more and times >= 3 and word not in bearers and (gender := gender_of(word)):
            bearers[word] = {Person(word, "", gender)}
    return {name: found.pop() for name, found in bearers.items() if len(found) == 1}


def find_passages(title: str, text: str, people: dict[str, Person]) -> Iterator[Passage]:
    """At most one for each sentence, which ends it. Nothing is parsed yet."""
    for line, paragraph in enumerate(text.split("\n")):
        names = list(_names(paragraph, people))
        if not 2 <= len({name.person for name in names}) < len(names):
            continue
        sentences = list(_sentences(paragraph))
        for number, (_, end) in enumerate(sentences):
            starts = [start for start, _ in sentences[: number + 1][-MOST_SENTENCES:]]
            if found := next(_passages(paragraph[:end], starts, names), None):
                yield Passage(f"{title}/{line}/{number}", *found)


def _sentences(paragraph: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _SENTENCE_END.finditer(paragraph):
        if end[1] not in ABBREVIATIONS and not (len(end[1]) == 1 and end[1].isupper()):
            yield start, end.end() - 1
            start = end.end()
    yield start, len(paragraph)


def _passages(
    text: str, starts: Sequence[int], names: Sequence[Name]
) -> Iterator[tuple[str, tuple[Name, ...], int]]:
    """The ways to cut a passage whose repeat is in the text's last sentence, shortest first."""
    for start in reversed(starts):
        passage = text[start:]
        if not FEWEST_WORDS <= passage.count(" ") + 1 <= MOST_WORDS:
            continue
        inside = [Name(a - start, b - start, who) for a, b, who in names if start <= a < len(text)]
        # A reader looks no further back than the sentence before.
        before, last = starts[-2:][0] - start, starts[-1] - start
        for repeat in inside[2:]:
            alike = tuple(name for name in inside if name.person.gender == repeat.person.gender)
            place = alike.index(repeat)
            earlier, later = (
                {n.person for n in part} for part in (alike[:place], alike[place + 1 :])
            )
            if (
                repeat.start >= last
                and passage[repeat.start : repeat.end] == repeat.person.short_name
                and any(n.person == repeat.person and n.start >= before for n in alike[:place])
                # One who is named after the pronoun would hardly be its referent.
                and repeat.person not in later
                and 2 <= len(earlier - later) <= 4
                and _is_clean(passage, alike, repeat.start)
                # Two uses of "he" in a row would be read as one man.
                and not _PRONOUN[repeat.person.gender].search(passage, last, repeat.start)
            ):
                yield passage, alike, place


def _is_clean(text: str, names: Sequence[Name], repeat: int) -> bool:
    """Whole sentences, with the repeat outside quotations, and every use of each name found."""
    times = Counter(name.person.short_name for name in names)
    return (
        text.endswith((".", '."'))
        and not _UNTIDY.search(text)
        and text.count('"') % 2 == text.count('"', 0, repeat) % 2 == 0
        and all(text.count(name) == found for name, found in times.items())
        and not any(p.search(text, 0, names[0].start) for p in _PRONOUN.values())
    )


def _names(text: str, people: dict[str, Person]) -> Iterator[Name]:
    """A name starts at its first name, or else is the short name alone."""
    for run in _CAPITALISED.finditer(text):
        *before, last = run[0].split()
        if person := people.get(last):
            if person.first_name in before:
                yield Name(run.start() + run[0].index(person.first_name), run.end(), person)
            elif all(word in SENTENCE_OPENERS or word.lower() in TITLES for word in before):
                yield Name(run.end() - len(last), run.end(), person)


def pronoun_case(passage: Passage, doc: "Doc") -> int | None:
    """Which of `PRONOUN_FORMS` can stand for the repeat, if any can and a reader could tell."""
    names = passage.names[: passage.place + 1]
    spans = [doc.char_span(name.start, name.end) for name in names]
    heads = [span[-1] for span in spans if span is not None]
    if len(heads) < len(spans):
        return None
    *earlier, repeat = heads
    free = {n.person for n, head in zip(names, earlier, strict=False) if _is_a_person_alone(head)}
    if passage.repeat.person not in free or len(free) < 2:
        return None
    if repeat.conjuncts or any(child.dep_ != "case" for child in repeat.children):
        return None
    # "The young Lee" and "General Lee" take no pronoun, whatever the parser makes of them.
    before = repeat.nbor(-1)
    if before.pos_ in ("DET", "ADJ") or before.lower_ in TITLES:
        return None
    # Under a subject that is the answer, a pronoun may have to be reflexive. Under a rival, it
    # either cannot mean the rival ("Lee met him") or is taken to ("Lee said that he won").
    above = set(repeat.ancestors)
    if any(head.dep_ in _SUBJECTS and head.head in above for head in earlier):
        return None
    if _POSSESSIVE.match(passage.text, passage.repeat.end):
        return 2 if repeat.dep_ == "poss" else None
    if repeat.dep_ in _SUBJECTS:
        return 0 if _has_tense(repeat.head) else None
    # "The death of him" and "a book by him" are not how it is said.
    governor = repeat.head.head if repeat.dep_ == "pobj" else repeat.head
    return 1 if repeat.dep_ in _OBJECTS and governor.pos_ == "VERB" else None


def _is_a_person_alone(head: "Token") -> bool:
    """Not "the Lee government", "the Lee" or "Lee and Hill"."""
    return (
        head.dep_ in (*_SUBJECTS, *_OBJECTS, "poss", "appos")
        and head.ent_type_ in ("PERSON", "ORG", "")
        and not head.conjuncts
        and not any(child.dep_ == "det" and child.i == head.i - 1 for child in head.children)
    )


def _has_tense(verb: "Token") -> bool:
    """The subject of "for Lee to win" or "with Lee leading" would not be "he"."""
    auxiliaries = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
    return any(word.tag_ in ("VBD", "VBZ", "MD") for word in (verb, *auxiliaries))


def feminine(passage: Passage, people: dict[Person, Person]) -> Passage:
    """The passage about men, with women's names and pronouns in place of theirs."""
    text, names, position = "", [], 0
    for start, end, old in passage.names:
        new = people[old]
        text += _with_feminine_pronouns(passage.text[position:start])
        is_full = passage.text[start:end] != old.short_name
        words = f"{new.first_name} {new.surname}" if is_full else new.short_name
        names.append(Name(len(text), len(text) + len(words), new))
        text += words
        position = end
        if possessive := _POSSESSIVE.match(passage.text, end):
            text += "'s"
            position = possessive.end()
    text += _with_feminine_pronouns(passage.text[position:])
    return replace(passage, text=text, names=tuple(names))


def _with_feminine_pronouns(text: str) -> str:
    def swapped(found: re.Match[str]) -> str:
        form = FEMININE_FORMS[found[0].lower()]
        return form.capitalize() if found[0].istitle() else form

    return _PRONOUN["masculine"].sub(swapped, text)


def example(passage: Passage, case: int) -> dict[str, Any]:
    """The answer's chain comes first, and ends with the pronoun."""
    start, end, answer = passage.repeat
    pronoun = PRONOUN_FORMS[answer.gender][case]
    if passage.text[:start].endswith((". ", "? ", "! ", '." ')):
        pronoun = pronoun.capitalize()
    possessive = _POSSESSIVE.match(passage.text, end)
    text = passage.text[:start] + pronoun + passage.text[possessive.end() if possessive else end :]
    new = Name(start, start + len(pronoun), answer)
    shift = len(text) - len(passage.text)
    later = [Name(a + shift, b + shift, who) for a, b, who in passage.names[passage.place + 1 :]]
    chains: dict[Person, list[dict[str, Any]]] = {answer: []}
    for first, last, person in (*passage.names[: passage.place], new, *later):
        chains.setdefault(person, []).append(
            {"start": first, "end": last, "text": text[first:last]}
        )
    return {"id": passage.id, "text": text, "partial": True, "chains": list(chains.values())}


class Renamer:
    """Turns men into women. Surnames change too, or "Churchill" would be "she"."""

    def __init__(self, people: Collection[Person], chance: random.Random) -> None:
        self._chance = chance
        self._first_names = _commonest(p.first_name for p in people if p.gender == "feminine")
        # A surname that many first names go with is no one person's.
        given = {person.first_name for person in people}
        self._surnames = _commonest(p.surname for p in people if p.surname not in given)

    def __call__(self, passage: Passage) -> Passage | None:
        text = passage.text
        if _PRONOUN["feminine"].search(text) or GENDERED_WORDS & set(_WORD.findall(text.lower())):
            return None
        men = list(dict.fromkeys(name.person for name in passage.names))
        pools = [[w for w in pool if w not in text] for pool in (self._first_names, self._surnames)]
        if min(map(len, pools)) < len(men):
            return None
        first_names, surnames = (self._chance.sample(pool, len(men)) for pool in pools)
        women = {
            man: Person(first_name, man.surname and surname, "feminine")
            for man, first_name, surname in zip(men, first_names, surnames, strict=True)
        }
        return feminine(passage, women)


def _commonest(words: Iterable[str]) -> list[str]:
    return [word for word, _ in Counter(sorted(filter(None, words))).most_common(COMMON)]


def collect(
    articles: Iterable[tuple[str, str]], gender_of: Callable[[str], str | None]
) -> tuple[list[Passage], set[Person]]:
    passages: list[Passage] = []
    everyone: set[Person] = set()
    for title, text in articles:
        people = find_people(text, gender_of)
        everyone.update(people.values())
        passages += islice(find_passages(title, text, people), MOST_FROM_AN_ARTICLE)
    return passages, everyone


def make_examples(
    passages: Sequence[Passage],
    people: Collection[Person],
    nlp: "Language",
    count: int,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """Up to `count` examples, with at most a quarter for each gender and place of the answer."""
    chance = random.Random(seed)
    rename = Renamer(people, chance)
    kinds = [(gender, nearest) for nearest in (True, False) for gender in PRONOUN_FORMS]
    wanted = Counter(kinds[number % len(kinds)] for number in range(count))
    shuffled = chance.sample(passages, len(passages))
    useful = (p for p in shuffled if any(wanted[g, p.answer_is_nearest] for g in PRONOUN_FORMS))
    examples = []
    for doc, passage in nlp.pipe(((p.text, p) for p in useful), as_tuples=True, batch_size=32):
        if (case := pronoun_case(passage, doc)) is None:
            continue
        nearest = passage.answer_is_nearest
        lacks_women = wanted["feminine", nearest] >= max(wanted["masculine", nearest], 1)
        if lacks_women and passage.repeat.person.gender == "masculine":
            passage = rename(passage) or passage
        if wanted[kind := (passage.repeat.person.gender, nearest)]:
            wanted[kind] -= 1
            examples.append(example(passage, case))
    chance.shuffle(examples)
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--count", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    try:
        with KnowledgeBase() as knowledge, arguments.output.open("w", encoding="utf-8") as file:
            articles = read_articles(arguments.data / "more-text")
            passages, people = collect(articles, gender_by_first_name(knowledge))
            examples = make_examples(
                passages, people, load_model(), arguments.count, arguments.seed
            )
            file.writelines(json.dumps(each, ensure_ascii=False) + "\n" for each in examples)
    except CorefkbError as error:
        parser.exit(error.exit_code, f"{error}\n")
    except OSError as error:
        parser.exit(1, f"{error}\n")
    print(f"Wrote {arguments.output}: {len(examples):,} of {arguments.count:,} examples.")


if __name__ == "__main__":
    main()
