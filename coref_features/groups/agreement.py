"""Gender, number, animacy and semantic class. All are probabilities, and none rules a link out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import methodcaller
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from coref_features.groups.base import Group
from coref_features.groups.records import Units
from coref_features.lookup.backoff import Lookup
from coref_features.lookup.bags import Column, clip, greater, where_known
from coref_features.lookup.batch import Batch
from coref_features.lookup.entities import ChosenSense
from coref_features.lookup.phrases import Phrase
from coref_features.results import Example, Reason
from extractors.base.terms import term_id
from extractors.english.mention_words import PRONOUN_OF_GENDER
from extractors.english.pronouns import PRONOUNS, THEY
from kb.read import profiles
from kb.read.entity_classes import class_fit
from kb.read.profiles import Profile, Query
from kb.schema.profiles import CLASSES, GENDERS

_HALF_WEIGHT = 5  # this many observations give a weight of 0.5
_ENTITY_ODDS = 5  # how much likelier a class becomes when the caller's tagger names it
_UNKNOWN = float("nan")
_ANY_NAME = (0.45, 0.45, 0.09, 0.01)  # a person of either gender
_AGREEING = 0.8
_SHARES = (*GENDERS, *CLASSES)
_ENTITY_GENDERS = {
    "masculine": (0.97, 0.01, 0.01, 0.01),
    "feminine": (0.01, 0.97, 0.01, 0.01),
    "neuter": (0.01, 0.01, 0.95, 0.03),
    "plural": (0.01, 0.01, 0.38, 0.6),
}
_AN_ORGANISATION = (0.01, 0.01, 0.83, 0.15)


class AgreementRow(NamedTuple):
    profile: Profile
    # GENDERS, CLASSES, animate, the weight of evidence, grammatically plural, is "they"
    values: NDArray[np.float32]


def agreement_rows(batch: Batch) -> list[AgreementRow]:
    """One for each of the batch's lookups."""
    return cast(list[AgreementRow], batch.of_lookups(_load_rows))


def _load_rows(batch: Batch, lookups: list[Lookup]) -> dict[Lookup, AgreementRow]:
    queries = list(map(_queries, lookups))
    found = batch.load(_load_profiles, (query for each in queries for query in each))
    given_names = {each: query for each in lookups if (query := _given_name(each))}
    by_given_name = batch.load(_load_profiles, given_names.values())
    rows = {}
    for lookup, each in zip(lookups, queries, strict=True):
        phrase = lookup.phrase
        candidates = [found[query] for query in each] or [Profile()]
        profile = next((p for p in candidates if p.basis in ("phrase", "honorific")), candidates[0])
        if lookup.sense and "correction" not in profile.reasons:
            if lookup in given_names and profile.classes.get("person", 1) < 0.5:
                profile = by_given_name[given_names[lookup]]  # "Robert Hall" is also a hall
            profile = _of_entity(profile, lookup.sense, phrase)
        values = _of_pronoun(phrase) if phrase.kind == "pronoun" else _of_noun(phrase, profile)
        values += [_number(phrase.plural), phrase.kind == "pronoun" and phrase.head in THEY]
        rows[lookup] = AgreementRow(profile, np.array(values, dtype=np.float32))
    return rows


