"""For each mention, the words that best name its referent, and the links that lead there."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coref_features.resolver.document import Kind, Mention, ResolvedDocument, Span
from coref_features.resolver.output.naming import Naming, naming_of

_MOST_NAMES = 20  # distinct ones of a chain, which are compared with each other

_Neighbours = dict[Span, list[tuple[Span, float]]]


class Path(NamedTuple):
    """The likeliest links from a mention to one that names its referent."""

    cost: float  # the negative logarithm of the product of their scores
    links: int
    weakest: float
    first: float  # the score of the link at the mention
    end: Span


class Referent(NamedTuple):
    mention: Mention
    chain: int
    naming: Naming
    own: Naming | None  # the mention's own words, unless it is a pronoun
    path: Path


def referents_of(found: ResolvedDocument) -> Iterator[Referent]:
    """A mention takes the name that it is linked to most surely, in that name's fullest form.

    So one wrong name at the start of a chain does not spoil all its pronouns.
    """
    neighbours: _Neighbours = defaultdict(list)
    for link in found.links:
        neighbours[link.anaphor].append((link.antecedent, link.score))
        neighbours[link.antecedent].append((link.anaphor, link.score))
    for number, chain in enumerate(found.chains):
        mentions = [found.mentions[span] for span in chain if span in found.mentions]
        own = {m.span: each for m in mentions if (each := naming_of(m, found.parsed.tokens))}
        if not (best := _best_forms(list(own.values()))):
            continue
        paths, first = _paths(list(best), neighbours), next(iter(best))
        for mention in mentions:
            path = paths.get(mention.span) or Path(0.0, 0, 1.0, 1.0, first)
            yield Referent(mention, number, best[path.end], own.get(mention.span), path)


def _best_forms(namings: Sequence[Naming]) -> dict[Span, Naming]:
    """For each mention that could name the chain, the form to write. Names outrank the rest."""
    names = [each for each in namings if each.words]
    if not names:
        first = min(namings, key=lambda each: each.mention.kind is not Kind.NAME, default=None)
        alike = (each for each in namings if first and each.head.lemma == first.head.lemma)
        return {each.mention.span: first for each in alike if first}
    by_words: dict[frozenset[str], Naming] = {}
    for each in names:
        # A headline or a modifier drops the article that "the BBC" needs.
        if _has_article(each) > _has_article(by_words.setdefault(each.words, each)):
            by_words[each.words] = each
    distinct = list(by_words.values())[:_MOST_NAMES]

    def best(name: Naming) -> Naming:
        fuller = [each for each in distinct if each.words >= name.words] or [name]
        # A headline may give a surname before the story gives the whole name.
        is_surname = len(fuller[0].words) == 1
        whole = (each for each in fuller if is_surname and each.is_person and len(each.words) > 1)
        return next(whole, fuller[0])

    return {each.mention.span: best(each) for each in names}


def _has_article(naming: Naming) -> bool:
    return naming.mention.determiner == "the" and naming.span.start == naming.mention.span.start


def _paths(ends: Sequence[Span], neighbours: _Neighbours) -> dict[Span, Path]:
    """Dijkstra's algorithm, from all the ends at once."""
    paths: dict[Span, Path] = {}
    waiting = [(Path(0.0, 0, 1.0, 1.0, end), end) for end in ends]
    while waiting:
        path, span = heapq.heappop(waiting)
        if span not in paths:
            paths[span] = path
            for other, score in neighbours.get(span, ()):
                cost = path.cost - math.log(min(max(score, 1e-6), 1.0))
                longer = Path(cost, path.links + 1, min(path.weakest, score), score, path.end)
                heapq.heappush(waiting, (longer, other))
    return paths
