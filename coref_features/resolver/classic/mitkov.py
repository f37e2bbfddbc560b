"""Mitkov 1998: add up the antecedent indicators of each candidate within two sentences."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from coref_features.resolver.classic.discourse import Discourse, Proposal
from coref_features.resolver.document import Kind, Mention, Reason, Role, Token
from coref_features.resolver.parsing import syntax
from extractors.english.anaphora import (
    DEFINITE_DETERMINERS,
    INDICATING_VERBS,
    MORE_INDICATING_VERBS,
)

_SENTENCES_BACK = 2
_TERMS = 10
_LONGEST_HEADING = 12
_INDICATING_VERBS = INDICATING_VERBS | MORE_INDICATING_VERBS
_TIE_BREAKERS = ("immediate reference", "collocation", "indicating verb")


def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
    candidates = discourse.candidates(pronoun)
    near = [m for m in candidates if pronoun.sentence - m.sentence <= _SENTENCES_BACK]
    scores = discourse.shared(Indicators).of(pronoun, near or candidates)

    def standing(mention: Mention) -> tuple[int, ...]:
        indicators = scores[mention]
        return (
            sum(indicators.values()),
            *map(indicators.__getitem__, _TIE_BREAKERS),
            mention.head.index,
        )

    for mention in sorted(scores, key=standing, reverse=True):
        yield Proposal(mention, tuple(Reason(*item) for item in scores[mention].items() if item[1]))


class Indicators:
    """What the indicators need to know of the whole document."""

    def __init__(self, discourse: Discourse) -> None:
        self.discourse = discourse
        nouns = Counter(m.head.lemma for m in discourse.mentions if syntax.is_noun(m.head))
        self.terms = {lemma for lemma, count in nouns.most_common(_TERMS) if count > 1}
        self.collocations = Counter(map(_collocation, discourse.mentions))
        self.headings = [n for n in range(len(discourse.sentences)) if self._is_heading(n)]

    def of(self, pronoun: Mention, candidates: list[Mention]) -> dict[Mention, dict[str, int]]:
        discourse = self.discourse
        paragraph = discourse.paragraphs[pronoun.sentence]
        earlier = [
            m for m in discourse.before(pronoun) if discourse.paragraphs[m.sentence] == paragraph
        ]
        repeats = Counter(map(self._identity, earlier))
        heading = self._heading_words(pronoun.sentence)
        return {
            m: {
                "indefinite": -_is_indefinite(m),
                "first in its sentence": int(discourse.sentences[m.sentence][0] is m),
                "indicating verb": int(m.role is Role.OBJECT and _verb(m) in _INDICATING_VERBS),
                "reiteration": min(max(repeats[self._identity(m)] - 1, 0), 2),
                "in the heading": int(m.head.lemma.lower() in heading),
                "prepositional": -(m.role is Role.OBLIQUE),
                "collocation": 2 * self._collocates(m, pronoun),
                "immediate reference": 2 * _is_immediate(m, pronoun),
                "distance": min(max(2 - (pronoun.sentence - m.sentence), -1), 2),
                "term": int(m.head.lemma in self.terms),
            }
            for m in candidates
        }

    def _identity(self, mention: Mention) -> str:
        """A resolved pronoun repeats the noun that it stands for."""
        return self.discourse.mentions[self.discourse.entity(mention)].head.lemma

    def _collocates(self, candidate: Mention, pronoun: Mention) -> bool:
        """Somewhere in the document, its noun has the pronoun's role with the pronoun's verb."""
        if pronoun.role not in (Role.SUBJECT, Role.OBJECT) or _verb(pronoun) in ("", "be", "have"):
            return False
        noun = candidate.kind is not Kind.PRONOUN
        return noun and (candidate.head.lemma, pronoun.role, _verb(pronoun)) in self.collocations

    def _is_heading(self, sentence: int) -> bool:
        tokens = self._tokens(sentence)
        finite = any(token.tag in ("VBZ", "VBD", "VBP", "MD") for token in tokens)
        return len(tokens) <= _LONGEST_HEADING and tokens[-1].text[-1].isalnum() and not finite

    def _heading_words(self, sentence: int) -> set[str]:
        latest = bisect_right(self.headings, sentence)
        tokens = self._tokens(self.headings[latest - 1]) if latest else []
        return {token.lemma.lower() for token in tokens if syntax.is_noun(token)}

    def _tokens(self, sentence: int) -> list[Token]:
        parsed = self.discourse.parsed
        return parsed.tokens[slice(*parsed.document.sentences[sentence])]


def _verb(mention: Mention) -> str:
    return mention.verb.lemma if mention.verb else ""


def _collocation(mention: Mention) -> tuple[str, Role, str]:
    return mention.head.lemma, mention.role, _verb(mention)


def _is_indefinite(mention: Mention) -> bool:
    return mention.kind is Kind.NOMINAL and mention.determiner not in DEFINITE_DETERMINERS


def _is_immediate(candidate: Mention, pronoun: Mention) -> bool:
    """As in "stand the printer up or lay it flat"."""
    objects = candidate.role is pronoun.role is Role.OBJECT
    if not objects or pronoun.verb is None:
        return False
    link = pronoun.verb.head if pronoun.verb.dep == "pcomp" else pronoun.verb
    return (
        link is not None and link.dep in ("conj", "advcl", "prep") and link.head is candidate.verb
    )
