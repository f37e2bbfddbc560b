"""Aliases that corrections declare or deny, over one knowledge base or a whole stack."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from kb.databases.queries.base import grouped
from kb.read.corrections import ALIAS
from kb.read.entities import Sense, name_in_title
from kb.read.knowledge import Ids, Knowledge
from kb.read.wikipedia import AliasKind, Meaning, PageRow, name_key

_MADE_UP = 255 << 32  # the first id of the pages for names that have none
_LIKELY = 0.5


class Alias(NamedTuple):
    action: str
    name: str
    target: str


def declared_aliases(knowledge: Knowledge) -> list[Alias]:
    rows = [row for row in knowledge.corrections() if row.relation == ALIAS]
    pairs = [(row.action, row.term, row.other) for row in rows if row.other is not None]
    words = knowledge.spellings({id for _, *ids in pairs for id in ids}) if pairs else {}
    return [Alias(action, words[name], words[target]) for action, name, target in pairs]


class AliasTable:
    """What does not change while the build stands."""

    def __init__(self, aliases: list[Alias]) -> None:
        self.aliases = aliases
        self.of_name = grouped((name_key(alias.name), alias) for alias in aliases)
        stated = sorted({alias.target for alias in aliases if alias.action != "block"})
        self.page_of = {name_key(name): _MADE_UP + n for n, name in enumerate(stated)}
        self.pages = {
            id: PageRow(id, name, False, None, None, None)
            for id, name in enumerate(stated, _MADE_UP)
        }

    def stated(self, name: str) -> list[str]:
        return [a.target for a in self.of_name.get(name_key(name), ()) if a.action != "block"]

    def allows(self, name: str, title: str) -> bool:
        """Whether a name may go on meaning the article or entity that is so called."""
        called = {name_key(title), name_key(name_in_title(title))}
        return not any(
            alias.action == "override"
            or (alias.action == "block" and name_key(alias.target) in called)
            for alias in self.of_name.get(name_key(name), ())
        )


class AliasedKnowledge:
    """A declared alias means what its target most likely does, and all else is as it was."""

    def __init__(self, knowledge: Knowledge, table: AliasTable) -> None:
        self._knowledge, self._table = knowledge, table

    def __getattr__(self, name: str) -> Any:
        return getattr(self._knowledge, name)

    def meanings(self, names: Iterable[str], limit: int = 5) -> dict[str, list[Meaning]]:
        names, table = list(names), self._table
        targets = {name: table.stated(name) for name in names if name_key(name) in table.of_name}
        found = self._knowledge.meanings(
            [*names, *(t for ts in targets.values() for t in ts)], limit
        )

        def page(target: str) -> Meaning:
            for best in found.get(target, [])[:1]:
                if not best.is_category and best.prior >= _LIKELY:
                    return best
            made = table.pages[table.page_of[name_key(target)]]
            return Meaning(
                name_key(target), made.id, made.title, False, AliasKind.CORRECTION, 0, 1.0
            )

        changed = {}
        for name in names:
            if name in targets:
                share = 1 / max(len(targets[name]), 1)
                declared = [
                    page(target)._replace(
                        name=name_key(name), kinds=AliasKind.CORRECTION, prior=share
                    )
                    for target in targets[name]
                ]
            elif name_key(name) in table.page_of and page(name).page in table.pages:
                declared = [page(name)]
            else:
                continue
            taken = {meaning.page for meaning in declared}
            changed[name] = declared + [
                m._replace(prior=0.0) if declared and not m.is_category else m
                for m in found.get(name, ())
                if m.page not in taken and (m.is_category or table.allows(name, m.title))
            ]
        return {name: each for name in names if (each := changed.get(name, found.get(name)))}

    def pages(self, ids: Ids) -> dict[int, PageRow]:
        ids, made = list(ids), self._table.pages
        found = self._knowledge.pages(id for id in ids if id not in made)
        return found | {id: made[id] for id in ids if id in made}

    def page_names(self, ids: Ids) -> dict[int, list[Meaning]]:
        ids = set(ids)
        stored = self._knowledge.page_names(ids - self._table.pages.keys())
        meanings = self.meanings(self._table.of_name).values()
        declared = [m for each in meanings for m in each if AliasKind.CORRECTION in m.kinds]
        kept = (m for each in stored.values() for m in each if self._table.allows(m.name, m.title))
        distinct = {(m.page, m.name): m for m in (*declared, *kept) if m.page in ids}
        return grouped((page, meaning) for (page, _), meaning in distinct.items())

    def name_senses(self, names: Iterable[str]) -> dict[str, list[Sense]]:
        names, table = list(names), self._table
        targets = {name: table.stated(name) for name in names if name_key(name) in table.of_name}
        found = self._knowledge.name_senses([*names, *(t for ts in targets.values() for t in ts)])
        keys = {sense.entity for name in targets for sense in found.get(name, ())}
        entities = self._knowledge.entities(keys) if keys else {}
        changed = {}
        for name, stated in targets.items():
            declared = [
                Sense(name, found[target][0].entity, 1 / len(stated), AliasKind.CORRECTION)
                for target in stated
                if target in found
            ]
            taken = {sense.entity for sense in declared}
            changed[name] = declared + [
                sense._replace(prior=0.0) if stated else sense
                for sense in found.get(name, ())
                if sense.entity not in taken
                and table.allows(name, entities[sense.entity].name)
                and table.allows(name, sense.entity.partition(":")[2])
            ]
        return {name: each for name in names if (each := changed.get(name, found.get(name)))}

    def entity_aliases(self, keys: Iterable[str]) -> dict[str, list[Sense]]:
        keys = set(keys)
        stored = self._knowledge.entity_aliases(keys).values()
        corrected = self.name_senses({alias.name for alias in self._table.aliases}).values()
        senses = [sense for each in corrected for sense in each if sense.entity in keys]
        senses += [
            s for each in stored for s in each if name_key(s.spelling) not in self._table.of_name
        ]
        return grouped((s.entity, s) for s in sorted(senses, key=lambda sense: -sense.prior))
