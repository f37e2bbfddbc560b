import json

import pytest

from coref_features.resolver import formats
from coref_features.resolver.document import Span
from coref_features.resolver.output import FORMATS, render
from extractors.base.errors import InputError
from tests.support import shared
from tests.wikis import to_resolve

TEXT = "😀 Zoë mended a kite. She flew it."
RAW = {"id": "kite", "text": TEXT, "chains": [[[2, 5], [21, 24]], [[13, 19], [30, 32]]]}
SENTENCES = [["Zoë", "mended", "a", "kite", "."], ["She", "flew", "it", "."]]
WORDS = [word for sentence in SENTENCES for word in sentence]
INCLUSIVE = [[[0, 0], [5, 5]], [[2, 3], [7, 7]]]
EXCLUSIVE = [[[0, 1], [5, 6]], [[2, 4], [7, 8]]]
E2E = {"doc_key": "kite", "sentences": SENTENCES, "clusters": INCLUSIVE}
FASTCOREF = {"doc_key": "kite", "tokens": WORDS, "clusters": INCLUSIVE}
WL_WORDS = {"document_id": "kite", "cased_words": WORDS, "sent_id": [0] * 5 + [1] * 4}
WL = WL_WORDS | {"span_clusters": EXCLUSIVE, "word_clusters": [[0, 5], [3, 7]]}
RIGHT = [["Zoë", "She"], ["a kite", "it"]]
LAYOUTS = [
    RAW,
    E2E,
    FASTCOREF,
    WL,
    WL_WORDS | {"clusters": EXCLUSIVE, "part_id": 0},
    {"doc_key": "kite", "text": TEXT, "tokens": [], "clusters": RAW["chains"]},
    FASTCOREF | {"text": TEXT},
]


def one(record, **options):
    (document,) = formats.parse("\n" + json.dumps(record), "kites", **options)
    return document


def texts(document, chains):
    return [[document.text_of(span) for span in chain] for chain in chains]


@pytest.fixture
def read(tmp_path):
    def write_and_read(record, **options):
        (tmp_path / "input").write_text(json.dumps(record))
        (text,) = to_resolve(tmp_path / "input", **options)
        return text

    return write_and_read


@pytest.mark.parametrize("record", LAYOUTS)
def test_every_layout_gives_the_same_chains_and_sentences(nlp, record):
    found = one(record)
    assert (found.document.id, found.partial) == ("kite", False)
    assert texts(found.document, found.chains) == RIGHT
    parse, chains = formats.parsed(nlp, found)
    assert texts(parse.document, chains) == RIGHT
    assert parse.document.text_of(parse.document.sentences[-1]).startswith("She flew it")


@pytest.mark.parametrize("record", LAYOUTS)
def test_given_mentions_reach_the_resolver_and_every_format_is_written(resolver, read, record):
    text = read(record, given_mentions=True)
    found = resolver.resolve(text.content, id=text.id, mentions=text.mentions)
    assert sorted(m.text for m in found.mentions.values()) == ["She", "Zoë", "a kite", "it"]
    written = {format: "".join(render(format, [(found, text.source)])) for format in FORMATS}
    assert found.chains and all("kite" in output for output in written.values())
    for format in ("json", "conll", "conllu"):
        (again,) = formats.align([one(record)], formats.parse(written[format], "out"))
        assert texts(again.document, again.chains) == found.texts


@pytest.mark.parametrize(
    "layout",
    [
        "{0}\r\n\r\n{0}\r\n",
        "\ufeff{0}\n\ufeff{0}",
        "# exported today\n{0}\n// checked\n{0}\n",
        "[{0},\n{0}]\n",
        "{1}\n{1}\n",
    ],
)
def test_records_may_be_laid_out_as_tools_and_editors_leave_them(layout):
    documents = formats.parse(layout.format(json.dumps(RAW), json.dumps(RAW, indent=2)), "kites")
    assert [texts(found.document, found.chains) for found in documents] == [RIGHT, RIGHT]


