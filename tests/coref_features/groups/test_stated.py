"""What a text says of its own names."""

import pytest

from coref_features.resolver.descriptions.knowledge import FITS
from corefkb import FeatureService


@pytest.fixture(scope="module")
def service():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COREFKB_KB", raising=False)
        with FeatureService(groups=["stated"]) as service:
            yield service


def value(service, feature, text, name, description, **more):
    return service.document_features([name, description], text=text, **more)[f"stated_{feature}"][0]


@pytest.mark.parametrize(
    "text",
    [
        "Vantrel, a lender in Leeds, grew.",
        "Vantrel is a small lender.",
        "Profits at the lender Vantrel grew.",
        "They sued a lender, Vantrel, in May.",
    ],
)
def test_a_stated_type_fits(service, text):
    assert value(service, "fit", text, "Vantrel", "the lender") >= FITS
    assert value(service, "fit", text, "Vantrel", "the river") == 0


@pytest.mark.parametrize(
    ("text", "name", "term"),
    [
        ('Korrin LLC ("Tenant") shall pay.', "Korrin LLC", "the Tenant"),
        ("The River Rescue Trust (RRT) met.", "The River Rescue Trust", "RRT"),
    ],
)
def test_a_defined_term_is_an_alias(service, text, name, term):
    assert value(service, "alias", text, name, term) == 1


def test_a_stated_country_clashes_with_another(service):
    text = "Vantrel is a Danish brewer."
    assert value(service, "country_clash", text, "Vantrel", "the Dutch brewer") > 0.7
    assert value(service, "country_clash", text, "Vantrel", "the Danish brewer") == 0


def test_the_title_tells_the_topic(service):
    text = "It rained in Leeds. Staff at Vantrel left."
    assert value(service, "topic", text, "Vantrel", "it", title="Vantrel") == 1
    assert value(service, "topic", text, "Leeds", "it", title="Vantrel") < 1


def test_without_a_text_nothing_is_known(service):
    assert set(service.features([("Vantrel", "the lender")]).rows()[0]) == {None}
