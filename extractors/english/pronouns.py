"""What English pronouns say of themselves."""

from typing import NamedTuple


class Pronoun(NamedTuple):
    person: int
    # masculine, feminine, neuter or plural; empty where the pronoun leaves it open
    gender: str
    plural: bool | None
    animate: bool | None
    # The nominative form of a personal pronoun; empty for any other.
    family: str = ""


_PARADIGMS = {
    "i me my mine myself": Pronoun(1, "", False, True, "i"),
    "we us our ours ourselves ourself 's": Pronoun(1, "plural", True, True, "we"),
    "you your yours ya u ur": Pronoun(2, "", None, True, "you"),
    "yourself thou thee thy thine thyself": Pronoun(2, "", False, True, "you"),
    "yourselves y'all ye": Pronoun(2, "plural", True, True, "you"),
    "he him his himself": Pronoun(3, "masculine", False, True, "he"),
    "she her hers herself": Pronoun(3, "feminine", False, True, "she"),
    "it its itself": Pronoun(3, "neuter", False, False, "it"),
    "this that": Pronoun(3, "neuter", False, False),
    "they them their theirs themselves themself 'em em": Pronoun(3, "plural", True, None, "they"),
    "these those": Pronoun(3, "plural", True, None),
    "who whom whose oneself someone somebody anyone anybody everyone everybody nobody": Pronoun(
        3, "", False, True
    ),
    "something anything everything nothing": Pronoun(3, "neuter", False, False),
}

PRONOUNS = {form: pronoun for forms, pronoun in _PARADIGMS.items() for form in forms.split()}
THEY = frozenset(form for form, pronoun in PRONOUNS.items() if pronoun.family == "they")
DEMONSTRATIVES = frozenset(["this", "that", "these", "those"])
# Resolver models were trained with these as nouns, so the resolver keeps to that.
NONSTANDARD = frozenset(["ourself", "u", "ur", "thine", "thyself", "y'all", "ye"])
POSSESSIVES = frozenset(["my", "our", "your", "thy", "his", "her", "its", "their", "whose"])
NOMINATIVES = frozenset(["i", "we", "he", "she", "they"])
