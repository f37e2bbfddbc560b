"""What a noun does as a short definite description: "the firm", "the population"."""

from sqlalchemy import BigInteger, Column, Float, Table

from kb.schema.base import metadata, term_column

descriptions = Table(
    "descriptions",
    metadata,
    term_column("term", primary_key=True),
    # Once for each document, and each type of the thing that it is about.
    Column("uses", BigInteger, nullable=False),
    Column("as_own_type", BigInteger, nullable=False),  # "the novel", of a novel
    Column("identity", Float, nullable=False),  # the share of its uses that are that thing itself
    info={"format": 2},
)
