"""The same job on other runners and in a bucket, with real servers on loopback."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import unavailable

pytestmark = pytest.mark.slow

# Beam's own server for the Job API, through which it also drives Flink and Spark.
_JOB_SERVER = """
import sys
from apache_beam.runners.portability.local_job_service import LocalJobServicer
from pipelines.execution.beam_internals import loopback_only
with loopback_only():
    server = LocalJobServicer()
    print(server.start_grpc_server(0), flush=True)
    sys.stdin.read()
"""
# The real command, in two partitions, on a driver that cannot finish a scoring task by itself.
_DRIVER_THAT_CANNOT_SCORE = """
from corefkb.cli.main import main
from pipelines.mining import job
from pipelines.steps.task import Task
job.partitions_for = lambda words: 2
del Task.commit
main()
"""


def optional(module):
    try:
        return __import__(module, fromlist=["*"])
    except ImportError:
        return unavailable(f"needs {module}, which the dev extra installs")


def build_with(project, *options, **process_options):
    driver = project.start(*options, **process_options)
    _, log = driver.communicate()
    assert driver.returncode == 0, log
    return project.digest


@pytest.fixture
def corpus(project, articles):
    project.add("a.jsonl", articles[:24])
    project.add("b.jsonl", articles[24:])
    return project


@pytest.fixture
def dask(tmp_path):
    distributed = optional("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=str(tmp_path),
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_dask_gives_the_local_digest_and_uses_both_workers(corpus, dask, articles_digest):
    address = f"--dask_client_address={dask.scheduler.address}"
    assert build_with(corpus, "--runner", "DaskRunner", address) == articles_digest
    has_mined = dask.run(lambda: "extractors.miners.hypernyms" in __import__("sys").modules)
    assert list(has_mined.values()) == [True, True]


def test_every_scoring_task_runs_on_the_cluster(project, articles, dask):
    links = [{"kind": "category", "origin": name, "target": "Composers"} for name in "AB"]
    project.add("a.jsonl", articles[:4] + links)
    command = [sys.executable, "-c", _DRIVER_THAT_CANNOT_SCORE, "build", "-c", project.config]
    command += ["--json", "--runner=DaskRunner", f"--dask_client_address={dask.scheduler.address}"]
    driver = subprocess.run(command, capture_output=True, text=True)
    assert driver.returncode == 0, driver.stderr
    on_cluster, here = json.loads(driver.stdout), project.build(force=True)
    assert on_cluster["found"]["wiki_links"] == 2
    assert on_cluster["scoring_tasks_run"] == here.scoring_tasks_run + 6  # steps by partition
    assert on_cluster["digest"] == here.digest


def test_a_job_server_gives_the_local_digest(corpus, articles_digest):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _JOB_SERVER], **pipes) as server:
        try:
            endpoint = f"--job_endpoint=localhost:{int(server.stdout.readline())}"
            options = ("--runner=PortableRunner", endpoint, "--environment_type=LOOPBACK")
            assert build_with(corpus, *options) == articles_digest
        finally:
            server.kill()


@pytest.fixture
def bucket():
    """An S3 client, and the options that lead Beam to the same server."""
    server = optional("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    client = optional("boto3").client(
        "s3",
        "us-east-1",
        endpoint_url=endpoint,
        aws_access_key_id="key",
        aws_secret_access_key="hush",
    )
    client.create_bucket(Bucket="corpora")
    options = {"endpoint_url": endpoint, "access_key_id": "key", "secret_access_key": "hush"}
    yield client, [f"--s3_{name}={value}" for name, value in options.items()]
    server.stop()


def test_the_inputs_and_the_work_folder_may_be_in_a_bucket(bucket, corpus, articles_digest):
    client, options = bucket
    for path in corpus.corpus.iterdir():
        client.upload_file(str(path), "corpora", f"text/{path.name}")
    client.put_object(Bucket="corpora", Key="text/scans/a", Body=b"%PDF-1.7")
    client.put_object(Bucket="corpora", Key=f"work/mined/{'0' * 32}/stale", Body=b"old")
    corpus.config.write_text(
        'kb = "kb.sqlite"\nwork_dir = "s3://corpora/work"\nreport = "s3://corpora/report.json"\n'
        '[[sources]]\npaths = ["s3://corpora/text"]\nexclude = ["scans"]\n'
        "[resources]\nwordnet = false\n"
    )
    environment = os.environ | {
        "AWS_EC2_METADATA_DISABLED": "true",
        "XDG_CACHE_HOME": str(corpus.folder / "cache"),
    }
    assert build_with(corpus, "--workers=2", *options, env=environment) == articles_digest
    names = [item["Key"] for item in client.list_objects_v2(Bucket="corpora")["Contents"]]
    assert any(name.endswith("counts.parquet") for name in names)
    assert not [name for name in names if "stale" in name or name.startswith("work/runs")]

    build_with(corpus, *options, env=environment)
    report = client.get_object(Bucket="corpora", Key="report.json")["Body"].read()
    assert b'"status": "unchanged"' in report
    assert b"hush" not in report + corpus.kb.read_bytes()
