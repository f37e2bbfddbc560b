"""What a chain of mentions calls its referent. No knowledge base is needed."""

from collections.abc import Iterable, Sequence
from itertools import islice

from coref_features.lookup.entities import names_of
from coref_features.lookup.phrases import Phrase, read_phrases
from coref_features.mentions import MentionLike, as_chains
from coref_features.results import ChainEntity


def name_chains(chains: Iterable[Sequence[MentionLike]]) -> list[ChainEntity]:
    checked = as_chains(chains)
    phrases = iter(read_phrases([mention for chain in checked for mention in chain]))
    return [
        ChainEntity(own_name(list(islice(phrases, len(chain))), [each.text for each in chain]))
        for chain in checked
    ]


def own_name(chain: Sequence[Phrase], texts: Sequence[str]) -> str:
    """Its fullest name, or else its first noun phrase."""
    if names := [phrase for phrase in chain if is_name(phrase)]:
        return max(names, key=lambda phrase: len(shortest_form(phrase).split())).core
    nouns = (text for text, phrase in zip(texts, chain, strict=True) if phrase.kind != "pronoun")
    return next(nouns, texts[0])


def is_name(phrase: Phrase) -> bool:
    """Of one thing, unlike "Ann and Bob"."""
    return phrase.kind == "name" and bool(phrase.terms) and not phrase.coordinated


def shortest_form(phrase: Phrase) -> str:
    """Folded, and without titles and endings."""
    return names_of(phrase)[-1].lemma
