"""Pairing a response's documents with a key's, and checking that they hold the same text."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from coref_features.resolver.document import Chain, Document
from coref_features.resolver.formats import characters, conll
from coref_features.resolver.formats.records import CorpusDocument
from extractors.base.errors import InputError

# The official scorer's own test keys have this in place of words that do not matter.
_ANY_WORD = "jnk"
_EXCERPT = 20


class Comparison(NamedTuple):
    """A key's chains and a response's, in the tokens of one document."""

    document: Document
    key: tuple[Chain, ...]
    response: tuple[Chain, ...]


def align(
    key: Sequence[CorpusDocument], response: Sequence[CorpusDocument], *, words: bool = True
) -> list[CorpusDocument]:
    """The response's documents in the key's order. Without `words`, only lengths must agree."""
    waiting: dict[str, deque[CorpusDocument]] = defaultdict(deque)
    for document in response:
        waiting[document.document.id].append(document)
    ids = [gold.document.id for gold in key]
    if not any(id in waiting for id in ids):
        ids = _renamed(ids, list(waiting))
    if len(key) == len(response) and not any(id in waiting for id in ids):
        # The two name their documents differently, so order and words have to tell.
        aligned = list(response)
    else:
        aligned = []
        for gold, id in zip(key, ids, strict=True):
            if not waiting[id]:
                raise InputError(
                    f"{gold.source.place()}: document {gold.document.id!r} is not in "
                    f"{response[0].source.name}. A response must have every document of the key."
                )
            aligned.append(waiting[id].popleft())
        for extra in (document for left in waiting.values() for document in left):
            raise InputError(
                f"{extra.source.place()}: document {extra.document.id!r} has no counterpart in "
                f"{key[0].source.name}. Remove it, or give the key that has it."
            )
    for gold, found in zip(key, aligned, strict=True):
        (_check_text if gold.raw or found.raw else _check_tokens)(gold, found, words)
    return aligned


def compare(key: CorpusDocument, response: CorpusDocument) -> Comparison:
    """For documents that `align` paired. Spans are equal where they cover the same characters."""
    if not (key.raw or response.raw):
        return Comparison(key.document, key.chains, response.chains)
    text, other = key.document.text, response.document.text
    right = characters.in_characters(key.document, key.chains)
    found = characters.in_characters(response.document, response.chains)
    if text != other and _differ_in_spacing(key, response):
        found = characters.respaced(found, other, text)
    document = characters.cut(key.document.id, text, key.document.offsets, [*right, *found])
    return Comparison(
        document, characters.in_tokens(document, right), characters.in_tokens(document, found)
    )


def _renamed(ids: list[str], others: list[str]) -> list[str]:
    """`ids` as `others` spell them, where one side has e2e-coref's names: NAME_1 for part 1."""

    def doc_key(id: str) -> str:
        later = conll.LATER_PART.fullmatch(id)
        return f"{later[1]}_{int(later[2])}" if later else f"{id}_0"

    by_doc_key = {doc_key(other): other for other in others}
    known = set(others)
    return [by_doc_key.get(id, doc_key(id) if doc_key(id) in known else id) for id in ids]


def _differ_in_spacing(key: CorpusDocument, response: CorpusDocument) -> bool:
    """And in nothing else. Tokens have no spacing of their own, so they fit any."""
    return key.raw != response.raw and _unspaced(key) == _unspaced(response)


def _unspaced(document: CorpusDocument) -> str:
    text = document.document.text
    return "".join(text[index] for index in characters.visible(text))


def _check_text(key: CorpusDocument, response: CorpusDocument, words: bool) -> None:
    expected, found = key.document.text, response.document.text
    same_length = len(expected) == len(found)
    if expected == found or (same_length and not words) or _differ_in_spacing(key, response):
        return
    if key.raw and response.raw:
        in_key = in_response = _first_difference(expected, found)
    else:
        shared = _first_difference(_unspaced(key), _unspaced(response))
        in_key, in_response = ([*characters.visible(t), len(t)][shared] for t in (expected, found))
    raise InputError(
        f"{_place(response, in_response)}: the text of document {response.document.id!r} differs "
        f"from the key's at character {in_response:,}. It has {_excerpt(found, in_response)}, "
        f"where the key has {_excerpt(expected, in_key)} ({_place(key, in_key)}). "
        "A response must keep the key's text: resolve the key's file itself."
        + " If only their spelling differs, pass --ignore-words."
        * same_length
    )


def _first_difference(one: str, other: str) -> int:
    differences = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _place(document: CorpusDocument, character: int) -> str:
    offsets = document.document.offsets
    token = next((n for n, (_, end) in enumerate(offsets) if end > character), len(offsets) - 1)
    return document.source.place(token if offsets else None)


def _excerpt(text: str, start: int) -> str:
    return repr(text[start : start + _EXCERPT]) if start < len(text) else "nothing more"


def _check_tokens(key: CorpusDocument, response: CorpusDocument, words: bool) -> None:
    expected, found = key.document.words, response.document.words
    same_length = len(expected) == len(found)
    if same_length and not words:
        return
    for index, (wanted, word) in enumerate(zip(expected, found, strict=False)):
        if wanted not in (word, _ANY_WORD) and normalize("NFC", wanted) != normalize("NFC", word):
            raise InputError(
                f"{response.source.place(index)}: the token is {word!r}, but the key has "
                f"{wanted!r} ({key.source.place(index)}). A response must keep the key's tokens."
                + " If only their spelling differs, pass --ignore-words."
                * same_length
            )
    if not same_length:
        last = min(len(expected), len(found) - 1)
        raise InputError(
            f"{response.source.place(last if found else None)}: document "
            f"{response.document.id!r} has {len(found):,} tokens, but the key's has "
            f"{len(expected):,}. A response must keep the key's tokens."
        )
