"""Which sources besides text a build uses."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipelines.settings import setting


@dataclass(frozen=True)
class Resources:
    """Sources that are not mined."""

    wordnet: bool | None = setting(
        None, "true fails without WordNet, false leaves it out. Unset, it is used if found.", True
    )
    corrections: Sequence[str] = setting(
        (), "Tables of your own facts to add, block or override.", ["corrections.tsv"], path=True
    )
    vectors: str | None = setting(
        None,
        "Vectors in word2vec's format, used in place of the thesaurus's own.",
        "vectors.bin",
        path=True,
    )
