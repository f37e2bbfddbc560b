"""WordNet's relations and similarity measures. Each takes the best over all pairs of senses."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.groups.wordnet_words import (
    ANCESTOR_COLUMNS,
    REACH_COLUMNS,
    SOON_CLASSES,
    LinkKind,
    load_words,
    senses_of,
    synsets_and_ancestors,
)
from coref_features.lookup.bags import Bags, Column, Indices, Matches, highest
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from kb.read.wordnet import MAX_DEPTH, NOUN_FILES, Synset

# Harabagiu, Bunescu and Maiorano's weights.
_LINK_WEIGHTS = {
    LinkKind.ISA: 0.9,
    LinkKind.GLOSS: 0.9,
    LinkKind.PART: 0.7,
    LinkKind.DERIVATION: 0.6,
    LinkKind.IN_GLOSS: 0.3,
}


def _path_weights() -> Column:
    """The weight of every mix of links, indexed by its digits. No link at all is synonymy."""
    counts = np.arange(5 * max(LinkKind))[:, None] // np.array(list(_LINK_WEIGHTS)) % 5
    shares = np.where(counts, np.array(list(_LINK_WEIGHTS.values())) / np.maximum(counts, 1), 0)
    kinds = np.count_nonzero(counts, axis=1)
    return np.where(kinds, shares.sum(axis=1) / np.maximum(kinds, 1), 1).astype(np.float32)


_PATH_WEIGHTS = _path_weights()
_SOON_AGREEMENT = np.array(
    [
        [a in (b, b_parent) or b == a_parent for b, (b_parent, _) in SOON_CLASSES.items()]
        for a, (a_parent, _) in SOON_CLASSES.items()
    ]
)


class WordNetData:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.senses, self.unit = batch.units(senses_of(batch))
        loaded = batch.load(load_words, self.senses)
        self.words = [loaded[senses] for senses in self.senses]

    @cached_property
    def ancestors(self) -> Bags:
        return Bags.join([word.ancestors for word in self.words], ANCESTOR_COLUMNS)

    @cached_property
    def reach(self) -> Bags:
        return Bags.join([word.reach for word in self.words], REACH_COLUMNS)

    @cached_property
    def antonyms(self) -> Bags:
        return Bags.join([word.antonyms for word in self.words], ["antonym"])

    @cached_property
    def sense_counts(self) -> Indices:
        return np.array([word.senses for word in self.words])

    @cached_property
    def soon_classes(self) -> Indices:
        return np.array([list(SOON_CLASSES).index(word.soon_class) for word in self.words])

    @cached_property
    def lexnames(self) -> Indices:
        return np.array([NOUN_FILES.index(word.first.lexname) for word in self.words])

    def pairs(self, antecedents: Indices, anaphors: Indices) -> "WordNetPairs":
        return WordNetPairs(self, antecedents, anaphors)

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self.batch, self.pairs(np.array([antecedent]), np.array([anaphor])))


class WordNetPairs:
    """Pairs of words, with an entry for each ancestor that a sense of each has in common."""

    def __init__(self, words: WordNetData, antecedents: Indices, anaphors: Indices) -> None:
        self.words, self.a, self.b = words, antecedents, anaphors
        self.common = words.ancestors.meet(antecedents, words.ancestors, anaphors)
        self.up_a, self.up_b = self.both("distance")
        self.sense_a, self.sense_b = self.both("sense")
        self.information = words.ancestors["information"][self.common.left]

    def both(self, column: str) -> tuple[Column, Column]:
        values = self.words.ancestors[column]
        return values[self.common.left], values[self.common.right]

    def best(self, values: NDArray[np.generic], only: NDArray[np.bool_] | None = None) -> Column:
        chosen = slice(None) if only is None else np.flatnonzero(only)
        return highest(len(self.a), self.common.pair[chosen], values[chosen])

    @cached_property
    def first_senses(self) -> NDArray[np.bool_]:
        return (self.sense_a == 0) & (self.sense_b == 0)

    @cached_property
    def nearness(self) -> NDArray[np.floating]:
        return 1 / (self.up_a + self.up_b + 1)

    @cached_property
    def path(self) -> Column:
        return self.best(self.nearness)

    @cached_property
    def own_information(self) -> Column:
        return np.add(*self.both("sense_information"))

    @cached_property
    def wu_palmer(self) -> Column:
        """Each entry's score, or 0 unless it is the one subsumer that NLTK picks for its senses."""
        ancestors, (pair, left, _) = self.words.ancestors, self.common
        across = self.words.sense_counts[self.b]
        cells = self.words.sense_counts[self.a] * across
        cell = (cells.cumsum() - cells)[pair] + self.sense_a.astype(np.intp) * across[pair]
        cell += self.sense_b.astype(np.intp)
        # The greatest least depth, then the first sense itself, then the first name.
        merit = ancestors["min_depth"][left] * 64 + (self.up_a == 0) * np.float32(32)
        merit -= ancestors["name_order"][left]
        picked = merit == highest(cells.sum(), cell, merit)[cell]
        depth = 2 * (ancestors["max_depth"][left] + 1)
        return picked * depth / (depth + np.add(*self.both("shortcut")))

    @cached_property
    def routes(self) -> Matches:
        return self.words.reach.meet(self.a, self.words.reach, self.b)

    @cached_property
    def route_steps(self) -> Indices:
        steps = self.words.reach["steps"]
        return (steps[self.routes.left] + steps[self.routes.right]).astype(np.intp)

    def reaches_whole(self, part: Indices, whole: Indices) -> NDArray[np.bool_]:
        """Which routes go from a part to a whole that is the other word or just above it."""
        reach = self.words.reach
        return (reach["whole"][part] > 0) & (reach["steps"][whole] < LinkKind.GLOSS)

    def is_part(self, part: Indices, whole: Indices) -> Column:
        return highest(len(self.a), self.routes.pair, self.reaches_whole(part, whole))


