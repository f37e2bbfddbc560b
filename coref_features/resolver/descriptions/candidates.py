"""The earlier chains that each description may join, with what the text alone says of them.

A description has a bounded number of candidates, so time stays linear.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

import numpy as np

from coref_features.resolver.descriptions.phrases import Phrases, modifiers_of, name_of
from coref_features.resolver.document import Kind, Mention, Number, Role, Token
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Indices
from coref_features.resolver.mentions.features import HORIZON

_RECENT_NAMES = 32
_TOPICS = 6
_RECENT_NOUNS = 10
_NOUN_REACH = 2  # sentences
_DECAY = 0.85  # of salience, with each sentence
_SALIENCE = {Role.SUBJECT: 2.0, Role.POSSESSOR: 1.2, Role.OBJECT: 1.2, Role.MODIFIER: 0.5}
_SAID_OF_ANOTHER = (Role.PREDICATE, Role.APPOSITIVE, Role.MODIFIER)
_LOCATIVE = frozenset(["in", "at", "from", "to", "near", "across", "throughout", "into"])
_TAGS = {
    "person": ("PERSON",),
    "organisation": ("ORG",),
    "place": ("GPE", "LOC"),
    "facility": ("FAC",),
    "work": ("WORK_OF_ART", "PRODUCT", "EVENT", "LAW"),
}


class Candidates(NamedTuple):
    """A row for each description and candidate. The indices are among the phrases' mentions."""

    description: Indices
    chain: Indices
    # The chain's first name, and its latest before the description. For a noun, itself twice.
    first: Indices
    latest: Indices
    columns: Columns

    def keeping(self, rows: Indices) -> "Candidates":
        description, chain, first, latest = (each[rows] for each in self[:4])
        return Candidates(description, chain, first, latest, boosting.select(self.columns, rows))


@dataclass(eq=False)
class _Chain:
    """A chain as far as the text has been read."""

    id: int
    first: Mention
    last: Mention
    names: list[int] = field(default_factory=list)
    name_words: set[str] = field(default_factory=set)
    name_heads: set[str] = field(default_factory=set)
    # The nouns that are said of it, by apposition or predicate or before its name.
    nouns: set[str] = field(default_factory=set)
    pronouns: Counter[str] = field(default_factory=Counter)
    tags: Counter[str] = field(default_factory=Counter)
    size: int = 0
    subjects: int = 0
    last_subject: int = -99  # a sentence
    salience: float = 0.0
    opens_text: bool = False

    def salience_at(self, sentence: int) -> float:
        return self.salience * _DECAY ** min(sentence - self.last.sentence, 200)

    def add(self, row: int, mention: Mention) -> None:
        self.salience = self.salience_at(mention.sentence) + _SALIENCE.get(mention.role, 1.0)
        self.last = mention
        self.size += 1
        if mention.role is Role.SUBJECT:
            self.subjects += 1
            self.last_subject = mention.sentence
        if name := name_of(mention):
            self.names.append(row)
            words = [name, *modifiers_of(name)]
            self.name_words.update(word.lower for word in words if word.text[0].isupper())
            self.name_heads.add(name.lower)
            self.tags[name.entity] += 1
        elif mention.kind is Kind.PRONOUN:
            self.pronouns[mention.gender.name] += 1
        self.nouns.update(noun.lower for noun in _nouns_said_of(mention))


def candidates_of(phrases: Phrases) -> Candidates:
    ends, rows = [], []
    for each, row in _Reader(phrases).rows():
        ends.append(each)
        rows.append(row)
    description, chain, first, latest = np.array(ends, dtype=np.intp).reshape(-1, 4).T
    return Candidates(description, chain, first, latest, boosting.from_rows(rows))


class _Reader:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        self._chains: dict[int, _Chain] = {}
        self._named: dict[int, _Chain] = {}  # the latest last
        self._topics: list[_Chain] = []
        self._nouns: list[int] = []
        self._opening = _opening_subject(phrases)
        self._earlier = _earlier_uses(phrases)

    def rows(self) -> Iterator[tuple[tuple[int, int, int, int], dict[str, float]]]:
        descriptions = set(self._phrases.descriptions)
        for row, mention in enumerate(self._phrases.mentions):
            if row in descriptions:
                yield from self._rows_of(row, mention)
            self._note(row, mention)

    def _note(self, row: int, mention: Mention) -> None:
        id = self._phrases.chain[row]
        chain = self._chains.get(id) or self._chains.setdefault(id, _Chain(id, mention, mention))
        chain.add(row, mention)
        chain.opens_text |= mention.head is self._opening
        if chain.names:
            self._named.pop(id, None)
            self._named[id] = chain
            contenders = dict.fromkeys([*self._topics, chain])
            self._topics = nlargest(_TOPICS, contenders, key=lambda c: (c.opens_text, c.size))
        elif _is_singular_noun(mention) and mention.role not in _SAID_OF_ANOTHER:
            self._nouns.append(row)

    def _rows_of(
        self, row: int, description: Mention
    ) -> Iterator[tuple[tuple[int, int, int, int], dict[str, float]]]:
        mentions, earlier = self._phrases.mentions, self._earlier[description.head]
        own = {f"anaphor_{k}": v for k, v in _form(description, earlier, self._phrases).items()}
        recent = islice(reversed(self._named.values()), _RECENT_NAMES)
        options = [(c, c.names[0], c.names[-1]) for c in dict.fromkeys([*recent, *self._topics])]
        for noun in () if earlier else self._nouns[: -_RECENT_NOUNS - 1 : -1]:
            chain = self._chains[self._phrases.chain[noun]]
            if description.sentence - mentions[noun].sentence <= _NOUN_REACH and not chain.names:
                options.append((chain, noun, noun))
        for chain, first, latest in options:
            if mentions[latest].span.end <= description.span.start:
                columns = own | _prominence(chain, description) | _wording(chain, description)
                yield (row, chain.id, first, latest), columns


