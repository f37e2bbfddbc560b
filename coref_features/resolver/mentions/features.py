"""What the text alone says of each mention: features, and the keys by which mentions match."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Kind, Mention, Number, ParsedDocument, Role, Token
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Indices
from coref_features.resolver.learning.counts import Keys, joint
from coref_features.resolver.mentions.codes import (
    DEP_CODES,
    DETERMINER_CODES,
    ENTITY_CODES,
    FAMILY_CODES,
    TAG_CODES,
    WORD_CODES,
)
from coref_features.resolver.mentions.keys import family_of, mention_keys, ungendered
from coref_features.resolver.mentions.neural import NeuralScores
from coref_features.resolver.parsing import syntax
from extractors.english.anaphora import DEFINITE_DETERMINERS, INDICATING_VERBS, SPEECH_VERBS

# Repeats are counted within this many tokens, so that a book looks like the texts trained on.
HORIZON = 1500
_FAR = 9999
# A subject's code: 0 for none, 1 for a pronoun, 2 for a noun, then a name, then a person's.
NAMED_SUBJECT = 3
DEFINITE = DEFINITE_DETERMINERS | {"both"}
_ROLE_SALIENCE = {Role.SUBJECT: 80, Role.OBJECT: 50, Role.INDIRECT_OBJECT: 40, Role.OBLIQUE: 40}
_COUNTED = ("lemma", "determined", "left_context", "right_context", "governor", "predicate")


@dataclass(frozen=True)
class MentionTable:
    """A document's mentions in the order of the text, with a row for each."""

    parsed: ParsedDocument
    mentions: list[Mention]
    columns: Columns
    keys: dict[str, Keys]
    neural: NeuralScores | None = None

    def __len__(self) -> int:
        return len(self.mentions)

    def keeping(self, rows: Indices) -> "MentionTable":
        columns, keys = boosting.select(self.columns, rows), boosting.select(self.keys, rows)
        mentions = [self.mentions[row] for row in rows]
        return replace(self, mentions=mentions, columns=columns, keys=keys)

    def adding(self, columns: Columns) -> "MentionTable":
        return replace(self, columns=self.columns | columns)

    def counted_keys(self) -> dict[str, Keys]:
        """The keys under which a corpus's counts of mentions are kept."""
        keys = {name: self.keys[name] for name in _COUNTED}
        return keys | {"pronoun_context": joint(self.keys["left_context"], self.keys["next_word"])}


def tabulate(parsed: ParsedDocument, mentions: list[Mention]) -> MentionTable:
    if not mentions:
        return MentionTable(parsed, [], {}, {})
    keys = mention_keys(parsed, mentions)
    columns = boosting.from_rows(_form(parsed, m) | _setting(parsed, m) for m in mentions)
    columns |= _repetition(parsed, mentions, keys, columns)
    columns |= _pronouns_ahead(mentions, keys["head_index"])
    columns |= _subjects(mentions)
    columns["indicators"] += np.minimum(columns["lemma_before"], 2)
    return MentionTable(parsed, mentions, columns, keys)


def _form(parsed: ParsedDocument, mention: Mention) -> dict[str, float]:
    head, (start, end) = mention.head, mention.span
    before = parsed.tokens[start : head.index]
    after = [child.dep for child in head.children if head.index < child.index < end]
    return {
        "kind": mention.kind,
        "person": mention.person,
        "gender": mention.gender,
        "number": mention.number,
        "family": FAMILY_CODES[ungendered(family_of(mention))],
        "determiner": DETERMINER_CODES[mention.determiner] or 99,
        "entity": ENTITY_CODES[head.entity],
        "tag": TAG_CODES[head.tag],
        "coordination": mention.is_coordination,
        "reflexive": mention.is_reflexive,
        "empty": mention.is_empty,
        "length": end - start,
        "words_before_head": len(before),
        "words_after_head": end - head.index - 1,
        "adjectives": sum(token.tag[:2] == "JJ" for token in before),
        "superlative": any(token.tag == "JJS" or token.entity == "ORDINAL" for token in before),
        "counted": any(token.tag == "CD" for token in before),
        "capital": head.text[0].isupper() + head.text.isupper() if head.text else 0,
        "has_preposition": "prep" in after,
        "has_clause": "relcl" in after or "acl" in after,
        "has_apposition": "appos" in after,
        "first_word_id": WORD_CODES[parsed.tokens[start].lower],
    }


