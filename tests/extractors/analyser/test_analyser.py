from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.analyser import analyse, singular
from extractors.analyser.analysis import TAGS, Determiner
from extractors.analyser.model import SHIPPED, load_model
from extractors.analyser.tagger import HIDDEN_LIMIT, VECTOR_LIMIT
from extractors.analyser.tokens import MAX_SENTENCE_CHARACTERS, MAX_SENTENCE_TOKENS
from extractors.base.documents import Document
from extractors.registry import observe


def of(*texts):
    return analyse([Document(str(n), "", text) for n, text in enumerate(texts)])


def tokens(analysis):
    return [analysis.words[word] for word in analysis.word]


def terms(analysis):
    """Names are marked with a caret."""
    lexicon = analysis.lexicon
    return ["^" * lexicon.is_name[term] + lexicon.spellings[term] for term in analysis.phrases.term]


def everything(analysis):
    lemmas = [analysis.lexicon.spellings[lemma] for lemma in analysis.lemma]
    found = tokens(analysis), analysis.tag.tolist(), lemmas, list(analysis.sentences)
    return *found, terms(analysis), analysis.phrases.determiner.tolist()


@pytest.mark.parametrize(
    "spaced",
    [
        ("(Bach's), they don't", "( Bach 's ) , they do n't"),
        ("a well-known U.S.-based AT&T unit", "a well-known U.S.-based AT&T unit"),
        ("$1,200.50 or 12% at 10:30.", "$ 1,200.50 or 12 % at 10:30 ."),
        ("O'Neill said...no—never", "O'Neill said ... no — never"),
        ("see https://example.org/a?b=1.", "see https://example.org/a?b=1 ."),
        ("the dogs' bowls, e.g. these", "the dogs ' bowls , e.g. these"),
    ],
)
def test_tokens(spaced):
    text, expected = spaced
    assert tokens(of(text)) == expected.split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. S. Lee of St. Louis came.", "Did she stay?", "No."],
        ["He moved to the U.S.", "The U.S. Army took him."],
        ['She said "Go."', "(He went.)", "1990 was long ago."],
        ["Symphony No. 5 cost approx. 3.5 million, e.g. Bach."],
    ],
)
def test_sentences(sentences):
    assert of(" ".join(sentences)).sentences == sentences


def test_sentences_know_their_document_and_paragraph():
    analysis = of("One came. Two came\n\nThree came.", "", "Four came.")
    assert analysis.sentence_document.tolist() == [0, 0, 0, 2]
    assert analysis.sentence_opens_paragraph.tolist() == [True, False, True, True]


@pytest.mark.parametrize("long", ["a " * MAX_SENTENCE_TOKENS, "a" * MAX_SENTENCE_CHARACTERS])
def test_an_overlong_sentence_is_dropped_and_counted(long):
    analysis = of(f"Dogs bark. Then {long} end. Cats purr.")
    assert analysis.overlong_sentences == 1
    assert everything(analysis) == everything(of("Dogs bark. Cats purr."))


@pytest.mark.parametrize("unit", ["a.", "a-", "'", "www.", "1,", "A.b", ".", "Aa of "])
def test_an_endless_run_of_one_mark_is_survived(unit):
    assert of(unit * (300_000 // len(unit))).overlong_sentences == 1


def test_tags():
    analysis = of('The old man\'s dogs were quickly fed "raw" meat.')
    expected = "DT JJ NN POS NNS VBD RB VBN `` JJ '' NN ."
    assert [TAGS[tag] for tag in analysis.tag] == expected.split()


def test_lemmas():
    analysis = of("The women were carrying larger boxes and didn't stop making CDs.")
    expected = "the woman be carry large box and do not stop make CD ."
    assert everything(analysis)[2] == expected.split()


@pytest.mark.parametrize(
    "pair",
    [
        "mice:mouse",
        "cherries:cherry",
        "movies:movie",
        "wolves:wolf",
        "geese:goose",
        "amoebae:amoeba",
        "firemen:fireman",
        "specimen:specimen",
        "viruses:virus",
        "bus:bus",
        "series:series",
        "topics:topic",
        "optics:optics",
        "1850s:1850s",
        "glass:glass",
        "by-products:by-product",
        "dog:dog",
        "leaves:leaf",
        "werewolves:werewolf",
        "sleeves:sleeve",
        "valves:valve",
        "housewives:housewife",
        "grandchildren:grandchild",
        "lenses:lens",
        "lorises:loris",
        "retroviruses:retrovirus",
        "abuses:abuse",
        "oxen:ox",
        "relics:relic",
        "scabies:scabies",
        "pants:pants",
        "bitumen:bitumen",
    ],
)
def test_singular(pair):
    plural, expected = pair.split(":")
    assert singular(plural) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They met the composer Johann Sebastian Bach.", "composer|^Johann Sebastian Bach"),
        ("Ludwig van Beethoven admired J. S. Bach.", "^Ludwig van Beethoven|^J. S. Bach"),
        ("The Bank of England hired Ann Keller of Leeds.", "^Bank of England|^Ann Keller|^Leeds"),
        ("Mr. Lee met U.S. President Barack Obama.", "^Lee|president|^Barack Obama"),
        ("The Prime Minister met Martin Luther King Jr.", "prime minister|^Martin Luther King Jr."),
        ("They sold General Motors on King Street.", "^General Motors|^King Street"),
        ("He saw the People's Republic of China.", "^People's Republic of China"),
        ("A French composer watched Apollo 11.", "composer|^Apollo 11"),
        ("Water is wet. Paris is not.", "water|^Paris"),
        ("Quokkas are small. We like quokkas.", "quokka|quokka"),
        ("Baker came late. We thanked Baker.", "^Baker|^Baker"),
        ("She drove the newly built sports cars.", "sports car"),
        ("The Apollo program needed crop loss reduction.", "program|crop loss reduction"),
        ("The wheels of a car turn.", "wheel|car"),
        ("The site of the power plant.", "site|power plant"),
    ],
)
def test_phrases(text, expected):
    assert terms(of(text)) == expected.split("|")


