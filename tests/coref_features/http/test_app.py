import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest

from coref_features import limits
from coref_features.service import FeatureService
from extractors.base.errors import UnavailableError
from kb.write.publish import publish
from tests.fixtures.features import FACTS, stage_primer
from tests.fixtures.serving import serving

BACH = {"antecedent": "Bach", "anaphor": "the composer"}


def connect(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=60)


@contextmanager
def served(target, **options):
    with serving(target, **options) as url, connect(url) as http:
        yield http


@pytest.fixture(scope="module")
def http(primer_url):
    with connect(primer_url) as http:
        yield http


def first_row(reply):
    return dict(zip(reply["names"], reply["rows"][0], strict=True))


def test_features_as_json(http, primer):
    reply = http.post("/v1/features", json={"pairs": [BACH]}).json()
    local = primer.features([("Bach", "the composer")])
    assert (reply["names"], reply["rows"]) == (list(local.names), local.rows())
    assert first_row(reply)["mined_instance_of"] == 0.9
    assert first_row(reply)["wordnet_path"] is None


def test_records_groups_and_a_plain_curl(http):
    it = {"text": "it", "verb": "collect", "role": "subject"}
    body = {"pairs": [{"antecedent": "the government", "anaphor": it}], "groups": ["context"]}
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    row = first_row(http.post("/v1/features", content=json.dumps(body), headers=form).json())
    assert row["context_verb_fit"] == 1.5
    assert all(name.startswith("context_") for name in row)


def test_document_says_which_pairs_it_chose(http):
    reply = http.post("/v1/document", json={"mentions": ["Bach", "the composer", "he"]}).json()
    assert reply["pairs"] == [[0, 1], [0, 2], [1, 2]]
    assert len(reply["rows"]) == 3


def test_lookups(http):
    assert http.get("/v1/search?q=compos").json()["terms"][0]["spelling"] == "composer"
    entry = http.get("/v1/term?term=Composers").json()
    assert [branch["name"] for branch in entry["below"]["branches"]] == ["Bach", "Handel"]
    assert entry["profile"]["masculine"] == 0.8
    assert http.get("/v1/term?term=it").json()["it_contexts"]
    unknown = http.get("/v1/term?term=compozer")
    assert unknown.status_code == 404
    assert unknown.json()["suggestions"][0]["spelling"] == "composer"


def test_each_chain_gets_its_entity(namesakes_kb):
    chains = [[{"text": "Quill", "entity_type": "PERSON"}, "she"], ["a boat", "it"]]
    with served(namesakes_kb) as http:
        sailor, boat = http.post("/v1/entities", json={"chains": chains}).json()["entities"]
    assert (sailor["name"], sailor["id"]) == ("Mara Quill", "wikipedia:Mara Quill")
    assert "sailor" in sailor["types"]
    assert boat.keys() == {"name"}


def test_every_reply_names_the_build(http, primer):
    build = primer.features([]).build
    paths = ["/health", "/ready", "/v1/stats", "/v1/catalogue", "/v1/search?q=a", "/v1/term", "/no"]
    for response in [*map(http.get, paths), http.post("/v1/explain", json=BACH)]:
        assert response.json()["build"] == response.headers["X-Corefkb-Build"] == build


def test_probes_answer_head_and_a_wrong_path_gets_a_hint(http):
    assert http.head("/health").status_code == http.head("/ready").status_code == 200
    assert "/openapi.json" in http.get("/docs").json()["error"]


def test_openapi_describes_the_routes(http):
    described = http.get("/openapi.json").json()
    assert {"/v1/features", "/v1/explain", "/v1/term", "/ready"} <= described["paths"].keys()
    pairs = described["components"]["schemas"]["PairsRequest"]["properties"]["pairs"]
    assert pairs["maxItems"] == limits.PAIRS


def test_metrics_count_requests_and_rows(primer_kb):
    with served(primer_kb) as http:
        http.post("/v1/features", json={"pairs": [BACH, BACH]})
        http.get("/no/such/path")
        text = http.get("/metrics").text
    assert 'corefkb_requests_total{route="/v1/features",status="200"} 1.0' in text
    assert "corefkb_feature_rows_total 2.0" in text
    assert "/no/such" not in text


