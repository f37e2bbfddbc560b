"""From declared sources to a published knowledge base, redoing only what has changed."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from extractors.base.errors import InputError, JobError, UnavailableError
from kb.databases.targets import locate, redact
from kb.manifest import Manifest, SourceInfo
from kb.write.publish import Publisher, build_lock, publish
from kb.write.staging import Staging
from pipelines.config.loading import configure
from pipelines.config.model import BuildConfig
from pipelines.execution import files
from pipelines.execution.cache import LAST_RUN, Lease, key_of
from pipelines.execution.progress import Progress, quiet_libraries
from pipelines.execution.runner import Runner, release_memory
from pipelines.execution.runner_options import is_full_disk
from pipelines.mining import word2vec
from pipelines.plan import Plan, make_plan
from pipelines.report import BuildReport, Recorder, check_report_path
from pipelines.sources.registry import source_steps
from pipelines.steps.scheduler import Scheduler

PathLike = str | os.PathLike[str]

_SMALL_BUILD = 10_000_000  # words; the starter was mined from about ten times as many


def build(
    inputs: PathLike | Sequence[PathLike] = (),
    kb: PathLike | None = None,
    *,
    base: PathLike | Sequence[PathLike] | None = None,
    config: PathLike | Mapping[str, Any] | None = None,
    work_dir: PathLike | None = None,
    workers: int | None = None,
    wordnet: bool | None = None,
    exclude: str | Sequence[str] = (),
    dry_run: bool = False,
    force: bool = False,
) -> BuildReport:
    """Mine the inputs and publish a knowledge base, as `corefkb build` does.

        report = corefkb.build(["corpus/"], "knowledge.sqlite")
        report = corefkb.build(["notes/"], "mine.sqlite", base="starter")
        report = corefkb.build(config="corefkb.toml")

    `config` is a TOML file, or a mapping with the same keys. The other arguments override it.
    Progress goes to the `corefkb` logger. A failure raises `CorefkbError`, and leaves the
    published knowledge base as it was.
    """
    overrides = {
        "kb": kb and os.fspath(kb),
        "base": [base] if isinstance(base, str | os.PathLike) else base,
        "work_dir": work_dir and os.fspath(work_dir),
        "runner": {"workers": workers},
        "resources": {"wordnet": wordnet},
    }
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    patterns = [exclude] if isinstance(exclude, str) else exclude
    return run(configure(config, paths, overrides, exclude=patterns), dry_run=dry_run, force=force)


def run(
    config: BuildConfig,
    shown: Progress | None = None,
    report: BuildReport | None = None,
    *,
    dry_run: bool = False,
    force: bool = False,
) -> BuildReport:
    """Build, and fill in `report`, which so outlives an exception."""
    report = report or BuildReport()
    report.kb, report.bases = redact(config.kb), list(map(redact, config.base))
    progress = Recorder(report, shown or Progress())
    check_report_path(config.report)
    report_paths = [config.report] if config.report and not dry_run else []
    try:
        with quiet_libraries(), _explaining_system_errors(config):
            report.work_dir = config.work_folder
            _check_runner(config, progress)
            if dry_run:
                _describe_plan(config, report, progress, force)
                return report
            with build_lock(config.kb) as publisher:
                plan = make_plan(config, progress)
                report_paths.append(f"{config.work_folder}/{LAST_RUN}")
                _build(plan, publisher, report, progress, force)
    except BaseException as error:
        report.note_failure(error)
        raise
    finally:
        progress.finish()
        for path in report_paths:
            try:
                report.write(path)
            except OSError as error:
                progress.warn(f"The report {path} was not written: {error.strerror or error}.")
    return report


@contextmanager
def _explaining_system_errors(config: BuildConfig) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise JobError("Memory ran out. Use fewer --workers, or lower shard_words.") from None
    except OSError as error:
        if is_full_disk(error):
            raise JobError(
                f"The disk is full. Free some space for {config.work_folder}, or choose another "
                "--work-dir. The next run carries on from here."
            ) from None
        if not files.is_local(config.work_folder) and not error.filename:
            raise UnavailableError(f"{config.work_folder} cannot be used: {error}") from error
        if error.filename and str(error.filename).startswith(config.work_folder):
            raise InputError(
                f"The work folder {config.work_folder} cannot be used: {error.strerror}. "
                "Choose another with --work-dir."
            ) from None
        raise


def _check_runner(config: BuildConfig, progress: Progress) -> None:
    if config.runner.options or not config.runner.is_local:
        from pipelines.execution.beam_runs import check_options

        for warning in check_options(config.runner):
            progress.warn(warning)
        files.configure(config.runner.options)
    files.check_scheme(config.work_folder)


def _describe_plan(
    config: BuildConfig, report: BuildReport, progress: Progress, force: bool
) -> None:
    """Takes no lock and writes nothing, so it can run beside a build."""
    with locate(config.kb) as store:
        published = store.manifest()
    plan = make_plan(config, progress)
    report.status, report.excluded = "planned", plan.text.excluded
    report.changes = plan.changes_from(published, force)
    if published:
        report.build, report.digest = published.build, published.digest
    if report.changes:
        job = plan.text.job
        members = (member for split in job.to_read for member in split.bundle.members)
        report.files_to_read = sorted(member.input.name for member in members)
        report.shards_mined, report.shards_reused = len(job.to_mine), job.reused


def _build(
    plan: Plan, publisher: Publisher, report: BuildReport, progress: Progress, force: bool
) -> None:
    config, published = plan.config, publisher.current
    plan.text.stamps.save()
    report.excluded = plan.text.excluded
    lease = Lease(config.work_folder, config.owner)
    report.changes = plan.changes_from(published, force)
    if published and not report.changes:
        report.status = "unchanged"
        _note_manifest(report, published)
        lease.renew()
        files.remove_folder(f"{config.work_folder}/runs/{config.owner}")  # a killed run's
        return

    progress.begin("Checking the cache")
    job = plan.text.job
    with (
        _scratch(config) as (shared, local),
        Runner(config.runner, f"{shared}/stages", progress) as runner,
    ):
        corpus = job.run(runner, lease)
        report.files_read = sum(len(split.bundle.members) for split in job.to_read)
        report.shards_mined, report.shards_reused = len(job.to_mine), job.reused
        vectors = config.resources.vectors
        if config.word2vec.train:
            vectors = word2vec.vectors_file(config, corpus, lease, local, progress)

        from pipelines.scoring.steps import scoring_steps  # SciPy is slow to import

        sources = source_steps(plan.sources, corpus)
        steps = [*sources, *scoring_steps(corpus, sources, vectors)]
        scheduler = Scheduler(corpus, config.thresholds, runner, lease)
        staging = Staging(local / "staging")
        with publisher.loading_early(staging) as finished:
            results = scheduler.run(
                steps, staging, finished if config.runner.processes > 1 else None
            )
            report.scoring_tasks_run = scheduler.tasks_run
            report.scoring_tasks_reused = scheduler.tasks_reused
            finished(staging.tables)  # they load while the digest is taken
            release_memory()
            manifest = Manifest(
                sources=[SourceInfo(**credit) for credit in results.notes("credits")],
                settings=plan.settings,
                fingerprint=key_of(plan.ingredients),
                bases=plan.bases,
                summary={"ingredients": plan.ingredients, **job.sizes.tally.to_dict()},
            )
            _note_manifest(report, _publish(staging, manifest, publisher, config, progress))
            report.status = "published"
            _mention_bases(report, progress, manifest, published)
        progress.begin("Cleaning up")
    report.bytes_freed = lease.settle()


@contextmanager
def _scratch(config: BuildConfig) -> Iterator[tuple[str, Path]]:
    """A folder that the workers reach, and one on this machine. They may be the same."""
    shared = f"{config.work_folder}/runs/{config.owner}"
    # Named for the knowledge base, whose lock we hold, so the next run clears a killed one's.
    local = (
        shared
        if files.is_local(shared)
        else str(user_cache_path("corefkb") / "runs" / config.owner)
    )
    for folder in (shared, local):
        files.remove_folder(folder)
    try:
        Path(local, "staging").mkdir(parents=True)
        yield shared, Path(local)
    finally:
        for folder in (local, shared):
            with suppress(OSError):
                files.remove_folder(folder)


def _publish(
    staging: Staging,
    manifest: Manifest,
    publisher: Publisher,
    config: BuildConfig,
    progress: Progress,
) -> Manifest:
    progress.begin("Publishing", sum(map(staging.count, staging.tables)))
    loaded = 0

    def count(_table: str, rows: int) -> None:
        nonlocal loaded
        loaded += rows
        progress.update(loaded)

    return publish(staging, publisher, manifest, gates=config.gates, progress=count)


def _mention_bases(
    report: BuildReport, progress: Progress, built: Manifest, before: Manifest | None
) -> None:
    """Each is said by one build, and not again every night."""
    if built.bases:
        return
    if before and before.bases:
        options = " ".join(f"--base {base.location}" for base in before.bases)
        progress.warn(f"{report.kb} no longer stands on a base. To keep it, add {options}.")
    elif not before and built.words < _SMALL_BUILD and not any(s.items for s in built.sources):
        report.hints.append(
            "This small knowledge base stands alone, so its readers lose all that the starter "
            "knows. To have both, build with --base starter."
        )


def _note_manifest(report: BuildReport, manifest: Manifest) -> None:
    report.build, report.digest = manifest.build, manifest.digest
    facts = {name: sum(counts.values()) for name, counts in manifest.facts_by_source.items()}
    report.sources = [
        asdict(each) | {"facts": facts.get(each.name, 0)} for each in manifest.sources
    ]
    report.found = manifest.kinds
    report.dropped = dict(manifest.summary.get("dropped", {}))
    report.dropped_at = dict(manifest.summary.get("places", {}))
