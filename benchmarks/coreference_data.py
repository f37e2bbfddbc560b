"""What the coreference benchmarks share: their options, and parses that are kept between runs."""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import platformdirs

from coref_features.resolver import formats, metrics
from coref_features.resolver.api import Resolver
from coref_features.resolver.document import Document, ParsedDocument, Span
from coref_features.resolver.encoder.detector import EncoderDetector
from coref_features.resolver.encoder.encoding import Encoder
from coref_features.resolver.mentions.detection import Annotated
from coref_features.resolver.model import Model
from coref_features.resolver.model import load_model as load_resolver_model
from coref_features.resolver.parsing import cuts, parser, raw_text, turns
from coref_features.resolver.parsing.spacy_model import load_model

CACHE = platformdirs.user_cache_path("corefkb") / "benchmark-parses"


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--kb", help="the knowledge base; by default, the starter")
    parser.add_argument("--model", help="fast, which is the default, accurate, or a file")
    return parser


def model(arguments: argparse.Namespace) -> Model:
    """The model that was asked for. Its encoder, if it has one, keeps its output between runs."""
    loaded = load_resolver_model(arguments.model)
    if not isinstance(loaded.detector, EncoderDetector):
        return loaded
    (folder := CACHE / "encoded").mkdir(parents=True, exist_ok=True)
    encoder = Encoder(loaded.detector.encoder.transformer, folder)
    return replace(loaded, detector=replace(loaded.detector, encoder=encoder))


def parsed_corpus(path: Path) -> list[Annotated]:
    """Only the file's words, sentence breaks and speakers reach the parser."""
    corpus = formats.read(path)
    documents = [each.document for each in corpus]
    parses = _kept(documents, lambda nlp: (parser.parse_document(nlp, d) for d in documents))
    return [(parsed, each.chains) for parsed, each in zip(parses, corpus, strict=True)]


def parsed_texts(texts: Sequence[str]) -> list[ParsedDocument]:
    return _kept(texts, lambda nlp: parser.parse_many(nlp, (("", text) for text in texts)))


def metric_counts(resolver: Resolver, corpus: Sequence[Annotated], **options):
    found = [each.chains for each in resolver.resolve_many(parsed for parsed, _ in corpus)]
    return metrics.count_documents([chains for _, chains in corpus], found, **options)


def print_row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells) + " |",
        flush=True,
    )


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")


def _kept(inputs: object, parse: Callable[..., Iterable[ParsedDocument]]) -> list[ParsedDocument]:
    nlp = load_model()
    code = [Path(module.__file__ or "").read_text() for module in (parser, raw_text, cuts, turns)]
    identity = (inputs, nlp.meta["name"], nlp.meta["version"], code)
    path = CACHE / f"{hashlib.sha256(ascii(identity).encode()).hexdigest()[:24]}.json"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".part")
        partial.write_text(json.dumps([_stored(parsed) for parsed in parse(nlp)]))
        partial.replace(path)
    return [_restored(*each) for each in json.loads(path.read_text())]


def _stored(parsed: ParsedDocument) -> tuple:
    d = parsed.document
    rows = [
        (t.lemma, t.tag, t.dep, (t.head or t).index, t.entity, t.starts_entity)
        for t in parsed.tokens
    ]
    return d.id, d.text, d.offsets, d.sentences, d.speakers, rows


def _restored(id, text, offsets, sentences, speakers, rows) -> ParsedDocument:
    document = Document(
        id, text, tuple(map(tuple, offsets)), tuple(map(Span._make, sentences)), tuple(speakers)
    )
    return parser.assemble(document, map(parser.Row._make, rows))