def test_token(primer_kb):
    with served(primer_kb, token="sésame") as http:
        for header in (b"", b"Bearer wrong", b"Bearer \xff", "Basic sésame".encode()):
            refused = http.post("/v1/features", json={}, headers={b"Authorization": header})
            assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert http.get("/metrics").status_code == http.get("/v1/stats").status_code == 401
        assert [http.get(path).status_code for path in ("/", "/health", "/ready")] == [200] * 3
        right = {b"Authorization": "bearer sésame".encode()}
        assert http.post("/v1/features", json={"pairs": [BACH]}, headers=right).status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("features", {"pairs": [BACH] * (limits.PAIRS + 1)}, limits.PAIRS),
        ("features", {"pairs": [BACH | {"anaphor": "x" * 1001}]}, limits.MENTION_CHARACTERS),
        ("explain", BACH | {"anaphor": {"text": "x" * 1001}}, limits.MENTION_CHARACTERS),
        ("mentions", {"mentions": [""] * (limits.MENTIONS + 1)}, limits.MENTIONS),
        ("entities", {"chains": [["a"] * 5001] * 2}, limits.MENTIONS),
        ("entities", {"chains": [["a"], []]}, "chains.1"),
        ("document", {"mentions": [""] * 400}, limits.INDEX_PAIRS),
        ("document", {"mentions": ["a"], "pairs": [[0, 1]]}, "mention 1, but there are 1"),
        ("document", {"mentions": ["a"], "pairs": [[0, 2**70]]}, limits.MENTIONS),
        ("resolve", {"text": "a" * (limits.TEXT_CHARACTERS + 1)}, limits.TEXT_CHARACTERS),
        ("features", {"pairs": [], "groups": ["wordnte"]}, "no feature group 'wordnte'"),
        ("features", {"pairs": [BACH | {"anaphor": {"text": "it", "vreb": "x"}}]}, "anaphor.vreb"),
        ("features", {"pairs": [{"antecedent": 3, "anaphor": None}]}, "0.antecedent: a mention is"),
        ("features", b"{'pairs'}", "not JSON. At character 1"),
        ("features", b"\xff\xfe\xfd", "JSON"),
        ("features", b"[" * 100_000, "JSON"),
        ("features", b"", "body"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_their_cause(http, path, body, named):
    content = body if isinstance(body, bytes) else json.dumps(body)
    response = http.post(f"/v1/{path}", content=content)
    assert response.status_code == 422
    assert str(named) in response.json()["error"]
    assert len(response.content) < 1000


def test_large_bodies_with_and_without_a_length(http):
    body = b" " * (limits.BODY_BYTES + 1)
    for content in (body, iter([body])):
        response = http.post("/v1/features", content=content)
        assert response.status_code == 413
        assert str(limits.BODY_BYTES) in response.json()["error"]


@pytest.mark.parametrize("text", ["", " ", "\0", "a\0b", "\ud800", "'; --", '"', "%", "_", "\\"])
def test_odd_text_is_no_server_error(http, text):
    record = {"text": text, "head": text, "verb": text, "role": "subject"}
    pair = {"antecedent": text, "anaphor": record}
    expected = 422 if text == "\ud800" else 200
    for path, body in {"features": {"pairs": [pair]}, "explain": pair}.items():
        assert http.post(f"/v1/{path}", content=json.dumps(body)).status_code == expected
    assert http.post("/v1/features", content=json.dumps({text: 1})).status_code == 422
    escaped = "".join(f"%{byte:02x}" for byte in text.encode(errors="surrogatepass"))
    assert http.get(f"/v1/search?q={escaped}").status_code == 200
    assert http.get(f"/v1/term?term={escaped}").status_code == 404


def test_new_builds_are_taken_up_and_never_mixed(target, tmp_path):
    def publish_with(confidence):
        facts = [(*fact[:3], confidence) for fact in FACTS]
        return publish(stage_primer(tmp_path / str(confidence), facts), target).build

    wheel = {"antecedent": "a wheel", "anaphor": "the car"}
    done, seen = threading.Event(), set()

    def ask(http):
        response = http.post("/v1/features", json={"pairs": [BACH, wheel], "groups": ["mined"]})
        reply = response.raise_for_status().json()
        values = zip(reply["rows"], ("mined_instance_of", "mined_part_of"), strict=True)
        seen.add((reply["build"], *(row[reply["names"].index(name)] for row, name in values)))
        return reply["build"]

    def keep_asking(http):
        while not done.is_set():
            ask(http)

    expected = {(publish_with(0.1), 0.1, 0.1)}
    with served(target) as http, ThreadPoolExecutor(3) as pool:
        ask(http)
        askers = [pool.submit(keep_asking, http) for _ in range(3)]
        try:
            for confidence in (0.2, 0.3):
                build = publish_with(confidence)
                expected.add((build, confidence, confidence))
                assert http.get("/health").json()["build"] == ask(http) == build
        finally:
            done.set()
        for asker in askers:
            asker.result()
    assert seen == expected


def assert_unavailable(http):
    response = http.post("/v1/features", json={"pairs": [BACH]})
    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
    assert "s3cret" not in response.text
    assert http.get("/ready").status_code == http.get("/v1/term?term=Bach").status_code == 503
    assert http.get("/health").json()["status"] == "degraded"


def assert_available(http):
    assert first_row(http.post("/v1/features", json={"pairs": [BACH]}).json())["mined_instance_of"]
    assert http.get("/ready").status_code == 200


def test_a_file_that_goes_and_comes_back(tmp_path):
    path = tmp_path / "kb.sqlite"
    publish(stage_primer(tmp_path / "staged"), path)
    with served(path) as http:
        assert_available(http)
        moved = path.rename(tmp_path / "elsewhere")
        assert_unavailable(http)
        moved.rename(path)
        assert_available(http)


@pytest.mark.slow
def test_a_database_that_crashes_and_comes_back(tmp_path, postgres_server, postgres_url):
    publish(stage_primer(tmp_path / "staged"), postgres_url)
    with served(postgres_url) as http:
        assert_available(http)
        postgres_server.stop("immediate")
        try:
            assert_unavailable(http)
        finally:
            postgres_server.start()
        assert_available(http)
        assert http.get("/v1/search?q=%00").status_code == 200


def test_pairs_may_be_lists_and_roles_dependency_labels(http):
    def rows(pair):
        return http.post("/v1/features", json={"pairs": [pair]}).json()["rows"]

    it = {"text": "it", "verb": "collect"}
    named = rows({"antecedent": "the government", "anaphor": it | {"role": "subject"}})
    assert rows(["the government", it | {"role": "nsubj"}]) == named
    assert rows(["the government", it | {"role": "pobj"}]) != named
    assert "has 3" in http.post("/v1/features", json={"pairs": [["a"] * 3]}).json()["error"]


def test_openapi_names_the_groups(http):
    groups = http.get("/openapi.json").json()["components"]["schemas"]["PairsRequest"]
    listed = groups["properties"]["groups"]["anyOf"][0]["items"]["enum"]
    assert {"wordnet", "agreement", "stated"} <= set(listed)


def test_a_section_can_be_read_a_page_at_a_time(http):
    asked = "/v1/facts?term=composer&relation=instance&reverse=true&limit=1&offset="
    pages = [http.get(f"{asked}{offset}").json()["facts"] for offset in range(3)]
    assert [[fact["term"] for fact in page] for page in pages] == [["Bach"], ["Handel"], []]


def test_a_file_that_is_copied_over_gives_no_wrong_answer(tmp_path):
    served_file, other = tmp_path / "kb.sqlite", tmp_path / "other.sqlite"
    publish(stage_primer(tmp_path / "first"), served_file)
    publish(stage_primer(tmp_path / "second", [(*fact[:3], 0.25) for fact in FACTS]), other)
    original, pair = served_file.read_bytes(), [("Bach", "the composer")]
    with FeatureService(served_file) as service:
        with pytest.raises(UnavailableError, match="overwritten"), service.one_build():
            served_file.write_bytes(other.read_bytes())
            service.features(pair)  # of the old build by its name, and of the new by its pages
        served_file.write_bytes(original)
        assert service.features(pair)["mined_instance_of"] == pytest.approx(0.9)


@pytest.mark.slow
def test_probes_answer_while_the_database_is_frozen(tmp_path, postgres_server, postgres_url):
    publish(stage_primer(tmp_path / "staged"), postgres_url)
    with served(postgres_url) as http:
        assert_available(http)
        processes = [main := psutil.Process(postgres_server.pid), *main.children()]
        try:
            for process in processes:
                process.suspend()
            assert [http.get("/health").json()["status"] for _ in range(2)] == ["degraded"] * 2
            assert http.get("/ready").status_code == 503
        finally:
            for process in processes:
                process.resume()
        assert_available(http)
