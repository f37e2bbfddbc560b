"""Category links, redirects and hidden categories from the SQL dumps of one wiki.

These tables name pages by number, so `page` and `linktarget` are held in memory, packed, and
the others stream past them.
"""

import os
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from extractors.base.documents import Link
from extractors.base.errors import InputError
from extractors.text.wikitext.page import ARTICLE_NAMESPACE, CATEGORY_NAMESPACE, canonical_title
from pipelines.readers.input_file import InputFile, display_name, open_file
from pipelines.readers.languages import require_english_dump_name
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import NO_ENCYCLOPEDIA, SECTION_REDIRECT, Record
from pipelines.readers.sql_dumps import columns_of, is_sql_dump, row_batches, string
from pipelines.readers.tally import Tally
from pipelines.readers.wiki_projects import is_encyclopedia

# A table is known by a column, since its name may have a prefix.
_TABLES = {
    "cl_from": "categorylinks",
    "lt_id": "linktarget",
    "page_id": "page",
    "rd_from": "redirect",
    "pp_page": "page_props",
}
_NUMBERS = (*_TABLES, "page_namespace", "page_is_redirect", "lt_namespace", "rd_namespace")
_UNKNOWN, _ARTICLE, _CATEGORY, _REDIRECT = range(4)
_PAGE_KINDS = {
    (b"%d" % ARTICLE_NAMESPACE, b"0"): _ARTICLE,
    (b"%d" % ARTICLE_NAMESPACE, b"1"): _REDIRECT,
    (b"%d" % CATEGORY_NAMESPACE, b"0"): _CATEGORY,
}


class _Titles:
    """Titles by number, in about 40 bytes each. A dictionary would take five times that."""

    def __init__(self, entries: Iterator[tuple[int, int, str]]) -> None:
        ids, self._ends = array("q"), array("q", [0])
        self._kinds, self._text = bytearray(), bytearray()
        for id, kind, title in entries:
            ids.append(id)
            self._kinds.append(kind)
            self._text += title.encode()
            self._ends.append(len(self._text))
        self._order = np.argsort(ids)
        self._ids = np.asarray(ids)[self._order]

    def look_up(self, literals: Sequence[bytes]) -> list[tuple[int, str]]:
        """The kind and title for each number."""
        if not len(self._ids):
            return [(_UNKNOWN, "")] * len(literals)
        ids = np.array(
            [int(id) if id.isdigit() and len(id) < 19 else -1 for id in literals], np.int64
        )
        places = np.searchsorted(self._ids, ids).clip(max=len(self._ids) - 1)
        entries = np.where(self._ids[places] == ids, self._order[places], -1).tolist()
        kinds, ends, text = self._kinds, self._ends, self._text
        return [
            (kinds[at], text[ends[at] : ends[at + 1]].decode()) if at >= 0 else (_UNKNOWN, "")
            for at in entries
        ]


@dataclass
class _Wiki:
    paths: dict[str, str]
    columns: dict[str, list[str]]
    options: ReadOptions
    tally: Tally

    def rows(self, table: str, *wanted: str) -> Iterator[list[tuple[bytes, ...]]]:
        if table in self.paths:
            with open_file(self.paths[table], self.options.encoding) as file:
                yield from row_batches(file, wanted, _NUMBERS, self.tally)

    def skip(self, reason: str, table: str, count: int) -> None:
        if count:
            self.tally.skip(reason, display_name(self.paths[table]), count)


def recognises(file: InputFile, options: ReadOptions) -> bool:
    return is_sql_dump(file)


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    return read_together([file.path], options, tally)


def read_together(paths: Sequence[str], options: ReadOptions, tally: Tally) -> Iterator[Link]:
    if not (options.encyclopedic or is_encyclopedia(os.path.basename(paths[0]))):
        tally.skip(NO_ENCYCLOPEDIA, " + ".join(map(display_name, paths)))
        return
    wiki = _find_tables(paths, options, tally)
    pages = _Titles(
        (int(id), kind, _title(title))
        for rows in wiki.rows("page", "page_id", "page_namespace", "page_is_redirect", "page_title")
        for id, namespace, is_redirect, title in rows
        if (kind := _PAGE_KINDS.get((namespace, is_redirect)))
    )
    found = False
    for link in _category_links(wiki, pages):
        found = True
        yield link
    if "categorylinks" in wiki.paths and not found:
        raise InputError(
            f"{display_name(wiki.paths['categorylinks'])} yields no category links: it is empty, "
            "or none of its rows matches an article or category in the other tables. "
            "Take all the dumps from one wiki and one date."
        )
    for link in chain(_redirects(wiki, pages), _hidden_categories(wiki, pages)):
        found = True
        yield link
    if not found:
        unmatched = (
            ", and the page dump holds none of the pages that redirect to articles "
            "(is it trimmed, or from another wiki?)"
        )
        raise InputError(
            f"{' + '.join(map(display_name, paths))} yields no links: there is no categorylinks "
            f"dump{unmatched * ('redirect' in wiki.paths)}. Add categorylinks, "
            "or leave the SQL dumps out."
        )


