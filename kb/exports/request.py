"""What every exporter is given."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple, cast

from kb.databases.base import Snapshot
from kb.databases.queries import SqlKnowledge
from kb.inspection.facts import check_sources
from kb.read.records import Filter


class ExportRequest(NamedTuple):
    snapshot: Snapshot
    keep: Filter
    tables: Sequence[str]  # none means all

    def queries(self) -> SqlKnowledge:
        """For exporters that filter facts. It refuses a source that the build lacks."""
        queries = SqlKnowledge(self.snapshot.connection, self.snapshot.manifest)
        check_sources(queries, self.keep)
        return queries


def create(path: Path) -> IO[bytes]:
    """Compressed if the name ends in .gz, as the tools that read these files expect."""
    if path.suffix == ".gz":
        return cast(IO[bytes], gzip.GzipFile(path, "wb", compresslevel=6, mtime=0))
    return path.open("wb")
