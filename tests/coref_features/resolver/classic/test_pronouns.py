"""The example sentences are those of the surveys by Mitkov and by Poesio, Ponzetto and Versley,
some of them shortened, and variations on them."""

import pytest

from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.classic import RANKINGS, agreement
from coref_features.resolver.classic.discourse import Discourse

HE, SHE, IT = (0.9, 0.04, 0.03, 0.03), (0.04, 0.9, 0.03, 0.03), (0.01, 0.01, 0.95, 0.03)
USAGE = {
    **dict.fromkeys(["john", "bill", "philip", "vincent", "sody", "charles", "tom", "driver"], HE),
    **dict.fromkeys(["boxer", "skier", "doctor", "programmer", "king", "man", "ira"], HE),
    **dict.fromkeys(["jane", "jenny", "mary", "elisabeth", "susan", "betsy", "nurse"], SHE),
    "union": (0.01, 0.01, 0.6, 0.38),
}
COMPLETE = [name for name in RANKINGS if name != "cogniac"]


@pytest.fixture
def discourse_of(tree_of):
    def make(text, knowledge=True):
        parsed = tree_of(text)
        discourse = Discourse(parsed, noun_phrases(parsed))
        if knowledge:
            discourse.profiles = {
                m: agreement.profile(m, USAGE.get(m.head.lower, IT)) for m in discourse.mentions
            }
        return discourse

    return make


@pytest.fixture
def referents(discourse_of):
    def run(algorithm, text, **options):
        """The head noun that each resolved pronoun leads back to."""
        discourse = discourse_of(text, **options)
        links = discourse.resolve(RANKINGS[algorithm])
        at = {mention.span: mention for mention in discourse.mentions}
        return [discourse.mentions[discourse.entity(at[link.anaphor])].head.text for link in links]

    return run


@pytest.mark.parametrize("algorithm", COMPLETE)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jane told Philip and his friends that she was in love.", ["Philip", "Jane"]),
        ("John likes himself.", ["John"]),
        ("John likes him.", []),
        ("John told Bill about him.", []),
        ("John wants to see him.", []),
        ("He believes that the man is amusing.", []),
        ("John likes pictures of himself.", ["John"]),
        ("Bill told us that Elisabeth had invited Charles and himself.", ["Bill"]),
        ("The boxer told the skier that the doctor would blame himself.", ["doctor"]),
        ("The Union said that they would withdraw.", ["Union"]),
        ("John has a car. It is raining.", []),
        ("John arrived. He saw him.", ["John"]),
        ("The nurse read the chart. He smiled.", ["nurse"]),
    ],
)
def test_the_shared_filters(referents, algorithm, text, expected):
    assert referents(algorithm, text) == expected


@pytest.mark.parametrize("algorithm", COMPLETE)
def test_a_pronoun_is_free_in_its_clause(referents, algorithm):
    text = "The boxer told the skier that the doctor would blame him."
    assert referents(algorithm, text) in (["boxer"], ["skier"])


@pytest.mark.parametrize("text", ["John's portrait of him is old.", "His portrait of John is old."])
def test_binding_within_a_noun_phrase_needs_the_tree(referents, text):
    assert [name for name in RANKINGS if referents(name, text)] == ["kennedy-boguraev"]


def test_without_knowledge_names_have_no_gender(referents):
    text = "Jane met Philip. She smiled."
    assert referents("most-recent", text) == ["Jane"]
    assert referents("most-recent", text, knowledge=False) == ["Philip"]


@pytest.mark.parametrize(
    ("algorithm", "text", "expected"),
    [
        ("most-recent", "Jenny put the cup on the plate and broke it.", ["plate"]),
        ("hobbs", "Jenny put the cup on the plate and broke it.", ["cup"]),
        ("hobbs", "Vincent gave the diskette to Sody. He also gave Kim a letter.", ["Vincent"]),
        ("hobbs", "John saw a driver in his truck.", ["driver"]),
        ("hobbs", "John saw a driver of his truck.", ["John"]),
        ("hobbs", "When he arrived, John smiled.", ["John"]),
        ("hobbs", "John arrived. Bill said that he was late.", ["Bill"]),
        ("lappin-leass", "Jenny put the cup on the plate and broke it.", ["cup"]),
        (
            "lappin-leass",
            "Jenny spotted a cup. She bought it. She put it on a plate and broke it.",
            ["Jenny", "cup", "Jenny", "cup", "cup"],
        ),
        ("lappin-leass", "When he arrived, John smiled.", ["John"]),
        (
            "kennedy-boguraev",
            "The programmer combined Prolog with C, but he had combined it with Pascal.",
            ["programmer", "Prolog"],
        ),
        ("mitkov", "To print the paper, you can stand the printer up or lay it flat.", ["printer"]),
        ("mitkov", "Press the key. The lamp is near the key. Press it.", ["key"]),
        ("cogniac", "Jenny put the cup on the plate and broke it.", []),
        ("cogniac-all", "Jenny put the cup on the plate and broke it.", ["plate"]),
        ("centering", "John arrived. Bill said that he was late.", ["John"]),
        ("left-right-centering", "John arrived. Bill said that he was late.", ["Bill"]),
        ("centering", "Susan met Betsy. She gave her a book.", ["Susan", "Betsy"]),
        ("s-list", "John met Bill. He smiled.", ["John"]),
        ("s-list", "A man met Bill. He smiled.", ["Bill"]),
        ("s-list", "A man met the doctor. He smiled.", ["doctor"]),
        ("left-right-centering", "A man met Bill. He smiled.", ["man"]),
        ("nasukawa", "John met Bill. He smiled.", ["John"]),
        ("nasukawa", "Bill slept. John met Bill. He smiled.", ["Bill"]),
    ],
)
def test_each_algorithms_own_preferences(referents, algorithm, text, expected):
    assert referents(algorithm, text) == expected


