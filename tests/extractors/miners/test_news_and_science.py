"""Wordings of news, papers and a team's notes, where most facts are stated only once."""

import json

import pytest

from extractors.base.documents import Document
from extractors.statements import find_statements
from tests.support import shared


def statements(text):
    return find_statements([Document("d", "", text)])


def pairs(text, relation="hypernym"):
    return {(s.term, s.other) for s in statements(text) if s.relation == relation}


def parsed(expected):
    return {tuple(pair.replace("_", " ").split(">")) for pair in expected.split()}


def test_reported_cases():
    cases = map(json.loads, shared("cases/reported.jsonl").read_text("utf-8").splitlines())
    cases = [case for case in cases if case["task"] == "extract"]
    assert cases
    for case in cases:
        found = pairs(case["text"], case["relation"])
        assert found >= set(map(tuple, case["has"])), case["text"]
        assert found.isdisjoint(map(tuple, case["lacks"])), case["text"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It causes symptoms, which can include fever and nausea.", "fever>symptom nausea>symptom"),
        ("They keep birds, which might also include geese or ducks.", "goose>bird duck>bird"),
        ("He plays instruments, which have included the oboe.", "oboe>instrument"),
        ("It holds metals (which may include tin and zinc).", "tin>metal zinc>metal"),
        ("It grows fruits that include apples and pears.", "apple>fruit pear>fruit"),
        ("She sold furniture, which includes chairs and sofas.", "chair>furniture sofa>furniture"),
        ("It eats insects, which often include ants and bees.", "ant>insect bee>insect"),
        ("It visits cities, which will include Lyon and Ulm.", "Lyon>city Ulm>city"),
        ("They met writers, who included Keats.", "Keats>writer"),
        ("Symptoms may include fever and nausea.", "fever>symptom nausea>symptom"),
        ("It bans weapons, which include, but are not limited to, knives.", "knife>weapon"),
        ("It bans weapons, including but not limited to knives.", "knife>weapon"),
        ("It sells drinks, which could include, for example, tea.", "tea>drink"),
        ("It sells drinks, which include, among others, tea and beer.", "tea>drink beer>drink"),
        (
            "The shop sells tools, which include hammers, saws and drills.",
            "hammer>tool saw>tool drill>tool",
        ),
        ("It uses fuels, such as: coal and peat.", "coal>fuel peat>fuel"),
        ("They keep birds, which do not include bats.", ""),
        ("They keep birds, which may not include geese.", ""),
    ],
)
def test_lists_after_include(text, expected):
    assert pairs(text) == parsed(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Shares in carmaker Toyota fell.", "Toyota>carmaker"),
        ("Shares of the Swiss bank UBS rose.", "UBS>bank"),
        ("Profits at British retailer Tesco have doubled.", "Tesco>retailer"),
        ("According to research firm Gartner, sales fell.", "Gartner>firm"),
        ("A spokesman for oil giant BP declined.", "BP>giant"),
        ("Talks with Irish airline Ryanair collapsed.", "Ryanair>airline"),
        ("Workers at German software company SAP went on strike.", "SAP>company"),
        ("Sales of the painkiller Vioxx were halted.", "Vioxx>painkiller"),
        ("Fans of rock band Muse queued.", "Muse>band"),
        ("With striker Didier Drogba injured, they lost.", "Didier_Drogba>striker"),
        ("Apple CEO Tim Cook spoke.", "Tim_Cook>ceo"),
        ("Investors in start-up Zorvex lost money.", "Zorvex>start-up"),
        ("Mice lacking the kinase ERK2 died.", "ERK2>kinase"),
        ("Patients were given the antimalarial drug Lariam.", "Lariam>drug"),
        ("Tolvaptan is an orally active, highly selective antagonist.", "Tolvaptan>antagonist"),
        ("Zorvex is a recently approved and widely used vaccine.", "Zorvex>vaccine"),
        ("Zorvex is a new, rapidly absorbed drug.", "Zorvex>drug"),
    ],
)
def test_a_type_before_a_name(text, expected):
    assert pairs(text) >= parsed(expected)


