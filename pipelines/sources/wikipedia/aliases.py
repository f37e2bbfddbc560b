"""Weighs the evidence for what each name means.

Names are spooled to the local disk by their first letter, and each letter is summed by itself.
"""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kb.read.wikipedia import AliasKind, name_key
from pipelines.sources.wikipedia.graph import (
    Distinct,
    LinkTables,
    batches,
    of_kind,
    positions,
    without_qualifier,
)
from pipelines.steps.task import Results

_DEMONYM_WORTH = 20  # in uses of the adjective in the place's own article


class _AliasWeight(NamedTuple):
    flag: AliasKind
    weight: float  # how many anchors one such link is worth
    doubt: float  # the weight left for meanings that have no page, if nothing surer is known


_EVIDENCE = {
    "redirect": _AliasWeight(AliasKind.REDIRECT, 3, 0.2),
    "bold": _AliasWeight(AliasKind.BOLD, 3, 0.5),
    "anchor": _AliasWeight(AliasKind.ANCHOR, 1, 1.5),
    "disambiguation": _AliasWeight(AliasKind.DISAMBIGUATION, 0.5, 0.5),
    "acronym": _AliasWeight(AliasKind.ACRONYM, 3, 1),
    "also_known_as": _AliasWeight(AliasKind.ALSO_KNOWN_AS, 3, 0.5),
    "short_name": _AliasWeight(AliasKind.SHORT_NAME, 0.25, 1),
    "demonym": _AliasWeight(AliasKind.DEMONYM, 1, 0.5),
}
_TITLE = _AliasWeight(AliasKind.TITLE, 3, 0.2)
# A qualifier shows that the name has other meanings: "The Poet (essay)", "Salem, Oregon".
_QUALIFIED_TITLE = _AliasWeight(AliasKind.TITLE, 3, 4)
_PLACE_TITLE = _AliasWeight(AliasKind.TITLE, 1, 1)
_PLACE_AND_REGION = r"^([^,]+),(?: \p{Lu}[^ ,]*){1,3}$"
_FROM_TEXT = int(
    AliasKind.ACRONYM | AliasKind.ALSO_KNOWN_AS | AliasKind.SHORT_NAME | AliasKind.DEMONYM
)
_LEAST_PRIOR = 0.01
_LEAST_DEMONYM_SHARE = 0.3
_LONGEST_NAME = 120
_REDIRECT_HOPS = 3
_BATCH = 500_000
_ROWS = pa.schema(
    {
        "name": pa.string(),
        "page": pa.int32(),
        "kind": pa.int16(),
        "weight": pa.float64(),
        "doubt": pa.float32(),
        "count": pa.int64(),
        "is_primary": pa.bool_(),
    }
)


@dataclass(frozen=True)
class ArticleTitles:
    """Every article that has a category, a text or a name, and where each title leads."""

    titles: pa.Array  # sorted
    exists: np.ndarray  # it was read itself, and is not only pointed at
    known_titles: pa.Array  # with redirects and disambiguation pages
    leads_to: np.ndarray  # for each known title, its place in `titles`, or -1


def find_articles(links: LinkTables, categorised: pa.Array) -> ArticleTitles:
    known, written, ambiguous = Distinct(), Distinct(), Distinct()
    known.add(categorised)
    written.add(categorised)
    for table in batches(links, (*_EVIDENCE, "title")):
        known.add(table["target"])
        known.add(of_kind(table, "redirect")["origin"])
        written.add(of_kind(table, "title", "bold")["target"])
        ambiguous.add(of_kind(table, "disambiguation")["origin"])
    titles = known.sorted()
    exists = positions(titles, written.sorted()) >= 0
    leads_to = _follow_redirects(links, titles, exists)
    is_article = leads_to == np.arange(len(titles))
    is_article &= positions(titles, ambiguous.sorted()) < 0
    is_article |= positions(titles, categorised) >= 0
    numbers = np.where(is_article, np.cumsum(is_article, dtype=np.int32) - 1, -1)
    return ArticleTitles(titles.filter(is_article), exists[is_article], titles, numbers[leads_to])