group = Group("wordnet", WordNetData)


@group.feature("0 or 1", "a car", "the automobile")
def synonym(pairs: WordNetPairs) -> Column:
    """The heads share a sense."""
    return (pairs.path == 1).astype(np.float32)


@group.feature("0 to 1", "a poodle", "the dog")
def hypernym(pairs: WordNetPairs) -> Column:
    """The antecedent is a kind or an instance of the anaphor: 1 over the links between, or 0."""
    return pairs.best(1 / np.maximum(pairs.up_a, 1), (pairs.up_b == 0) & (pairs.up_a > 0))


@group.feature("0 to 1", "a dog", "the poodle")
def hyponym(pairs: WordNetPairs) -> Column:
    """The same, the other way round."""
    return pairs.best(1 / np.maximum(pairs.up_b, 1), (pairs.up_a == 0) & (pairs.up_b > 0))


@group.feature("0 to 1", "a poodle", "the animal")
def subsumes(pairs: WordNetPairs) -> Column:
    """The anaphor is a synonym or an ancestor, trusted less for rare senses: 1 over the
    product of the two senses' ranks, or 0."""
    return pairs.best(1 / ((pairs.sense_a + 1) * (pairs.sense_b + 1)), pairs.up_b == 0)


@group.feature("0 or 1", "a violin", "the cello")
def sisters(pairs: WordNetPairs) -> Column:
    """Two different senses have the same parent."""
    distinct = pairs.path < 1
    return pairs.best((pairs.up_a == 1) & (pairs.up_b == 1)) * distinct


@group.feature("0 or 1", "a king", "the queen")
def antonym(pairs: WordNetPairs) -> Column:
    """The heads are opposites."""
    words = pairs.words
    found = words.antonyms.meet(pairs.a, words.ancestors, pairs.b)
    return highest(len(pairs.a), found.pair, words.ancestors["distance"][found.right] == 0)


@group.feature("0 or 1", "a wheel", "the bicycle")
def part_of(pairs: WordNetPairs) -> Column:
    """The antecedent is a part, member or substance of the anaphor, or inherits that."""
    return pairs.is_part(pairs.routes.left, pairs.routes.right)


