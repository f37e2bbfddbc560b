"""The encoder's files: fetched from huggingface.co on first use, or read from a folder."""

import hashlib
import logging
import os
from importlib.util import find_spec
from pathlib import Path

from extractors.base.errors import InputError, UnavailableError

NAME = "FacebookAI/roberta-base"
REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
SHA256 = {
    TOKENIZER: "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    WEIGHTS: "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
}
LOCATION_VARIABLE = "COREFKB_ENCODER"
_LIBRARIES = {
    "accurate": ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"),
    "train": ("jax", "optax"),
}
_DOWNLOAD = f"`hf download {NAME} {WEIGHTS} {TOKENIZER} --revision {REVISION} --local-dir FOLDER`"

_log = logging.getLogger("corefkb")


def missing_libraries(extra: str = "accurate") -> list[str]:
    return [name for name in _LIBRARIES[extra] if not find_spec(name)]


def require(extra: str, purpose: str) -> None:
    if missing := missing_libraries(extra):
        raise InputError(
            f"{purpose} needs libraries that are not installed ({', '.join(missing)}). "
            f"In corefkb's folder, run `pip install '.[{extra}]'`."
        )


def find_encoder(folder: str | os.PathLike[str] | None = None) -> Path | None:
    """The folder that is named, or else the cached one if it is whole. This never downloads."""
    if named := folder or os.environ.get(LOCATION_VARIABLE):
        return Path(named).expanduser()
    from huggingface_hub import try_to_load_from_cache

    cached = (try_to_load_from_cache(NAME, name, revision=REVISION) for name in SHA256)
    found = [Path(path) for path in cached if isinstance(path, str)]
    return found[0].parent if len(found) == len(SHA256) else None


def encoder_folder(folder: str | os.PathLike[str] | None = None) -> Path:
    """A folder that holds the very files that models are trained over."""
    found = find_encoder(folder) or _download()
    check(found)
    return found


def check(folder: Path) -> None:
    for name, wanted in SHA256.items():
        try:
            with open(folder / name, "rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise InputError(
                f"cannot read the encoder's file {folder / name}: {error.strerror}. Fill the "
                f"folder with {_DOWNLOAD}, or name another with --encoder or {LOCATION_VARIABLE}."
            ) from None
        if digest != wanted:
            raise InputError(
                f"{folder / name} has the wrong checksum: it is damaged, or not that of {NAME}. "
                f"Delete {(folder / name).resolve()}, and fetch it again."
            )


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    _log.warning("Fetching the encoder %s (500 MB) from huggingface.co. This happens once.", NAME)
    try:
        paths = [hf_hub_download(NAME, name, revision=REVISION) for name in SHA256]
    # Its HTTP client's own errors get through, and which client that is varies by release.
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise UnavailableError(
            f"the encoder {NAME} could not be fetched from huggingface.co ({cause}). Where there "
            f"is a network, run {_DOWNLOAD}, and name a copy of the folder with --encoder or "
            f"{LOCATION_VARIABLE}. The fast model needs no encoder."
        ) from None
    return Path(paths[0]).parent
