"""The steps that make the tables of entities, each a partition at a time."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipelines.mining.corpus import Corpus
from pipelines.scoring.entities.articles import claim_topics
from pipelines.scoring.entities.merging import MERGED, MERGED_FACTS, merge_entities
from pipelines.scoring.entities.naming import LONGEST_NAME
from pipelines.scoring.entities.senses import BY_NAME, FACTS_BY_NAME, score_senses
from pipelines.scoring.entities.synsets import claim_synsets
from pipelines.steps.task import Step, Task

_SHARDS_A_TASK = 32


def entity_steps(
    corpus: Corpus, sources: Sequence[Step], facts: Step, classes: Step, profiles: Step
) -> list[Step]:
    """Those that stage tables."""
    seconds, partitions = corpus.words / 1e7, corpus.counts.partitions
    tasks = max(-(-len(corpus.topic_shards) // _SHARDS_A_TASK), 1)
    claim = partial(claim_topics, tasks)
    topics = Step("topics", claim, [*sources, classes], tasks=tasks, seconds=seconds)
    synsets = Step("instances in WordNet", claim_synsets, sources)
    needs = [*sources, classes, topics, synsets]
    merged = Step("entities", merge_entities, needs, tasks=partitions, seconds=2 * seconds)
    senses = Step(
        "senses",
        score_senses,
        needs=[*sources, facts, classes, profiles, merged],
        tables=["entity_names"],
        tasks=partitions,
        seconds=2 * seconds,
    )
    tables = ["entities", "entity_facts"]
    return [senses, Step("entity facts", stage_entities, [merged, senses], tables, partitions)]


def stage_entities(task: Task) -> None:
    """What the sources say of an entity comes first, and what its names say fills the gaps."""

    def rows(own: str, by_name: str) -> pa.Table:
        first = task.earlier.read(own, task=task.number)
        return pa.concat_tables([first, *task.earlier.partition(by_name, task.number)])

    entities = rows(MERGED, BY_NAME)
    names = entities.column_names
    merged = entities.group_by("id", use_threads=False).aggregate([(n, "first") for n in names[1:]])
    task.stage("entities", merged.rename_columns(names).sort_by("id"))
    task.stage("entity_facts", _combine(rows(MERGED_FACTS, FACTS_BY_NAME)))


def _combine(facts: pa.Table) -> pa.Table:
    """Each source's surest statement, and a noisy-or over the sources."""
    key = ["entity", "attribute", "value"]
    facts = facts.filter(pc.less(pc.utf8_length(facts["value"]), LONGEST_NAME))
    best = facts.group_by([*key, "source"], use_threads=False).aggregate([("confidence", "max")])
    best = best.append_column("doubt", pc.subtract(1.0, best["confidence_max"]))
    best = best.sort_by("source")
    sums = best.group_by(key, use_threads=False).aggregate(
        [("doubt", "product"), ("source", "sum")]
    )
    confidence = np.round(1 - sums["doubt_product"].to_numpy(), 2)
    table = sums.select(key).append_column("confidence", pa.array(confidence))
    return table.append_column("sources", sums["source_sum"]).sort_by("entity")
