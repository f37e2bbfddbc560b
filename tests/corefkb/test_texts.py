import gzip

import pytest

from extractors.base.errors import InputError
from tests.wikis import to_resolve, xml_dump, xml_page


@pytest.fixture
def read(tmp_path):
    def write_and_read(data, **options):
        (tmp_path / "input").write_bytes(data)
        return to_resolve(tmp_path / "input", **options)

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
        (b'{"text": "One."}\n{"text": "Tw', "ends inside the record at line 2"),
        (b'{"text": "One."}\n{"note": "Two."}', "no text field: .*line 2"),
        (b'<?xml version="1.0"?>\n<mediawiki>', "truncated"),
        (bytes(range(256)), "not text"),
        (b"%PDF-1.7 and so on", "damaged PDF"),
    ],
)
def test_bad_input_is_refused_with_its_place(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (b"id,text\n1,Helen  left.[1]\n2,She came.\n", {}),
        (b'{"id": 1, "content": "Helen  left.[1]"}\n{"id": 2, "body": "She came."}', {}),
        (b'# exported\n{"id": 1, "text": "Helen  left.[1]"}\n{"id": 2, "text": "She came."}', {}),
        (b"id;review\n1;Helen  left.[1]\n2;She came.\n", {"text_column": "review"}),
        (
            b'{"id": 1, "text": "Helen  left.[1]"}\noops\n{"id": 2, "text": "She came."}',
            {"max_bad_share": 0.5},
        ),
    ],
)
def test_what_a_build_reads_is_resolved_untidied(read, data, options):
    found = [(each.id, each.content) for each in read(data, **options)]
    assert found == [("1", "Helen  left.[1]"), ("2", "She came.")]


def test_a_record_without_an_id_is_named_by_its_line(read, tmp_path):
    first, second = read(b'{"text": ""}\n\n{"text": "Two."}')
    assert (first.content, second.id) == ("", f"{tmp_path / 'input'}:3")


def test_markup_is_not_taken_for_prose(read):
    page = b"<html><script>var it;</script><p>Helen <b>left</b>.</p><p>She came.</p>"
    assert [each.content for each in read(page)] == ["Helen left.\n\nShe came."]
    dump = xml_dump(xml_page("Otter", "An [[otter]] swims.")).encode()
    assert [each.content for each in read(dump)] == ["An otter swims."]
