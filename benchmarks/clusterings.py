"""Best-first, the Bell tree and the integer programme, over the same pair scores.

python -m benchmarks.clusterings --model accurate
"""

from contextlib import closing

from benchmarks import coreference_data as data
from coref_features.resolver import metrics
from coref_features.resolver.algorithm import (
    CLUSTERINGS,
    DEFAULT_ALGORITHM,
    AlgorithmInput,
    links_from,
)
from coref_features.resolver.document import ResolvedDocument
from coref_features.resolver.knowledge.service import open_service
from coref_features.resolver.linking.chains import chains_of
from coref_features.resolver.metrics.referents import Key, named_referents


def main() -> None:
    arguments = data.argument_parser(__doc__).parse_args()
    corpus = data.parsed_corpus(arguments.data / "coref" / "ontogum-dev.conllu.gz")
    model, keys = data.model(arguments), [chains for _, chains in corpus]
    found: dict[str, list[ResolvedDocument]] = {name: [] for name in CLUSTERINGS}
    with closing(open_service(arguments.kb)) as service:
        for table in model.detector.find_all([parsed for parsed, _ in corpus]):
            given = AlgorithmInput(table, model, service, adds_mentions=True)
            scored = given.linker.scorer.score(table, given.knowledge)
            for name, clustering in CLUSTERINGS.items():
                links, _ = links_from(scored, given, clustering)
                chains = chains_of(table, links, model.singletons)
                found[name].append(ResolvedDocument(table.parsed, chains))
    counts = {
        name: metrics.count_documents(keys, [each.chains for each in documents])
        for name, documents in found.items()
    }

    data.print_header("Algorithm", "CoNLL F1", "Gain (95% interval)", "Pronouns", "Descriptions")
    for name, documents in found.items():
        gain = metrics.bootstrap(counts[name], counts[DEFAULT_ALGORITHM])
        interval = f"{100 * gain.gain:+.1f} ({100 * gain.low:+.1f} to {100 * gain.high:+.1f})"
        named = named_referents(documents, map(Key, keys)).values()
        data.print_row(
            name,
            100 * metrics.score(counts[name])["conll"].f1,
            "–" if name == DEFAULT_ALGORITHM else interval,
            *(f"{each.precision:.2f} / {each.recall:.2f}" for each in named),
        )
    print("\nPronouns and descriptions: the precision and recall of named referents.")


if __name__ == "__main__":
    main()
