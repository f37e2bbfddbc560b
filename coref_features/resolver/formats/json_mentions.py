"""The chains of a JSON record, checked, with the likely cause when offsets are wrong."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from coref_features.resolver.formats.characters import Offsets, is_blank
from coref_features.resolver.formats.json_records import JsonRecord, is_whole, named, shown

# Ways to count other than in code points: the codec, and the bytes in one unit.
_OTHER_UNITS = {"UTF-8 bytes": ("utf-8", 1), "UTF-16 units, as JavaScript does": ("utf-16-le", 2)}


class _BadMention(Exception):
    """The cause and the fix, to which `_chains` adds the place."""


def character_chains(record: JsonRecord, field: str, text: str) -> list[list[Offsets]]:
    """Each mention is `{"start", "end"}` with an optional `"text"`, or `[start, end]`."""

    def offsets(mention: Any) -> Offsets:
        wording = None
        if isinstance(mention, dict):
            fields = named(mention)
            mention, wording = [fields.get("start"), fields.get("end")], fields.get("text")
        start, end = _pair(mention, '{"start": 0, "end": 5} or [0, 5]')
        within = 0 <= start < end <= len(text)
        if wording is not None and not (within and wording == text[start:end]):
            raise _BadMention(_disagreement(text, start, end, str(wording)))
        if not within:
            raise _BadMention(
                f"is no span of the text's {len(text):,} characters. Count code points from 0, "
                "and end just after the last one."
            )
        if is_blank(text[start:end]):
            raise _BadMention("holds only white space. Correct its offsets, or remove it.")
        return start, end

    return _chains(record, field, offsets)


def token_chains(
    record: JsonRecord, field: str, words: list[str], inclusive: bool
) -> list[list[Offsets]]:
    """Each mention is `[start, end]` in tokens of the document. The ends returned are exclusive."""

    def offsets(mention: Any) -> Offsets:
        start, end = _pair(mention, "[0, 1]")
        end += inclusive
        if not 0 <= start < end <= len(words):
            raise _BadMention(
                f"is no span of the document's {len(words):,} tokens. In this layout, count from 0 "
                f"across sentences, and end {'at' if inclusive else 'just after'} the last token."
            )
        if all(map(is_blank, words[start:end])):
            raise _BadMention("holds only white space. Correct its offsets, or remove it.")
        return start, end

    return _chains(record, field, offsets)


def _chains(
    record: JsonRecord, field: str, offsets: Callable[[Any], Offsets]
) -> list[list[Offsets]]:
    given = record.fields[field]
    if not isinstance(given, list) or not all(isinstance(chain, list) for chain in given):
        raise record.error(
            f'"{field}" is {shown(given)}. It should be a list of chains, each a list of mentions.'
        )
    chains: list[list[Offsets]] = []
    for number, chain in enumerate(given, 1):
        chains.append([])
        for position, mention in enumerate(chain, 1):
            try:
                chains[-1].append(offsets(mention))
            except _BadMention as problem:
                raise record.error(
                    f"mention {position} of chain {number}, {shown(mention)}, {problem}"
                ) from None
    return [chain for chain in chains if chain]


def _pair(mention: Any, example: str) -> Offsets:
    if isinstance(mention, list) and len(mention) == 2 and all(map(is_whole, mention)):
        return int(mention[0]), int(mention[1])
    raise _BadMention(f"needs a start and an end that are whole numbers, such as {example}.")


def _disagreement(text: str, start: int, end: int, wording: str) -> str:
    within = 0 <= start < end <= len(text)
    problem = f"points at {shown(text[start:end])}" if within else "is no span of the text"
    composed = unicodedata.normalize("NFC", text)
    if composed != text and composed[start:end] == unicodedata.normalize("NFC", wording):
        return (
            f"{problem}. The text has accents as separate characters, and the offsets do not "
            "count them. Normalise the text and its mentions to Unicode form NFC."
        )
    places = [m.start() for m in re.finditer(re.escape(wording), text)] if wording else []
    if not places:
        return (
            f"{problem}, and the text nowhere has {shown(wording)}. If either was edited, correct "
            'the mention\'s offsets and "text", or remove it.'
        )

    def fix(first: int) -> str:
        return f'"start": {first}, "end": {first + len(wording)}'

    for unit, (codec, width) in _OTHER_UNITS.items():
        data = text.encode(codec, "surrogatepass")
        if data[start * width : end * width] == wording.encode(codec, "surrogatepass"):
            first = len(data[: start * width].decode(codec, "surrogatepass"))
            return f"{problem}. Its offsets count {unit}. Count code points: {fix(first)}."
    if start in places and end == start + len(wording) - 1:
        return f"{problem}. Its end is inclusive. End just after the last character: {fix(start)}."
    nearest = min(places, key=lambda place: abs(place - start))
    return (
        f"{problem}. The text or the mention may have been edited. The nearest {shown(wording)} "
        f'is at {fix(nearest)}. Correct the offsets, or else the mention\'s "text".'
    )
