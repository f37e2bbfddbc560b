"""LitBank, with a model trained on it. The thresholds are chosen on held-out training documents."""

from contextlib import closing

from benchmarks import coreference_data as data
from coref_features.resolver import metrics, training
from coref_features.resolver.api import Resolver
from coref_features.resolver.knowledge.service import open_service
from coref_features.resolver.model import load_model


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--documents", type=int, help="train on only the first so many")
    arguments = parser.parse_args()
    corpus = data.parsed_corpus(arguments.data / "coref" / "litbank-dev.conll.gz")
    with closing(open_service(arguments.kb)) as service:
        if arguments.model:
            model = load_model(arguments.model)
        else:
            documents = data.parsed_corpus(arguments.data / "coref" / "litbank-train.conll.gz")
            model = training.train(documents[: arguments.documents], service=service)
        data.print_header("System", "MUC", "B³", "CEAF-e", "CoNLL", "CoNLL without singletons")
        for label, knowledge in [("No knowledge", False), ("With knowledge", True)]:
            resolver = Resolver(service, knowledge=knowledge, model=model)
            scores = metrics.score(data.metric_counts(resolver, corpus))
            linked = metrics.score(data.metric_counts(resolver, corpus, singletons=False))
            f1 = (100 * scores[name].f1 for name in ("muc", "bcub", "ceafe", "conll"))
            data.print_row(label, *f1, 100 * linked["conll"].f1)


if __name__ == "__main__":
    main()
