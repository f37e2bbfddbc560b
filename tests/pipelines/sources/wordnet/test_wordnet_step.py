"""The real WordNet, as a build stages it, against NLTK."""

import random

import pytest

from extractors.base.terms import term_id
from kb.read import wordnet
from kb.read.wordnet import Pointer
from kb.schema.relations import Relation
from kb.store import open_store
from pipelines.config.thresholds import Thresholds
from pipelines.sources.wordnet.step import add_wordnet


@pytest.fixture(scope="module")
def connection(wordnet_location, small_kb):
    with open_store(small_kb) as store, store.snapshot() as snapshot:
        yield snapshot.connection


def first_sense(connection, word):
    return wordnet.senses(connection, [word])[word][0].synset


def linked(connection, word, pointer, **options):
    synset = first_sense(connection, word)
    ids = [other for _, other in wordnet.links(connection, [synset], [pointer], **options)[synset]]
    return {name for names in wordnet.synonyms(connection, ids).values() for name in names}


def confidence(assembly, relation, term, other):
    pair = term_id(term, term[0].isupper()), term_id(other, False)
    return max(
        claims.confidence[(claims.terms == pair[0]) & (claims.others == pair[1])].max(initial=0)
        for claims in assembly.claims
        if claims.relation is relation
    )


def test_senses_depths_and_ancestors_are_nltks(connection, nltk_wordnet):
    words = ["dog", "earth", "line", "glasses", "paris", "entity"]
    words += random.Random(0).sample(sorted(nltk_wordnet.all_lemma_names("n")), 150)
    senses = wordnet.senses(connection, words)
    ids = [sense.synset for found in senses.values() for sense in found]
    synsets = wordnet.synsets_with_ancestors(connection, ids)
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


def test_classes_and_information_content(connection):
    ids = [first_sense(connection, word) for word in ("entity", "animal", "dog", "toy poodle")]
    synsets = wordnet.synsets(connection, ids)
    entity, animal, dog, leaf = (synsets[number] for number in ids)
    assert 0 == entity.information < animal.information < dog.information < leaf.information == 1
    assert dog.lexname == "animal"


def test_links_glosses_and_derivations(connection):
    assert "composer" in linked(connection, "bach", Pointer.INSTANCE_OF)
    assert "bumper" in linked(connection, "car", Pointer.PART_OF, backwards=True)
    assert "music" in linked(connection, "musician", Pointer.DERIVATION)
    assert "motor vehicle" in linked(connection, "car", Pointer.HYPERNYM)
    assert "vehicle" in linked(connection, "car", Pointer.GLOSS)
    assert "wheel" in linked(connection, "car", Pointer.IN_GLOSS)
    car = first_sense(connection, "car")
    assert wordnet.glosses(connection, [car])[car].startswith("a motor vehicle")
    assert (
        first_sense(connection, "france") in wordnet.derived_nouns(connection, ["French"])["french"]
    )


def test_claims_fall_with_distance_and_rare_senses(assemble_from, wordnet_location):
    assembly = assemble_from()
    add_wordnet(assembly)
    near, far, rare, vague = (
        confidence(assembly, Relation.HYPERNYM, "car", other)
        for other in ("motor vehicle", "vehicle", "wheeled vehicle", "entity")
    )
    assert near > far > rare > vague == 0
    assert confidence(assembly, Relation.INSTANCE, "Bach", "composer") > 0.9
    assert confidence(assembly, Relation.MEMBER, "tree", "forest") > 0.5
    assert confidence(assembly, Relation.MATERIAL, "flour", "bread") > 0.5
    assert "Copyright 2006 by Princeton University" in assembly.credits["wordnet"]["credit"]


def test_thresholds_leave_out_glosses_and_rare_words(assemble_from, wordnet_location):
    thresholds = Thresholds(glosses=False, min_term_count=2, min_name_count=2)
    assembly = assemble_from(text="The dog saw an animal. " * 2, thresholds=thresholds)
    add_wordnet(assembly)
    assert confidence(assembly, Relation.HYPERNYM, "dog", "animal") > 0.9
    assert sum(len(claims.terms) for claims in assembly.claims) == 1
    assert not assembly.staging.read("wordnet_synsets")["gloss"].drop_null()
