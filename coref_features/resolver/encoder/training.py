"""Training the networks, on the model's own corpus and on others with schemes of their own."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from coref_features.resolver import formats
from coref_features.resolver.document import ParsedDocument
from coref_features.resolver.encoder import files
from coref_features.resolver.encoder.candidates import rough_mentions
from coref_features.resolver.encoder.detector import EncoderDetector
from coref_features.resolver.encoder.encoding import Encoder, Passage
from coref_features.resolver.encoder.graph import Layers
from coref_features.resolver.encoder.inputs import NetworkInput, batches
from coref_features.resolver.encoder.labels import Annotation, Labels, labels_of
from coref_features.resolver.encoder.network import Weights, initial_weights
from coref_features.resolver.encoder.scoring import neural_scores
from coref_features.resolver.encoder.transformer import Transformer
from coref_features.resolver.formats.records import CorpusDocument
from coref_features.resolver.mentions.anchors import find_anchors
from coref_features.resolver.mentions.detection import Annotated, LabelledMentions, fit_detector
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language

Corpus = Sequence[tuple[ParsedDocument, Annotation]]

LAYERS = Layers(states=(6, 9), attention=(3, 4, 5, 6, 7, 8, 9, 10))
FOLDS = 4
_EPOCHS, _RATE = 7, 2e-3
# So much of the other corpora goes into each epoch on the model's own, lest they be forgotten.
_REHEARSED = 0.15
_SAMPLED_PASSAGES = 100
_REPORTED_WORDS = 10_000


def parsed_corpus(nlp: "Language", documents: Sequence[CorpusDocument]) -> Corpus:
    parses = zip(formats.parsed_many(nlp, documents), documents, strict=True)
    return [(parsed, Annotation(chains, each.partial)) for (parsed, chains), each in parses]


@dataclass(frozen=True, eq=False)
class EncodedDocument:
    passages: list[Passage]
    examples: list[tuple[NetworkInput, Labels]]


@dataclass(frozen=True)
class EncoderTraining:
    """What the accurate kind is trained with, beside the documents."""

    # Each is a scheme. A document that is in several is encoded once, and teaches them all.
    others: Sequence[Corpus] = ()
    encoder: str | os.PathLike[str] | None = None
    cache: Path | None = None

    def without(self, development: Sequence[Annotated]) -> "EncoderTraining":
        """Another corpus's labels for a development document would give its answers away."""
        held_out = {parsed.document.words for parsed, _ in development}
        others = [[d for d in each if d[0].document.words not in held_out] for each in self.others]
        return replace(self, others=others)

    def fit(
        self,
        documents: Sequence[Annotated],
        seed: int,
        threads: int,
        progress: Callable[[str], None],
    ) -> tuple[EncoderDetector, list[LabelledMentions]]:
        """Also gives the documents' mentions, as found by models that had not seen each."""
        transformer = Transformer(files.encoder_folder(self.encoder), LAYERS, threads)
        encoder = Encoder(transformer, self.cache)
        own, others = self.encoded(documents, encoder, progress)
        networks = fit_networks(own, others, 1 + len(self.others), seed, progress)
        progress("mentions")
        neural = [
            neural_scores(
                [networks[n % len(networks)]], encoder, each.passages, (b for b, _ in each.examples)
            )
            if each.passages
            else None
            for n, each in enumerate(own)
        ]
        trees, examples = fit_detector(documents, seed, threads, neural)
        return EncoderDetector(trees, networks, encoder), examples

    def encoded(
        self, documents: Sequence[Annotated], encoder: Encoder, progress: Callable[[str], None]
    ) -> tuple[list[EncodedDocument], list[EncodedDocument]]:
        """The documents in their order, and then those that only the other corpora have."""
        annotated = [(parsed, {0: Annotation(chains)}) for parsed, chains in documents]
        by_words = {parsed.document.words: schemes for parsed, schemes in annotated}
        for scheme, corpus in enumerate(self.others, 1):
            for parsed, annotation in corpus:
                if parsed.document.words not in by_words:
                    annotated.append((parsed, by_words.setdefault(parsed.document.words, {})))
                by_words[parsed.document.words][scheme] = annotation
        tables = (rough_mentions(parsed, find_anchors(parsed)) for parsed, _ in annotated)
        # OntoGUM leaves every cataphor unlinked, so a later candidate is not learnt from.
        passages = [encoder.passages(table, cataphors=False) for table in tables]
        encoded = encoder.encode(passage for own in passages for passage in own)
        words = np.cumsum([0, *(len(parsed.tokens) for parsed, _ in annotated)])
        found = []
        for n, (own, (_, schemes)) in enumerate(zip(passages, annotated, strict=True)):
            if not n or words[n] // _REPORTED_WORDS > words[n - 1] // _REPORTED_WORDS:
                progress(f"encoding: {words[n]:,} of {words[-1]:,} words")
            labels = labels_of(own, schemes, 1 + len(self.others)) if own else ()
            found.append(
                EncodedDocument(own, list(zip(batches(own, encoded), labels, strict=True)))
            )
        return found[: len(documents)], found[len(documents) :]


def fit_networks(
    own: Sequence[EncodedDocument],
    others: Sequence[EncodedDocument],
    schemes: int,
    seed: int,
    progress: Callable[[str], None],
) -> list[Weights]:
    """Of n networks, the kth has not seen documents k, k + n and so on.

    Their scores on those are what the trees learn from. In use they all vote.
    """
    from coref_features.resolver.encoder.optimiser import Optimiser

    def examples(documents: Sequence[EncodedDocument]) -> list[tuple[NetworkInput, Labels]]:
        return [
            each for document in documents for each in document.examples if len(each[0].anaphors)
        ]

    everything, extra = examples([*own, *others]), examples(others)
    sample = [batch for batch, _ in everything[:: 1 + len(everything) // _SAMPLED_PASSAGES]]
    attention = [b.attention[(b.candidates >= 0) & (b.pair_values[:, :, -1] > 0)] for b in sample]
    if not sum(map(len, attention)):
        raise InputError("the training documents are too short to learn from. Give more.")
    states = np.concatenate([batch.states for batch in sample])
    weights = initial_weights(states, np.concatenate(attention), schemes, seed)
    optimiser = Optimiser(everything)
    if extra:
        progress("the other corpora")
        weights = optimiser.fit(weights, [extra], _RATE, seed)
    networks: list[Weights] = []
    folds = min(FOLDS, len(own))
    for fold in range(folds):
        progress(f"network {fold + 1} of {folds}")
        random = np.random.default_rng(seed + fold)
        seen = examples([each for n, each in enumerate(own) if n % folds != fold or folds == 1])
        epochs = [
            seen + [each for each in extra if random.random() < _REHEARSED] for _ in range(_EPOCHS)
        ]
        fitted = optimiser.fit(weights, epochs, _RATE, seed + fold)
        # Rounded as the file will round them, so that the trees learn from what will be used.
        networks.append({n: w.astype(np.float16).astype(np.float32) for n, w in fitted.items()})
    return networks
