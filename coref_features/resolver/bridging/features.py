"""An anaphor's possible anchors, and what the text alone says of each."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.classic import lappin_leass
from coref_features.resolver.document import (
    Chain,
    Kind,
    Mention,
    Number,
    ParsedDocument,
    ResolvedDocument,
    Role,
    Token,
)
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Indices
from coref_features.resolver.parsing import syntax
from extractors.english.anaphora import COMPARATIVE_MODIFIERS, PARTITIVES

_NEAREST = 30
_HORIZON = 250
_TOPICS = 5
_NAMESAKES = 3
_TIMES = ("DATE", "TIME")
_YEAR = re.compile(r"(1[0-9]|20)[0-9]{2}")
_PLACES = ("GPE", "LOC", "FAC")


class Setting:
    """A document's noun phrases, and the entities that coreference has made of them."""

    def __init__(
        self, parsed: ParsedDocument, phrases: list[Mention], chains: Sequence[Chain]
    ) -> None:
        self.parsed, self.phrases = parsed, phrases
        row_of = {mention.span: row for row, mention in enumerate(phrases)}
        # Each phrase's entity, as the row of its first mention, and the row that best describes it.
        self.entity = list(range(len(phrases)))
        self.description = list(range(len(phrases)))
        for chain in chains:
            rows = sorted(row_of[span] for span in chain if span in row_of)
            noun = None
            for row in rows:
                noun = row if phrases[row].kind in (Kind.NAME, Kind.NOMINAL) else noun
                self.entity[row], self.description[row] = rows[0], row if noun is None else noun
        self._salience = [sum(lappin_leass.factors(mention).values()) for mention in phrases]
        self._content = [
            {t.lemma.lower() for t in parsed.tokens[slice(*m.span)] if t.tag[:2] in ("NN", "JJ")}
            for m in phrases
        ]
        self._joined = Counter(map(_noun_and_owner, parsed.tokens))
        self._uses = Counter(m.head.lemma.lower() for m in phrases)
        self._traits = boosting.from_rows([_traits(parsed, mention) for mention in phrases])

    @classmethod
    def of(cls, resolution: ResolvedDocument) -> "Setting":
        phrases = noun_phrases(resolution.parsed, resolution.mentions.values())
        return cls(resolution.parsed, phrases, resolution.chains)

    def candidates(self, anaphors: Iterable[int]) -> tuple[Indices, Columns]:
        """Rows of (anchor, anaphor), nearest first, with one row for each entity."""
        found = [(pair, row) for anaphor in anaphors for pair, row in self._rows(anaphor)]
        pairs = np.array([pair for pair, _ in found], dtype=np.intp).reshape(-1, 2)
        if not found:
            return pairs, {}
        described = np.array(self.description)[pairs[:, 0]]
        anchor = boosting.select(self._traits, described, "anchor_")
        anchor |= {f"anchor_{name}": self._traits[name][pairs[:, 0]] for name in _OF_THE_MENTION}
        anaphor = boosting.select(self._traits, pairs[:, 1], "anaphor_")
        return pairs, boosting.from_rows([row for _, row in found]) | anchor | anaphor

    def _rows(self, anaphor: int) -> Iterable[tuple[tuple[int, int], dict[str, float]]]:
        phrases, mention = self.phrases, self.phrases[anaphor]
        latest: dict[int, int] = {}
        count: Counter[int] = Counter()
        salience: dict[int, float] = {}
        for row in range(anaphor - 1, max(anaphor - _HORIZON, -1), -1):
            entity = self.entity[row]
            if entity != self.entity[anaphor] and phrases[row].span.start < mention.span.start:
                latest.setdefault(entity, row)
                count[entity] += 1
                decay = 0.5 ** (mention.sentence - phrases[row].sentence)
                salience[entity] = salience.get(entity, 0.0) + self._salience[row] * decay
        lemma = mention.head.lemma.lower()
        namesakes = [
            e for e, row in latest.items() if lemma in self._content[self.description[row]]
        ]
        topics = [entity for entity, times in count.most_common(_TOPICS) if times > 1]
        chosen = {*list(latest)[:_NEAREST], *namesakes[:_NAMESAKES], *topics}
        for rank, (entity, row) in enumerate(latest.items()):
            if entity in chosen:
                standing = {"rank": rank, "mentions": count[entity], "salience": salience[entity]}
                yield (row, anaphor), standing | self._compare(row, anaphor)

    def _compare(self, row: int, anaphor: int) -> dict[str, float]:
        anchor, mention = self.phrases[row], self.phrases[anaphor]
        described = self.phrases[self.description[row]]
        theirs, ours = self._content[self.description[row]], self._content[anaphor]
        lemma, anchor_lemma = mention.head.lemma.lower(), described.head.lemma.lower()
        between = self.parsed.tokens[anchor.span.end : mention.span.start][:4]
        return {
            "sentences": mention.sentence - anchor.sentence,
            "words_between": max(mention.span.start - anchor.span.end, 0),
            "contains": anchor.span.end > mention.span.start,
            "above": anchor.head in mention.head.ancestors(),
            "conjoined": syntax.first_conjunct(anchor.head) is syntax.first_conjunct(mention.head),
            "same_verb": mention.verb is not None and anchor.verb is mention.verb,
            "same_role": anchor.role is mention.role,
            "same_head": anchor_lemma == lemma,
            "anchor_head_repeated": anchor_lemma in ours,
            "anaphor_head_repeated": lemma in theirs,
            "shared_words": len(theirs & ours),
            "same_type": bool(mention.head.entity) and described.head.entity == mention.head.entity,
            "introduces": any(t.lower in (":", "(", "including", "such", "like") for t in between),
            "joined_elsewhere": self._joined[lemma, anchor_lemma],
            "anchor_share": self._uses[anchor_lemma] / len(self.phrases),
            "in_first_sentence": self.phrases[self.entity[row]].sentence == 0,
        }


