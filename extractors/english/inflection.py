"""English plurals, by rule. Light enough for a look-up, which cannot wait for the analyser."""

import re

_IRREGULAR = {
    "child": "children",
    "foot": "feet",
    "goose": "geese",
    "louse": "lice",
    "mouse": "mice",
    "ox": "oxen",
    "person": "people",
    "tooth": "teeth",
}
# A plural's ending, and a singular's that it may stand for.
_ENDINGS = [
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("zzes", "z")),
    *(("men", "man"), ("es", "is"), ("ices", "ex"), ("ices", "ix"), ("eaux", "eau")),
    *(("i", "us"), ("ae", "a"), ("a", "um"), ("a", "on"), ("ora", "us"), ("era", "us")),
    *((plural, singular) for singular, plural in _IRREGULAR.items()),
]
_PLURAL_RULES = [
    (re.compile(ending), replacement)
    for ending, replacement in (
        (r"(?<!hu)(?<!ger)(?<!ro)(?<!sha)(?<!talis)man$", "men"),
        (r"sis$", "ses"),
        (r"(?<=[^aeiou])y$", "ies"),
        (r"(wi|kni|li)fe$|(lea|loa|thie|wol|[hc]al|el)f$", r"\1\2ves"),
        (r"(ss|us|x|z|sh|(?<!ar)ch|hero|[tm]ato)$", r"\1es"),
        (r"s?$", "s"),
    )
]
_POSTMODIFIER = re.compile(r"[ -](?:of|in|at|for)[ -]|$")


def possible_singulars(lemma: str) -> list[str]:
    """Most are no words, and the caller keeps those that it knows: `heads of state` has one."""
    end = next(_POSTMODIFIER.finditer(lemma)).start()
    phrase, rest = lemma[:end], lemma[end:]
    return [
        phrase.removesuffix(plural) + singular + rest
        for plural, singular in _ENDINGS
        if phrase.endswith(plural) and len(phrase) > 2 and not phrase.endswith("ss")
    ]


def plural_of(noun: str) -> str:
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    rule, replacement = next(each for each in _PLURAL_RULES if each[0].search(noun))
    return rule.sub(replacement, noun, count=1)
