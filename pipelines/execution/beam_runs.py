"""Hands tasks to a Beam runner, quietly, and turns its failures into ours."""

import argparse
import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from difflib import get_close_matches
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.runner import PipelineRunner, create_runner

from extractors.base.errors import CorefkbError, InputError, JobError
from pipelines.execution.beam_internals import LocalWorkers, flags_of, loopback_only
from pipelines.execution.job_servers import JobServer
from pipelines.execution.runner_options import RunnerOptions, is_full_disk
from pipelines.execution.worker_processes import WorkerProcesses


def _call(task: Any, step: Callable[[Any], None]) -> None:
    step(task)


def _parser() -> argparse.ArgumentParser:
    """Beam's parser of all its options, made to raise where it would exit."""
    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    parsers[0].exit_on_error = False
    return parsers[0]


def separate_options(arguments: Sequence[str], ours: Sequence[str]) -> tuple[list[str], list[str]]:
    """The inputs, and Beam's options with their values. `ours` are the command's own flags."""
    beams = flags_of(_parser())
    inputs: list[str] = []
    options: list[str] = []
    wants_value = False
    for argument in arguments:
        is_flag = argument.startswith("-")
        (options if is_flag or wants_value else inputs).append(argument)
        flag, has_value, _ = argument.partition("=")
        if is_flag and flag not in beams and (nearest := get_close_matches(flag, ours, 1, 0.8)):
            raise InputError(f"There is no option {flag}. Did you mean {nearest[0]}?")
        wants_value = is_flag and not has_value and beams.get(flag, True)
    return inputs, options


def check_options(options: RunnerOptions) -> list[str]:
    """Refuse a runner that cannot be had, and an unknown option for the local one.

    Returns warnings: a cluster's job server may know options that Beam's Python does not.
    """
    _create_runner(options)
    parser = _parser()
    try:
        _, unknown = parser.parse_known_args(options.options)
    except Exception as error:
        raise InputError(f"Beam refused an option: {error}") from None
    problems = []
    for flag in (argument.partition("=")[0] for argument in unknown if argument.startswith("-")):
        nearest = get_close_matches(flag, flags_of(parser), n=1, cutoff=0.8)
        hint = f" Did you mean {nearest[0]}?" if nearest else ""
        problems.append(f"{flag} is an option of neither corefkb build nor Beam.{hint}")
    if problems and options.is_local:
        raise InputError(problems[0])
    return problems


def _create_runner(options: RunnerOptions) -> PipelineRunner:
    if options.is_local:
        return FnApiRunner()
    try:
        if _is_dask(options):
            import distributed  # noqa: F401 (Beam's own import of it fails obscurely)
            from apache_beam.runners.dask.dask_runner import DaskRunner

            return DaskRunner()
        return create_runner(options.name)
    except ImportError as error:
        fix = "Install corefkb's `dask` extra." if _is_dask(options) else "Install what it needs."
        raise InputError(f"The runner {options.name} cannot be loaded ({error}). {fix}") from None
    except (ValueError, AttributeError):
        raise InputError(
            f"There is no Beam runner {options.name!r}. Give local, DaskRunner, FlinkRunner, "
            "SparkRunner, DataflowRunner, PortableRunner, or the full name of a runner's class."
        ) from None


def _is_dask(options: RunnerOptions) -> bool:
    return options.name.lower().removesuffix("runner").endswith("dask")


def run_tasks(
    label: str,
    step: Callable[[Any], None],
    tasks: Sequence[Any],
    options: RunnerOptions,
    job_server: JobServer,
    worker_processes: WorkerProcesses,
) -> None:
    flags = list(options.options)
    workers = None
    if options.is_local and (processes := min(options.processes, len(tasks))) > 1:
        workers = LocalWorkers(worker_processes)
        # The user's own flags come later, and so win.
        flags[:0] = [f"--direct_num_workers={processes}", "--direct_running_mode=multi_processing"]
    if _is_dask(options) and not any(
        flag.startswith("--dask_") and "partition" in flag for flag in flags
    ):
        flags.append(f"--dask_npartitions={len(tasks)}")  # or one worker gets all
    supervision: AbstractContextManager[Any] = workers or nullcontext()
    with loopback_only(), supervision:
        runner = _create_runner(options)
        job_server.serve(runner)
        pipeline = beam.Pipeline(runner, PipelineOptions(flags))
        elements = pipeline | "Tasks" >> beam.Create(tasks).with_output_types(Any)
        _ = elements | label >> beam.Map(_call, step)
        try:
            _wait_for(pipeline.run())
        except CorefkbError:
            raise
        except Exception as error:
            if workers and workers.failure:
                raise JobError(
                    f"{workers.failure} If memory ran out, use fewer --workers. "
                    "The next run carries on from here."
                ) from None
            if is_full_disk(error):
                raise OSError(_last_line(error)) from error
            raise JobError(f"The Beam job failed: {_last_line(error)}") from error


def _wait_for(result: Any) -> None:
    try:
        state = result.wait_until_finish()
    except BaseException as error:
        if not isinstance(error, Exception) and hasattr(result, "cancel"):
            _cancel(result)  # we were told to stop, and the cluster would work on
        raise
    finally:
        if client := getattr(result, "client", None):  # Beam never closes its Dask client
            client.close()
    if state not in (None, "DONE"):
        raise RuntimeError(f"it ended as {state}")


def _cancel(result: Any) -> None:
    try:
        result.cancel()
    except Exception as error:
        logging.getLogger("corefkb").warning("The job could not be cancelled: %s", error)


def _last_line(error: Exception) -> str:
    """A worker's error comes as the text of its whole traceback."""
    lines = str(error).strip().splitlines()
    return lines[-1].strip() if lines else type(error).__name__
