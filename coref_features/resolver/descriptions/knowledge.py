"""What the feature service knows of each description and candidate, and of their rivals."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from coref_features import mentions as records
from coref_features import results
from coref_features.resolver.descriptions.candidates import Candidates
from coref_features.resolver.descriptions.phrases import Phrases, name_of
from coref_features.resolver.document import Kind, Mention, Span
from coref_features.resolver.knowledge.service import Service, as_columns, offered_groups, record_of
from coref_features.resolver.learning.boosting import Columns, Groups, Indices, column_names

GROUPS = column_names("wordnet wikipedia mined agreement context entity referred stated corrected")
# Each says that the candidate is what the description calls it.
_IS_A = column_names(
    "entity_instance_of mined_instance_of mined_hypernym wordnet_subsumes wikipedia_instance_of "
    "stated_fit stated_alias"
)
# More of these can only favour a link, and more of the next can only oppose it.
FAVOURING = _IS_A + column_names(
    "stated_instance_of stated_cosine stated_modifier_match stated_country_match stated_topic "
    "entity_country_match entity_place_match entity_field_match referred_name referred_type "
    "referred_similar referred_best referred_share mined_type_cosine mined_cosine "
    "mined_hypernym_smoothed wordnet_lin agreement_semantic_class agreement_animacy "
    "agreement_personal context_verb_fit_cosine"
)
OPPOSING = column_names(
    "entity_country_clash stated_country_clash stated_class_clash stated_modifier_clash "
    "mined_has_part"
)
_CORRECTED = "corrected_is_a"
_OF_PAIR = [*FAVOURING, *OPPOSING, _CORRECTED]
_OF_DESCRIPTION = column_names(
    "referred_identity context_definite context_definite_first context_takes_of context_recurs "
    "context_possessed context_indefinite context_bare context_demonstrative wordnet_information "
    "mined_frequency agreement_class_person agreement_class_organisation agreement_class_place "
    "agreement_class_thing agreement_class_event agreement_class_abstraction mined_like_company "
    "mined_like_government mined_like_team mined_like_city mined_like_country mined_like_book "
    "mined_like_building mined_like_side"
)
_OF_CANDIDATE = column_names("mined_type_confidence stated_confidence")
FITS = 0.5  # the confidence from which a candidate counts as fitting
_UNRELATED_COSINE = 0.4
_CORRECTED_ODDS = 5.0


class DescriptionKnowledge:
    """A service's answers about one document, which it is shown."""

    def __init__(self, phrases: Phrases, service: Service) -> None:
        self._phrases, self._service = phrases, service
        self._groups = offered_groups(service, GROUPS)

    def columns(self, candidates: Candidates) -> Columns:
        """The best that either of a chain's two representatives has. Unknown is NaN."""
        size = len(candidates.chain)
        ends = np.concatenate([candidates.first, candidates.latest, candidates.description])
        rows, places = np.unique(ends, return_inverse=True)
        asked = [self._record(row) for row in rows.tolist()]
        names, descriptions = places[: 2 * size], places[2 * size :]
        pairs = np.column_stack([names, np.tile(descriptions, 2)])
        of_pairs = as_columns(self._service.document_features(asked, pairs, **self._options))
        alone = as_columns(self._service.mention_features(asked, **self._options))
        unknown = np.full(max(2 * size, len(rows)), np.nan, dtype=np.float32)

        def best(values: Any) -> Any:
            return np.fmax(values[:size], values[size : 2 * size])

        columns = {name: best(of_pairs.get(name, unknown)) for name in _OF_PAIR}
        columns |= {f"anaphor_{n}": alone.get(n, unknown)[descriptions] for n in _OF_DESCRIPTION}
        return columns | {name: best(alone.get(name, unknown)[names]) for name in _OF_CANDIDATE}

    def facts(self, names: Sequence[int], description: int) -> list[results.Reason]:
        """What ties the description to any of the names, the direct reasons first."""
        anaphor = self._record(description)
        antecedents = dict.fromkeys(map(self._record, names))
        found = (self._service.explain(each, anaphor, **self._options) for each in antecedents)
        reasons = dict.fromkeys(reason for each in found for reason in each.reasons)
        return sorted(reasons, key=lambda reason: not reason.direct)

    @cached_property
    def _options(self) -> dict[str, Any]:
        """A service without the `stated` group may be too old to take a text."""
        text = {"text": self._phrases.parsed.document.text} if "stated" in self._groups else {}
        return {"groups": self._groups} | text

    def _record(self, row: int) -> records.Mention:
        parsed, mention = self._phrases.parsed, self._phrases.mentions[row]
        name = name_of(mention)
        if name and mention.kind is not Kind.NAME:
            span = Span(max(name.left, mention.span.start), min(name.right + 1, mention.span.end))
            mention = Mention(span, name, name.text, Kind.NAME, mention.role)
        return record_of(parsed, mention)


