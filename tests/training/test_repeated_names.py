import bz2
import json
import sys

import pytest

from training import repeated_names
from training.repeated_names import Person, collect, make_examples

GENDERS = {"John": "masculine", "Peter": "masculine", "Mary": "feminine", "Anna": "feminine"}
OPENING = "In the spring of that year, John Miller sold the old farm by the river to Peter Walker."
WOMEN = {
    Person("Anna", "Hill", "feminine"),
    Person("Mary", "Stone", "feminine"),
}


def examples(nlp, text, *, count=4, others=()):
    passages, people = collect([("Farm", text)], GENDERS.get)
    return make_examples(passages, people | set(others), nlp, count)


def texts(example):
    for mention in (mention for chain in example["chains"] for mention in chain):
        assert example["text"][mention["start"] : mention["end"]] == mention["text"]
    return [[mention["text"] for mention in chain] for chain in example["chains"]]


@pytest.mark.parametrize(
    ("sentence", "becomes", "chains"),
    [
        (
            "Walker paid for it with money that the bank had lent.",
            "He paid for it with money that the bank had lent.",
            [["Peter Walker", "He"], ["John Miller"]],
        ),
        (
            "The sale paid off most of Miller's debts to the bank.",
            "The sale paid off most of his debts to the bank.",
            [["John Miller", "his"], ["Peter Walker"]],
        ),
        (
            "The bank had lent Walker most of the money for it.",
            "The bank had lent him most of the money for it.",
            [["Peter Walker", "him"], ["John Miller"]],
        ),
    ],
)
def test_the_repeat_becomes_a_pronoun_of_its_case(nlp, sentence, becomes, chains):
    [found] = examples(nlp, f"{OPENING} {sentence}")
    assert found["text"] == f"{OPENING} {becomes}"
    assert texts(found) == chains


@pytest.mark.parametrize(
    "sentence",
    [
        "The Walker family has lived there ever since the sale.",
        "The papers were signed by the lawyer and Walker in May.",
        "The papers were signed by Captain Walker in early May.",
        "A week after the sale was made, Miller sued Walker.",
        "After he had seen the roof, Walker asked for the money back.",
        'A neighbour said: "Walker paid far too much for it."',
    ],
)
def test_where_a_pronoun_would_not_do(nlp, sentence):
    assert examples(nlp, f"{OPENING} {sentence}") == []


def test_a_rival_has_the_same_gender(nlp):
    opening = OPENING.replace("John", "Mary")
    assert examples(nlp, f"{opening} Walker paid for it with money that the bank had lent.") == []


def test_men_become_women_unless_a_word_forbids_it(nlp):
    [found] = examples(nlp, f"{OPENING} Walker paid for it with all his savings.", others=WOMEN)
    (answer, pronoun), (rival,) = texts(found)
    assert pronoun == "She"
    assert {answer.split()[0], rival.split()[0]} == {"Anna", "Mary"}
    assert found["text"].endswith(f"to {answer}. She paid for it with all her savings.")
    [found] = examples(nlp, f"{OPENING} Walker bought it as a home for his wife.", others=WOMEN)
    assert texts(found)[0] == ["Peter Walker", "He"]


def test_genders_and_places_are_balanced_and_seeded(nlp):
    endings = [
        "Walker paid for it in cash that same day.",
        "Miller needed the money for a new house.",
    ]
    text = "\n".join(f"{OPENING} {ending}" for ending in endings * 5)
    found = examples(nlp, text, others=WOMEN)
    kinds = [
        (a[-1]["text"], a[0]["start"] > b[0]["start"]) for a, b in (e["chains"] for e in found)
    ]
    assert sorted(kinds) == [("He", False), ("He", True), ("She", False), ("She", True)]
    assert examples(nlp, text, others=WOMEN) == found


def test_the_command(nlp, tmp_path, monkeypatch, capsys):
    output = tmp_path / "examples.jsonl"
    monkeypatch.delenv("COREFKB_KB", raising=False)
    monkeypatch.setattr(sys, "argv", ["", "--data", str(tmp_path), "--output", str(output)])
    with pytest.raises(SystemExit):
        repeated_names.main()
    assert "--data" in capsys.readouterr().err

    ending = 'Walker paid for it in <a href="Cash">cash</a> that day.'
    page = f'<doc id="1">\nFarm\n\n{OPENING} {ending}\n</doc>\n'
    folder = tmp_path / "more-text" / "enwiki-linked"
    folder.mkdir(parents=True)
    (folder / "part_00.bz2").write_bytes(bz2.compress(page.encode()))
    repeated_names.main()
    found = json.loads(output.read_text("utf-8"))
    assert found["text"] == f"{OPENING} He paid for it in cash that day."
    assert found["partial"] is True