def test_salience_halves_with_each_sentence_and_adds_up_over_an_entity(discourse_of):
    links = discourse_of("John arrived. He smiled. He left.").resolve(RANKINGS["lappin-leass"])
    subject, parallel = 100 + 80 + 80 + 50, 35
    totals = [sum(reason.weight for reason in link.reasons) for link in links]
    assert totals == [subject / 2 + parallel, subject / 4 + subject / 2 + parallel]


def test_mitkov_names_the_indicators_that_counted(discourse_of):
    text = "Printers\n\nThis chapter describes a printer. Unpack it."
    link, *_ = discourse_of(text).resolve(RANKINGS["mitkov"])
    assert {reason.statement: reason.weight for reason in link.reasons} == {
        "indefinite": -1,
        "indicating verb": 1,
        "in the heading": 1,
        "distance": 1,
        "term": 1,
    }


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("John arrived. He smiled.", "unique in the discourse"),
        ("John told Bill about himself.", "nearest to the reflexive"),
        ("Bill slept. Jane wept. John arrived. He smiled.", "unique in this sentence and the last"),
        ("John lost his hat near Bill. Tom found his hat.", "the same possessive phrase"),
        ("John arrived. Bill said that he was late.", "unique in this sentence"),
        ("Vincent gave the diskette to Sody. He smiled.", "the last sentence's subject"),
    ],
)
def test_each_of_cogniacs_core_rules(discourse_of, text, rule):
    assert discourse_of(text).resolve(RANKINGS["cogniac"])[-1].reasons[0].statement.startswith(rule)


@pytest.mark.parametrize(
    ("text", "transition"),
    [
        ("John arrived. He smiled. He left.", "continue"),
        ("John arrived. He smiled. Jane saw him.", "retain"),
        ("John arrived. He met Jane. She smiled.", "smooth shift"),
        ("John arrived. He met Jane. Bill saw her.", "rough shift"),
    ],
)
def test_centering_transitions(discourse_of, text, transition):
    last = discourse_of(text).resolve(RANKINGS["centering"])[-1]
    assert last.reasons[0].statement == f"transition: {transition}"


def test_a_pronoun_in_an_adjunct_is_free_of_its_subject(referents):
    assert referents("lappin-leass", "She sat near her.") == []


def test_cogniac_counts_conjoined_subjects_as_several(referents):
    assert referents("cogniac", "John and Bill arrived. He smiled.") == []


@pytest.mark.parametrize(
    ("sentence", "rule"),
    [
        ("He told Bill about his hat.", "the backward-looking center"),
        ("He told Bill that he was late.", "the most recent"),
    ],
)
def test_cogniac_picks_the_center_only_for_what_is_no_subject(discourse_of, sentence, rule):
    links = discourse_of(f"John arrived. {sentence}").resolve(RANKINGS["cogniac-all"])
    assert links[-1].reasons[0].statement == rule


def test_kennedy_and_boguraevs_local_factors_hold_within_a_sentence_only(discourse_of):
    def factors(text):
        *_, link = discourse_of(text).resolve(RANKINGS["kennedy-boguraev"])
        return {reason.statement: reason.weight for reason in link.reasons}

    assert factors("Jane wrote to Tom about his hat.")["locality"] == 50
    assert "parallel roles" in factors("Bill said that he was late.")
    assert "parallel roles" not in factors("John arrived. He smiled.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I want to schedule a meeting with Ira. It should be at three. "
            "We can get together in his office.",
            [
                ("a meeting with Ira", "the discourse focus"),
                ("Ira", "highest in the latest sentence that has a candidate"),
            ],
        ),
        ("John gave a lot of work to Bill. He often helps friends.", [("John", "the actor focus")]),
        ("John met Bill. He smiled.", [("John", "the actor focus")]),
        ("John met Bill. Jane saw him.", [("Bill", "the discourse focus")]),
        ("John arrived. Jane wept. He smiled.", [("John", "an earlier actor focus")]),
    ],
)
def test_sidner_tries_the_focus_that_suits_the_pronouns_position(discourse_of, text, expected):
    discourse = discourse_of(text)
    words, links = discourse.parsed.document.text_of, discourse.resolve(RANKINGS["sidner"])
    assert [(words(link.antecedent), link.reasons[0].statement) for link in links] == expected


def test_nasukawa_adds_up_the_preferences(discourse_of):
    text = "Press the key. The lamp is near the key. Press it."
    (link,) = discourse_of(text).resolve(RANKINGS["nasukawa"])
    assert {reason.statement: reason.weight for reason in link.reasons} == {
        "collocation": 1,
        "repetition": 1,
        "sentences back": -2,
        "candidates before it in its sentence": -0.5,
    }
