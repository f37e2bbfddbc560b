"""Named referents: is "she" or "the company" tied to the right name?

An anaphor is right if the first name of its predicted chain is a name of its gold chain. Mentions
are matched by their heads, so boundaries do not matter and "his wife, Dorothy" holds a name.
A name is a proper noun to the tagger, which leaves out some titles of works.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coref_features.resolver.document import Chain, ResolvedDocument, Span, Token
from extractors.english.descriptions import DESCRIPTION_OPENERS
from extractors.english.pronouns import PRONOUNS

PRONOUN, DESCRIPTION = "pronouns", "descriptions"
_LONGEST_DESCRIPTION = 4  # words, with the determiner


@dataclass(frozen=True)
class Referents:
    """Counts of anaphors that follow a name in their chain, and of those that are right."""

    gold: int = 0
    gold_right: int = 0
    predicted: int = 0
    predicted_right: int = 0

    @property
    def recall(self) -> float:
        return self.gold_right / max(self.gold, 1)

    @property
    def precision(self) -> float:
        return self.predicted_right / max(self.predicted, 1)

    def __add__(self, other: "Referents") -> "Referents":
        return Referents(*(count + getattr(other, name) for name, count in vars(self).items()))


class Key(NamedTuple):
    """A document's gold chains. With `labelled`, no mention outside those tokens counts."""

    chains: Sequence[Chain]
    labelled: Span | None = None


class _Phrase(NamedTuple):
    head: Token
    words: Sequence[Token]
    names: frozenset[Token]  # the heads of the names that it holds


def named_referents(found: Iterable[ResolvedDocument], keys: Iterable[Key]) -> dict[str, Referents]:
    """The counts for third-person pronouns and for descriptions, over all the documents."""
    totals = {PRONOUN: Referents(), DESCRIPTION: Referents()}
    for document, key in zip(found, keys, strict=True):
        tokens = document.parsed.tokens
        labelled = key.labelled or Span(0, len(tokens))
        gold = [_phrases(tokens, chain, labelled) for chain in key.chains]
        predicted = [_phrases(tokens, chain, labelled) for chain in document.chains]
        right = _rightly_named(gold, predicted)
        for kind, head in _anaphors(gold):
            totals[kind] += Referents(gold=1, gold_right=int(head in right))
        for kind, head in _anaphors(predicted):
            totals[kind] += Referents(predicted=1, predicted_right=int(head in right))
    return totals


def _phrases(tokens: Sequence[Token], chain: Chain, labelled: Span) -> list[_Phrase]:
    """Coordinations are left out, since "Lee and Hill" has the head of "Lee" but is no name."""
    phrases = []
    for start, end in sorted(chain):
        if labelled.start <= start and end <= labelled.end:
            words = tokens[start:end]
            # A span that the parse does not agree with has several roots.
            roots = [word for word in words if word.head not in words]
            head = max(roots, key=lambda word: (word.tag.startswith(("NN", "PRP")), word.index))
            children = [child for child in head.children if child in words]
            if all(child.dep != "conj" for child in children):
                # "Paris, Texas" is parsed as an apposition too.
                apposed = [c for c in children if c.dep == "appos" and head.entity != "GPE"]
                names = frozenset(w for w in (head, *apposed) if w.tag.startswith("NNP"))
                phrases.append(_Phrase(head, words, names))
    return phrases


def _rightly_named(gold: list[list[_Phrase]], predicted: list[list[_Phrase]]) -> set[Token]:
    """The heads of the mentions whose predicted chain has already begun with a right name."""
    gold_names: dict[Token, set[Token]] = {}
    for chain in gold:
        names = {name for phrase in chain for name in phrase.names}
        gold_names.update((phrase.head, names) for phrase in chain)
    right = set()
    for chain in predicted:
        first: frozenset[Token] = frozenset()
        for phrase in chain:
            if not first.isdisjoint(gold_names.get(phrase.head, ())):
                right.add(phrase.head)
            first = first or phrase.names
    return right


def _anaphors(chains: list[list[_Phrase]]) -> Iterator[tuple[str, Token]]:
    for chain in chains:
        name_words: set[str] = set()
        for phrase in chain:
            if phrase.names:
                name_words.update(w.lower for w in phrase.words if w.tag.startswith("NNP"))
            elif name_words and _is_third_person(phrase):
                yield PRONOUN, phrase.head
            elif name_words and _is_description(phrase) and phrase.head.lower not in name_words:
                yield DESCRIPTION, phrase.head


def _is_third_person(phrase: _Phrase) -> bool:
    pronoun = PRONOUNS.get(phrase.head.lower) if len(phrase.words) == 1 else None
    return pronoun is not None and pronoun.person == 3 and bool(pronoun.family)


def _is_description(phrase: _Phrase) -> bool:
    words = [word for word in phrase.words if word.tag != "POS"]
    return (
        phrase.head.tag in ("NN", "NNS")
        and words[0].lower in DESCRIPTION_OPENERS
        and len(words) <= _LONGEST_DESCRIPTION
    )
