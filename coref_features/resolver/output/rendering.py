"""Resolutions in each output format, a document at a time."""

import json
from collections.abc import Iterable, Iterator

from coref_features.resolver.document import ResolvedDocument
from coref_features.resolver.formats import SourceLines, conll, corefud
from coref_features.resolver.output.page import html_pieces
from coref_features.resolver.output.records import RecordOptions, to_records
from coref_features.resolver.output.rewriting import Replace, rewrite
from coref_features.resolver.output.terminal import harmless, show
from extractors.base.errors import InputError

FORMATS = ("json", "conll", "conllu", "text", "html", "chains")
# A resolution, with the CoNLL lines that it was read from, if any.
Item = tuple[ResolvedDocument, SourceLines | None]


def render(
    format: str,
    items: Iterable[Item],
    *,
    explain: bool = False,
    bridging: bool = False,
    replace: Replace | None = None,
    min_score: float = 0,
    chunk_size: int | None = None,
    colour: bool = False,
    terminal: bool = False,
) -> Iterator[str]:
    """Pieces of text to write in turn. For a `terminal`, control characters are replaced."""
    if format == "chains":
        return _chains(items, explain, colour)
    options = RecordOptions(replace, min_score, chunk_size, explain, bridging)
    pieces = _data(format, items, options, escaped=terminal or colour)
    return map(harmless, pieces) if terminal or colour else pieces


def _data(
    format: str, items: Iterable[Item], options: RecordOptions, escaped: bool
) -> Iterator[str]:
    match format:
        case "json":
            records = (record for found, _ in items for record in to_records(found, options))
            return (_json_line(record, escaped) for record in records)
        case "conll":
            return (conll.write(found.document, found.chains, source) for found, source in items)
        case "conllu":
            return _corefud(items)
        case "text":
            replace = options.replace or "pronouns"
            texts = (rewrite(found, replace, options.min_score) for found, _ in items)
            return (text if not text or text.endswith("\n") else text + "\n" for text in texts)
        case "html":
            return html_pieces(resolution for resolution, _ in items)
    raise InputError(f"there is no format {format!r}. Choose from {', '.join(FORMATS)}.")


def _json_line(record: object, escaped: bool) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Some readers break lines at U+2028, and no encoding holds a lone surrogate.
    return (json.dumps(record) if escaped or not line.isprintable() else line) + "\n"


def _chains(items: Iterable[Item], explain: bool, colour: bool) -> Iterator[str]:
    for number, (resolution, _) in enumerate(items):
        id = resolution.document.id
        title = "" if id == "-" else harmless(f"── {id} ──\n")  # standard input needs none
        yield "\n" * bool(number) + title + show(resolution, explain=explain, colour=colour)


def _corefud(items: Iterable[Item]) -> Iterator[str]:
    entities = 0
    for number, (resolution, source) in enumerate(_words_first(items)):
        ends = {span for link in resolution.bridges for span in (link.anaphor, link.antecedent)}
        alone = ends.difference(*resolution.chains)
        chains = sorted([*resolution.chains, *((span,) for span in alone)])
        yield corefud.write(
            resolution.document,
            chains,
            source,
            heads={span: mention.head for span, mention in resolution.mentions.items()},
            bridges=resolution.bridges,
            first_entity=entities + 1,
            is_first=not number,
        )
        entities += len(chains)


def _words_first(items: Iterable[Item]) -> Iterator[Item]:
    """CorefUD's tools crash on a first document with no words, so that waits for one with some."""
    rest, empty = iter(items), []
    for item in rest:
        if item[0].document.offsets:
            yield item
            break
        empty.append(item)
    yield from empty
    yield from rest