@pytest.mark.parametrize(
    "text",
    [
        "We measured plasma HIV in each sample.",
        "It was confirmed by blood PCR.",
        "They extracted total liver RNA.",
        "The serum ELISA was negative.",
        "All of them underwent brain MRI.",
        "A chest CT showed nothing.",
        "We sequenced patient DNA and tumour DNA.",
        "It binds mouse Apcs and rat TrkA.",
        "Levels of urine NGAL rose.",
        "They measured baseline BMI and fasting LDL.",
        "We compared it with wild-type AQP2.",
        "They lack class II and protein C.",
        "It opened in downtown Leeds.",
        "He blamed the chief of staff Libby.",
        "In the film Bach dies.",
        "At school Tom was bored.",
        "They mapped the distal region of MMU9.",
    ],
)
def test_a_modifier_is_not_a_type(text):
    assert pairs(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        "It is a problem with respect to safety.",
        "They made a decision with reference to the law.",
        "It was a deal with an eye to growth.",
        "He is a consultant with close ties to the army.",
        "It is a country with a long tradition.",
        "She opened a door with the key.",
        "The plan has the backing of the board.",
        "The company has a reputation for secrecy.",
        "The minister has a point.",
        "The study has several flaws.",
        "The drug has side effects.",
        "The farmer has a tractor.",
        "Smith has a car.",
        "He was the organiser of the protests.",
        "She was the winner of the race and the driver of the car.",
        "They were the victims of an attack.",
        "He has been the target of two investigations.",
        "It marked the anniversary of the war.",
        "The onset of the disease was late.",
        "The analysis of the samples took a week.",
        "The outcome of the trial is unknown.",
        "He was the head of the bank.",
        "It is in the hands of the rebels.",
        "They saw the photograph of the bridge.",
        "We followed the manufacturer's protocol.",
        "The mayor's aide read the company's statement.",
        "It is the world's tallest tower.",
    ],
)
def test_has_with_and_of_seldom_give_parts(text):
    assert pairs(text, "part") == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The front wheel of the jet was on fire.", "front_wheel>jet"),
        ("The nuclei of the neurons were stained.", "nucleus>neuron"),
        ("The cortex of the kidney was thin.", "cortex>kidney"),
        ("In the lab, the cell contains a nucleus.", "nucleus>cell"),
        ("Some chairs have armrests.", "armrest>chair"),
        ("The core of the star collapsed.", "core>star"),
        ("They camped at the foot of the mountain.", "foot>mountain"),
        ("The phone has a camera.", "camera>phone"),
        ("It is a bird with a red beak.", "beak>bird"),
        ("The book's last chapter is short.", "chapter>book"),
        ("The party's youth wing objected.", "youth_wing>party"),
    ],
)
def test_parts_of_fitting_kinds_are_kept(text, expected):
    assert {(term.split()[-1], whole) for term, whole in pairs(text, "part")} == {
        (term.split()[-1], whole) for term, whole in parsed(expected)
    }


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("It harms organs, such as the liver.", "such as"),
        ("It has effects on organs, such as the liver.", "such as, doubtful"),
        ("It has effects on organs, such as inflammation.", "such as, unlikely"),
        ("The roof of the house fell.", "of the"),
        ("The side of the house fell.", "of the, doubtful"),
    ],
)
def test_doubts_are_marked(text, pattern):
    assert [s.pattern for s in statements(text)] == [pattern]


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Tulip is a compiler that we maintain.", "Tulip", "compiler"),
        ("Juniper is a scheduler.", "Juniper", "scheduler"),
        ("Granite is our main database.", "Granite", "database"),
        ("Anchor is our deployment tool.", "Anchor", "tool"),
        ("Otter is a small internal service.", "Otter", "service"),
        ("GlaxoSmithKline, a drug maker, is our client.", "GlaxoSmithKline", "maker"),
        ("Badger is a tokenizer.", "Badger", "tokenizer"),
        ("Drift is the dashboard that we use.", "Drift", "dashboard"),
        ("Slate, the main cache, lives in the east zone.", "Slate", "cache"),
        ("Juniper, a scheduler, never pages.", "Juniper", "scheduler"),
        ("Our gateway, Iron, was upgraded.", "Iron", "gateway"),
        ("We depend on databases such as Silver.", "Silver", "database"),
        ("We run services like Amber and Copper.", "Copper", "service"),
        ("Our queue is called Pepper.", "Pepper", "queue"),
        ("Our scheduler is Kestrel.", "Kestrel", "scheduler"),
    ],
)
def test_a_teams_own_names_are_names_and_not_in_doubt(text, name, kind):
    found = [s for s in statements(text) if (s.term, s.other) == (name, kind)]
    assert [(s.instance, "," in s.pattern) for s in found] == [(True, False)]


@pytest.mark.parametrize(
    "text",
    ["Copper is a metal.", "Water is a liquid.", "Cotton is a fabric.", "Education is a service."],
)
def test_a_mass_noun_stays_a_common_noun(text):
    assert [s.instance for s in statements(text)] == [False]
