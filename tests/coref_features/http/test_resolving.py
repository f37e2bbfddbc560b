"""`/v1/resolve`, whose work is done in a process of its own."""

import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from coref_features.http.resolve_replies import ResolveReply
from tests.fixtures.serving import serving
from tests.pipelines.build_support import has_ended, wait_until

pytestmark = pytest.mark.usefixtures("nlp")

BAKERY = "Helen founded a bakery. She loved it."
ENDLESS = {"text": f"{BAKERY}\n\n" * 50_000, "explain": False}  # many minutes of work


@pytest.fixture(scope="module")
def http(primer_kb):
    with (
        serving(primer_kb, queue=0, max_text=10**7) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=120) as http,
    ):
        yield http


def resolve(http, **options):
    return http.post("/v1/resolve", json={"text": BAKERY} | options)


def wait_for(status, http):
    while resolve(http).status_code != status:
        time.sleep(0.05)


def test_reasons_come_for_every_link_for_none_or_for_one(http):
    def explained(**options):
        return [bool(link["reasons"]) for link in resolve(http, **options).json()["links"]]

    assert explained() == [True, True]
    assert explained(explain=False) == [False, False]
    assert explained(explain=[[34, 36]]) == [False, True]


def test_rewriting_and_chunks(http):
    reply = resolve(http, replace="all", chunk_size=100, explain=False).json()
    assert reply["rewritten"] == "Helen founded a bakery. Helen loved the bakery."
    assert [chunk["text"] for chunk in reply["chunks"]] == [reply["rewritten"]]
    assert ResolveReply.model_validate(reply).model_dump(exclude_unset=True) == reply
    assert resolve(http, min_score=1).json()["rewritten"] == BAKERY


@pytest.mark.slow
def test_a_long_text_holds_up_nothing_else_and_stops_when_its_caller_goes(http):
    with ThreadPoolExecutor() as pool:
        long = pool.submit(http.post, "/v1/resolve", json=ENDLESS, timeout=8)
        time.sleep(2)
        refused = resolve(http)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert http.get("/health").json()["status"] == "ok"
        assert http.post("/v1/features", json={"pairs": [["Bach", "he"]]}).status_code == 200
        assert isinstance(long.exception(), httpx.ReadTimeout)
    wait_for(200, http)


@pytest.mark.slow
def test_sigterm_ends_a_request_that_would_run_on(primer_kb):
    command = ["-m", "corefkb", "serve", "--kb", primer_kb, "--port", "0", "--max-text", "9999999"]
    with (
        subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor() as pool,
    ):
        url = re.search(r"http://\S+", server.stderr.readline())[0]
        reply = pool.submit(
            httpx.post, f"{url}/v1/resolve", json=ENDLESS, timeout=120, trust_env=False
        )
        while not (children := psutil.Process(server.pid).children()):
            time.sleep(0.05)
        server.send_signal(signal.SIGTERM)
        assert (reply.result().status_code, server.wait()) == (503, 0)
        assert "Traceback" not in server.stderr.read()
    # A process closes its standard error a moment before it is seen to have ended.
    assert wait_until(lambda: all(map(has_ended, children)), seconds=2)
