import apache_beam as beam
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

from corefkb import Document, InputError, MineKnowledge
from pipelines.mining import transforms

SENTENCE = "Composers such as Bach wrote fugues."


@pytest.mark.parametrize("batch_characters", [10, 10_000])
def test_facts_are_summed_over_every_kind_of_document(batch_characters, monkeypatch):
    monkeypatch.setattr(transforms, "_BATCH_CHARACTERS", batch_characters)
    documents = [
        SENTENCE,
        {"text": SENTENCE.replace(" ", "\u00a0", 1)},
        Document("", "", f"{SENTENCE} Animals such as dogs bark."),
        {"text": None},
    ]
    pipeline = beam.Pipeline(FnApiRunner())
    facts = pipeline | beam.Create(documents) | MineKnowledge(extractors=["hypernyms"], min_count=2)
    rows = facts | beam.Map(lambda f: (f.term, f.term_is_name, f.other, f.count, f.sentence))
    assert_that(rows, equal_to([("bach", True, "composer", 3, SENTENCE)]))
    counters = pipeline.run().metrics().query()["counters"]
    assert {c.key.metric.name: c.result for c in counters} == {
        "documents": 4,
        "dropped: no text": 1,
    }


def test_a_wrong_extractor_is_refused_before_the_pipeline_runs():
    with pytest.raises(InputError, match="Did you mean 'parts'"):
        MineKnowledge(extractors=["part"])


def test_a_wrong_element_is_explained():
    pipeline = beam.Pipeline(FnApiRunner())
    _ = pipeline | beam.Create([{"body": SENTENCE}]) | MineKnowledge()
    with pytest.raises(Exception, match="mappings with a `text`"):
        pipeline.run()
