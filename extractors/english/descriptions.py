"""How a description that refers back to a name begins: "the company", "this species"."""

from extractors.english.wordlists import words

DESCRIPTION_OPENERS = words("the this")
