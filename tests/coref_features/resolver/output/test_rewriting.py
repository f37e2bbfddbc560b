import json
import re
from itertools import pairwise

import pytest

from coref_features.resolver.api import Resolver
from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.document import Link, ResolvedDocument, Span
from coref_features.resolver.mentions.anchors import mentions_at
from coref_features.resolver.output import rewrite
from coref_features.resolver.parsing.parser import parse_text
from coref_features.resolver.resolution import Resolution
from extractors.base.errors import InputError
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


@pytest.fixture
def chained(nlp):
    def run(marked, score=0.99):
        """As `rewritten`, for any text: each mention is linked to the one before it."""
        parsed = parse_text(nlp, re.sub(r"\{|\}\d", "", marked))
        starts, ends = (
            {at[side]: n for n, at in enumerate(parsed.document.offsets)} for side in (0, 1)
        )
        chains, opened, removed = {}, [], 0
        for mark in re.finditer(r"\{|\}(\d)", marked):
            if mark[1]:
                span = Span(starts[opened.pop()], ends[mark.start() - removed] + 1)
                chains.setdefault(mark[1], []).append(span)
            else:
                opened.append(mark.start() - removed)
            removed += len(mark[0])
        links = [Link(b, a, score) for chain in chains.values() for a, b in pairwise(chain)]
        mentions = mentions_at(parsed, [span for chain in chains.values() for span in chain])
        chains = tuple(map(tuple, chains.values()))
        return Resolution(parsed, chains, tuple(links), {m.span: m for m in mentions})

    return run


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("{The club's coach, Paula Grant}1, said {she}1 was glad.", "said Paula Grant was glad."),
        ("{Prime Minister Theresa Holt}1 spoke. {She}1 left.", ". Theresa Holt left."),
        ("{Mr. Bennet}1 spoke. {He}1 left.", ". Mr. Bennet left."),
        ("{The President}1 spoke. {Anna Holt}1 was tired. {She}1 left.", ". Anna Holt left."),
        ('"Sit down, {my dear Watson}1," I said. {He}1 sat.', ". Watson sat."),
        ("We hired {a plumber named Greg}1. {He}1 was quick.", ". Greg was quick."),
        ("{Holt}1 resigns\n\n{Anna Holt}1 has resigned. {She}1 left.", ". Anna Holt left."),
        ("{Peter}1 is tired. {He}1's been running all day.", ". Peter has been running all day."),
        ("{Peter}1 is tired. {He}1's already got a cold.", ". Peter has already got a cold."),
        ("{Peter}1 was late. {He}1'd missed the bus.", ". Peter had missed the bus."),
        ("{The Louvre in Paris}1 was shut. {It}1 reopened.", ". The Louvre reopened."),
        ("We saw {this year's Boat Race}1. {It}1 was close.", " Boat Race was close."),
        ("{BBC}1 wins\n\n{The BBC}1 won. We praised {it}1.", "praised the BBC."),
        ("{Anna}1 is away. {She}1's gone to Rome.", ". Anna has gone to Rome."),
        ("{Peter}1 hid the keys. {He}1'd put them in a box.", ". He'd put them in a box."),
        ("{Acme Inc.}1 grew fast. Tomas left {it}1.", "Tomas left Acme Inc."),
        ("{Anna[1] Holt}1 spoke. {She}1 left.", ". Anna Holt left."),
        ("{One supporter}1 spoke. {She}1 was angry.", ". The supporter was angry."),
        ("{Two officers}1 came. A man saw {them}1.", "saw the two officers."),
        ("{Many voters}1 changed {their}1 minds.", "changed their minds."),
        ("{Confidence in Spain}1 is at {its}1 lowest.", "at confidence's lowest."),
        ("{Peter}1 was late, wasn't {he}1?", "wasn't he?"),
        ("{The tenant}1 must pay {his}1 or {her}1 rent.", "pay his or her rent."),
        ('"I saw {my aunt}1," Tom said. {She}1 was ill.', ". She was ill."),
    ],
)
def test_the_best_name_is_written(chained, marked, ending):
    assert chained(marked).rewritten()[-len(ending) :] == ending


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("{Toyota}1 grew. {The automaker}1 hired staff.", ". Toyota hired staff."),
        ("{Toyota}1 grew. We read {the company's}1 report.", "read Toyota's report."),
        ("{Toyota}1 grew. It is {the leader}1.", "It is the leader."),
        ("{Toyota}1 grew. {The firm that we like}1 hired.", ". The firm that we like hired."),
        ("{Holt}1 spoke. {The Holt government}1 fell.", ". The Holt government fell."),
        ("{The suspect}1 is Anna Holt. {Holt}1 left.", "The suspect is Anna Holt. Holt left."),
        ("{A boat}1 sank. {The vessel}1 was old.", ". The vessel was old."),
    ],
)
def test_descriptions_are_replaced_by_names_alone(chained, marked, ending):
    found = chained(marked)
    assert found.rewritten(replace="all")[-len(ending) :] == ending
    assert found.rewritten() == found.document.text