def _of_entity(profile: Profile, sense: ChosenSense, phrase: Phrase) -> Profile:
    """A name's profile is that of all its bearers. It stands only if it describes this one."""
    entity, kind = sense.entity, sense.entity.semantic_class
    if not kind or not entity.is_name or profile.basis == "honorific":
        return profile
    is_person, personal = kind == "person", profile.classes.get("person", 0.5)
    agrees = personal >= _AGREEING if is_person else personal <= 1 - _AGREEING
    if is_person and entity.gender:
        agrees &= (getattr(profile, entity.gender) or 0) >= _AGREEING and not profile.ends_names
    if not entity.key and not sense.rivals:
        return profile
    if agrees and class_fit(kind, [profile.classes[name] for name in CLASSES]) >= 0.4:
        return profile
    if kind == "animal" and not entity.gender:
        return profile
    genders = _ENTITY_GENDERS.get(entity.gender or "", _ANY_NAME)
    if is_person and not entity.gender and profile.basis and personal >= 0.5:
        genders = tuple(getattr(profile, gender) for gender in GENDERS)
    elif kind == "organisation" and entity.gender == "neuter":
        genders = _AN_ORGANISATION
    # Unless the caller names the entity, a bare "Woolf" may as well be Leonard as Virginia.
    is_surname = is_person and sense.confidence < 1 and phrase.core in entity.name.split()[1:]
    shares: dict[str, Any] = dict(zip(GENDERS, genders, strict=True))
    return Profile(
        **shares,
        animate=0.97 if kind in ("person", "animal") else 0.03,
        classes={name: 0.93 if name == kind else 0.01 for name in CLASSES},
        counts={entity.gender or GENDERS[0]: _HALF_WEIGHT * bool(entity.gender)},
        basis="entity",
        matched=entity.name,
        surname=is_surname,
        ends_names=is_surname,
    )


def _load_profiles(batch: Batch, queries: list[Query]) -> dict[Query, Profile]:
    return dict(zip(queries, profiles.look_up(batch.knowledge, queries), strict=True))


def _queries(lookup: Lookup) -> list[Query]:
    """The mention as it stands and, for a name, the others that it may be known by."""
    phrase = lookup.phrase
    if phrase.kind not in ("name", "nominal") or not lookup.terms:
        return []
    first = lookup.terms[0]
    if phrase.kind == "nominal" or not first.is_name:
        return [Query(first.lemma, phrase.head, plural=bool(phrase.plural))]
    titles = [term.lemma for term in lookup.terms if term.is_name and term not in phrase.terms]
    return [Query(name, is_name=True) for name in (phrase.core, *titles)]


def _given_name(lookup: Lookup) -> Query | None:
    """That of a person whose entity has no gender."""
    entity, (first, *rest) = lookup.sense and lookup.sense.entity, lookup.phrase.core.split(" ")
    is_open = entity and entity.semantic_class == "person" and not entity.gender
    return Query(first, is_name=True) if is_open and rest else None


def _number(value: float | None) -> float:
    return _UNKNOWN if value is None else value


def _certainly(value: str, among: tuple[str, ...]) -> list[float]:
    return [float(each == value) if value else _UNKNOWN for each in among]


def _of_pronoun(phrase: Phrase) -> list[float]:
    pronoun = PRONOUNS.get(phrase.head)
    if pronoun is None:
        return [_UNKNOWN] * (len(GENDERS) + len(CLASSES) + 2)
    return [
        *_certainly(pronoun.gender, GENDERS),
        *_certainly("person" if pronoun.animate else "", CLASSES),
        _number(pronoun.animate),
        1,
    ]


def _of_noun(phrase: Phrase, profile: Profile) -> list[float]:
    if phrase.kind == "verb":
        return [*_certainly("neuter", GENDERS), *_certainly("event", CLASSES), 0, 1]
    genders = [_number(getattr(profile, gender)) for gender in GENDERS]
    classes = [profile.classes.get(name, _UNKNOWN) for name in CLASSES]
    animate = _number(profile.animate)
    if profile.ends_names and profile.basis != "honorific":
        # Most Liebermans in a corpus may be men, but that says little of the next one.
        genders[:2] = _halfway(genders[:2], [sum(genders[:2]) / 2] * 2)
    if _is_word_as_name(phrase, profile):
        genders, classes = _halfway(genders, _ANY_NAME), _halfway(classes, _is("person"))
        animate = (animate + 1) / 2
    if (tagged := phrase.tagged_class) and profile.basis != "entity":
        # Washington tagged as a person is more likely "he" than Washington at large.
        is_person, is_animate = tagged == "person", tagged in ("person", "animal")
        genders = _favour(genders, [is_person, is_person, not is_person, not is_person])
        classes = _favour(classes if profile.classes else [1] * len(CLASSES), _is(tagged))
        animate = 0.5 if profile.animate is None else animate
        animate = _favour([animate, 1 - animate], [is_animate, not is_animate])[0]
    if phrase.coordinated or (phrase.plural and profile.basis not in ("phrase", "entity")):
        genders = [0.01, 0.01, 0.01, 0.97]
    weight = profile.count / (profile.count + _HALF_WEIGHT) if profile.basis else _UNKNOWN
    return [*genders, *classes, animate, 1 if profile.basis == "honorific" else weight]


