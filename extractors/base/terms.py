"""A term is a lemma and whether it is a name: Turkey is not turkey."""

import unicodedata
from hashlib import blake2b

_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "‐": "-", "‑": "-", "_": " "})


def fold(spelling: str) -> str:
    """The lemma under which a spelling is stored: `O’Neill ` gives `o'neill`."""
    if not spelling.isascii() or "_" in spelling:
        spelling = unicodedata.normalize("NFKC", spelling).translate(_PLAIN_MARKS)
    return " ".join(spelling.lower().split())


def stable_hash(text: str) -> int:
    """63 bits that are the same on every machine, and fit a signed SQL integer."""
    digest = blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def term_id(spelling: str, is_name: bool) -> int:
    """A term's id in every table of every build.

    Being a hash, it needs no coordination between workers and no query to find.
    """
    return stable_hash(("^" if is_name else " ") + fold(spelling))


class Lexicon:
    """Numbers the spellings met in one batch, so that extractors can work on arrays.

    Spellings that differ only in case get two numbers here, and one term id later.
    """

    def __init__(self) -> None:
        self.spellings: list[str] = []
        self.is_name: list[bool] = []
        self._numbers: tuple[dict[str, int], dict[str, int]] = ({}, {})

    def __len__(self) -> int:
        return len(self.spellings)

    def add(self, spelling: str, is_name: bool = False) -> int:
        numbers = self._numbers[is_name]
        number = numbers.get(spelling)
        if number is None:
            number = numbers[spelling] = len(self.spellings)
            self.spellings.append(spelling)
            self.is_name.append(is_name)
        return number

    def find(self, spelling: str, is_name: bool = False) -> int | None:
        return self._numbers[is_name].get(spelling)
