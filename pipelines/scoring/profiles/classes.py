"""Semantic classes, spread from a few seed nouns along hypernyms and through the thesaurus.

Each witness gives a log-likelihood for every class, and a term's belief is their sum.
"""

from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse
from scipy.special import softmax

from extractors.base.terms import term_id
from extractors.english import wordlists
from kb.schema.profiles import CLASSES
from kb.schema.relations import Relation, Space
from kb.schema.vectors import decode_vectors
from kb.write.staging import Staging
from pipelines.scoring.assembly import Assembly
from pipelines.scoring.matrices import count_matrix, positions

# The nouns that name each class, or one of its main branches.
SEEDS = {
    "person": "person individual man woman worker professional leader artist official relative",
    "organisation": """organisation organization company institution agency team band party
        government committee association army corporation club group""",
    "animal": "animal mammal bird fish insect reptile amphibian invertebrate vertebrate breed",
    "place": """place location area region country city town village settlement municipality island
        river mountain building room facility road venue""",
    "time": "time period year month week day hour century season era date holiday",
    "event": """event war battle competition tournament festival ceremony meeting attack election
        disaster incident journey celebration accident operation""",
    "thing": """object device tool machine vehicle weapon container furniture clothing substance
        material chemical food drink equipment mineral instrument liquid metal fabric product
        plant tree flower shrub herb fungus crop fruit vegetable organ bone tissue limb""",
    "abstraction": """idea concept theory belief knowledge thought principle ideology
        feeling emotion attitude quality property ability characteristic trait value
        method technique strategy system rule law policy language word term statement message
        discipline science genre style information story song text problem reason factor purpose
        condition status disease disorder relationship difference amount number measure rate
        money payment behaviour behavior effect""",
}
NAMES_OF_TIMES = wordlists.MONTHS | wordlists.WEEKDAYS
_CLASS_OF_LEXNAME = {
    **{name: name for name in ("person", "animal", "time", "event")},
    **dict.fromkeys(("artifact", "body", "food", "object", "plant", "substance"), "thing"),
    "group": "organisation",
    "location": "place",
}
_NOUN_PRIOR = np.array([0.14, 0.04, 0.025, 0.07, 0.015, 0.08, 0.27, 0.36], np.float32)
_NAME_PRIOR = np.array([0.36, 0.16, 0.01, 0.24, 0.01, 0.04, 0.06, 0.12], np.float32)
_SURE = 0.95
_ROUNDS = 3
_RIDGE = 1.0
_SEED_WORTH = 40  # in other terms, for the regression
_MOST_SHIFT = 1.5
_FEW_USES = 30
_FEWEST_EXAMPLES = 200
_CUES, _HYPERNYMS, _VECTOR, _HEAD, _WORDNET = 0.4, 0.8, 1.2, 1.5, 1.5  # the witnesses' weights


def prior(is_name: np.ndarray) -> np.ndarray:
    return np.where(is_name[:, None], _NAME_PRIOR, _NOUN_PRIOR)


def certain(kind: str) -> np.ndarray:
    return np.where(np.array(CLASSES) == kind, _SURE, (1 - _SURE) / (len(CLASSES) - 1))


def testimony(votes: np.ndarray, priors: np.ndarray, doubt: float) -> np.ndarray:
    """The log-likelihood that summed beliefs give. It is 0 where there are none."""
    total = votes.sum(axis=1, keepdims=True)
    return np.log((votes / priors + doubt + 0.1 * total) / (doubt + 1.1 * total))


@dataclass(frozen=True)
class Beliefs:
    ids: np.ndarray
    classes: np.ndarray

    def of(self, ids: np.ndarray) -> np.ndarray:
        """Zeros for an unknown term."""
        return np.vstack([self.classes, np.zeros((1, len(CLASSES)), "f4")])[
            positions(self.ids, ids)
        ]


def seeds() -> Beliefs:
    kinds = {term_id(w, False): kind for kind, words in SEEDS.items() for w in words.split()}
    kinds |= {
        term_id(word, True): "time" for word in sorted(NAMES_OF_TIMES - {"april", "may", "june"})
    }
    return Beliefs(np.array(list(kinds)), np.array(list(map(certain, kinds.values())), np.float32))


