"""What became of each anaphor, by type of mention.

An anaphor is any mention but the first of its chain. Its link is right when the mention just
before it in the response's chain belongs to its entity in the key.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from coref_features.resolver.document import Chain, Document, Span
from coref_features.resolver.metrics.counts import entities
from extractors.english.anaphora import INSIDE_NAMES

_PRONOUNS = {
    "he, she": "he him his himself she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves themself 'em",
    "I, we, you": "i me my mine myself we us our ours ourselves you your yours yourself yourselves",
    "this, that": "this that these those",
}
_PRONOUN_TYPE = {word: kind for kind, words in _PRONOUNS.items() for word in words.split()}
THIRD_PERSON = ("he, she", "it", "they")
TYPES = (*_PRONOUNS, "name", "nominal, same words", "nominal, other words")


@dataclass
class Outcomes:
    """`right`, `wrong`, `unlinked` and `missed` add up to the key's anaphors."""

    right: int = 0
    # Linked to something else.
    wrong: int = 0
    # In the response, but with nothing before it in its chain.
    unlinked: int = 0
    # Not in the response with these boundaries.
    missed: int = 0
    # Linked in the response, but no anaphor in the key.
    spurious: int = 0

    @property
    def anaphors(self) -> int:
        return self.right + self.wrong + self.unlinked + self.missed

    @property
    def linked(self) -> int:
        return self.right + self.wrong + self.spurious


def errors_by_type(
    documents: Iterable[Document],
    keys: Iterable[Sequence[Chain]],
    responses: Iterable[Sequence[Chain]],
) -> dict[str, Outcomes]:
    outcomes = {kind: Outcomes() for kind in TYPES}
    for document, key_chains, response_chains in zip(documents, keys, responses, strict=True):
        key = [sorted(chain) for chain in entities(key_chains)]
        response = [sorted(chain) for chain in entities(response_chains)]
        entity = {span: number for number, chain in enumerate(key) for span in chain}
        found = {span for chain in response for span in chain}
        links = {later: earlier for chain in response for earlier, later in pairwise(chain)}
        anaphors = {span: kind for chain in key for span, kind in _typed(document, chain)}
        for span, kind in anaphors.items():
            tally = outcomes[kind]
            if span not in found:
                tally.missed += 1
            elif span not in links:
                tally.unlinked += 1
            elif entity.get(links[span]) == entity[span]:
                tally.right += 1
            else:
                tally.wrong += 1
        for chain in response:
            for span, kind in _typed(document, chain):
                outcomes[kind].spurious += span not in anaphors
    return outcomes


def _typed(document: Document, chain: Sequence[Span]) -> Iterable[tuple[Span, str]]:
    """The chain's anaphors with their types, told from words alone since files may have no tags."""
    seen: set[str] = set()
    for position, span in enumerate(chain):
        words = document.words[span.start : span.end]
        content = [w for w in words if w.lower() not in INSIDE_NAMES and w[0].isalnum()]
        last = content[-1].lower() if content else ""
        if len(words) == 1 and words[0].lower() in _PRONOUN_TYPE and words[0] not in ("US", "IT"):
            kind = _PRONOUN_TYPE[words[0].lower()]
        elif content and not any(word[0].islower() for word in content):
            kind = "name"
        else:
            kind = "nominal, same words" if last in seen else "nominal, other words"
        seen.update(word.lower() for word in content)
        if position:
            yield span, kind
