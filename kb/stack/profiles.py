"""Gender, animacy, class and usage over a stack.

Ten notes cannot tell that an engineer is a person, or Anna a woman. So the larger side gives the
expectation, from the term itself, its words or its types, and the other side's pronouns move it.
"""

from collections.abc import Iterable, Sequence
from operator import add

from extractors.base.terms import term_id
from kb.manifest import qualified
from kb.read import profiles
from kb.read.knowledge import Ids
from kb.read.records import Cue, DescriptionRow, ItCounts, ProfileRow, UsageRow
from kb.schema.profiles import CLASSES, GENDERS, PER_MILLE, REASONS, Role
from kb.stack.layers import merged
from kb.stack.thesaurus import StackedThesaurus

Rows = dict[tuple[int, int], ProfileRow]

_EXPECTATION_WORTH = 3  # in pronouns, as in a build
_CORRECTION, _HYPERNYMS = (1 << REASONS.index(name) for name in ("correction", "hypernyms"))
_UNCOUNTED = (0,) * len(GENDERS)


class StackedProfiles(StackedThesaurus):
    def profiles(self, ids: Ids) -> Rows:
        ids = list(ids)
        found, added = self._larger.profiles(ids), self._smaller.profiles(ids)
        displaced = self._displaced({id for id, _ in (*found, *added)})
        below = found if self._larger is self._lower else added
        for term in displaced:
            below.pop((term, Role.WHOLE), None)
        corrected = {key: row for key, row in (added | found).items() if row.reasons & _CORRECTION}
        corrected |= {
            key: row
            for key, row in self._of_upper(found, added).items()
            if row.reasons & _CORRECTION
        }
        new = {key: row for key, row in added.items() if key not in found}
        expected = self._expected(new, displaced) if self._is_small else {}
        for key, row in added.items():
            if prior := found.get(key) or expected.get(key):
                found[key] = _moved(prior, row)
            elif not self._is_small or any(row.counts):
                found[key] = row
        for key, row in corrected.items():
            found[key] = self._corrected(key[0], row, found.get(key, row))
        return found

    def _of_upper(self, of_larger: Rows, of_smaller: Rows) -> Rows:
        return of_larger if self._larger is self._upper else of_smaller

    def _expected(self, rows: Rows, displaced: set[int]) -> Rows:
        """What the larger side would guess of terms that it lacks. Where the smaller one has
        nothing to add there is no row, so that a look-up backs off as it would without it."""
        whole = {id: row for (id, role), row in rows.items() if role == Role.WHOLE}
        types = self._types(
            self._smaller, (i for i, row in whole.items() if row.reasons & _HYPERNYMS)
        )
        ids = [
            id
            for id, row in whole.items()
            if id in types or any(row.counts) or row.reasons & _CORRECTION
        ]
        if not ids:
            return {}
        above = self._broader({kind for kinds in types.values() for kind in kinds})
        kinds = {kind for each in (*types.values(), *above.values()) for kind in each}
        words = self.spellings({*ids, *kinds})
        queries = [profiles.Query(w, is_name=term_id(w, True) == id) for id, w in words.items()]
        guesses = zip(words, profiles.look_up(self._larger, queries), strict=True)
        known = {id: _as_row(guess) for id, guess in guesses if guess.classes}

        def of_kind(kind: int) -> list[tuple[ProfileRow, float]]:
            """A noun's profile is of all its senses, and what it is a kind of tempers that."""
            broader = [(known[id], sure) for id, sure in above.get(kind, {}).items() if id in known]
            own = [(known[kind], 1.0)] if kind in known else []
            return own + [(row, sure / len(broader)) for row, sure in broader]

        found = {}
        for id in ids:
            by_words = known.get(id)
            parts = [
                (row, w * sure) for k, sure in types.get(id, {}).items() for row, w in of_kind(k)
            ]
            if parts:
                found[id, int(Role.WHOLE)] = _with_sex_of(_mixed(parts), by_words)
            elif by_words and id not in displaced:
                found[id, int(Role.WHOLE)] = by_words
        return found

    def _corrected(self, term: int, stated: ProfileRow, known: ProfileRow) -> ProfileRow:
        """`stated` is the corrected layer's row, of which only what was said is taken."""
        said = {row.relation for row in self.corrections([term]) if row.term == term}
        is_animate = stated.animate > PER_MILLE / 2
        if "class" in said or ("animate" in said and is_animate != (known.animate > PER_MILLE / 2)):
            row = stated if "gender" in said else _with_sex_of(stated, known)
        else:
            genders = stated.genders if "gender" in said else known.genders
            animate = stated.animate if "animate" in said else known.animate
            row = known._replace(genders=genders, animate=animate)
        return row._replace(counts=known.counts, reasons=_CORRECTION)

    def usage(self, ids: Ids) -> dict[int, list[UsageRow]]:
        ids = list(ids)
        return merged((side.usage(ids) for side in self._having("definiteness")), _usage_added)

    def descriptions(self, ids: Ids) -> dict[int, DescriptionRow]:
        ids = list(ids)
        return merged((side.descriptions(ids) for side in self._having("descriptions")), _pooled)

    def cues(self, ids: Ids) -> dict[int, list[Cue]]:
        ids = list(ids)
        displaced, layers = self._displaced(ids), self.manifest.layers
        upper = _in_layer(self._upper.cues(ids), layers[0].name)
        lower = self._lower.cues(id for id in ids if id not in displaced)
        return merged([upper, _in_layer(lower, layers[1].name) if len(layers) == 2 else lower], add)

    def it_counts(self, contexts: Iterable[str] | None = None) -> list[ItCounts]:
        sides = self._having("it_contexts")
        if contexts is None:
            listed = self.it_counts({row.context for side in sides for row in side.it_counts()})
            return [row for row in listed if row.it > 2 * row.others]
        contexts = list(contexts)
        found = merged(
            ({row.context: row for row in side.it_counts(contexts)} for side in sides),
            lambda a, b: ItCounts(a.context, a.it + b.it, a.others + b.others),
        )
        return list(found.values())


