import pytest

from coref_features.resolver import formats
from coref_features.resolver.document import Document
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
