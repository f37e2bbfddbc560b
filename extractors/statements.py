"""The is-a and part-of facts of a text, one by one with their sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.registry import observe

# Mined relation -> the family that it is reported under.
_FAMILIES = {
    "hypernym": "hypernym",
    "instance": "hypernym",
    "part": "part",
    "member": "part",
    "material": "part",
}


class Statement(NamedTuple):
    relation: str  # hypernym or part
    term: str
    other: str
    instance: bool  # `term` is a name and `other` its kind
    subtype: str  # hypernym, instance, part, member or material
    pattern: str
    sentence: str
    document: str


def find_statements(documents: Sequence[Document]) -> list[Statement]:
    """In the order of the text."""
    analysis = analyse(documents)
    spellings = analysis.lexicon.spellings
    found: list[tuple[int, Statement]] = []
    for seen in observe(analysis, ("hypernyms", "definitions", "parts")):
        assert seen.others is not None and seen.sentences is not None
        for term, other, sentence in zip(seen.terms, seen.others, seen.sentences, strict=True):
            statement = Statement(
                relation=_FAMILIES[seen.relation],
                term=spellings[term],
                other=spellings[other],
                instance=seen.relation == "instance",
                subtype=seen.relation,
                pattern=seen.pattern,
                sentence=analysis.sentences[sentence],
                document=documents[analysis.sentence_document[sentence]].id,
            )
            found.append((sentence, statement))
    return [statement for _, statement in sorted(found, key=lambda pair: pair[0])]
