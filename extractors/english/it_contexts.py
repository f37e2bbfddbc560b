"""The context of an "it", as a short key. Look-ups share it, so it needs no NumPy."""

from collections.abc import Sequence

from extractors.english.wordlists import words

WORDS_AFTER = 8


_BE = words("is 's ’s are 're was were be been being become becomes became remains remain")
_SKIPPED = words(
    """has have had 'd 'll will would may might can ca could must should does do did not n't n’t
    never also still now then often always sometimes just even so too very quite rather more most
    less much a an the no therefore thus however already almost kind sort of pretty"""
)
_NOT_ADVERBS = words("likely unlikely early costly silly july apply imply rely fly supply")
_CLAUSE_MARKERS = {word: word for word in ("to", "that", "for", "like")} | dict.fromkeys(
    ("whether", "if", "how", "why", "what", "who"), "whether"
)


def it_context(words_after: Sequence[str]) -> str | None:
    """The predicate, and the word that opens a clause after it.

    "is not very hard to see" gives `be hard to`, and "seems that" gives `seem that`.
    """
    lower = [word.lower() for word in words_after[:WORDS_AFTER]]
    copula = ""
    for place, word in enumerate(lower):
        if word in _BE:
            copula = "be "
        elif word in _SKIPPED or (word.endswith("ly") and word not in _NOT_ADVERBS):
            continue
        elif word.isalpha():
            predicate = copula + word.removesuffix("s")
            for following in lower[place + 1 : place + 3]:
                if following in _CLAUSE_MARKERS:
                    return f"{predicate} {_CLAUSE_MARKERS[following]}"
                if not following.isalpha():
                    break
            return predicate
        else:
            break
    return None
