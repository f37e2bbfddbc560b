"""Why a link was made: the model's score shared out among themes, and the facts under them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from coref_features import results
from coref_features.resolver.document import Gender, Kind, Mention, Reason
from coref_features.resolver.knowledge.features import DocumentKnowledge, favours_link
from coref_features.resolver.knowledge.service import GROUPS, group_of
from coref_features.resolver.learning import boosting
from coref_features.resolver.linking.scorer import Scored

Values = Mapping[str, float]

_LEAST_WEIGHT = 0.25
_LEAST_KNOWLEDGE_WEIGHT = 0.1
_MOST_THEMES = 3
_MOST_FACTS = 2


def explain(
    passes: Sequence[boosting.Trees],
    mentions: Sequence[Mention],
    knowledge: DocumentKnowledge | None,
    scored: Scored,
    rows: Sequence[int],
) -> Iterator[tuple[Reason, ...]]:
    """The reasons for each of the second pass's `rows`, weightiest first, in log odds."""
    chosen = np.array(rows, dtype=np.intp)
    columns, pairs = boosting.select(scored.second.columns, chosen), scored.second.pairs[chosen]
    weights: dict[str | None, boosting.Floats] = defaultdict(lambda: np.zeros(len(chosen)))
    for trees in passes:
        for name, share in zip(trees.names, trees.contributions(columns).T, strict=True):
            weights[group_of(name) or _theme_of(name)] += share
    if "encoder_odds" in columns:  # which the trees start from
        weights["encoder"] += np.nan_to_num(columns["encoder_odds"])
        is_cataphor = columns["encoder_cataphor"] > 0
        for shares in weights.values():  # the trees have no say in such a link
            shares[is_cataphor] = 0
        weights["encoder"][is_cataphor] = columns["encoder_cataphor"][is_cataphor]
    members = knowledge.representatives(scored.provisional, pairs) if knowledge else pairs[:, :0]
    for row, (antecedent, anaphor) in enumerate(pairs.tolist()):
        values = {name: float(column[row]) for name, column in columns.items()}
        reasons = [
            Reason(statement, round(float(weights[theme][row]), 2))
            for theme, (_, say) in _THEMES.items()
            if (statement := say(values, mentions[antecedent], mentions[anaphor]))
        ]
        reasons.sort(key=_weight, reverse=True)
        reasons[1:] = [r for r in reasons[1:_MOST_THEMES] if _weight(r) >= _LEAST_WEIGHT]
        helped = {g: float(weights[g][row]) for g in GROUPS}
        helped = {g: weight for g, weight in helped.items() if weight >= _LEAST_KNOWLEDGE_WEIGHT}
        if knowledge and helped:
            told = knowledge.facts(members[row], anaphor)
            facts = [fact for fact in told if _was_in_favour(fact, values)]
            if knowledge.evens_out_gender(members[row], anaphor):
                facts = [fact for fact in facts if fact.group != "agreement"]
            reasons += _facts([*facts, *_compatibility(values, mentions[anaphor], told)], helped)
        yield tuple(sorted(reasons, key=_weight, reverse=True))


def _weight(reason: Reason) -> float:
    return reason.weight or 0.0


def _was_in_favour(fact: results.Reason, values: Values) -> bool:
    """The service also tells of what speaks against a link, and of what the model does not read."""
    if fact.group == "agreement":
        return fact.direct
    return any(favours_link(name) and values.get(name, 0) > 0 for name in fact.features)


def _compatibility(
    values: Values, anaphor: Mention, told: Sequence[results.Reason]
) -> Iterator[results.Reason]:
    """What the model saw of agreement, where no one profile accounts for it."""
    statements = {
        "semantic_class": "both are of one semantic class",
        "animacy": "both are animate, or neither is",
    }
    if anaphor.gender in (Gender.MASCULINE, Gender.FEMININE):
        statements = {"personal": "the antecedent is a person, “he” or “she”"} | statements
    for name, statement in statements.items():
        if (chance := values.get(f"chain_agreement_{name}", 0)) >= 0.5:
            profiles = (fact for fact in told if fact.group == "agreement")
            detail = ". ".join(
                f"{f.statement.partition(' takes ')[0]}: {f.detail}" for f in profiles
            )
            yield results.Reason(
                "agreement", (), f"{statement}, with a chance of {chance:.0%}", detail
            )
            return


