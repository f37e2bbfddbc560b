"""`Resolver`: text in, chains out."""

import operator
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from coref_features.resolver.algorithm import (
    CLUSTERINGS,
    DEFAULT_ALGORITHM,
    Algorithm,
    AlgorithmInput,
    explainable_links,
    mention_pair,
)
from coref_features.resolver.document import (
    Document,
    Explainer,
    Link,
    Mention,
    ParsedDocument,
    Span,
)
from coref_features.resolver.encoder.detector import EncoderDetector
from coref_features.resolver.knowledge.service import Service, offered_features, open_service
from coref_features.resolver.linking.chains import chains_of
from coref_features.resolver.linking.split_antecedents import split_antecedents
from coref_features.resolver.mentions.anchors import mentions_at
from coref_features.resolver.mentions.detector import Detector
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.model import Model, load_model, names_shipped
from coref_features.resolver.output.entities import entities_of
from coref_features.resolver.parsing import parser
from coref_features.resolver.parsing.spacy_model import load_model as load_spacy_model
from coref_features.resolver.resolution import Resolution
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    Text: TypeAlias = str | Sequence[Sequence[str]] | Doc | Document | ParsedDocument

_BATCH_CHARACTERS = 6_000
PathLike = str | os.PathLike[str]


def algorithm_named(name: str) -> Algorithm:
    if name in CLUSTERINGS:
        return partial(mention_pair, clustering=CLUSTERINGS[name])
    from coref_features.resolver import classic

    if name not in classic.ALGORITHMS:
        names = ", ".join([*CLUSTERINGS, *classic.NAMES])
        raise InputError(f"there is no algorithm {name!r}. Choose from {names}.")
    return classic.ALGORITHMS[name]


