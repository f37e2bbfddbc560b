"""Writing a knowledge base out in the formats that other tools read, with its credits."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from extractors.base.errors import InputError, JobError
from kb.exports import gender, lexical, tables
from kb.exports.request import ExportRequest
from kb.manifest import Manifest, SourceInfo
from kb.safe_text import plain
from kb.starter.packing import pack

CREDITS_FILE = "CREDITS.md"
_TITLE = "# Credits for knowledge exported by corefkb\n"


class Exporter(NamedTuple):
    # Writes a file, or files into a folder, and says how much of what it wrote.
    write: Callable[[ExportRequest, Path], Mapping[str, int]]
    to_folder: bool = False
    filters_facts: bool = False
    unit: str = "rows"


def _starter(request: ExportRequest, path: Path) -> Mapping[str, int]:
    snapshot = request.layers[0].snapshot
    if snapshot.manifest.bases:
        raise InputError("a starter must stand alone, and this has a base. Build it without one.")
    return pack(snapshot, path, credits(snapshot.manifest, "starter"))


EXPORTERS = {
    "gender": Exporter(gender.write_gender_data),
    "wordlists": Exporter(gender.write_word_lists, to_folder=True),
    "hypernymysuite": Exporter(lexical.write_hypernym_counts, filters_facts=True),
    "word2vec": Exporter(lexical.write_vectors),
    **{
        name: Exporter(partial(tables.write_tables, name), to_folder=True, filters_facts=True)
        for name in tables.WRITERS
    },
    "starter": Exporter(_starter, unit="bytes"),
}


def export(
    request: ExportRequest, format: str, path: Path, *, force: bool = False
) -> Mapping[str, int]:
    """Nothing appears at `path` until all is written. Only an earlier export is replaced."""
    exporter = EXPORTERS[format]
    _refuse_idle_options(request, format)
    notice = credits_path(format, path)
    if path.exists() and path.is_dir() != exporter.to_folder:
        kind = "a folder" if exporter.to_folder else "one file"
        raise InputError(f"the format {format} writes {kind}, which {path} is not.")
    if path.exists() and not (path.is_dir() or path.is_file()):
        raise InputError(f"{path} is a device or pipe. Name a file, or - for standard output.")
    is_taken = notice.exists() or (any(path.iterdir()) if path.is_dir() else path.exists())
    if is_taken and not force and not is_our_credits(notice):
        raise InputError(
            f"{path} is there already, and is no earlier export. Name another, or add --force."
        )
    try:
        nearest = next(folder for folder in notice.absolute().parents if folder.exists())
        with tempfile.TemporaryDirectory(prefix=".corefkb-", dir=nearest) as name:
            draft = Path(name)
            sizes = exporter.write(request, draft if exporter.to_folder else draft / path.name)
            text = credits(request.knowledge.manifest, format)
            (draft / notice.name).write_text(text, encoding="utf-8")
            notice.parent.mkdir(parents=True, exist_ok=True)
            for file in sorted(draft.iterdir()):
                os.replace(file, notice.with_name(file.name))
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Name another place.") from None
    except OSError as error:
        raise JobError(f"cannot write {path}: {error.strerror or error}.") from None
    return sizes


def credits_path(format: str, path: Path) -> Path:
    if EXPORTERS[format].to_folder:
        return path / CREDITS_FILE
    return path.parent / f"{path.name}.{CREDITS_FILE}"


def _refuse_idle_options(request: ExportRequest, format: str) -> None:
    """An option that would do nothing would leave someone trusting an unfiltered file."""
    if request.tables and format not in tables.WRITERS:
        raise InputError(f"--table does not apply to the format {format}.")
    if not EXPORTERS[format].filters_facts:
        if request.keep.sources:
            raise InputError(f"--source does not apply to the format {format}.")
        if request.keep.min_confidence and format != "wordlists":
            raise InputError(f"--min-confidence does not apply to the format {format}.")


def credits(manifest: Manifest, format: str) -> str:
    return "\n".join(
        [
            _TITLE,
            f"Format `{format}`, from build {manifest.build} (digest {manifest.digest}).",
            "It was derived from these sources. Their licences may bind you too: keep this file",
            "with the data.\n",
            *map(_entry, manifest.sources),
            "",
        ]
    )


def _entry(source: SourceInfo) -> str:
    sizes = {"documents": source.documents, "words": source.words, "links": source.links}
    sizes["items"] = source.items
    details = [
        source.credit,
        f"Licence: {source.licence or 'not declared by the builder'}",
        ", ".join(f"{size:,} {name}" for name, size in sizes.items() if size),
        source.url,
    ]
    text = ". ".join(_as_text(detail).rstrip(".") for detail in details if detail)
    return f"- **{_as_text(source.name)}**: {text}"


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*<>\[\]]", r"\\\g<0>", plain(text))


def is_our_credits(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(len(_TITLE)) == _TITLE
    except OSError:
        return False
