"""The demonyms that WordNet knows, which texts seldom spell out: British, Soviet."""

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.steps.results import Results

_WORTH = 20  # in uses of the adjective in the place's own article


def wordnet_demonyms(results: Results, titles: pa.Array) -> pa.Table:
    """Links from adjectives to those of the titles that name their place."""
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
            "count": pa.repeat(_WORTH, size),
        }
    )