class Resolver:
    """Finds the chains of mentions that refer to the same thing in English text.

    >>> Resolver().resolve("Helen founded a bakery. She loved it.").texts  # doctest: +SKIP
    [['Helen', 'She'], ['a bakery', 'it']]

    `kb` is a SQLite path, a database URL, the URL of `corefkb serve`, or a feature service or
    client. By default it is the one that COREFKB_KB names, or else the starter. `model` is "fast",
    "accurate", or a file that `corefkb train` wrote. `spacy_model` is a pipeline, or its folder or
    package. `encoder` is a folder with the accurate model's encoder, which is otherwise fetched.
    It can be pickled.
    """

    def __init__(
        self,
        kb: PathLike | Service | None = None,
        *,
        knowledge: bool = True,
        model: PathLike | Model | None = None,
        algorithm: str = DEFAULT_ALGORITHM,
        spacy_model: "PathLike | Language | None" = None,
        encoder: PathLike | None = None,
    ) -> None:
        self._algorithm = algorithm_named(algorithm)
        self._clustering = CLUSTERINGS.get(algorithm)
        self._model = model if isinstance(model, Model) else load_model(model, encoder)
        self._spacy_model = spacy_model
        # What a copy in another process is made from. That may have another working directory.
        is_shipped = not isinstance(model, Model) and names_shipped(model)
        self._options: dict[str, Any] = {
            "model": model if is_shipped else self._model,
            "algorithm": algorithm,
            "spacy_model": _absolute(spacy_model),
            "encoder": _absolute(encoder),
            "knowledge": knowledge,
            "kb": _absolute(os.environ.get("COREFKB_KB") or None if kb is None else kb),
        }
        self._service: Service | None = None
        self._owns_service = False
        if knowledge:
            self._owns_service = kb is None or isinstance(kb, str | os.PathLike)
            self._service = open_service(kb)
            try:
                _check_features(self._model, self._service)
            except BaseException:
                self.close()
                raise

    def resolve(
        self,
        text: "Text",
        *,
        mentions: Iterable[tuple[int, int]] | None = None,
        id: str = "",
        explain: bool = False,
        bridging: bool = False,
    ) -> Resolution:
        """Resolve a string, a list of tokenised sentences, or a parsed spaCy `Doc`.

        `mentions` replaces the resolver's own: (start, end) in characters, or in tokens from the
        start of the document for tokenised sentences. With `explain`, links carry their reasons.
        """
        [parsed] = self._parse([(id, _prepared(text, id))])
        detector = self._detector(bridging)
        if mentions is None:
            [table] = detector.find_all([parsed])
        else:
            in_tokens = isinstance(text, list | tuple | Document | ParsedDocument)
            spans = [_span(parsed.document, mention, in_tokens) for mention in mentions]
            table = detector.accept(parsed, spans)
        return self._link(table, explain, bridging, adds_mentions=mentions is None)

    def resolve_many(
        self,
        texts: "Iterable[Text]",
        *,
        ids: Iterable[str] | None = None,
        explain: bool = False,
        bridging: bool = False,
    ) -> Iterator[Resolution]:
        """What `resolve` gives for each text, in order, but sooner where the texts are short.

        It reads only a little ahead, so `texts` may be a stream of any length.
        """
        if isinstance(texts, str):
            raise InputError("resolve_many takes a list of texts. For one, call resolve.")
        items = zip(texts, repeat("")) if ids is None else zip(texts, ids, strict=True)
        prepared = ((id, _prepared(text, id)) for text, id in items)
        batches = parser.batched_by_size(
            prepared, lambda e: parser.length_of(e[1]), _BATCH_CHARACTERS
        )
        return (
            self._link(table, explain, bridging)
            for batch in batches
            for table in self._detector(bridging).find_all(self._parse(batch))
        )

    def resolve_with_explainer(self, text: "Text") -> tuple[Resolution, Explainer]:
        """A resolution without reasons, and a function that gives any of its links theirs."""
        [table] = self._model.detector.find_all(self._parse([("", _prepared(text, ""))]))
        with self._one_build():
            given = AlgorithmInput(table, self._model, self._service, adds_mentions=True)
            if self._clustering is None:
                return self._link(table, explain=True, bridging=False), list
            links, explain = explainable_links(given, self._clustering)
            return self._resolution(table, links), explain

    def _detector(self, bridging: bool) -> Detector:
        """Bridging reads the encoder's output too, so that a text is encoded only once."""
        detector = self._model.detector
        if bridging and isinstance(detector, EncoderDetector):
            return replace(detector, keeps_encodings=True)
        return detector

    def _link(
        self, table: MentionTable, explain: bool, bridging: bool, adds_mentions: bool = True
    ) -> Resolution:
        given = AlgorithmInput(table, self._model, self._service, explain, adds_mentions)
        with self._one_build():
            # The description stage may link two phrases that the detector dropped.
            links = self._algorithm(given) if len(table) or self._clustering else []
            found = self._resolution(table, links)
            return self._with_bridges(found, table) if bridging else found

    def _resolution(self, table: MentionTable, links: Sequence[Link]) -> Resolution:
        identities = tuple(link for link in links if link.relation == "identity")
        found = Resolution(
            table.parsed,
            chains_of(table, identities, self._model.singletons),
            identities,
            _mentions(table, identities),
            tuple(link for link in links if link.relation != "identity"),
            scorer=self._model.plain.scorer.kind,
        )
        return replace(
            found,
            entities=entities_of(found, self._service),
            split_antecedents=tuple(split_antecedents(found)),
        )

    def _one_build(self) -> AbstractContextManager[object]:
        return self._service.one_build() if self._service else nullcontext()

    def fingerprint(self) -> str:
        """Changes with the model, the parser or the build of the knowledge base."""
        model, parser = self._options["model"], self._nlp().meta
        build = offered_features(self._service)[2] if self._service else ""
        own = model.digest() if isinstance(model, Model) else model or "fast"
        return f"{own} {self._options['algorithm']} {parser['name']} {parser['version']} {build}"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens the knowledge base and the encoder for itself."""
        return partial(type(self), **self._options), ()

    def close(self) -> None:
        if self._service and self._owns_service:
            self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _parse(
        self, items: Sequence[tuple[str, str | Document | ParsedDocument]]
    ) -> list[ParsedDocument]:
        unparsed = [(id, each) for id, each in items if not isinstance(each, ParsedDocument)]
        parses = parser.parse_many(self._nlp(), unparsed) if unparsed else iter(())
        return [each if isinstance(each, ParsedDocument) else next(parses) for _, each in items]

    def _nlp(self) -> "Language":
        if self._spacy_model is None or isinstance(self._spacy_model, str | os.PathLike):
            self._spacy_model = load_spacy_model(self._spacy_model)
        return self._spacy_model

    def _with_bridges(self, found: Resolution, table: MentionTable) -> Resolution:
        from coref_features.resolver.bridging import bridge

        if self._service is None:
            raise InputError("bridging rests on the knowledge base, so knowledge must be on.")
        encodings = table.neural.encodings if table.neural else None
        return replace(found, bridges=bridge(found, self._service, encodings=encodings))


def _absolute(given: Any) -> Any:
    is_path = isinstance(given, str | os.PathLike) and os.path.exists(given)
    return os.path.abspath(given) if is_path else given


def _mentions(table: MentionTable, links: Iterable[Link]) -> dict[Span, Mention]:
    """The table's, and any other that a link has."""
    found = {mention.span: mention for mention in table.mentions}
    added = {span for link in links for span in (link.antecedent, link.anaphor)} - found.keys()
    return found | {m.span: m for m in (mentions_at(table.parsed, added) if added else ())}


