"""The rules that label a link of the category graph. Their numbers never change."""

from enum import IntEnum


class Rule(IntEnum):
    confidence: float  # about how often a link with this label is is-a

    def __new__(cls, number: int, confidence: float) -> "Rule":
        rule = int.__new__(cls, number)
        rule._value_, rule.confidence = number, confidence
        return rule

    # A category in a category.
    SAME_HEAD = 1, 0.98  # Road tunnels in Finnmark, Tunnels in Finnmark
    SAME_TOPIC = 2, 0.85  # Banking in Spain, Banking by country
    PLURAL_HEADS = 3, 0.85  # Mayors of Nagoya, People from Nagoya
    MINED_HYPERNYM = 4, 0.92  # the corpus says that one head is a kind of the other
    WORDNET_HYPERNYM = 5, 0.94  # WordNet does
    NAMED_INSTANCE = 6, 0.82  # Nepal, Federal republics
    BY_CONTAINER = 7, 0.7  # Buddhism by region, Religion by region
    OWN_ARTICLE = 8, 0.9  # the category's own article is in a class with the parent's head
    # An article or a category in a category.
    TAXON = 9, 0.92  # Caerostris, Araneidae
    CLASS_MEMBER = 10, 0.96  # Anne Brontë, English women novelists

    # Not is-a.
    TOPIC_PARENT = 20, 0.12  # Canals in France, Water transport in France
    NAMED_PARENT = 21, 0.05  # People from Burnaby, Burnaby
    TIME = 22, 0.08  # 1970 in the Soviet Union, 1970s in the Soviet Union
    HEAD_AS_MODIFIER = 23, 0.25  # Christmas tree production, Christmas trees
    TOPIC_IN_CLASS = 24, 0.4  # Art in Iowa, Visitor attractions in Iowa
    PEOPLE_AND_THINGS = 25, 0.15  # Alumni by school in India, Schools in India
    OVERVIEW = 26, 0.05  # List of rivers of Spain, Rivers of Spain
    CYCLE = 27, 0.4  # is-a by another rule, but it closed a cycle

    @property
    def is_a(self) -> bool:
        return self.confidence >= 0.5
