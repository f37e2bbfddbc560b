"""What the knowledge base says of an anaphor and each of its possible anchors."""

import numpy as np

from coref_features.mentions import Mention as Record
from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.knowledge.service import GROUPS, Service, as_columns, record_of
from coref_features.resolver.learning.boosting import Columns, Groups, Indices, column_names

_OF_PAIRS = column_names(
    "mined_has_part mined_part_of mined_has_part_smoothed mined_part_of_smoothed mined_association "
    "mined_association_cosine mined_follows mined_cosine mined_hyponym mined_has_instance "
    "mined_hyponym_smoothed mined_type_cosine_back wordnet_has_part wordnet_hyponym "
    "wordnet_sisters wordnet_lin wordnet_same_file wordnet_harabagiu wikipedia_graph_overlap "
    "agreement_semantic_class mined_has_part_synonym wordnet_antonym wikipedia_has_instance "
    "mined_pattern_list mined_thesaurus_overlap mined_shared_types wordnet_first_sense_resnik "
    "mined_modifier_cosine"
)
_AGAINST_RIVALS = column_names("mined_has_part_smoothed mined_association_cosine mined_cosine")
_OF_BOTH = column_names(
    "agreement_class_person agreement_class_organisation agreement_class_place "
    "agreement_class_time agreement_class_event agreement_class_thing "
    "agreement_class_abstraction wordnet_information mined_frequency"
)
_OF_ANAPHOR = column_names(
    "context_definite context_definite_first context_takes_of context_possessed"
)


def record_for(setting: Setting, row: int) -> Record:
    return record_of(setting.parsed, setting.phrases[row])


def knowledge_columns(setting: Setting, pairs: Indices, service: Service) -> Columns:
    """A pronoun is represented by its entity's latest noun."""
    described = np.column_stack([np.array(setting.description)[pairs[:, 0]], pairs[:, 1]])
    needed, places = np.unique(described, return_inverse=True)
    places = places.reshape(-1, 2)
    records = [record_for(setting, row) for row in needed]
    of_pairs = as_columns(service.document_features(records, places, groups=GROUPS))
    of_mentions = as_columns(service.mention_features(records, groups=GROUPS))

    columns = {name: of_pairs[name] for name in _OF_PAIRS}
    groups = Groups(pairs[:, 1])
    for name in _AGAINST_RIVALS:
        columns[f"lead_{name}"] = columns[name] - groups.largest(columns[name])
    columns |= {f"anchor_{name}": of_mentions[name][places[:, 0]] for name in _OF_BOTH}
    return columns | {
        f"anaphor_{name}": of_mentions[name][places[:, 1]] for name in _OF_BOTH + _OF_ANAPHOR
    }
