"""All that the models read of one document: its text, the knowledge base and the encoder."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from coref_features.resolver.bridging.features import Setting
from coref_features.resolver.bridging.knowledge import (
    BRIDGING_GROUPS,
    pair_knowledge,
    phrase_knowledge,
)
from coref_features.resolver.document import Role
from coref_features.resolver.knowledge.service import Service, offered_groups
from coref_features.resolver.learning import boosting
from coref_features.resolver.learning.boosting import Columns, Indices
from coref_features.resolver.mentions.neural import Encodings


@dataclass(frozen=True)
class Options:
    """Rows of (anchor, anaphor) among a setting's phrases, with their features."""

    pairs: Indices
    columns: Columns

    def keeping(self, rows: NDArray[np.bool_]) -> "Options":
        return Options(self.pairs[rows], boosting.select(self.columns, rows))


@dataclass(frozen=True, eq=False)
class Evidence:
    setting: Setting
    service: Service | None
    encodings: Encodings | None = None

    @cached_property
    def eligible(self) -> Indices:
        """What may bridge: any phrase but a pronoun or a whole list, if it is a new entity."""
        if not self.setting.phrases:
            return np.zeros(0, dtype=np.intp)
        traits = self.setting.traits
        return np.flatnonzero(traits["new"] & (traits["pronoun"] + traits["coordination"] == 0))

    @cached_property
    def is_description(self) -> NDArray[np.bool_]:
        """For each phrase, whether it is a common noun with "the" and no complement."""
        traits, apart = self.setting.traits, (Role.PREDICATE, Role.APPOSITIVE)
        refers = np.array([mention.role not in apart for mention in self.setting.phrases])
        return refers & (traits["definite"] > 0) & (traits["name"] + traits["postmodified"] == 0)

    @cached_property
    def groups(self) -> list[str]:
        """Of features. Asking a remote service for them takes a request."""
        return offered_groups(self.service, BRIDGING_GROUPS) if self.service else []

    def phrases(self, rows: Indices) -> Columns:
        return boosting.select(self.setting.traits | self._known, rows)

    def options(self, anaphors: Iterable[int]) -> Options:
        pairs, columns = self.setting.candidates(anaphors)
        if self.service and len(pairs):
            columns |= pair_knowledge(self.setting, pairs, self.service, self.groups)
            columns |= boosting.select(
                self._known, self.setting.description[pairs[:, 0]], "anchor_"
            )
            columns |= boosting.select(self._known, pairs[:, 1], "anaphor_")
        return Options(pairs, columns)

    @cached_property
    def _known(self) -> Columns:
        return phrase_knowledge(self.setting, self.service, self.groups) if self.service else {}