def _follow_redirects(links: LinkTables, titles: pa.Array, exists: np.ndarray) -> np.ndarray:
    """Plain text has no redirects, so an article's other full names stand in for them."""
    unset = len(titles)
    redirect, other_name = np.full((2, unset), unset, np.int32)
    for table in batches(links, ("redirect", "also_known_as"), unset):
        origin, target = positions(table["origin"], titles), positions(table["target"], titles)
        is_redirect = np.asarray(pc.equal(table["kind"], "redirect"), dtype=bool)
        is_full = np.asarray(pc.match_substring(table["origin"], " "), dtype=bool)
        stands_in = ~is_redirect & is_full & (origin >= 0) & ~exists[origin] & exists[target]
        # Sources may disagree. The least title wins, whatever their order.
        np.minimum.at(redirect, origin[is_redirect], target[is_redirect])
        np.minimum.at(other_name, origin[stands_in], target[stands_in])
    step = np.where(redirect < unset, redirect, other_name)
    step = np.where(step < unset, step, _usual_capitals(titles, exists, step < unset))
    leads_to = step
    for _ in range(_REDIRECT_HOPS - 1):
        leads_to = step[leads_to]
    return leads_to


def _usual_capitals(titles: pa.Array, exists: np.ndarray, redirects: np.ndarray) -> np.ndarray:
    """An unread "Information Technology" is the "Information technology" that is also known."""
    places = np.arange(len(titles), dtype=np.int32)
    lower = pc.utf8_lower(titles).dictionary_encode()
    group = lower.indices.to_numpy()
    usual = np.full(len(lower.dictionary), -1, np.int32)
    for preferred in (~redirects, exists):
        best = np.full(len(usual), -1, np.int32)
        np.maximum.at(best, group[preferred], places[preferred])
        usual = np.where(best >= 0, best, usual)
    is_phrase = np.asarray(pc.match_substring(titles, " "), dtype=bool)
    return np.where(is_phrase & ~exists & ~redirects, usual[group], places)


def weigh_aliases(
    links: LinkTables, articles: ArticleTitles, frequency: np.ndarray
) -> Iterator[pa.Table]:
    """Columns name, page (a place in `articles.titles`), kinds, count and prior, sorted by name.

    `frequency` is the corpus's count of each article's full name.
    """
    with tempfile.TemporaryDirectory(prefix="corefkb-") as folder:
        with ExitStack() as stack:
            writers = {}
            for rows in _evidence(links, articles, frequency):
                rows = rows.set_column(0, "name", name_keys(rows["name"]))
                length = pc.utf8_length(rows["name"])
                rows = rows.filter(pc.and_(pc.greater(length, 0), pc.less(length, _LONGEST_NAME)))
                initials = pc.binary_slice(rows["name"].cast(pa.binary()), 0, 1).combine_chunks()
                letters = np.array(initials.to_pylist(), "S1").view(np.uint8).clip(96, 123)
                for letter in np.unique(letters).tolist():
                    if letter not in writers:
                        writer = pa.ipc.new_stream(f"{folder}/{letter:03}", _ROWS)
                        writers[letter] = stack.enter_context(writer)
                    writers[letter].write_table(rows.filter(letters == letter))
        for path in sorted(Path(folder).iterdir()):
            with pa.OSFile(str(path)) as file:
                yield _priors(pa.ipc.open_stream(file).read_all())


def name_keys(names: pa.Array | pa.ChunkedArray) -> pa.Array:
    distinct = pc.unique(names)
    keys = pa.array([name_key(name) for name in distinct.to_pylist()], pa.string())
    return keys.take(pc.index_in(names, distinct))


def _evidence(
    links: LinkTables, articles: ArticleTitles, frequency: np.ndarray
) -> Iterator[pa.Table]:
    for start in range(0, len(articles.titles), _BATCH):
        titles = articles.titles[start : start + _BATCH]
        pages = np.arange(start, start + len(titles))
        bare = without_qualifier(titles)
        weight = _TITLE.weight + np.sqrt(frequency[pages]) * articles.exists[pages]
        yield _rows(titles, pages, _TITLE.flag, weight, _TITLE.doubt, 1, articles.exists[pages])
        yield _rows(bare, pages, *_QUALIFIED_TITLE, 1, False).filter(pc.not_equal(bare, titles))
        place = pc.replace_substring_regex(bare, _PLACE_AND_REGION, r"\1")
        yield _rows(place, pages, *_PLACE_TITLE, 1, False).filter(pc.not_equal(place, bare))

    kinds = pa.array(list(_EVIDENCE))
    flags, worth, doubt = map(np.array, zip(*_EVIDENCE.values(), strict=True))
    for table in batches(links, _EVIDENCE, len(articles.known_titles)):
        targets = articles.leads_to[positions(table["target"], articles.known_titles)]
        for start in range(0, table.num_rows, _BATCH):
            rows, pages = table.slice(start, _BATCH), targets[start : start + _BATCH]
            rows, pages = rows.filter(pages >= 0), pages[pages >= 0]
            kind, count = positions(rows["kind"], kinds), rows["count"].to_numpy()
            names = without_qualifier(rows["origin"])
            is_primary = (flags[kind] == AliasKind.REDIRECT) & np.asarray(
                pc.equal(names, rows["origin"]), dtype=bool
            )
            # Every Bach's article calls him "Bach". The corpus tells which one is talked about.
            popularity = np.where(flags[kind] & _FROM_TEXT, 1 + np.sqrt(frequency[pages]), 1)
            weight = worth[kind] * popularity * count
            yield _rows(names, pages, flags[kind], weight, doubt[kind], count, is_primary)


