"""Whether the verbs of two mentions tell if they corefer, on OntoGUM.

python -m benchmarks.roles --kb wiki.sqlite

Each subject and object is paired with the earlier ones nearby that have another verb. Verbs and
roles come from the gold trees. Two subjects corefer far more often than two objects, whatever their
verbs, so the area under the ROC curve compares only pairs that have the same two roles.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import coreference_data as data
from benchmarks.mention_pairs import head_of
from coref_features.mentions import DEPENDENCY_ROLES, Mention
from coref_features.resolver import formats
from coref_features.service import FeatureService

REACH = 2  # sentences
PARTS = ("train-open", "dev")
FEATURES = ("roles_next", "roles_shared", "roles_similar", "context_same_fillers")
RESAMPLES = 200


class Pair(NamedTuple):
    antecedent: Mention
    anaphor: Mention
    corefers: bool
    document: int


class Argument(NamedTuple):
    mention: Mention
    sentence: int
    chain: int | None


def arguments_of(rows: list[list[str]], chains) -> Iterator[Argument]:
    chain_of = {id(head_of(rows, span)[0]): n for n, chain in enumerate(chains) for span in chain}
    sentence = 0
    for token, row in enumerate(rows):
        sentence += row[0] == "1"
        role = DEPENDENCY_ROLES.get(row[7])
        # The scheme never links a relative pronoun.
        if role not in ("subject", "object") or row[4].startswith("W"):
            continue
        verb = rows[token - int(row[0]) + int(row[6])]
        if verb[3] == "VERB":
            # Its own words are left out, since no feature here reads them.
            mention = Mention("it", verb=verb[2].lower(), role=role)
            yield Argument(mention, sentence, chain_of.get(id(row)))


def pairs_of(path: Path) -> Iterator[Pair]:
    for number, annotated in enumerate(formats.read(path)):
        rows = [annotated.source.lines[line].split("\t") for line in annotated.source.token_lines]
        near: list[Argument] = []
        for later in arguments_of(rows, annotated.chains):
            near = [each for each in near if each.sentence >= later.sentence - REACH]
            for earlier in near:
                if earlier.mention.verb != later.mention.verb:
                    corefers = later.chain is not None and earlier.chain == later.chain
                    yield Pair(earlier.mention, later.mention, corefers, number)
            near.append(later)


def auc(values: np.ndarray, is_right: np.ndarray, strata: np.ndarray, weights: np.ndarray):
    """For each row of weights, how often a right pair outscores a wrong one of its stratum."""
    wins = comparisons = 0
    for stratum in np.unique(strata):
        at = strata == stratum
        rank = np.unique(values[at], return_inverse=True)[1]
        right, wrong = (
            np.array([np.bincount(rank, row[at] * side[at]) for row in weights])
            for side in (is_right, ~is_right)
        )
        wins += (right * (wrong.cumsum(axis=1) - wrong / 2)).sum(axis=1)
        comparisons += right.sum(axis=1) * wrong.sum(axis=1)
    return wins / comparisons


def main() -> None:
    arguments = data.argument_parser(__doc__).parse_args()
    shares = ("Known", "Above 0: coreferent", "Others")
    data.print_header("Part", "Feature", *shares, "AUC (95% interval)")
    for part in PARTS:
        pairs = list(pairs_of(arguments.data / "coref" / f"ontogum-{part}.conllu.gz"))
        with FeatureService(arguments.kb, groups=["context", "roles"]) as service:
            matrix = service.features([pair[:2] for pair in pairs])
        is_right, document = (np.array(column) for column in list(zip(*pairs, strict=True))[2:])
        strata = np.array([f"{pair.antecedent.role} {pair.anaphor.role}" for pair in pairs])
        size = document.max() + 1
        drawn = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
        weights = np.vstack([np.ones(size), drawn]).astype(np.int8)[:, document]
        label = f"{part}: {is_right.sum():,} of {len(pairs):,} pairs corefer"
        columns = {f"`{name}`": matrix[name] for name in FEATURES}
        similar, fillers = (matrix[name] for name in FEATURES[-2:])
        columns["The sum of the last two"] = similar + np.nan_to_num(fillers)
        for name, column in columns.items():
            values = np.nan_to_num(column)
            whole, *resampled = auc(values, is_right, strata, weights)
            low, high = np.percentile(resampled, [2.5, 97.5])
            counted = ~np.isnan(column), values[is_right] > 0, values[~is_right] > 0
            cells = (f"{each.mean():.1%}" for each in counted)
            data.print_row(label, name, *cells, f"{whole:.3f} ({low:.3f} to {high:.3f})")
            label = ""


if __name__ == "__main__":
    main()
