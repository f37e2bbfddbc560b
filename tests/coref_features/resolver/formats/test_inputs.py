import gzip

import pytest

from coref_features.resolver.formats.inputs import read_input
from extractors.base.errors import InputError


@pytest.fixture
def read(tmp_path):
    def write_and_read(data, encoding=None):
        (tmp_path / "input").write_bytes(data)
        return read_input(str(tmp_path / "input"), encoding)

    return write_and_read


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("\ufeffZoë left.\r\n".encode(), "\ufeffZoë left.\r\n"),
        ("Zoë left.".encode("utf-16"), "Zoë left."),
        ("“Zoë” left.".encode("cp1252"), "“Zoë” left."),
        (gzip.compress(b"Helen left."), "Helen left."),
        (b"{braces} are text", "{braces} are text"),
        (b"", ""),
    ],
)
def test_plain_text_is_kept_as_python_reads_it(read, data, text):
    assert [each.content for each in read(data)] == [text]


@pytest.mark.parametrize(
    "data",
    [
        b'{"id": 7, "text": "One."}\r\n\r\n{"text": "Two."}\r\n',
        b'{"ID": 7, "Text": "One."}\n{"TEXT": "Two."}',
        b'[\n {"id": 7, "text": "One."},\n {"text": "Two."}\n]',
    ],
)
def test_json_gives_a_document_for_each_record(read, data):
    first, second = read(data)
    assert (first.id, first.content, second.content) == ("7", "One.", "Two.")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"text": "One."}\n{"text": "Tw', "line 2: this is not JSON"),
        (b'{"text": "One."}\n{"body": "Two."}', 'line 2: it needs a field "text"'),
        (b'<?xml version="1.0"?>\n<mediawiki>', "corefkb text"),
        (bytes(range(256)), "is not text"),
        (b"%PDF-1.7 and so on", "is not text"),
    ],
)
def test_bad_input_is_refused_with_its_place(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_a_table_is_not_resolved_as_one_text(tmp_path):
    (tmp_path / "rows.csv").write_text("id,text\n1,Helen left.\n2,She came.\n")
    with pytest.raises(InputError, match=r"corefkb text .*rows\.csv"):
        read_input(str(tmp_path / "rows.csv"))