def mention(start, end, text):
    return RAW | {"chains": [[[2, 5], {"start": start, "end": end, "text": text}]]}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (mention(25, 28, "She"), 'mention 2 of chain 1, .* "fle".* UTF-8 bytes.*"start": 21,'),
        (mention(34, 36, "it"), 'no span of the text.* UTF-8 bytes.*"start": 30, "end": 32'),
        (mention(22, 25, "She"), 'UTF-16 units.*"start": 21, "end": 24'),
        (mention(21, 23, "She"), 'inclusive.*"end": 24'),
        (mention(15, 18, "She"), 'points at "kit".* edited.*"start": 21, "end": 24'),
        (mention(21, 24, "She") | {"text": TEXT.replace("ë", "e\u0308")}, "Unicode form NFC"),
        (mention(21, 24, "Ann"), 'nowhere has "Ann"'),
        (mention(21, 99, None), "no span of the text's 33 characters"),
        (mention(-3, -1, "it"), "no span of the text"),
        (mention(5, 6, None), "only white space"),
        (mention(True, 5.5, None), "whole numbers"),
        (RAW | {"chains": [[2, 5]]}, "mention 1 of chain 1, 2, needs a start and an end"),
        (RAW | {"chains": {"0": []}}, "should be a list of chains"),
        (RAW | {"partial": "no"}, "true or false"),
        ({"text": TEXT}, 'no "chains"'),
        ({"chains": []}, 'needs a field "text"'),
        (WL_WORDS, 'no "clusters"'),
        (E2E | {"clusters": [[[8, 9]]]}, "9 tokens.* end at the last token"),
        (WL | {"span_clusters": INCLUSIVE}, r"\[0, 0\], .* end just after the last token"),
        (E2E | {"sentences": ["Zoë left."]}, "list of words"),
        (E2E | {"speakers": [["Ann"]]}, "1 entries for 9 words"),
        (E2E | {"subtoken_map": [0]}, "word pieces"),
        (FASTCOREF | {"tokens": ["Zoë", None]}, 'token 1 of "tokens" is null'),
        (WL | {"sent_id": [0]}, "each of the 9 words"),
    ],
)
def test_a_bad_record_is_refused_with_its_line_cause_and_fix(record, message):
    with pytest.raises(InputError, match=f"^kites, line 2: .*{message}"):
        one(record)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{0}\n{0:.30}", "line 2: this is not JSON"),
        ("[{0},\n{0}", "line 2: the array never"),
        ('{0}\n{{"chains": [[], ]}}', "line 2: .*comma"),
        ("```json\n{0}\n```", "line 1: this is a Markdown fence"),
    ],
)
def test_a_file_that_is_not_quite_json_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        formats.parse(text.format(json.dumps(RAW)), "kites")


def test_offsets_may_be_written_as_data_frames_and_spreadsheets_do():
    found = one(RAW | {"chains": [[[2.0, 5.0], {"Start": "21", "End": "24"}]]})
    assert texts(found.document, found.chains) == RIGHT[:1]


def test_partial_is_exposed():
    assert one(RAW | {"partial": True}).partial


def test_predictions_are_taken_only_on_request():
    for record in (
        E2E | {"predicted_clusters": INCLUSIVE[:1]},
        WL_WORDS | {"clusters": EXCLUSIVE, "span_clusters": EXCLUSIVE[:1]},
    ):
        assert [len(one(record, predicted=p).chains) for p in (False, True)] == [2, 1]


def test_speakers_and_parts_are_read_as_from_conll():
    by_sentence = one(E2E | {"speakers": [["-"] * 5, ["Ann"] * 4]}).document
    flat = one(WL | {"speaker": ["_"] * 5 + ["Ann"] * 4, "part_id": 2}).document
    assert by_sentence.speakers == flat.speakers == ("", "Ann")
    assert flat.id == one(WL | {"part_id": 2.0}).document.id == "kite; part 002"


def test_the_parser_finds_sentences_within_each_turn(nlp):
    record = {"tokens": [*WORDS, "Really"], "speakers": ["Ann"] * 9 + ["Bo"], "clusters": []}
    document = formats.parsed(nlp, one(record))[0].document
    assert document.sentences == (Span(0, 5), Span(5, 9), Span(9, 10))
    assert document.speakers == ("Ann", "Ann", "Bo")


def test_tokens_of_white_space_are_dropped():
    found = one({"tokens": ["Zoë", "\n\n", "She", " "], "clusters": [[[0, 1], [2, 2]]]})
    assert texts(found.document, found.chains) == [["Zoë", "She"]]


def test_mentions_grow_to_whole_tokens_and_each_span_is_kept_once(nlp):
    text = "Kites fly. Kites fall. They tear."
    pieces, whole = [[0, 4], [23, 26]], [[0, 5], [11, 13], [12, 16]]
    parse, chains = formats.parsed(nlp, one({"text": text, "chains": [pieces, whole]}))
    # The first chain loses "Kite" to the whole word, and is not left as a singleton.
    assert [[parse.document.characters(s) for s in chain] for chain in chains] == [
        [(0, 5), (11, 16)]
    ]


def test_resolve_reads_a_text_whatever_its_other_fields_hold(read):
    assert read(mention(0, 3, "stale") | {"tokens": 9, "sentences": ["a"]}).content == TEXT


def test_given_mentions_need_chains(read):
    assert read(WL_WORDS).content.words == tuple(WORDS)
    with pytest.raises(InputError, match='no "clusters"'):
        read(WL_WORDS, given_mentions=True)


@pytest.mark.parametrize("tool", ["e2e", "fastcoref", "wl-coref"])
def test_the_reference_layouts_are_read(tool):
    (text,) = to_resolve(shared(f"cases/files/tokenised-{tool}.jsonlines"))
    assert len(text.content.words) == 9