def worth_scoring(columns: Columns) -> Indices:
    """Every name, and each noun of which a fact says that it is what the description calls it."""
    return np.flatnonzero((columns["is_named"] > 0) | (_fit(columns) >= FITS))


def corrected_odds(columns: Columns) -> Any:
    """What a user's correction adds to the log odds: enough to decide, unless another competes."""
    return np.nan_to_num(_CORRECTED_ODDS * (2 * columns[_CORRECTED] - 1))


def among_rivals(columns: Columns, groups: Groups) -> Columns:
    """How well each candidate fits, by any source, and how it compares with the others.

    A tree sees one row, so it cannot tell that a name is the only bank in the text.
    """
    fit = _fit(columns)
    cosine = np.fmax(columns["mined_type_cosine"], columns["stated_cosine"])
    alike = np.nan_to_num((cosine - _UNRELATED_COSINE) / (1 - _UNRELATED_COSINE)).clip(0)
    loose = np.maximum.reduce([fit, np.nan_to_num(columns["referred_best"]), 0.8 * alike])
    salience, nearness = columns["salience"], -columns["tokens"]
    compared = {"fit": fit, "loose_fit": loose}
    for name, values in list(compared.items()):
        is_fitting = values >= FITS
        weight = values**2 * salience
        compared |= {
            f"{name}_behind": groups.largest(values) - values,
            f"{name}_rivals": groups.total(is_fitting) - is_fitting,
            f"{name}_share": weight / (groups.total(weight) + 0.05),
            f"{name}_nearer": _ahead(groups, nearness, is_fitting),
        }
    of_class = np.nan_to_num(columns["agreement_semantic_class"]) * salience
    compared["class_share"] = of_class / (groups.total(of_class) + 0.05)
    compared["salience_share"] = salience / (groups.total(salience) + 0.05)
    compared["names_nearer"] = _ahead(groups, nearness, columns["is_named"] > 0)
    return {name: values.astype(np.float32) for name, values in compared.items()}


def _fit(columns: Columns) -> Any:
    """The surest source's word for it, less any clash of countries or modifiers."""
    worded = 0.9 * np.maximum(columns["noun_heads_name"], columns["noun_said_of_it"])
    is_a = np.fmax.reduce([worded, *(columns[name] for name in _IS_A)])
    is_a = np.where(np.isnan(columns[_CORRECTED]), is_a, columns[_CORRECTED])
    clashes = ("entity_country_clash", "stated_country_clash", "stated_modifier_clash")
    return is_a * (1 - np.nan_to_num(np.fmax.reduce([columns[name] for name in clashes])))


def _ahead(groups: Groups, values: Any, flags: Any) -> Any:
    """For each row, how many flagged rows of its group have a larger value."""
    order = np.lexsort((-values, groups.of_row))
    counts = np.empty(len(values))
    counts[order] = groups.count_before(flags[order])
    return counts