def wordnet_beliefs(staging: Staging) -> Beliefs:
    """The classes of a word's senses, the frequent ones first. Empty without WordNet."""
    synsets = staging.read("wordnet_synsets", ["id", "lexname"])
    senses = staging.read("wordnet_senses").join(synsets, "synset", "id", use_threads=False)
    senses = senses.filter(pc.field("lexname") != "Tops")
    spellings = pc.coalesce(senses["spelling"], senses["lemma"]).to_pylist()
    ids = np.array([term_id(text, text[0].isupper()) for text in spellings], np.int64)
    kinds = [_CLASS_OF_LEXNAME.get(name, "abstraction") for name in senses["lexname"].to_pylist()]
    weights = (senses["count"].to_numpy() + 1) / senses["rank"].to_numpy()
    ids, rows = np.unique(ids, return_inverse=True)
    columns = np.array([CLASSES.index(kind) for kind in kinds], int)
    votes = count_matrix([(rows, columns, weights)], (len(ids), len(CLASSES))).toarray()
    return Beliefs(ids, votes / votes.sum(axis=1, keepdims=True))


class Hypernyms:
    """The is-a facts as term, other and weight, set aside on disk by partition."""

    _EMPTY = pa.schema({"term": pa.int64(), "other": pa.int64(), "weight": pa.float32()})

    def __init__(self, assembly: Assembly) -> None:
        self._folder = Path(mkdtemp(dir=assembly.scratch))
        columns = ["term", "relation", "other", "count", "confidence"]
        for number, facts in enumerate(assembly.staging.parts("facts", columns)):
            facts = facts.filter(pc.field("relation").isin([Relation.HYPERNYM, Relation.INSTANCE]))
            weight = facts["confidence"].to_numpy() ** 2 * np.sqrt(np.maximum(facts["count"], 1))
            links = pa.table(
                [facts["term"], facts["other"], weight.astype("f4")], schema=self._EMPTY
            )
            owners = assembly.counts.partition_of(facts["term"].to_numpy())
            for partition in np.unique(owners):
                path = self._folder / f"{partition}-{number:06}"
                pq.write_table(links.filter(owners == partition), path, use_dictionary=False)

    def of(self, partition: int) -> pa.Table:
        parts = (
            pq.ParquetFile(path).read() for path in sorted(self._folder.glob(f"{partition}-*"))
        )
        return pa.concat_tables([self._EMPTY.empty_table(), *parts])


def link_matrix(ids: np.ndarray, links: pa.Table, other_ids: np.ndarray) -> sparse.csr_array:
    rows = positions(ids, links["term"].to_numpy())
    columns = positions(other_ids, links["other"].to_numpy())
    return count_matrix([(rows, columns, links["weight"].to_numpy())], (len(ids), len(other_ids)))


def head_ids(terms: pa.Table) -> np.ndarray:
    """The noun that a compound or a name such as "Victoria Station" is a kind of, or 0."""
    ids = np.zeros(terms.num_rows, np.int64)
    words = pc.utf8_lower(terms["spelling"])
    before_of = pc.list_element(pc.split_pattern(words, " of ", max_splits=1), 0)
    pieces = pc.split_pattern(pc.replace_substring(before_of, "-", " "), " ").combine_chunks()
    last = pa.chunked_array([pieces.values.take(pieces.offsets.to_numpy()[1:] - 1)])
    headed = pc.not_equal(words, last).to_numpy()
    is_designator = pc.is_in(last, pa.array(sorted(wordlists.DESIGNATORS))).to_numpy()
    headed &= is_designator | ~terms["is_name"].to_numpy()
    heads = last.filter(headed).combine_chunks().dictionary_encode()
    nouns = (
        "company" if w in wordlists.COMPANY_SUFFIXES else w for w in heads.dictionary.to_pylist()
    )
    known = np.array([term_id(noun, False) for noun in nouns], np.int64)
    ids[headed] = known[heads.indices.to_numpy()]
    return ids


