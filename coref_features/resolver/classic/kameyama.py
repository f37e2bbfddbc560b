"""Kameyama 1997: the most salient consistent mention in a region, for pronouns and descriptions."""

from collections.abc import Iterable

import numpy as np

from coref_features.resolver.classic.discourse import Discourse, is_anaphoric_pronoun
from coref_features.resolver.document import Kind, Link, Mention, Reason
from coref_features.resolver.mentions import modifiers

_PRONOUN_SENTENCES = 3
_DESCRIPTION_SENTENCES = 10
_DETERMINERS = ("the", "this", "that", "these", "those")
# The features that say that the anaphor's sort subsumes the antecedent's, and their least values.
_SUBSUMES = {"wordnet_subsumes": 0.5, "mined_hypernym": 0.7, "mined_instance_of": 0.5}
_SURE_CLASH = 0.8


def resolve(discourse: Discourse) -> list[Link]:
    links = []
    for anaphor in discourse.mentions:
        if ranked := antecedents(discourse, anaphor):
            back = anaphor.sentence - ranked[0].sentence
            where = {0: "first in this sentence", 1: "first in the last sentence"}
            statement = f"{where.get(back, 'nearest')} of the consistent mentions"
            discourse.join(anaphor, ranked[0])
            links.append(Link(anaphor.span, ranked[0].span, reasons=(Reason(statement),)))
    return links


def antecedents(discourse: Discourse, anaphor: Mention) -> list[Mention]:
    """Best first. Word order stands in for syntax, whose effect fades after one sentence."""
    found: Iterable[Mention]
    if is_anaphoric_pronoun(anaphor):
        candidates = discourse.candidates(anaphor)
        found = (m for m in candidates if anaphor.sentence - m.sentence <= _PRONOUN_SENTENCES)
    else:
        found = discourse.shared(consistent_nouns).get(anaphor, ())

    def salience(mention: Mention) -> tuple[int, int]:
        back = anaphor.sentence - mention.sentence
        return back, mention.span.start if back <= 1 else -mention.span.start

    return sorted(found, key=salience)


def is_description(mention: Mention) -> bool:
    return mention.kind is Kind.NOMINAL and mention.determiner in _DETERMINERS


def consistent_nouns(discourse: Discourse) -> dict[Mention, list[Mention]]:
    """For each description, the phrases of its region that agree in number, sort and modifiers."""
    wording = {mention: modifiers.modifiers_of(mention) for mention in discourse.mentions}
    pairs = [
        (other, description)
        for description in filter(is_description, discourse.mentions)
        for other in discourse.before(description)
        if description.sentence - other.sentence <= _DESCRIPTION_SENTENCES
        and other.kind in (Kind.NAME, Kind.NOMINAL)
        and other.span.end <= description.span.start
        and other.number is description.number
        and not modifiers.contrast(wording[other], wording[description])
    ]
    fits = [other.head.lemma.lower() == anaphor.head.lemma.lower() for other, anaphor in pairs]
    if discourse.service and pairs:
        rows = [[discourse.position[mention] for mention in pair] for pair in pairs]
        groups = ["wordnet", "mined"]
        known = discourse.service.document_features(discourse.records, rows, groups=groups)
        subsumes = np.any([known[name] >= least for name, least in _SUBSUMES.items()], axis=0)
        sorts = subsumes | np.array(fits)
        fits = (sorts & ~(known["mined_modifier_clash"] > _SURE_CLASH)).tolist()
    found: dict[Mention, list[Mention]] = {}
    for (other, description), fit in zip(pairs, fits, strict=True):
        if fit:
            found.setdefault(description, []).append(other)
    return found
