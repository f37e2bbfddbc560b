"""Restates the taxonomy's articles as facts: Bach is a composer, and a man."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.terms import term_id
from extractors.english.taxonomy_words import EMPTY_CATEGORY_HEADS
from kb.schema.isa_rules import Rule
from kb.schema.relations import Relation
from pipelines.mining.counts import MergedCounts
from pipelines.sources.wikipedia.entities import claim_categories
from pipelines.sources.wikipedia.graph import distinct_pairs, matches, pair_keys, without_qualifier
from pipelines.sources.wikipedia.labels import Taxonomy
from pipelines.steps.task import Task

_CONFIDENCE = 0.9
_IF_QUALIFIED = 0.55  # "Fallen" is seldom "Fallen (film)"
_LOWER_CASE_ENDING = r"^[^ ]+(?: [\p{Ll}-]+)+$"
_BATCH = 500_000


def claim_article_types(
    task: Task, taxonomy: Taxonomy, wanted: np.ndarray, entities: np.ndarray
) -> None:
    """`wanted` is a mask of the articles, and `entities` has the id of each."""
    graph, names = taxonomy.graph, taxonomy.names
    members = graph.members.select(
        (taxonomy.member_rules == Rule.CLASS_MEMBER) & wanted[graph.members.child]
    )
    nouns = [*names.heads, "man", "woman"]
    keys = [pair_keys(members.child, names.head[members.parent])]
    for number in (len(nouns) - 2, len(nouns) - 1):
        is_theirs = np.asarray(pc.equal(names.sex, nouns[number]).fill_null(False), dtype=bool)
        people = members.child[is_theirs[members.parent] & taxonomy.is_person[members.child]]
        keys.append(pair_keys(people, np.full(len(people), number)))
    del members
    types = distinct_pairs(np.concatenate(keys))
    del keys
    types = types.select(
        np.array([noun not in EMPTY_CATEGORY_HEADS for noun in nouns])[types.parent]
    )
    noun_ids = task.add_terms(nouns, False)

    for start in range(0, len(graph.articles), _BATCH):
        batch = types.select(slice(*np.searchsorted(types.child, [start, start + _BATCH])))
        claim_categories(
            task, entities[batch.child], pa.array(nouns).take(batch.parent), _CONFIDENCE
        )
        articles, article = np.unique(batch.child, return_inverse=True)
        titles = graph.articles.take(articles)
        bare = without_qualifier(titles)
        is_name = taxonomy.is_person[articles] | ~_are_common_nouns(bare, task.counts)
        spellings = pc.if_else(is_name, bare, pc.utf8_lower(bare)).to_pylist()
        terms = task.add_terms(spellings, is_name.tolist())[article]
        others = noun_ids[batch.parent]
        confidence = np.where(pc.equal(titles, bare), _CONFIDENCE, _IF_QUALIFIED)[article]
        source_of = graph.article_source[batch.child]
        for relation, mask in ((Relation.INSTANCE, is_name), (Relation.HYPERNYM, ~is_name)):
            for number, source in enumerate(graph.sources):
                if (rows := mask[article] & (source_of == number) & (terms != others)).any():
                    origin = source, "category"
                    task.claim(relation, origin, terms[rows], others[rows], confidence[rows])


def corpus_counts(titles: pa.Array, is_name: bool, counts: MergedCounts) -> np.ndarray:
    """How often the corpus uses each title as a name, or as a common noun."""
    ids = np.empty(len(titles), np.int64)
    for start in range(0, len(titles), _BATCH):
        batch = titles[start : start + _BATCH].to_pylist()
        ids[start : start + _BATCH] = [term_id(title, is_name) for title in batch]
    known = counts.terms(ids)
    found = pc.index_in(pa.array(ids), known["id"].combine_chunks())
    return np.asarray(known["count"].take(found).fill_null(0), dtype=np.int64)


def _are_common_nouns(titles: pa.Array, counts: MergedCounts) -> np.ndarray:
    """Every title starts with a capital, so only the corpus can tell "Halter" from "Hamburg"."""
    common = matches(titles, _LOWER_CASE_ENDING)
    single = matches(titles, r"^\p{Lu}\p{Ll}+$")
    words = titles.filter(single)
    common[single] = corpus_counts(words, False, counts) > corpus_counts(words, True, counts)
    return common
