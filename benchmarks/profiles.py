"""How good a knowledge base's profiles are: first names, animacy, classes and empty "it".

python -m benchmarks.profiles --kb wiki.sqlite
"""

import argparse
import gzip
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from extractors.english.it_contexts import WORDS_AFTER
from extractors.english.seeds import CLASS_SEEDS
from kb.read.knowledge import Knowledge
from kb.read.profiles import Profile, Query, empty_it, look_up
from kb.store import open_store

_CLASS_OF_TYPE = {"organization": "organisation", "abstract": "abstraction"} | dict.fromkeys(
    ("object", "substance", "plant"), "thing"
)
_MENTION = re.compile(r"\(\d+-([a-z]+)-[^-]+-[^-]+-[^-]+-(\d+)[-)]")  # its type, its head's place
_BRACKET = re.compile(r"\((\d+)-([a-z]+)[^()]*(\))?|(\d+)\)")
Sentence = list[list[str]]


def labelled(knowledge: Knowledge, path: Path) -> list[tuple[str, str, Profile]]:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    found = look_up(knowledge, [term for term, _ in rows])
    return [(term, label, profile) for (term, label), profile in zip(rows, found, strict=True)]


def first_names(knowledge: Knowledge, data: Path) -> None:
    rows = labelled(knowledge, data / "lexical/gender-first-names.tsv")
    for rule, least in (("any profile", 0.0), ('"he" or "she" over half', 0.5)):
        right = [
            (profile.masculine > profile.feminine) == (label == "masculine")
            and profile.masculine != profile.feminine
            for _, label, profile in rows
            if profile.masculine is not None and profile.masculine + profile.feminine > least
        ]
        print(
            f"first names, {rule}: {len(right) / len(rows):.1%} covered, {np.mean(right):.1%} right"
        )


def recalls(rows: list[tuple[str, str, Profile]]) -> list[float]:
    """Of the animate and the inanimate nouns. Unknown counts as wrong."""
    return [
        np.mean(
            [
                profile.animate is not None and (profile.animate >= 0.5) == (label == "1")
                for _, label, profile in rows
                if label == wanted
            ]
        )
        for wanted in "10"
    ]


def balanced_accuracy(rows: list[tuple[str, str, Profile]]) -> float:
    return np.mean(recalls(rows))


def animacy(knowledge: Knowledge, data: Path) -> None:
    rows = labelled(knowledge, data / "lexical/animacy-gum.tsv")
    seeds = {word for words in CLASS_SEEDS.values() for word in words.split()}
    for name, chosen in (("all", rows), ("without seeds", [r for r in rows if r[0] not in seeds])):
        animate, inanimate = recalls(chosen)
        unknown = np.mean([profile.animate is None for *_, profile in chosen])
        print(
            f"animacy, {name} ({len(chosen)}): balanced accuracy {balanced_accuracy(chosen):.3f} "
            f"(animate {animate:.3f}, inanimate {inanimate:.3f}), {unknown:.1%} unknown"
        )


def read_sentences(path: Path) -> Iterator[Sentence]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().split("\n\n"):
            rows = (line.split("\t") for line in block.split("\n"))
            yield [row for row in rows if row[0].isdigit()]


def typed_nouns(sentences: list[Sentence]) -> Iterator[tuple[str, str]]:
    """The lemma and the class of each common noun that heads a mention."""
    for rows in sentences:
        for start, row in enumerate(rows):
            for kind, place in _MENTION.findall(row[9]):
                head = rows[min(start + int(place), len(rows)) - 1]
                if head[4] in ("NN", "NNS"):
                    yield head[2].lower(), _CLASS_OF_TYPE.get(kind, kind)


def typed_names(sentences: list[Sentence]) -> set[tuple[str, str]]:
    """Each distinct mention that is only proper nouns, but for a "the", with its class."""
    names = set()
    for rows in sentences:
        opened: dict[str, tuple[int, str]] = {}
        for end, row in enumerate(rows):
            brackets = row[9].partition("Entity=")[2].partition("|")[0]
            for entity, kind, closed, closing in _BRACKET.findall(brackets):
                if entity:
                    opened[entity] = end, _CLASS_OF_TYPE.get(kind, kind)
                if (closed or closing) and (entity or closing) in opened:
                    start, kind = opened.pop(entity or closing)
                    words = rows[start + (rows[start][1].lower() == "the") : end + 1]
                    if words and all(word[4].startswith("NNP") for word in words):
                        names.add((" ".join(word[1] for word in words), kind))
    return names


def name_classes(knowledge: Knowledge, sentences: list[Sentence]) -> None:
    names = sorted(typed_names(sentences))
    found = look_up(knowledge, [Query(name, is_name=True) for name, _ in names])
    pairs = [
        (p.semantic_class, kind) for p, (_, kind) in zip(found, names, strict=True) if p.classes
    ]
    print(
        f"classes of {len(names):,} names: {len(pairs) / len(names):.1%} covered, "
        f"{np.mean([given == kind for given, kind in pairs]):.1%} right, person or not "
        f"{np.mean([(given == 'person') == (kind == 'person') for given, kind in pairs]):.1%}"
    )


def classes(knowledge: Knowledge, sentences: list[Sentence]) -> None:
    nouns = list(typed_nouns(sentences))
    found = look_up(knowledge, [Query(lemma) for lemma, _ in nouns])
    right = [p.semantic_class == kind for p, (_, kind) in zip(found, nouns, strict=True)]
    commonest = Counter(kind for _, kind in nouns).most_common(1)[0][1]
    print(
        f"classes of {len(nouns):,} common nouns: {np.mean(right):.1%} right "
        f"(always the commonest class: {commonest / len(nouns):.1%})"
    )


def empty_pronouns(knowledge: Knowledge, sentences: list[Sentence]) -> None:
    cases = [
        ([r[1] for r in rows[place + 1 : place + 1 + WORDS_AFTER]], row[7].startswith("expl"))
        for rows in sentences
        for place, row in enumerate(rows)
        if row[1].lower() == "it"
    ]
    scores = np.array(empty_it(knowledge, [words for words, _ in cases]), dtype=float)
    is_empty, flagged = np.array([empty for _, empty in cases]), scores >= 0.5
    found = (is_empty & flagged).sum()
    print(
        f'empty "it" ({is_empty.sum()} of {len(cases)}): precision {found / flagged.sum():.2f} and '
        f"recall {found / is_empty.sum():.2f} at 0.5, {np.isnan(scores).mean():.0%} unknown"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--split", choices=("dev", "test"), default="dev", help="of GUM")
    arguments = parser.parse_args()
    sentences = list(read_sentences(arguments.data / f"coref/gum-{arguments.split}.conllu.gz"))
    with open_store(arguments.kb) as store, store.read() as knowledge:
        first_names(knowledge, arguments.data)
        animacy(knowledge, arguments.data)
        classes(knowledge, sentences)
        name_classes(knowledge, sentences)
        empty_pronouns(knowledge, sentences)


if __name__ == "__main__":
    main()