def _facts(found: Sequence[results.Reason], helped: Mapping[str, float]) -> Iterator[Reason]:
    for group, weight in helped.items():
        of_group = sorted(
            (fact for fact in found if fact.group == group), key=lambda f: not f.direct
        )
        if not of_group:
            continue
        first, *others = of_group[:_MOST_FACTS]
        evidence = [first.detail, " → ".join(first.path)]
        evidence += [f"“{example.text}” ({example.document})" for example in first.examples[:2]]
        evidence += [fact.statement for fact in others if fact.direct]
        yield Reason(first.statement, round(weight, 2), tuple(filter(None, evidence)))


def _encoder(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    if values.get("encoder_cataphor"):
        return "the encoder reads the pronoun as pointing forwards"
    if np.isnan(values.get("encoder_odds", np.nan)):
        return ""
    chance = values["chain_encoder_chance"]
    return f"from the words around them, the encoder gives this chain a chance of {chance:.0%}"


def _wording(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    if values["same_text"]:
        return "the words are the same"
    if values["same_lemma"]:
        is_pronoun = anaphor.kind is Kind.PRONOUN
        return (
            "the pronoun is the same" if is_pronoun else f"both have the head “{anaphor.head.text}”"
        )
    for name, statement in [
        ("acronym", "one is the other's acronym"),
        ("described_as", "the text describes one as the other"),
        ("shared_words", "they share a word"),
        ("same_stem", "their heads have the same stem"),
        ("chain_same_lemma", "an earlier mention in the chain has the same head"),
    ]:
        if values[name]:
            return statement
    return ""


def _nearness(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    sentences = anaphor.sentence - antecedent.sentence
    where = {0: "in the same sentence", 1: "in the sentence before"}
    place = where.get(sentences, f"{sentences} sentences back")
    first = anaphor.kind is Kind.PRONOUN and values["hobbs_distance"] == 0
    return f"the antecedent is {place}" + (", and first in Hobbs's order" if first else "")


def _prominence(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    role = antecedent.role.name.lower().replace("_", " ").replace("other", "phrase")
    article = "an" if role[0] in "aeiou" else "a"
    size = int(values["chain_size"])
    return f"the antecedent is {article} {role}" + (f", in a chain of {size}" if size > 1 else "")


def _agreement(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    names = {"number": "number", "gender": "gender", "entity": "entity type"}
    agreed = [label for name, label in names.items() if values[f"agree_{name}"] > 0]
    return f"they agree in {' and '.join(agreed)}" if agreed else ""


def _speech(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    if values["is_quoted"]:
        return "one names the speaker of the quotation that the other is in"
    if max(values["same_participant"], values["same_participant_ahead"]) > 0:
        return "both stand for the same party to the conversation"
    return "the speaker is the same" if values["same_speaker"] == 2 else ""


def _corpus(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    for name, what in [("taught_heads", "these two heads"), ("taught_signatures", "such mentions")]:
        if not np.isnan(values[name]):
            return f"{what} corefer in {values[name]:.0%} of the training corpus's candidate pairs"
    return ""


def _anaphoricity(values: Values, antecedent: Mention, anaphor: Mention) -> str:
    return f"the anaphor has an antecedent with a chance of {values['anaphor_is_anaphor']:.0%}"


# A column belongs to the first theme whose pattern it has. No theme may have a group's name.
_THEMES: dict[str, tuple[str, Callable[[Values, Mention, Mention], str]]] = {
    "encoder": ("encoder", _encoder),
    "speech": ("speaker|quot|participant|listener|turn", _speech),
    "corpus": ("^(chain_)?taught", _corpus),
    "wording": ("same_|_words|_shared|head_in|acronym|described", _wording),
    "nearness": ("distance|between|latest", _nearness),
    "form": ("agree|gender|number|entity|person|family", _agreement),
    "anaphoricity": ("^anaphor_|^future_", _anaphoricity),
    "prominence": ("", _prominence),
}


def _theme_of(column: str) -> str | None:
    if column.startswith("first_"):
        return None  # the first pass's score, which its own columns account for
    return next(theme for theme, (pattern, _) in _THEMES.items() if re.search(pattern, column))