@group.feature("0 or 1", "a bicycle", "the wheel")
def has_part(pairs: WordNetPairs) -> Column:
    """The same, the other way round."""
    return pairs.is_part(pairs.routes.right, pairs.routes.left)


@group.feature("0 or 1", "a woman", "the teacher")
def soon_class(pairs: WordNetPairs) -> NDArray[np.bool_]:
    """The first senses have the same class among Soon et al.'s ten, or one is above the other."""
    classes = pairs.words.soon_classes
    return _SOON_AGREEMENT[classes[pairs.a], classes[pairs.b]]


@group.feature("0 or 1", "a hammer", "the bridge")
def same_file(pairs: WordNetPairs) -> NDArray[np.bool_]:
    """The first senses are in the same one of WordNet's 26 files, such as artifact or group."""
    return pairs.words.lexnames[pairs.a] == pairs.words.lexnames[pairs.b]


@group.feature("0 to 1", "a dog", "the cat")
def path(pairs: WordNetPairs) -> Column:
    """1 / (1 + the fewest is-a links between them). Equal to NLTK's."""
    return pairs.path


@group.feature("0 to 1", "a dog", "the cat")
def first_sense_path(pairs: WordNetPairs) -> Column:
    """The same, between the first senses only."""
    return pairs.best(pairs.nearness, pairs.first_senses)


@group.feature("0 to 1", "a dog", "the cat")
def wu_palmer(pairs: WordNetPairs) -> Column:
    """The depth of the lowest common ancestor over the mean of their depths. Equal to NLTK's."""
    return pairs.best(pairs.wu_palmer)


@group.feature("0 to 3.64", "a dog", "the cat")
def leacock_chodorow(pairs: WordNetPairs) -> Column:
    """The negative logarithm of the path's length over twice WordNet's depth. Equal to NLTK's."""
    return np.log(np.maximum(pairs.path * 2 * MAX_DEPTH, 1))


@group.feature("0 to 1", "a dog", "the cat")
def resnik(pairs: WordNetPairs) -> Column:
    """The intrinsic information content (IC) of the most informative common ancestor."""
    return pairs.best(pairs.information)


@group.feature("0 to 1", "a dog", "the cat")
def first_sense_resnik(pairs: WordNetPairs) -> Column:
    """The same, between the first senses only."""
    return pairs.best(pairs.information, pairs.first_senses)


@group.feature("0 to 1", "a dog", "the cat")
def lin(pairs: WordNetPairs) -> Column:
    """That ancestor's IC over the mean of their own."""
    own = pairs.own_information
    return pairs.best(np.divide(2 * pairs.information, own, np.ones_like(own), where=own > 0))


@group.feature("0 to 1", "a dog", "the cat")
def jiang_conrath(pairs: WordNetPairs) -> Column:
    """1 - d/2, where d is their own ICs less twice the ancestor's. NLTK gives 1/d, unbounded."""
    return pairs.best(1 - pairs.own_information / 2 + pairs.information)


@group.feature("0 to 1", "a musician", "the music")
def harabagiu(pairs: WordNetPairs) -> Column:
    """The best path of up to four is-a, gloss, part and derivation links from the first three
    senses, weighted as by Harabagiu et al.; 0 if there is none."""
    return highest(len(pairs.a), pairs.routes.pair, _PATH_WEIGHTS[pairs.route_steps])


@group.feature("0 to 1", "the poodle")
def information(words: WordNetData) -> Column:
    """How specific the first sense is: its intrinsic information content."""
    return np.array([word.first.information for word in words.words])


@group.feature("0 to 19", "the poodle")
def depth(words: WordNetData) -> Column:
    """The fewest links from the first sense up to "entity"."""
    return np.array([word.first.min_depth for word in words.words])


@group.feature("1 or more", "the bank")
def senses(words: WordNetData) -> Indices:
    """How many senses the head has."""
    return words.sense_counts


@group.feature("0 to 25", "the poodle")
def file(words: WordNetData) -> Indices:
    """Which of WordNet's files of nouns has the first sense, in WordNet's order. A category."""
    return words.lexnames


