"""How a description that refers back to a name begins: "the company", "this species"."""

from extractors.english.wordlists import words

DESCRIPTION_OPENERS = words("the this")
# After these modifiers a description picks out another thing, or needs no antecedent.
SELECTING_MODIFIERS = words(
    """other same first second third fourth fifth last next previous following latter former only
    main original new old current present final early late later whole entire remaining resulting
    total average median official upper lower north south east west northern southern eastern
    western central"""
)
# "The head of", "the decision to": what follows says which one is meant.
COMPLEMENT_OPENERS = words("of that which who whose where when between for to")
OWNING_PRONOUNS = words("its his her their")
PREDICATE_OPENERS = words("be become remain as")
# These pick one thing among several, so the phrase introduces it.
ORDERING_WORDS = words("first second last next previous following same other only")
