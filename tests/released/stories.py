"""A small corpus in CoNLL-2012's format, made from templates, to train a resolver on."""

import random
import re

PEOPLE = [
    ("Mara Quill", "sailor", "she", "her"),
    ("Ada Finch", "pilot", "she", "her"),
    ("Helen", "cook", "she", "her"),
    ("Tom Avery", "carpenter", "he", "his"),
    ("Peter", "fisherman", "he", "his"),
    ("George", "captain", "he", "his"),
]
THINGS = [("ketch", "boat"), ("dinghy", "boat"), ("chisel", "tool"), ("gull", "bird")]
OPENINGS = ["[1 {name}] found [2 a {thing}] .", "[1 {name}] showed [2 a {thing}] to [3 {other}] ."]
SENTENCES = [
    "[1 {he}] liked [2 it] .",
    "[1 the {job}] took [2 the {kind}] to the harbour .",
    "[2 the {thing}] belonged to [1 {his}] father .",
    "[3 {other}] asked whether [1 {he}] would sell [2 it] .",
    "[3 the {other_job}] said that [3 {other_he}] wanted [2 the {kind}] .",
    "it was clear that [1 {name}] needed [2 the {thing}] .",
    "[4 the neighbours] watched , and [4 they] laughed at [1 the {job}] .",
    "[5 a storm] came , and [5 it] damaged the pier .",
]


def _rows(name, sentence):
    words = []
    for chain, phrase, word in re.findall(r"\[(\d) ([^]]+)\]|(\S+)", sentence):
        tokens = (phrase or word).split()
        for n, token in enumerate(tokens):
            mark = "(" * (n == 0) + chain + ")" * (n == len(tokens) - 1)
            words.append((token, mark if chain else "-"))
    for n, (word, mark) in enumerate(words):
        yield f"{name} 0 {n} {word if n else word[0].upper() + word[1:]} - - - - - - * {mark}"
    yield ""


def story(number):
    lots = random.Random(number)
    (name, job, he, his), (other, other_job, other_he, _) = lots.sample(PEOPLE, 2)
    thing, kind = lots.choice(THINGS)
    words = {"name": name, "job": job, "he": he, "his": his, "thing": thing, "kind": kind}
    words |= {"other": other, "other_job": other_job, "other_he": other_he}
    lines = [f"#begin document (story{number}); part 000"]
    for template in [lots.choice(OPENINGS), *lots.sample(SENTENCES, 6)]:
        lines += _rows(f"story{number}", template.format_map(words))
    return "\n".join([*lines, "#end document\n"])
