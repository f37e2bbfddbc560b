"""Finding the head of a mention that came as a plain string."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from coref_features.mentions import Kind, Mention
from extractors.analyser import analyse, singular
from extractors.analyser.analysis import TAGS, Analysis
from extractors.base.documents import Document
from extractors.english.mention_words import CAPITALISED_DETERMINERS
from extractors.text.prose import one_line

# The tagger knows sentences, not fragments, so each mention is read as an object.
_FRAME = "We discussed {} ."
_FRAME_WORDS = 2
_MOST_CHARACTERS = 300  # a head is never further into a phrase
_LIMITING = threading.Lock()  # the limit is the whole process's, so it must be undone in order


def find_heads(mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions with their head, lemma, kind and number. What a caller gave is kept."""
    # BLAS's threads gain nothing on products this small, and spin long after each.
    with _LIMITING, _blas().limit(limits=1):
        analysis = analyse([Document("", "", _framed(mention.text)) for mention in mentions])
    documents = np.arange(len(mentions) + 1)
    tokens = analysis.sentence_start[analysis.sentence_document.searchsorted(documents)].tolist()
    phrases = analysis.phrases.head.searchsorted(tokens).tolist()
    return [
        _complete(
            mention,
            analysis,
            range(tokens[n] + _FRAME_WORDS, tokens[n + 1] - 1),
            range(phrases[n], phrases[n + 1]),
        )
        for n, mention in enumerate(mentions)
    ]


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _framed(text: str) -> str:
    text = one_line(text[:_MOST_CHARACTERS])
    first, space, rest = text.partition(" ")
    is_determiner = space and first in CAPITALISED_DETERMINERS
    return _FRAME.format(f"{first.lower()} {rest}" if is_determiner else text)


def _complete(mention: Mention, analysis: Analysis, tokens: range, phrases: range) -> Mention:
    def word(token: int) -> str:
        return analysis.words[analysis.word[token]]

    def tag(token: int) -> str:
        return TAGS[analysis.tag[token]]

    wordy = [token for token in tokens if word(token)[0].isalnum()]
    head = next((token for token in wordy if word(token) == mention.head), None)
    if head is None and mention.head:
        kind: Kind = "name" if mention.head[:1].isupper() else "nominal"
        return replace(mention, kind=mention.kind or kind)
    if not wordy:
        return mention
    if head is None:
        head = _head_of_phrases(analysis, phrases)
    if head is None or head not in wordy:  # the tagger found no noun: "the poor", "a run"
        end = next((n for n, token in enumerate(wordy) if n and tag(token) == "IN"), len(wordy))
        head = wordy[end - 1]

    written = word(head)
    is_name = not written.islower() and (tag(head).startswith("NNP") or len(wordy) == 1)
    is_irregular = (
        not is_name and not written.endswith(("s", "men")) and singular(written) != written
    )
    is_plural = tag(head) in ("NNS", "NNPS", "VBZ") or (is_irregular and written.islower())
    is_list = any(word(token) == "and" for token in _same_level(analysis, head, tokens))
    lemma = singular(written.lower()) if is_plural else written
    if mention.kind == "verb":
        lemma = analysis.lexicon.spellings[analysis.lemma[head]]
    return replace(
        mention,
        head=written,
        lemma=mention.lemma or lemma,
        kind=mention.kind or ("name" if is_name and written[0].isalpha() else "nominal"),
        plural=is_plural or is_list if mention.plural is None else mention.plural,
    )


def _head_of_phrases(analysis: Analysis, phrases: range) -> int | None:
    """The first phrase's head, unless that only owns the next phrase or is its title."""
    found = analysis.phrases
    for phrase in phrases:
        head, following = int(found.head[phrase]), phrase + 1
        if following not in phrases:
            return head
        is_owner = TAGS[analysis.tag[head + 1]] == "POS"
        is_title = found.is_name[following] and found.start[following] == head + 1
        if not is_owner and not is_title:
            return head
    return None


def _same_level(analysis: Analysis, head: int, tokens: range) -> range:
    """The tokens after the head, up to the first that opens a phrase or clause under it."""
    for token in range(head + 1, tokens.stop):
        if TAGS[analysis.tag[token]].startswith(("IN", "TO", "W", "V", "-LRB-")):
            return range(head + 1, token)
    return range(head + 1, tokens.stop)
