"""Pairing a response's documents with a key's, and checking that they hold the same tokens."""

from collections import defaultdict, deque
from collections.abc import Sequence

from coref_features.resolver.formats.records import CorpusDocument
from extractors.base.errors import InputError

# The official scorer's own test keys have this in place of words that do not matter.
_ANY_WORD = "jnk"


def align(
    key: Sequence[CorpusDocument], response: Sequence[CorpusDocument], *, words: bool = True
) -> list[CorpusDocument]:
    """The response's documents in the key's order. Without `words`, only lengths must agree."""
    waiting: dict[str, deque[CorpusDocument]] = defaultdict(deque)
    for document in response:
        waiting[document.document.id].append(document)
    if len(key) == len(response) and not any(gold.document.id in waiting for gold in key):
        # The two name their documents differently, so order and tokens have to tell.
        aligned = list(response)
    else:
        aligned = []
        for gold in key:
            if not waiting[gold.document.id]:
                raise InputError(
                    f"{gold.source.place()}: document {gold.document.id!r} is not in "
                    f"{response[0].source.name}. A response must have every document of the key."
                )
            aligned.append(waiting[gold.document.id].popleft())
        for extra in (document for left in waiting.values() for document in left):
            raise InputError(
                f"{extra.source.place()}: document {extra.document.id!r} has no counterpart in "
                f"{key[0].source.name}. Remove it, or give the key that has it."
            )
    for gold, found in zip(key, aligned, strict=True):
        _check_tokens(gold, found, words)
    return aligned


def _check_tokens(key: CorpusDocument, response: CorpusDocument, words: bool) -> None:
    expected, found = key.document.words, response.document.words
    same_length = len(expected) == len(found)
    if same_length and not words:
        return
    for index, (wanted, word) in enumerate(zip(expected, found, strict=False)):
        if wanted not in (word, _ANY_WORD):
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
