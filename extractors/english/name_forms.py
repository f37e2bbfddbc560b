"""The ways in which one name is written: without accents, and without the noun that ends it."""

import re
import unicodedata

from extractors.english.wordlists import words

# "German" also names the "German language". The title is a name, for all its small letters.
NAMING_NOUNS = words("language dynasty people civilization civilisation motorway river virus")
ABBREVIATED_OWNERS = {"United States": "U.S.", "United Kingdom": "UK", "United Nations": "UN"}
# In a folded name. "The State of Ohio" is Ohio.
PLACE_PREFIX = re.compile(r"^(?:state|city|town|province|island|republic|kingdom) of (?:the )?")
_SAINT = re.compile(r"\b([Ss])t\.? (?=\w)")
_JOINED_INITIALS = re.compile(r"(?<=\b\w\.)(?=\w\.)")


def plain_form(name: str) -> str:
    """Without what writers differ on: "Cancún", "Kai-shek", "St. Ives" and "Paris, Texas"."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name.replace("–", "-"))
        name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    name = _SAINT.sub(r"\1aint ", name).replace("-", " ").replace(",", "")
    if _JOINED_INITIALS.search(name, 0, 4) and " " in name:  # O.J. Simpson
        name = _JOINED_INITIALS.sub(" ", name, count=1)
    return " ".join(name.split())
