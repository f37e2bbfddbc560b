"""The taxonomy above or below a term or a category, as a tree."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from kb.inspection.facts import Filter
from kb.inspection.terms import Term
from kb.read import wikipedia
from kb.schema.lexical import facts, terms
from kb.schema.relations import IS_A, Relation


@dataclass
class Branch:
    id: int
    name: str
    relation: str | None = None  # to the branch that it grows from
    confidence: float | None = None
    repeated: bool = False  # it is in the tree already, and grows only there
    branches: list["Branch"] = field(default_factory=list)

    def walk(self, depth: int = 1) -> Iterator[tuple[int, "Branch", "Branch"]]:
        """Each link below this branch in reading order: its depth, its near end and its far end."""
        for branch in self.branches:
            yield depth, self, branch
            yield from branch.walk(depth + 1)


def term_tree(
    connection: Connection, term: Term, keep: Filter, *, down: bool, depth: int, width: int
) -> Branch:
    fact = facts.c
    near, far = (fact.other, fact.term) if down else (fact.term, fact.other)
    query = (
        select(far, terms.c.spelling, fact.relation, fact.confidence)
        .join_from(facts, terms, terms.c.id == far)
        .where(fact.relation.in_([int(each) for each in IS_A]), keep.condition(connection))
        # Kinds before instances, or a kind's few subkinds would be lost among its members.
        .order_by(*([fact.relation] if down else []), fact.confidence.desc())
        .order_by(fact["count"].desc(), terms.c["count"].desc(), far)
        .limit(width)
    )

    def grow(branch: Branch) -> list[Branch]:
        return [
            Branch(number, spelling, Relation(relation).name.lower(), confidence)
            for number, spelling, relation, confidence in connection.execute(
                query.where(near == branch.id)
            )
        ]

    return _grown(Branch(term.id, term.spelling), grow, depth)


def page_tree(
    connection: Connection,
    page: wikipedia.Page,
    min_confidence: float,
    *,
    down: bool,
    depth: int,
    width: int,
) -> Branch:
    """Along the is-a links of the category graph."""
    follow = wikipedia.children if down else wikipedia.parents

    def grow(branch: Branch) -> list[Branch]:
        edges = follow(connection, [branch.id]).get(branch.id, [])
        sure = {e.page: e.rule.confidence for e in edges if e.is_a}
        pages = wikipedia.pages(connection, [n for n in sure if sure[n] >= min_confidence]).values()
        ranked = sorted(pages, key=lambda p: (not p.is_category, -sure[p.id], p.title))
        return [Branch(p.id, p.full_title, "isa", sure[p.id]) for p in ranked[:width]]

    return _grown(Branch(page.id, page.full_title), grow, depth)


def _grown(root: Branch, grow: Callable[[Branch], list[Branch]], depth: int) -> Branch:
    """Breadth first, so that each term grows where it is nearest, and a cycle ends."""
    seen, waiting = {root.id}, deque([(root, 1)])
    while waiting:
        parent, level = waiting.popleft()
        parent.branches = grow(parent)
        for branch in parent.branches:
            branch.repeated = branch.id in seen
            seen.add(branch.id)
            if level < depth and not branch.repeated:
                waiting.append((branch, level + 1))
    return root
