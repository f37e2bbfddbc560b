"""Hypernym counts for hypernymysuite, and vectors in word2vec's format."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from sqlalchemy import FromClause, exists, func, select

from extractors.base.errors import InputError
from kb.databases.queries.facts import same_fact
from kb.exports.request import ExportRequest, allowed, create
from kb.safe_text import plain
from kb.schema.lexical import evidence, facts, terms, vectors
from kb.schema.relations import IS_A, Space
from kb.schema.vectors import decode_vectors
from kb.stack.store import Layer
from kb.write.tables import stream


def write_hypernym_counts(request: ExportRequest, path: Path) -> dict[str, int]:
    """`hyponym<TAB>hypernym<TAB>count`, as patterns found them in text, the commonest first."""
    rows = chain.from_iterable(_hypernym_counts(request, layer) for layer in request.layers)
    if request.layers[1:]:
        totals: Counter[tuple[str, str]] = Counter()
        for lower, upper, times in rows:
            totals[lower, upper] += times
        rows = chain(sorted(((*pair, n) for pair, n in totals.items()), key=lambda r: (-r[2], r)))
    written = 0
    with create(path) as file:
        for lower, upper, times in rows:
            file.write(f"{_token(lower)}\t{_token(upper)}\t{times}\n".encode())
            written += 1
    return {path.name: written}


def _hypernym_counts(request: ExportRequest, layer: Layer) -> Iterator[tuple[str, str, int]]:
    queries, lower, upper = layer.queries(), terms.alias(), terms.alias()
    rows: FromClause = facts
    counted = facts.c["count"]
    condition = queries.kept(request.keep) & facts.c.relation.in_(list(map(int, IS_A)))
    condition &= allowed(facts, layer, request.denied())
    if request.keep.sources:  # count only what those sources said
        rows = facts.join(evidence, same_fact(facts.c, evidence.c))
        condition &= evidence.c.origin.in_(queries.origin_ids(request.keep))
        counted = evidence.c["count"]
    total = func.sum(counted).label("total")
    query = (
        select(lower.c.lemma, upper.c.lemma, total)
        .select_from(rows)
        .join(lower, lower.c.id == facts.c.term)
        .join(upper, upper.c.id == facts.c.other)
        .where(condition, facts.c["count"] > 0, lower.c.lemma != upper.c.lemma)
        .group_by(lower.c.lemma, upper.c.lemma)
        .order_by(total.desc(), lower.c.lemma, upper.c.lemma)
    )
    return chain.from_iterable(stream(layer.snapshot, query))


def write_vectors(request: ExportRequest, path: Path) -> dict[str, int]:
    """The thesaurus, the most used terms first. Binary if the name has .bin, else text."""
    has_vector = exists().where(vectors.c.term == terms.c.id)
    # A stack places a term by its types too.
    has_type = exists().where(
        facts.c.term == terms.c.id, facts.c.relation.in_(list(map(int, IS_A)))
    )
    wanted = has_vector | has_type if request.layers[1:] else has_vector
    blobs: dict[str, bytes] = {}
    for batch in request.terms(wanted):
        found = request.knowledge.vectors((term.id for term in batch), [Space.THESAURUS])
        for term in batch:
            if term.id in found:  # a name and a noun may be spelled alike
                blobs.setdefault(_token(term.spelling), found[term.id][Space.THESAURUS])
    if not blobs:
        raise InputError("this knowledge base has no vectors. Build it from more text.")
    matrix = decode_vectors(list(blobs.values())).astype("<f4")
    layout = " ".join(["%.5g"] * matrix.shape[1])
    with create(path) as file:
        file.write(b"%d %d\n" % matrix.shape)
        for word, row in zip(blobs, matrix, strict=True):
            values = row.tobytes() if ".bin" in path.suffixes else (layout % (*row,)).encode()
            file.write(b"%b %b\n" % (word.encode(), values))
    return {path.name: len(blobs)}


def _token(term: str) -> str:
    return "_".join(plain(term).split())
