"""A file to resolve, as documents. Unlike text for mining it is not tidied, so offsets hold."""

import codecs
import json
import re
from dataclasses import dataclass

from coref_features.resolver import formats
from coref_features.resolver.document import Document, Span
from extractors.base.decoding import decode
from extractors.base.errors import InputError

_JSON_RECORD = re.compile(r'\s*(\[\s*)?\{\s*"')
_TABLE_NAME = re.compile(r"\.(csv|tsv|parquet)(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
_WIKI_DUMP = re.compile(r'\s*(<\?xml[^>]*>\s*)?<(mediawiki|doc id=")')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.02


@dataclass(frozen=True)
class Text:
    id: str
    content: str | Document
    # Only for CoNLL-2012 and CorefUD: the lines, and the mentions that they mark.
    source: formats.ConllLines | None = None
    mentions: tuple[Span, ...] = ()


def read_input(path: str, encoding: str | None = None) -> list[Text]:
    """Plain text is one document. JSON lines have one each, in the field `text`."""
    name = "standard input" if path == "-" else path
    data = formats.read_bytes(path)
    text = decode(data, encoding)
    if formats.detect(text):
        return [
            Text(d.document.id, d.document, d.source, tuple(s for c in d.chains for s in c))
            for d in formats.parse(text, name)
        ]
    if _JSON_RECORD.match(text):
        return _records(text, path, name)
    if _TABLE_NAME.search(path) or _WIKI_DUMP.match(text):
        raise InputError(
            f"{name} is a table or a wiki dump, which would be resolved as one text. Take its "
            f"documents out first: `corefkb text {path} | corefkb resolve -`."
        )
    controls = len(_CONTROL.findall(text[:4096]))
    if text.startswith(("%PDF-", "PK\x03\x04")) or controls > 2 + _MOST_CONTROLS * len(text[:4096]):
        raise InputError(f"{name} is not text. Convert it to plain text, or name its --encoding.")
    # The mark counts as a character, as it does for a program that reads the file as UTF-8.
    marked = data.startswith(codecs.BOM_UTF8) and not text.startswith("\ufeff")
    return [Text(path, "\ufeff" * marked + text)]


def _records(text: str, path: str, name: str) -> list[Text]:
    try:
        whole = json.loads(text)
        numbered = list(enumerate(whole if isinstance(whole, list) else [whole], 1))
        unit = "record"
    except (ValueError, RecursionError):
        lines = enumerate(re.split(r"\r\n?|\n", text), 1)
        numbered = [(n, _json_line(line, n, name)) for n, line in lines if line.strip()]
        unit = "line"
    texts = []
    for number, record in numbered:
        fields = {k.strip().lower(): v for k, v in record.items()} if type(record) is dict else {}
        if not isinstance(fields.get("text"), str):
            raise InputError(f'{name}, {unit} {number}: it needs a field "text" that is a string.')
        id = fields.get("id")
        texts.append(Text(f"{path}:{number}" if id is None else str(id), fields["text"]))
    return texts


def _json_line(line: str, number: int, name: str) -> object:
    try:
        return json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply")
        raise InputError(
            f"{name}, line {number}: this is not JSON ({cause}). Give one object a line."
        ) from None
