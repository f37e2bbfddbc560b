"""Gender, animacy, class and definiteness as they are stored, with their evidence."""

from collections.abc import Iterable

from sqlalchemy import select

from kb.databases.batching import asked
from kb.databases.queries.base import Queries, grouped
from kb.read.knowledge import Ids
from kb.read.records import Cue, DescriptionRow, ItCounts, ProfileRow, UsageRow
from kb.schema.descriptions import descriptions
from kb.schema.lexical import sentences
from kb.schema.profiles import (
    CLASSES,
    definiteness,
    it_contexts,
    profile_cues,
    profile_evidence,
    profiles,
)

_seen, _cue = profile_evidence.c, profile_cues.c
_PROFILES = select(profiles).where(asked(profiles.c.term))
_USAGE = select(definiteness).where(asked(definiteness.c.term))
_USAGE_COUNTS = definiteness.c.keys()[2:]
_DESCRIPTIONS = select(descriptions).where(asked(descriptions.c.term))
_CUES = (
    select(_seen.term, _cue.pattern, _cue.value, _cue.source, _seen["count"])
    .add_columns(sentences.c.text, sentences.c.document)
    .join_from(profile_evidence, profile_cues, _cue.id == _seen.cue)
    .outerjoin(sentences, sentences.c.id == _seen.sentence)
    .where(asked(_seen.term))
    .order_by(_seen["count"].desc(), _cue.id)
)
_CONTEXTS = select(it_contexts).where(asked(it_contexts.c.context))
_MOSTLY_IT = select(it_contexts).where(it_contexts.c.it > 2 * it_contexts.c.others)


class ProfileQueries(Queries):
    def profiles(self, ids: Ids) -> dict[tuple[int, int], ProfileRow]:
        return {
            row[:2]: ProfileRow(row[2:6], row[6], row[7 : 7 + len(CLASSES)], row[-5:-1], row[-1])
            for row in map(tuple, self._fetch(_PROFILES, ids))
        }

    def usage(self, ids: Ids) -> dict[int, list[UsageRow]]:
        return grouped(
            (term, UsageRow(plural, dict(zip(_USAGE_COUNTS, counts, strict=True))))
            for term, plural, *counts in self._fetch(_USAGE, ids)
        )

    def descriptions(self, ids: Ids) -> dict[int, DescriptionRow]:
        if not self.manifest.tables.get(descriptions.name):  # format 1 has no such table
            return {}
        return {term: DescriptionRow(*row) for term, *row in self._fetch(_DESCRIPTIONS, ids)}

    def cues(self, ids: Ids) -> dict[int, list[Cue]]:
        return grouped((term, Cue(*cue)) for term, *cue in self._fetch(_CUES, ids))

    def it_counts(self, contexts: Iterable[str] | None = None) -> list[ItCounts]:
        if contexts is None:
            return list(map(ItCounts._make, self._connection.execute(_MOSTLY_IT)))
        return list(map(ItCounts._make, self._fetch(_CONTEXTS, contexts)))
