"""Serving: HTTP beside in-process calls, latency, many clients, and PostgreSQL.

python -m benchmarks.serving --kb wiki.sqlite
python -m benchmarks.serving --kb wiki.sqlite --only postgres   # copies it to a private server
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import httpx
import numpy as np
import orjson
import psutil

from benchmarks.mention_pairs import Pair, batches, documents_of_pairs, new_pairs
from coref_features.client import FeatureClient
from coref_features.mentions import Mention
from coref_features.service import FeatureService
from kb.store import open_store
from kb.write.versions import copy
from tests.fixtures.postgres import PostgresServer, find_binaries

CLIENTS = 32

Call = Callable[[list[Pair]], Any]


@contextmanager
def served(kb: str) -> Iterator[str]:
    """The URL of `corefkb serve`, in a process of its own."""
    command = [sys.executable, "-m", "corefkb", "serve", "--kb", kb, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            yield (re.findall(r"http://\S+", line) or sys.exit(line))[0]
        finally:
            server.terminate()


def rate(call: Call, work: list[list[Pair]]) -> float:
    began = time.perf_counter()
    for batch in work:
        call(batch)
    return sum(map(len, work)) / (time.perf_counter() - began)


def cpu_seconds() -> float:
    """Ours, and those of the servers that we started."""
    servers = psutil.Process().children()
    return time.process_time() + sum(sum(server.cpu_times()[:2]) for server in servers)


def passes(calls: dict[str, Call], work: list[list[Pair]]) -> dict[str, np.ndarray]:
    """Pairs a second, cold and warm; then pairs a CPU-second. Warm is the median of five."""
    rates: dict[str, list[tuple[float, float]]] = {name: [] for name in calls}
    for call in calls.values():
        call([(Mention("a start"), Mention("the start"))])
    for _ in range(6):  # in turns, so that a busy moment slows all alike
        for name, call in calls.items():
            began = cpu_seconds()
            by_clock = rate(call, work)
            rates[name].append((by_clock, sum(map(len, work)) / (cpu_seconds() - began)))
    return {
        name: np.column_stack([cold, np.median(warm, axis=0)]).ravel()
        for name, (cold, *warm) in rates.items()
    }


def as_json(batch: list[Pair]) -> dict[str, Any]:
    def record(mention: Mention) -> Any:
        given = {"text": mention.text, "verb": mention.verb, "role": mention.role}
        return given if mention.role else mention.text

    return {"pairs": [{"antecedent": record(a), "anaphor": record(b)} for a, b in batch]}


def over_http(kb: str, work: list[list[Pair]], singles: list[Pair], seconds: float) -> None:
    with ExitStack() as stack:
        hold = stack.enter_context  # each client has a server of its own, so that all start cold
        calls = {
            "In-process": hold(FeatureService(kb)).features,
            "FeatureClient": hold(FeatureClient(hold(served(kb)))).features,
            "Plain JSON, with json": _poster(hold(_connect(hold(served(kb))))),
            "Plain JSON, with orjson": _poster(hold(_connect(hold(served(kb)))), orjson),
        }
        rates = passes(calls, work)
    print("| Pairs a second (÷ in-process) | Cold | Warm | Cold, CPU | Warm, CPU |")
    print("|---|--:|--:|--:|--:|")
    for name, own in rates.items():
        cells = map("{:,.0f} ({:.2f})".format, own, own / rates["In-process"])
        print(f"| {name} | {' | '.join(cells)} |")
    print()
    with served(kb) as url, _connect(url) as http:
        _latencies(http, singles)
        _crowd(url, work, seconds)


def _latencies(http: httpx.Client, singles: list[Pair]) -> None:
    post = _poster(http)
    post([(Mention("a start"), Mention("the start"))])

    def health(_: list[Pair]) -> Any:
        return json.loads(http.get("/health").raise_for_status().content)

    cold = [1000 / rate(post, [[pair]]) for pair in singles]
    post(singles)  # a noun's verbs are loaded only once it is asked about beside a verb
    # In turns. No warm pair was asked before, but its mentions were.
    turns = [
        [1000 / rate(call, [[pair]]) for call in (health, post)]
        for pair in new_pairs(singles, 2 * len(singles))
    ]
    probes, warm = zip(*turns, strict=True)
    print("| Request | Median, ms | 99th percentile, ms | Median ÷ `/health` | Target |")
    print("|---|--:|--:|--:|--:|")
    for name, times, target in (
        ("`/health`", probes, ""),
        ("One warm pair", warm, "at most 3"),
        ("One cold pair", cold, ""),
    ):
        median, worst = np.percentile(times, [50, 99])
        ratio = median / np.median(probes)
        print(f"| {name} | {median:.1f} | {worst:.1f} | {ratio:.1f} | {target} |")
    print()


def _connect(url: str) -> httpx.Client:
    return httpx.Client(base_url=url, trust_env=False, timeout=60)


def _poster(http: httpx.Client, codec: ModuleType = json) -> Call:
    def post(batch: list[Pair]) -> Any:
        reply = http.post("/v1/features", content=codec.dumps(as_json(batch)))
        return codec.loads(reply.raise_for_status().content)

    return post


def _crowd(url: str, work: list[list[Pair]], seconds: float) -> None:
    """Each client sends batches of 1, 10 and 100 pairs in turn, and checks each reply's size."""
    deadline = time.monotonic() + seconds

    def keep_asking(client: int) -> list[tuple[str, float]]:
        outcomes: list[tuple[str, float]] = []
        with _connect(url) as http:
            while (began := time.monotonic()) < deadline:
                turn = client + len(outcomes)
                batch = work[turn % len(work)][-(10 ** (turn % 3)) :]
                try:
                    is_whole = len(_poster(http)(batch)["rows"]) == len(batch)
                    outcome = "ok" if is_whole else "wrong size"
                except httpx.HTTPError as error:
                    outcome = type(error).__name__
                outcomes.append((outcome, 1000 * (time.monotonic() - began)))
        return outcomes

    with ThreadPoolExecutor(CLIENTS) as pool:
        outcomes = [each for some in pool.map(keep_asking, range(CLIENTS)) for each in some]
    errors = Counter(outcome for outcome, _ in outcomes if outcome != "ok")
    median, worst = np.percentile([took for _, took in outcomes], [50, 99])
    print(
        f"{CLIENTS} clients for {seconds:.0f} s: {len(outcomes):,} requests, "
        f"{errors.total()} errors{dict(errors) or ''}; "
        f"median {median:.0f} ms, 99th percentile {worst:.0f} ms"
    )


