"""The category graph and the aliases."""

from collections.abc import Iterable

from sqlalchemy import Executable, select

from kb.databases.batching import asked
from kb.databases.queries.base import Queries, grouped
from kb.read.knowledge import Ids
from kb.read.wikipedia import AliasKind, Edge, Meaning, PageRow, name_key, split_title
from kb.schema.isa_rules import Rule
from kb.schema.wikipedia import aliases, wiki_links, wiki_pages

_alias, _page, _link = aliases.c, wiki_pages.c, wiki_links.c
_MEANINGS = (
    select(_alias.name, _page.id, _page.title, _page.is_category)
    .add_columns(_alias.kinds, _alias["count"], _alias.prior)
    .join_from(aliases, wiki_pages, _alias.page == _page.id)
    .order_by(_page.is_category, _alias.prior.desc(), _page.id)
)
_BY_NAME, _BY_PAGE = (_MEANINGS.where(asked(key)) for key in (_alias.name, _alias.page))
_PAGES, _TITLED = (select(wiki_pages).where(asked(key)) for key in (_page.id, _page.title))
_UP, _DOWN = (
    select(near, far, _link.is_a, _link.rule).where(asked(near)).order_by(near, far)
    for near, far in ((_link.page, _link.parent), (_link.parent, _link.page))
)
_RULES = {int(rule): rule for rule in Rule}


class WikipediaQueries(Queries):
    def meanings(self, names: Iterable[str], limit: int = 5) -> dict[str, list[Meaning]]:
        keys = {name: name_key(name) for name in names}
        by_key: dict[str, list[Meaning]] = {}
        for meaning in self._meanings(_BY_NAME, set(keys.values())):
            kept = by_key.setdefault(meaning.name, [])
            if meaning.is_category or len(kept) < limit:
                kept.append(meaning)
        return {name: by_key[key] for name, key in keys.items() if key in by_key}

    def page_names(self, ids: Ids) -> dict[int, list[Meaning]]:
        found = sorted(self._meanings(_BY_PAGE, ids), key=lambda row: (-row.uses, row.name))
        return grouped((meaning.page, meaning) for meaning in found)

    def _meanings(self, query: Executable, keys: Ids | Iterable[str]) -> list[Meaning]:
        return [
            Meaning(name, number, title, is_category, AliasKind(kinds), uses, prior)
            for name, number, title, is_category, kinds, uses, prior in self._fetch(query, keys)
        ]

    def pages(self, ids: Ids) -> dict[int, PageRow]:
        return {row[0]: PageRow(*row) for row in self._fetch(_PAGES, ids)}

    def find_pages(self, titles: Iterable[str]) -> dict[str, PageRow]:
        wanted = {title: split_title(title) for title in titles}
        rows = self._fetch(_TITLED, {title for title, _ in wanted.values()})
        found = {(row.title, row.is_category): PageRow(*row) for row in rows}
        return {title: found[key] for title, key in wanted.items() if key in found}

    def parents(self, ids: Ids) -> dict[int, list[Edge]]:
        return self._edges(_UP, ids)

    def children(self, ids: Ids) -> dict[int, list[Edge]]:
        return self._edges(_DOWN, ids)

    def _edges(self, query: Executable, ids: Ids) -> dict[int, list[Edge]]:
        rows = self._fetch(query, ids)
        return grouped((page, Edge(far, is_a, _RULES[rule])) for page, far, is_a, rule in rows)
