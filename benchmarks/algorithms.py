"""Every algorithm, with and without the knowledge base: accuracy and speed on OntoGUM.

python -m benchmarks.algorithms
"""

import time
from contextlib import closing

from benchmarks import coreference_data as data
from coref_features.resolver import classic, metrics
from coref_features.resolver.algorithm import CLUSTERINGS, AlgorithmInput
from coref_features.resolver.api import algorithm_named
from coref_features.resolver.document import chains_from_links
from coref_features.resolver.knowledge.service import open_service
from coref_features.resolver.metrics.errors import THIRD_PERSON
from coref_features.resolver.model import load_model

# Those that link every kind of mention.
GENERAL = (*(name for name in classic.TRAINED if name != "ge"), *CLUSTERINGS)
NOMINALS = ("nominal, same words", "nominal, other words")
# Each row's label and the anaphors that it counts, where those are not just the pronouns.
ROWS = {
    "kameyama": {"kameyama": THIRD_PERSON, "kameyama, nominals": NOMINALS},
    "vieira-poesio": {"vieira-poesio, nominals": NOMINALS},
}


def measure(name, tables, keys, model, service, kinds=THIRD_PERSON):
    """Percentages, and CPU seconds. Finding the mentions is shared, so it is not timed."""
    algorithm = algorithm_named(name)
    began = time.process_time()
    links = [algorithm(AlgorithmInput(table, model, service)) for table in tables]
    seconds = time.process_time() - began
    found = [chains_from_links([x for x in each if x.relation == "identity"]) for each in links]
    outcomes = metrics.errors_by_type([table.parsed.document for table in tables], keys, found)
    right, anaphors, linked = (
        sum(getattr(outcomes[kind], field) for kind in kinds)
        for field in ("right", "anaphors", "linked")
    )
    conll = 100 * metrics.score(metrics.count_documents(keys, found))["conll"].f1
    return 100 * right / anaphors, 100 * right / max(linked, 1), conll, seconds


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--split", default="test", help="test, or dev while tuning")
    parser.add_argument("--only", nargs="+", metavar="ALGORITHM")
    arguments = parser.parse_args()
    corpus = data.parsed_corpus(arguments.data / "coref" / f"ontogum-{arguments.split}.conllu.gz")
    model = load_model(arguments.model)
    began = time.process_time()
    tables = list(model.detector.find_all([parsed for parsed, _ in corpus]))
    finding = time.process_time() - began
    keys = [chains for _, chains in corpus]
    words = sum(len(parsed.tokens) for parsed, _ in corpus)

    titles = ("Accuracy", "Precision", "CoNLL F1", "Time")
    data.print_header("Algorithm", *(f"{title}{kb}" for title in titles for kb in ("", " + KB")))
    for name in arguments.only or (*classic.NAMES, *CLUSTERINGS):
        for label, kinds in ROWS.get(name, {name: THIRD_PERSON}).items():
            # A service of its own, so that no algorithm finds the cache warmed by another.
            with closing(open_service(arguments.kb)) as service:
                runs = [measure(name, tables, keys, model, s, kinds) for s in (None, service)]
            accuracy, precision, conll, seconds = zip(*runs, strict=True)
            times = (f"{each / finding:.2f}" for each in seconds)
            f1 = conll if name in GENERAL else "––"
            data.print_row(label, *accuracy, *precision, *f1, *times)
    print(
        "\nAccuracy and precision are over third-person pronouns, unless a row says nominals."
        f"\nTime is a multiple of that of finding the mentions: {words / finding:,.0f} words a CPU "
        f"second, over {words:,} words."
    )


if __name__ == "__main__":
    main()
