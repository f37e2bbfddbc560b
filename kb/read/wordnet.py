"""Look-ups in WordNet's nouns. Each takes a batch, and issues one or two statements."""

import math
import struct
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, Executable, select

from extractors.base.terms import fold
from kb.databases.batching import among, asked, fetch
from kb.schema.wordnet import wordnet_derivations, wordnet_links, wordnet_senses, wordnet_synsets

MAX_DEPTH = 19  # of WordNet 3.0's nouns; Leacock and Chodorow scale by it
# WordNet's 26 files of nouns, in its own order.
NOUN_FILES = (
    *("Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication"),
    *("event", "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon"),
    *("plant", "possession", "process", "quantity", "relation", "shape", "state", "substance"),
    "time",
)
_ANCESTOR = struct.Struct("<iB")


class Pointer(IntEnum):
    """What a link says of its synset and its target. The numbers never change."""

    HYPERNYM = 1  # dog, canine
    INSTANCE_OF = 2  # Bach, composer
    PART_OF = 3  # wheel, wheeled vehicle
    MEMBER_OF = 4  # tree, forest
    SUBSTANCE_OF = 5  # flour, bread
    DERIVATION = 6  # music, musician; stored both ways
    ANTONYM = 7  # king, queen; stored both ways
    GLOSS = 8  # the noun that heads the definition
    IN_GLOSS = 9  # another noun of the definition, in its first sense


class Sense(NamedTuple):
    synset: int
    rank: int  # from 1
    spelling: str
    uses: int  # in WordNet's sense-tagged texts

    @property
    def is_name(self) -> bool:
        return self.spelling != self.spelling.lower()


class Synset(NamedTuple):
    id: int
    name: str  # dog.n.01
    lexname: str  # animal
    min_depth: int
    max_depth: int
    information: float  # intrinsic information content, from 0 for "entity" to 1 for a leaf
    ancestors: dict[int, int]  # the fewest steps up to each; the synset itself is at 0


def information_content(descendants: int, total: int) -> float:
    """Seco, Veale and Hayes's measure: the more kinds a concept covers, the less it says."""
    return 1 - math.log(descendants + 1) / math.log(total)


def pack_ancestors(distances: Mapping[int, int]) -> bytes:
    """Five bytes for each proper ancestor, a synset and its distance, the farthest first."""
    ordered = sorted(distances.items(), key=lambda entry: (-entry[1], entry[0]))
    return b"".join(_ANCESTOR.pack(*entry) for entry in ordered if entry[1])


def unpack_ancestors(synset: int, packed: bytes) -> dict[int, int]:
    return dict(_ANCESTOR.iter_unpack(packed)) | {synset: 0}


_sense, _synset = wordnet_senses.c, wordnet_synsets.c
_SENSES = select(_sense.lemma, _sense.synset, _sense.rank, _sense.spelling, _sense["count"])
_BY_LEMMA = _SENSES.where(asked(_sense.lemma)).order_by(_sense.rank)
_BY_SYNSET = _SENSES.where(asked(_sense.synset))
_SYNSETS = select(*(_synset[field] for field in Synset._fields)).where(asked(_synset.id))


def senses(connection: Connection, lemmas: Iterable[str]) -> dict[str, list[Sense]]:
    """Each known lemma's senses in WordNet's order, names among them, under its folded spelling."""
    rows = fetch(connection, _BY_LEMMA, {fold(lemma) for lemma in lemmas})
    found: dict[str, list[Sense]] = {}
    for lemma, synset, rank, spelling, uses in rows:
        found.setdefault(lemma, []).append(Sense(synset, rank, spelling or lemma, uses))
    return found


def synsets(connection: Connection, ids: Iterable[int]) -> dict[int, Synset]:
    return {
        number: Synset(number, name, lexname, low, high, information, unpack_ancestors(number, up))
        for number, name, lexname, low, high, information, up in fetch(connection, _SYNSETS, ids)
    }


def synsets_with_ancestors(connection: Connection, ids: Iterable[int]) -> dict[int, Synset]:
    """The synsets and all above them, which is all that the similarity measures need."""
    found = synsets(connection, ids)
    above = {ancestor for synset in found.values() for ancestor in synset.ancestors}
    return found | synsets(connection, above - found.keys())


def links(
    connection: Connection,
    ids: Iterable[int],
    pointers: Iterable[Pointer] = Pointer,
    *,
    backwards: bool = False,
) -> dict[int, list[tuple[Pointer, int]]]:
    """Each synset's links. `backwards` gives those that point at it: its hyponyms, its parts."""
    wanted = {int(pointer): pointer for pointer in pointers}
    found: dict[int, list[tuple[Pointer, int]]] = {}
    for synset, pointer, other in fetch(connection, _links(tuple(wanted), backwards), ids):
        found.setdefault(synset, []).append((wanted[pointer], other))
    return found


@cache
def _links(pointers: tuple[int, ...], backwards: bool) -> Executable:
    link = wordnet_links.c
    near, far = (link.target, link.synset) if backwards else (link.synset, link.target)
    columns = (near, link.pointer, far)
    return select(*columns).where(asked(near), link.pointer.in_(pointers)).order_by(*columns)


def synonyms(connection: Connection, ids: Iterable[int]) -> dict[int, list[str]]:
    """Each synset's words, the most used first."""
    rows = fetch(connection, _BY_SYNSET, ids)
    ranked = [
        (-uses, rank, lemma, synset, spelling) for lemma, synset, rank, spelling, uses in rows
    ]
    found: dict[int, list[str]] = {}
    for _, _, lemma, synset, spelling in sorted(ranked):
        found.setdefault(synset, []).append(spelling or lemma)
    return found


def glosses(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    """Definitions, which a small knowledge base may leave out."""
    rows = connection.execute(select(_synset.id, _synset.gloss).where(among(_synset.id, ids)))
    return {synset: gloss for synset, gloss in rows if gloss}


def derived_nouns(connection: Connection, lemmas: Iterable[str]) -> dict[str, list[int]]:
    """The noun synsets that go with each verb or adjective: "decide" gives decision."""
    table = wordnet_derivations.c
    query = select(table.lemma, table.synset).distinct().order_by(table.synset)
    found: dict[str, list[int]] = {}
    for lemma, synset in connection.execute(
        query.where(among(table.lemma, {fold(lemma) for lemma in lemmas}))
    ):
        found.setdefault(lemma, []).append(synset)
    return found
