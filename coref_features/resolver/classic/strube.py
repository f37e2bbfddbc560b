"""Strube 1998: one list of the entities in attention, with those that the hearer knows first."""

from collections.abc import Iterator
from enum import IntEnum

from coref_features.resolver.classic.discourse import Discourse, Proposal, propose
from coref_features.resolver.document import Kind, Mention
from extractors.english.anaphora import DEFINITE_DETERMINERS


class Familiarity(IntEnum):
    """Strube and Hahn's ranking, after Prince."""

    OLD = 0
    MEDIATED = 1
    NEW = 2


def rank(discourse: Discourse, pronoun: Mention) -> Iterator[Proposal]:
    familiarity = discourse.shared(familiarities)

    def place(mention: Mention) -> tuple[int, ...]:
        # The list holds this utterance and the last. Earlier lists follow it.
        age = max(pronoun.sentence - mention.sentence, 1)
        return age, familiarity[mention], -mention.sentence, mention.span.start

    for mention in sorted(discourse.candidates(pronoun), key=place):
        which = "the" if pronoun.sentence - mention.sentence <= 1 else "an earlier"
        status = familiarity[mention].name.lower()
        yield propose(mention, f"the first of {which} S-list that agrees, which is {status}")


def familiarities(discourse: Discourse) -> dict[Mention, Familiarity]:
    """Names and anaphors are old. A definite phrase with a new head is taken to bridge."""
    found, heads = {}, set()
    for mention in discourse.mentions:
        if mention.kind is not Kind.NOMINAL:
            found[mention] = Familiarity.OLD
        elif mention.determiner not in DEFINITE_DETERMINERS:
            found[mention] = Familiarity.NEW
        else:
            is_repeated = mention.head.lemma in heads
            found[mention] = Familiarity.OLD if is_repeated else Familiarity.MEDIATED
        heads.add(mention.head.lemma)
    return found
