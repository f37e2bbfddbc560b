"""Faults and politeness, against a stub."""

import json
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from extractors.base.errors import InputError, UnavailableError
from pipelines.fetch.crawl import crawl
from pipelines.fetch.wiki_api import WikiApi
from tests.support import run_cli

CONTACT = "operator@example.org"
FINE = 200, {}, b'{"query": {"general": {"lang": "de"}}}'


def api_error(code, headers=None):
    return 200, headers or {}, json.dumps({"error": {"code": code, "info": "No."}}).encode()


@pytest.fixture
def sleeps(monkeypatch):
    """The pauses asked for, which are not taken."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


@pytest.fixture
def api(stub_server):
    """A client of a server that gives these replies, and then the last one for ever."""
    clients = []

    def connect(*replies, rate=1e6):
        remaining, requests = list(replies), []

        def respond(request):
            requests.append(request)
            return remaining.pop(0) if len(remaining) > 1 else remaining[0]

        clients.append(WikiApi(stub_server(respond), CONTACT, rate, retry_wait=0))
        return clients[-1], requests

    yield connect
    for client in clients:
        client.close()


def test_requests_name_the_operator_and_are_spaced(api, sleeps):
    client, requests = api(FINE, rate=0.1)
    client.query()
    client.query()
    assert CONTACT in requests[0].headers["User-Agent"]
    assert "maxlag=5" in requests[0].path
    assert sleeps == [0, pytest.approx(600, abs=60)]


@pytest.mark.parametrize(
    "busy",
    [
        (429, {"Retry-After": "70"}, b""),
        (503, {"Retry-After": "70"}, b""),
        api_error("maxlag", {"Retry-After": "70"}),
    ],
)
def test_retry_after_is_honoured(api, sleeps, busy):
    client, requests = api(busy, FINE)
    assert "general" in client.query()["query"]
    assert (max(sleeps), len(requests)) == (70, 2)


def test_retry_after_may_be_a_date(api, sleeps):
    api((429, {"Retry-After": formatdate(time.time() + 500, usegmt=True)}, b""), FINE)[0].query()
    assert max(sleeps) == pytest.approx(500, abs=60)


def test_dropped_connections_and_server_errors_are_retried(api):
    client, requests = api(None, (502, {}, b""), (200, {"Content-Length": 99}, b"{"), FINE)
    client.query()
    assert len(requests) == 4


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        ((500, {}, b""), UnavailableError, "status 500"),
        ((403, {}, b""), UnavailableError, "status 403"),
        (None, UnavailableError, "cannot be reached"),
        ((429, {"Retry-After": "7200"}, b""), UnavailableError, "120 minutes"),
        ((404, {}, b""), InputError, "not a MediaWiki API"),
        ((200, {}, b"<html>"), InputError, "not a MediaWiki API"),
        ((200, {}, b"[]"), InputError, "not a MediaWiki API"),
        (api_error("readapidenied"), InputError, r"No\. \(readapidenied\)"),
    ],
)
def test_lasting_faults_name_their_cause(api, reply, error, message):
    with pytest.raises(error, match=message):
        api(reply)[0].query()


def test_a_list_that_never_advances_is_given_up(api):
    client, _ = api((200, {}, b'{"query": {}, "continue": {"clcontinue": "1"}}'))
    with pytest.raises(UnavailableError, match="same part"):
        list(client.query_to_the_end())


def test_a_wiki_in_another_language_is_refused(api, tmp_path):
    with pytest.raises(InputError, match="--allow-other-languages"):
        crawl(api(FINE)[0], ["Bach"], tmp_path / "out", depth=0, limit=1)


def test_a_file_that_is_no_crawl_is_never_overwritten(api, tmp_path):
    (tmp_path / "notes").write_text("Mine.")
    with pytest.raises(InputError, match="no crawl to resume"):
        crawl(api(FINE)[0], ["Bach"], tmp_path / "notes", depth=0, limit=1, restart=True)
    assert (tmp_path / "notes").read_text() == "Mine."


def test_a_password_is_sent_but_never_shown(stub_server):
    seen = []
    url = stub_server(lambda request: seen.append(request.headers["Authorization"]))
    client = WikiApi(url.replace("//", "//me:secret@"), CONTACT, 1e6, 0)
    with closing(client), pytest.raises(UnavailableError) as raised:
        client.query()
    assert seen[0].startswith("Basic ")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("contact", [(), ("--contact", "me")])
def test_no_request_is_made_without_a_contact(stub_server, tmp_path, contact):
    requests = []
    url = stub_server(requests.append)
    done = run_cli(
        "crawl", "Bach", "--api-url", url, *contact, cwd=tmp_path, env={"COREFKB_CONTACT": ""}
    )
    assert (done.returncode, requests) == (2, [])
    assert "--contact" in done.stderr


def test_a_category_whose_first_batch_is_empty_is_not_called_empty(stub_server, tmp_path):
    def respond(request):
        reply = {"query": {"general": {"lang": "en"}, "namespaces": {}, "pages": []}}
        if "cmcontinue" in request.path:
            reply["query"]["categorymembers"] = [{"ns": 0, "title": "Otter"}]
        elif "categorymembers" in request.path:
            reply["continue"] = {"cmcontinue": "next", "continue": "-||"}
        elif "titles=Category" in request.path:
            reply["query"]["pages"] = [{"ns": 14, "title": "Category:Otters", "missing": True}]
        return 200, {}, json.dumps(reply).encode()

    with closing(WikiApi(stub_server(respond), CONTACT, 1e6)) as client:
        state = crawl(client, ["Category:Otters"], tmp_path / "crawl.jsonl", depth=0, limit=5)
    assert "Otter" in state.seen
