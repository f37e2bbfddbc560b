"""Prints the tables of docs/features.md and docs/stated.md, with each example's value.

python -m benchmarks.feature_examples --kb wiki.sqlite
"""

import argparse
import math

from coref_features.groups import GROUPS, Feature
from coref_features.groups.stated import EXAMPLE_TEXT
from coref_features.mentions import MentionLike
from coref_features.service import FeatureService


def written(mention: MentionLike) -> str:
    if isinstance(mention, str):
        return mention
    return (
        f"{mention.text} ({mention.role} of {mention.verb})"
        if mention.verb
        else f"{mention.text} ({mention.after})"
    )


def described(feature: Feature) -> str:
    """A row of a table, up to the example's value."""
    example = " … ".join(map(written, feature.example))
    return f"| `{feature.name}` | {feature.range} | {feature.meaning} | {example} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    tables = {f"### {group.name}": group.pair_features for group in GROUPS.values()}
    tables["## Features of one mention"] = [
        feature for group in GROUPS.values() for feature in group.mention_features
    ]
    with FeatureService(parser.parse_args().kb) as service:
        for heading, features in tables.items():
            print(f"{heading}\n\n| Feature | Range | Meaning | Example | Value |\n{'|---' * 5}|")
            for feature in features:
                example = feature.example
                ask = service.document_features if example[1:] else service.mention_features
                matrix = ask(example, text=EXAMPLE_TEXT if feature.group == "stated" else None)
                value = matrix[feature.name][0]
                print(described(feature), "unknown |" if math.isnan(value) else f"{value:.2f} |")
            print()


if __name__ == "__main__":
    main()
