"""`corefkb export`."""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from corefkb.cli import output
from corefkb.cli.options import ConfidenceOption, Format, KbOption, LayerOption, SourceOption
from corefkb.cli.output import note
from extractors.base.errors import InputError


class ExportFormat(StrEnum):
    GENDER = "gender"
    WORDLISTS = "wordlists"
    HYPERNYMYSUITE = "hypernymysuite"
    WORD2VEC = "word2vec"
    PARQUET = "parquet"
    JSONL = "jsonl"
    CSV = "csv"
    STARTER = "starter"


def export(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="OUTPUT", help="A file or a folder, by the format. `-` is standard output."
        ),
    ],
    format: Annotated[
        ExportFormat,
        typer.Option(case_sensitive=False, metavar="FORMAT", help="One of those listed above."),
    ],
    kb: KbOption = None,
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this table, for parquet, jsonl and csv. Repeat it for several.",
            rich_help_panel="Filters",
        ),
    ] = None,
    source: SourceOption = None,
    layer: LayerOption = None,
    min_confidence: ConfidenceOption = 0.0,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that are no earlier export.")
    ] = False,
) -> None:
    """Write the knowledge in a format that other tools read, with its credits beside it.

    - `gender`: Bergsma and Lin's gender.data, for CoreNLP and Berkeley
    - `wordlists`: a folder of CoreNLP's and cort's animacy, gender and number lists
    - `hypernymysuite`: hyponym, hypernym and count
    - `word2vec`: vectors that gensim loads; binary if the name has .bin
    - `parquet`, `jsonl`, `csv`: a folder with a file for each table
    - `starter`: the packed knowledge base that ships inside corefkb

    A single file is compressed if its name ends in .gz. A stack is written whole, unless
    --layer names one layer.

    Examples:

        corefkb export gender.data.gz --format gender
        corefkb export tables --format parquet --kb wiki.sqlite
        corefkb export - --format jsonl --table facts --min-confidence 0.9
    """
    from kb import exports
    from kb.databases.sqlite import is_knowledge_base_file
    from kb.read.records import Filter
    from kb.store import open_store

    exporter, to_stream = exports.EXPORTERS[format], str(path) == "-"
    if to_stream and exporter.to_folder and len(table or ()) != 1:
        hint = "" if format is ExportFormat.WORDLISTS else ", or pick one file with --table"
        raise InputError(f"the format {format} writes several files. Name a folder{hint}.")
    if is_knowledge_base_file(path):
        raise InputError(f"{path} is a knowledge base, which --kb names. OUTPUT is what to write.")
    with tempfile.TemporaryDirectory(prefix="corefkb-") as folder:
        path = Path(folder, "export") if to_stream else path
        with open_store(kb) as store, store.stack() as stack, output.working() as say:
            say(f"Exporting as {format}")
            keep = Filter(min_confidence, source or (), layer or ())
            request = exports.ExportRequest.of(stack, keep, table or ())
            sizes = exports.export(request, format, path, force=force)
        notice = exports.credits_path(format, path)
        if to_stream:
            with (path / next(iter(sizes)) if exporter.to_folder else path).open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
            note(notice.read_text(encoding="utf-8").rstrip())
            return
    _print_sizes(sizes, exporter.unit)
    size = f" ({path.stat().st_size / 1e6:,.2f} MB)" if path.is_file() else ""
    note(f"Wrote {path}{size}. Its credits are in {notice}.")


def _print_sizes(sizes: Mapping[str, int], unit: str) -> None:
    """A line a file; or for a packed file, a line a table, with its largest columns."""
    parts: dict[str, Counter[str]] = {}
    for name, size in sizes.items():
        whole, _, part = name.partition("/")
        parts.setdefault(whole, Counter())[part] = size
    rows = [
        {"part": whole, unit: sum(within.values())}
        | {"largest": [f"{part} {size:,}" for part, size in within.most_common(4) if part]}
        for whole, within in parts.items()
    ]
    largest = ["largest"] if any(row["largest"] for row in rows) else []
    output.print_rows(rows, ("part", unit, *largest), Format.TABLE)
