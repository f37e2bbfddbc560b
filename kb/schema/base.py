"""What every table definition shares."""

from typing import Any

from sqlalchemy import BigInteger, Column, Integer, MetaData

metadata = MetaData()

# A lone INTEGER primary key is SQLite's row id, which saves an index.
Id = BigInteger().with_variant(Integer(), "sqlite")

# Table option for rows that depend on floating-point arithmetic, which varies between machines.
# Float columns of other tables are left out of the digest too.
NOT_IN_DIGEST = {"digest": False}


def term_column(name: str, **options: Any) -> Column[int]:
    """A column of `extractors.base.terms.term_id` values. Each gets its row in `terms`."""
    return Column(name, Id, autoincrement=False, info={"term": True}, **options)
