"""Make the table of each noun's broad kinds from WordNet's lexicographer files.

python -m training.make_noun_kinds
"""

import re
import textwrap
from collections import Counter, defaultdict
from typing import Any

from extractors.english.noun_kinds import TABLE
from pipelines.sources.wordnet.install import licence_notice, obtain_wordnet, open_reader, read_file

KIND_OF_LEXNAME = {
    **{name: name for name in ("person", "animal", "plant", "body", "artifact", "substance")},
    **{name: name for name in ("food", "group")},
    **dict.fromkeys(("act", "event", "process", "phenomenon"), "event"),
    **dict.fromkeys(("state", "feeling", "motive"), "state"),
    **dict.fromkeys(("time", "quantity", "possession"), "measure"),
    **dict.fromkeys(("attribute", "cognition", "relation", "shape", "Tops"), "idea"),
    "object": "nature",
    "location": "place",
    "communication": "message",
}
LEAST_SHARE = 0.12  # of a noun's weight, for a kind to be listed
WORD = re.compile("[a-z]{2,}")


def kind_of(synset: Any) -> str:
    """The most general synsets have a file of their own, and take their hyponyms' kind."""
    lexnames = [synset.lexname()]
    if lexnames == ["noun.Tops"]:
        lexnames = sorted(below.lexname() for below in synset.hyponyms()) or lexnames
    return KIND_OF_LEXNAME[Counter(lexnames).most_common(1)[0][0].removeprefix("noun.")]


def main() -> None:
    location = obtain_wordnet()
    reader = open_reader(location)
    counts = map(str.split, read_file(location, "cntlist.rev").decode().splitlines())
    uses = {key: int(count) for key, _, count in counts}
    nouns: defaultdict[str, list[str]] = defaultdict(list)
    for word in sorted(filter(WORD.fullmatch, reader.all_lemma_names("n"))):
        weights: defaultdict[str, float] = defaultdict(float)
        senses = (lemma for lemma in reader.lemmas(word, "n") if lemma.name() == word)
        for rank, lemma in enumerate(senses, 1):
            # The counts come from a small, old corpus, so they are damped.
            weights[kind_of(lemma.synset())] += ((uses.get(lemma.key(), 0) + 1) / rank) ** 0.5
        least = LEAST_SHARE * sum(weights.values())
        kinds = sorted((k for k in weights if weights[k] >= least), key=lambda k: -weights[k])
        if kinds:
            nouns[" ".join([kinds[0], *sorted(kinds[1:])])].append(word)
    lines = [f"# {line}" for line in textwrap.wrap(licence_notice(location), 98)]
    for names, group in sorted(nouns.items()):
        lines += [f"{names}\t{row}" for row in textwrap.wrap(" ".join(group), 200)]
    TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
