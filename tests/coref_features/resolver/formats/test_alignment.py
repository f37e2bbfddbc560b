import json

import pytest

from coref_features.resolver import formats
from coref_features.resolver.document import Document, Span
from coref_features.resolver.formats import conll
from extractors.base.errors import InputError


def corpus(name, **texts):
    documents = (Document.from_sentences(id, [text.split()]) for id, text in texts.items())
    return formats.parse("".join(conll.write(document, []) for document in documents), name)


KEY = corpus("key", a="She left", b="He came back")


def ids(documents):
    return [found.document.id for found in documents]


def test_documents_pair_by_id_or_else_by_order():
    assert ids(formats.align(KEY, corpus("out", b="He came back", a="She left"))) == ["a", "b"]
    assert ids(formats.align(KEY, corpus("out", y="She left", x="He came back"))) == ["y", "x"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"b": "He went back"}, r"out, line 8: the token is 'went', .* 'came' \(key, line 8\)"),
        ({"b": "He came"}, "out, line 8: document 'b' has 2 tokens, but the key's has 3"),
        ({"b": "He came back home"}, "out, line 10: document 'b' has 4 tokens"),
        ({"b": ""}, "out, line 6: document 'b' has 0 tokens"),
        ({}, "key, line 6: document 'b' is not in out"),
        ({"b": "He came back", "c": "Hi"}, "out, line 12: document 'c' has no counterpart in key"),
    ],
)
def test_a_response_that_differs_is_refused_with_its_line(texts, message):
    with pytest.raises(InputError, match=message):
        formats.align(KEY, corpus("out", a="She left", **texts))


def test_ignoring_words_still_compares_lengths():
    assert ids(formats.align(KEY, corpus("out", a="x y", b="x y z"), words=False)) == ["a", "b"]
    with pytest.raises(InputError, match="line 8"):
        formats.align(KEY, corpus("out", a="x y", b="He came"), words=False)


def test_accents_match_however_they_are_composed():
    assert ids(formats.align(corpus("key", a="Zoë"), corpus("out", a="Zoe\u0308"))) == ["a"]


def raw(text, *chains, name="out"):
    return formats.parse(json.dumps({"text": text, "chains": chains}), name)


def test_e2e_corefs_names_pair_with_conlls_parts():
    parts = corpus("key", **{"a": "Hi", "a; part 001": "Ho"})
    doc_keys = corpus("out", a_1="Ho", a_0="Hi")
    assert ids(formats.align(parts, doc_keys)) == ["a_0", "a_1"]
    assert ids(formats.align(doc_keys, parts)) == ["a; part 001", "a"]


@pytest.mark.parametrize("order", [1, -1])
def test_tokens_are_compared_with_a_text_however_it_is_spaced(order):
    document = Document.from_sentences("a", [["Zoë", "'s", "kite", ",", "hers"]])
    tokens = formats.parse(conll.write(document, [(Span(0, 2), Span(4, 5))]), "key")
    key, response = (tokens, raw("\ufeffZoë's  kite,\r\nhers", [[1, 6], [15, 19]]))[::order]
    comparison = formats.compare(key[0], *formats.align(key, response))
    assert comparison.key == comparison.response and len(comparison.key[0]) == 2


def test_character_spans_must_match_exactly():
    key = raw("Kites fly", [[0, 5]])
    comparison = formats.compare(*key, *raw("Kites fly", [[0, 4]], [[0, 5]], [[0, 6]]))
    assert [chain in comparison.key for chain in comparison.response] == [False, True, False]


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        (KEY[1:], "He  went back", r"character 4\. It has 'went back', .* \(key, line 8\)"),
        (KEY[1:], "He came", "It has nothing more, where the key has 'back'"),
        (raw("He\ncame", name="key"), "He\r\ncame", r"character 2\. It has '\\r\\ncame'"),
        (raw("He came", name="key"), "he came", "--ignore-words"),
    ],
)
def test_a_text_that_differs_is_refused_where_it_does(key, text, message):
    with pytest.raises(InputError, match=f"^out, line 1: .*{message}"):
        formats.align(key, raw(text))
