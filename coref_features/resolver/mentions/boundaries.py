"""Where a mention starts and ends: a ranker for each side chooses among the likely edges.

The head's subtree is only a first guess. The parser attaches phrases wrongly, and corpora differ
on whether a mention takes in appositions, relative clauses and brackets.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from coref_features.resolver.document import Chain, ParsedDocument, Span, Token
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import (
    Columns,
    Groups,
    Indices,
    TreeParameters,
    Trees,
)
from coref_features.resolver.mentions.anchors import Anchor, anchor_of
from coref_features.resolver.mentions.codes import DEP_CODES, ENTITY_CODES, TAG_CODES, WORD_CODES
from coref_features.resolver.mentions.neural import NeuralScores
from coref_features.resolver.parsing import syntax
from extractors.english.wordlists import words

LEFT, RIGHT = -1, 1
_REACH = 60
_EDGES_BEYOND_SUBTREE = {LEFT: 1, RIGHT: 3}
_NEVER_EDGE = {
    LEFT: words(", . : CC HYPH POS -RRB- '' TO MD VBZ VBD VBP WDT"),
    RIGHT: words(", . : CC HYPH -LRB- `` PRP$ MD WDT"),
}
_NEEDS_MORE = words("det amod compound aux auxpass mark nsubj nsubjpass quantmod poss")
_BRACKETS = {"(": 1, "[": 1, "“": 1, ")": -1, "]": -1, "”": -1}


@dataclass(frozen=True)
class Edges:
    """The candidate edges on one side, a row each, in the order of their anchors."""

    anchors: Indices
    positions: Indices
    columns: Columns


@dataclass(frozen=True)
class Boundaries:
    left: Trees
    right: Trees

    def spans(
        self, parsed: ParsedDocument, anchors: list[Anchor], neural: NeuralScores | None = None
    ) -> list[tuple[Span, float]]:
        """Each anchor's most likely span, and its probability."""
        chosen = np.array([[anchor.head.index] * 2 for anchor in anchors]).reshape(-1, 2)
        confidence = np.ones(len(anchors))
        for column, (side, trees) in enumerate([(LEFT, self.left), (RIGHT, self.right)]):
            edges = _edges(parsed, anchors, side, neural)
            if not len(edges.anchors):
                continue
            groups = Groups(edges.anchors)
            scores = trees.score(edges.columns) + _starting_scores(edges.columns)
            best = groups.rank(scores) == 0
            chosen[edges.anchors[best], column] = edges.positions[best]
            confidence[edges.anchors[best]] *= groups.softmax(scores, may_abstain=False)[best]
        return [
            (Span(first, last + 1), sure)
            for (first, last), sure in zip(chosen.tolist(), confidence.tolist(), strict=True)
        ]


def fit_boundaries(
    documents: Sequence[tuple[ParsedDocument, Sequence[Chain], NeuralScores | None]],
    parameters: TreeParameters,
) -> Boundaries:
    return Boundaries(*(_fit_side(documents, side, parameters) for side in (LEFT, RIGHT)))


def _fit_side(
    documents: Sequence[tuple[ParsedDocument, Sequence[Chain], NeuralScores | None]],
    side: int,
    parameters: TreeParameters,
) -> Trees:
    parts, labels, keys = [], [], []
    for number, (parsed, chains, neural) in enumerate(documents):
        spans = [span for chain in chains for span in chain]
        edges = _edges(parsed, [anchor_of(parsed, span) for span in spans], side, neural)
        wanted = np.array([span.start if side == LEFT else span.end - 1 for span in spans])
        right = edges.positions == wanted[edges.anchors]
        reachable = Groups(edges.anchors).total(right) > 0
        parts.append(boosting.select(edges.columns, reachable))
        labels.append(right[reachable])
        keys.append(edges.anchors[reachable] + (number << 32))
    columns = boosting.concatenate(parts)
    if not columns:
        return Trees("")
    groups = Groups(np.concatenate(keys))
    offsets = _starting_scores(columns)
    return boosting.fit_ranker(
        columns, np.concatenate(labels), groups, parameters, may_abstain=False, offsets=offsets
    )


def subtree_span(parsed: ParsedDocument, anchor: Anchor) -> Span:
    """The first guess at a mention's span."""
    if _is_one_word(anchor.head):
        return Span(anchor.head.index, anchor.head.index + 1)
    return Span(_guess(parsed.tokens, anchor, LEFT), _guess(parsed.tokens, anchor, RIGHT) + 1)


def _is_one_word(head: Token) -> bool:
    if syntax.is_verb(head):
        return not head.child("det", "poss")
    return head.tag.startswith("PRP") and not head.children


def _starting_scores(columns: Columns) -> boosting.Floats:
    """Before any training, the best guess is the network's, or else the edge of the subtree."""
    return columns.get("encoder_edge", 1.0 * (columns["past_guess"] == 0))


