import gc
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sqlalchemy import Engine, event
from threadpoolctl import threadpool_info

from coref_features.client import FeatureClient
from coref_features.lookup.cache import Cache
from coref_features.mentions import Mention
from coref_features.service import FeatureService
from extractors.base.errors import InputError
from kb.write.publish import publish
from kb.write.staging import Staging
from tests.fixtures.features import FACTS, stage_primer

MENTIONS = ["Bach", "the composer", "he", "Mumbai", "the city", "the company", "it", "Bach"]
MENTIONS.append(Mention("it", verb="collect", role="subject", after="is clear that"))


def test_document_gives_every_earlier_mention(primer):
    matrix = primer.document_features(MENTIONS)
    assert matrix.pairs[:4].tolist() == [[0, 1], [0, 2], [1, 2], [0, 3]]
    assert matrix.values.shape == (36, len(matrix.names))
    one_by_one = [primer.features([(MENTIONS[a], MENTIONS[b])]).values[0] for a, b in matrix.pairs]
    np.testing.assert_array_equal(matrix.values, one_by_one)


def test_groups_can_be_switched_off(primer, primer_kb):
    whole = primer.document_features(MENTIONS)
    with FeatureService(primer_kb, groups=["context", "mined"]) as service:
        part = service.document_features(MENTIONS)
        assert set(service.feature_groups().values()) == {"mined", "context"}
    assert part.names == tuple(n for n in whole.names if n.startswith(("mined", "context")))
    np.testing.assert_array_equal(part["mined_instance_of"], whole["mined_instance_of"])
    assert primer.features([("a", "b")], groups=[]).values.shape == (1, 0)


def test_empty_batches(primer):
    assert primer.features([]).values.shape == (0, len(primer.feature_groups()))
    assert len(primer.document_features(["alone"])) == len(primer.mention_features([])) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.features([], groups=["wordnte"]), "no feature group 'wordnte'"),
        (lambda s: s.features(("Bach", "he")), "list of .antecedent, anaphor. pairs"),
        (lambda s: s.features([{"antecedent": "Bach", "anaphor": "he"}]), "list of .antecedent"),
        (lambda s: s.features([None]), "list of .antecedent"),
        (lambda s: s.mention_features("Bach"), "list of mentions"),
        (lambda s: s.document_features(["a", "b"], [(0, 1), (1,)]), "rows of two"),
        (lambda s: Mention("it", verb=float("nan")), "must be strings, and one is nan"),
        (lambda s: s.features([("Bach", None)]), "a string or a Mention"),
        (lambda s: s.document_features(["a", "b"], [(0, 2)]), "mention 2, but there are 2"),
        (lambda s: s.document_features(["a", "b"], [(-1, 0)]), "mention -1"),
        (lambda s: s.document_features(["a", "b"], [0, 1]), "rows of two"),
        (lambda s: Mention("it", role="doer"), "subject, object, possessor"),
    ],
)
def test_bad_calls(primer, call, message):
    with pytest.raises(InputError, match=message):
        call(primer)


ANY_TEXT = st.text(st.sampled_from("aB '.-_%\"\\\0\ud800é\n😀²İ(,") | st.characters(), max_size=12)


@given(
    ANY_TEXT, st.none() | ANY_TEXT, st.sampled_from([None, "name", "nominal", "pronoun", "verb"])
)
@example("", None, None)
@example("the " * 5000, "the", "name")
@example("'s", "'s", "name")
def test_any_text_is_a_mention(primer, text, other, kind):
    record = Mention(
        text, head=other, lemma=other, kind=kind, entity_type=other, verb=other, role="object"
    )
    mentions = [text, record, Mention("it", after=text)]
    assert len(primer.document_features(mentions)) == len(primer.mention_features(mentions)) == 3
    assert primer.explain(text, record).antecedent.text == text


def test_statements_do_not_grow_with_the_batch(primer_kb):
    def statements(mentions):
        issued = []

        def count(*_):
            issued.append(1)

        with FeatureService(primer_kb) as service:
            event.listen(Engine, "before_cursor_execute", count)
            try:
                service.document_features(mentions)
                cold = len(issued)
                service.document_features(mentions)
            finally:
                event.remove(Engine, "before_cursor_execute", count)
        return cold, len(issued) - cold

    many = [*MENTIONS, *(f"the {word}" for fact in FACTS for word in (fact[0], fact[2]))]
    cold, warm = statements([*many, *(f"the thing{n}" for n in range(200))])
    assert 0 < cold <= 30
    assert warm == 0


