"""What the fast model's fixed odds add, on development data. The model is not trained again.

The odds against the other gender need knowledge, and so are part of what knowledge seems to add.
"""

from dataclasses import replace

import numpy as np

from benchmarks import coreference_data as data
from benchmarks import gap
from coref_features.resolver import metrics
from coref_features.resolver.api import Resolver
from coref_features.resolver.linking import priors
from coref_features.resolver.linking.tree_scorer import TreeScorer


class WithoutOdds(TreeScorer):
    @staticmethod
    def fixed_odds(columns):
        return np.zeros(len(columns["first_score"]))


class WithoutGenderOdds(TreeScorer):
    @staticmethod
    def fixed_odds(columns):
        return priors.prior_odds({n: v for n, v in columns.items() if n != "agreement_gender"})


def main() -> None:
    arguments = data.argument_parser(__doc__).parse_args()
    corpus = data.parsed_corpus(arguments.data / "coref" / "ontogum-dev.conllu.gz")
    rows = gap.read_gap(arguments.data / "coref" / "gap-development.tsv.gz")[: gap.TUNED_ON]
    parses, model = data.parsed_texts([row["Text"] for row in rows]), data.model(arguments)
    data.print_header("Knowledge", "Fixed odds", "OntoGUM, CoNLL F1", "GAP, F1")
    for knowledge, label, kind in [
        (False, "None", WithoutOdds),
        (False, "All", TreeScorer),
        (True, "None", WithoutOdds),
        (True, "All but gender's", WithoutGenderOdds),
        (True, "All", TreeScorer),
    ]:
        linkers = {
            name: replace(linker, scorer=kind(**vars(linker.scorer)))
            for name, linker in [("plain", model.plain), ("informed", model.informed)]
        }
        with Resolver(arguments.kb, knowledge=knowledge, model=replace(model, **linkers)) as each:
            conll = 100 * metrics.score(data.metric_counts(each, corpus))["conll"].f1
            chosen = list(map(gap.answers, each.resolve_many(parses), rows))
        masculine, feminine = gap.by_gender(rows, chosen)
        data.print_row("Yes" if knowledge else "No", label, conll, gap.f1(masculine + feminine))


if __name__ == "__main__":
    main()
