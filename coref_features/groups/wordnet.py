"""WordNet's relations and similarity measures. Each takes the best over all pairs of senses."""

from collections.abc import Iterator
from typing import cast

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.groups.common import CommonOfOne
from coref_features.groups.records import Pairs, Records, Units
from coref_features.groups.wordnet_words import (
    ANCESTOR_COLUMNS,
    REACH_COLUMNS,
    SOON_CLASSES,
    LinkKind,
    Word,
    load_words,
    senses_of,
    synsets_and_ancestors,
)
from coref_features.lookup.bags import Column, Indices, zero_where
from coref_features.lookup.batch import Batch
from coref_features.results import Reason
from kb.read.wordnet import MAX_DEPTH, Synset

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
# As arrays, since NumPy converts a plain number anew for each operation.
_ZERO, _ONE, _TWO = (np.array(number, dtype=np.float32) for number in range(3))
_GLOSS = np.array(LinkKind.GLOSS, dtype=np.float32)
_SOON_AGREEMENT = np.array(
    [
        [a in (b, b_parent) or b == a_parent for b, (b_parent, _) in SOON_CLASSES.items()]
        for a, (a_parent, _) in SOON_CLASSES.items()
    ]
)


class WordNetData(Records[Word]):
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.senses, self.unit = batch.units(senses_of(batch))
        loaded = batch.load(load_words, self.senses)
        super().__init__([loaded[senses] for senses in self.senses])

    def pairs(self, antecedents: Units, anaphors: Units) -> "WordNetPairs":
        return WordNetPairs(self.between(antecedents, anaphors))

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        return _reasons(self, antecedent, anaphor)


class WordNetPairs:
    """Pairs of words, with an entry for each ancestor that a sense of each has in common."""

    def __init__(self, words: Pairs) -> None:
        self.words, self.a, self.b = words, words.a, words.b
        self.common = common = words.meet("ancestors", "ancestors", ANCESTOR_COLUMNS)
        self.best = common.best
        self.up_a, self.up_b = common.mine("distance"), common.theirs("distance")
        self.is_a, self.is_b = self.up_a == _ZERO, self.up_b == _ZERO  # the ancestor is the sense
        self.sense_a, self.sense_b = common.mine("sense"), common.theirs("sense")
        self.ranks = (self.sense_a + _ONE) * (self.sense_b + _ONE)
        self.first_senses = self.ranks == _ONE
        self.information = common.mine("information")
        self.own_information = common.mine("sense_information") + common.theirs("sense_information")
        self.nearness = _ONE / (self.up_a + self.up_b + _ONE)
        self.path = common.best(self.nearness)

        self.routes = routes = words.meet("reach", "reach", REACH_COLUMNS)
        steps_a, steps_b = routes.mine("steps"), routes.theirs("steps")
        self.route_steps = (steps_a + steps_b).astype(np.intp)
        # Which routes go from a part to a whole that is the other word or just above it.
        self.to_whole = routes.mine("whole") * (steps_b < _GLOSS)
        self.from_whole = routes.theirs("whole") * (steps_a < _GLOSS)

    def links_up(self, up: Column, is_other: NDArray[np.bool_]) -> Column:
        """1 over the fewest links up to the other word, or 0."""
        return self.best(np.minimum(up, is_other) / np.maximum(up, _ONE))

    def wu_palmer(self) -> NDArray[np.floating]:
        """Each entry's score, or 0 unless it is the one subsumer that NLTK picks for its senses."""
        common, across = self.common, self.b.senses
        cell = (self.sense_a * common.repeat(across) + self.sense_b).astype(np.intp)
        picked = common.is_highest(common.mine("merit"), cell, self.a.senses * across)
        depth = common.mine("twice_depth")
        return picked * depth / (depth + common.mine("shortcut") + common.theirs("shortcut"))


group = Group("wordnet", WordNetData, one_by_one=True)


@group.feature("0 or 1", "a car", "the automobile")
def synonym(pairs: WordNetPairs) -> NDArray[np.bool_]:
    """The heads share a sense."""
    return pairs.path == 1


@group.feature("0 to 1", "a poodle", "the dog")
def hypernym(pairs: WordNetPairs) -> Column:
    """The antecedent is a kind or an instance of the anaphor: 1 over the links between, or 0."""
    return pairs.links_up(pairs.up_a, pairs.is_b)


@group.feature("0 to 1", "a dog", "the poodle")
def hyponym(pairs: WordNetPairs) -> Column:
    """The same, the other way round."""
    return pairs.links_up(pairs.up_b, pairs.is_a)


@group.feature("0 to 1", "a poodle", "the animal")
def subsumes(pairs: WordNetPairs) -> Column:
    """The anaphor is a synonym or an ancestor, trusted less for rare senses: 1 over the
    product of the two senses' ranks, or 0."""
    return pairs.best(pairs.is_b / pairs.ranks)


@group.feature("0 or 1", "a violin", "the cello")
def sisters(pairs: WordNetPairs) -> Column:
    """Two different senses have the same parent."""
    return zero_where(pairs.path == 1, pairs.best(pairs.up_a * pairs.up_b == _ONE))


@group.feature("0 or 1", "a king", "the queen")
def antonym(pairs: WordNetPairs) -> Column:
    """The heads are opposites."""
    return pairs.words.best("antonyms", "synsets")


