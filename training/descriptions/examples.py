"""Texts in which it is known what some descriptions refer to, and their rows for training."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.descriptions.candidates import Candidates
from coref_features.resolver.descriptions.knowledge import DescriptionKnowledge
from coref_features.resolver.descriptions.phrases import Phrases, name_of, opener_of
from coref_features.resolver.descriptions.scoring import informed_candidates
from coref_features.resolver.document import Link, ParsedDocument
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.mentions.anchors import anchor_of
from coref_features.resolver.mentions.detection import Annotated
from coref_features.resolver.mentions.features import MentionTable

# Model-labelled: a text's id, where a description's noun starts, and where the head of an earlier
# name or other noun for the same thing does, or "-".
LABELS = Path(__file__).with_name("labels.tsv")


class Example(NamedTuple):
    parsed: ParsedDocument
    # For each description's head, the heads of earlier mentions of what it means, if any.
    answers: dict[int, tuple[int, ...]]


@dataclass(frozen=True)
class Rows:
    """One example's candidates. Only those that are `known` can be learned from."""

    phrases: Phrases
    candidates: Candidates
    right: NDArray[np.bool_]
    known: NDArray[np.bool_]


def read_labels() -> dict[str, dict[int, int | None]]:
    labels: dict[str, dict[int, int | None]] = defaultdict(dict)
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            answer = None if row["antecedent"] == "-" else int(row["antecedent"])
            labels[row["text"]][int(row["description"])] = answer
    return labels


def labelled(parsed: ParsedDocument, labels: dict[int, int | None]) -> Example:
    """A label is left out if the tokens are no longer as they were when it was made."""
    starts = {start: n for n, (start, _) in enumerate(parsed.document.offsets)}
    answers = {
        starts[description]: () if answer is None else (starts[answer],)
        for description, answer in labels.items()
        if description in starts and (answer is None or answer in starts)
    }
    return Example(parsed, answers)


def annotated(corpus: Iterable[Annotated]) -> Iterator[Example]:
    for parsed, chains in corpus:
        answers: dict[int, tuple[int, ...]] = {t.index: () for t in parsed.tokens if opener_of(t)}
        for chain in chains:
            heads = [anchor_of(parsed, span).head.index for span in sorted(chain)]
            answers |= {h: tuple(heads[:n]) for n, h in enumerate(heads) if h in answers}
        yield Example(parsed, answers)


def rows_of(
    example: Example, table: MentionTable, links: Sequence[Link], service: Service, every: bool
) -> Rows | None:
    """With `every`, the descriptions that have no answer get rows too."""
    phrases = Phrases.of(example.parsed, table.mentions, links, extend=True)
    mentions = phrases.mentions
    answered = [row for row in phrases.descriptions if mentions[row].head.index in example.answers]
    phrases = phrases if every else replace(phrases, descriptions=answered)
    candidates = informed_candidates(phrases, DescriptionKnowledge(phrases, service))
    if not len(candidates.chain):
        return None
    chains_at = defaultdict(set)
    for mention, chain in zip(mentions, phrases.chain, strict=True):
        if mention.head.tag[:2] == "NN" and not mention.is_coordination:
            for token in (mention.head, name_of(mention) or mention.head):
                chains_at[token.index].add(chain)
    right, known = (np.zeros(len(candidates.chain), dtype=bool) for _ in range(2))
    for row in answered:
        heads = example.answers[mentions[row].head.index]
        own = candidates.description == row
        right |= own & np.isin(candidates.chain, [c for head in heads for c in chains_at[head]])
        # Where the name that is meant is no candidate, the parse has most likely cut it wrongly.
        is_lost = not right[own].any() and any(
            example.parsed.tokens[head].text[0].isupper()
            and example.parsed.tokens[head].tag != "PRP"
            for head in heads
        )
        known |= own & (not is_lost)
    return Rows(phrases, candidates, right, known)