def _in_layer(cues: dict[int, list[Cue]], layer: str) -> dict[int, list[Cue]]:
    return {
        term: [cue._replace(source=qualified(layer, cue.source)) for cue in own]
        for term, own in cues.items()
    }


def _pooled(upper: DescriptionRow, lower: DescriptionRow) -> DescriptionRow:
    uses = upper.uses + lower.uses
    same = upper.uses * upper.identity + lower.uses * lower.identity
    return DescriptionRow(uses, upper.as_own_type + lower.as_own_type, same / uses)


def _usage_added(upper: list[UsageRow], lower: list[UsageRow]) -> list[UsageRow]:
    def added(one: UsageRow, other: UsageRow) -> UsageRow:
        return UsageRow(one.plural, {use: n + other.counts[use] for use, n in one.counts.items()})

    return list(merged(({r.plural: r for r in rows} for rows in (lower, upper)), added).values())


def _moved(expected: ProfileRow, seen: ProfileRow) -> ProfileRow:
    if not (times := sum(seen.counts)):
        return expected
    # Its own shares were smoothed toward a guess, for which the expectation now stands.
    counted = seen._replace(genders=_per_mille(count / times for count in seen.counts))
    row = _mixed([(expected, sum(expected.counts) + _EXPECTATION_WORTH), (counted, times)])
    counts = tuple(map(add, expected.counts, seen.counts))
    return row._replace(counts=counts, reasons=(expected.reasons | seen.reasons) & ~_CORRECTION)


def _mixed(parts: Sequence[tuple[ProfileRow, float]]) -> ProfileRow:
    total = PER_MILLE * sum(weight for _, weight in parts)
    weighted = ([w * share for share in (*r.genders, r.animate, *r.classes)] for r, w in parts)
    shares, split = (
        _per_mille(sum(each) / total for each in zip(*weighted, strict=True)),
        len(GENDERS),
    )
    return ProfileRow(shares[:split], shares[split], shares[split + 1 :], _UNCOUNTED, _HYPERNYMS)


def _with_sex_of(row: ProfileRow, name: ProfileRow | None) -> ProfileRow:
    """A type tells "he or she" from "it". Which of the two is for the name to say, unless the type
    all but settles it, as "actress" does."""
    masculine, feminine = row.genders[:2]
    personal = masculine + feminine
    if name is None or feminine > 0.9 * personal or sum(name.genders[:2]) < PER_MILLE / 2:
        return row
    feminine = round(personal * name.genders[1] / sum(name.genders[:2]))
    return row._replace(genders=(max(personal - feminine, 1), max(feminine, 1), *row.genders[2:]))


def _as_row(profile: profiles.Profile) -> ProfileRow:
    genders = _per_mille(getattr(profile, gender) for gender in GENDERS)
    (animate,) = _per_mille([profile.animate or 0])
    reasons = sum(1 << REASONS.index(reason) for reason in profile.reasons) & ~_CORRECTION
    classes = _per_mille(profile.classes[name] for name in CLASSES)
    return ProfileRow(genders, animate, classes, _UNCOUNTED, reasons)


def _per_mille(shares: Iterable[float]) -> tuple[int, ...]:
    """Nothing is ever ruled out."""
    return tuple(min(max(round(share * PER_MILLE), 1), PER_MILLE - 1) for share in shares)