def _is_singular_noun(mention: Mention) -> bool:
    return mention.kind is Kind.NOMINAL and mention.number is Number.SINGULAR


def _form(description: Mention, earlier: list[Token], phrases: Phrases) -> dict[str, float]:
    head, governor = description.head, description.head.head
    modifiers = modifiers_of(head)
    after = {child.dep for child in head.children if child.index > head.index}
    first_opener = earlier[0].child("det", "poss") if earlier else None
    return {
        "is_demonstrative": description.determiner == "this",
        "modifiers": len(modifiers),
        "capital_modifier": any(word.text[0].isupper() for word in modifiers),
        "noun_modifier": any(word.tag == "NN" for word in modifiers),
        "is_restricted": not after.isdisjoint(["prep", "relcl", "acl"]),
        "is_coordinated": "conj" in after or head.dep == "conj",
        "is_subject": description.role is Role.SUBJECT,
        "is_object": description.role is Role.OBJECT,
        "is_possessor": description.role is Role.POSSESSOR,
        "follows_of": governor is not None and governor.lower == "of",
        "is_locative": governor is not None and governor.lower in _LOCATIVE,
        "starts_sentence": phrases.parsed.document.sentences[head.sentence].start == head.left,
        "is_quoted": head.quotation > 0,
        "earlier_uses": len(earlier),
        "earlier_use_sentences": head.sentence - earlier[-1].sentence if earlier else np.nan,
        # "A fire ... the fire" needs no name, unless "a fire" was said of one.
        "noun_introduced": any(map(_introduces, earlier)),
        "noun_first_definite": bool(first_opener and first_opener.lower == "the"),
    }


def _prominence(chain: _Chain, description: Mention) -> dict[str, float]:
    last, sentence = chain.last, description.sentence
    governor = last.head.head
    tag = max(chain.tags, key=chain.tags.__getitem__, default="")
    return {f"tagged_{name}": tag in tags for name, tags in _TAGS.items()} | {
        "is_named": bool(chain.names),
        "sentences": min(sentence - last.sentence, 30),
        "tokens": min(description.head.index - last.head.index, 600),
        "salience": chain.salience_at(sentence),
        "size": min(chain.size, 12),
        "subjects": min(chain.subjects, 6),
        "subject_sentences": min(sentence - chain.last_subject, 30),
        "opens_text": chain.opens_text,
        "first_sentence": min(chain.first.sentence, 6),
        "last_is_subject": last.role is Role.SUBJECT,
        "last_is_object": last.role is Role.OBJECT,
        "last_is_modifier": last.role is Role.MODIFIER,
        "last_is_apposed": last.role is Role.APPOSITIVE,
        "last_is_locative": governor is not None and governor.lower in _LOCATIVE,
        "last_is_plural": last.number is Number.PLURAL,
        "last_has_determiner": bool(last.determiner),
        "last_is_indefinite": last.determiner in ("a", "an"),
        "last_is_conjunct": last.head.dep == "conj" or bool(last.head.child("conj")),
        "shares_verb": last.verb is not None and last.verb is description.verb,
        "called_he_or_she": chain.pronouns["MASCULINE"] + chain.pronouns["FEMININE"] > 0,
        "called_it": chain.pronouns["NEUTER"] > 0,
    }


def _wording(chain: _Chain, description: Mention) -> dict[str, float]:
    noun = description.head.lower
    modifiers = [word.lower for word in modifiers_of(description.head)]
    return {
        "noun_heads_name": noun in chain.name_heads,
        "noun_in_name": noun in chain.name_words,
        "noun_said_of_it": noun in chain.nouns,
        "modifier_in_name": not chain.name_words.isdisjoint(modifiers),
    }


def _nouns_said_of(mention: Mention) -> Iterator[Token]:
    head = mention.head
    said = [head, *(child for child in head.children if child.dep in ("appos", "compound", "nmod"))]
    if head.head and head.dep == "appos":
        said.append(head.head)
    if head.head and head.dep == "nsubj" and head.head.lemma == "be":
        said += [child for child in head.head.children if child.dep == "attr"]
    said += [c for noun in said[1:] for c in noun.children if c.dep == "conj"]
    return (token for token in said if token.tag == "NN")


def _introduces(noun: Token) -> bool:
    """Whether it brings in a thing of its own, as "a fire" does, and no name's type."""
    opener = noun.child("det", "poss")
    is_argument = noun.dep in ("nsubj", "nsubjpass", "dobj", "pobj", "ROOT")
    return is_argument and not noun.child("appos") and not (opener and opener.lower == "the")


def _earlier_uses(phrases: Phrases) -> dict[Token, list[Token]]:
    """For each description, the last few uses of its noun."""
    heads = {phrases.mentions[row].head for row in phrases.descriptions}
    uses: dict[str, list[Token]] = defaultdict(list)
    found = {}
    for token in phrases.parsed.tokens:
        if token in heads:
            found[token] = [t for t in uses[token.lower][-6:] if token.index - t.index < HORIZON]
        if token.tag == "NN" and token.dep != "compound":
            uses[token.lower].append(token)
    return found


def _opening_subject(phrases: Phrases) -> Token | None:
    """The subject of the first whole sentence, which is often what the text is about."""
    tokens = phrases.parsed.tokens
    for start, end in phrases.parsed.document.sentences[:3]:
        root = next(token for token in tokens[start:end] if token.head is None)
        if tokens[end - 1].dep == "punct" and (subject := root.child("nsubj", "nsubjpass")):
            return subject
    return None
