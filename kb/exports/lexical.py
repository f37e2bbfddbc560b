"""Hypernym counts for hypernymysuite, and vectors in word2vec's format."""

from pathlib import Path

from sqlalchemy import FromClause, func, select

from extractors.base.errors import InputError
from kb.databases.queries.facts import same_fact
from kb.exports.request import ExportRequest, create
from kb.safe_text import plain
from kb.schema.lexical import evidence, facts, terms, vectors
from kb.schema.relations import IS_A, Space
from kb.schema.vectors import decode_vectors
from kb.write.tables import stream


def write_hypernym_counts(request: ExportRequest, path: Path) -> dict[str, int]:
    """`hyponym<TAB>hypernym<TAB>count`, as patterns found them in text, the commonest first."""
    queries, lower, upper = request.queries(), terms.alias(), terms.alias()
    rows: FromClause = facts
    counted = facts.c["count"]
    condition = queries.kept(request.keep) & facts.c.relation.in_(list(map(int, IS_A)))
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
    written = 0
    with create(path) as file:
        for batch in stream(request.snapshot, query):
            file.writelines(f"{_token(a)}\t{_token(b)}\t{n}\n".encode() for a, b, n in batch)
            written += len(batch)
    return {path.name: written}


def write_vectors(request: ExportRequest, path: Path) -> dict[str, int]:
    """The thesaurus, the most used terms first. Binary if the name has .bin, else text."""
    query = (
        select(terms.c.spelling, vectors.c.vector)
        .join_from(vectors, terms, terms.c.id == vectors.c.term)
        .where(vectors.c.space == int(Space.THESAURUS))
        .order_by(terms.c["count"].desc(), terms.c.id)
    )
    blobs: dict[str, bytes] = {}
    for batch in stream(request.snapshot, query):
        for spelling, blob in batch:
            blobs.setdefault(_token(spelling), blob)  # a name and a noun may be spelled alike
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
