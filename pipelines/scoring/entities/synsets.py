"""The step that makes entities of WordNet's instances, and ties them to their articles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from extractors.english.wordlists import TITLES
from kb.read.entities import ARTICLE, Attribute, EntitySource, synset_key
from kb.read.wikipedia import AliasKind
from kb.read.wordnet import Pointer, unpack_ancestors
from pipelines.scoring.entities.articles import moved_titles
from pipelines.steps.entity_claims import ClaimedFact, ClaimedName, EntityClaim, claim_entities
from pipelines.steps.task import Task

_CONFIDENCE = 0.9
_WORDS_OF_A_TYPE = 2
_CLASS_OF_LEXNAME = {"person": "person", "location": "place", "group": "organisation"}


class _Word(NamedTuple):
    spelling: str
    rank: int
    uses: int


def claim_synsets(task: Task) -> None:
    links = task.earlier.read("wordnet_links")
    kinds, wholes = (_targets(links, each) for each in (Pointer.INSTANCE_OF, Pointer.PART_OF))
    if not kinds:
        return
    table = task.earlier.read("wordnet_synsets", ["id", "name", "lexname", "ancestors"])
    rows = table.filter(pc.field("id").isin(list(kinds))).to_pylist()
    above = {row["id"]: unpack_ancestors(row["id"], row["ancestors"]) for row in rows}
    words = _words(task, set().union(*above.values(), *(wholes.get(n, ()) for n in kinds)))
    types_of_title = _types_of_titles(task, {w.spelling for n in kinds for w in words[n]})
    moved = moved_titles(task)

    def claims() -> Iterator[EntityClaim]:
        taken: set[str] = set()
        for row in sorted(rows, key=lambda row: min(word.rank for word in words[row["id"]])):
            names = words[row["id"]]
            nouns = {word.spelling for each in above[row["id"]] for word in words[each]}
            title = _article(names, nouns, types_of_title)
            title = title and moved.get(title, title)
            key = ARTICLE + title if title and title not in taken else synset_key(row["name"])
            taken.add(title or "")
            facts = [
                ClaimedFact(Attribute.TYPE, word.spelling, _CONFIDENCE)
                for kind in kinds[row["id"]]
                for word in words[kind][:_WORDS_OF_A_TYPE]
                if word.spelling[0].islower()
            ]
            places = (words[whole][0].spelling for whole in wholes.get(row["id"], ()))
            is_place = row["lexname"] in ("location", "artifact")
            facts += [ClaimedFact(Attribute.PLACE, p, _CONFIDENCE) for p in places if is_place]
            yield EntityClaim(
                key,
                _usual_name(names),
                is_name=True,
                synset=row["name"],
                semantic_class=_CLASS_OF_LEXNAME.get(row["lexname"]),
                prominence=1 + sum(word.uses for word in names),
                facts=facts,
                names=[ClaimedName(word.spelling, AliasKind.LABEL) for word in names],
            )

    claim_entities(task, EntitySource.WORDNET, claims())


def _usual_name(names: Sequence[_Word]) -> str:
    """George Washington, and neither "Washington" nor "President Washington"."""
    spellings = [word.spelling for word in names]
    parts = sorted((spelling.split() for spelling in spellings), key=len)
    fuller = (p for p in parts if p[1:] and p[-1] in spellings and p[0].lower() not in TITLES)
    words = next((each for each in fuller if all(word[0].isupper() for word in each)), None)
    return (
        " ".join(words) if words else next((s for s in spellings if s[0].isupper()), spellings[0])
    )


def _targets(links: pa.Table, pointer: Pointer) -> dict[int, list[int]]:
    chosen, targets = links.filter(pc.field("pointer") == int(pointer)), defaultdict(list)
    for synset, target in zip(
        *chosen.select(["synset", "target"]).to_pydict().values(), strict=True
    ):
        targets[synset].append(target)
    return dict(targets)


def _words(task: Task, synsets: set[int]) -> dict[int, list[_Word]]:
    """Each synset's words, the most used first."""
    senses = task.earlier.read("wordnet_senses").filter(pc.field("synset").isin(list(synsets)))
    order = [("count", "descending"), ("rank", "ascending"), ("lemma", "ascending")]
    words = defaultdict(list)
    for row in senses.sort_by(order).to_pylist():
        words[row["synset"]].append(
            _Word(row["spelling"] or row["lemma"], row["rank"], row["count"])
        )
    return words


def _types_of_titles(task: Task, titles: set[str]) -> dict[str, set[str]]:
    wanted = pa.array(sorted(titles), pa.string())
    types: dict[str, set[str]] = defaultdict(set)
    for table in task.corpus.topics():
        for row in table.filter(pc.is_in(table["title"], wanted)).to_pylist():
            if row["is_name"]:
                types[row["title"]].update(row["types"], row["listed"], row["later_types"])
    return types


def _article(
    names: Sequence[_Word], nouns: set[str], types_of_title: Mapping[str, set[str]]
) -> str | None:
    """The article "Jordan" is not the river, though that is the word's first sense in WordNet."""
    titled = [word for word in names if word.spelling in types_of_title]
    titled.sort(key=lambda word: -len(word.spelling))
    agreeing = (word for word in titled if not nouns.isdisjoint(types_of_title[word.spelling]))
    in_full = (word for word in titled if " " in word.spelling and word.rank == 1)
    return next((word.spelling for each in (agreeing, in_full) for word in each), None)
