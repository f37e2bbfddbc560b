"""The feature groups. To add a feature, write its function in a group's module."""

from collections.abc import Iterable

from coref_features.groups import (
    agreement,
    context,
    corrected,
    entity,
    mined,
    referred,
    roles,
    stated,
    wikipedia,
    wordnet,
)
from coref_features.groups.base import Feature, Group
from extractors.base.errors import InputError

__all__ = ["FEATURE_VERSION", "GROUPS", "Feature", "Group", "choose_groups"]

# Raised when a release adds features. None is ever removed or given another meaning, since users'
# models name them: a changed meaning takes a new name. Nothing may refuse on this number.
FEATURE_VERSION = 2

GROUPS = {
    module.group.name: module.group
    for module in (
        wordnet,
        wikipedia,
        mined,
        agreement,
        context,
        entity,
        stated,
        referred,
        corrected,
        roles,
    )
}


def choose_groups(names: Iterable[str] | None) -> list[Group]:
    """The named groups, in the order of their columns. None means all."""
    wanted = set(GROUPS if names is None else [names] if isinstance(names, str) else names)
    if unknown := wanted - GROUPS.keys():
        raise InputError(
            f"there is no feature group {min(unknown)!r}. Choose among {', '.join(GROUPS)}."
        )
    return [group for name, group in GROUPS.items() if name in wanted]