def test_a_pronoun_takes_the_name_that_it_is_linked_to(chained):
    found = chained("{Paris}1 was cold. {Anna Holt}1 arrived. {She}1 slept.")
    assert found.rewritten().endswith("Anna Holt slept.")


def test_a_doubtful_link_is_left_alone(chained):
    marked = "{Anna Holt}1 arrived. {She}1 slept."
    (sure,), (doubtful,) = (chained(marked, score).replacements() for score in (0.99, 0.29))
    assert doubtful.score < 0.6 < sure.score
    assert chained(marked, 0.29).rewritten(min_score=0.6).endswith("She slept.")
    assert chained(marked, 0.99).rewritten(min_score=0.6).endswith("Anna Holt slept.")


@pytest.mark.parametrize("options", [{"replace": "nouns"}, {"min_score": 80}])
def test_bad_options_are_refused(chained, options):
    with pytest.raises(InputError, match=next(iter(options))):
        chained("Hello.").rewritten(**options)


STORY = (
    "😀 {Anna Holt}1 founded {Tarvane}2 in 1990.[4] {She}1 ran {it}2 for many years.\r\n\r\n"
    "{The company}2 grew quickly after the war. {Holt}1 retired to the coast at last."
)


def test_a_record_places_each_replacement_in_both_texts(chained):
    (record,) = chained(STORY).to_records(replace="all")
    assert [each["original"] for each in record["replacements"]] == ["She", "it", "The company"]
    for each in record["replacements"]:
        assert record["text"][each["start"] : each["end"]] == each["original"]
        assert record["rewritten"][each["new_start"] : each["new_end"]] == each["text"]


def test_each_chunk_names_what_it_speaks_of(chained):
    first, second = chained(STORY).chunks(100)
    assert first.text.endswith("Anna Holt ran Tarvane for many years.")
    assert (
        second.text == "Tarvane grew quickly after the war. Anna Holt retired to the coast at last."
    )
    assert [entity.name for entity in second.entities] == ["Tarvane", "Anna Holt"]


@pytest.mark.parametrize("size", [50, 51, 64, 90, 10_000])
def test_chunks_fit_and_lose_no_word(chained, size):
    found = chained(STORY + " and so on" * 20)
    text, chunks = found.document.text, found.chunks(size, replace="all")
    assert max(len(chunk.text) for chunk in chunks) <= size
    assert " ".join(text[chunk.start : chunk.end] for chunk in chunks).split() == text.split()


@pytest.mark.parametrize(("full", "short"), [("Anna Holt", "Ms Holt"), ("Stephen King", "King")])
def test_a_chunk_gives_a_short_name_in_full(chained, full, short):
    found = chained(
        f"{{{full}}}1 wrote a very long novel that year. {{{short}}}1 sold the rights to it."
    )
    assert found.chunks(50)[1].text == f"{full} sold the rights to it."
