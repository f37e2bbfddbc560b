import bz2
import gzip
import lzma

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from coref_features.resolver import formats
from coref_features.resolver.document import Document, Link, Span
from coref_features.resolver.formats import conll, corefud
from extractors.base.errors import InputError
from tests.support import shared

CONLL = """\
#begin document (tale); part 001
tale 1 0 Helen NNP * - - - Ann * (0|(1)
tale 1 1 's    POS * - - - Ann * -
tale 1 2 shop  NN  * - - - Ann * 0)

tale 1 0 She   PRP * - - - Bob * (1)
tale 1 1 left  VBD * - - - Bob * -

#end document
"""
CONLLU = """\
# newdoc id = tale
# global.Entity = eid-etype-head-other
# speaker = Ann
1-2|Helen's|_
1|Helen|Entity=(e0-place-3(e1-person-1)
2|'s|_
3|shop|Entity=e0);SpaceAfter=No

1|She|Entity=(e1-person-1)
1.1|has|Entity=(e1-person-1)
2|locked|_
3|doors|Bridge=e0<e2:part;Entity=(e2-object-1)
"""
CONLLU = "".join(
    line.replace("|", "\t", 1).replace("|", "\t_" * 7 + "\t").replace(";", "|")
    for line in CONLLU.splitlines(keepends=True)
)
CHAINS = (((0, 3),), ((0, 1), (3, 4)))


def one(text):
    (document,) = formats.parse(text, "tale.txt")
    return document


def test_conll_gives_words_sentences_speakers_and_chains():
    found = one(CONLL)
    assert found.document == Document.from_sentences(
        "tale; part 001", [["Helen", "'s", "shop"], ["She", "left"]], ["Ann", "Bob"]
    )
    assert found.chains == CHAINS


def test_corefud_skips_ranges_and_empty_nodes_and_reads_bridges():
    found = one(CONLLU)
    assert found.document == Document.from_sentences(
        "tale", [["Helen", "'s", "shop"], ["She", "locked", "doors"]], ["Ann", ""]
    )
    assert found.chains == (*CHAINS, ((5, 6),))
    assert [(b.anaphor, b.anchor) for b in found.bridges] == [((5, 6), ((0, 3),))]


def test_a_discontinuous_mention_covers_its_pieces():
    text = CONLLU.replace("(e0-place-3", "(e0[1/2]-place-1)").replace("=e0)", "=(e0[2/2]-place-1)")
    assert one(text).chains[:2] == CHAINS[::-1]


def test_the_entity_id_may_be_any_declared_field():
    text = "# global.Entity = etype-GRP\n1\tHi" + "\t_" * 7 + "\tEntity=(person-7\n"
    assert one(text + "2\tyou" + "\t_" * 7 + "\tEntity=7)\n").chains == (((0, 2),),)


def test_litbanks_last_column_may_be_empty():
    text = "#begin document (b); part 0\nb\t0\t0\tNew York\t_\t(3)\nb\t0\t1\t7\t_\t\n#end document"
    assert (one(text).document.words, one(text).chains) == (("New York", "7"), (((0, 1),),))


@pytest.mark.parametrize("text", [CONLL, CONLLU])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
        lambda text: (
            zstandard.compress(text[:50].encode()) + zstandard.compress(text[50:].encode())
        ),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", " \n").encode("utf-16"),
    ],
)
def test_however_a_file_is_saved_it_reads_the_same(tmp_path, text, save):
    (tmp_path / "any").write_bytes(save(text))
    (found,) = formats.read(tmp_path / "any")
    assert (found.document, found.chains) == (one(text).document, one(text).chains)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLL.replace("* 0)", "* -"), "line 2: a mention of entity 0 opens but never closes"),
        (CONLL.replace("(0|", ""), "line 4: a mention of entity 0 closes but never opened"),
        (CONLL.replace("Bob * (1)", "Bob * (x)"), r"line 6: the last column is '\(x\)'"),
        (CONLL.replace("POS * - - - Ann *", ""), "line 3: found 5 of 12 columns"),
        (CONLL.replace("#end document", ""), "line 7: the file ends inside"),
        (CONLL.replace("#end document", CONLL), "line 9: a document begins inside another"),
        (CONLL.partition("\n")[2], "line 1: this is outside any document"),
        (CONLLU.replace("locked\t_", "locked"), "line 11: CoNLL-U has 10 columns"),
        (CONLLU.replace("\n\n", "\n"), "line 8: expected word 4"),
        (CONLLU.replace("2\tlocked", "two\tlocked"), "line 11: the first column is 'two'"),
        (CONLLU.replace("Entity=e0)", "Entity=e0"), "line 7: cannot read Entity=e0"),
        (CONLLU.replace("Entity=e0)|", ""), "line 5: a mention of entity e0 opens"),
        ("\nHelen left.", "line 2: this is neither"),
        (" \n", "is empty"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"tale.txt,? {message}"):
        formats.parse(text, "tale.txt")


