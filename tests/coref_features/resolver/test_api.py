import pickle
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_features.resolver.model import SHIPPED
from corefkb import FeatureService, InputError, Resolver

BAKERY = "Helen founded a bakery. She loved it."
CHAINS = [["Helen", "She"], ["a bakery", "it"]]


@pytest.fixture(scope="module")
def informed(nlp):
    """The shipped model with the starter knowledge base."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COREFKB_KB", raising=False)
        with Resolver(spacy_model=nlp) as resolver:
            yield resolver


@pytest.fixture(params=["resolver", "informed"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        ("Peter painted his fence.", "Peter painted Peter's fence."),
        (
            "Maria wrote a novel. Her editor was glad.",
            "Maria wrote a novel. Maria's editor was glad.",
        ),
        (
            "Susan came home. A neighbour greeted her.",
            "Susan came home. A neighbour greeted Susan.",
        ),
        ("Ann and Bob sang. They won a prize.", "Ann and Bob sang. Ann and Bob won a prize."),
        ("It is snowing, and she lost her hat.", "It is snowing, and she lost her hat."),
        ("Peter blamed himself.", "Peter blamed himself."),
    ],
)
def test_pronouns_are_replaced(either, text, rewritten):
    assert either.resolve(text).rewritten() == rewritten


def test_text_tokens_and_a_spacy_doc_give_the_same_chains(either, nlp):
    sentences = [["Helen", "founded", "a", "bakery", "."], ["She", "loved", "it", "."]]
    for text in (BAKERY, sentences, nlp(BAKERY.replace(". ", ".\n"))):
        assert either.resolve(text).texts == CHAINS


def test_offsets_hold_with_emoji_crlf_and_a_byte_order_mark(resolver):
    text = "\ufeffHelen founded a bakery. 😀\r\n\r\nShe loved her staff."
    (chain,) = resolver.resolve(text).offsets
    assert [text[start:end] for start, end in chain] == ["Helen", "She", "her"]


@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff", "...", "Helen", [], [[]]])
def test_next_to_no_text_gives_no_chains(either, text):
    assert either.resolve(text, explain=True).chains == ()


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(["Ann", "it", "her", "and", "the dog", "said", '"', ".", "(", "\0"]))
)
def test_any_words_give_disjoint_chains_in_order(informed, words):
    chains = informed.resolve(" ".join(words)).chains
    spans = [span for chain in chains for span in chain]
    assert len(spans) == len(set(spans))
    assert all(len(chain) > 1 and list(chain) == sorted(chain) for chain in chains)


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ('"I sold my boat," Helen said.', ["I", "my", "Helen"]),
        ('"I am tired," Bach said.', ["I", "Bach"]),
        ('"I will resign tomorrow," said Peter Grant.', ["I", "Peter Grant"]),
        ('"My work is done," the mayor said.', ["My", "the mayor"]),
        ('Helen said, "I sold my boat."', ["Helen", "I", "my"]),
    ],
)
def test_the_one_who_is_quoted_is_i(either, text, chain):
    assert either.resolve(text).texts == [chain]


def test_a_pronoun_before_its_subject_points_forwards(either):
    text = "Robert Hall taught at the school. In his youth, Peter Green had been a sailor."
    assert either.resolve(text).texts == [["his", "Peter Green"]]


def test_marks_are_no_mentions(resolver):
    found = resolver.resolve("**Osprey** is a dashboard. It shows **alerts**.")
    assert all(any(map(str.isalnum, mention.text)) for mention in found.mentions.values())


def test_only_the_callers_mentions_are_linked(resolver):
    assert resolver.resolve(BAKERY, mentions=[(0, 5), (24, 27)]).texts == CHAINS[:1]
    sentences = [["Helen", "founded", "a", "bakery", "."], ["She", "loved", "it", "."]]
    assert resolver.resolve(sentences, mentions=[(3, 4), (7, 8)]).texts == [["bakery", "it"]]
    assert resolver.resolve(BAKERY, mentions=[]).chains == ()


@pytest.mark.parametrize(
    ("mention", "message"),
    [((30, 99), "not within"), ((4, 2), "not within"), ((5, 6), "white space"), ("a", "integers")],
)
def test_a_bad_mention_is_refused(resolver, mention, message):
    with pytest.raises(InputError, match=message):
        resolver.resolve(BAKERY, mentions=[mention])


@pytest.mark.parametrize("text", [None, b"bytes", ["Two texts.", "Not tokens."]])
def test_what_is_no_text_is_refused(resolver, text):
    with pytest.raises(InputError, match="give a string"):
        resolver.resolve(text)


def test_an_unknown_algorithm_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"mention-pair.*hobbs"):
        Resolver(knowledge=False, algorithm="hobs")


def test_explaining_gives_reasons_and_changes_no_link(either):
    found = either.resolve(BAKERY, explain=True)
    assert found.texts == CHAINS
    for link in found.links:
        weights = [reason.weight for reason in link.reasons]
        assert weights and weights == sorted(weights, reverse=True)


def test_no_weight_is_shown_for_two_reasons(informed):
    [link] = informed.resolve("Robert met Margaret. She smiled.", explain=True).links
    weights = {reason.statement: reason.weight for reason in link.reasons}
    [known] = [weight for statement, weight in weights.items() if " takes “" in statement]
    assert weights.get("they agree in number") != known


def test_knowledge_tells_a_womans_name_from_a_mans(informed):
    for pronoun, name in [("She", "Margaret"), ("He", "Robert")]:
        assert informed.resolve(f"Robert met Margaret. {pronoun} smiled.").texts == [
            [name, pronoun]
        ]


@pytest.mark.parametrize("occupation", ["engineer", "dancer"])
def test_an_occupation_is_about_as_much_he_as_she(informed, occupation):
    he, she = (informed.resolve(f"The {occupation} came in. {p} sat down.") for p in ("He", "She"))
    assert he.links[0].score == pytest.approx(she.links[0].score, abs=0.05)


def test_a_noun_that_is_female_by_definition_is_still_she(informed):
    found = informed.resolve("The king greeted the actress. She smiled.")
    assert found.texts == [["the actress", "She"]]


def test_knowledge_links_different_heads_and_names_the_fact(informed):
    found = informed.resolve(
        "Bach moved to Leipzig in 1723. The composer died in 1750.", explain=True
    )
    assert found.texts == [["Bach", "The composer"]]
    assert any(
        "composer" in reason.statement and reason.evidence for reason in found.links[0].reasons
    )


def test_a_remote_service_gives_the_same_links(nlp, primer, primer_url):
    text = "Bach met a nurse. The composer thanked her, and he left."
    with Resolver(primer_url, spacy_model=nlp) as remote:
        links = remote.resolve(text, explain=True).links
    assert links
    assert links == Resolver(primer, spacy_model=nlp).resolve(text, explain=True).links


def test_the_spacy_component_sets_span_groups(nlp):
    component = nlp.create_pipe("corefkb", config={"knowledge": False})
    doc = component(nlp(BAKERY.replace(". ", ".\n\n")))
    assert {key: [span.text for span in group] for key, group in doc.spans.items()} == {
        "coref_clusters_1": CHAINS[0],
        "coref_clusters_2": CHAINS[1],
    }


def test_a_resolver_can_be_pickled(informed, tmp_path):
    with pickle.loads(pickle.dumps(Resolver())) as copy:
        assert copy.resolve(BAKERY).links == informed.resolve(BAKERY).links
    own = shutil.copy(SHIPPED["fast"], tmp_path / "mine.zip")
    pickled = pickle.dumps(Resolver(model=own, knowledge=False))
    own.unlink()
    assert pickle.loads(pickled).resolve(BAKERY).texts == CHAINS


@pytest.mark.slow
@pytest.mark.usefixtures("nlp")
def test_the_component_runs_in_spawned_processes(tmp_path):
    (script := tmp_path / "pipe.py").write_text(
        "import multiprocessing\n"
        "import coref_features.resolver.component\n"
        "from coref_features.resolver.parsing.spacy_model import load_model\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    (nlp := load_model()).add_pipe('corefkb')\n"
        f"    for doc in nlp.pipe([{BAKERY!r}] * 4, n_process=2, batch_size=1):\n"
        "        print([[span.text for span in chain] for chain in doc.spans.values()])\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.stdout.splitlines() == [str(CHAINS)] * 4, done.stderr


def test_one_link_can_be_explained_later(informed):
    found, explain = informed.resolve_with_explainer(BAKERY)
    assert not any(link.reasons for link in found.links)
    assert explain(found.links[1:]) == list(informed.resolve(BAKERY, explain=True).links[1:])


@pytest.mark.parametrize("person", ["The chancellor", "The nurse", "The engineer"])
def test_no_stereotype_is_given_as_a_reason(informed, person):
    (link,) = informed.resolve(f"{person} said that she was tired.", explain=True).links
    assert not [reason for reason in link.reasons if " takes " in reason.statement]


def test_a_place_is_not_called_a_surname():
    with FeatureService() as service:
        reasons = [service.explain(name, "it").reasons for name in ("Paris", "Berlin", "Australia")]
    assert "surname" not in str(reasons)
