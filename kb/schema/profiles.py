"""Gender, number, animacy, semantic class and definiteness."""

from enum import IntEnum

from sqlalchemy import BigInteger, Boolean, Column, Integer, SmallInteger, Table, Text

from kb.schema.base import NOT_IN_DIGEST, metadata, term_column

GENDERS = ("masculine", "feminine", "neuter", "plural")
CLASSES = ("person", "organisation", "animal", "place", "time", "event", "thing", "abstraction")
PER_MILLE = 1000  # probabilities are stored in thousandths, which take a quarter of the space


class Role(IntEnum):
    """What a profile describes."""

    WHOLE = 0  # the term itself
    FIRST_WORD = 1  # names that start with it: Anna ..., Lake ...
    HEAD_WORD = 2  # names that it heads: ... Smith, ... Station, University of ...


profiles = Table(
    "profiles",
    metadata,
    term_column("term", primary_key=True),
    Column("role", SmallInteger, primary_key=True),
    *(Column(name, SmallInteger, nullable=False) for name in (*GENDERS, "animate", *CLASSES)),
    # What was counted: pronouns and the like for a whole term, distinct names for a word of names.
    *(Column(f"{name}_count", Integer, nullable=False) for name in GENDERS),
    Column("reasons", SmallInteger, nullable=False),  # bits, in the order of `REASONS`
    info=NOT_IN_DIGEST,
    sqlite_with_rowid=False,
)
REASONS = ("patterns", "hypernyms", "neighbours", "name parts", "wordnet", "correction")

profile_cues = Table(
    "profile_cues",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("pattern", Text, nullable=False),  # reflexive
    Column("value", Text, nullable=False),  # masculine
    Column("source", Text, nullable=False),
)

profile_evidence = Table(
    "profile_evidence",
    metadata,
    term_column("term", primary_key=True),
    Column("cue", Integer, primary_key=True),
    Column("count", BigInteger, nullable=False),
    Column("sentence", BigInteger),  # one example
    sqlite_with_rowid=False,
)

# What is counted of a noun's uses, and of the first use in each document.
USES = ("definite", "indefinite", "demonstrative", "possessed", "bare", "takes_of")
FIRST_USES = ("first_definite", "recurs")  # recurs: "the" or "this" soon takes it up

definiteness = Table(
    "definiteness",
    metadata,
    term_column("term", primary_key=True),
    Column("plural", Boolean, primary_key=True),
    *(Column(name, BigInteger, nullable=False) for name in ("uses", *USES)),
    *(Column(name, BigInteger, nullable=False) for name in ("first_uses", *FIRST_USES)),
    sqlite_with_rowid=False,
)

it_contexts = Table(
    "it_contexts",
    metadata,
    Column("context", Text, primary_key=True),  # see `extractors.english.it_contexts`
    Column("it", BigInteger, nullable=False),
    Column("others", BigInteger, nullable=False),  # other subjects, estimated from a sample
    sqlite_with_rowid=False,
)
