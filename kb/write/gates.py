"""Quality gates, which keep a bad build from being published."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING

from extractors.base.errors import InputError, QualityGateError
from extractors.base.terms import term_id
from kb.manifest import Manifest
from kb.schema.relations import Relation

if TYPE_CHECKING:
    from kb.write.staging import Staging


@dataclass(frozen=True, kw_only=True)
class Gates:
    max_shrink: float | None = field(
        default=None,
        metadata={"help": "Refuse a build if a kind of fact shrinks by more than this share."},
    )
    required: Sequence[Sequence[str]] = field(
        default=(),
        metadata={"help": 'Facts that a build must have: [["hypernym", "dog", "animal"]].'},
    )

    def __post_init__(self) -> None:
        if self.max_shrink is not None and not 0 <= self.max_shrink <= 1:
            raise InputError(
                f"max_shrink is {self.max_shrink}, but must be a share from 0 to 1, such as 0.2."
            )
        names = [relation.name.lower() for relation in Relation]
        for fact in self.required:
            if len(fact) != 3 or not all(isinstance(word, str) for word in fact):
                raise InputError(
                    f"the required fact {fact!r} must be a relation and two terms, "
                    'such as ["hypernym", "dog", "animal"].'
                )
            if fact[0] not in names:
                raise InputError(
                    f"the required fact {list(fact)!r} has no known relation. "
                    f"Use one of {', '.join(names)}."
                )

    def enforce(self, staging: "Staging", new: Manifest, old: Manifest | None) -> None:
        failures = [*self._shrunken(new, old), *self._missing(staging)]
        if failures:
            raise QualityGateError(
                "the new build was not published, because "
                + "; ".join(failures)
                + ". Check the inputs, or relax the gate if this is intended."
            )

    def _shrunken(self, new: Manifest, old: Manifest | None) -> list[str]:
        if self.max_shrink is None or old is None:
            return []
        sizes = [(kind, before, new.kinds.get(kind, 0)) for kind, before in old.kinds.items()]
        return [
            f"{kind} shrank by {1 - after / before:.0%}, from {before:,} to {after:,} "
            f"(max_shrink is {self.max_shrink:.0%})"
            for kind, before, after in sizes
            # Withdrawing a correction is always deliberate.
            if before and (before - after) / before > self.max_shrink and kind != "corrections"
        ]

    def _missing(self, staging: "Staging") -> list[str]:
        if not self.required:
            return []
        import pyarrow as pa
        import pyarrow.compute as pc

        wanted = {" ".join(fact): _keys(*fact) for fact in self.required}
        terms = pa.array({key[0] for keys in wanted.values() for key in keys}, pa.int64())
        found = set()
        for part in staging.parts("facts", ["term", "relation", "other", "confidence"]):
            rows = part.filter(pc.is_in(part["term"], terms)).to_pylist()
            found |= {(r["term"], r["relation"], r["other"]) for r in rows if r["confidence"] > 0}
        return [
            f"the required fact `{fact}` is missing"
            for fact, keys in wanted.items()
            if not keys & found
        ]


def _keys(name: str, term: str, other: str) -> set[tuple[int, int, int]]:
    """The rows of `facts` that would satisfy a requirement, whichever terms are names."""
    relation = Relation[name.upper()]
    relations = [relation, Relation.INSTANCE] if relation is Relation.HYPERNYM else [relation]
    return {
        (term_id(term, term_is_name), int(each), term_id(other, other_is_name))
        for each, term_is_name, other_is_name in product(relations, (False, True), (False, True))
    }
