"""Parquet files with a text column."""

from collections.abc import Iterator

from extractors.base.errors import InputError
from pipelines.readers.input_file import TOO_LARGE, InputFile
from pipelines.readers.options import MAX_RECORD_CHARACTERS, ReadOptions
from pipelines.readers.records import Fields, Record, no_text_column
from pipelines.readers.tally import Tally

BINARY = True
_BATCH_ROWS = 256


def recognises(file: InputFile, options: ReadOptions) -> bool:
    return file.head_bytes.startswith(b"PAR1\x15")


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with file.random_access() as stream:
        try:
            table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            names = table.schema_arrow.names
            fields = Fields(file, names, options)
            if fields.text is None:
                raise no_text_column(file, names, options)
            batches = table.iter_batches(_BATCH_ROWS, columns=fields.used, use_threads=False)
            for number, row in enumerate((r for batch in batches for r in batch.to_pylist()), 1):
                place, text = f"{file.name}, row {number}", row[fields.text]
                if isinstance(text, str | bytes) and len(text) > MAX_RECORD_CHARACTERS:
                    tally.reject(TOO_LARGE, place)
                else:
                    yield from fields.documents(row, number, number, tally, place)
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise InputError(
                f"{file.name} is truncated, damaged or not Parquet ({error}). Copy it again."
            ) from None
