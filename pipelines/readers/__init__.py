"""Users' files in, documents and links out.

    for input in find_inputs(["corpus/", "dumps/*.bz2"]):
        for record in read_records(input, ReadOptions(), tally):
            for document_or_link in clean(record, tally): ...

`read_records` streams one file and is cheap. `clean` does the costly work on wiki pages, and
is a pure function, so it can run wherever the record's shard goes.
"""

from extractors.text.wikitext.page import WikiPage
from pipelines.readers.exclusions import Exclusions, Unreadable
from pipelines.readers.inputs import Input, find_inputs
from pipelines.readers.options import ReadOptions
from pipelines.readers.reading import FORMATS, clean, read_records
from pipelines.readers.records import Record
from pipelines.readers.tables import TableRow, read_table
from pipelines.readers.tally import Tally

__all__ = [
    "FORMATS",
    "Exclusions",
    "Input",
    "ReadOptions",
    "Record",
    "TableRow",
    "Tally",
    "Unreadable",
    "WikiPage",
    "clean",
    "find_inputs",
    "read_records",
    "read_table",
]
