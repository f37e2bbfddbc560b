"""Entities: how many of GUM's names a knowledge base has, and how often it picks the right one."""

import argparse
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from benchmarks.coreference_data import print_header, print_row
from coref_features.lookup.phrases import read_phrases
from corefkb import FeatureService, Mention
from kb.read.entities import ARTICLE, article_key
from kb.read.knowledge import Knowledge
from kb.read.wikipedia import AliasKind
from kb.store import open_store

PARTS = {"dev": ["dev"], "train": ["train-open", "train-noncommercial"]}
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_KIND_OF_TAG = {"PROPN": "name", "PRON": "pronoun"}


@dataclass(frozen=True)
class GoldMention:
    mention: Mention  # with GUM's own entity type
    chain: str
    title: str  # of its article, or empty


def read_gum(path: Path) -> Iterator[list[GoldMention]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for text in file.read().split("# newdoc")[1:]:
            rows = [line.split("\t") for line in text.splitlines() if line[:1].isdigit()]
            yield list(_mentions([row for row in rows if row[0].isdigit()]))


def _mentions(rows: list[list[str]]) -> Iterator[GoldMention]:
    opened = defaultdict(list)
    for place, row in enumerate(rows):
        found = re.search(r"(?:^|\|)Entity=([^|]+)", row[9])
        for fields, closes, chain in _BRACKET.findall(found[1]) if found else ():
            if fields:
                chain = fields.partition("-")[0]
                opened[chain].append((place, fields.split("-", 7)))
            if (closes or not fields) and opened[chain]:
                start, own = opened[chain].pop()
                title = unquote(own[7]).replace("_", " ") if len(own) > 7 else ""
                yield GoldMention(_mention(rows[start : place + 1], own[1]), chain, title)


def _mention(rows: list[list[str]], entity_type: str) -> Mention:
    inside = {row[0] for row in rows}
    head = next((row for row in rows if row[6] not in inside and row[3] != "PUNCT"), rows[0])
    text = "".join(row[1] + ("" if "SpaceAfter=No" in row[9] else " ") for row in rows).strip()
    text = re.sub(r" (?=['’]s?\b)", "", text)  # a clitic's spacing is on the line of its token
    return Mention(
        text,
        head=head[1],
        lemma=head[2],
        kind=_KIND_OF_TAG.get(head[3], "nominal"),
        plural="Number=Plur" in head[5],
        entity_type=entity_type,
    )


def gold_keys(knowledge: Knowledge, titles: set[str]) -> dict[str, str]:
    """The entity of each title that the knowledge base has, itself or as a redirect."""
    known = knowledge.entities(map(article_key, titles))
    keys = {title: article_key(title) for title in titles if article_key(title) in known}
    for title, senses in knowledge.name_senses(titles - keys.keys()).items():
        if senses[0].kinds & AliasKind.REDIRECT:
            keys[title] = senses[0].entity
    return keys


def commonest_article(knowledge: Knowledge, names: Sequence[Mention]) -> list[str | None]:
    """The baseline: the likeliest page of the longest part of the name that has one."""
    phrases = read_phrases(names)
    found = knowledge.meanings({term.lemma for phrase in phrases for term in phrase.terms})
    pages = (
        (m for term in phrase.terms for m in found.get(term.lemma, ()) if not m.is_category)
        for phrase in phrases
    )
    return [next((ARTICLE + page.title for page in each), None) for each in pages]


def answers(
    service: FeatureService, knowledge: Knowledge, document: list[GoldMention]
) -> dict[str, list[str | None]]:
    """Each method's entity for each mention of a document."""
    typed = [gold.mention for gold in document]
    plain = [replace(mention, entity_type=None) for mention in typed]

    def in_document(mentions: list[Mention]) -> list[str | None]:
        return [entity.id for entity in service.entities([[each] for each in mentions])]

    chains = defaultdict(list)
    for gold in document:
        chains[gold.chain].append(gold.mention)
    of_chain = dict(zip(chains, service.entities(list(chains.values())), strict=True))
    return {
        "The name's commonest article": commonest_article(knowledge, plain),
        "In its document": in_document(plain),
        "With GUM's entity types": in_document(typed),
        "With GUM's types and chains": [of_chain[gold.chain].id for gold in document],
    }


def measure(kb: str | None, paths: Sequence[Path], errors: int = 0) -> None:
    documents = [document for path in paths for document in read_gum(path)]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    wrong: Counter[tuple[str, str, str | None]] = Counter()
    with open_store(kb) as store, FeatureService(store) as service, store.read() as knowledge:
        keys = gold_keys(knowledge, {gold.title for each in documents for gold in each} - {""})
        for document in documents:
            for method, found in answers(service, knowledge, document).items():
                for gold, key in zip(document, found, strict=True):
                    if gold.mention.kind != "name" or not gold.title:
                        continue
                    is_covered, is_right = gold.title in keys, key == keys.get(gold.title, "")
                    is_article = bool(key and key.startswith(ARTICLE))
                    counts[method].update(names=1, covered=is_covered, right=is_right)
                    counts[method]["given" if is_covered else "astray"] += is_article
                    if is_covered and not is_right and method == "With GUM's entity types":
                        wrong[gold.mention.text[:50], gold.title, key] += 1
    print_header("Method", "Names", "Covered", "Right", "Right, of those given", "Astray")
    for method, n in counts.items():
        shares = (
            (n["covered"], n["names"]),
            (n["right"], n["covered"]),
            (n["right"], n["given"]),
            (n["astray"], n["names"] - n["covered"]),
        )
        print_row(method, n["names"], *(f"{part / max(of, 1):.1%} ({part})" for part, of in shares))
    for (text, title, key), times in wrong.most_common(errors):
        print(f"{times:3} {text} is {title}, not {key}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--kb", help="the knowledge base; by default, the starter")
    parser.add_argument("--part", choices=PARTS, default="dev")
    parser.add_argument("--errors", type=int, default=0, help="list so many of the commonest")
    arguments = parser.parse_args()
    paths = [arguments.data / "coref" / f"gum-{name}.conllu.gz" for name in PARTS[arguments.part]]
    measure(arguments.kb, paths, arguments.errors)


if __name__ == "__main__":
    main()
