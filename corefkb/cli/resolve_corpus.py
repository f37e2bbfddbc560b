"""`corefkb resolve-corpus`: resolve many documents on all cores or a cluster."""

import os
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from corefkb.cli import read_options as flags
from corefkb.cli import resolve_options as shared
from corefkb.cli.build import separate_beam_options, stopping_on_signals
from corefkb.cli.options import EncoderOption, ServiceOption
from corefkb.cli.output import counted, note
from extractors.base.errors import InputError

# Beam's options arrive among the inputs.
CONTEXT_SETTINGS = {"resolve-corpus": {"ignore_unknown_options": True}}


class PartFormat(StrEnum):
    JSON = "json"
    PARQUET = "parquet"


def resolve_corpus(
    context: typer.Context,
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders or globs.")
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="DIR", help="A folder, or one in a bucket.")
    ],
    format: Annotated[
        PartFormat, typer.Option(case_sensitive=False, help="JSON lines, or Parquet.")
    ] = PartFormat.JSON,
    kb: ServiceOption = None,
    knowledge: shared.KnowledgeOption = True,
    model: shared.ModelOption = None,
    replace: shared.ReplaceOption = None,
    min_score: shared.MinScoreOption = 0,
    chunk_size: shared.ChunkSizeOption = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="By default one a core, if memory allows."),
    ] = None,
    runner: Annotated[
        str, typer.Option(metavar="NAME", help="A Beam runner. Its `--options` pass through.")
    ] = "local",
    part_words: Annotated[
        int, typer.Option(min=1, metavar="N", help="About how many words go into each file.")
    ] = 50_000,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
    spacy_model: shared.SpacyModelOption = None,
    encoder: EncoderOption = None,
    exclude: flags.ExcludeOption = None,
    input_format: flags.InputFormatOption = None,
    encoding: flags.EncodingOption = None,
    delimiter: flags.DelimiterOption = None,
    text_column: flags.TextColumnOption = None,
    allow_other_languages: flags.AllowOtherLanguagesOption = None,
    max_bad_share: flags.MaxBadShareOption = None,
) -> None:
    """Resolve a corpus as a Beam job, into a folder of JSON lines or Parquet files.

    Run it again to carry on after a stop, or to take in new documents.

    Example: `corefkb resolve-corpus documents/ -o chunks --chunk-size 1000 --replace all`
    """
    from coref_features.resolver.api import Resolver
    from coref_features.resolver.output.records import RecordOptions
    from corefkb.cli.build_display import progress_display
    from corefkb.texts import input_paths, plain_texts
    from pipelines.execution import files
    from pipelines.execution.cache import code_version, key_of
    from pipelines.execution.progress import quiet_libraries
    from pipelines.execution.runner_options import RunnerOptions, local_workers
    from pipelines.readers import Exclusions
    from pipelines.report import Stopped
    from pipelines.resolving.job import CorpusJob
    from pipelines.resolving.parts import Resolving

    names, beam_options = separate_beam_options(inputs, context)
    if "-" in names:
        raise InputError("a job cannot read standard input. Save the text to a file.")
    wanted = (replace and replace.value, min_score, chunk_size)
    RecordOptions(*wanted)  # type: ignore[arg-type]  # refuses a bad one before any work
    folder = _output_folder(output)
    paths = input_paths(names, Exclusions(exclude or ()))
    times_the_memory = 1 if model in (None, "fast") else 2
    options = RunnerOptions(runner, workers or local_workers(times_the_memory), beam_options)
    if options.processes > 1:
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # or each worker's encoder takes every core
    read = partial(plain_texts, options=shared.verbatim_options(context))
    try:
        with (
            stopping_on_signals(),
            quiet_libraries(),
            Resolver(
                kb, knowledge=knowledge, model=model, spacy_model=spacy_model, encoder=encoder
            ) as resolver,
            progress_display(quiet) as progress,
        ):
            if beam_options or not options.is_local:
                from pipelines.execution.beam_runs import check_options

                for warning in check_options(options):
                    progress.warn(warning)
                files.configure(beam_options)
            settings = key_of(resolver.fingerprint(), code_version("coref_features"), wanted)
            suffix = "jsonl" if format is PartFormat.JSON else "parquet"
            job = CorpusJob(
                read, Resolving(resolver, *wanted), folder, suffix, settings, part_words
            )
            outcome = job.run(paths, options, progress)
    except Stopped as stop:
        note(f"corefkb: {stop}. The next run carries on from here.")
        raise typer.Exit(stop.exit_code) from None
    for line in outcome.tally.describe():
        note(line)
    if not quiet:
        done = f"{counted(outcome.documents, 'document')} in {counted(len(outcome.parts), 'file')}"
        note(f"{output}: {done}, of which {outcome.reused:,} were there already.")


def _output_folder(output: str) -> str:
    from pipelines.execution import files

    files.check_scheme(output)
    if not files.is_local(output):
        return output.rstrip("/")
    try:
        os.makedirs(output, exist_ok=True)
    except OSError as error:
        raise InputError(f"--output {output} cannot be made a folder: {error.strerror}.") from None
    if not os.access(output, os.W_OK):
        raise InputError(f"--output {output} cannot be written to. Name another folder.")
    return os.path.abspath(output)
