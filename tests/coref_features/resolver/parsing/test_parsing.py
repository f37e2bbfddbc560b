import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_features.resolver.document import Document, Link, Span, chains_from_links
from coref_features.resolver.parsing import parser
from extractors.base.errors import InputError

AWKWARD = ["Helen", "she", "😀", "\r\n", "\n\n", " ", "\ufeff", "\x00", "\ud800", ".", '"', "\xa0"]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(AWKWARD), max_size=12).map("".join))
def test_tokens_cover_all_visible_text_in_order(nlp, text):
    document = parser.parse_text(nlp, text).document
    visible = "".join(c for c in text if not c.isspace() and c not in "\ufeff\x00")
    assert "".join(document.words) == visible
    assert [i for s in document.sentences for i in range(*s)] == list(range(len(document.words)))


def test_a_long_text_is_cut_between_sentences(nlp, monkeypatch):
    monkeypatch.setattr(parser, "_PIECE_CHARACTERS", 60)
    parsed = parser.parse_text(nlp, "Helen sold her old boat. " * 6)
    assert [parsed.document.text_of(s) for s in parsed.document.sentences] == [
        "Helen sold her old boat."
    ] * 6
    assert {token.head.text for token in parsed.tokens if token.text == "Helen"} == {"sold"}


def test_a_blank_line_ends_a_sentence_and_a_wrapped_line_does_not(nlp):
    document = parser.parse_text(nlp, "The Boat\r\n\r\nHelen sold her\r\nold boat.").document
    assert [document.text_of(s) for s in document.sentences] == [
        "The Boat",
        "Helen sold her\r\nold boat.",
    ]


def test_given_tokens_and_sentence_breaks_are_kept(nlp):
    document = Document.from_sentences("d", [["New York", "is"], ["big", ".", "It", "is", "."]])
    tokens = parser.parse_document(nlp, document).tokens
    assert [(t.text, t.sentence) for t in tokens[:3]] == [("New York", 0), ("is", 0), ("big", 1)]
    assert all(t.head is None or t.head.sentence == t.sentence for t in tokens)


def test_quotations_are_numbered_and_an_unclosed_one_is_ignored(nlp):
    tokens = parser.parse_text(nlp, '"Go," he said. “Stay,” she said. "Why').tokens
    quoted = {token.text: token.quotation for token in tokens if token.text.isalpha()}
    assert quoted == {"Go": 1, "he": 0, "said": 0, "Stay": 2, "she": 0, "Why": 0}


def test_a_doc_without_a_parse_is_refused(nlp):
    with pytest.raises(InputError, match="no tags or no dependency parse"):
        parser.from_spacy(nlp.make_doc("Helen left."))


def test_links_that_share_a_mention_make_one_chain():
    a, b, c, d, e, f = (Span(n, n + 1) for n in range(6))
    links = [Link(f, e), Link(d, b), Link(c, a), Link(d, c)]
    assert chains_from_links(links) == ((a, b, c, d), (e, f))


def test_many_documents_parse_as_each_does_alone(nlp, monkeypatch):
    monkeypatch.setattr(parser, "_PIECE_CHARACTERS", 60)
    monkeypatch.setattr(parser, "_BATCH_CHARACTERS", 120)
    words = ["Tomas", "left", ".", "He", "was", "tired", "."]
    contents = [
        "Helen met Tomas in Oslo.",
        "",
        Document.from_sentences("2", [words[:3], words[3:]]),
        parser.UnsegmentedDocument.from_sentences("3", [words]),
        "Helen sold her old boat. " * 6,
        " ",
    ]
    items = [(str(number), content) for number, content in enumerate(contents)]

    def described(parsed):
        return parsed.document, [(t.tag, t.dep, t.entity, t.left, t.right) for t in parsed.tokens]

    alone = [described(*parser.parse_many(nlp, [item])) for item in items]
    assert list(map(described, parser.parse_many(nlp, items))) == alone
    assert alone[2][0].sentences == alone[3][0].sentences

    remaining = iter(items * 3)
    next(parser.parse_many(nlp, remaining))
    assert len(list(remaining)) > len(items)


def test_long_unsegmented_tokens_are_cut_between_sentences(nlp, monkeypatch):
    monkeypatch.setattr(parser, "_PIECE_TOKENS", 8)
    words = ["Helen", "sold", "her", "old", "boat", "."]
    document = parser.UnsegmentedDocument.from_sentences("d", [words * 5])
    sentences = parser.parse_document(nlp, document).document.sentences
    assert sentences == tuple(Span(start, start + 6) for start in range(0, 30, 6))


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \n\n", "\u2029"])
def test_a_paragraph_is_parsed_as_it_would_be_without_its_heading(nlp, gap):
    paragraph = "Nora Vance (12 March 1931 – 4 May 2001) was a Canadian politician. She farmed."
    alone, headed = (parser.parse_text(nlp, t) for t in (paragraph, f"Nora Vance{gap}{paragraph}"))
    assert len(headed.document.sentences) == 3
    assert [(t.tag, t.dep) for t in headed.tokens[2:]] == [(t.tag, t.dep) for t in alone.tokens]