def _edges(
    parsed: ParsedDocument, anchors: list[Anchor], side: int, neural: NeuralScores | None
) -> Edges:
    tokens = parsed.tokens
    bigrams = Counter(pairwise(token.lower for token in tokens))
    repeats = [bigrams[pair] for pair in pairwise(token.lower for token in tokens)] + [0]
    owners, positions = [], []

    def rows() -> Iterator[dict[str, float]]:
        for number, anchor in enumerate(anchors):
            if len(found := list(_walk(parsed, anchor, side))) > 1:
                for position, row in found:
                    owners.append(number)
                    positions.append(position)
                    yield row

    columns = boosting.from_rows(rows())
    at = np.array(positions, dtype=np.intp)
    owner = np.array(owners, dtype=np.intp)
    if not columns:
        return Edges(owner, at, {})
    head = np.array([anchor.head.index for anchor in anchors])[owner]
    # The extra row at the end stands for the places before and after the document.
    table = np.array([*map(_codes, tokens), (0, 0, 0, 0, 0)], dtype=np.float32)
    places = {"edge": at, "outside": at + side, "head": head, "beside_head": head + side}
    for place, indices in places.items():
        for column, name in enumerate(["tag_id", "dep_id", "word_id", "entity_id", "capital"]):
            columns[f"{place}_{name}"] = table[indices, column]
    columns["further_tag_id"] = table[np.minimum(at + 2 * side, len(tokens)), 0]
    columns["cut_bigram_repeats"] = np.array(repeats)[np.minimum(at, at + side)]
    columns["kept_bigram_repeats"] = np.array(repeats)[np.minimum(at, at - side)]
    if neural:
        columns["encoder_edge"] = neural.edge_scores(anchors, owner, abs(at - head), side == RIGHT)
    return Edges(owner, at, columns)


def _codes(token: Token) -> tuple[int, ...]:
    return (
        TAG_CODES[token.tag],
        DEP_CODES[token.dep],
        WORD_CODES[token.lower],
        ENTITY_CODES[token.entity],
        token.text[:1].isupper(),
    )


def _guess(tokens: list[Token], anchor: Anchor, side: int) -> int:
    """The edge of the subtree, less punctuation, and less the other conjuncts of a lone one."""
    head = anchor.head
    edge = head.left if side == LEFT else head.right
    if side == RIGHT and not anchor.is_coordination:
        others = [c.left for c in head.children if c.dep in ("cc", "conj") and c.left > head.index]
        edge = min(others, default=edge + 1) - 1
    while edge != head.index and tokens[edge].tag in _NEVER_EDGE[side]:
        edge -= side
    return edge


def _walk(
    parsed: ParsedDocument, anchor: Anchor, side: int
) -> Iterator[tuple[int, dict[str, float]]]:
    """Go outwards from the head, and describe each place where the mention might stop."""
    tokens, head = parsed.tokens, anchor.head
    if _is_one_word(head):
        return
    sentence = parsed.document.sentences[head.sentence]
    stop = sentence.start - 1 if side == LEFT else sentence.end
    guess = _guess(tokens, anchor, side)
    subtree = head.left if side == LEFT else head.right
    branch = head
    commas = brackets = quotes = verbs = conjunctions = foreign_branches = beyond = 0
    for position in range(head.index, stop, side)[:_REACH]:
        token = tokens[position]
        if token is not head:
            commas += token.tag in (",", ":")
            brackets += _BRACKETS.get(token.text, 0)
            quotes += token.text == '"'
            verbs += token.tag in ("VBZ", "VBD", "VBP", "MD")
            conjunctions += token.tag == "CC"
            if not branch.left <= position <= branch.right or branch is head:
                branch = _phrase_from(token, head, side)
                foreign_branches += branch.head is not head
        unfinished = side == RIGHT and token.dep in _NEEDS_MORE and position > head.index + 1
        if position not in (head.index, guess) and (token.tag in _NEVER_EDGE[side] or unfinished):
            continue
        if side == RIGHT and token.right > position and token.tag in ("IN", "TO"):
            continue
        beyond += (position - subtree) * side > 0
        if beyond > _EDGES_BEYOND_SUBTREE[side]:
            return
        outside = position + side
        while outside != stop and tokens[outside].dep == "punct":
            outside += side
        cut = _phrase_from(tokens[outside], head, side) if outside != stop else None
        inner_edge = branch.left if side == LEFT else branch.right
        yield (
            position,
            {
                "coordination": anchor.is_coordination,
                "distance": abs(position - head.index),
                "past_guess": (position - guess) * side,
                "past_subtree": (position - subtree) * side,
                "to_sentence_edge": abs(stop - position),
                "commas": commas,
                "open_brackets": brackets,
                "open_quotes": quotes % 2,
                "verbs": verbs,
                "conjunctions": conjunctions,
                "foreign_branches": foreign_branches,
                "branch_dep_id": DEP_CODES[branch.dep] if branch is not head else 0,
                "branch_word_id": WORD_CODES[branch.lower],
                "branch_tag_id": TAG_CODES[branch.tag],
                "branch_remainder": abs(inner_edge - position),
                "cut_dep_id": DEP_CODES[cut.dep] if cut else 0,
                "cut_tag_id": TAG_CODES[cut.tag] if cut else 0,
                "cut_length": cut.right - cut.left if cut else -1,
                "cut_attaches": (cut.head.index - head.index) * side if cut and cut.head else -99,
                "splits_entity": _splits_entity(tokens, max(position, position + side)),
                "head_has_determiner": head.child("det", "poss") is not None,
            },
        )


def _phrase_from(token: Token, head: Token, side: int) -> Token:
    """The largest phrase that begins at the token, as seen from the head."""
    edge = token.index
    while token.head is not None and token.head is not head:
        if (token.head.left if side == RIGHT else token.head.right) != edge:
            break
        token = token.head
    return token


def _splits_entity(tokens: list[Token], second: int) -> bool:
    return second < len(tokens) and bool(tokens[second].entity) and not tokens[second].starts_entity
