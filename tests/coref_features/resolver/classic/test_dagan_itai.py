"""The Hansard example of Mitkov's survey, cut into two sentences."""

import pytest

from coref_features.resolver.bridging.phrases import noun_phrases
from coref_features.resolver.classic import RANKINGS, dagan_itai
from coref_features.resolver.classic.discourse import Discourse
from coref_features.service import FeatureService
from kb.write.publish import publish
from tests.fixtures.features import FACTS, stage_primer

HANSARD = (
    "They knew that the companies held tax money aside for collection. "
    "The government said it was going to collect it."
)


@pytest.fixture
def antecedents(tree_of):
    def run(ranking, service):
        parsed = tree_of(HANSARD)
        discourse = Discourse(parsed, noun_phrases(parsed), service)
        return [parsed.document.text_of(link.antecedent) for link in discourse.resolve(ranking)]

    return run


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hansard")
    facts = [*FACTS, ("collection", "object", "begin", 0.5)]
    publish(stage_primer(folder / "staged", facts), folder / "kb.sqlite")
    with FeatureService(folder / "kb.sqlite") as service:
        yield service


def test_the_corpus_prefers_money_as_what_is_collected(antecedents, service):
    recent = RANKINGS["most-recent"]
    assert antecedents(recent, service) == ["The government", "collection"]
    assert antecedents(dagan_itai.over(recent), service) == ["The government", "tax money"]


@pytest.mark.parametrize("ranking", RANKINGS.values(), ids=RANKINGS)
def test_without_knowledge_it_changes_nothing(antecedents, ranking):
    assert antecedents(dagan_itai.over(ranking), None) == antecedents(ranking, None)
