"""Settles each link's label with what names cannot tell: members, neighbours and hypernyms."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from extractors.english.taxonomy_words import FICTIONAL_CATEGORY, LIST_TITLE, OVERVIEW_TITLE
from extractors.miners.categories import CategoryKind
from kb.schema.isa_rules import Rule
from pipelines.sources.wikipedia.category_names import CategoryNames, read_names
from pipelines.sources.wikipedia.graph import (
    CategoryGraph,
    ParentLinks,
    depths,
    links_that_close_cycles,
    matches,
    pair_keys,
    positions,
)
from pipelines.sources.wikipedia.heads import HeadSenses, mined_hypernyms
from pipelines.steps.task import Task

IS_A = np.isin(np.arange(max(Rule) + 1), [rule for rule in Rule if rule.is_a])

_WELL_CATEGORISED = 4  # a biography with this many categories has one for its birth or its people
_ENOUGH_MEMBERS = 5


@dataclass(frozen=True)
class Taxonomy:
    graph: CategoryGraph  # without the links of dropped categories
    names: CategoryNames
    kept: np.ndarray  # for each category: neither hidden nor for maintenance
    subcategory_rules: np.ndarray
    member_rules: np.ndarray
    is_person: np.ndarray  # for each article
    depth: np.ndarray  # for each category
    synset: np.ndarray  # for each head, or -1


def build_taxonomy(task: Task) -> Taxonomy:
    graph, names = CategoryGraph.load(task.earlier), read_names(task.earlier)
    kept = ~graph.hidden & (names.kind != CategoryKind.MAINTENANCE)
    between_kept = kept[graph.subcategories.child] & kept[graph.subcategories.parent]
    links, rules = graph.subcategories.select(between_kept), names.rules[between_kept]
    members = graph.members.select(kept[graph.members.parent])
    graph = replace(graph, subcategories=links, members=members)

    senses = HeadSenses(task.earlier, names.heads)
    is_person = np.zeros(len(graph.articles), dtype=bool)
    is_person[members.child[_is_class_of(names, "person")[members.parent]]] = True
    are_people = _heads_that_name_people(members, names, is_person, senses)
    own_category = positions(graph.articles, graph.categories)

    _find_more_classes(links, rules, names, are_people)
    # 1 for a class of real people, -1 for a class of other things, 0 when unsure.
    people = are_people[names.head] * (names.kind == CategoryKind.CLASS)
    people[matches(graph.categories, FICTIONAL_CATEGORY)] = 0
    # A school may be filed under "People educated at" it. Its other categories outvote that.
    votes_for, votes_against = (
        np.bincount(members.child[side[members.parent]], minlength=len(is_person))
        for side in (people > 0, people < 0)
    )
    is_person &= votes_for > votes_against
    member_rules = _label_members(graph, names, own_category, is_person, people)

    head_pairs = pair_keys(names.head[links.child], names.head[links.parent])
    _apply_hypernyms(task, rules, head_pairs, names, senses)
    _apply_own_articles(graph, rules, names, own_category, IS_A[member_rules])
    child_is_person = people.copy()
    child_is_person[own_category[is_person & (own_category >= 0)]] = 1
    clash = child_is_person[links.child] * people[links.parent] < 0
    rules[clash & IS_A[rules] & (rules != Rule.SAME_HEAD)] = Rule.PEOPLE_AND_THINGS

    is_a = np.flatnonzero(IS_A[rules])
    lengths = np.asarray(pc.utf8_length(graph.categories))
    rules[is_a[links_that_close_cycles(links.select(is_a), lengths)]] = Rule.CYCLE
    depth = depths(links.select(IS_A[rules]), len(graph.categories))
    differing = IS_A[rules] & (names.head[links.child] != names.head[links.parent])
    synset = senses.choose(np.unique(head_pairs[differing]).tolist(), are_people)
    return Taxonomy(graph, names, kept, rules, member_rules, is_person, depth, synset)


def _is_class_of(names: CategoryNames, head: str) -> np.ndarray:
    number = names.heads.index(head) if head in names.heads else -1
    return (names.head == number) & (names.kind == CategoryKind.CLASS)


def _heads_that_name_people(
    members: ParentLinks, names: CategoryNames, is_person: np.ndarray, senses: HeadSenses
) -> np.ndarray:
    """For each head 1, -1 or 0: by the members of its categories, or else by WordNet."""
    informative = np.bincount(members.child, minlength=len(is_person)) >= _WELL_CATEGORISED
    is_plural = np.isin(names.kind, (CategoryKind.CLASS, CategoryKind.PLURAL_NAME))

    def by_head(articles: np.ndarray) -> np.ndarray:
        sizes = np.bincount(members.parent[articles[members.child]], minlength=len(is_plural))
        return np.bincount(names.head, sizes * is_plural, len(names.heads))

    total, people = by_head(informative), by_head(informative & is_person)
    verdicts = senses.name_people()
    # A wiki that has no categories of births or people says nothing either way.
    if people.any():
        seen = total >= _ENOUGH_MEMBERS
        verdicts[seen] = ((people >= 0.5 * total).astype(np.int8) - (people < 0.1 * total))[seen]
        verdicts[(people == total) & (total >= 2)] = 1
    if "person" in names.heads:
        verdicts[names.heads.index("person")] = 1
    return verdicts


def _find_more_classes(
    links: ParentLinks, rules: np.ndarray, names: CategoryNames, are_people: np.ndarray
) -> None:
    """Harkness Fellows are a class, being people. Urocyon, being under Canidae, is a taxon."""
    promoted = (names.kind == CategoryKind.PLURAL_NAME) & (are_people[names.head] > 0)
    names.kind[promoted] = CategoryKind.CLASS
    from_class = promoted[links.parent] & (names.kind[links.child] == CategoryKind.CLASS)
    same_head = names.head[links.child] == names.head[links.parent]
    rules[from_class] = np.where(same_head[from_class], Rule.SAME_HEAD, Rule.PLURAL_HEADS)
    genera = links.child[rules == Rule.TAXON]
    names.kind[genera[names.kind[genera] == CategoryKind.NAME]] = CategoryKind.TAXON


def _label_members(
    graph: CategoryGraph,
    names: CategoryNames,
    own_category: np.ndarray,
    is_person: np.ndarray,
    people: np.ndarray,
) -> np.ndarray:
    by_kind = np.full(max(CategoryKind) + 1, Rule.NAMED_PARENT, np.int8)
    by_kind[[CategoryKind.CLASS, CategoryKind.TAXON]] = Rule.CLASS_MEMBER, Rule.TAXON
    by_kind[[CategoryKind.TOPIC, CategoryKind.TIME]] = Rule.TOPIC_PARENT, Rule.TIME
    article, category = graph.members.child, graph.members.parent
    rules = by_kind[names.kind][category]
    is_a = IS_A[rules]
    rules[is_a & is_person[article] & (people < 0)[category]] = Rule.PEOPLE_AND_THINGS
    of_lists = _is_class_of(names, "list")[category]
    is_overview = matches(graph.articles, OVERVIEW_TITLE)[article] | (
        own_category[article] == category
    )
    is_overview = np.where(of_lists, ~matches(graph.articles, LIST_TITLE)[article], is_overview)
    rules[is_a & is_overview] = Rule.OVERVIEW
    return rules


def _apply_hypernyms(
    task: Task, rules: np.ndarray, head_pairs: np.ndarray, names: CategoryNames, senses: HeadSenses
) -> None:
    doubtful = np.flatnonzero(np.isin(rules, (Rule.PLURAL_HEADS, Rule.HEAD_AS_MODIFIER)))
    if not len(doubtful):
        return
    pairs = head_pairs[doubtful]
    mined = mined_hypernyms(task.counts, names.heads)
    rules[doubtful[np.isin(pairs, mined)]] = Rule.MINED_HYPERNYM
    in_wordnet = senses.hypernyms(np.unique(pairs).tolist())
    rules[doubtful[np.isin(pairs, in_wordnet)]] = Rule.WORDNET_HYPERNYM


def _apply_own_articles(
    graph: CategoryGraph,
    rules: np.ndarray,
    names: CategoryNames,
    own_category: np.ndarray,
    typed: np.ndarray,
) -> None:
    """If the article "Microsoft" is among some companies, its category belongs among companies."""
    members, links = graph.members, graph.subcategories
    members = members.select(typed & (own_category >= 0)[members.child])
    types = pair_keys(own_category[members.child], names.head[members.parent])
    confirmed = np.isin(pair_keys(links.child, names.head[links.parent]), types)
    doubtful = np.isin(rules, (Rule.NAMED_INSTANCE, Rule.TOPIC_IN_CLASS, Rule.HEAD_AS_MODIFIER))
    rules[confirmed & doubtful] = Rule.OWN_ARTICLE
