"""The steps that turn counts and the sources' claims into tables, and what each needs."""

from collections.abc import Sequence
from functools import partial

from pipelines.execution.cache import input_key
from pipelines.mining.corpus import Corpus
from pipelines.scoring.association import find_associations
from pipelines.scoring.entities.steps import entity_steps
from pipelines.scoring.facts import score_facts
from pipelines.scoring.profiles.classes import classify_frequent_terms
from pipelines.scoring.profiles.names import collect_name_votes, score_name_words
from pipelines.scoring.profiles.scores import score_profiles
from pipelines.scoring.references import add_sentences, add_terms
from pipelines.scoring.referred import score_types
from pipelines.scoring.thesaurus import build_thesaurus, read_own_vectors
from pipelines.steps.task import Step


def scoring_steps(corpus: Corpus, sources: Sequence[Step], vectors: str | None) -> list[Step]:
    """`vectors` is a file to use in place of the thesaurus's own."""
    millions, partitions = corpus.words / 1e6, corpus.counts.partitions
    own = []
    if vectors:
        read = partial(read_own_vectors, vectors)
        own = [Step("vectors", read, key=input_key(vectors), on_driver=True)]
    # Their vocabulary is bounded, and so is their time.
    thesaurus = Step(
        "thesaurus",
        build_thesaurus,
        needs=own,
        tables=["neighbours", "vectors"],
        seconds=min(2 * millions, 40),
    )
    association = Step(
        "association", find_associations, tables=["vectors"], seconds=min(millions, 20)
    )
    referred = Step(
        "referred",
        score_types,
        # After the sources too, so that the taxonomy runs beside the thesaurus: both are long.
        needs=[*sources, thesaurus, association],
        tables=["descriptions"],
        seconds=millions / 10,
    )
    facts = Step(
        "facts",
        score_facts,
        needs=[*sources, thesaurus, association, referred],
        tables=["facts", "evidence", "origins"],
        tasks=partitions,
        seconds=millions / 4,
    )
    classes = Step("classes", classify_frequent_terms, needs=[*sources, thesaurus, facts])
    name_votes = Step(
        "names",
        collect_name_votes,
        needs=[*sources, facts, classes],
        tasks=partitions,
        seconds=millions / 8,
    )
    name_words = Step("words of names", score_name_words, needs=[*sources, name_votes])
    profiles = Step(
        "profiles",
        score_profiles,
        needs=[*sources, facts, classes, name_words],
        tables=["profiles", "profile_cues", "profile_evidence", "definiteness", "it_contexts"],
        tasks=partitions,
        seconds=millions / 4,
    )
    everything = [*sources, thesaurus, association, referred, facts, name_words, profiles]
    everything += entity_steps(corpus, sources, facts, classes, profiles)
    return [
        Step("terms", add_terms, everything, tables=["terms"], seconds=millions / 20),
        Step("sentences", add_sentences, everything, tables=["sentences"], seconds=millions / 20),
    ]
