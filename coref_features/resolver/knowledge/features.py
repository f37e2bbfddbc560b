"""The service's values, arranged for each stage of the linker.

The first pass sees only what is cheap: each mention's profile. Facts about pairs are asked for
once it has drawn up a shortlist, and then any mention of a chain speaks for all of it.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.document import Gender, Kind
from coref_features.resolver.knowledge.chain_features import chain_profiles, redescription
from coref_features.resolver.knowledge.service import GROUPS, Service, as_columns, record_of
from coref_features.resolver.knowledge.stereotypes import debiased, gender_agreement, may_be_either
from coref_features.resolver.learning.boosting import Columns, Groups, Indices, column_names
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.provisional import ProvisionalChains
from coref_features.results import ChainEntity, FeatureMatrix, Reason

_LEXICAL = ("wordnet", "wikipedia", "mined")
_PROFILE = column_names(
    "agreement_neuter agreement_animate agreement_class_organisation agreement_class_place "
    "agreement_class_thing agreement_class_abstraction agreement_class_time context_empty_it "
    "context_place_for_person context_definite_first wordnet_information"
)
_COMPARED = column_names(
    "agreement_gender agreement_personal agreement_semantic_class context_verb_fit_cosine "
    "mined_cosine mined_type_cosine wordnet_subsumes wordnet_lin"
)

# More of these can only favour a link. Saying so saves examples, and keeps explanations sensible.
_FAVOURING = re.compile(
    r"(chain_)?agreement_(gender|personal|number|animacy|semantic_class|profile|redescribes)"
    r"|context_(verb_fit|same_fillers)"
    r"|wikipedia_(alias|demonym|instance_of|has_instance)"
    r"|wordnet_(?!sisters|antonym|part_of|has_part)"
    r"|(chain_)?mined_(?!modifier|shared_types|part_of|has_part)"
)


def favours_link(column: str) -> bool:
    return bool(_FAVOURING.match(column))


def opposes_link(column: str) -> bool:
    return column.startswith("behind_") or column == "mined_modifier_clash"


class DocumentKnowledge:
    """What a service knows of one document's mentions."""

    def __init__(
        self, table: MentionTable, service: Service, features: Collection[str] | None = None
    ) -> None:
        """`features` are those that a model was trained with. Any newer ones are left out."""
        self._table, self._service, self._features = table, service, features
        self.records = [record_of(table.parsed, mention) for mention in table.mentions]
        of_mentions = service.mention_features(self.records, groups=GROUPS)
        self.of_mentions = debiased(self.records, self._columns(of_mentions))
        self._has_noun = np.isin(table.columns["kind"], (Kind.NAME, Kind.NOMINAL, Kind.VERB))

    def of_candidates(self, pairs: Indices) -> Columns:
        columns = self._ask(pairs, ["agreement"])
        for prefix, rows in zip(("antecedent", "anaphor"), pairs.T, strict=True):
            columns |= {f"{prefix}_{name}": self.of_mentions[name][rows] for name in _PROFILE}
        return columns

    def of_shortlist(
        self, provisional: ProvisionalChains, pairs: Indices, of_text: Columns
    ) -> Columns:
        """`of_text` has the pairs' features that need no knowledge."""
        lemma = self._table.keys["lemma"]
        anaphor = pairs[:, 1:]
        members = self.representatives(provisional, pairs)
        differ = (members >= 0) & self._has_noun[anaphor] & (lemma[members] != lemma[anaphor])
        columns = self._best(members, anaphor, differ, _LEXICAL)
        columns |= self._best(members, anaphor, members >= 0, ["context"])
        agreement = self._best(members, anaphor, members >= 0, ["agreement"])
        columns |= {f"chain_{name}": values for name, values in agreement.items()}
        groups = Groups(pairs[:, 1])
        for name in _COMPARED:
            values = (columns | agreement)[name]
            columns[f"behind_{name}"] = groups.largest(values) - values
        columns |= redescription(pairs, of_text | columns)
        columns |= chain_profiles(provisional, pairs, self.of_mentions)
        return {name: values.astype(np.float32) for name, values in columns.items()}

    def representatives(self, provisional: ProvisionalChains, pairs: Indices) -> Indices:
        """For each pair, the mentions with a noun that represent the antecedent's chain, or -1."""
        kind = self._table.columns["kind"]
        own = np.where(self._has_noun[pairs[:, 0]], pairs[:, 0], -1)
        name, nominal = (
            provisional.latest(pairs, kind == each) for each in (Kind.NAME, Kind.NOMINAL)
        )
        return np.column_stack([own, name, nominal])

    def facts(self, members: Indices, anaphor: int) -> list[Reason]:
        """What the service has to say of an anaphor and a chain's representatives."""
        antecedents = dict.fromkeys(self.records[member] for member in members if member >= 0)
        record = self.records[anaphor]
        found = (self._service.explain(each, record, groups=GROUPS) for each in antecedents)
        return list(dict.fromkeys(reason for each in found for reason in each.reasons))

    def evens_out_gender(self, members: Indices, anaphor: int) -> bool:
        """Whether the model was kept from knowing if one of these is "he" or "she"."""
        is_personal = self._table.mentions[anaphor].gender in (Gender.MASCULINE, Gender.FEMININE)
        return is_personal and any(may_be_either(self.records[row]) for row in members if row >= 0)

    def entities(self, rows: Sequence[int]) -> list[ChainEntity]:
        """What each of these mentions stands for, taken alone."""
        return self._service.entities([self.records[row]] for row in rows) if rows else []

    def modifier_clash(self, pairs: Indices) -> NDArray[np.float32]:
        """The pair scorers see this only between different nouns."""
        return self._service.document_features(self.records, pairs, groups=["mined"])[
            "mined_modifier_clash"
        ]

    def _ask(self, pairs: Indices, groups: Sequence[str]) -> Columns:
        columns = self._columns(self._service.document_features(self.records, pairs, groups=groups))
        if "agreement" in groups:
            columns |= gender_agreement(self.of_mentions, pairs)
        return columns

    def _columns(self, matrix: FeatureMatrix) -> Columns:
        wanted = matrix.names if self._features is None else self._features
        return {name: values for name, values in as_columns(matrix).items() if name in wanted}

    def _best(
        self, members: Indices, anaphor: Indices, wanted: NDArray[np.bool_], groups: Sequence[str]
    ) -> Columns:
        size = len(self.records)
        distinct, place = np.unique((members * size + anaphor)[wanted], return_inverse=True)
        asked = np.column_stack(np.divmod(distinct, size))
        rows = np.full(members.shape, -1)
        rows[wanted] = place
        return {
            name: np.fmax.reduce(np.append(values, np.float32("nan"))[rows.T])
            for name, values in self._ask(asked, groups).items()
        }
