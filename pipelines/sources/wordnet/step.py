"""The scoring step that adds WordNet to a build."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from extractors.base.errors import InputError, UnavailableError
from kb.read.wordnet import Pointer
from kb.schema.relations import Relation
from pipelines.scoring.assembly import Assembly, Claims
from pipelines.sources.wordnet.cache import TABLES, WordNet, load
from pipelines.sources.wordnet.source import LOCATION_VARIABLE, licence_notice, obtain_wordnet

SOURCE = "wordnet"
_FIX = (
    "Install it with `apt install wordnet-base` or `python -m nltk.downloader wordnet`, "
    f"or set {LOCATION_VARIABLE} to its folder."
)


def add_wordnet(assembly: Assembly) -> None:
    if assembly.resources.wordnet is False:
        return
    try:
        location = obtain_wordnet()
        wordnet = load(location)
    except (InputError, UnavailableError) as error:
        if assembly.resources.wordnet:
            raise type(error)(f"{error}. The configuration asks for WordNet. {_FIX}") from error
        assembly.warn(f"{error}. Building without it. {_FIX} --no-wordnet silences this warning.")
        return
    _stage_tables(assembly, wordnet)
    _add_claims(assembly, wordnet)
    assembly.credits[SOURCE] = {
        "licence": f"WordNet {wordnet.version} licence",
        # The licence asks for its whole notice in every copy.
        "credit": f"WordNet {wordnet.version}. {licence_notice(location)}",
        "url": "https://wordnet.princeton.edu/",
    }


def _stage_tables(assembly: Assembly, wordnet: WordNet) -> None:
    tables = {name: wordnet.tables[name] for name in TABLES}
    if not assembly.thresholds.glosses:
        tables["wordnet_synsets"] = tables["wordnet_synsets"].drop_columns("gloss")
        in_gloss = pc.field("pointer") == int(Pointer.IN_GLOSS)
        tables["wordnet_links"] = tables["wordnet_links"].filter(~in_gloss)
    for name, table in tables.items():
        assembly.staging.write(name, table.replace_schema_metadata())


def _add_claims(assembly: Assembly, wordnet: WordNet) -> None:
    """Direct links for every word, and farther ones for the words that texts are seen to use."""
    terms, claims = wordnet.tables["terms"], wordnet.tables["claims"]
    ids = terms["id"].to_numpy()
    in_corpus = assembly.counts.terms(ids)
    counts = np.zeros(len(ids), np.int64)
    counts[np.searchsorted(ids, in_corpus["id"].to_numpy())] = in_corpus["count"].to_numpy()
    thresholds = assembly.thresholds
    floors = np.where(terms["is_name"], thresholds.min_name_count, thresholds.min_term_count)
    kept = (counts >= floors) | (floors <= 1)
    in_use = (counts > 0) | (terms["uses"].to_numpy() > 0)

    term, other = (np.searchsorted(ids, claims[name].to_numpy()) for name in ("term", "other"))
    direct, confidence = claims["direct"].to_numpy(), claims["confidence"].to_numpy()
    wanted = kept[term] & kept[other] & (direct | in_use[term])
    wanted &= confidence >= thresholds.min_confidence
    relations = claims["relation"].to_numpy()
    for relation in np.unique(relations[wanted]).tolist():
        for pattern, mask in (("direct link", direct), ("inherited link", ~direct)):
            if (rows := wanted & mask & (relations == relation)).any():
                pair = ids[term[rows]], ids[other[rows]]
                assembly.claims.append(
                    Claims(
                        Relation(relation), SOURCE, pattern, *pair, confidence[rows], by_sense=True
                    )
                )
    used = pa.array(np.union1d(term[wanted], other[wanted]))
    spellings = terms.select(["id", "spelling", "is_name"]).replace_schema_metadata()
    assembly.outside_terms.append(spellings.take(used))
