"""A large corpus and category graph, generated from the reference data.

    python -m benchmarks.generated_corpus /tmp/generated --words 430e6

Each copy of the text respells a share of its names and rare words, in titles and categories too.
The shares follow Heaps' law with the corpus's own exponent, so that the vocabulary of the
reference corpus and the copies together grows as a real one does. Sentences about frequent words
recur in every copy, which real text would not have.
"""

import argparse
import gzip
import math
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.documents import Document
from pipelines.readers import ReadOptions, Tally, find_inputs, read_records

_WORD = r"(?s)^(?P<before>\PL*)(?P<word>\pL*)(?P<after>.*)$"
_RARE_NAME, _RARE_WORD = 2000, 50  # uses in the corpus
_SHORTEST = 4  # letters
_SYLLABLES = [consonant + vowel for vowel in "aoiue" for consonant in "rlnmdvbtkzsg"]
_CATEGORIES_AN_ARTICLE = 3  # with the given links, about English Wikipedia's for so many words


class Texts:
    """Strings as their chunks between spaces, so that each distinct one is respelt once."""

    def __init__(self, texts: Sequence[str]) -> None:
        lists = pc.split_pattern(pc.replace_substring(pa.array(texts), "\n", "\n "), " ")
        chunks = lists.values.dictionary_encode()
        self._offsets, self._chunks = lists.offsets, chunks.indices
        self._before, self.words, self._after = pc.extract_regex(chunks.dictionary, _WORD).flatten()
        self.uses = np.bincount(chunks.indices)
        self.place = np.empty(0, np.int32)  # of each of `words` in the vocabulary

    def respelt(self, spellings: pa.Array) -> list[str]:
        chunks = pc.binary_join_element_wise(
            self._before, spellings.take(self.place), self._after, ""
        )
        lists = pa.ListArray.from_arrays(self._offsets, chunks.take(self._chunks))
        return pc.replace_substring(pc.binary_join(lists, " "), "\n ", "\n").to_pylist()


class Articles(NamedTuple):
    titles: Texts
    texts: Texts
    words: int


class Vocabulary:
    def __init__(self, files: Sequence[Articles], others: Sequence[Texts]) -> None:
        everything = [*(file.texts for file in files), *(file.titles for file in files), *others]
        numbered = pa.chunked_array([texts.words for texts in everything]).dictionary_encode()
        for texts, chunk in zip(everything, numbered.chunks, strict=True):
            texts.place = chunk.indices.to_numpy()
        self._words = numbered.chunks[-1].dictionary
        halves = [self._uses(files[side::2]) for side in (0, 1)]
        uses = sum(halves)
        in_half = np.mean([np.count_nonzero(half) for half in halves])
        self.exponent = math.log2(np.count_nonzero(uses) / in_half)
        is_name = np.asarray(pc.match_substring_regex(self._words, r"^\p{Lu}\p{Ll}"), bool)
        # "Running" at the start of a sentence is as frequent as "running".
        lower = pc.utf8_lower(self._words).dictionary_encode().indices.to_numpy()
        self._may_vary = np.bincount(lower, uses)[lower] < np.where(is_name, _RARE_NAME, _RARE_WORD)
        self._may_vary &= pc.utf8_length(self._words).to_numpy() >= _SHORTEST

    def _uses(self, files: Sequence[Articles]) -> np.ndarray:
        return sum(np.bincount(f.texts.place, f.texts.uses, len(self._words)) for f in files)

    def spellings(self, copy: int) -> pa.Array:
        """A syllable goes after the second letter, which leaves the tagger its endings."""
        new = ((copy + 1) ** self.exponent - copy**self.exponent) / self._may_vary.mean()
        varied = self._may_vary & (np.random.default_rng(copy).random(len(self._words)) < new)
        respelt = pc.utf8_replace_slice(self._words, 2, 2, _SYLLABLES[copy % len(_SYLLABLES)])
        return pc.if_else(varied, respelt, self._words)


def generate(data: Path, folder: Path, words: float) -> float:
    """Writes `text` and `categories` under the folder, and returns Heaps' exponent."""
    files = list(map(_read_articles, sorted((data / "corpus").glob("*/*.bz2"))))
    members, parents = (
        _read_links(data / "categories" / f"{name}.tsv.gz")
        for name in ("article-categories", "category-parents")
    )
    vocabulary = Vocabulary(files, [*members, *parents])
    for name in ("text", "categories"):
        (folder / name).mkdir(parents=True)
    for copy in count(1):
        spellings, random = vocabulary.spellings(copy), np.random.default_rng(copy)
        articles, categories = (texts.respelt(spellings) for texts in members)
        links = list(zip(articles, categories, strict=True))
        for number, file in enumerate(files):
            if words > 0:
                titles = file.titles.respelt(spellings)
                path = folder / "text" / f"{copy:02}-{number:02}.jsonl.zst"
                _write(path, _json_lines(titles, file.texts.respelt(spellings)))
                drawn = random.integers(len(categories), size=(len(titles), _CATEGORIES_AN_ARTICLE))
                rows = zip(titles, drawn.tolist(), strict=True)
                links += [(title, categories[each]) for title, row in rows for each in row]
                words -= file.words
        upward = zip(*(texts.respelt(spellings) for texts in parents), strict=True)
        for header, pairs in ((("article", "category"), links), (("category", "parent"), upward)):
            lines = ("\t".join(pair).encode() for pair in (header, *pairs))
            _write(folder / "categories" / f"{copy:02}-{header[1]}.tsv.zst", lines)
        if words <= 0:
            break
    return vocabulary.exponent


def _read_articles(path: Path) -> Articles:
    records = read_records(find_inputs([path])[0], ReadOptions(), Tally())
    documents = [each for each in records if isinstance(each, Document)]
    texts = Texts([each.text for each in documents])
    return Articles(Texts([each.title for each in documents]), texts, int(texts.uses.sum()))


def _read_links(path: Path) -> list[Texts]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file][1:]
    return [Texts(column) for column in zip(*rows, strict=True)]


def _json_lines(titles: list[str], texts: list[str]) -> Iterator[bytes]:
    for title, text in zip(titles, texts, strict=True):
        yield orjson.dumps({"title": title, "text": text, "encyclopedic": True})


def _write(path: Path, lines: Iterator[bytes]) -> None:
    path.write_bytes(pa.Codec("zstd", 1).compress(b"\n".join([*lines, b""]), asbytes=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--words", type=float, default=430e6)
    arguments = parser.parse_args()
    exponent = generate(arguments.data, arguments.folder, arguments.words)
    print(f"The vocabulary grows with the words to the power of {exponent:.2f}.")


if __name__ == "__main__":
    main()
