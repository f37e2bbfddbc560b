"""What a set of corrections allows. Builds, stacks, scores and features all ask here."""

from collections.abc import Iterable, Sequence
from functools import cache

from kb.read.records import CorrectionRow
from kb.schema.relations import IS_A, Relation

ALIAS = "alias"  # its `term` is another name for its `other`

Relations = Sequence[Relation | str]


@cache
def _subject(relation: Relation | str) -> str:
    """Whether the term is a name decides between kind and instance, so the two are one here."""
    name = relation if isinstance(relation, str) else relation.name.lower()
    return "is-a" if name.upper() in (each.name for each in IS_A) else name


class Corrections:
    """`add` states a fact and `block` denies it. `override` states it, and denies every other
    of that term and relation which no correction states."""

    def __init__(self, rows: Iterable[CorrectionRow]) -> None:
        self.rows = list(rows)
        self._pairs: dict[tuple[str, int, int | None], CorrectionRow] = {}
        self._overrides: dict[tuple[str, int], CorrectionRow] = {}
        self._denying: dict[str, set[int]] = {}
        for row in self.rows:
            subject = _subject(row.relation)
            self._pairs[subject, row.term, row.other] = row
            if row.action == "override":
                self._overrides[subject, row.term] = row
            if row.action != "add":
                self._denying.setdefault(subject, set()).add(row.term)

    def deciding(self, relations: Relations, term: int, other: int | None) -> CorrectionRow | None:
        """The correction that settles a pair. Among several relations, one that states it wins."""
        subjects = list(map(_subject, relations))
        named = [row for s in subjects if (row := self._pairs.get((s, term, other)))]
        overrides = [row for s in subjects if (row := self._overrides.get((s, term)))]
        stating = [row for row in named if row.action != "block"]
        return next(iter(stating + named + overrides), None)

    def verdict(self, relations: Relations, term: int, other: int | None) -> bool | None:
        """True if the pair is stated, False if it is denied, and None if nothing is said of it."""
        row = self.deciding(relations, term, other)
        return None if row is None else row.action != "block" and row.other == other

    def denies(self, relation: Relation | str, term: int, other: int) -> bool:
        is_concerned = term in self._denying.get(_subject(relation), ())
        return is_concerned and self.verdict([relation], term, other) is False

    def overrides(self, relation: Relation | str, term: int) -> bool:
        return (_subject(relation), term) in self._overrides

    def denying(self, relations: Relations) -> set[int]:
        """The terms of which some fact is denied. Any other needs no asking."""
        return set().union(*(self._denying.get(_subject(each), ()) for each in relations))

    def over(self, lower: Iterable[CorrectionRow]) -> "Corrections":
        """With those of a lower layer on which these have no verdict."""
        kept = (row for row in lower if not self.deciding([row.relation], row.term, row.other))
        return Corrections([*self.rows, *kept])
