"""Reads WordNet through NLTK into the rows of our tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import permutations
from pathlib import Path
from typing import Any

import pyarrow as pa

from extractors.base.terms import fold
from extractors.english.taxonomy_words import EMPTY_GLOSS_HEADS, GLOSS_FUNCTION_WORDS
from kb.read.wordnet import Pointer, information_content, pack_ancestors
from kb.write.staging import arrow_schema
from pipelines.sources.wordnet.install import open_reader, read_file

_SYNSET_POINTERS = {
    Pointer.HYPERNYM: "hypernyms",
    Pointer.INSTANCE_OF: "instance_hypernyms",
    Pointer.PART_OF: "part_holonyms",
    Pointer.MEMBER_OF: "member_holonyms",
    Pointer.SUBSTANCE_OF: "substance_holonyms",
}

_ASIDE = re.compile(r"\([^()]*\)")
_TOKEN = re.compile(r"[a-z]+(?:-[a-z]+)*|[,;:]")


def convert(location: Path) -> tuple[dict[str, pa.Table], str]:
    """The four tables by name, and WordNet's version."""
    nouns = _Nouns(location)
    rows: dict[str, Iterable[tuple[Any, ...]]] = {
        "wordnet_synsets": nouns.synset_rows(),
        "wordnet_senses": nouns.sense_rows(),
        "wordnet_links": sorted({*nouns.pointers(), *nouns.word_pointers(), *nouns.gloss_links()}),
        "wordnet_derivations": sorted(set(nouns.derivation_rows())),
    }
    tables = {name: _table(name, table) for name, table in rows.items()}
    return tables, str(nouns.reader.get_version())


class _Nouns:
    def __init__(self, location: Path) -> None:
        self.reader = open_reader(location)
        counts = map(str.split, read_file(location, "cntlist.rev").decode().splitlines())
        self.uses = {key: int(count) for key, _, count in counts}
        self.synsets = list(self.reader.all_synsets("n"))
        self.ids = {synset: number for number, synset in enumerate(self.synsets)}
        self.senses = {
            word: self.reader.lemmas(word, "n") for word in self.reader.all_lemma_names("n")
        }
        self.parents = [
            [self.ids[above] for above in synset.hypernyms() + synset.instance_hypernyms()]
            for synset in self.synsets
        ]
        self.ancestors = _ancestors(self.parents)

    def synset_rows(self) -> Iterator[tuple[Any, ...]]:
        covered = Counter(ancestor for above in self.ancestors for ancestor in above)
        depths = _depths(self.parents)
        for number, synset in enumerate(self.synsets):
            descendants = covered[number] - 1
            yield (
                number,
                synset.name(),
                synset.lexname().removeprefix("noun."),
                *depths[number],
                descendants,
                information_content(descendants, len(self.synsets)),
                pack_ancestors(self.ancestors[number]),
                synset.definition(),
            )

    def sense_rows(self) -> Iterator[tuple[Any, ...]]:
        for word in sorted(self.senses, key=fold):
            folded = fold(word)
            # One synset may hold a word twice, as "Earth" and "earth": the first spelling stands.
            spellings: dict[int, Any] = {}
            for lemma in self.senses[word]:
                spellings.setdefault(self.ids[lemma.synset()], lemma)
            for rank, (synset, lemma) in enumerate(spellings.items(), 1):
                spelling = lemma.name().replace("_", " ")
                uses = self.uses.get(lemma.key(), 0)
                yield folded, rank, synset, None if spelling == folded else spelling, uses

    def pointers(self) -> Iterator[tuple[int, Pointer, int]]:
        for number, synset in enumerate(self.synsets):
            for pointer, method in _SYNSET_POINTERS.items():
                for target in getattr(synset, method)():
                    yield number, pointer, self.ids[target]

    def word_pointers(self) -> Iterator[tuple[int, Pointer, int]]:
        """Antonyms and derivations. "Composer" reaches "composition" through "compose"."""
        families: defaultdict[str, set[int]] = defaultdict(set)
        for number, synset in enumerate(self.synsets):
            for lemma in synset.lemmas():
                for opposite in lemma.antonyms():
                    if opposite.synset() in self.ids:
                        yield number, Pointer.ANTONYM, self.ids[opposite.synset()]
                for relative in lemma.derivationally_related_forms():
                    family = families[relative.key()]
                    family.add(number)
                    if relative.synset() in self.ids:
                        family.add(self.ids[relative.synset()])
        for family in families.values():
            for one, other in permutations(family, 2):
                yield one, Pointer.DERIVATION, other

    def gloss_links(self) -> Iterator[tuple[int, Pointer, int]]:
        glosses = GlossReader(self.reader, self.uses)
        meanings = {
            word: [self.ids[lemma.synset()] for lemma in lemmas]
            for word, lemmas in self.senses.items()
        }
        for number, synset in enumerate(self.synsets):
            head, nouns = glosses.nouns(synset.definition())
            for noun in nouns:
                if number not in (candidates := meanings.get(noun, [number])):
                    above = (sense for sense in candidates if sense in self.ancestors[number])
                    pointer = Pointer.GLOSS if noun == head else Pointer.IN_GLOSS
                    yield number, pointer, next(above, candidates[0])

    def derivation_rows(self) -> Iterator[tuple[str, str, int]]:
        for number, synset in enumerate(self.synsets):
            for lemma in synset.lemmas():
                for relative in lemma.derivationally_related_forms():
                    if (part := relative.synset().pos()) in "vas":
                        yield fold(relative.name()), "verb" if part == "v" else "adjective", number
        for synset in self.reader.all_synsets("a"):
            for lemma in synset.lemmas():
                for noun in lemma.pertainyms():
                    if noun.synset() in self.ids:
                        yield fold(lemma.name()), "adjective", self.ids[noun.synset()]


