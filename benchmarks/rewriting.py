"""How often a replacement names the right thing, and how many pronouns get their name.

    python -m benchmarks.rewriting --model accurate

Gold chains judge OntoGUM. `replacements.tsv` judges some Wikinews stories, and is model-labelled:
for each pronoun and each replaced description, the wordings that are right and read well.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks import coreference_data as data
from coref_features.resolver.api import Resolver
from coref_features.resolver.document import Chain, Kind, ResolvedDocument, Token
from coref_features.resolver.mentions.anchors import mentions_at
from coref_features.resolver.output.naming import Naming, naming_of
from coref_features.resolver.output.referents import Referent
from coref_features.resolver.output.rewriting import Replacement, Rewriter
from training.descriptions.texts import texts
from training.descriptions.train import READ

LABELS = Path(__file__).with_name("replacements.tsv")
SETTINGS = (0, 0.5, 0.6, 0.7, 0.8, 0.9)
# After those that the description stage was trained on, and fifty that were read for faults.
STORIES = slice(READ["news"] + 50, READ["news"] + 90)


class Judged(NamedTuple):
    referent: Referent
    replacement: Replacement
    is_right: bool

    @property
    def is_pronoun(self) -> bool:
        return self.referent.mention.kind is Kind.PRONOUN


def made(found: ResolvedDocument) -> Iterator[tuple[Referent, Replacement]]:
    rewriter, characters = Rewriter(found), found.document.characters
    at = {
        (characters((each.own or each.mention).span)[0], each.chain): each
        for each in rewriter.referents
    }
    return ((at[each.start, each.chain], each) for each in rewriter.replacements("all"))


def against_gold(found: ResolvedDocument, chains: Sequence[Chain]) -> tuple[list[Judged], int]:
    """With the number of pronouns that have a name.

    A replacement is right if its words come from, or are those of, a mention of the gold chain.
    """

    def keys(naming: Naming) -> set[object]:
        heads = {(h, naming.mention.is_coordination) for h in (naming.head, naming.mention.head)}
        return {*heads, naming.words or found.document.text_of(naming.span).lower()}

    known: dict[Token, set[object]] = {}
    with_name = 0
    for chain in chains:
        mentions = mentions_at(found.parsed, chain)
        namings = list(filter(None, (naming_of(each, found.parsed.tokens) for each in mentions)))
        heads = (each.head for each in mentions if not each.is_coordination)
        known |= dict.fromkeys(heads, set().union(*map(keys, namings)))
        if any(naming.words for naming in namings):
            pronouns = (m for m in mentions if m.kind is Kind.PRONOUN and m.person == 3)
            with_name += sum(not pronoun.is_reflexive for pronoun in pronouns)
    judged = [
        Judged(each, written, not keys(each.naming).isdisjoint(known.get(each.mention.head, ())))
        for each, written in made(found)
    ]
    return judged, with_name


def on_ontogum(resolver: Resolver, folder: Path, part: str) -> tuple[list[Judged], int]:
    corpus = data.parsed_corpus(folder / "coref" / f"ontogum-{part}.conllu.gz")
    found = resolver.resolve_many(parsed for parsed, _ in corpus)
    each = [against_gold(one, chains) for one, (_, chains) in zip(found, corpus, strict=True)]
    return [one for judged, _ in each for one in judged], sum(count for _, count in each)


def stories(resolver: Resolver, folder: Path) -> Iterator[ResolvedDocument]:
    ids, chosen = zip(*texts(folder, "news")[STORIES], strict=True)
    parses = data.parsed_texts(chosen)
    return (
        resolver.resolve(replace(p, document=replace(p.document, id=id)))
        for id, p in zip(ids, parses, strict=True)
    )


def on_wikinews(resolver: Resolver, folder: Path) -> tuple[list[Judged], int]:
    """A replacement that has no label counts as wrong."""
    right = defaultdict(list)
    with LABELS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows:
        right[row["story"], int(row["start"])] += filter(None, row["right"].split("|"))
    judged = [
        Judged(referent, each, each.text in right[found.document.id, each.start])
        for found in stories(resolver, folder)
        for referent, each in made(found)
    ]
    return judged, sum(row["has_name"] == "yes" for row in rows)


def _precision(judged: Sequence[Judged]) -> str:
    return f"{sum(each.is_right for each in judged) / max(len(judged), 1):.0%} of {len(judged)}"


def report(corpus: str, judged: Sequence[Judged], with_name: int) -> None:
    for least in SETTINGS:
        kept = [each for each in judged if each.replacement.score >= least]
        pronouns = [each for each in kept if each.is_pronoun]
        named = sum(each.is_right and bool(each.referent.naming.words) for each in pronouns)
        promised = sum(each.replacement.score for each in kept) / max(len(kept), 1)
        data.print_row(
            *(corpus if not least else "", f"{least:g}", _precision(pronouns)),
            *(f"{named / with_name:.0%}", _precision(kept), f"{promised:.0%}"),
        )


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--split", default="test", help="test, or dev, which the weights are from")
    parser.add_argument("--no-wikinews", action="store_true")
    arguments = parser.parse_args()
    data.print_header(
        *("Corpus", "`--min-score`", "Pronouns right", "Pronouns given their name"),
        *("Right with `--replace all`", "Their mean score"),
    )
    with Resolver(arguments.kb, model=data.model(arguments)) as resolver:
        report("OntoGUM", *on_ontogum(resolver, arguments.data, arguments.split))
        if not arguments.no_wikinews:
            report("Wikinews", *on_wikinews(resolver, arguments.data))


if __name__ == "__main__":
    main()
