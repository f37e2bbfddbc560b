import pytest

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.miners.referred import CUES, RELATION
from extractors.registry import observe

OPENING = "Saltmarsh is a novel by Ann Lee. "


def seen(documents, relation=RELATION, pattern=""):
    analysis = analyse(documents)
    spellings = analysis.lexicon.spellings
    return sorted(
        (spellings[term], spellings[other])
        for found in observe(analysis, ["referred"])
        if found.relation == relation and found.pattern.startswith(pattern)
        for term, other in zip(found.terms, found.others, strict=True)
    )


def article(text, title="Saltmarsh"):
    return [Document(title, title, text, encyclopedic=True)]


def story(text):
    return [Document("story", "Markets", text)]


@pytest.mark.parametrize(
    "text",
    [
        "The book sold well.",
        "The book sold well. The book won a prize.",
        "Critics praised the book's ending.",
        "Critics praised this book.",
        "It became the longest book in the language. The book sold well.",
    ],
)
def test_a_description_counts_once_for_the_topic_and_for_its_type(text):
    assert seen(article(OPENING + text)) == [("Saltmarsh", "book"), ("novel", "book")]


@pytest.mark.parametrize(
    "text",
    [
        "The author of the preface died.",
        "The second edition sold well.",
        "The critics were kind.",
        "She made a film. The film flopped.",
        "The critic Tom Hill praised it.",
    ],
)
def test_what_picks_out_another_thing_is_not_counted(text):
    assert seen(article(OPENING + text)) == []


@pytest.mark.parametrize(
    "text",
    ["Critics liked its plot.", "They liked Saltmarsh's plot.", "The plot of the novel is thin."],
)
def test_being_owned_counts_against_a_noun(text):
    assert seen(article(OPENING + text), CUES, "owned") == [("novel", "plot")]


def test_a_common_topic_is_referred_to_but_its_own_noun_says_nothing():
    text = "An oboe is an instrument. The oboe has a reed. The instrument is made of wood."
    found = seen(article(text, "Oboe"))
    assert found == [("instrument", "instrument"), ("oboe", "instrument")]


def test_a_description_follows_the_main_name_of_a_story_and_not_its_title():
    text = "Quill Partners, a bank, cut jobs. Quill said little. The lender lost money."
    assert seen(story(text)) == [("Quill Partners", "lender"), ("bank", "lender")]


@pytest.mark.parametrize(
    "text",
    [
        "The lender lost money. Quill Partners cut jobs.",
        "Quill Partners cut jobs. " + "Prices rose. " * 3 + "The lender lost money.",
    ],
)
def test_a_name_must_come_shortly_before(text):
    assert seen(story(text)) == []


def test_documents_do_not_affect_each_other():
    batch = [
        *story("Quill Partners cut jobs. She made a book."),
        *article(OPENING + "The book sold well."),
        *story("The firm lost money."),
        *story("Tarvane Mills shut down. The firm's debts grew."),
    ]
    assert seen(batch) == sorted(pair for document in batch for pair in seen([document]))
    assert ("Tarvane Mills", "firm") in seen(batch)
