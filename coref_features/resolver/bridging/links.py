"""From a resolution to its bridging links, each with its relation and the facts behind it."""

from collections.abc import Mapping
from functools import partial

from coref_features import results
from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.bridging.knowledge import record_for
from coref_features.resolver.bridging.model import SURE, Bridger, Options, descriptions, shipped
from coref_features.resolver.document import Link, Number, Reason, ResolvedDocument, Span
from coref_features.resolver.knowledge.service import GROUPS, Service

# Anaphors are scored so many at a time, so that a long text needs no more memory.
_BATCH = 250
_MOST_FACTS = 3
# What the anaphor is to its anchor, by the features that a fact feeds. The first that fits wins.
_RELATIONS = {
    "part": {"mined_has_part", "mined_has_part_synonym", "wordnet_has_part"},
    "member": {"mined_hyponym", "mined_has_instance", "wordnet_hyponym", "wikipedia_has_instance"},
    "whole": {"mined_part_of", "wordnet_part_of"},
}
_ASSOCIATION = {"mined_association", "mined_follows"}


def bridge(
    found: ResolvedDocument, service: Service, bridger: Bridger | None = None
) -> tuple[Link, ...]:
    """Links in the order of the text, by the shipped model unless another is given."""
    bridger = bridger or shipped()
    setting = Setting.of(found)
    anaphors = descriptions(setting)
    links: dict[Span, Link] = {}
    for start in range(0, len(anaphors), _BATCH):
        best = Options.of(setting, anaphors[start : start + _BATCH], service).best(bridger.anchors)
        for pair, confidence in zip(best.pairs, bridger.confidence(best).tolist(), strict=True):
            if confidence > bridger.threshold:
                link = _link(setting, service, pair[0], pair[1], confidence, links)
                links[link.anaphor] = link
    return tuple(links.values())


def _link(
    setting: Setting,
    service: Service,
    anchor_row: int,
    row: int,
    confidence: float,
    earlier: Mapping[Span, Link],
) -> Link:
    # "A flat" tells a reader more than the "it" that took it up.
    anchor_row = setting.description[anchor_row]
    anchor, anaphor = setting.phrases[anchor_row], setting.phrases[row]
    link = partial(Link, anaphor.span, score=confidence)
    if anchor.head.lemma.lower() == anaphor.head.lemma.lower():
        is_one_of = anchor.number is Number.PLURAL and anaphor.number is Number.SINGULAR
        reason = Reason(f"both have the noun “{anaphor.head.lemma}”, and they do not corefer")
        return link(
            anchor.span, relation="member" if is_one_of else "associated", reasons=(reason,)
        )

    records = record_for(setting, anchor_row), record_for(setting, row)
    known = service.explain(*records, groups=GROUPS)
    relation, facts = _relation(known)
    if facts:
        reasons = tuple(map(_reason, facts[:_MOST_FACTS]))
        return link(anchor.span, relation=relation, reasons=reasons)
    cosine = known.features.get("mined_association_cosine")
    likeness = Reason(
        f"{anaphor.head.lemma} and {anchor.head.lemma} occur among the same words",
        evidence=() if cosine is None else (f"cosine {cosine:.2f}",),
    )
    # "The garden" is merely like "the kitchen", so it belongs to what the kitchen belongs to.
    if (sibling := earlier.get(anchor.span)) and sibling.relation == "part":
        return link(sibling.antecedent, relation=relation, reasons=(likeness, *sibling.reasons[:1]))
    return link(anchor.span, relation=relation, reasons=(likeness,))


def _relation(known: results.Explanation) -> tuple[str, list[results.Reason]]:
    """The relation and the facts for it: sure ones name it, and the rest show association."""
    facts = known.reasons
    associations = [fact for fact in facts if _ASSOCIATION.intersection(fact.features)]
    for relation, features in _RELATIONS.items():
        strong = {name for name in features if (known.features.get(name) or 0) >= SURE}
        if sure := [fact for fact in facts if fact.direct and strong.intersection(fact.features)]:
            return relation, sorted(sure, key=lambda fact: not fact.detail) + associations
    telling = set().union(*_RELATIONS.values())
    return "associated", associations + [f for f in facts if telling.intersection(f.features)]


def _reason(fact: results.Reason) -> Reason:
    evidence = [fact.detail, " → ".join(fact.path)]
    evidence += [f"“{example.text}” ({example.document})" for example in fact.examples]
    return Reason(fact.statement, evidence=tuple(filter(None, evidence)))
