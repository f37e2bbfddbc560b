"""Whom "I" and "you" stand for, in a turn or in a quotation, and whom a quoted "he" does not."""

import re
from collections import defaultdict
from itertools import groupby, permutations

from coref_features.resolver.document import Kind, Mention, ParsedDocument, Token
from coref_features.resolver.linking.profiles import Profile
from coref_features.resolver.mentions.keys import family_of
from coref_features.resolver.mentions.personal_names import stems_of
from coref_features.resolver.parsing.quotations import sure_speakers

SPEAKERS, QUOTATION = "speakers", "quotation"


class Speakers:
    def __init__(self, parsed: ParsedDocument) -> None:
        self._quoted = sure_speakers(parsed)
        self._parsed = parsed
        speakers = parsed.document.speakers or ("",) * len(parsed.document.sentences)
        self._turns = [n for n, (_, turn) in enumerate(groupby(speakers)) for _ in turn]
        known = sorted(set(speakers) - {""})
        self._listeners = dict(permutations(known, 2)) if len(known) == 2 else {}
        bearers = defaultdict(set)
        for speaker in known:
            bearers[_words(speaker)].add(speaker)
        self._by_name = {name: each.pop() for name, each in bearers.items() if len(each) == 1}

    def spoken_of_by(self, mention: Mention) -> Token | None:
        """For "he", "she" or "they" in a quotation, the one who is quoted."""
        if mention.kind is Kind.PRONOUN and family_of(mention) in ("he", "she", "they"):
            return self._quoted.get(mention.head.quotation)
        return None

    def referent(self, mention: Mention) -> str:
        """Which of the document's speakers a name, "I" or "you" stands for, if that is plain."""
        if mention.kind is not Kind.PRONOUN:
            return self._by_name.get(_words(mention.text), "") if self._by_name else ""
        if mention.head.quotation:
            return ""
        family = family_of(mention)
        if family == "you" and self._is_asked(mention):
            return self._listeners.get(mention.speaker, "")
        return mention.speaker if family == "i" else ""

    def _is_asked(self, mention: Mention) -> bool:
        """Outside a question, "you" is as often anyone."""
        sentence = self._parsed.document.sentences[mention.sentence]
        return self._parsed.tokens[sentence.end - 1].text == "?"

    def describe(self, mention: Mention, profile: Profile) -> None:
        profile.speaker = self.referent(mention)
        if mention.kind is not Kind.PRONOUN:
            return
        quotation, family = mention.head.quotation, family_of(mention)
        quoted = self._quoted.get(quotation)
        utterance = "utterance", quotation or -self._turns[mention.sentence]
        if family == "i":
            profile.marks.add(utterance)
            if not quotation:
                profile.marks.add(("narrator", mention.speaker))
            elif quoted and quoted.lower not in ("i", "we"):
                profile.forbidden["narrator", mention.speaker] = QUOTATION
                profile.speaker_stems = stems_of(quoted)
        elif family == "you" and (quotation or mention.speaker):
            profile.forbidden[utterance] = SPEAKERS
        if quoted and family in ("you", "he", "she", "they") and quoted.lower != "you":
            profile.forbidden[quoted, quoted.child("conj") is not None] = QUOTATION


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", name.lower()))