@dataclass(frozen=True)
class Witnesses:
    """What is known of some terms without the thesaurus."""

    priors: np.ndarray
    fixed: np.ndarray  # from their cues and from WordNet
    in_wordnet: np.ndarray
    hypernyms: sparse.csr_array  # into the kinds
    heads: np.ndarray

    @classmethod
    def of(
        cls, terms: pa.Table, cues: np.ndarray, links: pa.Table, kinds: np.ndarray, wordnet: Beliefs
    ) -> "Witnesses":
        ids, priors = terms["id"].to_numpy(), prior(terms["is_name"].to_numpy())
        senses = wordnet.of(ids)
        # Among few uses, matches have had no room to come in bursts.
        weight = _CUES * (1 + 1 / (1 + terms["count"].to_numpy()[:, None] / _FEW_USES))
        weight = np.where(terms["is_name"].to_numpy()[:, None], _CUES, weight).astype(np.float32)
        fixed = np.log(priors) + weight * cues + _WORDNET * testimony(senses, priors, 0.2)
        return cls(
            priors, fixed, senses.sum(axis=1) > 0, link_matrix(ids, links, kinds), head_ids(terms)
        )

    def log_odds(self, kinds: Beliefs) -> np.ndarray:
        # An undecided hypernym, such as "example", says little.
        decided = kinds.classes * kinds.classes.max(axis=1, keepdims=True) ** 2
        return (
            self.fixed
            + _HYPERNYMS * testimony(self.hypernyms @ decided, _NOUN_PRIOR, 0.15)
            + _HEAD * testimony(kinds.of(self.heads), _NOUN_PRIOR, 0.1)
        )


@dataclass(frozen=True)
class Spread(Beliefs):
    """The beliefs on the frequent terms and the seeds."""

    by_thesaurus: Beliefs  # a log-likelihood, for the terms that have a vector


def spread(
    terms: pa.Table, cues: np.ndarray, links: pa.Table, vectors: np.ndarray, wordnet: Beliefs
) -> Spread:
    """Hypernyms pass their class down, and a regression on the thesaurus passes it sideways."""
    given = seeds()
    own = terms["id"].to_numpy()
    ids = np.concatenate([own, np.setdiff1d(given.ids, own)])
    witnesses = Witnesses.of(terms, cues, links, ids, wordnet)
    has_vector, is_name = vectors.any(axis=1), terms["is_name"].to_numpy()
    groups = [np.flatnonzero(has_vector & (is_name == flag)) for flag in (False, True)]
    groups = [rows for rows in groups if len(rows) >= _FEWEST_EXAMPLES]
    seed_rows, uses = positions(ids, given.ids), terms["count"].to_numpy()

    classes = given.of(ids)
    thesaurus = np.zeros((len(own), len(CLASSES)), np.float32)
    for turn in range(_ROUNDS + 1):
        log_odds = witnesses.log_odds(Beliefs(ids, classes))
        for rows in groups if turn else ():
            votes = _regress(vectors[rows], classes[rows], uses[rows], np.isin(rows, seed_rows))
            thesaurus[rows] = _VECTOR * testimony(votes, votes.mean(axis=0), 0.02)
            thesaurus[rows] += _balance(log_odds[rows] + thesaurus[rows], witnesses.priors[rows[0]])
        classes[: len(own)] = softmax(log_odds + thesaurus, axis=1)
        classes[seed_rows] = given.classes
    return Spread(ids, classes, Beliefs(own, thesaurus))


def _balance(log_odds: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The shift that gives each class about its usual share. Without it the largest takes all."""
    shift = np.zeros(len(CLASSES), np.float32)
    for _ in range(4):
        shift += np.log(shares / softmax(log_odds + shift, axis=1).mean(axis=0))
    return shift.clip(-_MOST_SHIFT, _MOST_SHIFT)


def _regress(
    vectors: np.ndarray, classes: np.ndarray, counts: np.ndarray, is_seed: np.ndarray
) -> np.ndarray:
    """Each term's classes as its vector predicts them, learnt from the sure and frequent terms."""
    weights = (classes.max(axis=1) ** 4 * np.log1p(counts) * (1 + _SEED_WORTH * is_seed)).astype(
        np.float32
    )
    inputs = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    weighted = inputs.T * weights
    ridge = _RIDGE * np.eye(inputs.shape[1])
    predicted = inputs @ np.linalg.solve(weighted @ inputs + ridge, weighted @ classes).astype("f4")
    predicted = np.maximum(predicted, 1e-3)
    return predicted / predicted.sum(axis=1, keepdims=True)


def read_vectors(staging: Staging, ids: np.ndarray) -> np.ndarray:
    rows = staging.read("vectors").filter(pc.field("space") == int(Space.THESAURUS))
    place = positions(ids, rows["term"].to_numpy())
    found = decode_vectors(rows["vector"].filter(place >= 0).to_pylist())
    vectors = np.zeros((len(ids), found.shape[1]), np.float32)
    vectors[place[place >= 0]] = found
    return vectors
