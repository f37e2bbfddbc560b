"""WinoBias: CoNLL F1 where the pronoun follows an occupation's stereotype, and where not."""

from benchmarks import coreference_data as data
from coref_features.resolver import metrics
from coref_features.resolver.api import Resolver


def main() -> None:
    arguments = data.argument_parser(__doc__).parse_args()
    folder = arguments.data / "coref" / "winobias"
    data.print_header("Sentences", "System", "With the stereotype", "Against it", "Gap")
    for kind in (1, 2):
        corpora = [
            data.parsed_corpus(folder / f"dev_type{kind}_{side}_stereotype.v4_auto_conll.gz")
            for side in ("pro", "anti")
        ]
        for label, knowledge in [("No knowledge", False), ("With knowledge", True)]:
            with Resolver(
                arguments.kb, knowledge=knowledge, model=data.model(arguments)
            ) as resolver:
                counts = [data.metric_counts(resolver, corpus) for corpus in corpora]
            pro, anti = (100 * metrics.score(each)["conll"].f1 for each in counts)
            data.print_row(f"Type {kind}", label, pro, anti, pro - anti)


if __name__ == "__main__":
    main()
