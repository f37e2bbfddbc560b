"""Pages and their links over a stack. A title that both sides have is one page.

Each build numbers its own pages. A stack keeps the lower side's numbers, and numbers the upper
layer's other pages above them.
"""

from collections.abc import Callable, Iterable
from operator import attrgetter

from extractors.base.terms import term_id
from kb.read.knowledge import Ids, Knowledge
from kb.read.wikipedia import Edge, Meaning, PageRow
from kb.stack.layers import DISPLACED, Layers, merged

PAGE_BITS = 32  # of a page's id in one build


class StackedPages(Layers):
    @property
    def _offset(self) -> int:
        return len(self.manifest.layers) << PAGE_BITS

    @property
    def _has_own_pages(self) -> bool:
        return bool(self._upper.manifest.tables.get("wiki_pages"))

    def _displaced_names(self, names: Iterable[str]) -> set[str]:
        ids = {name: term_id(name, True) for name in names}
        displaced = self._displaced(ids.values())
        return {name for name, id in ids.items() if id in displaced}

    def _stack_ids(self, own: Ids) -> dict[int, int]:
        """For ids of the upper layer."""
        titles = {id: page.full_title for id, page in self._upper.pages(own).items()}
        shared = self._lower.find_pages(titles.values())
        apart = self._displaced_names(shared)
        return {
            id: shared[title].id if title in shared and title not in apart else self._offset + id
            for id, title in titles.items()
        }

    def _own_ids(self, ids: list[int]) -> dict[int, int]:
        """The upper layer's ids for those of the pages that it has, each with the stack's."""
        if not self._has_own_pages:
            return {}
        below = self._lower.pages(id for id in ids if id < self._offset)
        titles = {page.full_title: id for id, page in below.items()}
        shared = self._upper.find_pages(titles)
        apart = self._displaced_names(shared)
        found = {page.id: titles[title] for title, page in shared.items() if title not in apart}
        return found | {id - self._offset: id for id in ids if id >= self._offset}

    def meanings(self, names: Iterable[str], limit: int = 5) -> dict[str, list[Meaning]]:
        names = list(names)
        found = self._lower.meanings(names, limit)
        displaced = self._displaced_names(found)
        for name in displaced:
            found[name] = [_with_prior(each, DISPLACED) for each in found[name]]
        own = self._renumbered(self._upper.meanings(names, limit)) if self._has_own_pages else {}
        for name, above in own.items():
            below = found.get(name, [])
            # Each side's priors count by how often it saw the name.
            uses = [sum(m.uses for m in side if not m.is_category) for side in (above, below)]
            share = 1.0 if not uses[1] else uses[0] / sum(uses)
            shares = (1 - DISPLACED, 1.0) if name in displaced else (share, 1 - share)
            sides = (
                [_with_prior(m, s) for m in side]
                for side, s in zip((above, below), shares, strict=True)
            )
            ranked = sorted(_by_page(*sides), key=lambda m: (m.is_category, -m.prior))
            found[name] = [m for place, m in enumerate(ranked) if m.is_category or place < limit]
        return found

    def _renumbered(self, found: dict[str, list[Meaning]]) -> dict[str, list[Meaning]]:
        ids = self._stack_ids({m.page for each in found.values() for m in each}) if found else {}
        return {key: [m._replace(page=ids[m.page]) for m in each] for key, each in found.items()}

    def page_names(self, ids: Ids) -> dict[int, list[Meaning]]:
        ids = list(ids)
        own = self._own_ids(ids)
        above = {
            own[page]: [meaning._replace(page=own[page]) for meaning in names]
            for page, names in (self._upper.page_names(own) if own else {}).items()
        }

        def both(upper: list[Meaning], lower: list[Meaning]) -> list[Meaning]:
            distinct = {meaning.name: meaning for meaning in (*upper, *lower)}
            return sorted(distinct.values(), key=attrgetter("uses"), reverse=True)

        return merged([above, self._lower.page_names(ids)], both)

    def pages(self, ids: Ids) -> dict[int, PageRow]:
        ids = list(ids)
        found = self._lower.pages(ids)
        if own := [id - self._offset for id in ids if id >= self._offset]:
            rows = (
                row._replace(id=self._offset + id) for id, row in self._upper.pages(own).items()
            )
            found |= {row.id: row for row in rows}
        return found

    def find_pages(self, titles: Iterable[str]) -> dict[str, PageRow]:
        titles = list(titles)
        found = self._lower.find_pages(titles)
        own = self._upper.find_pages(titles) if self._has_own_pages else {}
        ids = self._stack_ids(page.id for page in own.values()) if own else {}
        renumbered = {title: page._replace(id=ids[page.id]) for title, page in own.items()}
        return found | {
            title: page for title, page in renumbered.items() if page.id >= self._offset
        }

    def parents(self, ids: Ids) -> dict[int, list[Edge]]:
        return self._edges(lambda side, ids: side.parents(ids), list(ids))

    def children(self, ids: Ids) -> dict[int, list[Edge]]:
        return self._edges(lambda side, ids: side.children(ids), list(ids))

    def _edges(
        self, follow: Callable[[Knowledge, Ids], dict[int, list[Edge]]], ids: list[int]
    ) -> dict[int, list[Edge]]:
        found = follow(self._lower, ids)
        own = self._own_ids(ids) if self._upper.manifest.tables.get("wiki_links") else {}
        if not own:
            return found
        links = follow(self._upper, own)
        far = self._stack_ids({edge.page for edges in links.values() for edge in edges})
        above = {
            own[id]: [e._replace(page=far[e.page]) for e in edges] for id, edges in links.items()
        }

        def both(upper: list[Edge], lower: list[Edge]) -> list[Edge]:
            """A link is is-a if either side found it so."""
            edges = sorted((*lower, *upper), key=attrgetter("is_a"))
            return sorted({edge.page: edge for edge in edges}.values())

        return merged([above, found], both)


def _with_prior(meaning: Meaning, share: float) -> Meaning:
    return meaning if meaning.is_category else meaning._replace(prior=meaning.prior * share)


def _by_page(upper: list[Meaning], lower: list[Meaning]) -> Iterable[Meaning]:
    def both(one: Meaning, other: Meaning) -> Meaning:
        prior = min(one.prior + other.prior, 1.0)
        return one._replace(kinds=one.kinds | other.kinds, uses=one.uses + other.uses, prior=prior)

    return merged(
        ({meaning.page: meaning for meaning in side} for side in (upper, lower)), both
    ).values()