def _is_word_as_name(phrase: Phrase, profile: Profile) -> bool:
    """Little and Rocky may well be people, though all that is known is of "little" and "rocky"."""
    is_bare = phrase.kind == "name" and " " not in phrase.core and not phrase.has_determiner
    return is_bare and profile.term_id == term_id(profile.matched or "", False)


def _halfway(shares: Sequence[float], others: Sequence[float]) -> list[float]:
    return [(share + other) / 2 for share, other in zip(shares, others, strict=True)]


def _is(tagged: str) -> list[bool]:
    return [name == tagged for name in CLASSES]


def _favour(shares: list[float], favoured: list[bool]) -> list[float]:
    odds = [s * (_ENTITY_ODDS if f else 1) for s, f in zip(shares, favoured, strict=True)]
    total = sum(odds)
    return [each / total for each in odds]


class AgreementColumns:
    """The rows of some mentions, or the row of one, with a name for each column."""

    def __init__(self, values: NDArray[np.float32]) -> None:
        self._columns = columns = values.T
        self.genders = values[..., : len(GENDERS)]
        self.classes = values[..., len(GENDERS) : len(GENDERS) + len(CLASSES)]
        self.animate, self.weight = columns[-4], columns[-3]
        self.plural, self.is_they = columns[-2], columns[-1]

    def share(self, name: str) -> Column:
        return self._columns[_SHARES.index(name)]


class AgreementPairs:
    def __init__(self, a: AgreementColumns, b: AgreementColumns) -> None:
        self.a, self.b = a, b
        self.gender = np.vecdot(a.genders, b.genders)
        self._forward = (a.plural == 0) & (b.is_they == 1)
        self._backward = (b.plural == 0) & (a.is_they == 1)

    def singular_with_they(self, name: str) -> Column:
        """A share of whichever side is singular while the other is "they"."""
        forward = where_known(self._forward, self.a.share(name))
        return greater(forward, where_known(self._backward, self.b.share(name)))


class AgreementData(AgreementColumns):
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.unit, self._rows = batch.lookup_index, agreement_rows(batch)
        self._values = np.array([each.values for each in self._rows], dtype=np.float32)
        super().__init__(self._values.reshape(-1, len(_SHARES) + 4))

    def pairs(self, antecedents: Units, anaphors: Units) -> AgreementPairs:
        return AgreementPairs(
            AgreementColumns(self._values[antecedents]), AgreementColumns(self._values[anaphors])
        )

    def reasons(self, antecedent: int, anaphor: int) -> Iterator[Reason]:
        phrases = [self.batch.lookups[unit].phrase for unit in (antecedent, anaphor)]
        with_pronoun = any(phrase.kind == "pronoun" for phrase in phrases)
        agrees = bool(self.pairs(antecedent, anaphor).gender >= 0.5)
        for phrase, unit in zip(phrases, (antecedent, anaphor), strict=True):
            if self._rows[unit].profile.basis:
                reason = _reason(self.batch, phrase, self._rows[unit], with_pronoun)
                yield replace(reason, direct=with_pronoun and agrees)


group = Group("agreement", AgreementData, one_by_one=True)


@group.feature("0 to 1", "the company", "it")
def gender(pairs: AgreementPairs) -> Column:
    """The chance that both take the same one of he, she, it and they. With a pronoun, that is
    how often the other mention takes it."""
    return pairs.gender


@group.feature("0 to 1", "the nurse", "he")
def gender_relative(pairs: AgreementPairs) -> Column:
    """The cosine between those two distributions, which is high when both are unsure alike."""
    a, b = pairs.a.genders, pairs.b.genders
    return clip(pairs.gender / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)), 0, 1)


