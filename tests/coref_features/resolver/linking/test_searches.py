"""The Bell tree and the integer programme."""

from itertools import combinations

import numpy as np
import pytest

from coref_features.resolver.algorithm import CLUSTERINGS
from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.document import Gender, Kind, Mention, Role, Span, Token
from coref_features.resolver.linking import bell_tree, integer_programme, windows
from coref_features.resolver.linking.clustering import LinkThresholds, best_first
from coref_features.resolver.linking.constraints import Constraints
from coref_features.resolver.linking.partition import Partition
from coref_features.resolver.mentions.features import tabulate

SEARCHES = {"bell-tree": bell_tree.search, "ilp": integer_programme.search}
each_search = pytest.mark.parametrize("name", SEARCHES)


def mention(text, kind=Kind.NAME, gender=Gender.UNKNOWN):
    head = Token(0, text, text.lower(), text, "NNP", "nsubj", 0)
    return Mention(Span(0, 1), head, text, kind, Role.SUBJECT, gender=gender)


def choose(clustering, mentions, odds, constraints=None):
    """`odds` are each (antecedent, anaphor)'s, against the anaphor's having no antecedent."""
    pairs, scores = np.array(list(odds)), np.log(list(odds.values()))
    choices = clustering(mentions, pairs, scores, LinkThresholds(), constraints)
    return {tuple(pairs[choice.row].tolist()): choice for choice in choices}


CLINTONS = [
    mention("Ms. Clinton", gender=Gender.FEMININE),
    mention("Mr. Clinton", gender=Gender.MASCULINE),
    mention("Clinton"),
    mention("she", Kind.PRONOUN, Gender.FEMININE),
]


@each_search
def test_a_later_she_settles_which_clinton_was_meant(name):
    odds = {(1, 2): 5, (0, 2): 4, (2, 3): 20}
    assert list(choose(best_first, CLINTONS, odds)) == [(1, 2)]
    found = choose(CLUSTERINGS[name], CLINTONS, odds)
    assert list(found) == [(0, 2), (2, 3)]
    assert found[0, 2].chance == pytest.approx(0.4)
    assert "over “Mr. Clinton”" in found[0, 2].remark
    assert not found[2, 3].remark


@each_search
def test_of_two_links_that_exclude_each_other_the_surer_stays(name):
    assert list(choose(CLUSTERINGS[name], CLINTONS, {(1, 2): 1, (2, 3): 20})) == [(2, 3)]
    assert list(choose(CLUSTERINGS[name], CLINTONS, {(1, 2): 20, (2, 3): 1})) == [(1, 2)]


@each_search
@pytest.mark.parametrize(("odds", "links"), [(0.4, 0), (0.45, 1)])
def test_a_lone_candidate_must_pass_the_threshold(name, odds, links):
    assert len(choose(CLUSTERINGS[name], CLINTONS, {(1, 2): odds})) == links


@each_search
def test_a_pronoun_does_not_bring_a_second_name_into_a_chain(name):
    mentions = [mention("Bach"), mention("he", Kind.PRONOUN, Gender.MASCULINE), mention("Handel")]
    assert list(choose(CLUSTERINGS[name], mentions, {(0, 1): 9, (1, 2): 5})) == [(0, 1)]


@each_search
@pytest.mark.parametrize("window", [3, 50])
def test_no_scores_break_a_constraint_within_a_window_or_across(tree_of, monkeypatch, name, window):
    monkeypatch.setattr(windows, "WINDOW", window)
    parsed = tree_of(
        "John likes him. She bought it. The guard stopped her. He saw him. It is raining. "
        "The French company grew. The company grew. The British company grew. Jane saw him."
    )
    table = tabulate(parsed, noun_phrases(parsed))
    constraints = Constraints(table)
    pairs = [(i, j) for j in range(len(table)) for i in range(j)]
    for seed in range(3):
        odds = np.exp(np.random.default_rng(seed).normal(0, 2, len(pairs)))
        scored = dict(zip(pairs, odds, strict=True))
        found = choose(CLUSTERINGS[name], table.mentions, scored, constraints)
        chains = Partition(table.mentions, None)
        for pair in found:
            chains.join(*pair)
        rows = combinations(range(len(table)), 2)
        together = [(i, j) for i, j in rows if chains.find(i) == chains.find(j)]
        assert len(together) >= 5
        assert {constraints.conflict([i], [j]) for i, j in together} == {None}


@each_search
def test_a_search_sees_a_bounded_part_of_a_long_chain(tree_of, name):
    parsed = tree_of("John arrived. " + "He smiled. " * 4 * windows.WINDOW)
    table, sizes = tabulate(parsed, noun_phrases(parsed)), []

    def search(window):
        sizes.append((len(window.candidates), max(len(p.marks) for p in window.profiles.values())))
        return SEARCHES[name](window)

    pairs = np.array([(row, row + 1) for row in range(len(table) - 1)])
    given = table.mentions, pairs, np.full(len(pairs), 3.0), LinkThresholds(), Constraints(table)
    assert len(windows.in_windows(search, *given)) == len(pairs)
    assert max(sizes) == sizes[0] and len(sizes) == 4


@each_search
def test_the_resolver_runs_it_and_explains_the_links_that_it_made(nlp, name):
    text = "Helen founded a bakery. She loved it."
    resolver = Resolver(knowledge=False, algorithm=name, spacy_model=nlp)
    found = resolver.resolve(text, explain=True)
    assert found.texts == [["Helen", "She"], ["a bakery", "it"]]
    assert all(link.reasons for link in found.links)
    plain, explain = resolver.resolve_with_explainer(text)
    assert not any(link.reasons for link in plain.links)
    assert tuple(explain(plain.links)) == found.links
