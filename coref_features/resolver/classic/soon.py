"""Soon, Ng and Lim 2001: twelve features, one decision tree, and the closest mention it accepts."""

import math
from collections.abc import Sequence

import lightgbm
import numpy as np

from coref_features.groups.wordnet_words import SOON_CLASSES
from coref_features.resolver.classic.agreement import USAGE
from coref_features.resolver.document import Gender, Kind, Link, Mention, Number, Reason, Role
from coref_features.resolver.knowledge.service import Service, record_of
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Groups, Indices, Trees
from coref_features.resolver.learning.counts import key_of
from coref_features.resolver.mentions.detection import LabelledMentions
from coref_features.resolver.mentions.features import MentionTable
from extractors.english.anaphora import CORPORATE_DESIGNATORS
from extractors.english.pronouns import DEMONSTRATIVES

# The paper searches back to the start of the text. This many mentions keep time linear.
_REACH = 400
_NEAREST = 25
_UNKNOWN = 0.5
_SURE = 0.75
_CLASSES = [*SOON_CLASSES, ""]
_PARENTS = np.array([*(_CLASSES.index(parent) for parent, _ in SOON_CLASSES.values()), -1])
_ENTITY_CLASSES = {
    **{name.upper(): name for name in ("person", "date", "time", "money", "percent")},
    **dict.fromkeys(["GPE", "LOC", "FAC"], "location"),
    "ORG": "organization",
}
_SEXES = {Gender.MASCULINE: "male", Gender.FEMININE: "female"}
_ARTICLES = frozenset(["a", "an", "the", *DEMONSTRATIVES])
_TREE = {
    # Squared error on labels of 0 and 1 makes the same splits as the Gini index.
    "objective": "l2",
    "learning_rate": 1.0,
    "num_leaves": 64,
    "min_data_in_leaf": 5,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def fit(examples: Sequence[LabelledMentions], service: Service | None) -> Trees:
    """An anaphor and its closest antecedent are positive, and all between them negative."""
    parts, labels = [], []
    for example in examples:
        latest: dict[int, int] = {}
        listed = []
        for j, chain in enumerate(example.gold.tolist()):
            if chain >= 0 and j - latest.get(chain, -math.inf) <= _REACH:
                listed += [(i, j) for i in range(latest[chain], j)]
            latest[chain] = j
        pairs = np.array(listed, dtype=np.intp).reshape(-1, 2)
        parts.append(features(markables(example.table, service), pairs))
        labels.append(example.corefer(pairs))
    columns = boosting.concatenate(parts)
    if not columns:
        return Trees("")
    matrix = boosting.as_matrix(columns, list(columns))
    data = lightgbm.Dataset(
        matrix, np.concatenate(labels), feature_name=list(columns), params=_TREE
    )
    return Trees(lightgbm.train(_TREE, data, 1).model_to_string())


def resolve(table: MentionTable, tree: Trees, service: Service | None) -> list[Link]:
    marked = markables(table, service)
    links = []
    waiting = np.arange(len(table))
    for nearest in range(1, _REACH, _NEAREST):
        anaphors = np.repeat(waiting, _NEAREST)
        antecedents = anaphors - np.tile(np.arange(nearest, nearest + _NEAREST), len(waiting))
        pairs = np.column_stack([antecedents, anaphors])[antecedents >= 0]
        columns = features(marked, pairs)
        chances = tree.score(columns)
        accepted = np.flatnonzero(
            (chances > 0.5) & (marked["end"][pairs[:, 0]] <= marked["start"][pairs[:, 1]])
        )
        closest = accepted[Groups(pairs[accepted, 1]).starts]
        for row in closest.tolist():
            antecedent, anaphor = (table.mentions[index].span for index in pairs[row])
            true = [name for name, values in columns.items() if name != "DIST" and values[row] == 1]
            reasons = (Reason(f"the closest that the tree accepts, with {', '.join(true)}"),)
            links.append(Link(anaphor, antecedent, float(chances[row]), reasons=reasons))
        waiting = np.setdiff1d(waiting, pairs[closest, 1])
    return sorted(links, key=lambda link: link.anaphor)


def features(marked: Columns, pairs: Indices) -> Columns:
    """The twelve, under the paper's names. Agreement is 1, 0, or 0.5 for unknown."""
    i, j = (boosting.select(marked, rows) for rows in pairs.T)
    names = i["name"] & j["name"]
    classes_known = (i["class"] < len(SOON_CLASSES)) & (j["class"] < len(SOON_CLASSES))
    classes_agree = (
        (i["class"] == j["class"])
        | (_PARENTS[i["class"]] == j["class"])
        | (_PARENTS[j["class"]] == i["class"])
    )
    return {
        "DIST": j["sentence"] - i["sentence"],
        "I_PRONOUN": i["pronoun"],
        "J_PRONOUN": j["pronoun"],
        "STR_MATCH": i["string"] == j["string"],
        "DEF_NP": j["definite"],
        "DEM_NP": j["demonstrative"],
        "NUMBER": i["plural"] == j["plural"],
        "SEMCLASS": np.where(
            classes_known, classes_agree, np.where(i["head"] == j["head"], 1, _UNKNOWN)
        ),
        "GENDER": np.where(i["gender"] * j["gender"], i["gender"] == j["gender"], _UNKNOWN),
        "PROPER_NAME": names,
        "ALIAS": names
        & (
            (i["person"] & j["person"] & (i["head"] == j["head"]))
            | (i["initials"] == j["letters"])
            | (i["letters"] == j["initials"])
        ),
        "APPOSITIVE": (j["apposed_to"] == i["head_index"]) & (i["name"] | j["name"]),
    }


def markables(table: MentionTable, service: Service | None) -> Columns:
    """What the features need to know of each mention."""
    known = np.full((len(table), 1 + len(USAGE)), np.nan)
    if service:
        records = [record_of(table.parsed, mention) for mention in table.mentions]
        matrix = service.mention_features(records, groups=["wordnet", "agreement"])
        known = np.column_stack([matrix[name] for name in ("wordnet_soon_class_number", *USAGE)])
    rows = [_markable(table, m, row) for m, row in zip(table.mentions, known.tolist(), strict=True)]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _markable(table: MentionTable, mention: Mention, known: list[float]) -> dict[str, int]:
    head = mention.head
    tokens = [t for t in table.parsed.tokens[slice(*mention.span)] if t.tag != "POS" or t is head]
    string = " ".join(t.lower for t in tokens if t.lower not in _ARTICLES or t is head)
    capitals = [
        t.lower[0]
        for t in tokens
        if t.text[0].isupper() and t.lower not in CORPORATE_DESIGNATORS | _ARTICLES
    ]
    kind, gender = _class_and_gender(mention, known[0], known[1:])
    return {
        "start": mention.span.start,
        "end": mention.span.end,
        "sentence": mention.sentence,
        "head_index": head.index,
        "apposed_to": head.head.index if head.head and mention.role is Role.APPOSITIVE else -1,
        "pronoun": mention.kind is Kind.PRONOUN,
        "name": mention.kind is Kind.NAME,
        "person": head.entity == "PERSON",
        "definite": tokens[0].lower == "the",
        "demonstrative": tokens[0].lower in DEMONSTRATIVES,
        "plural": mention.number is Number.PLURAL,
        "class": _CLASSES.index(kind),
        "gender": int(gender),
        "string": key_of(string),
        "head": key_of(head.lower),
        "initials": key_of("".join(capitals)) if len(capitals) > 1 else -1,
        "letters": key_of(string.replace(".", "")),
    }


def _class_and_gender(mention: Mention, wordnet: float, usage: list[float]) -> tuple[str, Gender]:
    kind = _ENTITY_CLASSES.get(mention.head.entity, "")
    if mention.person < 3:
        kind = "person"
    elif not kind and mention.kind is Kind.NOMINAL and not math.isnan(wordnet):
        kind = _CLASSES[int(wordnet)]
    gender = mention.gender
    if not gender and mention.kind is not Kind.PRONOUN:
        if kind in ("person", "male", "female", ""):
            by_class = (sex for sex, name in _SEXES.items() if name == kind)
            by_usage = (sex for sex, share in zip(_SEXES, usage, strict=False) if share > _SURE)
            gender = next(by_class, None) or next(by_usage, Gender.UNKNOWN)
        else:
            gender = Gender.NEUTER
    return _SEXES.get(gender, kind), gender
