import numpy as np
import pytest

from coref_features.resolver.document import Span
from coref_features.resolver.linking.copulas import named_subjects
from coref_features.resolver.mentions.anchors import mentions_at
from coref_features.resolver.parsing import parser


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Oxford is a city. It is old.", "Oxford"),
        ("Oxford is not a village. It is old.", "a village"),
        ("Oxford has a river. It is old.", "a river"),
        ("There is a river. It is old.", "a river"),
    ],
)
def test_a_link_to_the_predicate_of_a_name_goes_to_the_name(nlp, text, wanted):
    parsed = parser.parse_text(nlp, text)
    stop = parsed.document.words.index(".")
    mentions = mentions_at(parsed, [Span(0, 1), Span(stop - 2, stop), Span(stop + 1, stop + 2)])
    [[antecedent, anaphor]] = named_subjects(mentions, np.array([[1, 2]]))
    assert (mentions[antecedent].text, anaphor) == (wanted, 2)