def _rows(names: pa.Array | pa.ChunkedArray, *columns: object) -> pa.Table:
    filled = [np.broadcast_to(np.asarray(column), len(names)) for column in columns]
    return pa.table([names, *filled], names=_ROWS.names).cast(_ROWS)


def _priors(rows: pa.Table) -> pa.Table:
    rows = rows.sort_by([("name", "ascending"), ("page", "ascending"), ("weight", "ascending")])
    names = rows["name"].combine_chunks()
    new_name = np.r_[True, np.asarray(pc.not_equal(names[1:], names[:-1]), dtype=bool)]
    starts = np.flatnonzero(new_name | (np.diff(rows["page"].to_numpy(), prepend=-1) != 0))
    name = np.cumsum(new_name[starts]) - 1
    kinds = np.bitwise_or.reduceat(rows["kind"].to_numpy(), starts)
    weight = np.add.reduceat(rows["weight"].to_numpy(), starts)
    is_primary = np.logical_or.reduceat(np.asarray(rows["is_primary"], dtype=bool), starts)

    # Monaco's article says "French" often, though far less often than France's.
    is_demonym = kinds == AliasKind.DEMONYM
    strongest = np.maximum.reduceat(weight * is_demonym, np.flatnonzero(new_name[starts]))[name]
    weight[is_demonym & (weight < _LEAST_DEMONYM_SHARE * strongest)] = 0

    # Wikipedia gives a bare title to the topic that is likelier than all others together. That
    # says nothing against an acronym ("US" and "Us"), and anchors are better evidence still.
    outranked = ~is_primary & (kinds & (AliasKind.ACRONYM | AliasKind.ANCHOR) == 0)
    rivals = np.bincount(name, weight * outranked)[name]
    weight += is_primary * 2 * rivals / np.maximum(np.bincount(name, is_primary)[name], 1)
    doubt = np.minimum.reduceat(rows["doubt"].to_numpy(), np.flatnonzero(new_name))
    prior = weight / (np.bincount(name, weight) + doubt)[name]
    table = pa.table(
        {
            "name": names.take(starts),
            "page": rows["page"].take(starts),
            "kinds": kinds,
            "count": np.add.reduceat(rows["count"].to_numpy(), starts).clip(max=2**31 - 1),
            "prior": np.floor(prior * 1000) / 1000,  # few digits pack small
        }
    )
    return table.filter((prior >= _LEAST_PRIOR) | (kinds & AliasKind.TITLE != 0))


def wordnet_demonyms(results: Results, titles: pa.Array) -> pa.Table:
    """Links from adjectives to those of the titles that name their place.

    Texts seldom spell these out: British, Soviet.
    """
    adjectives = results.read("wordnet_derivations")
    adjectives = adjectives.filter(pc.field("part_of_speech") == "adjective")
    places = results.read("wordnet_synsets", ["id", "lexname"])
    places = places.filter(pc.field("lexname") == "location")["id"].combine_chunks()
    names = results.read("wordnet_senses", ["synset", "rank", "spelling"])
    is_clear = (pc.field("rank") == 1) | pc.match_substring(pc.field("spelling"), " ")
    names = names.filter(pc.field("synset").isin(places) & is_clear)
    known = titles.filter(pc.is_in(titles, names["spelling"].drop_null().combine_chunks()))
    names = names.filter(pc.is_in(names["spelling"], known))
    pairs = adjectives.join(names, "synset", join_type="inner", use_threads=False)
    size = pairs.num_rows
    return pa.table(
        {
            "kind": pa.repeat("demonym", size),
            "origin": pairs["lemma"],
            "target": pairs["spelling"],
            "count": pa.repeat(_DEMONYM_WORTH, size),
        }
    )
