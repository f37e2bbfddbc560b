"""WordNet's senses, synsets and links."""

import math
import struct
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

MAX_DEPTH = 19  # of WordNet 3.0's nouns; Leacock and Chodorow scale by it
# WordNet's 26 files of nouns, in its own order.
NOUN_FILES = (
    *("Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication"),
    *("event", "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon"),
    *("plant", "possession", "process", "quantity", "relation", "shape", "state", "substance"),
    "time",
)
# The semantic class of each file's nouns. The rest are abstractions.
CLASS_OF_LEXNAME = {
    **{name: name for name in ("person", "animal", "time", "event")},
    **dict.fromkeys(("artifact", "body", "food", "object", "plant", "substance"), "thing"),
    "group": "organisation",
    "location": "place",
}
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


class WordSense(NamedTuple):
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