def _setting(parsed: ParsedDocument, mention: Mention) -> dict[str, float]:
    tokens, head, (start, end) = parsed.tokens, mention.head, mention.span
    sentence = parsed.document.sentences[head.sentence]
    previous = tokens[start - 1] if start > sentence.start else None
    following = tokens[end] if end < sentence.end else None
    governor, verb = head.head, mention.verb
    ancestors = list(head.ancestors())
    embedded = any(syntax.is_noun(token) for token in ancestors[:2]) and head.dep != "conj"
    heading = tokens[sentence.end - 1].dep != "punct"
    return {
        "role": mention.role,
        "dep_id": DEP_CODES[head.dep],
        "governor_dep_id": DEP_CODES[governor.dep] if governor else 0,
        "governor_tag": TAG_CODES[governor.tag] if governor else 0,
        "governor_word_id": WORD_CODES[governor.lower] if governor else 0,
        "previous_word_id": WORD_CODES[previous.lower] if previous else 0,
        "previous_tag_id": TAG_CODES[previous.tag] if previous else 0,
        "next_word_id": WORD_CODES[following.lower] if following else 0,
        "next_tag_id": TAG_CODES[following.tag] if following else 0,
        "depth": len(ancestors),
        "clause_depth": sum(map(syntax.is_verb, ancestors)),
        "embedded": embedded,
        "within_name": _is_within_name(tokens, start, end),
        "conjunct": head.dep == "conj"
        or (not mention.is_coordination and bool(head.child("conj"))),
        "place_in_sentence": start - sentence.start,
        "sentence_length": sentence.end - sentence.start,
        "sentence_number": min(head.sentence, 20),
        "heading": heading,
        "question": tokens[sentence.end - 1].text == "?",
        "quoted": head.quotation > 0,
        "has_speaker": bool(mention.speaker),
        "verb_tag": TAG_CODES[verb.tag] if verb else 0,
        "verb_is_be": verb is not None and verb.lemma == "be",
        "verb_of_speech": verb is not None and verb.lemma in SPEECH_VERBS,
        "verb_complement": _complement(verb) if verb else -1,
        "verb_is_filler": verb is not None and verb.dep in ("parataxis", "intj"),
        "salience": _salience(mention, embedded, ancestors),
        "indicators": _indicators(mention, heading, len(ancestors)),
    }


def _is_within_name(tokens: list[Token], start: int, end: int) -> int:
    starts_late = bool(tokens[start].entity) and not tokens[start].starts_entity
    ends_early = end < len(tokens) and bool(tokens[end].entity) and not tokens[end].starts_entity
    return starts_late + 2 * ends_early


def _complement(verb: Token) -> int:
    deps = {child.dep for child in verb.children if child.index > verb.index}
    order = ("ccomp", "xcomp", "acomp", "attr", "dobj", "prep")
    return next((code for code, dep in enumerate(order) if dep in deps), len(order))


def _salience(mention: Mention, embedded: bool, ancestors: list[Token]) -> int:
    """Lappin and Leass's weights, before they decay with distance."""
    existential = mention.verb is not None and mention.verb.child("expl") is not None
    adverbial = mention.role is Role.OBLIQUE and any(
        token.dep == "prep" and token.head and token.index < token.head.index
        for token in ancestors[:1]
    )
    role = 70 if existential else _ROLE_SALIENCE.get(mention.role, 0)
    return 100 + role + 80 * (not embedded) + 50 * (not adverbial)


def _indicators(mention: Mention, heading: bool, depth: int) -> int:
    """Those of Mitkov's indicators that need no anaphor, less reiteration."""
    indefinite = mention.kind is Kind.NOMINAL and mention.determiner not in DEFINITE
    given = mention.role is Role.SUBJECT and depth == 1
    indicated = mention.verb is not None and mention.verb.lemma in INDICATING_VERBS
    return given + indicated + heading - indefinite - (mention.role is Role.OBLIQUE)


