"""What the knowledge base says of each phrase, and of an anaphor with each possible anchor."""

from collections.abc import Iterable, Sequence

import numpy as np

from coref_features.mentions import Mention as Record
from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.knowledge.service import GROUPS, Service, as_columns, record_of
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Groups, Indices, column_names
from coref_features.results import FeatureMatrix

BRIDGING_GROUPS = (*GROUPS, "entity", "referred")
_BATCH = 2_000  # phrases
_OF_PAIRS = column_names(
    "mined_has_part mined_part_of mined_has_part_smoothed mined_part_of_smoothed mined_association "
    "mined_association_cosine mined_follows mined_cosine mined_hyponym mined_has_instance "
    "mined_hyponym_smoothed mined_type_cosine_back wordnet_has_part wordnet_hyponym "
    "wordnet_sisters wordnet_lin wordnet_same_file wordnet_harabagiu wikipedia_graph_overlap "
    "agreement_semantic_class mined_has_part_synonym wordnet_antonym wikipedia_has_instance "
    "mined_pattern_list mined_thesaurus_overlap mined_shared_types wordnet_first_sense_resnik "
    "mined_modifier_cosine mined_modifier_clash entity_has_instance entity_instance_of "
    "entity_country_match entity_place_match referred_best"
)
_AGAINST_RIVALS = column_names("mined_has_part_smoothed mined_association_cosine mined_cosine")
_OF_PHRASES = column_names(
    "agreement_class_person agreement_class_organisation agreement_class_place "
    "agreement_class_time agreement_class_event agreement_class_thing "
    "agreement_class_abstraction wordnet_information mined_frequency context_definite "
    "context_definite_first context_takes_of context_possessed context_bare context_indefinite "
    "context_recurs referred_identity mined_like_side mined_like_building mined_like_problem "
    "mined_like_method mined_like_leader mined_like_city"
)


def is_knowledge(column: str) -> bool:
    return any(word in BRIDGING_GROUPS for word in column.split("_"))


def record_for(setting: Setting, row: int) -> Record:
    return record_of(setting.parsed, setting.phrases[row])


def phrase_knowledge(setting: Setting, service: Service, groups: Sequence[str]) -> Columns:
    rows = range(len(setting.phrases))
    batches = (
        [record_for(setting, row) for row in rows[start : start + _BATCH]]
        for start in rows[::_BATCH]
    )
    return boosting.concatenate(
        [_named(service.mention_features(each, groups=groups), _OF_PHRASES) for each in batches]
    )


def pair_knowledge(
    setting: Setting, pairs: Indices, service: Service, groups: Sequence[str]
) -> Columns:
    """A pronoun is represented by its entity's latest noun."""
    described = np.column_stack([setting.description[pairs[:, 0]], pairs[:, 1]])
    needed, places = np.unique(described, return_inverse=True)
    records = [record_for(setting, row) for row in needed]
    found = service.document_features(records, places.reshape(-1, 2), groups=groups)
    columns, rivals = _named(found, _OF_PAIRS), Groups(pairs[:, 1])
    for name in _AGAINST_RIVALS:
        columns[f"lead_{name}"] = columns[name] - rivals.largest(columns[name])
    return columns


def _named(matrix: FeatureMatrix, names: Iterable[str]) -> Columns:
    columns, unknown = as_columns(matrix), np.full(len(matrix.values), np.nan, dtype=np.float32)
    return {name: columns.get(name, unknown).copy() for name in names}