def from_postgres(kb: str, work: list[list[Pair]]) -> None:
    with PostgresServer(find_binaries(), ["fsync=off"]) as server, open_store(kb) as store:
        url = server.new_database()
        copy(store, url)

        def both_seconds() -> float:
            """Ours, and those of the server's processes that answer us."""
            children = psutil.Process(server.pid).children()
            ours = [child for child in children if "127.0.0.1" in " ".join(child.cmdline())]
            return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in ours)

        rates = {}
        for target in [kb, url] * 2:  # the second round, which counts, finds the disk cached
            with FeatureService(target) as service:
                service.features([("a start", "the start")])
                began = both_seconds()
                by_clock = rate(service.features, work)
                rates[target] = np.array([by_clock, 1000 * len(work) / (both_seconds() - began)])
    print("| Cold batches of 1,000 | Pairs a second | Pairs a CPU-second |\n|---|--:|--:|")
    print("| SQLite | {:,.0f} | {:,.0f} |".format(*rates[kb]))
    print("| PostgreSQL | {:,.0f} | {:,.0f} |".format(*rates[url]))
    print("| PostgreSQL ÷ SQLite | {:.2f} | {:.2f} |".format(*rates[url] / rates[kb]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True, help="a SQLite file")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", choices=["http", "postgres"], default="http")
    parser.add_argument("--batches", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=10, help="for the 32 clients")
    options = parser.parse_args()

    every = batches(documents_of_pairs(options.data, common_nouns=False), 1000)
    work = every[: options.batches]
    singles = [batch[n] for batch in every for n in (0, 500)][: 8 * options.batches]
    if options.only == "http":
        over_http(options.kb, work, singles, options.seconds)
    else:
        from_postgres(options.kb, work)


if __name__ == "__main__":
    main()
