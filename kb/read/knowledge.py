"""The one interface through which features and inspection read what is known."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from kb.manifest import Manifest
from kb.read.entities import Entity, Sense
from kb.read.records import (
    CorrectionRow,
    Cue,
    DescriptionRow,
    FactRow,
    FactScores,
    FactSelection,
    Filter,
    ItCounts,
    NeighbourRow,
    ProfileRow,
    TaxonomyLink,
    Term,
    TermRows,
    UsageRow,
)
from kb.read.wikipedia import Edge, Meaning, PageRow
from kb.read.wordnet import Pointer, Synset, WordSense
from kb.schema.relations import Relation, Space

Ids = Iterable[int]


class Knowledge(Protocol):
    """One build, unchanged for as long as the block of `Store.read` lasts. For one thread.

    A batch of any size costs about one statement, and unknown keys are left out of the result.
    A term's id is the same in every knowledge base, and so is a synset's for one WordNet. A
    page's id holds only for this build: the same page elsewhere is the one with its title.
    Methods only fetch. Backing off, smoothing and applying corrections are done by the callers.
    """

    manifest: Manifest
    build: str  # changes whenever any answer may, so it can key a cache

    # Terms

    def term_counts(self, ids: Ids) -> dict[int, int]: ...

    def spellings(self, ids: Ids) -> dict[int, str]: ...

    def terms_with_lemmas(self, lemmas: Iterable[str], limit: int | None = None) -> list[Term]:
        """The most used first."""

    def terms_starting(
        self, prefix: str, limit: int | None, lengths: tuple[int, int] | None = None
    ) -> list[Term]:
        """The most used first. `lengths` are the least and the greatest of their lemmas."""

    def own_names(self, ids: Ids) -> list[int]:
        """The names to which an upper layer gives a sense of its own: a user's Heron is a cache."""

    # Facts in bulk, for features and scores

    def fact_rows(self, ids: Ids, relations: Iterable[Relation]) -> TermRows:
        """Each fact's relation, confidence and PPMI, to four decimals."""

    def pattern_rows(self, ids: Ids, relations: Iterable[Relation]) -> tuple[TermRows, list[str]]:
        """Each fact once for each pattern that found it, with that pattern's place in the list."""

    def fact_scores(
        self, ids: Ids, relations: Iterable[Relation], least: float = 0
    ) -> list[FactScores]:
        """Those of at least this confidence, the least certain first."""

    # Facts with their spellings and evidence

    def facts_between(self, ids: Ids, others: Ids, relations: Iterable[Relation]) -> list[FactRow]:
        """From any of a few terms to any of a few others, the most certain first."""

    def strongest_facts(
        self, selections: Sequence[FactSelection], limit: int | None
    ) -> list[list[FactRow]]:
        """For each selection, the most certain first, then the most often seen."""

    def fact_totals(self, selection: FactSelection) -> dict[Relation, int]: ...

    def taxonomy_links(self, selection: FactSelection, limit: int) -> list[TaxonomyLink]:
        """The most certain first, except that going down, kinds come before instances."""

    def sample_facts(
        self, relations: Iterable[Relation], keep: Filter, size: int, seed: int | None
    ) -> list[FactRow]:
        """Each fact is equally likely, and a seed gives the same ones on either database."""

    def fact_sources(self) -> list[str]:
        """The names that a `Filter` may use, in order."""

    def corrections(self, ids: Ids | None = None) -> list[CorrectionRow]:
        """All, or those with one of the terms on either side, in the order they were given."""

    # The thesaurus

    def neighbours(self, ids: Ids) -> list[NeighbourRow]:
        """By rank, then by term."""

    def neighbour_rows(self, ids: Ids, most: int) -> TermRows:
        """The ranks of each term's nearest neighbours."""

    def vectors(self, ids: Ids, spaces: Iterable[Space] = Space) -> dict[int, dict[int, bytes]]:
        """Each term's vectors by space, for `kb.schema.vectors.decode_vectors`."""

    # Profiles

    def profiles(self, ids: Ids) -> dict[tuple[int, int], ProfileRow]:
        """By term and `kb.schema.profiles.Role`."""

    def usage(self, ids: Ids) -> dict[int, list[UsageRow]]: ...

    def descriptions(self, ids: Ids) -> dict[int, DescriptionRow]: ...

    def cues(self, ids: Ids) -> dict[int, list[Cue]]:
        """The commonest first."""

    def it_counts(self, contexts: Iterable[str] | None = None) -> list[ItCounts]:
        """By default, of the contexts in which "it" is over twice as common as other subjects."""

    # Entities, by the keys of `kb.read.entities`

    def name_senses(self, names: Iterable[str]) -> dict[str, list[Sense]]:
        """What each name may stand for, under the name as it was given.

        An upper layer's senses come first, and each layer's by prior. Two layers may both list one.
        """

    def entities(self, keys: Iterable[str]) -> dict[str, Entity]:
        """Under the key as given. An item's or a synset's finds the article that it joined."""

    def entity_aliases(self, keys: Iterable[str]) -> dict[str, list[Sense]]:
        """The names that each entity goes by, first those that most surely mean it."""

    # Wikipedia

    def meanings(self, names: Iterable[str], limit: int = 5) -> dict[str, list[Meaning]]:
        """The likeliest pages for each name, under the name as it was given.

        Articles come first, and their priors sum to at most 1. Categories follow, beyond the limit.
        """

    def page_names(self, ids: Ids) -> dict[int, list[Meaning]]:
        """The names that each page goes by, the most used first."""

    def pages(self, ids: Ids) -> dict[int, PageRow]: ...

    def find_pages(self, titles: Iterable[str]) -> dict[str, PageRow]:
        """By titles such as "Paris" or "Category:Rivers"."""

    def parents(self, ids: Ids) -> dict[int, list[Edge]]:
        """Each page's categories."""

    def children(self, ids: Ids) -> dict[int, list[Edge]]:
        """Each category's subcategories and articles."""

    # WordNet

    def senses(self, lemmas: Iterable[str]) -> dict[str, list[WordSense]]:
        """Each lemma's senses in WordNet's order, names among them, under its folded spelling."""

    def derived_nouns(self, lemmas: Iterable[str]) -> dict[str, list[int]]:
        """The noun synsets that go with each verb or adjective: "decide" gives decision."""

    def synsets(self, ids: Ids) -> dict[int, Synset]: ...

    def synset_links(
        self, ids: Ids, pointers: Iterable[Pointer]
    ) -> dict[int, list[tuple[Pointer, int]]]: ...

    def synonyms(self, ids: Ids) -> dict[int, list[str]]:
        """Each synset's words, the most used first."""

    def glosses(self, ids: Ids) -> dict[int, str]:
        """Definitions, which a small knowledge base may leave out."""
