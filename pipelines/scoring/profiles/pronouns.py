"""From counts and classes to a distribution over he, she, it and they, and the stored row."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from kb.schema.profiles import CLASSES, GENDERS, PER_MILLE, REASONS, Role
from pipelines.scoring.profiles.classes import certain

PERSON, ORGANISATION, ANIMAL = map(CLASSES.index, ("person", "organisation", "animal"))

# The shares of "he or she", "it" and "they" for a singular noun of each class, before any count.
_BY_CLASS = np.tile(np.array([0.01, 0.97, 0.02], np.float32), (len(CLASSES), 1))
_BY_CLASS[[PERSON, ORGANISATION, ANIMAL]] = (0.94, 0.01, 0.05), (0.01, 0.7, 0.29), (0.25, 0.7, 0.05)
_PRIOR_WORTH = 3.0  # in matches
# What is left of a pronoun that does not suit the class: most are the patterns' errors.
_MISFIT = 0.12
_EXPECTATION_WORTH = 0.7  # in matches
_SPELLING_WORTH = 4.0  # in bearers, when the letters leave no doubt
_CORRECTED = 0.997


def feminine_share(
    gendered: np.ndarray,
    expected: np.ndarray | float,
    worth: np.ndarray | float = _EXPECTATION_WORTH,
) -> np.ndarray:
    return (gendered[:, 1] + worth * expected) / (gendered.sum(axis=1) + worth)


def with_spelling(bearers: np.ndarray, spelt: np.ndarray) -> np.ndarray:
    worth = _EXPECTATION_WORTH + _SPELLING_WORTH * np.abs(2 * spelt - 1)
    return feminine_share(bearers, spelt, worth)


def pronoun_shares(classes: np.ndarray, weighted: np.ndarray, feminine: np.ndarray) -> np.ndarray:
    """`feminine` is the share of "she" in "he or she"."""
    animate, person = classes[:, PERSON] + classes[:, ANIMAL], classes[:, PERSON]
    fit = np.column_stack([animate, 1 - person, animate + classes[:, ORGANISATION]])
    seen = np.column_stack([weighted[:, :2].sum(axis=1), weighted[:, 2:]])
    shares = seen * (_MISFIT + (1 - _MISFIT) * fit) + _PRIOR_WORTH * classes @ _BY_CLASS
    shares /= shares.sum(axis=1, keepdims=True)
    return np.column_stack([shares[:, 0] * (1 - feminine), shares[:, 0] * feminine, shares[:, 1:]])


@dataclass
class ProfileRows:
    """Profiles on their way to the table."""

    ids: np.ndarray
    role: Role
    classes: np.ndarray
    weighted: np.ndarray
    feminine: np.ndarray
    counts: np.ndarray
    reasons: dict[str, np.ndarray]

    def table(self, corrections: pa.Table) -> pa.Table:
        """A correction wins: it is applied after everything that was mined."""
        given = corrections.filter(np.isin(corrections["term"], self.ids)).to_pylist()
        order = ("animate", "gender", "class")  # the later says more
        given.sort(key=lambda correction: order.index(correction["relation"]))
        places = [int(np.flatnonzero(self.ids == correction["term"])[0]) for correction in given]
        for row, correction in zip(places, given, strict=True):
            self.classes[row] = _corrected_classes(self.classes[row], correction)
            self.weighted[row] = 0
        shares = pronoun_shares(self.classes, self.weighted, self.feminine)
        # A group is animate as far as it is "they": an audience more than a firm.
        as_people = self.classes[:, ORGANISATION] * shares[:, 3] / shares[:, 2:].sum(axis=1)
        animate = self.classes[:, PERSON] + self.classes[:, ANIMAL] + as_people
        reasons = sum(
            mask.astype(int) << REASONS.index(name) for name, mask in self.reasons.items()
        )
        reasons = np.asarray(reasons)
        for row, correction in zip(places, given, strict=True):
            reasons[row] = 1 << REASONS.index("correction")
            if correction["relation"] == "gender":
                shares[row] = (np.array(GENDERS) == correction["value"]) * _CORRECTED
            elif correction["relation"] == "animate":
                animate[row] = correction["value"] == "yes"
        probabilities = np.column_stack([shares, animate, self.classes]) * PER_MILLE
        stored = np.rint(probabilities).clip(1, PER_MILLE - 1).astype(np.int16)
        return pa.table(
            {"term": self.ids, "role": np.full(len(self.ids), self.role, np.int16)}
            | dict(zip((*GENDERS, "animate", *CLASSES), stored.T, strict=True))
            | {
                f"{name}_count": self.counts[:, n].astype(np.int32)
                for n, name in enumerate(GENDERS)
            }
            | {"reasons": reasons}
        )


def _corrected_classes(classes: np.ndarray, correction: dict[str, str]) -> np.ndarray:
    if correction["relation"] == "class":
        return certain(correction["value"])
    if correction["relation"] == "gender":
        return classes
    fits = np.isin(np.arange(len(CLASSES)), [PERSON, ANIMAL]) == (correction["value"] == "yes")
    kept = (classes + 1e-3) * fits
    return kept / kept.sum()
