"""Publishing the same staged tables to SQLite and to PostgreSQL, beside a plain executemany.

python -m benchmarks.loading --kb wiki.sqlite   # the tables of a real build
python -m benchmarks.loading --rows 15000000    # generated ones
"""

import argparse
import os
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import create_engine

from kb.manifest import Manifest
from kb.schema import metadata
from kb.store import open_store
from kb.write.publish import describe, publish
from kb.write.staging import Staging
from kb.write.tables import unload
from tests.fixtures.postgres import PostgresServer, find_binaries

PARTS = 16
SENTENCE = "Composers such as Bach and Handel wrote for the organ, the harpsichord and the voice. "


def generate(staging: Staging, rows: int) -> None:
    """Terms, sentences, facts and evidence, in parts that are each sorted but overlap."""
    random = np.random.default_rng(0)
    terms = random.integers(2**63, size=rows // 10)
    words = pa.array(terms % 10**12).cast(pa.string())
    names = {"lemma": words, "spelling": words, "is_name": terms % 2 == 0}
    staging.write("terms", {"id": terms, "count": terms % 100, **names})
    staging.write("origins", {"id": [0], "source": ["generated"], "pattern": ["such_as"]})
    for part in np.array_split(terms, PARTS):
        term = np.repeat(np.sort(part), 4)
        small = random.integers(1, 12, size=len(term))
        key = {"term": term, "relation": np.tile([1, 3, 6, 9], len(part)), "count": small}
        key["other"] = terms[random.zipf(1.2, len(term)) % len(terms)]
        scores = {name: random.random(len(term), np.float32) for name in ("ppmi", "confidence")}
        staging.write("facts", {**key, **scores, "patterns": small})
        sentence = pa.array(term + 1, mask=key["relation"] > 1)
        staging.write("evidence", {**key, "origin": small * 0, "sentence": sentence})
        titles = pa.array(np.sort(part)).cast(pa.string())
        text = pc.binary_join_element_wise(SENTENCE, titles, "")
        staging.write("sentences", {"id": np.sort(part) + 1, "text": text, "document": titles})


def load_plainly(staging: Staging, path: Path) -> None:
    """What one would write first: the schema with its indexes, then executemany."""
    metadata.create_all(create_engine(f"sqlite:///{path}"))
    with closing(sqlite3.connect(path)) as database, database:
        for table in staging.tables:
            for part in staging.parts(table):
                rows = zip(*(column.to_pylist() for column in part.columns), strict=True)
                marks = ",".join("?" * part.num_columns)
                database.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)


def cpu_seconds(server: psutil.Process) -> float:
    """Ours and the server's. A backend is counted once it has ended."""
    time.sleep(0.5)
    times = [process.cpu_times() for process in (server, *server.children())]
    return time.process_time() + sum(sum(each[:4]) for each in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", help="a knowledge base whose tables are loaded")
    parser.add_argument("--rows", type=int, default=2_000_000, help="to generate, without --kb")
    parser.add_argument("--no-plain", action="store_true", help="skip the slow baseline")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        PostgresServer(find_binaries(), settings=()) as server,  # its defaults, with fsync
    ):
        folder = Path(name)
        staging = Staging(folder / "staged")
        if options.kb:
            with open_store(options.kb) as store, store.snapshot() as snapshot:
                unload(snapshot, staging)
        else:
            generate(staging, options.rows)
        rows, url = sum(map(staging.count, staging.tables)), server.new_database()
        steps: dict[str, Callable[[], object]] = {
            "SQLite": lambda: publish(staging, folder / "kb.sqlite"),
            "PostgreSQL": lambda: publish(staging, url),
            "digest and sizes, part of both": lambda: describe(staging, Manifest()),
        }
        if not options.no_plain:
            steps["SQLite, plain executemany"] = lambda: load_plainly(staging, folder / "plain")
        print(f"{rows:,} rows\n\n| Step | Seconds | CPU seconds | Time against SQLite |")
        print("|---|--:|--:|--:|")
        postmaster, seconds = psutil.Process(server.pid), {}
        for step, run in steps.items():
            cpu, start = cpu_seconds(postmaster), time.perf_counter()
            run()
            seconds[step] = time.perf_counter() - start
            cpu = cpu_seconds(postmaster) - cpu
            ratio = seconds[step] / seconds["SQLite"]
            print(f"| {step} | {seconds[step]:.1f} | {cpu:.1f} | {ratio:.2f} |", flush=True)
        [(on_server,)] = server.execute(url, "SELECT pg_database_size(current_database())")
        in_file = os.path.getsize(folder / "kb.sqlite")
        print(f"\nSQLite holds {in_file / 1e6:,.0f} MB, PostgreSQL {on_server / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