def _ancestors(parents: Sequence[Sequence[int]]) -> list[Mapping[int, int]]:
    """For each synset, the fewest steps up to each ancestor, itself included."""
    found: list[Mapping[int, int]] = []
    for start in range(len(parents)):
        steps, frontier, level = {start: 0}, [start], 0
        while frontier:
            level += 1
            frontier = [up for below in frontier for up in parents[below] if up not in steps]
            steps.update(dict.fromkeys(frontier, level))
        found.append(steps)
    return found


def _depths(parents: Sequence[Sequence[int]]) -> dict[int, tuple[int, int]]:
    """The shortest and longest way to the root. NLTK's own methods take seconds over all nouns."""
    depths: dict[int, tuple[int, int]] = {}
    for synset in TopologicalSorter(dict(enumerate(parents))).static_order():
        above = [depths[parent] for parent in parents[synset]] or [(-1, -1)]
        depths[synset] = (min(low for low, _ in above) + 1, max(high for _, high in above) + 1)
    return depths


def _table(name: str, rows: Iterable[tuple[Any, ...]]) -> pa.Table:
    schema = arrow_schema(name)
    columns = list(map(list, zip(*rows, strict=True)))
    return pa.table(columns, schema=schema) if columns else schema.empty_table()


class GlossReader:
    """The nouns of a definition, told from its other words by WordNet's own sense counts."""

    def __init__(self, reader: Any, uses: Mapping[str, int]) -> None:
        """`uses` holds the count of each sense key in WordNet's tagged texts."""
        self._reader = reader
        self._uses: Counter[tuple[str, bool]] = Counter()
        for key, count in uses.items():
            word, _, code = key.partition("%")
            self._uses[word, code.startswith("1")] += count
        self._nouns: dict[str, str | None] = {}

    def nouns(self, definition: str) -> tuple[str | None, list[str]]:
        """The noun that heads the definition, and all its nouns."""
        tokens = _TOKEN.findall(_ASIDE.sub(" ", definition.lower()))
        lemmas = [self._noun(token) for token in tokens]
        heads = (
            lemma
            for lemma, following in zip(lemmas, [*lemmas[1:], None], strict=False)
            if lemma and not following and lemma not in EMPTY_GLOSS_HEADS
        )
        return next(heads, None), [lemma for lemma in lemmas if lemma]

    def _noun(self, word: str) -> str | None:
        if word not in self._nouns:
            self._nouns[word] = None if word in GLOSS_FUNCTION_WORDS else self._likely_noun(word)
        return self._nouns[word]

    def _likely_noun(self, word: str) -> str | None:
        # "years" and "parts" are entries of their own, but in a definition they are plurals.
        singular = word.removesuffix("s")
        if self._uses[singular, True] > self._uses[word, True] and not word.endswith("ss"):
            noun = singular
        elif not (noun := self._reader.morphy(word, "n")):
            return None
        rivals = {self._reader.morphy(word, part) for part in "var"} - {None}
        if not rivals:
            return noun
        rival_uses = max(self._uses[rival, False] for rival in rivals)
        return noun if self._uses[noun, True] > rival_uses else None
