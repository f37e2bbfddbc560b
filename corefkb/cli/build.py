"""`corefkb build` and `corefkb init`."""

import logging
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from corefkb.cli import read_options as reading
from corefkb.cli.output import note, print_json
from extractors.base.errors import InputError

# Beam's options arrive among the inputs.
CONTEXT_SETTINGS = {"build": {"ignore_unknown_options": True}}


def _option(panel: str | None, explanation: str, *names: str, **options: Any) -> Any:
    return typer.Option(
        *names, help=explanation, rich_help_panel=panel, show_default=False, **options
    )


# Not the shared option, because here the configuration must come before COREFKB_KB.
_Kb = Annotated[
    str | None,
    _option(
        None,
        "A SQLite path or a PostgreSQL URL. Without it: the configuration's, then COREFKB_KB.",
        metavar="PATH|URL",
    ),
]
_Inputs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="INPUT",
        show_default=False,
        help="Files, folders or globs. `NAME=PATH` names the source that facts are credited to.",
    ),
]


def build(
    context: typer.Context,
    inputs: _Inputs = None,
    kb: _Kb = None,
    base: Annotated[
        list[str] | None,
        _option(
            None,
            "Stand on this knowledge base, without copying it. `starter` is the one that ships. "
            "Repeat it for several, the upper first.",
            metavar="KB",
        ),
    ] = None,
    config: Annotated[
        Path | None,
        _option(None, "A TOML file, as `corefkb init` writes.", "--config", "-c", metavar="FILE"),
    ] = None,
    dry_run: Annotated[
        bool, _option(None, "Say what would be redone, and change nothing.", "--dry-run")
    ] = False,
    force: Annotated[
        bool, _option(None, "Publish even if nothing has changed.", "--force")
    ] = False,
    wordnet: Annotated[
        bool | None, _option("Knowledge", "By default WordNet is used if it can be had.")
    ] = None,
    corrections: Annotated[
        list[str] | None, _option("Knowledge", "Your own facts and denials.", metavar="FILE")
    ] = None,
    vectors: Annotated[
        str | None, _option("Knowledge", "Use these word2vec vectors.", metavar="FILE")
    ] = None,
    word2vec: Annotated[bool | None, _option("Knowledge", "Train word2vec on the inputs.")] = None,
    work_dir: Annotated[
        str | None, _option("Running", "The cache. The default is KB.work.", metavar="DIR")
    ] = None,
    workers: Annotated[
        int | None,
        _option("Running", "By default one a core, if memory allows.", min=1, metavar="N"),
    ] = None,
    runner: Annotated[
        str | None,
        _option("Running", "A Beam runner. Beam's own `--options` pass through.", metavar="NAME"),
    ] = None,
    report: Annotated[
        str | None, _option("Output", "Write the run's JSON report here.", metavar="FILE")
    ] = None,
    as_json: Annotated[
        bool, _option("Output", "Print that report in place of the summary.", "--json")
    ] = False,
    quiet: Annotated[
        bool, _option("Output", "Print only warnings and errors.", "--quiet", "-q")
    ] = False,
    verbose: Annotated[bool, _option("Output", "Show Beam's own logs.", "--verbose")] = False,
    exclude: reading.ExcludeOption = None,
    input_format: reading.InputFormatOption = None,
    encoding: reading.EncodingOption = None,
    delimiter: reading.DelimiterOption = None,
    text_column: reading.TextColumnOption = None,
    encyclopedic: reading.EncyclopedicOption = None,
    allow_other_languages: reading.AllowOtherLanguagesOption = None,
    max_bad_share: reading.MaxBadShareOption = None,
) -> None:
    """Mine text and Wikipedia into a knowledge base.

    Only what is new or changed is mined. Until the new build is whole, readers see the old one.

    `corefkb build notes/ --base starter --kb mine.sqlite`

    `corefkb build corpus/ --kb knowledge.sqlite`

    `corefkb build wikipedia=dumps/ news='news/*.jsonl' --kb knowledge.sqlite`

    `corefkb build --config corefkb.toml --dry-run`
    """
    from corefkb.cli.build_display import print_summary, progress_display
    from pipelines.report import BuildReport, Stopped, check_report_path

    if verbose:
        logging.basicConfig(level=logging.INFO)
    outcome = BuildReport()
    check_report_path(report or "")
    try:
        with stopping_on_signals():
            from pipelines.build import run
            from pipelines.config.loading import configure

            paths, beam_options = separate_beam_options(inputs or [], context)
            overrides = {
                "kb": kb,
                "base": base or None,
                "work_dir": work_dir,
                "report": report,
                "resources": {"wordnet": wordnet, "corrections": corrections, "vectors": vectors},
                "word2vec": {"train": word2vec},
                "runner": {"name": runner, "workers": workers},
                "reading": reading.given(context),
            }
            settled = configure(config, paths, overrides, beam_options, exclude or ())
            with progress_display(quiet or dry_run) as progress:
                run(settled, progress, outcome, dry_run=dry_run, force=force)
    except BaseException as error:
        if not outcome.error:  # it failed before it began, and a scheduler must still hear of it
            outcome.note_failure(error)
            if report and not dry_run:
                with suppress(OSError):
                    outcome.write(report)
        if as_json:
            print_json(outcome.to_dict())
        if not isinstance(error, Stopped):
            raise
        note(
            f"corefkb: {error}. What is published is whole, and the next run carries on from here."
        )
        raise typer.Exit(error.exit_code) from None
    if as_json:
        print_json(outcome.to_dict())
    elif not quiet:
        print_summary(outcome)


def separate_beam_options(
    arguments: list[str], context: typer.Context
) -> tuple[list[str], list[str]]:
    if not any(argument.startswith("-") and argument != "-" for argument in arguments):
        return arguments, []
    from pipelines.execution.progress import quiet_libraries

    ours = [
        flag for option in context.command.params for flag in option.opts + option.secondary_opts
    ]
    with quiet_libraries():
        from pipelines.execution.beam_runs import separate_options

        return separate_options(arguments, ours)


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    from pipelines.report import Stopped

    def stop(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait for the clean-up
        raise Stopped(number)

    before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def init(
    file: Annotated[str, typer.Argument(help="Where to write it. `-` prints it.")] = "corefkb.toml",
) -> None:
    """Write a configuration file for `corefkb build --config`, with every setting explained.

    Example: `corefkb init nightly.toml`
    """
    from pipelines.config.loading import template

    if file == "-":
        print(template("corefkb.toml"), end="")
        return
    if os.path.isdir(file):
        file = os.path.join(file, "corefkb.toml")
    try:
        with open(file, "x", encoding="utf-8") as output:
            output.write(template(os.path.basename(file)))
    except FileExistsError:
        raise InputError(f"{file} exists, and was left as it is. Give another name.") from None
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from None
    note(f"Wrote {file}. Name your text in it, then run: corefkb build --config {file}")
