"""The notice that travels with every export."""

import re
from pathlib import Path

from kb.manifest import Manifest, SourceInfo
from kb.safe_text import plain

CREDITS_FILE = "CREDITS.md"
_TITLE = "# Credits for knowledge exported by corefkb\n"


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
