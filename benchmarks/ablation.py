"""What knowledge adds to the resolver: by group, and by the size of the knowledge base.

python -m benchmarks.ablation --compare full=full.sqlite 8M=8M.sqlite 1M=1M.sqlite
"""

from contextlib import closing
from dataclasses import replace

import numpy as np

from benchmarks import coreference_data as data
from coref_features.resolver import metrics
from coref_features.resolver.api import Resolver
from coref_features.resolver.knowledge.service import GROUPS, open_service


class Blinkered:
    """A service whose features are unknown, apart from those of some groups."""

    def __init__(self, service, visible):
        self._service, self._visible = service, visible

    def __getattr__(self, name):
        return getattr(self._service, name)

    def document_features(self, *arguments, **options):
        return self._hide(self._service.document_features(*arguments, **options))

    def mention_features(self, *arguments, **options):
        return self._hide(self._service.mention_features(*arguments, **options))

    def _hide(self, matrix):
        visible = np.array([name.partition("_")[0] in self._visible for name in matrix.names])
        return replace(matrix, values=np.where(visible, matrix.values, np.float32("nan")))


def main() -> None:
    parser = data.argument_parser(__doc__)
    parser.add_argument("--split", default="test", help="test, or dev while tuning")
    parser.add_argument("--compare", nargs="*", default=[], metavar="LABEL=KB")
    parser.add_argument("--no-groups", action="store_true", help="leave out the rows by group")
    arguments = parser.parse_args()
    corpus = data.parsed_corpus(arguments.data / "coref" / f"ontogum-{arguments.split}.conllu.gz")
    model = data.model(arguments)
    baseline = data.metric_counts(Resolver(knowledge=False, model=model), corpus)

    def report(label, counts, compared=True):
        scores = metrics.score(counts)
        gain = metrics.bootstrap(counts, baseline)
        interval = f"{100 * gain.gain:+.1f} ({100 * gain.low:+.1f} to {100 * gain.high:+.1f})"
        f1 = (100 * scores[name].f1 for name in ("muc", "bcub", "ceafe", "lea", "conll"))
        data.print_row(label, *f1, interval if compared else "")

    def run(label, service, **options):
        report(label, data.metric_counts(Resolver(service, model=model, **options), corpus))

    data.print_header("System", "MUC", "B³", "CEAF-e", "LEA", "CoNLL", "Gain (95% interval)")
    with closing(open_service(arguments.kb)) as service:
        if any(name.startswith("soon") for name in model.classic):
            run("Soon et al.", service, algorithm="soon")
        report("No knowledge, trained without it", baseline, compared=False)
        if not arguments.no_groups:
            run("Trained with knowledge, and given none", Blinkered(service, ()))
            for group in GROUPS:
                run(f"Only {group}", Blinkered(service, [group]))
        run(f"All groups, {arguments.kb or 'starter'}", service)
    for label, _, kb in (each.partition("=") for each in arguments.compare):
        with closing(open_service(kb or label)) as service:
            run(f"All groups, {label}", service)


if __name__ == "__main__":
    main()
