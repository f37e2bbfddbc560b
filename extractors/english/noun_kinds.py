"""The broad kinds of thing that an English noun can name, after WordNet's supersenses.

A small corpus cannot show that a hull is a thing and an instigator a person. The table says only
that much of each noun, and holds no pair of words. `training/make_noun_kinds.py` makes it.
"""

from enum import IntEnum
from functools import cache
from pathlib import Path

from extractors.english.noun_classes import ABSTRACT_ENDINGS
from extractors.english.wordlists import TITLES, words

TABLE = Path(__file__).with_suffix(".tsv")


class Kind(IntEnum):
    """Bits, since a noun may be of several kinds. A noun that is not listed has none."""

    PERSON = 1 << 0
    ANIMAL = 1 << 1
    PLANT = 1 << 2
    BODY = 1 << 3  # its parts, down to those of a cell
    ARTIFACT = 1 << 4
    SUBSTANCE = 1 << 5
    FOOD = 1 << 6
    NATURE = 1 << 7  # a river, a star, an atom
    PLACE = 1 << 8
    GROUP = 1 << 9
    MESSAGE = 1 << 10  # a book, a song, a program
    EVENT = 1 << 11  # or an act, or a process
    STATE = 1 << 12  # or a disease, or a feeling
    MEASURE = 1 << 13  # of time, money or anything else
    IDEA = 1 << 14  # or a quality


LIVING = Kind.PERSON | Kind.ANIMAL | Kind.PLANT
MATTER = Kind.SUBSTANCE | Kind.FOOD
OBJECTS = Kind.ANIMAL | Kind.PLANT | Kind.BODY | Kind.ARTIFACT | Kind.NATURE | Kind.PLACE | MATTER
ABSTRACT = Kind.EVENT | Kind.STATE | Kind.MEASURE | Kind.IDEA

# Where WordNet lacks the usual sense of today's news and science, or ranks it low.
_USUAL = {
    Kind.PERSON: TITLES | words("legend operator personality mogul president-elect"),
    Kind.ANIMAL: words("embryo mutant chimera zebrafish"),
    Kind.BODY: words("cell exon intron mitochondrion lumen cytoplasm"),
    Kind.GROUP: words("airline bank conglomerate charity startup"),
    Kind.MESSAGE: words("program video image album blog app dataset podcast"),
    Kind.ARTIFACT: words("server router smartphone turbine"),
    Kind.PLACE: words("capital country state"),
}
_BY_ENDING = (
    (Kind.PERSON, ("man", "person", "ist", "ian", "maker", "holder", "fielder", "athlete")),
    (Kind.SUBSTANCE, ("ase", "ide", "protein")),
    (Kind.BODY, ("cyte", "blast", "derm", "some", "thelium")),
    (Kind.IDEA, (*ABSTRACT_ENDINGS, "ment", "ing", "sis")),
)


def kinds_of(noun: str) -> tuple[int, int]:
    """The usual kind of a lower-case lemma, and all of its common ones."""
    table = _table()
    if found := table.get(noun) or table.get(noun.rpartition("-")[2]):  # co-founder
        return found
    return next(((kind, kind) for kind, endings in _BY_ENDING if noun.endswith(endings)), (0, 0))


@cache
def _table() -> dict[str, tuple[int, int]]:
    table: dict[str, tuple[int, int]] = {}
    for line in TABLE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            names, nouns = line.split("\t")
            kinds = [Kind[name.upper()].value for name in names.split()]
            table.update(dict.fromkeys(nouns.split(), (kinds[0], sum(kinds))))
    for kind, usual in _USUAL.items():
        table.update({noun: (kind, kind | table.get(noun, (0, 0))[1]) for noun in usual})
    return table