def _repetition(
    parsed: ParsedDocument, mentions: Sequence[Mention], keys: dict[str, Keys], own: Columns
) -> Columns:
    """How often, and how near, the same words come before and after."""
    columns: Columns = {}
    place = keys["head_index"]
    for name in ("lemma", "core", "text", "stem"):
        # One sorted list of (key, place) serves every mention's look-up.
        coded = (keys[name] << 28) + place + HORIZON
        order = np.argsort(coded, kind="stable")
        line = coded[order]
        first, last = np.searchsorted(line, coded), np.searchsorted(line, coded, side="right")
        before = first - np.searchsorted(line, coded - HORIZON)
        after = np.searchsorted(line, coded + HORIZON) - last
        previous, following = order[first - 1], order[last % len(line)]
        columns[f"{name}_before"], columns[f"{name}_after"] = before, after
        if name in ("lemma", "core"):
            columns[f"{name}_last"] = np.where(before, place - place[previous], _FAR)
            columns[f"{name}_next"] = np.where(after, place[following] - place, _FAR)
        if name in ("lemma", "stem"):
            columns[f"{name}_next_determiner"] = np.where(after, own["determiner"][following], 0)
    seen = defaultdict(list)
    for token in parsed.tokens:
        seen[token.lower].append(token.index)
    columns["spelled_out_before"] = _spelled_out_before(keys)
    columns["new_words"] = np.array([_new_words(parsed, m, seen) for m in mentions])
    return {name: values.astype(np.float32) for name, values in columns.items()}


def _spelled_out_before(keys: dict[str, Keys]) -> NDArray[np.bool_]:
    """Whether each is the acronym of an earlier mention."""
    first = dict(zip(keys["initials"].tolist()[::-1], keys["end"].tolist()[::-1], strict=True))
    first.pop(0, None)
    return np.array([first.get(key, np.inf) for key in keys["acronym"].tolist()]) <= keys["start"]


def _new_words(parsed: ParsedDocument, mention: Mention, seen: dict[str, list[int]]) -> float:
    """The share of its nouns and adjectives that the text has not used lately."""
    start, end = mention.span
    content = [t for t in parsed.tokens[start:end] if t.tag[:2] in ("NN", "JJ", "CD")]
    new = sum(
        bisect_left(seen[t.lower], start) == bisect_left(seen[t.lower], start - HORIZON)
        for t in content
    )
    return new / len(content) if content else -1


def _pronouns_ahead(mentions: Sequence[Mention], place: Keys) -> Columns:
    """How soon a word follows that could take the mention up."""
    families = np.array([family_of(mention) for mention in mentions])
    plural = np.array([mention.number is Number.PLURAL for mention in mentions])

    def distance(*wanted: str) -> Keys:
        places = np.append(np.sort(place[np.isin(families, wanted)]), place.max() + _FAR)
        return np.minimum(places[np.searchsorted(places, place, side="right")] - place, 200)

    columns = {
        "next_it_or_they": np.where(plural, distance("they", "these"), distance("it")),
        "next_he_or_she": distance("he", "she"),
        "next_demonstrative": distance("this", "that"),
    }
    return {name: values.astype(np.float32) for name, values in columns.items()}


def _subjects(mentions: Sequence[Mention]) -> Columns:
    """What kind of subject stands before and after each, and which subjects follow a cataphor."""
    pronouns = (m.head for m in mentions if m.kind is Kind.PRONOUN and m.person == 3)
    postcedents = {syntax.subject_ahead(pronoun) for pronoun in pronouns}

    def row(head: Token) -> dict[str, float]:
        above = syntax.subjects_above(head)
        return {
            "subject_before": _subject_code(next((s for s in above if s.index < head.index), None)),
            "subject_after": _subject_code(next((s for s in above if s.left > head.index), None)),
            "follows_cataphor": head in postcedents,
        }

    return boosting.from_rows(row(mention.head) for mention in mentions)


def _subject_code(subject: Token | None) -> int:
    if subject is None:
        return 0
    if not syntax.is_noun(subject):
        return 1
    return NAMED_SUBJECT + (subject.entity == "PERSON") if subject.tag.startswith("NNP") else 2
