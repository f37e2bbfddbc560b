"""Text in every format, compression and encoding, and what happens to broken files."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from extractors.base.documents import Document
from extractors.base.errors import InputError
from pipelines.readers import ReadOptions
from pipelines.readers.input_file import HEAD_BYTES, open_file
from pipelines.readers.options import MAX_DOCUMENT_CHARACTERS, MAX_RECORD_CHARACTERS
from tests.wikis import read, texts, xml_dump, xml_page

ARTICLES = {
    "Fauré": 'Fauré was a composer, "the master".\nHe taught.',
    "Otter": "Otters swim; fast.",
}
ROWS = [
    {"id": str(n), "title": title, "text": text} for n, (title, text) in enumerate(ARTICLES.items())
]


def table(delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(
        [ROWS[0].keys(), *(row.values() for row in ROWS)]
    )
    return file.getvalue()


def parquet(rows):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), file)
    return file.getvalue()


FILES = {
    "wikiextractor": "".join(
        '<doc id="{id}" url="?curid={id}" title="{title}">\n{title}\n\n{text}\n</doc>\n'.format(
            **row
        )
        for row in ROWS
    ),
    "xml": xml_dump(
        *(xml_page(title, text.replace("\n", "\n\n")) for title, text in ARTICLES.items())
    ),
    "jsonl": "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS),
    "json array": json.dumps(ROWS, indent=2),
    "csv": table(","),
    "tsv": table("\t"),
    "semicolons": table(";"),
}
COMPRESSORS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="input"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("format", FILES)
def test_the_content_tells_format_and_encoding(saved, format, line_end, encoding):
    items, tally = read(saved(FILES[format].replace("\n", line_end).encode(encoding)))
    assert {item.title: item.text for item in items} == ARTICLES
    assert {item.encyclopedic for item in items} == {format in ("wikiextractor", "xml")}
    assert not tally.dropped


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
class TestCompression:
    def test_several_streams(self, saved, compress):
        data = FILES["xml"].encode()
        assert texts(saved(compress(data[:99]) + compress(data[99:]))) == list(ARTICLES.values())

    def test_parquet(self, saved, compress):
        assert texts(saved(compress(parquet(ROWS)))) == list(ARTICLES.values())

    @pytest.mark.parametrize("words", [10, 100_000])
    def test_truncation(self, saved, compress, words):
        data = compress(" ".join(map(str, range(words))).encode())
        with pytest.raises(InputError, match="input is truncated"):
            read(saved(data[:-6]))

    def test_an_interrupted_stream_is_not_called_damaged(self, compress, monkeypatch):
        class Interrupted(io.BytesIO):
            def read(self, size=-1):
                if self.tell() >= HEAD_BYTES:
                    raise KeyboardInterrupt
                return super().read(size)

        stream = Interrupted(compress(random.Random(0).randbytes(8 * HEAD_BYTES)))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
        with pytest.raises(KeyboardInterrupt), open_file("-") as file:
            file.binary.read()


@pytest.mark.parametrize("format", ["wikiextractor", "xml", "jsonl", "json array"])
def test_a_file_cut_inside_a_record_fails(saved, format):
    with pytest.raises(InputError, match="truncated"):
        read(saved(FILES[format].partition("swim")[0]))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (random.Random(0).randbytes(3000), "a.txt", "binary file"),
        (bytes(100), "a.txt", "binary file"),
        (b"%PDF-1.7\nstream", "a", "PDF"),
        (b"PK\x03\x04 more", "a.csv", "zip"),
        (parquet(ROWS)[:-20], "a", "truncated"),
        (parquet([{"review": "Fine."}]), "a", "'review'.*--text-column"),
        ("id,review\n1,Fine.\n", "a", "'id', 'review'.*--text-column"),
        ("1,Fine.\n2,Good.\n", "a.csv", "--text-column"),
        ('id,text\n1,"Cut in the mid', "a", "truncated"),
        ('{"review": "Fine."}\n', "a", "'review'.*--text-column"),
        ("Not JSON.\nAt all.\n", "a.jsonl", "too many bad records, 2 of 2"),
        ("<?xml version='1.0'?><note>Hello</note>", "a", "is XML"),
        ('<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0"/></svg>', "a", "is XML"),
        (r"{\rtf1\ansi Hello}", "a", "RTF"),
        (
            '<doc id="1" url="https://de.wikipedia.org/wiki?curid=1" title="A">\nEin.\n</doc>',
            "a",
            "'de'",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_refusals_name_the_file_and_the_cause(saved, content, name, message):
    path = saved(content, name)
    with pytest.raises(InputError, match=message) as raised:
        read(path)
    assert str(path) in str(raised.value)


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ('oops\n{"text": "One."}\n{"text": "Two."}\n', "line 1"),
        ('{"text": "One."}\n\n{"text": 7}\n{"text": "Two."}\n', "line 3"),
        ('{"text": "One."}\n' + "[" * 9000 + '\n{"text": "Two."}', "line 2"),
        ('id,text\n1,"One.\n"\n2,Too,many\n3,Two.\n', "line 4"),
        ('<doc id="1">\nOne.\n</doc>\n<doc id="2">\nOpen.\n<doc id="3">\nTwo.\n</doc>', "line 4"),
        (
            xml_dump(
                xml_page("A", "One."), xml_page("B", "?").replace("?", "<b>"), xml_page("C", "Two.")
            ),
            "line 4",
        ),
    ],
    ids=["not json", "not a string", "deep json", "csv", "doc", "xml"],
)
def test_a_malformed_record_is_skipped_and_placed(saved, content, place):
    items, tally = read(saved(content))
    assert [item.text for item in items] == ["One.", "Two."]
    assert tally.malformed == 1
    assert tally.describe()[0].endswith(f"input, {place}")
    with pytest.raises(InputError, match="too many bad records"):
        read(saved(content), max_bad_share=0)


def test_too_many_bad_records_fail_unless_tolerated(saved):
    path = saved('{"text": "One."}\n' * 80 + "oops\n" * 20)
    with pytest.raises(InputError, match=r"20 of 100.*--max-bad-share"):
        read(path)
    assert len(texts(path, max_bad_share=0.2)) == 80


@pytest.mark.parametrize(
    "content",
    [
        "My export\n\nID; Text ;\n;;\n1;One, too.;\n\n2;Two.;\n",
        'sep=,\nid,TEXT\n1, "One, too."\nid,TEXT\n2,Two.',
        "Text\nOne, too.\nTwo.\n",
    ],
)
def test_tables_as_spreadsheets_save_them(saved, content):
    assert texts(saved(content)) == ["One, too.", "Two."]


def test_a_stray_quote_does_not_swallow_later_rows(saved):
    rows = ['"Open and never closed.', "Plain.", '"Weird Al" sings.', "Last."]
    assert texts(saved("text\tid\n" + "".join(f"{row}\t1\n" for row in rows))) == rows


@pytest.mark.parametrize(
    "prose",
    [
        "Contents\nA story.",
        "Provo, Utah\nProvo is a city, in Utah.",
        "We checked the title, text, and images.\nOne, two, three.",
        "{Sic} he said.",
    ],
)
def test_prose_is_not_mistaken_for_a_table(saved, prose):
    assert read(saved(prose, "my_notes.txt"))[0] == [Document("my_notes.txt", "my notes", prose)]


def test_options_settle_what_is_ambiguous(saved):
    path = saved("title~Review\nDvořák~He composed.\n".encode("cp1250"))
    options = {
        "delimiter": "~",
        "text_column": "review",
        "encoding": "cp1250",
        "encyclopedic": True,
    }
    assert read(path, **options)[0] == [Document("input:1", "Dvořák", "He composed.", True)]
    assert texts(saved("id,review\n1,Fine."), format="text") == ["id,review\n1,Fine."]


@pytest.mark.parametrize(
    "option", [{"encoding": "base64"}, {"delimiter": "ab"}, {"max_bad_share": 5}]
)
def test_bad_options(option):
    with pytest.raises(InputError):
        ReadOptions(**option)


def test_wikiextractors_json_is_encyclopedic(saved):
    row = {
        "id": 7,
        "url": "https://en.wikipedia.org/wiki?curid=7",
        "title": "Ox",
        "text": "Ox\n\nIt pulls.",
    }
    assert read(saved(json.dumps(row)))[0] == [Document("7", "Ox", "It pulls.", True)]


def test_nul_and_lone_surrogates_do_not_get_through(saved):
    path = saved(json.dumps(dict.fromkeys(["id", "title", "text"], "a\x00b\udc00")))
    assert read(path)[0] == [Document("ab", "ab", "ab")]


def test_an_accent_far_into_a_windows_file(saved):
    assert texts(saved(b"Plain words. " * 9000 + b"Faur\xe9"))[0].endswith("Fauré")


@pytest.mark.parametrize(
    "wrap", [str, lambda text: json.dumps({"text": text})], ids=["text", "jsonl"]
)
def test_a_long_text_is_cut_between_sentences(saved, wrap):
    text = ("Otters are mammals. " * 60_000).strip()
    items, _ = read(saved(wrap(text)))
    assert " ".join(item.text for item in items) == text
    assert len({item.id for item in items}) == 3
    assert all(len(item.text) <= MAX_DOCUMENT_CHARACTERS and item.text[-1] == "." for item in items)


@pytest.mark.parametrize("format", ["jsonl", "xml", "wikiextractor", "tsv"])
def test_a_record_over_the_limit_is_skipped(saved, format):
    giant = "x" * (MAX_RECORD_CHARACTERS + 600_000)
    items, tally = read(saved(FILES[format].replace("Otters swim; fast.", giant)))
    assert [item.title for item in items] == ["Fauré"]
    assert "over the limit" in "".join(tally.dropped)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (
            "NESTLÉ’s plant.\n\n“Strauß”.\n\nZoë".encode("cp1252"),
            'NESTLÉ\'s plant.\n"Strauß".\nZoë',
        ),
        ("Fauré – a café.\n\n".encode() + "Zoë".encode("cp1252"), "Fauré – a café.\nZoë"),
        (b"Plain words.\n\n" * 30_000 + b"Faur\xe9", "Plain words.\n" * 30_000 + "Fauré"),
    ],
    ids=["also valid UTF-8 in places", "two files joined", "in a later block"],
)
def test_windows_1252(saved, data, text):
    assert texts(saved(data)) == [text]


def test_a_hyphen_at_a_line_end_goes_unless_it_joins_two_words(saved):
    wrapped = (
        "The orchestra bought several new instru-\nments from a maker who is well-\nknown here."
    )
    assert texts(saved(wrapped)) == [
        "The orchestra bought several new instruments from a maker who is well-known here."
    ]


def test_of_two_likely_columns_the_text_is_the_one_with_prose(saved):
    assert texts(saved("document,sentence\ndoc1,Otters swim.\ndoc1,Yes.\n")) == [
        "Otters swim.",
        "Yes.",
    ]
    assert texts(saved("document,sentence\nOtters swim.,1\n")) == ["Otters swim."]


@pytest.mark.parametrize("mark", ["\t", ","])
def test_two_stray_quotes_do_not_make_one_cell_of_the_rows_between(saved, mark):
    rows = ['"Otters swim.', "Oaks grow.", 'It is 12"', "Last."]
    table = f"id{mark}text\n" + "".join(f"{n}{mark}{row}\n" for n, row in enumerate(rows))
    assert texts(saved(table)) == rows
    assert texts(saved(f'id{mark}text\n1{mark}"One.\nTwo, three."\n')) == ["One.\nTwo, three."]
