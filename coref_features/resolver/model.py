"""A trained resolver as one file: a zip archive of LightGBM's text models and JSON."""

import hashlib
import json
import lzma
import os
import tempfile
import zipfile
import zlib
from collections.abc import Container
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from lightgbm.basic import LightGBMError

from coref_features.resolver.descriptions.stage import DescriptionLinker
from coref_features.resolver.encoder.detector import EncoderDetector
from coref_features.resolver.encoder.files import LOCATION_VARIABLE
from coref_features.resolver.learning.members import Members
from coref_features.resolver.linking.chains import Linker
from coref_features.resolver.linking.clustering import LinkThresholds
from coref_features.resolver.linking.encoder_scorer import EncoderScorer
from coref_features.resolver.linking.scorer import PairScorer
from coref_features.resolver.linking.tree_scorer import TreeScorer
from coref_features.resolver.mentions.detection import TreeDetector
from coref_features.resolver.mentions.detector import Detector
from extractors.base.errors import InputError

PathLike = str | os.PathLike[str]

# Raise it whenever a column changes its name or meaning, or the archive its layout, and keep
# reading the formats before it.
FORMAT = 2
_MODELS = Path(__file__).parent / "models"
SHIPPED = {"fast": _MODELS / "english.zip", "accurate": _MODELS / "english-accurate.zip"}
DETECTORS: dict[str, type[Detector]] = {each.kind: each for each in (TreeDetector, EncoderDetector)}
SCORERS: dict[str, type[PairScorer]] = {each.kind: each for each in (TreeScorer, EncoderScorer)}


@dataclass(frozen=True)
class Model:
    detector: Detector
    # Trained alike, one without knowledge and one with it.
    plain: Linker
    informed: Linker | None = None
    # The service's features that `informed` was trained with, and the version of their list.
    features: tuple[str, ...] = ()
    feature_version: int | None = None
    # Whether the corpus marks mentions that corefer with nothing.
    singletons: bool = False
    # The text of the models of the classic algorithms that learn.
    classic: dict[str, str] = field(default_factory=dict)
    # How it was trained, for people to read.
    about: dict[str, Any] = field(default_factory=dict)
    # The stage after `informed`. Its trees ship apart, so a file says only whether to use it.
    descriptions: DescriptionLinker | None = None
    encoder_folder: str | None = None  # where the user named one

    def save(self, path: PathLike) -> None:
        """The same model gives the same bytes. The file appears whole or not at all."""
        target = Path(path)
        try:
            with tempfile.TemporaryDirectory(dir=target.parent) as folder:
                partial = Path(folder, "model.zip")
                with zipfile.ZipFile(partial, "w") as archive:
                    for name, content in self._members().items():
                        archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
                partial.replace(target)
        except OSError as error:
            raise InputError(f"cannot write {target}: {error.strerror}.") from None

    def digest(self) -> str:
        return hashlib.sha256(b"".join(self._members().values())).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        """As its file's content, since an encoder's session cannot be pickled."""
        return _read, (Members(self._members()), Path("that was pickled"), self.encoder_folder)

    def _members(self) -> dict[str, bytes]:
        linkers = {"plain": self.plain} | ({"informed": self.informed} if self.informed else {})
        manifest = {
            "format": FORMAT,
            "detector": self.detector.kind,
            "scorer": self.plain.scorer.kind,
            "features": self.features,
            "feature_version": self.feature_version,
            "singletons": self.singletons,
            "thresholds": {name: linker.thresholds._asdict() for name, linker in linkers.items()},
            "about": self.about,
        } | ({"descriptions": True} if self.descriptions else {})
        members = {"model.json": json.dumps(manifest, indent=1).encode()} | self.detector.members()
        for name, linker in linkers.items():
            members |= linker.scorer.members(name)
        return members | {f"classic/{n}.txt": text.encode() for n, text in self.classic.items()}


def load_model(name: PathLike | None = None, encoder: PathLike | None = None) -> Model:
    """A file that `corefkb train` wrote, or else the name of a shipped model: by default, fast."""
    folder = os.fspath(encoder) if encoder else os.environ.get(LOCATION_VARIABLE)
    if name is None or names_shipped(name):
        return _shipped(str(name or "fast"), folder)
    return _load(Path(name), folder)


def names_shipped(name: PathLike | None) -> bool:
    return name is None or (name in SHIPPED and not os.path.isfile(name))


def is_model(path: Path) -> bool:
    """Of any format."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "mentions/left.txt" in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


@lru_cache(maxsize=len(SHIPPED))
def _shipped(name: str, encoder: str | None) -> Model:
    model = _load(SHIPPED[name], encoder)
    return replace(model, descriptions=DescriptionLinker.shipped(model.plain.scorer.kind))


def _load(path: Path, encoder: str | None) -> Model:
    malformed = (KeyError, TypeError, ValueError, AttributeError, LightGBMError)
    unreadable = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(
                Members((name, archive.read(name)) for name in archive.namelist()), path, encoder
            )
    except OSError as error:
        raise InputError(
            f"cannot read the model {path}: {error.strerror or error}. Name a file that "
            f"`corefkb train` wrote, or {' or '.join(SHIPPED)}."
        ) from None
    except (*malformed, *unreadable):
        raise InputError(
            f"{path} is not a resolver model, or is damaged. `corefkb train` makes one."
        ) from None


def _read(members: Members, path: Path, encoder: str | None) -> Model:
    # Format 1 had one kind of each, and did not name it.
    manifest = {"detector": "trees", "scorer": "trees"} | json.loads(members["model.json"])
    needs: list[tuple[str, Container[Any]]] = [
        ("format", range(1, FORMAT + 1)),
        ("detector", DETECTORS),
        ("scorer", SCORERS),
    ]
    for part, known in needs:
        if manifest[part] not in known:
            raise InputError(
                f"the model {path} has {part} {manifest[part]}, which this corefkb does not know. "
                "Upgrade corefkb, or train the model again."
            )
    linkers = {
        name: Linker(SCORERS[manifest["scorer"]].load(members, name), LinkThresholds(**thresholds))
        for name, thresholds in manifest["thresholds"].items()
    }
    return Model(
        DETECTORS[manifest["detector"]].load(members, encoder),
        linkers["plain"],
        linkers.get("informed"),
        tuple(manifest["features"]),
        manifest["feature_version"],
        manifest["singletons"],
        {Path(name).stem: members.text(name) for name in members if name.startswith("classic/")},
        manifest["about"],
        DescriptionLinker.shipped(manifest["scorer"]) if manifest.get("descriptions") else None,
        encoder and os.path.abspath(encoder),
    )
