"""The rules that label a link of the category graph. Their numbers never change."""

from enum import IntEnum


class Rule(IntEnum):
    # A category in a category.
    SAME_HEAD = 1  # Road tunnels in Finnmark, Tunnels in Finnmark
    SAME_TOPIC = 2  # Banking in Spain, Banking by country
    PLURAL_HEADS = 3  # Mayors of Nagoya, People from Nagoya
    MINED_HYPERNYM = 4  # the corpus says that one head is a kind of the other
    WORDNET_HYPERNYM = 5  # WordNet does
    NAMED_INSTANCE = 6  # Nepal, Federal republics
    BY_CONTAINER = 7  # Buddhism by region, Religion by region
    OWN_ARTICLE = 8  # the category's own article is in a class with the parent's head
    # An article or a category in a category.
    TAXON = 9  # Caerostris, Araneidae
    CLASS_MEMBER = 10  # Anne Brontë, English women novelists

    # Not is-a.
    TOPIC_PARENT = 20  # Canals in France, Water transport in France
    NAMED_PARENT = 21  # People from Burnaby, Burnaby
    TIME = 22  # 1970 in the Soviet Union, 1970s in the Soviet Union
    HEAD_AS_MODIFIER = 23  # Christmas tree production, Christmas trees
    TOPIC_IN_CLASS = 24  # Art in Iowa, Visitor attractions in Iowa
    PEOPLE_AND_THINGS = 25  # Alumni by school in India, Schools in India
    OVERVIEW = 26  # List of rivers of Spain, Rivers of Spain
    CYCLE = 27  # is-a by another rule, but it closed a cycle

    @property
    def confidence(self) -> float:
        """About how often a link with this label is is-a."""
        return _CONFIDENCE[self]

    @property
    def is_a(self) -> bool:
        return self.confidence >= 0.5


_CONFIDENCE = {
    Rule.SAME_HEAD: 0.98,
    Rule.SAME_TOPIC: 0.85,
    Rule.PLURAL_HEADS: 0.85,
    Rule.MINED_HYPERNYM: 0.92,
    Rule.WORDNET_HYPERNYM: 0.94,
    Rule.NAMED_INSTANCE: 0.82,
    Rule.BY_CONTAINER: 0.7,
    Rule.OWN_ARTICLE: 0.9,
    Rule.TAXON: 0.92,
    Rule.CLASS_MEMBER: 0.96,
    Rule.TOPIC_PARENT: 0.12,
    Rule.NAMED_PARENT: 0.05,
    Rule.TIME: 0.08,
    Rule.HEAD_AS_MODIFIER: 0.25,
    Rule.TOPIC_IN_CLASS: 0.4,
    Rule.PEOPLE_AND_THINGS: 0.15,
    Rule.OVERVIEW: 0.05,
    Rule.CYCLE: 0.4,
}
