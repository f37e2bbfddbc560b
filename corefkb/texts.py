"""Texts to resolve, from any file that a build reads, or from an annotated corpus."""

import os
import re
from collections.abc import Iterator, Sequence

from coref_features.resolver import formats
from coref_features.resolver.formats.inputs import Text, texts_of
from extractors.base.documents import Document
from extractors.base.errors import InputError
from pipelines.readers import Exclusions, ReadOptions, Tally, clean, find_inputs, reading
from pipelines.readers.input_file import InputFile, open_file

_AS_THEY_ARE = (reading.FORMATS["text"], reading.FORMATS["markdown"])
# The fields of other resolvers' layouts.
_TOKENISED = re.compile(
    r'(?<!\\)"(?:(?:sentences|tokens|cased_words)"\s*:\s*\[|(?:doc_key|document_id)"\s*:)', re.I
)


def input_paths(names: Sequence[str], exclusions: Exclusions | None = None) -> list[str]:
    """Each file among files, folders and globs, in the order given."""
    if names.count("-") > 1:
        raise InputError("`-`, standard input, can be read only once.")
    paths = []
    for name in names:
        if name == "-" or (os.path.exists(name) and not os.path.isdir(name)):
            paths += [] if exclusions and exclusions.leave_out(name) else [name]
        else:
            found = [p for each in find_inputs([name], exclusions=exclusions) for p in each.paths]
            # A path is its document's id, so it stays as the user wrote it.
            is_relative = not os.path.isabs(name) and "://" not in name
            paths += map(os.path.relpath, found) if is_relative else found
    return paths


def read_texts(
    path: str, options: ReadOptions, tally: Tally, given_mentions: bool = False
) -> Iterator[Text]:
    """With `VerbatimOptions`, offsets into plain text, Markdown, a field or a cell hold."""
    with open_file(path, options.encoding) as file:
        is_annotated = given_mentions or _is_annotated(file, options)
        if is_annotated or reading.format_of(file, options) in _AS_THEY_ARE:
            file.require_text()
            data = file.binary.read()
            yield from texts_of(data, path, options.encoding, is_annotated, given_mentions)
            return
        for record in reading.read_file(file, options, tally):
            for item in clean(record, tally):
                if isinstance(item, Document):
                    yield Text(item.id, item.text)


def plain_texts(path: str, tally: Tally, options: ReadOptions) -> Iterator[tuple[str, str]]:
    """Each text after its id. A corpus's own tokens are not kept."""
    for text in read_texts(path, options, tally):
        yield text.id, text.content if isinstance(text.content, str) else text.content.text


def _is_annotated(file: InputFile, options: ReadOptions) -> bool:
    if options.text_column or options.format not in (None, "json", "jsonl"):
        return False
    format = formats.detect(file.head)
    if format != "json":
        return format is not None
    has_other_text = re.search(r'"(?:content|contents|body)"\s*:', file.head, re.I)
    return bool(_TOKENISED.search(file.head)) and not has_other_text
