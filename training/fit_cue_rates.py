"""Measure how often each semantic class shows each cue, in a knowledge base that has WordNet.

python -m training.fit_cue_rates wiki.sqlite

It prints the two tables of `pipelines/scoring/profiles/cues.py`, and how far those are from them.
"""

import argparse
from collections import defaultdict

import numpy as np
import pyarrow as pa
from sqlalchemy import Connection, func, select

from extractors.base.errors import CorefkbError, InputError
from extractors.base.terms import term_id
from kb.schema.lexical import terms
from kb.schema.profiles import CLASSES, profile_cues, profile_evidence
from kb.schema.wordnet import wordnet_senses, wordnet_synsets
from kb.store import open_store
from pipelines.scoring.profiles.cues import NAME_RATES, NOUN_RATES, Cues
from pipelines.sources.wordnet.source import CLASS_OF_LEXNAME

SURE = 0.8  # of the weight of a term's senses, in one class
FEWEST_NOUN_USES, FEWEST_NAME_USES = 100, 30


def sure_classes(connection: Connection) -> dict[int, int]:
    """By term, the class that WordNet leaves in little doubt. Senses weigh as in a build."""
    sense, synset = wordnet_senses.c, wordnet_synsets.c
    query = select(
        func.coalesce(sense.spelling, sense.lemma), sense.count, sense.rank, synset.lexname
    ).where(sense.synset == synset.id, synset.lexname != "Tops")
    votes: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(CLASSES)))
    for spelling, count, rank, lexname in connection.execute(query):
        column = CLASSES.index(CLASS_OF_LEXNAME.get(lexname, "abstraction"))
        votes[term_id(spelling, spelling[0].isupper())][column] += (count + 1) / rank
    if not votes:
        raise InputError("this knowledge base has no WordNet. Build it with --wordnet.")
    return {term: int(own.argmax()) for term, own in votes.items() if own.max() >= SURE * own.sum()}


def measure(connection: Connection, is_name: bool, fewest_uses: int) -> np.ndarray:
    """Mean matches in 10,000 uses, a cue by a class. A class without terms has NaN."""
    classes = sure_classes(connection)
    wanted = (terms.c.is_name == is_name) & (terms.c.count >= fewest_uses)
    found = connection.execute(select(terms.c.id, terms.c.is_name, terms.c.count).where(wanted))
    chosen = [row._asdict() for row in found if row.id in classes]
    cue, evidence = profile_cues.c, profile_evidence.c
    query = select(
        evidence.term, evidence.count, (cue.pattern + ":" + cue.value).label("pattern")
    ).where(evidence.cue == cue.id, evidence.term == terms.c.id, wanted)
    matches = [row._asdict() for row in connection.execute(query)]
    if not chosen or not matches:
        raise InputError(f"too few terms are used {fewest_uses} times. Give a larger build.")
    cues = Cues.of(pa.Table.from_pylist(chosen), pa.Table.from_pylist(matches))
    members = np.eye(len(CLASSES))[[classes[row["id"]] for row in chosen]]
    with np.errstate(invalid="ignore"):
        return 10_000 * (cues.counts / cues.uses[:, None]).T @ members / members.sum(axis=0)


def report(name: str, shipped: dict, measured: np.ndarray) -> None:
    # The last cues are only counted for names, and scoring takes the logarithm of a rate.
    measured = measured[: len(shipped)].clip(min=0.5)
    print(f"{name} = {{")
    for cue, row in zip(shipped, measured, strict=True):
        rounded = (np.format_float_positional(r, 2, fractional=False, trim="-") for r in row)
        print(f'    "{cue}": ({", ".join(rounded)}),')
    rates = np.array(list(shipped.values()))
    factors = np.exp(np.abs(np.log(measured / rates)))
    print(
        f"}}\n# Of the {rates.size} shipped rates, {(factors <= 1.25).sum()} are within a factor "
        f"of 1.25 of these, and {(factors <= 2).sum()} within 2. The median factor is "
        f"{np.median(factors):.2f}, and the greatest {factors.max():.1f}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", help="a SQLite path or a PostgreSQL URL")
    try:
        with open_store(parser.parse_args().kb) as store, store.snapshot() as snapshot:
            report("NOUN_RATES", NOUN_RATES, measure(snapshot.connection, False, FEWEST_NOUN_USES))
            report("NAME_RATES", NAME_RATES, measure(snapshot.connection, True, FEWEST_NAME_USES))
    except CorefkbError as error:
        parser.exit(error.exit_code, f"{error}\n")


if __name__ == "__main__":
    main()
