"""Runs steps in the order of their needs, leaving out the tasks that the work folder holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain

from extractors.base.garbage import without_collecting
from kb.schema import metadata
from kb.write.staging import Staging
from pipelines.config.model import Thresholds
from pipelines.execution import files
from pipelines.execution.cache import CacheEntry, Lease, code_version, key_of, require_same_code
from pipelines.execution.runner import Runner
from pipelines.mining.corpus import Corpus
from pipelines.steps.task import Results, Step, StepInputs, Task

_LIGHT_SECONDS = 12  # below this, starting the workers would take longer than they save

_Call = tuple[Callable[[Task], None], StepInputs, int, CacheEntry]


def build_version() -> str:
    return code_version("extractors", "pipelines", "kb")


class Scheduler:
    def __init__(
        self, corpus: Corpus, thresholds: Thresholds, runner: Runner, lease: Lease
    ) -> None:
        self._corpus, self._thresholds = corpus, thresholds
        self._runner, self._lease = runner, lease
        self._entries: dict[Step, list[CacheEntry]] = {}
        self.tasks_run = self.tasks_reused = 0

    def run(
        self,
        steps: Sequence[Step],
        staging: Staging,
        finished: Callable[[Sequence[str]], None] | None = None,
    ) -> Results:
        """Run the steps and all that they need, and put their tables in `staging`.

        `finished` is told of the tables that no later step adds to, which may then be loaded.
        """
        groups = [group for level in _levels(steps) for group in _side_by_side(level)]
        for place, group in enumerate(groups, 1):
            self._run_together(group)
            results = self._results(group)
            for warning in results.notes("warnings"):
                self._runner.progress.warn(warning)
            for table in metadata.tables:
                for path in results.paths(table):
                    files.link(path, str(staging.next_part(table)))
            later = {table for step in chain(*groups[place:]) for table in step.tables}
            if finished:
                finished([table for table in metadata.tables if table not in later])
        return self._results(steps)

    def _results(self, steps: Sequence[Step]) -> Results:
        return Results(entry for step in steps for entry in self._entries[step])

    def _run_together(self, steps: Sequence[Step]) -> None:
        calls: list[_Call] = []
        names, seconds = [], 0.0
        for step in sorted(steps, key=lambda step: -step.seconds / step.tasks):
            self._entries[step] = entries = self._entries_of(step)
            self._lease.add(entries)
            missing = [number for number, entry in enumerate(entries) if not entry.is_whole()]
            self.tasks_reused += step.tasks - len(missing)
            if missing:
                results = self._results(step.needs)
                inputs = StepInputs(self._corpus, self._thresholds, results, step.tables)
                calls += [(step.function, inputs, number, entries[number]) for number in missing]
                names.append(step.name)
                seconds += step.seconds * len(missing) / step.tasks
        self._runner.map(
            f"Scoring: {', '.join(names)}",
            partial(_run_task, build_version(), calls),
            range(len(calls)),
            light=seconds < _LIGHT_SECONDS,
            on_driver=steps[0].on_driver,
        )
        self.tasks_run += len(calls)

    def _entries_of(self, step: Step) -> list[CacheEntry]:
        needs = [self._entries[need][0].key for need in step.needs]
        common = (self._corpus.key, asdict(self._thresholds), build_version())
        key = key_of(step.name, step.tasks, step.key, needs, common)
        work_dir = self._lease.work_dir
        return [CacheEntry(work_dir, "scored", key, f"task-{n:02}") for n in range(step.tasks)]


def _run_task(version: str, calls: Sequence[_Call], call: int) -> None:
    require_same_code(version, build_version())
    function, inputs, number, entry = calls[call]
    task = Task(inputs, number, entry)
    with without_collecting():
        function(task)
    task.commit()


def _levels(steps: Sequence[Step]) -> list[list[Step]]:
    """Each step as late as it can be, which brings the long ones together before the facts."""
    if not steps:
        return []
    earlier = _levels(list(dict.fromkeys(need for step in steps for need in step.needs)))
    placed = set(chain(*earlier))
    return [*earlier, [step for step in steps if step not in placed]]


def _side_by_side(level: Sequence[Step]) -> Iterator[list[Step]]:
    yield from ([step] for step in level if step.on_driver or step.alone)
    if others := [step for step in level if not (step.on_driver or step.alone)]:
        yield others
