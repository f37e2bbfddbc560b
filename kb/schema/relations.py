"""The numbers under which relations and vector spaces are stored. They never change."""

from enum import IntEnum


class Relation(IntEnum):
    """What a fact says of its `term` and its `other`."""

    HYPERNYM = 1  # composer, musician
    INSTANCE = 2  # Bach, composer
    PART = 3  # wheel, car
    MEMBER = 4  # player, team
    MATERIAL = 5  # wood, table
    SUBJECT = 6  # government, collect
    OBJECT = 7  # money, collect
    POSSESSOR = 8  # composer, work
    ASSOCIATED = 9  # doctor, patient: near each other; each term keeps its strongest
    FOLLOWS = 10  # kitchen, flat: "... a flat. The kitchen ..."
    CONTRAST = 11  # french, british: modifiers that are alternatives; stored both ways
    REFERRED = 12  # Barclays, lender; or novel, book: "the book" stands for it
    # Two verbs that share an argument, by its role with the earlier and then with the later.
    SUBJECT_SUBJECT = 13  # attend, graduate
    SUBJECT_OBJECT = 14  # plead, sentence
    OBJECT_SUBJECT = 15  # injure, recover
    OBJECT_OBJECT = 16  # kidnap, release


IS_A = (Relation.HYPERNYM, Relation.INSTANCE)
PART_OF = (Relation.PART, Relation.MEMBER, Relation.MATERIAL)
# In the order of 2 * (it is the earlier verb's object) + (it is the later verb's).
ROLE_PAIRS = (
    Relation.SUBJECT_SUBJECT,
    Relation.SUBJECT_OBJECT,
    Relation.OBJECT_SUBJECT,
    Relation.OBJECT_OBJECT,
)
# A `referred` fact that is less sure than this is most likely about a part or an attribute.
REFERRED_FLOOR = 0.3


class Space(IntEnum):
    """Vector spaces. The first two hold unit vectors, so a dot product is a cosine.

    The rest come in pairs: the dot product of a term's vector in one and the other's vector
    in the next is the relation's smoothed score, for seen and unseen pairs alike.
    """

    THESAURUS = 1  # nouns, names and adjectives, by their grammatical contexts
    ASSOCIATION = 2  # by the words around them
    HYPONYM = 3  # kinds and instances alike
    HYPERNYM = 4
    PART = 5
    WHOLE = 6
    ARGUMENT = 7  # a noun, for the three spaces below
    SUBJECT_OF = 8
    OBJECT_OF = 9
    POSSESSOR_OF = 10


# In is-a and part-of smoothing, a term's neighbours together weigh this much against its own 1.
BORROWED = 2.0

SMOOTHING_SPACES = {
    Relation.HYPERNYM: (Space.HYPONYM, Space.HYPERNYM),
    Relation.INSTANCE: (Space.HYPONYM, Space.HYPERNYM),
    Relation.PART: (Space.PART, Space.WHOLE),
    Relation.SUBJECT: (Space.ARGUMENT, Space.SUBJECT_OF),
    Relation.OBJECT: (Space.ARGUMENT, Space.OBJECT_OF),
    Relation.POSSESSOR: (Space.ARGUMENT, Space.POSSESSOR_OF),
}