def _find_tables(paths: Sequence[str], options: ReadOptions, tally: Tally) -> _Wiki:
    """Find which table each file holds, and fail now if one that is needed is missing."""
    wiki = _Wiki({}, {}, options, tally)
    for path in paths:
        with open_file(path, options.encoding) as file:
            columns = columns_of(file)
            table = next((_TABLES[column] for column in columns if column in _TABLES), None)
            if table is None:
                tally.skip("an SQL table that holds no category links", file.name)
            elif table in wiki.paths:
                raise InputError(
                    f"{display_name(wiki.paths[table])} and {file.name} are both dumps of the "
                    f"{table} table. Give one, or name each as WIKI-DATE-TABLE.sql."
                )
            else:
                wiki.paths[table], wiki.columns[table] = path, columns
    for table, path in wiki.paths.items():
        needed = ["page"]
        if table == "categorylinks" and "cl_to" not in wiki.columns[table]:
            needed.append("linktarget")
        if missing := [name for name in needed if name not in wiki.paths]:
            raise InputError(
                f"{display_name(path)}: the {table} table names pages by number, so it needs "
                f"the same wiki's {' and '.join(missing)} dump{'s' * (len(missing) > 1)} too. "
                f"Add {' and '.join(f'WIKI-DATE-{name}.sql.gz' for name in missing)} to the inputs."
            )
    for path in paths:
        with open_file(path, options.encoding) as file:
            require_english_dump_name(file, options)
    return wiki


def _title(literal: bytes) -> str:
    return canonical_title(string(literal).replace("_", " "))


def _category_links(wiki: _Wiki, pages: _Titles) -> Iterator[Link]:
    # Wikis that were moving to the new layout have both columns, and may fill either.
    columns = wiki.columns.get("categorylinks", [])
    named, numbered = "cl_to" in columns, "cl_target_id" in columns and "linktarget" in wiki.paths
    targets = _Titles(
        (int(id), _CATEGORY, _title(title))
        for rows in (
            wiki.rows("linktarget", "lt_id", "lt_namespace", "lt_title") if numbered else ()
        )
        for id, namespace, title in rows
        if int(namespace) == CATEGORY_NAMESPACE
    )
    wanted = ["cl_from"] + ["cl_to"] * named + ["cl_target_id"] * numbered
    for rows in wiki.rows("categorylinks", *wanted):
        members = pages.look_up([row[0] for row in rows])
        kept = [
            pair for pair in zip(members, rows, strict=True) if pair[0][0] in (_ARTICLE, _CATEGORY)
        ]
        wiki.skip("neither an article nor a category", "categorylinks", len(rows) - len(kept))
        by_number = targets.look_up([row[-1] for _, row in kept])
        lost = 0
        for ((kind, member), row), (_, category) in zip(kept, by_number, strict=True):
            category = category or (_title(row[1]) if named else "")
            if member and category:
                yield Link("category" if kind == _ARTICLE else "subcategory", member, category)
            else:
                lost += 1
        wiki.skip("a link to a category with no known title", "categorylinks", lost)


def _redirects(wiki: _Wiki, pages: _Titles) -> Iterator[Link]:
    columns = ["rd_from", "rd_namespace", "rd_title", "rd_interwiki"]
    has_sections = "rd_fragment" in wiki.columns.get("redirect", ())
    for batch in wiki.rows("redirect", *columns, *["rd_fragment"] * has_sections):
        rows = [row[:4] for row in batch if not (has_sections and string(row[4]))]
        wiki.skip(SECTION_REDIRECT, "redirect", len(batch) - len(rows))
        origins = pages.look_up([row[0] for row in rows])
        links = [
            Link("redirect", origin, target)
            for (kind, origin), (_, namespace, title, other_wiki) in zip(origins, rows, strict=True)
            if kind in (_REDIRECT, _ARTICLE) and int(namespace) == ARTICLE_NAMESPACE
            if origin and not string(other_wiki) and (target := _title(title))
        ]
        wiki.skip("a redirect that is not between articles", "redirect", len(rows) - len(links))
        yield from links


def _hidden_categories(wiki: _Wiki, pages: _Titles) -> Iterator[Link]:
    for rows in wiki.rows("page_props", "pp_page", "pp_propname"):
        for kind, title in pages.look_up([id for id, name in rows if string(name) == "hiddencat"]):
            if kind == _CATEGORY and title:
                yield Link("hidden", title, "")
