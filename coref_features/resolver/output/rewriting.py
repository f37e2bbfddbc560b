"""The text with each third-person pronoun replaced by what it stands for.

Reflexives, "I", "we" and "you" stay, as does a pronoun whose replacement would be ungrammatical
or would change the meaning.
"""

from coref_features.resolver.document import (
    Chain,
    Kind,
    Mention,
    Number,
    ResolvedDocument,
    Span,
    Token,
)
from extractors.english.anaphora import CONTRACTIONS, INDEFINITE_DETERMINERS, QUANTIFIERS

_PERSONAL = frozenset({"he", "him", "she", "her", "it", "they", "them"})
_POSSESSIVE = frozenset({"his", "hers", "its", "their", "theirs"})
_CLAUSES = ("relcl", "acl", "appos", "advcl")


def rewrite(resolution: ResolvedDocument) -> str:
    """Everything but the pronouns, spacing included, is kept exactly."""
    return _Rewriter(resolution).between(0, len(resolution.document.text), None)


class _Rewriter:
    def __init__(self, resolution: ResolvedDocument) -> None:
        self.document = resolution.document
        self.tokens = resolution.parsed.tokens
        self.mentions = resolution.mentions
        # A pronoun's token index -> the mention that best names its referent.
        self.referents: dict[int, Mention] = {}
        for chain in resolution.chains:
            if best := self._representative(chain):
                self.referents |= {
                    span.start: best
                    for span in chain
                    if span.end - span.start == 1 and self._replaceable(span.start, best)
                }

    def between(
        self, start: int, end: int, span: Span | None, naming: tuple[Mention, ...] = ()
    ) -> str:
        """Characters `start` to `end`, rewritten. `naming` guards against circular names."""
        pieces = []
        for index in range(*span) if span else sorted(self.referents):
            referent = self.referents.get(index)
            if referent and referent not in naming:
                replacement, last = self._replacement(index, (*naming, referent))
                pieces += [self.document.text[start : self.document.offsets[index][0]], replacement]
                start = self.document.offsets[last][1]
        return "".join([*pieces, self.document.text[start:end]])

    def _representative(self, chain: Chain) -> Mention | None:
        """The first name, or else the first description."""
        mentions = [self.mentions[span] for span in chain if span in self.mentions]
        nouns = [mention for mention in mentions if mention.kind in (Kind.NAME, Kind.NOMINAL)]
        return min(nouns, key=lambda mention: mention.kind, default=None)

    def _replaceable(self, index: int, referent: Mention) -> bool:
        token = self.tokens[index]
        core = self._core(referent)
        if token.lower not in _PERSONAL | _POSSESSIVE or core.start <= index < core.end:
            return False
        # "No student forgot his book" is about no one student, so "his" has no name to take.
        if {referent.determiner, referent.head.lower} & QUANTIFIERS:
            return False
        following = self.tokens[index + 1 : index + 2]
        if token.lower == "them" and following and following[0].lower in ("all", "both"):
            return False
        # "Alex said they are late" must not become "Alex are late".
        if token.lower == "they" and referent.number is Number.SINGULAR and token.head:
            verb = token.head.child("aux", "auxpass") or token.head
            return verb.tag != "VBP" and verb.lower != "were"
        return True

    def _replacement(self, index: int, naming: tuple[Mention, ...]) -> tuple[str, int]:
        """The words for a pronoun, and the last token that they replace."""
        token, referent = self.tokens[index], naming[-1]
        name = self._name(naming)
        if token.text[0].isupper() and name.split()[0].islower():
            name = name[0].upper() + name[1:]
        if token.lower in _POSSESSIVE or (token.lower == "her" and token.tag == "PRP$"):
            plural = referent.number is Number.PLURAL and not referent.is_coordination
            return name + ("'" if plural and name.endswith("s") else "'s"), index
        if index + 1 < len(self.tokens) and (verb := _in_full(self.tokens[index + 1])):
            return f"{name} {verb}", index + 1
        return name, index

    def _name(self, naming: tuple[Mention, ...]) -> str:
        """How the last of `naming` reads in the middle of a later sentence."""
        core = self._core(naming[-1])
        name = self.between(*self.document.characters(core), core, naming).split()
        first, is_one_phrase = self.tokens[core.start], not naming[-1].is_coordination
        if is_one_phrase and first.lower in INDEFINITE_DETERMINERS and first.dep == "det":
            name[0] = "the"
        elif name[0].istitle() and self._capital_by_position(first):
            name[0] = name[0].lower()
        if is_one_phrase and first.dep == "nummod" and naming[-1].kind is Kind.NOMINAL:
            name.insert(0, "the")
        return " ".join(name)

    def _capital_by_position(self, token: Token) -> bool:
        if referent := self.referents.get(token.index):
            token = self.tokens[referent.span.start]
        if token.lower == "the":
            return True
        before = self.tokens[token.index - 1]
        opens = not token.index or before.sentence != token.sentence or not before.text.isalnum()
        return opens and not token.tag.startswith("NNP") and not token.entity and token.text != "I"

    def _core(self, mention: Mention) -> Span:
        """The mention without a trailing clause, aside, possessive ending or punctuation."""
        start, end = mention.span
        heads = [mention.head]
        for head in heads:
            heads += [child for child in head.children if child.dep == "conj" and child.index < end]
        last = max(heads, key=lambda token: token.index)
        for token in self.tokens[last.index + 1 : end]:
            if token.text in (",", "(") or (token.dep in _CLAUSES and token.left > last.index):
                end = min(end, max(token.left, last.index + 1))
        while end - 1 > last.index and self.tokens[end - 1].tag in ("POS", ",", ":", "."):
            end -= 1
        return Span(start, end)


def _in_full(token: Token) -> str | None:
    """A contracted verb spelt out, since "Tomas's" would read as a possessive."""
    contraction = token.lower.replace("’", "'")
    if contraction not in ("'s", "'d"):
        return CONTRACTIONS.get(contraction)
    verb = token.head
    perfect = (
        verb is not None
        and verb.tag == "VBN"
        and (token.dep == "aux" or verb.lower in ("been", "got") or bool(verb.child("dobj")))
    )
    if contraction == "'s":
        return "has" if perfect else "is"
    return "had" if perfect else "would"
