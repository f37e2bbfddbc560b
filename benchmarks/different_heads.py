"""Why links such as "Bach … the composer" are missed: is the fact absent, or not trusted?

It counts the development data's nouns and names whose chain has had no mention with their head.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from benchmarks import coreference_data as data
from coref_features.resolver.document import Kind
from coref_features.resolver.knowledge.features import DocumentKnowledge
from coref_features.resolver.knowledge.service import Service, open_service
from coref_features.resolver.linking.chains import Linker
from coref_features.resolver.linking.clustering import best_first
from coref_features.resolver.mentions.detection import LabelledMentions, label

OUTCOMES = ("Linked", "Is-a fact known, not linked", "No is-a fact", "Not shortlisted")
_SURE = 0.5


def outcomes(example: LabelledMentions, linker: Linker, service: Service | None) -> Iterator[str]:
    table, gold = example.table, example.gold
    scored = linker.scorer.score(table, DocumentKnowledge(table, service) if service else None)
    if scored is None:
        return
    pairs, lemmas = scored.second.pairs, table.keys["lemma"]
    right = example.corefer(pairs)
    chosen = best_first(table.mentions, pairs, scored.scores, linker.thresholds)
    linked = {pairs[each.row, 1] for each in chosen if right[each.row]}
    is_a = scored.second.columns.get("mined_any_is_a", np.zeros(len(pairs)))
    has_noun = np.isin(table.columns["kind"], (Kind.NAME, Kind.NOMINAL))
    for anaphor in np.flatnonzero(example.is_anaphor & has_noun):
        if lemmas[anaphor] not in lemmas[:anaphor][gold[:anaphor] == gold[anaphor]]:
            rows = right & (pairs[:, 1] == anaphor)
            tests = (anaphor in linked, (is_a[rows] >= _SURE).any(), rows.any(), True)
            yield OUTCOMES[tests.index(True)]


def main() -> None:
    arguments = data.argument_parser(__doc__).parse_args()
    model = data.model(arguments)
    corpus = data.parsed_corpus(arguments.data / "coref" / "ontogum-dev.conllu.gz")
    tables = model.detector.find_all([parsed for parsed, _ in corpus])
    examples = list(map(label, tables, (chains for _, chains in corpus)))
    data.print_header("System", *OUTCOMES)
    with closing(open_service(arguments.kb)) as service:
        for name, linker, source in [
            ("No knowledge", model.plain, None),
            ("With knowledge", model.informed, service),
        ]:
            counts = Counter(o for example in examples for o in outcomes(example, linker, source))
            data.print_row(name, *(counts[outcome] for outcome in OUTCOMES))


if __name__ == "__main__":
    main()
