"""Examples with known answers: a repeated name or noun is replaced by a description of it.

Parses are edited and not made again, so a description stands just where the name stood.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from coref_features.mentions import Mention
from coref_features.resolver.descriptions.phrases import modifiers_of
from coref_features.resolver.document import Document, ParsedDocument, Span, Token
from coref_features.resolver.parsing import parser
from coref_features.service import FeatureService
from extractors.english.countries import COUNTRY_OF_ADJECTIVE
from kb.knowledge_base import KnowledgeBase
from training.descriptions.examples import Example

_PLACES = frozenset(["nsubj", "nsubjpass", "dobj", "pobj", "poss"])
_REACH = 2  # sentences from the name to its repeat
_PEOPLE = 0.25  # the share of repeated people that is kept: they would be most of the examples
_TAGS = ("ORG", "PERSON", "GPE", "PRODUCT", "")
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
_ENDINGS = ("n", "x", "r", "l", "th", "nt", "ra", "sk", "m", "via")
_NOTES = (
    "{name} is {a} {noun}.",
    "{name} is {a} {noun} that opened last year.",
    "They spoke of {name}, {a} {noun}, at length.",
    "The {noun} {name} was praised.",
    "Their {noun}, {name}, is well known.",
)
_ADJECTIVES = {country: word.title() for word, country in reversed(COUNTRY_OF_ADJECTIVE.items())}


class _Word(NamedTuple):
    text: str
    tag: str
    dep: str
    entity: str = ""


def invented_names(nouns: Sequence[str], count: int, rng: random.Random) -> dict[str, str]:
    """Each name, and the noun for what it is."""
    names = ("".join(rng.choices(_SYLLABLES, k=2)) + rng.choice(_ENDINGS) for _ in range(count))
    return {name.title(): rng.choice(nouns) for name in names}


def notes_on(names: Mapping[str, str], rng: random.Random) -> Iterator[str]:
    for name, noun in names.items():
        yield rng.choice(_NOTES).format(name=name, noun=noun, a="an" if noun[0] in "aeiou" else "a")


class Substituter:
    """`nouns` counts the nouns of real descriptions, so that the made ones sound like them."""

    def __init__(
        self,
        kb: KnowledgeBase,
        nouns: Counter[str],
        invented: Mapping[str, str],
        rng: random.Random,
    ) -> None:
        self._kb, self._service = kb, FeatureService(kb)
        self._nouns, self._invented, self._rng = nouns, invented, rng

    def described_name(self, parsed: ParsedDocument) -> Example | None:
        """The type may come from a sentence that the example then lacks."""
        for earlier, repeat in self._repeats(parsed, "NNP")[:2]:
            name = Mention(_name(earlier), entity_type=earlier.entity or None)
            [entity] = self._service.entities([[name]], text=parsed.document.text)
            if entity.types and (noun := self._noun_for(name, entity.types, parsed.document.text)):
                country = entity.countries[0] if entity.countries else None
                is_national = earlier.entity in ("ORG", "PERSON") and self._rng.random() < 0.3
                adjective = _ADJECTIVES.get(country) if is_national and country else None
                return self._example(parsed, earlier, repeat, noun, adjective)
        return None

    def described_noun(self, parsed: ParsedDocument) -> Example | None:
        used = {token.lemma for token in parsed.tokens}
        for earlier, repeat in self._repeats(parsed, "NN")[:3]:
            kinds = [
                f.other for f in self._kb.hypernyms(repeat.lemma, limit=3) if f.confidence > 0.9
            ]
            if kinds := [kind for kind in kinds if kind.isalpha() and kind not in used]:
                return self._example(parsed, earlier, repeat, kinds[0])
        return None

    def invented(self, parsed: ParsedDocument) -> Example | None:
        """All names are invented, and only a note says what each is. In some, none fits."""
        if not (repeats := self._repeats(parsed, "NNP")):
            return None
        earlier, repeat = repeats[0]
        heads = sorted({token.text for token in parsed.tokens if _heads_name(token)})
        names = dict(zip(heads, self._rng.sample(sorted(self._invented), len(heads)), strict=True))
        tags = {head: self._rng.choice(_TAGS) for head in heads if self._rng.random() < 0.7}
        renamed = {
            token: [_Word(names[token.text], "NNP", token.dep, tags.get(token.text, token.entity))]
            for token in parsed.tokens
            if _heads_name(token)
        }
        noun = self._invented[names[repeat.text]]
        if self._rng.random() < 0.8:
            return self._example(parsed, earlier, repeat, noun, renamed=renamed)
        others = set(self._invented.values()) - {self._invented[name] for name in names.values()}
        noun = self._rng.choice(sorted(others))
        example = self._example(parsed, earlier, repeat, noun, renamed=renamed)
        return example and Example(example.parsed, dict.fromkeys(example.answers, ()))

    def _repeats(self, parsed: ParsedDocument, tag: str) -> list[tuple[Token, Token]]:
        """Each with the use before it. Those that are subjects come first, as descriptions do."""
        last: dict[str, Token] = {}
        found = []
        for token in parsed.tokens:
            if token.tag != tag or token.dep == "compound" or token.entity in ("DATE", "TIME"):
                continue
            earlier = last.get(token.text)
            is_near = earlier and 0 < token.sentence - earlier.sentence <= _REACH
            is_kept = token.entity != "PERSON" or self._rng.random() < _PEOPLE
            if earlier and is_near and is_kept and _is_replaceable(token):
                found.append((earlier, token))
            last[token.text] = token
        return sorted(
            found, key=lambda each: self._rng.random() - each[1].dep.startswith("nsubj") / 2
        )

    def _noun_for(self, name: Mention, types: Sequence[str], text: str) -> str | None:
        if self._rng.random() < 0.5:
            noun = self._rng.choice(types[:2]).rpartition(" ")[2]
            return noun if noun.isalpha() and noun.islower() else None
        nouns = [noun for noun, _ in self._nouns.most_common(80)]
        asked = [name, *(Mention(f"the {n}", head=n, lemma=n, kind="nominal") for n in nouns)]
        pairs = [(0, n + 1) for n in range(len(nouns))]
        fits = self._service.document_features(asked, pairs, groups=["entity"], text=text)
        nouns = [n for n, fit in zip(nouns, fits["entity_instance_of"], strict=True) if fit > 0.7]
        return (
            self._rng.choices(nouns, [self._nouns[n] ** 0.5 for n in nouns])[0] if nouns else None
        )

    def _example(
        self,
        parsed: ParsedDocument,
        earlier: Token,
        repeat: Token,
        noun: str,
        adjective: str | None = None,
        renamed: Mapping[Token, list[_Word]] | None = None,
    ) -> Example | None:
        """The passage starts where the text does, or shortly before the earlier mention."""
        sentences = parsed.document.sentences
        first = self._rng.choice([max(earlier.sentence - n, 0) for n in (0, 0, 1, 6)])
        last = min(repeat.sentence + (self._rng.random() < 0.3), len(sentences) - 1)
        opens = repeat.left == sentences[repeat.sentence].start
        words = [_Word("The" if opens else "the", "DT", "det"), _Word(noun, "NN", repeat.dep)]
        if adjective:
            words.insert(1, _Word(adjective, "JJ", "amod", "NORP"))
        edits = {**(renamed or {}), repeat: words}
        edited, places = _edited(parsed, range(first, last + 1), edits)
        if earlier not in places or repeat not in places:
            return None
        return Example(edited, {places[repeat]: (places[earlier],)})


def _heads_name(token: Token) -> bool:
    is_part = token.dep == "compound" and token.head is not None and token.head.tag[:3] == "NNP"
    return token.tag == "NNP" and not is_part and token.entity not in ("DATE", "TIME")


def _name(head: Token) -> str:
    return " ".join(token.text for token in (*modifiers_of(head), head) if token.tag[:3] == "NNP")


def _is_replaceable(head: Token) -> bool:
    is_simple = all(child.dep in ("det", "compound", "case") for child in head.children)
    opener = head.child("det")
    return head.dep in _PLACES and is_simple and (not opener or opener.lower == "the")


def _edited(
    parsed: ParsedDocument, sentences: range, edits: Mapping[Token, list[_Word]]
) -> tuple[ParsedDocument, dict[Token, int]]:
    """Those sentences, with each edited head and its name's other words replaced.

    Also where each token, or the last word that replaced it, now is.
    """
    document = parsed.document
    dropped = {t for head in edits for t in modifiers_of(head) if t.tag[:2] == "NN"}
    dropped |= {c for head in edits for c in head.children if c.dep == "det"}
    start, end = document.sentences[sentences[0]].start, document.sentences[sentences[-1]].end
    text, offsets, sources = "", [], []
    places: dict[Token, int] = {}
    gap = None
    for token in parsed.tokens[start:end]:
        if gap is None:
            before = document.offsets[token.index - 1][1]
            gap = document.text[before : document.offsets[token.index][0]] if text else ""
        if token in dropped:
            continue
        for word in edits.get(token) or [_Word(token.text, token.tag, token.dep, token.entity)]:
            text += gap + word.text
            offsets.append((len(text) - len(word.text), len(text)))
            sources.append((token, word))
            gap = " "
        places[token], gap = len(sources) - 1, None
    rows = []
    by_sentence = defaultdict(list)
    for n, (token, word) in enumerate(sources):
        above = next((places[t] for t in token.ancestors() if t in places), n)
        head = above if n == places[token] else places[token]
        lemma, begins = (word.text, True) if token in edits else (token.lemma, token.starts_entity)
        rows.append(
            parser.Row(lemma, word.tag, word.dep, head, word.entity, begins and bool(word.entity))
        )
        by_sentence[token.sentence].append(n)
    spans = tuple(Span(each[0], each[-1] + 1) for each in by_sentence.values())
    return parser.assemble(Document(document.id, text, tuple(offsets), spans), rows), places
