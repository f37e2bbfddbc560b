"""The taxonomy above or below a term or a category, as a tree."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from kb.inspection.facts import check_sources
from kb.read.knowledge import Knowledge
from kb.read.records import FactSelection, Filter, Term
from kb.read.wikipedia import PageRow
from kb.schema.relations import IS_A


@dataclass
class Branch:
    id: int
    name: str
    relation: str | None = None  # to the branch that it grows from
    confidence: float | None = None
    layers: Sequence[str] = ()  # of a stack, that state the link
    repeated: bool = False  # it is in the tree already, and grows only there
    branches: list["Branch"] = field(default_factory=list)

    def walk(self, depth: int = 1) -> Iterator[tuple[int, "Branch", "Branch"]]:
        """Each link below this branch in reading order: its depth, its near end and its far end."""
        for branch in self.branches:
            yield depth, self, branch
            yield from branch.walk(depth + 1)


def term_tree(
    knowledge: Knowledge, term: Term, keep: Filter, *, down: bool, depth: int, width: int
) -> Branch:
    check_sources(knowledge, keep)

    def grow(branch: Branch) -> list[Branch]:
        links = knowledge.taxonomy_links(FactSelection(branch.id, IS_A, down, keep), width)
        return [
            Branch(far.id, far.spelling, relation.name.lower(), confidence, layers)
            for far, relation, confidence, _, layers in links
        ]

    return _grown(Branch(term.id, term.spelling), grow, depth)


def page_tree(
    knowledge: Knowledge,
    page: PageRow,
    min_confidence: float,
    *,
    down: bool,
    depth: int,
    width: int,
) -> Branch:
    """Along the is-a links of the category graph."""
    follow = knowledge.children if down else knowledge.parents

    def grow(branch: Branch) -> list[Branch]:
        edges = follow([branch.id]).get(branch.id, [])
        sure = {e.page: e.rule.confidence for e in edges if e.is_a}
        pages = knowledge.pages([n for n in sure if sure[n] >= min_confidence]).values()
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
