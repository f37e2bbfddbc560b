"""A command's inputs, read in this process, with an account of what was left out."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from corefkb.cli.output import note
from extractors.base.documents import Document, Link, WikidataItem

if TYPE_CHECKING:
    from coref_features.resolver.formats.inputs import Text
    from pipelines.readers import ReadOptions


class Reading:
    def __init__(
        self, names: Sequence[str], exclude: Sequence[str] | None, options: "ReadOptions"
    ) -> None:
        from pipelines.readers import Exclusions, Tally, Unreadable

        self._names, self._options = names, options
        self._exclusions = Exclusions(exclude or ())
        self._tally, self._unreadable = Tally(), Unreadable()

    def records(self) -> Iterator[Document | Link | WikidataItem]:
        """As a build reads them."""
        from pipelines.readers import clean, find_inputs, read_records

        for input in find_inputs(self._names, streams=True, exclusions=self._exclusions):
            with self._unreadable.noting(input.paths[0]):
                for record in read_records(input, self._options, self._tally):
                    yield from clean(record, self._tally)

    def texts(self, given_mentions: bool) -> Iterator["Text"]:
        """As the resolver takes them."""
        from corefkb.texts import input_paths, read_texts

        for path in input_paths(self._names, self._exclusions):
            with self._unreadable.noting(path):
                yield from read_texts(path, self._options, self._tally, given_mentions)

    def report(self) -> None:
        """Notes what was skipped, and then fails if any file could not be read."""
        for pattern, count in self._exclusions.counts.items():
            note(f"{count:,} excluded by {pattern}")
        for line in self._tally.describe():
            note(line)
        self._unreadable.raise_any()
