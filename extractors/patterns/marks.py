"""What is added to a pattern's name when a match deserves less trust than the pattern."""

from collections.abc import Iterator

from extractors.analyser.analysis import Indices, Mask

# A fact about "cherry" that the text stated of "sour cherries".
BY_HEAD = ", by head"
# In "plants, eggs, mice and other mammals", only the last few are likely to be mammals.
# In "fruits and vegetables such as apples", it is not said which the apples are.
FAR = ", far"
# The two nouns or their surroundings give one reason for doubt, or several.
DOUBTFUL = ", doubtful"
UNLIKELY = ", unlikely"
# As a number of doubts: the match is no fact at all.
REJECTED = 100


def base_pattern(name: str) -> str:
    for mark in (BY_HEAD, DOUBTFUL, UNLIKELY, FAR):
        name = name.removesuffix(mark)
    return name


def by_doubt(pattern: str, doubts: Indices) -> Iterator[tuple[str, Mask]]:
    """Each marked name of the pattern, with the matches that go under it."""
    yield pattern, doubts == 0
    yield pattern + DOUBTFUL, doubts == 1
    yield pattern + UNLIKELY, (doubts > 1) & (doubts < REJECTED)
