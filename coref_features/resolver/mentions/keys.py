"""Each mention's words and places as numbers, so that all pairs can be compared at once."""

from collections.abc import Iterable
from itertools import groupby, islice

import numpy as np

from coref_features.resolver.document import Kind, Mention, ParsedDocument, Role, Token
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.counts import Keys, key_of
from coref_features.resolver.mentions.anchors import GENDER_OF_HONORIFIC, PERSONAL_PRONOUNS
from coref_features.resolver.mentions.personal_names import given_name
from coref_features.resolver.parsing import syntax

_CONTENT_TAGS = ("NN", "JJ", "CD")
_STEM_LETTERS = 5
_CLAUSE_HEADS = 4
_MOST_SPEAKERS = 50


def family_of(mention: Mention) -> str:
    """The head's lemma, which for "him" and "his" is "he"."""
    if mention.kind is Kind.PRONOUN:
        return PERSONAL_PRONOUNS[mention.head.lower].family
    return mention.head.lower if mention.kind is Kind.DEMONSTRATIVE else mention.head.lemma.lower()


def ungendered(family: str) -> str:
    """Models see "he" and "she" as one word, and so cannot learn to treat them differently."""
    return "he" if family == "she" else family


def descriptor_of(mention: Mention) -> Token | None:
    """A noun that the sentence itself gives for the mention: "Bach, a composer", "is a city"."""
    head = mention.head
    other = head.child("appos")
    if other is None and head.dep == "nsubj" and head.head and head.head.lemma in ("be", "become"):
        other = head.head.child("attr")
    return other if other and syntax.is_noun(other) and not mention.is_coordination else None


def mention_keys(parsed: ParsedDocument, mentions: list[Mention]) -> dict[str, Keys]:
    """A value for each mention, or a short row of values padded with zeros."""
    rows = (
        {name: key_of(text) for name, text in _strings(parsed, mention).items()} | _places(mention)
        for mention in mentions
    )
    keys = boosting.from_rows(rows, np.int64)
    return keys | _word_lists(parsed, mentions) | _speech(parsed, mentions)


def _strings(parsed: ParsedDocument, mention: Mention) -> dict[str, str]:
    tokens, head, (start, end) = parsed.tokens, mention.head, mention.span
    lemma = family_of(mention)
    kept = [t for t in tokens[start:end] if t.dep not in ("det", "case", "punct") or t is head]
    core = [
        t
        for t in kept
        if t.index < head.index and t.tag != "PRP$" and t.lower not in GENDER_OF_HONORIFIC
    ]
    capitals = "".join(t.lower[0] for t in kept if t.text[:1].isupper())
    letters = "".join(t.lower[0] for t in (*core, head) if t.tag[:2] in _CONTENT_TAGS)
    initials = capitals if len(capitals) > 1 else letters
    acronym = head.text.replace(".", "").removesuffix("s")
    possessor = head.child("poss")
    descriptor = descriptor_of(mention)
    predicate = mention.verb and mention.verb.child("acomp", "attr", "dobj", "prep", "xcomp")
    governor = mention.verb or head.head
    is_closed = mention.kind in (Kind.PRONOUN, Kind.DEMONSTRATIVE)
    closed = ungendered(lemma) if is_closed else mention.kind.name
    ahead = syntax.subject_ahead(head) if mention.kind is Kind.PRONOUN else None
    previous = tokens[start - 1].lower if start else ""
    following = [token.lower for token in tokens[end : end + 2]]
    return {
        "lemma": lemma,
        "head": head.lower,
        "stem": lemma[:_STEM_LETTERS].rstrip("e"),
        "text": " ".join(token.lower for token in kept),
        "core": " ".join([*(token.lower for token in core), head.lower]),
        "determined": f"{mention.determiner} {head.lower}",
        "initials": initials if len(initials) > 1 else "",
        "acronym": acronym.lower() if acronym.isupper() and len(acronym) > 1 else "",
        "possessor": _possessor(possessor) if possessor else "",
        "descriptor": descriptor.lemma.lower() if descriptor else "",
        "signature": f"{closed} {mention.number} {mention.determiner} {head.entity}",
        "verb_lemma": governor.lemma if governor else "",
        "left_context": f"{previous} {closed}",
        "right_context": " ".join([closed, *following]),
        "subject_ahead": ahead.lemma.lower() if ahead else "",
        "given_initial": given_name(mention)[:1],
        "next_word": "".join(following[:1]),
        "governor": f"{closed} {mention.role} {governor.lemma if governor else ''}",
        "predicate": f"{closed} {predicate.lemma if predicate else ''}",
    }