_OF_THE_MENTION = ("subject", "object", "oblique", "modifier", "embedded", "pronoun", "listed")


def _noun_and_owner(owner: Token) -> tuple[str, str] | None:
    """("roof", "house") for "the roof of the house", "the house's roof" and "the house roof"."""
    noun = owner.head
    if noun and owner.dep == "pobj" and noun.lower in ("of", "in"):
        noun = noun.head
    elif owner.dep not in ("poss", "compound"):
        return None
    return (noun.lemma.lower(), owner.lemma.lower()) if noun else None


def _traits(parsed: ParsedDocument, mention: Mention) -> dict[str, float]:
    head = mention.head
    before = parsed.tokens[mention.span.start : head.index + 1]
    sentence = parsed.tokens[slice(*parsed.document.sentences[head.sentence])][-1]
    after = {child.dep for child in head.children if head.index < child.index < mention.span.end}
    return {
        "pronoun": mention.kind in (Kind.PRONOUN, Kind.DEMONSTRATIVE),
        "speaker": mention.person < 3,
        "name": mention.kind is Kind.NAME,
        "plural": mention.number is Number.PLURAL,
        "coordination": mention.is_coordination,
        "definite": mention.determiner == "the",
        "demonstrative": mention.determiner in ("this", "that", "these", "those"),
        "indefinite": mention.determiner in ("a", "an"),
        "possessed": mention.determiner == "'s",
        "counted": any(token.tag == "CD" and token.entity == "CARDINAL" for token in before),
        "comparative": any(token.lower in COMPARATIVE_MODIFIERS for token in before),
        "picks": any(token.lower in PARTITIVES or token.tag == "JJS" for token in before),
        "postmodified": bool(after & {"prep", "relcl", "acl"}),
        "length": mention.span.end - mention.span.start,
        "person": head.entity == "PERSON",
        "place": head.entity in _PLACES,
        "time": head.entity in _TIMES,
        "year": any(_YEAR.fullmatch(token.text) for token in parsed.tokens[slice(*mention.span)]),
        "organisation": head.entity == "ORG",
        "subject": mention.role is Role.SUBJECT,
        "object": mention.role in (Role.OBJECT, Role.PREDICATE),
        "oblique": mention.role is Role.OBLIQUE,
        "modifier": mention.role is Role.MODIFIER,
        "embedded": lappin_leass.is_embedded(mention),
        "listed": head.dep in ("conj", "appos") or head.child("conj") is not None,
        "fragment": sentence.text not in (".", "?", "!", '"', "”"),
    }
