import json
import re

import pytest

from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.document import ResolvedDocument
from coref_features.resolver.output import rewrite
from tests.support import shared


@pytest.fixture
def rewritten(tree_of):
    def run(marked):
        """Brackets mark mentions, and the digit after one numbers its chain."""
        parsed = tree_of(re.sub(r"\[|\]\d", "", marked))
        mentions = {mention.span: mention for mention in noun_phrases(parsed)}
        at = {parsed.document.characters(span): span for span in mentions}
        chains, starts, removed = {}, [], 0
        for mark in re.finditer(r"\[|\](\d)", marked):
            if mark[1]:
                chains.setdefault(mark[1], []).append(at[starts.pop(), mark.start() - removed])
            else:
                starts.append(mark.start() - removed)
            removed += len(mark[0])
        return rewrite(
            ResolvedDocument(parsed, tuple(map(tuple, chains.values())), mentions=mentions)
        )

    return run


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("[Tomas]1 walked into [his]1 house.", "into Tomas's house."),
        (
            "[Helen]1 founded a bakery. [Her]1 first shop was tiny.",
            ". Helen's first shop was tiny.",
        ),
        ("[Helen]1 arrived late. The guard stopped [her]1.", "stopped Helen."),
        (
            "[Helen and Tomas]1 left early. [They]1 missed the speech.",
            ". Helen and Tomas missed the speech.",
        ),
        ("It is raining, and he forgot his coat.", "is raining, and he forgot his coat."),
        ("[Tomas]1 cut [himself]1.", "cut himself."),
        ("[The guard]1 slept. Helen woke [him]1.", "woke the guard."),
        ("Helen founded [a bakery]1. [It]1 was tiny.", ". The bakery was tiny."),
        ("[Students]1 left early. Helen found [their]1 books.", "found students' books."),
        ("[Helen]1 arrived late. The fault was [hers]1.", "was Helen's."),
        ("[Helen and Tomas]1 left early. [They]1're tired.", ". Helen and Tomas are tired."),
        ("[Helen]1 arrived late. [She]1's tired.", ". Helen is tired."),
        ("[Helen]1 arrived late. [She]1's lost the key.", ". Helen has lost the key."),
        ("[Helen's]1 shop closed. [She]1 wept.", ". Helen wept."),
        ("[Helen, who was tired]1, left. [She]1 wept.", ". Helen wept."),
        ("[The guard]1 slept. [Tomas]1 was tired. Helen woke [him]1.", "woke Tomas."),
        ("[Tomas]1 met [[his]1 aunt]2. [She]2 wept.", "met Tomas's aunt. Tomas's aunt wept."),
        ("[[Her]2 aunt]1 met [[her]1 niece]2.", "s niece."),
        ("[Alex]1 said that [they]1 are tired.", "that they are tired."),
        ("[No student]1 forgot [his]1 book.", "forgot his book."),
        ("[Some students]1 left. [They]1 missed the speech.", ". The students missed the speech."),
        ("We saw [two houses]1. Helen liked [them]1.", "liked the two houses."),
        ("We saw [two houses]1. Helen liked [them]1 both.", "liked them both."),
        ("[Alex]1 said that [they]1 left.", "that Alex left."),
        ("[Helen]1 said, [I]1 am tired.", ", I am tired."),
        ("[Helen]1  arrived\r\nlate.\t[She]1 wept.\r\n", "  arrived\r\nlate.\tHelen wept.\r\n"),
    ],
)
def test_pronouns_are_replaced_grammatically(rewritten, marked, ending):
    assert rewritten(marked)[-len(ending) :] == ending


@pytest.mark.parametrize("knowledge", [True, False])
def test_the_shared_cases_from_raw_text(nlp, knowledge):
    cases = [json.loads(line) for line in shared("cases/rewrite.jsonl").read_text().splitlines()]
    with Resolver(knowledge=knowledge, spacy_model=nlp) as resolver:
        found = [resolver.resolve(case["text"]).rewritten() for case in cases]
    assert found == [case["rewritten"] for case in cases]
