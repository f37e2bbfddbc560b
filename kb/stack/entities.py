"""Entities over a stack. Their keys are the same in every build."""

from collections.abc import Iterable
from dataclasses import replace
from operator import add

from extractors.base.terms import term_id
from kb.read.entities import NAME, Entity, Sense
from kb.schema.profiles import CLASSES, GENDERS, PER_MILLE, Role
from kb.stack.layers import DISPLACED, merged
from kb.stack.pages import StackedPages
from kb.stack.profiles import StackedProfiles

_CLEAR = 0.7 * PER_MILLE


class StackedEntities(StackedProfiles, StackedPages):
    def name_senses(self, names: Iterable[str]) -> dict[str, list[Sense]]:
        names = list(names)
        upper, lower = self._upper.name_senses(names), _one_down(self._lower.name_senses(names))
        displaced = self._displaced_names(lower)
        for name, below in lower.items():
            above = upper.get(name, [])
            if name in displaced:
                taken = {sense.entity for sense in above if sense.entity.startswith(NAME)}
                others = (sense for sense in below if sense.entity not in taken)
                lower[name] = [sense._replace(prior=sense.prior * DISPLACED) for sense in others]
            elif above:  # what the upper layer's text calls so is what the base does
                upper[name] = [sense for sense in above if not sense.entity.startswith(NAME)]
        return {name: senses for name, senses in merged([upper, lower], add).items() if senses}

    def entity_aliases(self, keys: Iterable[str]) -> dict[str, list[Sense]]:
        keys = list(keys)
        lower = self._lower.entity_aliases(self._not_displaced(keys))
        return merged([self._upper.entity_aliases(keys), _one_down(lower)], add)

    def entities(self, keys: Iterable[str]) -> dict[str, Entity]:
        keys = list(keys)
        upper = self._upper.entities(keys)
        lower = {
            key: replace(entity, facts=tuple(f._replace(layer=f.layer + 1) for f in entity.facts))
            for key, entity in self._lower.entities(self._not_displaced(keys)).items()
        }
        if self._is_small:
            guessed, known = (upper, lower) if self._smaller is self._upper else (lower, upper)
            guessed |= self._reprofiled(guessed, known)
        return merged([upper, lower], Entity.over)

    def _not_displaced(self, keys: list[str]) -> list[str]:
        """Two layers' `name:heron` need not be one thing."""
        bare = self._displaced_names(key.removeprefix(NAME) for key in keys if key.startswith(NAME))
        return [key for key in keys if not (key.startswith(NAME) and key[len(NAME) :] in bare)]

    def _reprofiled(
        self, guessed: dict[str, Entity], known: dict[str, Entity]
    ) -> dict[str, Entity]:
        """A small layer only guessed the class and gender of the names in its text."""
        ids = {key: term_id(e.name, True) for key, e in guessed.items() if key.startswith(NAME)}
        rows, found = self.profiles(ids.values()) if ids else {}, {}
        for key, id in ids.items():
            row = None if key in known else rows.get((id, Role.WHOLE))
            found[key] = replace(
                guessed[key],
                semantic_class=_clear(row.classes, CLASSES) if row else None,
                gender=_clear(row.genders, GENDERS) if row else None,
            )
        return found


def _clear(shares: tuple[int, ...], names: tuple[str, ...]) -> str | None:
    return next((name for name, share in zip(names, shares, strict=True) if share >= _CLEAR), None)


def _one_down(found: dict[str, list[Sense]]) -> dict[str, list[Sense]]:
    return {key: [s._replace(layer=s.layer + 1) for s in senses] for key, senses in found.items()}