@group.feature("0 or 1", "a wheel", "the bicycle")
def part_of(pairs: WordNetPairs) -> Column:
    """The antecedent is a part, member or substance of the anaphor, or inherits that."""
    return pairs.routes.best(pairs.to_whole)


@group.feature("0 or 1", "a bicycle", "the wheel")
def has_part(pairs: WordNetPairs) -> Column:
    """The same, the other way round."""
    return pairs.routes.best(pairs.from_whole)


@group.feature("0 or 1", "a woman", "the teacher")
def soon_class(pairs: WordNetPairs) -> NDArray[np.bool_]:
    """The first senses have the same class among Soon et al.'s ten, or one is above the other."""
    return _SOON_AGREEMENT[pairs.a.soon_class, pairs.b.soon_class]


@group.feature("0 or 1", "a hammer", "the bridge")
def same_file(pairs: WordNetPairs) -> NDArray[np.bool_]:
    """The first senses are in the same one of WordNet's 26 files, such as artifact or group."""
    return pairs.a.file == pairs.b.file


@group.feature("0 to 1", "a dog", "the cat")
def path(pairs: WordNetPairs) -> Column:
    """1 / (1 + the fewest is-a links between them). Equal to NLTK's."""
    return pairs.path


@group.feature("0 to 1", "a dog", "the cat")
def first_sense_path(pairs: WordNetPairs) -> Column:
    """The same, between the first senses only."""
    return pairs.best(pairs.nearness * pairs.first_senses)


@group.feature("0 to 1", "a dog", "the cat")
def wu_palmer(pairs: WordNetPairs) -> Column:
    """The depth of the lowest common ancestor over the mean of their depths. Equal to NLTK's."""
    return pairs.best(pairs.wu_palmer())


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
    return pairs.best(pairs.information * pairs.first_senses)


@group.feature("0 to 1", "a dog", "the cat")
def lin(pairs: WordNetPairs) -> Column:
    """That ancestor's IC over the mean of their own."""
    own = pairs.own_information
    is_root = own == _ZERO  # both senses are "entity", which is then wholly like itself
    return pairs.best((_TWO * pairs.information + is_root) / (own + is_root))


@group.feature("0 to 1", "a dog", "the cat")
def jiang_conrath(pairs: WordNetPairs) -> Column:
    """1 - d/2, where d is their own ICs less twice the ancestor's. NLTK gives 1/d, unbounded."""
    return pairs.best(_ONE - pairs.own_information / _TWO + pairs.information)


@group.feature("0 to 1", "a musician", "the music")
def harabagiu(pairs: WordNetPairs) -> Column:
    """The best path of up to four is-a, gloss, part and derivation links from the first three
    senses, weighted as by Harabagiu et al.; 0 if there is none."""
    return pairs.routes.best(_PATH_WEIGHTS[pairs.route_steps])


@group.feature("0 to 1", "the poodle")
def information(words: WordNetData) -> Column:
    """How specific the first sense is: its intrinsic information content."""
    return np.array([word.first.information for word in words.records])


@group.feature("0 to 19", "the poodle")
def depth(words: WordNetData) -> Column:
    """The fewest links from the first sense up to "entity"."""
    return np.array([word.first.min_depth for word in words.records])


@group.feature("1 or more", "the bank")
def senses(words: WordNetData) -> Indices:
    """How many senses the head has."""
    return words.field("senses", np.array)


@group.feature("0 to 25", "the poodle")
def file(words: WordNetData) -> Indices:
    """Which of WordNet's files of nouns has the first sense, in WordNet's order. A category."""
    return words.field("file", np.array)


@group.feature("0 to 9", "the woman")
def soon_class_number(words: WordNetData) -> Indices:
    """Its class among female, male, person, organization, location, date, time, money, percent
    and object. A category."""
    return words.field("soon_class", np.array)


def _reasons(words: WordNetData, antecedent: int, anaphor: int) -> Iterator[Reason]:
    batch, pairs = words.batch, words.pairs(antecedent, anaphor)
    senses_a, senses_b = words.senses[antecedent], words.senses[anaphor]
    ancestors, routes = (cast(CommonOfOne, each).keys() for each in (pairs.common, pairs.routes))
    if not len(pairs.nearness):
        return
    # The shortest path, and among equals the one between the most frequent senses.
    entry = np.lexsort((pairs.sense_a + pairs.sense_b, -pairs.nearness))[0]
    meeting = int(ancestors[entry])
    a, b = senses_a[int(pairs.sense_a[entry])], senses_b[int(pairs.sense_b[entry])]
    weights = _PATH_WEIGHTS[pairs.route_steps]
    route = int(np.lexsort((pairs.route_steps, -weights))[0]) if len(weights) else None
    via = meeting if route is None else int(routes[route])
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
    for feature, is_part, side in (
        ("part_of", pairs.to_whole, "antecedent"),
        ("has_part", pairs.from_whole, "anaphor"),
    ):
        for key in routes[is_part > 0][:1].tolist():
            name = synsets_and_ancestors(batch, [key])[key].name
            statement = f"A sense of the {side} is a part or member of {name}"
            yield group.reason([feature], statement, direct=meeting not in (a, b))
    if antonym(pairs):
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
