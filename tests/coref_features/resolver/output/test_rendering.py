import json
from html.parser import HTMLParser

import pytest

from coref_features.resolver import formats
from coref_features.resolver.document import Document, Link, Reason, ResolvedDocument, Span
from coref_features.resolver.output import FORMATS, render
from coref_features.resolver.parsing.parser import Row, assemble
from extractors.base.errors import InputError

MARKUP = "<script>alert(1)</script>"


def resolution(sentences, chains, id="tale", **more):
    document = Document.from_sentences(id, [sentence.split(" ") for sentence in sentences])
    rows = [Row(word, "NN", "ROOT", i, "", False) for i, word in enumerate(document.words)]
    spans = tuple(tuple(Span(*span) for span in chain) for chain in chains)
    return ResolvedDocument(assemble(document, rows), spans, **more)


def rendered(format, *resolutions, **options):
    return "".join(render(format, [(found, None) for found in resolutions], **options))


TALE = resolution(
    ["😀 Bach saw his flat", "The kitchen pleased the composer"],
    [[(1, 2), (3, 4), (8, 10)]],
    links=(Link(Span(8, 10), Span(1, 2), 0.9, reasons=(Reason("is a", 1.5, (MARKUP,)),)),),
    bridges=(Link(Span(5, 7), Span(3, 5), 0.5, "part"),),
)


def test_json_is_a_line_a_document_with_character_offsets():
    first, second = map(json.loads, rendered("json", TALE, resolution([], [])).splitlines())
    assert first["chains"][0][0] == {"start": 2, "end": 6, "text": "Bach"}
    assert first["bridges"][0]["relation"] == "part" and "links" not in first
    assert second == {"id": "tale", "text": "", "chains": [], "entities": []}
    assert first["entities"] == [{"name": "Bach"}]


def test_json_explains_on_request():
    (link,) = json.loads(rendered("json", TALE, explain=True))["links"]
    assert link["reasons"] == [{"statement": "is a", "weight": 1.5, "evidence": [MARKUP]}]


def test_json_stays_on_one_line_that_any_encoding_holds():
    line = rendered("json", resolution(["a\u2028\ud800 b"], [[(0, 1), (1, 2)]]))
    assert len(line.encode().decode().splitlines()) == 1
    assert json.loads(line)["chains"][0][0]["text"] == "a\u2028\ud800"


def test_the_terminal_view_needs_no_colour():
    shown = rendered("chains", TALE, explain=True)
    assert "😀 [Bach]1 saw [his]1 flat" in shown and "\x1b" not in shown
    assert "the composer → Bach (0.90)\n       +1.50 is a\n" in shown
    assert "The kitchen → his flat (part, 0.50)" in shown
    assert "\x1b[38;5;33mBach\x1b[0m" in rendered("chains", TALE, colour=True)


def test_crossing_mentions_are_closed_and_opened_again():
    assert "[a [b]2]1[ c]2" in rendered("chains", resolution(["a b c"], [[(0, 2)], [(1, 3)]]))


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_lets_the_text_steer_a_terminal(format):
    found = resolution(["\x1b[2J \x9bb \u202ec"], [[(0, 1), (1, 3)]], id="\x1b]0;title")
    assert not set(rendered(format, found, terminal=True)) & set("\x1b\x9b\u202e")


def test_html_keeps_text_as_text_and_fetches_nothing():
    found = resolution([f'{MARKUP} "&amp;" <img>'], [[(0, 2), (2, 3)]], id="</h1><img>")
    tags, text = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = text.append
    parser.feed(rendered("html", found, TALE))
    names = [tag for tag, _ in tags]
    assert names.count("script") == 1 and "img" not in names
    assert not any({"src", "href"} & attributes.keys() for _, attributes in tags)
    assert found.document.text in "".join(text) and MARKUP in text
    ids = [attributes["id"] for _, attributes in tags if "id" in attributes]
    assert sorted(ids) == sorted(a["data-entry"] for _, a in tags if "data-entry" in a)


def test_corefud_carries_bridges_and_never_reuses_an_entity_id():
    written = rendered("conllu", TALE, TALE)
    assert written.count("(e1-") == 3 and written.count("(e4-") == 3
    for found in formats.parse(written, "out"):
        assert [(b.anaphor, b.anchor) for b in found.bridges] == [((5, 7), ((3, 5),))]


def test_conll_from_corefud_keeps_the_tokens_and_puts_chains_last():
    (source,) = formats.parse(rendered("conllu", TALE), "in")
    lines = "".join(render("conll", [(TALE, source.source)])).splitlines()
    rows = [line.split("\t") for line in lines if "\t" in line]
    assert tuple(row[3] for row in rows) == TALE.document.words
    assert [row[-1] for row in rows] == ["-", "(0)", "-", "(0)", "-", "-", "-", "-", "(0", "0)"]


def test_an_unknown_format_lists_the_known():
    with pytest.raises(InputError, match="json, conll"):
        rendered("pdf", TALE)


def conllu_row(number, word):
    return "\t".join([number, word, *"_" * 8])


def test_corefud_is_written_as_its_scorer_reads_it():
    rows = [conllu_row(*each) for each in [("1", "the"), ("1.1", "_"), ("2", "flat"), ("3", "it")]]
    (given,) = formats.parse("\n".join(["# newdoc id =  my  tale", *rows, ""]), "key")
    found = resolution(["the flat it"], [[(0, 2), (2, 3)]])
    written = "".join(
        render("conllu", [(resolution([], [], "empty"), None), (found, given.source)])
    )
    assert written.startswith("# newdoc id =  my  tale\n")
    assert "Entity=(e1--3\n" in written  # the head is the third node
    assert "# newdoc id = empty" in written