def test_a_missing_or_truncated_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent"):
        formats.read(tmp_path / "absent")
    (tmp_path / "cut").write_bytes(gzip.compress(CONLL.encode())[:-9])
    with pytest.raises(InputError, match="cut is cut short"):
        formats.read(tmp_path / "cut")


@pytest.mark.parametrize("prose", ["", "Helen left.", "# A heading\n\n1 egg\n", "1\tone\ttwo"])
def test_prose_is_not_taken_for_a_corpus(prose):
    assert formats.detect(prose) is None


def test_writing_conll_changes_only_the_last_column():
    found = one(CONLL)
    written = conll.write(found.document, [(Span(2, 3), Span(3, 5))], found.source)
    before, after = ([line.rpartition(" ") for line in t.splitlines()] for t in (CONLL, written))
    assert [line[0] for line in before] == [line[0] for line in after]
    assert [line[2] for line in after if line[0].startswith("tale")] == [
        "-",
        "-",
        "(0)",
        "(0",
        "0)",
    ]


def test_writing_corefud_replaces_the_gold_and_keeps_the_rest():
    found = one(CONLLU)
    shop, doors = Span(2, 3), Span(5, 6)
    bridge = Link(doors, shop, relation="part")
    written = corefud.write(found.document, [(shop,), (doors,)], found.source, bridges=[bridge])
    assert "Entity=(e1--1)|SpaceAfter=No" in written and "1-2\tHelen's" in written
    assert "Bridge=e1<e2:part|Entity=(e2--1)" in written and "person" not in written
    assert one(written).chains == ((shop,), (doors,))


@st.composite
def chains(draw):
    """Mentions may nest, and may cross those of another chain."""
    spans = draw(st.sets(st.tuples(st.integers(0, 5), st.integers(1, 4)), max_size=9))
    found = [[], [], []]
    for start, length in sorted(spans):
        span, chain = Span(start, start + length), draw(st.sampled_from(found))
        if not any(other.start < span.start < other.end - 1 < span.end - 1 for other in chain):
            chain.append(span)
    return sorted(tuple(chain) for chain in found if chain)


@pytest.mark.parametrize("writer", [conll, corefud])
@given(chains=chains())
def test_what_is_written_reads_back(writer, chains):
    words = ["#", "a b", "_", "-", "(1)", "é", "|", "0", "😀"]
    document = Document.from_sentences("a (b); part 002", [words], ["Ann"])
    found = one(writer.write(document, chains))
    assert (found.document, sorted(found.chains)) == (document, chains)


@pytest.mark.parametrize(
    ("name", "documents", "words", "bridges"),
    [
        ("ontogum-dev.conllu.gz", 30, 28_119, 0),
        ("gum-dev.conllu.gz", 30, 28_119, 232),
        ("litbank-dev.conll.gz", 10, 20_438, 0),
        ("winobias/dev_type1_anti_stereotype.v4_auto_conll.gz", 396, 5_511, 0),
    ],
)
def test_real_corpora_survive_both_writers(name, documents, words, bridges):
    corpus = formats.read(shared(f"data/coref/{name}"))
    assert len(corpus) == documents
    assert sum(len(found.document.words) for found in corpus) == words
    assert sum(len(found.bridges) for found in corpus) == bridges
    for found in corpus[:5]:
        for writer in (conll, corefud):
            again = one(writer.write(found.document, found.chains, found.source))
            assert again.document.words == found.document.words
            assert sorted(again.chains) == sorted(found.chains)
