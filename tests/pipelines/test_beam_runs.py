import tomllib
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.flink_runner import FlinkJarJobServer, FlinkRunner

from extractors.base.errors import InputError
from pipelines.execution.beam_runs import check_options, separate_options
from pipelines.execution.job_servers import JobServer
from pipelines.execution.runner_options import RunnerOptions


@pytest.mark.parametrize("library", ["apache-beam", "wikipedia-api"])
def test_a_library_whose_private_parts_we_use_is_pinned_to_the_version_under_test(library):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert f"{library}=={version(library)}" in project["dependencies"]


def test_beams_options_and_their_values_are_told_from_inputs():
    arguments = ["a", "--streaming", "b", "--job_name", "j", "--parallelism=2", "c", "--new", "1"]
    inputs, options = separate_options(arguments, ["--workers"])
    assert inputs == ["a", "b", "c"]
    assert options == ["--streaming", "--job_name", "j", "--parallelism=2", "--new", "1"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--direct_num_worker=2", "Did you mean --direct_num_workers"),
        ("--direct_num_workers=two", "Beam refused an option.*two"),
    ],
)
def test_a_wrong_option_for_the_local_runner_is_refused(option, message):
    with pytest.raises(InputError, match=message):
        check_options(RunnerOptions(options=[option]))


def test_the_jobs_of_a_build_share_flinks_job_server():
    shared, servers = JobServer(ExitStack()), []
    for runner in (FlinkRunner(), FlinkRunner()):
        shared.serve(runner)
        assert runner.default_job_server(PipelineOptions([])) is shared
        servers.append(shared._server)
    assert isinstance(servers[0], FlinkJarJobServer) and servers[1] is servers[0]