def test_a_phrase_has_its_parts():
    analysis = of("We saw the sour cherry trees, Bach's organ and no dog.")
    phrases, words = analysis.phrases, tokens(analysis)
    assert [words[part[0]] for part in (phrases.start, phrases.core, phrases.head)] == [
        *("the", "cherry", "trees")
    ]
    assert analysis.lexicon.spellings[phrases.head_term[0]] == "tree"
    assert phrases.plural.tolist() == [True, False, False, False]
    assert [Determiner(kind).name for kind in phrases.determiner] == [
        *("DEFINITE", "NONE", "POSSESSIVE", "NEGATIVE")
    ]


def test_typography_changes_nothing():
    curly = "“Bach’s cafe\u0301\u00a0isn’t ‘open’,” she sa\u00adid."
    assert everything(of(curly)) == everything(of("\"Bach's café isn't 'open',\" she said."))


def test_a_document_does_not_depend_on_its_batch_or_thread(articles):
    texts = [row["text"] for row in articles[:12]]
    with ThreadPoolExecutor(4) as pool:
        apart = list(pool.map(lambda text: everything(of(text)), texts))
    joined = tuple([item for found in apart for item in found[n]] for n in range(len(apart[0])))
    assert everything(of(*texts)) == joined


def test_the_shipped_sums_are_exact_in_float32():
    model = load_model()
    layers = (
        (model.hidden, model.hidden_bias, VECTOR_LIMIT),
        (model.output, model.output_bias, HIDDEN_LIMIT),
    )
    for weights, bias, limit in layers:
        assert (weights % 1 == 0).all() and (bias % 1 == 0).all()
        assert (np.abs(weights).sum(axis=0) * limit + np.abs(bias)).max() < 2**24
    assert SHIPPED.stat().st_size <= 5_000_000


PIECES = st.sampled_from(
    [
        *[
            "Mr.",
            "King",
            "of",
            "the",
            "'s",
            "It",
            "it",
            "who",
            "van",
            '"',
            ".",
            ",",
            "(",
            ")",
            "\n",
            "Bach",
            "dogs",
            "is",
        ]
    ]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(PIECES | st.text(max_size=4), max_size=12).map(" ".join), max_size=3))
def test_any_text_gives_ordered_phrases_inside_sentences(texts):
    analysis = analyse([Document("", "Bach", text, True) for text in texts])
    phrases = analysis.phrases
    assert ((phrases.start <= phrases.core) & (phrases.core <= phrases.head)).all()
    assert (phrases.start[1:] > phrases.head[:-1]).all()
    assert (analysis.sentence[phrases.start] == analysis.sentence[phrases.head]).all()
    for seen in observe(analysis, ("gender", "animacy", "definiteness")):
        assert seen.terms.max() < len(analysis.lexicon)


@pytest.mark.parametrize(
    ("sentence", "infinitive"),
    [
        ("They fled the town.", "flee"),
        ("She sang a song.", "sing"),
        ("He withdrew the offer.", "withdraw"),
        ("We underwent a test.", "undergo"),
        ("They freed the hostages.", "free"),
        ("She resented the remark.", "resent"),
        ("He founded the firm.", "found"),
    ],
)
def test_a_past_tense_has_its_infinitive(sentence, infinitive):
    assert everything(of(sentence))[2][1] == infinitive


def test_an_irregular_participle_has_its_infinitive():
    assert everything(of("It was flown, stolen and rebuilt."))[2][2::2] == [
        "fly",
        "steal",
        "rebuild",
    ]
