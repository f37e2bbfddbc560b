"""What `Knowledge` takes and returns. The dataclasses and `Cue` reach users of `KnowledgeBase`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.manifest import qualified
from kb.schema.relations import Relation

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Term:
    """A lemma, and whether it is a name: Turkey is not turkey."""

    spelling: str
    is_name: bool
    count: int  # uses in the corpus
    id: int = field(repr=False)

    def __str__(self) -> str:
        return self.spelling


@dataclass(frozen=True)
class Evidence:
    """How often one pattern found a fact in one source, and one sentence in which it did."""

    source: str
    pattern: str
    count: int
    sentence: str | None
    document: str | None
    layer: str = ""  # of a stack; a knowledge base with no base has none

    @property
    def origin(self) -> str:
        return qualified(self.layer, self.source)


@dataclass(frozen=True)
class Fact:
    """`term` stands in `relation` to `other`: wheel, part, car."""

    term: str
    relation: str
    other: str
    confidence: float
    count: int
    ppmi: float | None
    evidence: tuple[Evidence, ...]  # the upper layer's first, then the commonest

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(each.source for each in self.evidence))

    @property
    def layers(self) -> list[str]:
        """Those of a stack that state it, the upper first."""
        return list(dict.fromkeys(each.layer for each in self.evidence if each.layer))

    @property
    def example(self) -> Evidence | None:
        return next((each for each in self.evidence if each.sentence), None)


class Cue(NamedTuple):
    """What one pattern saw of a term in one source."""

    pattern: str
    value: str
    source: str
    times: int
    sentence: str | None
    document: str | None


class Filter(NamedTuple):
    min_confidence: float = 0.0
    sources: Sequence[str] = ()  # any of them will do
    layers: Sequence[str] = ()  # likewise


class FactSelection(NamedTuple):
    """The facts whose `term` this one is, or with `reverse`, whose `other` it is."""

    term: int
    relations: Sequence[Relation]
    reverse: bool
    keep: Filter
    doubtful_below: tuple[float, int] | None = None  # drop facts under this confidence and count


class FactRow(NamedTuple):
    term: int
    relation: Relation
    other: int
    fact: Fact


class FactScores(NamedTuple):
    term: int
    relation: int
    other: int
    confidence: float
    times: int
    patterns: int
    ppmi: float | None


class TaxonomyLink(NamedTuple):
    far: Term
    relation: Relation
    confidence: float
    times: int
    layers: Sequence[str] = ()


class TermRows(NamedTuple):
    """Some terms' rows, end to end: `sizes` of them for each term in turn."""

    terms: list[int]
    sizes: list[int]
    other: "NDArray[Any]"  # the far end of each row
    values: "NDArray[Any]"  # a column for each of its other fields


class NeighbourRow(NamedTuple):
    term: int
    rank: int  # from 1
    other: int
    spelling: str  # the other's
    similarity: float
    contexts: str | None  # the strongest that they share, separated by "; "


class CorrectionRow(NamedTuple):
    action: str  # add, block or override
    relation: str
    term: int
    other: int | None
    value: str | None  # in place of `other`, for gender, animate and class
    note: str
    layer: str = ""


class ProfileRow(NamedTuple):
    """Shares are in thousandths, in the order of `GENDERS` and `CLASSES`."""

    genders: tuple[int, ...]
    animate: int
    classes: tuple[int, ...]
    counts: tuple[int, ...]  # for each gender
    reasons: int  # bits, in the order of `REASONS`


class UsageRow(NamedTuple):
    plural: bool
    counts: Mapping[str, int]  # of "uses" and `USES`, and of "first_uses" and `FIRST_USES`


class DescriptionRow(NamedTuple):
    """Of a noun as a short definite description: see `kb.schema.descriptions`."""

    uses: int
    as_own_type: int
    identity: float


class ItCounts(NamedTuple):
    context: str
    it: int
    others: int  # other subjects
