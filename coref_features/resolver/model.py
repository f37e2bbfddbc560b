"""A trained resolver as one file: a zip archive of LightGBM's text models and JSON."""

import json
import lzma
import os
import tempfile
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from lightgbm.basic import LightGBMError

from coref_features.resolver.boosting import Trees
from coref_features.resolver.boundaries import Boundaries
from coref_features.resolver.clustering import Thresholds
from coref_features.resolver.counts import Counts
from coref_features.resolver.detection import Detector
from coref_features.resolver.linker import Linker
from extractors.base.errors import InputError

# Raise it whenever a feature changes its meaning, or the archive its layout.
FORMAT = 1
SHIPPED = Path(__file__).parent / "models" / "english.zip"
_LINKER_TREES = ("is_mention", "is_anaphor", "first", "second")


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

    def save(self, path: str | os.PathLike[str]) -> None:
        """The same model gives the same bytes. The file appears whole or not at all."""
        target = Path(path)
        try:
            with tempfile.TemporaryDirectory(dir=target.parent) as folder:
                partial = Path(folder, "model.zip")
                with zipfile.ZipFile(partial, "w") as archive:
                    for name, text in self._members().items():
                        archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, 9)
                partial.replace(target)
        except OSError as error:
            raise InputError(f"cannot write {target}: {error.strerror}.") from None

    def _members(self) -> dict[str, str]:
        linkers = {"plain": self.plain} | ({"informed": self.informed} if self.informed else {})
        manifest = {
            "format": FORMAT,
            "features": self.features,
            "feature_version": self.feature_version,
            "singletons": self.singletons,
            "thresholds": {name: linker.thresholds._asdict() for name, linker in linkers.items()},
            "about": self.about,
        }
        members = {
            "model.json": json.dumps(manifest, indent=1),
            "mentions/left.txt": self.detector.boundaries.left.text,
            "mentions/right.txt": self.detector.boundaries.right.text,
            "mentions/is_mention.txt": self.detector.is_mention.text,
            "mentions/is_anaphor.txt": self.detector.is_anaphor.text,
            "mentions/counts.json": json.dumps(self.detector.counts.to_json()),
            # The two linkers count the same pairs.
            "pair_counts.json": json.dumps(self.plain.counts.to_json()),
        }
        for name, linker in linkers.items():
            members |= {f"{name}/{part}.txt": getattr(linker, part).text for part in _LINKER_TREES}
        return members | {f"classic/{name}.txt": text for name, text in self.classic.items()}


def load_model(path: str | os.PathLike[str] | None = None) -> Model:
    """The model in a file that `corefkb train` wrote, or else the shipped one."""
    return _shipped() if path is None else _load(Path(path))


def is_model(path: Path) -> bool:
    """Of any format."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "mentions/left.txt" in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


@lru_cache(maxsize=1)
def _shipped() -> Model:
    return _load(SHIPPED)


def _load(path: Path) -> Model:
    malformed = (KeyError, TypeError, ValueError, AttributeError, LightGBMError)
    unreadable = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path)
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror or error}.") from None
    except (*malformed, *unreadable):
        raise InputError(
            f"{path} is not a resolver model, or is damaged. `corefkb train` makes one."
        ) from None


def _read(archive: zipfile.ZipFile, path: Path) -> Model:
    def trees(name: str) -> Trees:
        return Trees(archive.read(f"{name}.txt").decode())

    def counts(name: str) -> Counts:
        return Counts.from_json(json.loads(archive.read(name)))

    manifest = json.loads(archive.read("model.json"))
    if manifest["format"] != FORMAT:
        raise InputError(
            f"the model {path} has format {manifest['format']}, and this corefkb reads format "
            f"{FORMAT}. Train it again, or use the corefkb that made it."
        )
    detector = Detector(
        Boundaries(trees("mentions/left"), trees("mentions/right")),
        counts("mentions/counts.json"),
        trees("mentions/is_mention"),
        trees("mentions/is_anaphor"),
    )
    pair_counts = counts("pair_counts.json")
    linkers = {
        name: Linker(
            counts=pair_counts,
            thresholds=Thresholds(**thresholds),
            **{part: trees(f"{name}/{part}") for part in _LINKER_TREES},
        )
        for name, thresholds in manifest["thresholds"].items()
    }
    return Model(
        detector,
        linkers["plain"],
        linkers.get("informed"),
        tuple(manifest["features"]),
        manifest["feature_version"],
        manifest["singletons"],
        {
            Path(n).stem: archive.read(n).decode()
            for n in archive.namelist()
            if n.startswith("classic/")
        },
        manifest["about"],
    )
