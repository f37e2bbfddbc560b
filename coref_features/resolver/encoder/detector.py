"""The accurate model's detector: the trees' own, with the network's scores to start from."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from coref_features.resolver.document import ParsedDocument, Span
from coref_features.resolver.encoder import files
from coref_features.resolver.encoder.candidates import rough_mentions
from coref_features.resolver.encoder.encoding import Encoder
from coref_features.resolver.encoder.graph import Layers
from coref_features.resolver.encoder.inputs import batches
from coref_features.resolver.encoder.network import Weights
from coref_features.resolver.encoder.recording import recording
from coref_features.resolver.encoder.scoring import neural_scores
from coref_features.resolver.encoder.transformer import Transformer
from coref_features.resolver.learning.members import Members
from coref_features.resolver.mentions.anchors import anchor_of, find_anchors
from coref_features.resolver.mentions.detection import TreeDetector
from coref_features.resolver.mentions.features import MentionTable
from coref_features.resolver.mentions.neural import NeuralScores


@dataclass(frozen=True)
class EncoderDetector:
    # Numbered anew whenever the network's inputs or weights change their meaning.
    kind: ClassVar[str] = "encoder-2"

    trees: TreeDetector
    networks: Sequence[Weights]
    encoder: Encoder
    keeps_encodings: bool = False

    def find_all(self, documents: Sequence[ParsedDocument]) -> Iterator[MentionTable]:
        tables = [rough_mentions(parsed, find_anchors(parsed)) for parsed in documents]
        return map(self.trees.find, documents, self._scores(tables))

    def accept(self, parsed: ParsedDocument, spans: Sequence[Span]) -> MentionTable:
        anchors = [*find_anchors(parsed), *(anchor_of(parsed, span) for span in spans)]
        [neural] = self._scores([rough_mentions(parsed, anchors)])
        return self.trees.accept(parsed, spans, neural)

    def members(self) -> Members:
        members = self.trees.members()
        layers = self.encoder.transformer.layers._asdict()
        manifest = {"name": files.NAME, "networks": len(self.networks), "layers": layers}
        members["encoder.json"] = json.dumps(manifest).encode()
        for number, weights in enumerate(self.networks):
            for name, values in sorted(weights.items()):
                np.save(content := io.BytesIO(), values.astype(np.float16))
                members[f"networks/{number}/{name}.npy"] = content.getvalue()
        return members

    @classmethod
    def load(cls, members: Members, encoder: str | None = None) -> Self:
        manifest = json.loads(members["encoder.json"])
        networks = [
            {
                Path(name).stem: np.load(io.BytesIO(content)).astype(np.float32)
                for name, content in members.items()
                if name.startswith(f"networks/{number}/")
            }
            for number in range(manifest["networks"])
        ]
        layers = Layers(**{name: tuple(each) for name, each in manifest["layers"].items()})
        files.require("accurate", "the accurate model")
        transformer = _transformer(encoder, layers)
        return cls(TreeDetector.load(members), networks, Encoder(transformer))

    def _scores(self, tables: Sequence[MentionTable]) -> Iterator[NeuralScores | None]:
        passages = [self.encoder.passages(table) for table in tables]
        encoded = self.encoder.encode(chain.from_iterable(passages))
        for own in passages:
            if not own:
                yield None
                continue
            kept, stream = (
                recording(self.encoder, own, encoded) if self.keeps_encodings else (None, encoded)
            )
            scores = neural_scores(self.networks, self.encoder, own, batches(own, stream))
            yield replace(scores, encodings=kept)


@lru_cache(maxsize=1)
def _transformer(folder: str | None, layers: Layers) -> Transformer:
    return Transformer(files.encoder_folder(folder), layers)