def _prepared(text: Any, id: str) -> str | Document | ParsedDocument:
    """What the parser takes, or a parse where there is no need of it."""
    if isinstance(text, str):
        return text if text.strip() else ParsedDocument(Document(id, text, (), ()), [])
    if hasattr(text, "has_annotation"):
        return parser.from_spacy(text, id)
    return text if isinstance(text, Document | ParsedDocument) else _tokenised(text, id)


def _check_features(model: Model, service: Service) -> None:
    """A feature's name keeps its meaning in every version, so names are all that must match."""
    if not model.informed:
        return
    names, _, _ = offered_features(service)
    if missing := [name for name in model.features if name not in names]:
        more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
        raise InputError(
            f"the model needs features that the service lacks: {', '.join(missing[:3])}{more}. "
            "Switch on all of the service's groups, train a model with this service, or resolve "
            "without knowledge."
        )


def _tokenised(sentences: Any, id: str) -> Document:
    def is_sentence(words: Any) -> bool:
        return isinstance(words, list | tuple) and all(isinstance(w, str) and w for w in words)

    if not isinstance(sentences, list | tuple) or not all(map(is_sentence, sentences)):
        raise InputError(
            "give a string, a spaCy Doc, or a list of sentences that are each a list of words. "
            "For several texts, call resolve_many."
        )
    return Document.from_sentences(id, [list(words) for words in sentences if words])


def _span(document: Document, mention: tuple[int, int], in_tokens: bool) -> Span:
    """A mention in characters grows to whole tokens."""
    size, unit = (
        (len(document.offsets), "tokens") if in_tokens else (len(document.text), "characters")
    )
    try:
        start, end = map(operator.index, mention)
    except (TypeError, ValueError):
        raise InputError(f"a mention is two integers, start and end, not {mention!r}.") from None
    if not 0 <= start < end <= size:
        raise InputError(f"the mention ({start}, {end}) is not within the text's {size} {unit}.")
    if in_tokens:
        return Span(start, end)
    first = bisect_right(document.offsets, start, key=lambda token: token[1])
    last = bisect_left(document.offsets, end, key=lambda token: token[0])
    if first >= last:
        raise InputError(f"the mention ({start}, {end}) holds only white space.")
    return Span(first, last)
