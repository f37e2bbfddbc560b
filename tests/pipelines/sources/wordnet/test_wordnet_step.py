"""The real WordNet, as a build stages it, against NLTK."""

import random

import pyarrow.compute as pc
import pytest

from extractors.base.terms import term_id
from kb.read import taxonomy
from kb.read.wordnet import Pointer
from kb.schema.relations import Relation
from kb.store import open_store
from pipelines.config.model import Thresholds


@pytest.fixture(scope="module")
def knowledge(wordnet_location, small_kb):
    with open_store(small_kb) as store, store.read() as knowledge:
        yield knowledge


def first_sense(knowledge, word):
    return knowledge.senses([word])[word][0].synset


def linked(knowledge, word, pointer):
    synset = first_sense(knowledge, word)
    ids = [other for _, other in knowledge.synset_links([synset], [pointer])[synset]]
    return {name for names in knowledge.synonyms(ids).values() for name in names}


def confidence(done, relation, term, other):
    is_pair = pc.field("term") == term_id(term, term[0].isupper())
    is_pair &= pc.field("other") == term_id(other, False)
    claims = done.results.read("claims").filter(is_pair & (pc.field("relation") == int(relation)))
    return max(claims["confidence"].to_pylist(), default=0)


def test_senses_depths_and_ancestors_are_nltks(knowledge, nltk_wordnet):
    words = ["dog", "earth", "line", "glasses", "paris", "entity"]
    words += random.Random(0).sample(sorted(nltk_wordnet.all_lemma_names("n")), 150)
    senses = knowledge.senses(words)
    ids = [sense.synset for found in senses.values() for sense in found]
    synsets = taxonomy.synsets_with_ancestors(knowledge, ids)
    for word in words:
        theirs = dict.fromkeys(lemma.synset() for lemma in nltk_wordnet.lemmas(word, "n"))
        for sense, expected in zip(senses[word.replace("_", " ")], theirs, strict=True):
            ours = synsets[sense.synset]
            assert (ours.name, f"noun.{ours.lexname}") == (expected.name(), expected.lexname())
            assert (ours.min_depth, ours.max_depth) == (expected.min_depth(), expected.max_depth())
            farthest_first = sorted(expected.hypernym_distances(), key=lambda entry: -entry[1])
            assert {synsets[n].name: steps for n, steps in ours.ancestors.items()} == {
                synset.name(): steps for synset, steps in farthest_first
            }


def test_classes_and_information_content(knowledge):
    ids = [first_sense(knowledge, word) for word in ("entity", "animal", "dog", "toy poodle")]
    synsets = knowledge.synsets(ids)
    entity, animal, dog, leaf = (synsets[number] for number in ids)
    assert 0 == entity.information < animal.information < dog.information < leaf.information == 1
    assert dog.lexname == "animal"


def test_links_glosses_and_derivations(knowledge):
    assert "composer" in linked(knowledge, "bach", Pointer.INSTANCE_OF)
    bumpers = [sense.synset for sense in knowledge.senses(["bumper"])["bumper"]]
    wholes = knowledge.synset_links(bumpers, [Pointer.PART_OF]).values()
    assert any((Pointer.PART_OF, first_sense(knowledge, "car")) in links for links in wholes)
    assert "music" in linked(knowledge, "musician", Pointer.DERIVATION)
    assert "motor vehicle" in linked(knowledge, "car", Pointer.HYPERNYM)
    assert "vehicle" in linked(knowledge, "car", Pointer.GLOSS)
    assert "wheel" in linked(knowledge, "car", Pointer.IN_GLOSS)
    car = first_sense(knowledge, "car")
    assert knowledge.glosses([car])[car].startswith("a motor vehicle")
    assert first_sense(knowledge, "france") in knowledge.derived_nouns(["French"])["french"]


def test_claims_fall_with_distance_and_rare_senses(run_sources, wordnet_location):
    done = run_sources(wordnet=True)
    near, far, rare, vague = (
        confidence(done, Relation.HYPERNYM, "car", other)
        for other in ("motor vehicle", "vehicle", "wheeled vehicle", "entity")
    )
    assert near > far > rare > vague == 0
    assert confidence(done, Relation.INSTANCE, "Bach", "composer") > 0.9
    assert confidence(done, Relation.MEMBER, "tree", "forest") > 0.5
    assert confidence(done, Relation.MATERIAL, "flour", "bread") > 0.5
    assert "Copyright 2006 by Princeton University" in done.results.notes("credits")[0]["credit"]


def test_thresholds_leave_out_glosses_and_rare_words(run_sources, wordnet_location):
    thresholds = Thresholds(glosses=False, min_term_count=2, min_name_count=2)
    done = run_sources(text="The dog saw an animal. " * 2, wordnet=True, thresholds=thresholds)
    assert confidence(done, Relation.HYPERNYM, "dog", "animal") > 0.9
    assert len(done.results.read("claims")) == 1
    assert not done.staging.read("wordnet_synsets")["gloss"].drop_null()