def test_threads_share_a_tiny_cache(primer, primer_kb):
    expected = primer.document_features(MENTIONS).values
    with FeatureService(primer_kb, cache_size=2) as service, ThreadPoolExecutor(8) as pool:
        for matrix in pool.map(lambda _: service.document_features(MENTIONS), range(24)):
            np.testing.assert_array_equal(matrix.values, expected)


def test_cache_keeps_the_most_recently_used():
    cache, loaded = Cache(2), []

    def load(keys):
        loaded.extend(keys)
        return {key: key.upper() for key in keys if key != "x"}

    for _ in range(2):  # a batch that is larger than the cache is still loaded only once
        assert cache.get("terms", "bxa", load) == {"a": "A", "b": "B"}
    assert cache.get("terms", "c", load) == {"c": "C"}
    assert len(cache) == 2
    assert cache.get("terms", "ab", load) == {"a": "A", "b": "B"}
    assert loaded == ["b", "x", "a", "c", "b"]


def test_finding_heads_leaves_the_callers_blas_threads_as_they_were(primer):
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: primer.mention_features([f"the new thing{n}"]), range(12)))
    assert threadpool_info() == before


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_large_call_leaves_the_garbage_collector_as_it_was(primer, is_enabled):
    mentions = [f"the thing{n}" for n in range(60)]
    (gc.enable if is_enabled else gc.disable)()
    try:
        with pytest.raises(InputError):
            primer.document_features(mentions, [(0, 60)])
        primer.document_features(mentions, [(0, 59)])
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()


def test_a_knowledge_base_with_nothing_in_it(tmp_path):
    publish(Staging(tmp_path / "staged"), tmp_path / "empty.sqlite")
    with FeatureService(tmp_path / "empty.sqlite") as service:
        matrix = service.document_features(MENTIONS, groups=["wordnet", "wikipedia", "mined"])
        assert np.isnan(matrix.values).all()
        assert len(service.mention_features(MENTIONS)) == len(MENTIONS)
        assert service.explain("Bach", "he").reasons == ()


def test_both_databases_give_the_same_values(primer, target, tmp_path):
    publish(stage_primer(tmp_path / "staged"), target)
    awkward = [*MENTIONS, "100% \0 _", "\ud800", "O'Neill", "the firm"]
    with FeatureService(target) as service:
        values = service.document_features(awkward).values
        reasons = service.explain("Bach", "the composer").reasons
    np.testing.assert_array_equal(values, primer.document_features(awkward).values)
    assert reasons == primer.explain("Bach", "the composer").reasons


def test_a_copy_in_another_process_gives_the_same_values(primer, primer_url):
    pair = [("Bach", "the composer")]
    with FeatureClient(primer_url, groups=["mined"]) as client:
        for service in (primer, client):
            with pickle.loads(pickle.dumps(service)) as copy:
                assert copy.features(pair).rows() == service.features(pair).rows()


def test_many_pairs_take_little_more_memory_than_their_result(primer):
    mentions = ["Bach", "the composer", "he", "a wheel", "the car"] * 240
    tracemalloc.start()
    matrix = primer.document_features(mentions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * matrix.values.nbytes
    assert matrix.values[-1].tobytes() == primer.features([mentions[-2:]]).values.tobytes()
    with pytest.raises(InputError, match="name the pairs that you need"):
        primer.document_features(["a"] * 20_001)


def test_a_profile_ties_a_pair_only_if_the_genders_agree(primer):
    def is_tied(pronoun):
        reasons = primer.explain("the composer", pronoun, groups=["agreement"]).reasons
        return [reason.direct for reason in reasons]

    assert (is_tied("he"), is_tied("it")) == ([True], [False])


def test_a_dependency_label_is_taken_for_a_role():
    roles = [Mention("it", role=label).role for label in ("nsubj", "nsubj:pass", "poss", "pobj")]
    assert roles == ["subject", "object", "possessor", None]
