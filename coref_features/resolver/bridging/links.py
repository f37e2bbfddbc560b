"""From a resolution to its bridging links, each with its relation and the facts behind it."""

from coref_features import results
from coref_features.resolver.bridging.evidence import Evidence
from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.bridging.knowledge import record_for
from coref_features.resolver.bridging.model import LEAST_COSINE, SURE, Bridger, shipped
from coref_features.resolver.document import Link, Number, Reason, ResolvedDocument
from coref_features.resolver.knowledge.service import Service
from coref_features.resolver.mentions.neural import Encodings

_MOST_FACTS = 3
# What the anaphor is to its anchor, by the features that a fact feeds. The first that fits wins.
_RELATIONS = {
    "part": {"mined_has_part", "mined_has_part_synonym", "wordnet_has_part"},
    "member": {"mined_hyponym", "mined_has_instance", "wordnet_hyponym", "wikipedia_has_instance"},
    "whole": {"mined_part_of", "wordnet_part_of"},
}
_ASSOCIATION = {"mined_association", "mined_follows"}


def bridge(
    found: ResolvedDocument,
    service: Service,
    bridger: Bridger | None = None,
    encodings: Encodings | None = None,
) -> tuple[Link, ...]:
    """Links in the order of the text, by a shipped model unless another is given."""
    setting = Setting.of(found)
    evidence, links = Evidence(setting, service, encodings), []
    for row, anaphor, chance in (bridger or shipped(encodings)).links(evidence):
        # "A flat" tells a reader more than the "it" that took it up.
        anchor = setting.description[row]
        relation, reasons = _from_wording(setting, anchor, anaphor) or _from_knowledge(
            setting, anchor, anaphor, service, evidence.groups
        )
        spans = setting.phrases[anaphor].span, setting.phrases[anchor].span
        links.append(Link(*spans, chance, relation, tuple(reasons)))
    return tuple(links)


def _from_wording(setting: Setting, anchor_row: int, row: int) -> tuple[str, list[Reason]] | None:
    anchor, anaphor, traits = setting.phrases[anchor_row], setting.phrases[row], setting.traits
    is_set = anchor.number is Number.PLURAL
    if traits["other"][row]:
        return "associated", [Reason("it is set against something earlier, as another one")]
    if anchor.head.lemma.lower() == anaphor.head.lemma.lower():
        is_one_of = is_set and anaphor.number is Number.SINGULAR
        reason = Reason(f"both have the noun “{anaphor.head.lemma}”, and they do not corefer")
        return "member" if is_one_of else "associated", [reason]
    if traits["elliptical"][row] or traits["one"][row]:
        reason = Reason("it has no noun of its own, and takes the anchor's")
        return "member" if is_set else "associated", [reason]
    return None


def _from_knowledge(
    setting: Setting, anchor_row: int, row: int, service: Service, groups: list[str]
) -> tuple[str, list[Reason]]:
    anchor, anaphor = setting.phrases[anchor_row], setting.phrases[row]
    records = record_for(setting, anchor_row), record_for(setting, row)
    known = service.explain(*records, groups=groups)
    relation, facts = _relation(known)
    reasons = list(map(_reason, facts[:_MOST_FACTS]))
    is_listed = setting.traits["cue_id"][row] and anchor.sentence == anaphor.sentence
    if is_listed and relation != "part" and anchor.number is Number.PLURAL:
        return "member", [Reason("it is given as an example of the anchor"), *reasons]
    if reasons:
        return relation, reasons
    if (cosine := known.features.get("mined_association_cosine") or 0) > LEAST_COSINE:
        statement = f"{anaphor.head.lemma} and {anchor.head.lemma} occur among the same words"
        return relation, [Reason(statement, evidence=(f"cosine {cosine:.2f}",))]
    return relation, [Reason("only the context suggests it: no known fact joins the two")]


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
