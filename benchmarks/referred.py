"""How many descriptions a fact ties to their name, and how many it ties to another name.

python -m benchmarks.referred --kb wiki.sqlite

Each short description is paired with every name of the sentences just before it, and with its own
first name however far back. A description that has no name gives wrong pairs alone.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks import coreference_data as data
from benchmarks.named_referents import ontogum, wiki_fair
from coref_features.mentions import Mention
from coref_features.resolver.document import ParsedDocument, Token
from coref_features.resolver.metrics.referents import Key
from coref_features.service import FeatureService
from extractors.english.descriptions import DESCRIPTION_OPENERS

REACH = 2  # sentences
LONGEST = 4  # words
LEAST = 0.5
IS_A = ("mined_instance_of", "entity_instance_of")
FACTS = {
    "Is-a": IS_A,
    "Referred, of the name": ("referred_name",),
    "Referred, of its types": ("referred_type",),
    "Referred, generalised too": ("referred_best",),
    "Is-a or referred": (*IS_A, "referred_best"),
}


class Pair(NamedTuple):
    name: Mention
    description: Mention
    is_right: bool


def name_of(head: Token, tokens: list[Token]) -> Mention:
    start = head.index
    while start and tokens[start - 1].tag.startswith("NNP") and start > head.left:
        start -= 1
    end = head.index + 1
    while head.entity and end <= head.right and tokens[end].entity == head.entity:
        end += 1
    text = " ".join(token.text for token in tokens[start:end])
    return Mention(text, kind="name", entity_type=head.entity or None)


def chain_numbers(tokens: list[Token], key: Key) -> dict[Token, int]:
    numbers = {}
    for number, chain in enumerate(key.chains):
        for start, end in chain:
            words = tokens[start:end]
            roots = [word for word in words if word.head not in words]
            head = max(roots, key=lambda word: (word.tag.startswith(("NN", "PRP")), word.index))
            if not any(child.dep == "conj" and child in words for child in head.children):
                numbers[head] = number
    return numbers


def pairs_of(parsed: ParsedDocument, key: Key) -> Iterator[Pair]:
    tokens = list(parsed.tokens)
    chain, names = chain_numbers(tokens, key), list[Token]()
    for head in tokens[slice(*key.labelled)] if key.labelled else tokens:
        if head.tag.startswith("NNP") and head.dep not in ("compound", "nmod", "amod"):
            names.append(head)
        words = [word for word in tokens[head.left : head.right + 1] if word.tag != "POS"]
        if head.tag != "NN" or words[0].lower not in DESCRIPTION_OPENERS or len(words) > LONGEST:
            continue
        text = " ".join(word.text for word in tokens[head.left : head.index + 1])
        description = Mention(text, head=head.text, lemma=head.lemma, kind="nominal")
        own = [name_of(n, tokens) for n in names if chain.get(n, -1) == chain.get(head)]
        if any(head.lower in name.text.lower().split() for name in own):
            continue
        yield from (Pair(name, description, True) for name in own[:1])
        near = (name_of(n, tokens) for n in names if n.sentence >= head.sentence - REACH)
        texts = {name.text for name in own}
        yield from (Pair(n, description, False) for n in dict.fromkeys(near) if n.text not in texts)


def main() -> None:
    arguments = data.argument_parser(__doc__).parse_args()
    data.print_header("Corpus", "A fact of 0.5 or more", "Right pairs", "Wrong pairs")
    with FeatureService(arguments.kb, groups=["mined", "entity", "referred"]) as service:
        for corpus, read in (("Wiki-Fair", wiki_fair), ("OntoGUM, development", ontogum)):
            documents = zip(*read(arguments.data), strict=True)
            pairs = [pair for parsed, key in documents for pair in pairs_of(parsed, key)]
            matrix = service.features([pair[:2] for pair in pairs])
            is_right = np.array([pair.is_right for pair in pairs])
            for label, features in FACTS.items():
                tied = np.any([matrix[name] >= LEAST for name in features], axis=0)
                cells = (
                    f"{tied[side].mean():.1%} ({tied[side].sum()} of {side.sum():,})"
                    for side in (is_right, ~is_right)
                )
                data.print_row(corpus, label, *cells)


if __name__ == "__main__":
    main()