@group.feature("0 to 1", "the nurse", "he")
def personal(pairs: AgreementPairs) -> Column:
    """The same chance with he and she counted as one, so that no stereotype enters."""
    a, b = pairs.a.genders.T, pairs.b.genders.T
    return clip(pairs.gender + a[0] * b[1] + a[1] * b[0], 0, 1)


@group.feature("0 to 1", "Mary", "she")
def weight(pairs: AgreementPairs) -> Column:
    """The weight of evidence on the side that has less: n / (n + 5) for n observations."""
    return np.minimum(pairs.a.weight, pairs.b.weight)


@group.feature("0 to 1", "the band", "they")
def number_(pairs: AgreementPairs) -> Column:
    """1 or 0 as their grammatical numbers agree, except that a singular noun agrees with "they"
    as often as it takes that pronoun."""
    agree = 1 - abs(pairs.a.plural - pairs.b.plural)
    return greater(agree, pairs.singular_with_they("plural"))


@group.feature("0 to 1", "a student", "they")
def singular_they(pairs: AgreementPairs) -> Column:
    """For a singular noun with "they": the chance that the noun is a person."""
    return pairs.singular_with_they("person")


@group.feature("0 to 1", "the committee", "they")
def group_they(pairs: AgreementPairs) -> Column:
    """For a singular noun with "they": the chance that the noun is a group or an organisation."""
    return pairs.singular_with_they("organisation")


@group.feature("0 to 1", "the composer", "he")
def animacy(pairs: AgreementPairs) -> Column:
    """The chance that both are animate, or both are not."""
    a, b = pairs.a.animate, pairs.b.animate
    return a * b + (1 - a) * (1 - b)


@group.feature("0 to 1", "Microsoft", "the company")
def semantic_class(pairs: AgreementPairs) -> Column:
    """The chance that both are in the same class: person, organisation, animal, place, time,
    event, thing or abstraction."""
    return np.vecdot(pairs.a.classes, pairs.b.classes)


for _name, _word in PRONOUN_OF_GENDER.items():
    _meaning = f'How often it is "{_word}".'
    group.add(_name, "0 to 1", _meaning, ("the composer",), methodcaller("share", _name))
for _name in CLASSES:
    _meaning = f"The chance that its class is {_name}."
    group.add(f"class_{_name}", "0 to 1", _meaning, ("the composer",), methodcaller("share", _name))


@group.feature("0 to 1", "the composer")
def animate(columns: AgreementColumns) -> Column:
    """The chance that it is a person or an animal."""
    return columns.animate


@group.feature("0 to 1", "the composer")
def gender_weight(columns: AgreementColumns) -> Column:
    """The weight of evidence: n / (n + 5) for n observations."""
    return columns.weight


def _reason(batch: Batch, phrase: Phrase, row: AgreementRow, with_pronoun: bool) -> Reason:
    profile, columns = row.profile, AgreementColumns(row.values[None])
    shares = sorted(zip(columns.genders[0].tolist(), PRONOUN_OF_GENDER.values(), strict=True))[::-1]
    pronouns = ", ".join(f"“{word}” {share:.0%}" for share, word in shares if share >= 0.05)
    likeliest = int(columns.classes[0].argmax())
    detail = f"{CLASSES[likeliest]} {columns.classes[0, likeliest]:.0%}"
    detail += f"; animate {columns.animate[0]:.0%}"
    if profile.count:
        detail += f"; from {profile.count:,} observation{'s' * (profile.count > 1)}"
    if profile.basis != "phrase":
        detail += f"; judged by its {profile.basis}, “{profile.matched}”"
    if profile.surname and profile.basis != "honorific":
        detail += "; “he” and “she” are evened out halfway, since it is a surname"
    if _is_word_as_name(phrase, profile):
        detail += "; half taken for a person's name, since only the common word is known"
    cues = profiles.cues(batch.knowledge, profile.term_id) if profile.term_id else []
    examples = [Example(cue.sentence, cue.document or "") for cue in cues if cue.sentence]
    return group.reason(
        ["gender", "gender_relative", "personal", "weight", "number", "animacy", "semantic_class"],
        f"{phrase.core} takes {pronouns}",
        detail,
        examples=tuple(examples[: 2 if with_pronoun else 0]),
    )