@group.feature("0 to 9", "the woman")
def soon_class_number(words: WordNetData) -> Indices:
    """Its class among female, male, person, organization, location, date, time, money, percent
    and object. A category."""
    return words.soon_classes


def _reasons(batch: Batch, pairs: WordNetPairs) -> Iterator[Reason]:
    words = pairs.words
    senses_a, senses_b = words.senses[pairs.a[0]], words.senses[pairs.b[0]]
    if not len(pairs.nearness):
        return
    # The shortest path, and among equals the one between the most frequent senses.
    entry = np.lexsort((pairs.sense_a + pairs.sense_b, -pairs.nearness))[0]
    meeting = int(words.ancestors.keys[pairs.common.left[entry]])
    a, b = senses_a[int(pairs.sense_a[entry])], senses_b[int(pairs.sense_b[entry])]
    weights = _PATH_WEIGHTS[pairs.route_steps]
    route = int(np.lexsort((pairs.route_steps, -weights))[0]) if len(weights) else None
    via = meeting if route is None else int(words.reach.keys[pairs.routes.left[route]])
    synsets = synsets_and_ancestors(batch, [a, b, via])
    chain = _climb(synsets, a, meeting) + _climb(synsets, b, meeting)[-2::-1]
    spelled = batch.knowledge.synonyms((a, b, meeting))
    first, second, top = (_word(synsets[s], spelled[s]) for s in (a, b, meeting))
    if a == b:
        statement, features = f"They share the sense {synsets[a].name}", ["synonym", "subsumes"]
    elif b == meeting:
        statement, features = _is_a(first, second), ["hypernym", "subsumes"]
    elif a == meeting:
        statement, features = _is_a(second, first), ["hyponym"]
    else:
        statement = f"{first} and {second} meet at {top}, {len(chain) - 1} links apart"
        features = ["sisters"] if len(chain) == 3 else []
    features += ["path", "wu_palmer", "leacock_chodorow", "resnik", "lin", "jiang_conrath"]
    gloss = batch.knowledge.glosses([meeting]).get(meeting)
    yield group.reason(
        features,
        statement,
        detail=f"{top}: {gloss}" if gloss else "",
        path=tuple(synsets[synset].name for synset in chain) if a != b else (),
        direct=meeting in (a, b),
    )
    if route is not None and pairs.route_steps[route] >= LinkKind.GLOSS and len(chain) > 2:
        counts = {step: pairs.route_steps[route] // step % 5 for step in LinkKind}
        links = ", ".join(f"{n} {s.name.lower().replace('_', '-')}" for s, n in counts.items() if n)
        yield group.reason(
            ["harabagiu"], f"A looser path runs through {synsets[via].name}", f"links: {links}"
        )
    routes = pairs.routes
    for feature, part, whole, side in (
        ("part_of", routes.left, routes.right, "antecedent"),
        ("has_part", routes.right, routes.left, "anaphor"),
    ):
        for key in words.reach.keys[part[pairs.reaches_whole(part, whole)]][:1].tolist():
            name = synsets_and_ancestors(batch, [key])[key].name
            statement = f"A sense of the {side} is a part or member of {name}"
            yield group.reason([feature], statement, direct=meeting not in (a, b))
    if antonym(pairs)[0]:
        yield group.reason(["antonym"], "They are opposites")


def _word(synset: Synset, spellings: list[str]) -> str:
    lemma = synset.name.rsplit(".", 2)[0].replace("_", " ")
    return next((word for word in spellings if word.lower() == lemma), lemma)


def _is_a(word: str, kind: str) -> str:
    return f"{word} is {'a kind' if word.islower() else 'an instance'} of {kind}"


def _climb(synsets: dict[int, Synset], start: int, goal: int) -> list[int]:
    """The synsets on a shortest way up."""
    chain = [start]
    while chain[-1] != goal:
        parents = [above for above, steps in synsets[chain[-1]].ancestors.items() if steps == 1]
        chain.append(min(parents, key=lambda parent: synsets[parent].ancestors.get(goal, 99)))
    return chain
