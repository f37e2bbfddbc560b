"""The scoring steps, in order."""

from collections.abc import Callable

from kb.threads import both
from pipelines.execution.runner import release_memory
from pipelines.scoring.assembly import Assembly
from pipelines.scoring.facts import add_facts
from pipelines.scoring.matrices import pruned, stage_vectors
from pipelines.scoring.profiles import add_profiles
from pipelines.scoring.references import add_sentences, add_terms
from pipelines.scoring.semantics import Semantics
from pipelines.scoring.smoothing import add_smoothing
from pipelines.scoring.thesaurus import add_thesaurus
from pipelines.sources.corrections import add_corrections
from pipelines.sources.wikipedia.step import add_taxonomy
from pipelines.sources.wordnet.step import add_wordnet

# A graph of this many links takes about 1 GB. A larger one has the driver's memory to itself.
_MOST_LINKS_BESIDE_THESAURUS = 10_000_000


def assemble(assembly: Assembly, begin: Callable[[str], None] = lambda step: None) -> None:
    """Stage every table of the knowledge base. `begin` is told the name of each step."""
    blocks = add_corrections(assembly)
    begin("WordNet")
    add_wordnet(assembly)
    assembly.finished(name for name in assembly.staging.tables if name.startswith("wordnet_"))
    if assembly.link_count > _MOST_LINKS_BESIDE_THESAURUS:
        begin("taxonomy")
        _add_graph(assembly)
        release_memory()
        begin("thesaurus")
        semantics = _add_vectors(assembly)
    else:
        begin("taxonomy and thesaurus")
        _, semantics = both(
            lambda: _add_graph(assembly), lambda: _add_vectors(assembly), assembly.cores
        )
    begin("facts")
    add_facts(assembly, semantics, blocks)
    assembly.finished(["facts", "evidence"])
    del semantics
    begin("profiles")
    add_profiles(assembly)
    assembly.finished(["profiles", "profile_evidence", "definiteness"])
    begin("terms and sentences")
    both(lambda: add_sentences(assembly), lambda: add_terms(assembly), assembly.cores)


def _add_graph(assembly: Assembly) -> None:
    add_taxonomy(assembly)
    assembly.finished(["wiki_pages", "wiki_links", "aliases"])


def _add_vectors(assembly: Assembly) -> Semantics:
    semantics = add_thesaurus(assembly)
    add_smoothing(assembly, semantics)
    spaces, vocabulary, thresholds = semantics.spaces, semantics.vocabulary, assembly.thresholds
    if thresholds.stored_vectors or thresholds.stored_dimensions:
        ids = vocabulary.ids[vocabulary.among_most_frequent(thresholds.stored_vectors)]
        spaces = pruned(spaces, ids, thresholds.stored_dimensions)
    stage_vectors(assembly.staging, spaces)
    assembly.finished(["neighbours", "vectors"])
    return semantics