def _possessor(token: Token) -> str:
    return (
        PERSONAL_PRONOUNS[token.lower].family if token.lower in PERSONAL_PRONOUNS else token.lower
    )


def _places(mention: Mention) -> dict[str, int]:
    head = mention.head
    governor = syntax.first_conjunct(head).head
    clause = next((token for token in head.ancestors() if syntax.is_verb(token)), None)
    commands = governor if mention.role is not Role.OBLIQUE else mention.verb or governor
    return {
        "start": mention.span.start,
        "end": mention.span.end,
        "head_index": head.index,
        "sentence": head.sentence,
        "quotation": head.quotation,
        # These count from 1, so that 0 can mean none.
        "governor_at": head.head.index + 1 if head.head else 0,
        "verb_at": mention.verb.index + 1 if mention.verb else 0,
        "clause_at": clause.index + 1 if clause else 0,
        "commands_to": commands.right + 1 if commands else 0,
    }


def _word_lists(parsed: ParsedDocument, mentions: list[Mention]) -> dict[str, Keys]:
    tokens = parsed.tokens
    lemmas = [key_of(token.lemma.lower()) for token in tokens]

    def lemmas_tagged(*tags: str) -> list[int]:
        return [key * token.tag.startswith(tags) for key, token in zip(lemmas, tokens, strict=True)]

    content, numbers = lemmas_tagged(*_CONTENT_TAGS), lemmas_tagged("CD")
    context = lemmas_tagged("NN", "JJ", "VB")
    names = [
        key * (token.lower not in GENDER_OF_HONORIFIC)
        for key, token in zip(lemmas_tagged("NNP"), tokens, strict=True)
    ]
    spans = [(*mention.span, mention.head.index) for mention in mentions]
    heads = [mention.head for mention in mentions]
    return {
        "words": _padded(
            ([*content[start:at], lemmas[at], *content[at + 1 : end]] for start, end, at in spans),
            8,
        ),
        "modifiers": _padded((content[start:at][::-1] for start, _, at in spans), 4),
        "names": _padded((names[start:end] for start, end, _ in spans), 4),
        "numbers": _padded((numbers[start:end] for start, end, _ in spans), 2),
        "neighbours": _padded(
            (
                context[max(start - 7, 0) : start] + context[end : end + 7]
                for start, end, _ in spans
            ),
            6,
        ),
        "verbs_above": _padded(
            ([t.index + 1 for t in head.ancestors() if syntax.is_verb(t)] for head in heads),
            _CLAUSE_HEADS,
        ),
        "subjects_above": _padded(
            ([t.index + 1 for t in syntax.subjects_above(head)] for head in heads), _CLAUSE_HEADS
        ),
    }


def _padded(rows: Iterable[list[int]], width: int) -> Keys:
    """The first distinct values of each row, apart from 0."""
    zeros = [0] * width
    filled = ([*dict.fromkeys(filter(None, row)), *zeros][:width] for row in rows)
    return np.fromiter(filled, np.dtype((np.int64, width)))


def _speech(parsed: ParsedDocument, mentions: list[Mention]) -> dict[str, Keys]:
    """Who utters each mention, who likely hears it, and which speaker a name names."""
    speakers = [_speaker(mention) for mention in mentions]
    turns = [speaker for speaker, _ in groupby(filter(None, speakers))]
    quoted = set(speakers)
    listed = {speaker: speaker.lower() for speaker in parsed.document.speakers if speaker}
    listed = dict(islice(listed.items(), _MOST_SPEAKERS))
    turn, rows = -1, []
    for mention, speaker in zip(mentions, speakers, strict=True):
        if speaker and (turn < 0 or speaker != turns[turn]):
            turn += 1
        word, head = mention.head.lower, mention.head
        named = f"“{word}" if f"“{word}" in quoted and not head.quotation else ""
        if mention.kind is Kind.NAME and len(word) > 2:
            named = next((name for name, lower in listed.items() if word in lower), named)
        before = turns[turn - 1] if speaker and turn > 0 else ""
        after = turns[turn + 1] if speaker and turn + 1 < len(turns) else ""
        quoted_at = mention.quoted.index + 1 if mention.quoted else 0
        rows.append((*map(key_of, (speaker, before, after, named)), turn, quoted_at))
    names = ("speaker", "last_speaker", "next_speaker", "named_speaker", "turn", "quoted_at")
    return dict(zip(names, np.array(rows, dtype=np.int64).T, strict=True))


def _speaker(mention: Mention) -> str:
    if mention.speaker or not mention.head.quotation:
        return mention.speaker
    return f"“{mention.quoted.lower if mention.quoted else mention.head.quotation}"
